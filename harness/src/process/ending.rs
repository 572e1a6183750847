//! How a process ended.

use std::fmt::{self, Display};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

/// The exit status of a process, or the signal that ended it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl Ending {
    /// Whether the signal is one that the machine sends, as when it runs out of memory.
    pub fn is_kill(self) -> bool {
        matches!(self, Ending::Signalled(libc::SIGKILL | libc::SIGTERM))
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Ending {
        match status.signal() {
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(status.code().unwrap_or(-1)),
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = match *self {
            Ending::Exited(status) => return write!(f, "exited with status {status}"),
            Ending::Signalled(number) => number,
        };
        let Ok(signal) = Signal::try_from(number) else {
            return write!(f, "died of signal {number}");
        };
        let meaning = match signal {
            Signal::SIGSEGV => " (segmentation fault)",
            Signal::SIGABRT => " (abort)",
            Signal::SIGBUS => " (bus error)",
            Signal::SIGFPE => " (arithmetic error)",
            Signal::SIGILL => " (illegal instruction)",
            Signal::SIGXFSZ => " (a file grew past the limit on its size)",
            _ => "",
        };
        write!(f, "died of signal {signal}{meaning}")
    }
}
