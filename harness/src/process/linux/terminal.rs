//! What a child needs so that its author can debug it.

use std::fs::OpenOptions;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;

/// Returns our standard input, for a child. A terminal is opened anew, for reading alone, so that
/// what the child prints still comes through its log, where escape sequences are made harmless.
pub fn standard_input() -> io::Result<OwnedFd> {
    let mut reading = OpenOptions::new();
    reading.read(true).custom_flags(libc::O_NOCTTY);
    match io::stdin()
        .is_terminal()
        .then(|| reading.open("/dev/stdin"))
    {
        Some(Ok(terminal)) => Ok(terminal.into()),
        // After `su`, the terminal is another user's, and cannot be opened.
        _ => io::stdin().as_fd().try_clone_to_owned(),
    }
}

/// Lets the user's gdb attach to this process, where Yama would allow only an ancestor to.
pub fn admit_debuggers() {
    // SAFETY: the call takes numbers alone. Without Yama it fails, and is not needed.
    unsafe { libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY, 0, 0, 0) };
}
