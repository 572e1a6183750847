//! The native launcher's loop, and the first steps of the children that it forks.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IoSliceMut, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use nix::sys::prctl;
use nix::sys::signal::Signal;
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg};
use nix::unistd::{ForkResult, Pid, dup2_stderr, dup2_stdin, dup2_stdout, fork, setpgid, setsid};

use super::launcher::{COPY, REAP};
use super::reaping::{exit, signal_group, wait};
use super::sandbox::{Confinement, ConfinementOrder};
use super::{keeper, terminal};
use crate::process::program::Task;
use crate::process::wire::Wire;

/// Loads the library at a path, and answers calls on the wire until it closes.
pub type LibraryHost = fn(&Path, Wire) -> io::Result<()>;

/// Serves requests until the harness closes the socket, then ends its children.
pub fn serve(mut socket: UnixStream, host: LibraryHost) -> io::Result<()> {
    let mut children = BTreeSet::new();
    while let Ok(Some((operation, number, files))) = receive(&socket) {
        let answer = if operation == REAP {
            children.remove(&Pid::from_raw(number));
            wait(Pid::from_raw(number), 0)?.1
        } else {
            // SAFETY: a launcher has one thread, so the child may do anything that it could.
            match unsafe { fork() } {
                Err(errno) => -(errno as i32),
                Ok(ForkResult::Parent { child }) => {
                    children.insert(child);
                    child.as_raw()
                }
                Ok(ForkResult::Child) => {
                    drop(socket);
                    exit(i32::from(start_child(operation, files, host).is_err()));
                }
            }
        };
        if socket.write_all(&answer.to_le_bytes()).is_err() {
            break;
        }
    }
    for &child in &children {
        signal_group(child, Signal::SIGKILL);
    }
    for &child in &children {
        wait(child, 0)?;
    }
    Ok(())
}

pub fn receive(socket: &UnixStream) -> io::Result<Option<(u8, i32, Vec<OwnedFd>)>> {
    let mut request = [0; 5];
    let mut space = nix::cmsg_space!([RawFd; 8]);
    let mut buffers = [IoSliceMut::new(&mut request)];
    let flags = MsgFlags::MSG_CMSG_CLOEXEC;
    let message = recvmsg::<()>(socket.as_raw_fd(), &mut buffers, Some(&mut space), flags)?;
    let mut files = Vec::new();
    for control in message.cmsgs()? {
        if let ControlMessageOwned::ScmRights(received) = control {
            // SAFETY: the kernel has just opened these descriptors for us, and nothing else has
            // them.
            files.extend(
                received
                    .into_iter()
                    .map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }),
            );
        }
    }
    let whole = message.bytes == 5;
    let [operation, number @ ..] = request;
    Ok(whole.then(|| (operation, i32::from_le_bytes(number), files)))
}

fn start_child(operation: u8, files: Vec<OwnedFd>, host: LibraryHost) -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    let mut files = files.into_iter();
    let mut next = || {
        files
            .next()
            .ok_or_else(|| io::Error::other("a descriptor is missing"))
    };
    if operation == COPY {
        return serve(next()?.into(), host);
    }
    let mut wire = Wire::new(next()?, next()?);
    let log = next()?;
    dup2_stdout(&log)?;
    dup2_stderr(&log)?;
    drop(log);

    let order: Option<ConfinementOrder> = wire.read_json()?;
    let ruleset = order
        .as_ref()
        .filter(|order| order.landlock)
        .map(|_| next())
        .transpose()?;
    let mut confinement = order.map(|order| Confinement { order, ruleset });
    let task: Task = wire.read_json()?;
    // An outer sandbox may ignore these, and then its own group holds us.
    let _ = match task {
        Task::Keep { .. } => setsid().map(drop),
        _ => setpgid(Pid::from_raw(0), Pid::from_raw(0)),
    };
    // A keeper stays outside, where the program that it watches cannot reach it.
    if let Some(confinement) = confinement.take_if(|_| !matches!(task, Task::Keep { .. }))
        && let Err(cause) = confinement.apply()
    {
        return wire.write_line(&serde_json::to_string(&cause.to_string())?);
    }
    wire.write_line("true")?;

    let _ = prctl::set_name(c"xadmin-player");
    match task {
        Task::Library {
            path,
            folder,
            debug,
        } => {
            if debug {
                terminal::admit_debuggers();
            }
            folder.map_or(Ok(()), std::env::set_current_dir)?;
            host(path.as_ref(), wire)
        }
        Task::AttachedLibrary => {
            let library = next()?;
            host(
                format!("/proc/self/fd/{}", library.as_raw_fd()).as_ref(),
                wire,
            )
        }
        Task::Become(program) => program.replace_this_process(wire, None),
        Task::Launch(program) => program.replace_this_process(wire, Some(next()?)),
        Task::Keep { program, limit } => {
            keeper::keep(&program, limit, confinement, wire, next()?.into())
        }
    }
}

pub fn empty_stdin() -> io::Result<()> {
    Ok(dup2_stdin(File::open("/dev/null")?)?)
}
