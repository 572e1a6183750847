//! Signalling processes, waiting for them, and ending all that they left behind.

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpid};

use super::procfs::{self, Process};

/// Signals a process and its group. `leader` must not have been waited for yet, or its number
/// could be someone else's.
pub fn signal_group(leader: Pid, signal: Signal) {
    let _ = killpg(leader, signal);
    // It may not have made its group yet, or may have left it.
    let _ = kill(leader, signal);
}

/// Kills children until there are none. In a subreaper, their own children then become ours.
pub fn end_descendants() {
    loop {
        match wait_for_any(libc::WNOHANG) {
            Err(_) => return,
            Ok(Some(_)) => {}
            Ok(None) => {
                let all = procfs::all().filter_map(Process::read);
                for child in all.filter(|process| process.parent == getpid()) {
                    signal_group(child.pid, Signal::SIGKILL);
                }
                let _ = wait_for_any(0);
            }
        }
    }
}

/// Returns the child that ended, if one has. An error means that there are no children.
pub fn wait_for_any(options: i32) -> nix::Result<Option<Pid>> {
    match wait(Pid::from_raw(-1), options) {
        Ok((pid, _)) => Ok((pid.as_raw() > 0).then_some(pid)),
        Err(Errno::EINTR) => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// Calls `waitpid` with the raw status, because nix's refuses a death by a real-time signal.
pub fn wait(child: Pid, options: i32) -> nix::Result<(Pid, i32)> {
    let mut status = 0;
    // SAFETY: `status` is a valid place for the kernel to write to.
    let pid = Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, options) })?;
    Ok((Pid::from_raw(pid), status))
}

/// Ends a forked process without running its parent's exit handlers, or a library's.
pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}
