//! The warden: the ancestor of everything that the harness starts, and the one that ends it all.
//!
//! It is the `xadmin` binary started afresh, so it is single-threaded and holds nobody's secrets.
//! It forks the native launcher, which exits when the harness's end of its socket closes. That
//! happens however the harness dies, even of SIGKILL.

use std::env;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use nix::sys::prctl;
use nix::sys::signal::{SigHandler, SigSet, Signal, signal};
use nix::unistd::{ForkResult, Pid, fork, setsid};

use super::forker::{self, LibraryHost};
use super::reaping::{end_descendants, exit, wait_for_any};
use super::sandbox::{self, Guards};
use super::{interrupt, launcher, procfs};

/// The hidden first argument. The folder to remove at the end follows, then the sandbox's
/// [`Guards`] in JSON if one is wanted. The broker's listener is sent back on standard output.
pub const ARGUMENT: &str = "--warden";

/// Becomes the warden, and never returns, if this process was started as one.
/// Call it first in `main`, before any thread exists.
pub fn serve_if_warden(host: LibraryHost) {
    hear_of_children();
    interrupt::finish_if_interrupted();
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != ARGUMENT) {
        return;
    }
    let Some(folder) = arguments.next() else {
        return;
    };
    let guards = arguments.next();
    let guards = guards.map(|guards| serde_json::from_slice(guards.as_encoded_bytes()));
    let result = guards
        .transpose()
        .map_err(Into::into)
        .and_then(|guards| watch(guards, host));
    end_descendants();
    if Path::new(&folder)
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"xadmin-"))
    {
        sandbox::remove_scratch(folder.as_ref());
    }
    if let Err(cause) = &result {
        eprintln!("error: cannot start the launcher: {cause}");
    }
    exit(i32::from(result.is_err()));
}

/// Restores the usual signals. Whatever started us may have left signals blocked, or `SIGCHLD`
/// ignored, which breaks all waiting.
fn hear_of_children() {
    // SAFETY: the default action runs no code of ours.
    let _ = unsafe { signal(Signal::SIGCHLD, SigHandler::SigDfl) };
    let _ = SigSet::empty().thread_set_mask();
}

fn watch(guards: Option<Guards>, host: LibraryHost) -> Result<(), Box<dyn std::error::Error>> {
    // Away from the terminal, whose Ctrl-C is for the harness. An outer sandbox may refuse this.
    let _ = setsid();
    let _ = prctl::set_name(c"xadmin-warden");
    prctl::set_child_subreaper(true)?;
    close_inherited_files();
    // SAFETY: this process has one thread, so the child may do anything that the parent could.
    let ForkResult::Parent { child: launcher } = (unsafe { fork() })? else {
        let _ = prctl::set_name(c"xadmin-launcher");
        let served = launch(guards, host);
        if let Err(cause) = &served {
            eprintln!("error: the launcher failed: {cause}");
        }
        exit(i32::from(served.is_err()));
    };
    // Holding the socket would hide the launcher's death from the harness.
    forker::empty_stdin()?;
    // A signal meant for every process of a job must leave this one to tidy up.
    SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]).thread_block()?;
    while wait_for_any(0).is_ok_and(|ended| ended != Some(launcher)) {}
    Ok(())
}

fn launch(guards: Option<Guards>, host: LibraryHost) -> Result<(), Box<dyn std::error::Error>> {
    if let Some(guards) = guards
        && let Some(listener) = sandbox::confine_launcher(guards)?
    {
        launcher::send(std::io::stdout(), 0, 0, &[listener.as_fd()])?;
    }
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    forker::empty_stdin()?;
    Ok(forker::serve(socket, host)?)
}

/// Closes every file that we inherited. Whatever the user's shell left open is not for strategies.
fn close_inherited_files() {
    // The entries come as `Pid`s, but in this folder they are descriptors.
    let entries = procfs::numbered_entries("/proc/self/fd");
    let descriptors: Vec<i32> = entries.map(Pid::as_raw).collect();
    for fd in descriptors.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this fresh process owns a descriptor above standard error.
        unsafe { libc::close(fd) };
    }
}
