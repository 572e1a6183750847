//! The harness's end of a launcher: a process that has already paid for a runtime's start-up,
//! and forks children from it on request. `forker.rs` and `launcher.py` are the other end.
//!
//! A request is an operation byte and a number, with descriptors attached; the answer is a number.

use std::io::{self, IoSlice, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
use nix::unistd::Pid;

use super::cores;
use crate::error::{Blame, Error, Result};
use crate::process::ending::Ending;
use crate::sync::lock;

/// The request to fork a child with these descriptors: calls, replies, log, and any that its orders
/// mention.
pub const SPAWN: u8 = b's';
/// The request to fork another launcher, which serves this socket.
pub const COPY: u8 = b'c';
/// The request to wait for this child, and give its status. Until then its number stays its own.
pub const REAP: u8 = b'r';

const PATIENCE: Duration = Duration::from_secs(120);

/// The socket on which one launcher takes requests, one at a time.
pub struct Launcher {
    socket: UnixStream,
    turn: Mutex<()>,
    broken: AtomicBool,
}

impl Launcher {
    /// Returns a handle, and the socket to give to the process that will serve it.
    pub fn pair() -> Result<(Launcher, UnixStream)> {
        let (socket, theirs) = UnixStream::pair().blame_machine("cannot make a socket")?;
        socket
            .set_read_timeout(Some(PATIENCE))
            .blame_machine("cannot set up a socket")?;
        Ok((
            Launcher {
                socket,
                turn: Mutex::new(()),
                broken: AtomicBool::new(false),
            },
            theirs,
        ))
    }

    pub fn spawn(&self, files: &[BorrowedFd]) -> Result<Pid> {
        self.fork(SPAWN, files)
    }

    /// Returns a launcher like this one, whose children all run on `core`.
    pub fn copy(&self, core: usize) -> Result<Launcher> {
        let (copy, theirs) = Launcher::pair()?;
        let pid = self.fork(COPY, &[theirs.as_fd()])?;
        // Without the pin it is only slower.
        let _ = cores::pin(pid, &[core]);
        Ok(copy)
    }

    pub fn reap(&self, child: Pid) -> Result<Ending> {
        Ok(ExitStatus::from_raw(self.ask(REAP, child.as_raw(), &[])?).into())
    }

    /// Tells it to end its children and exit.
    pub fn close(&self) {
        self.broken.store(true, Ordering::SeqCst);
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    pub fn is_broken(&self) -> bool {
        self.broken.load(Ordering::SeqCst)
    }

    fn fork(&self, operation: u8, files: &[BorrowedFd]) -> Result<Pid> {
        match self.ask(operation, 0, files)? {
            pid @ 2.. => Ok(Pid::from_raw(pid)),
            errno => {
                Err(io::Error::from_raw_os_error(-errno)).blame_machine("cannot start a process")
            }
        }
    }

    fn ask(&self, operation: u8, number: i32, files: &[BorrowedFd]) -> Result<i32> {
        let _turn = lock(&self.turn);
        self.exchange(operation, number, files).map_err(|cause| {
            self.close();
            Error::machine(format!(
                "the process that launches strategies has stopped ({cause})"
            ))
        })
    }

    fn exchange(&self, operation: u8, number: i32, files: &[BorrowedFd]) -> io::Result<i32> {
        send(&self.socket, operation, number, files)?;
        let mut answer = [0; 4];
        (&self.socket).read_exact(&mut answer)?;
        Ok(i32::from_le_bytes(answer))
    }
}

pub fn send(socket: impl AsFd, operation: u8, number: i32, files: &[BorrowedFd]) -> io::Result<()> {
    let files: Vec<_> = files.iter().map(AsRawFd::as_raw_fd).collect();
    let rights = [ControlMessage::ScmRights(&files)];
    let rights = if files.is_empty() { &[][..] } else { &rights };
    let operation = [operation];
    let number = number.to_le_bytes();
    let request = [IoSlice::new(&operation), IoSlice::new(&number)];
    let socket = socket.as_fd().as_raw_fd();
    sendmsg::<()>(socket, &request, rights, MsgFlags::MSG_NOSIGNAL, None)?;
    Ok(())
}
