//! What the rest of the harness needs of the operating system, beyond the portable standard
//! library.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::socket::{Backlog, listen, setsockopt, sockopt};
use nix::sys::statfs::statfs;

use crate::error::{Error, Result};

pub use std::os::unix::fs::symlink;

/// From `statfs(2)` and Lustre's headers.
const NETWORK_FILE_SYSTEMS: [(u32, &str); 5] = [
    (0x6969, "NFS"),
    (0x517b, "SMB"),
    (0xfe53_4d42, "SMB"),
    (0xff53_4d42, "CIFS"),
    (0x0bd0_0bd0, "Lustre"),
];

/// Returns a file's permission bits, such as `0o755`.
pub fn mode(file: &Metadata) -> u32 {
    file.mode() & 0o7777
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Makes a folder, and any above it, that no other user can enter.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a file for appending. If that makes it, no other user can read it.
pub fn open_private_file(path: &Path) -> io::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
}

/// Fills `bytes` from this place in the file, which other threads may be reading too.
pub fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    file.read_exact_at(bytes, place)
}

pub fn write_at(file: &File, bytes: &[u8], place: u64) -> io::Result<()> {
    file.write_all_at(bytes, place)
}

/// Returns the name that has these bytes, which need not be UTF-8.
pub fn name_from_bytes(bytes: &[u8]) -> &OsStr {
    OsStr::from_bytes(bytes)
}

/// Whether `path` means something else to each process, as `/dev/stdin` does.
pub fn is_per_process(path: &Path) -> bool {
    let places = ["/dev/stdin", "/dev/fd", "/proc"];
    places.iter().any(|place| path.starts_with(place))
}

/// Returns the name of the network file system on which `path` lies, if it lies on one.
pub fn network_file_system(path: &Path) -> Option<&'static str> {
    let kind = statfs(path).ok()?.filesystem_type().0 as u32;
    let mut known = NETWORK_FILE_SYSTEMS.into_iter();
    known.find_map(|(number, name)| (number == kind).then_some(name))
}

/// What the kernel changes whenever a file's contents or mode, or a folder's entries, change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    /// No program can set this time, as it can the time of the last write.
    changed: (i64, i64),
    written: (i64, i64),
}

impl Stamp {
    /// Returns a file's stamp. That of `path` itself, even if it is a link.
    pub fn of(path: &Path) -> Option<Stamp> {
        let file = path.symlink_metadata().ok()?;
        Some(Stamp {
            inode: file.ino(),
            changed: (file.ctime(), file.ctime_nsec()),
            written: (file.mtime(), file.mtime_nsec()),
        })
    }
}

pub fn user_id() -> u32 {
    nix::unistd::getuid().as_raw()
}

/// Keeps the terminal's Ctrl-C from a command, whose death would be taken for its failure.
pub fn shield_from_interrupts(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Lets as many connections wait for a listener as the machine allows, and not the usual 128.
pub fn lengthen_queue(listener: &TcpListener) -> io::Result<()> {
    Ok(listen(listener, Backlog::MAXCONN)?)
}

/// Closes a connection with a reset, which frees its port at once.
pub fn reset(stream: TcpStream) -> io::Result<()> {
    let at_once = libc::linger {
        l_onoff: 1,
        l_linger: 0,
    };
    Ok(setsockopt(&stream, sockopt::Linger, &at_once)?)
}

/// Whether the machine ran out of descriptors or of memory for sockets.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::EMFILE | libc::ENFILE | libc::ENOBUFS | libc::ENOMEM)
    )
}

/// What a socket is to be ready for.
#[derive(Clone, Copy, Debug)]
pub enum Ready {
    ToRead,
    ToWrite,
}

/// Returns when the socket is ready, at the deadline, or after a signal.
pub fn wait_for(socket: &impl AsFd, ready: Ready, deadline: Option<Instant>) -> Result<()> {
    let events = match ready {
        Ready::ToRead => PollFlags::POLLIN,
        Ready::ToWrite => PollFlags::POLLOUT,
    };
    let timeout = deadline.map_or(PollTimeout::NONE, |deadline| {
        let left = deadline.saturating_duration_since(Instant::now());
        PollTimeout::try_from(left.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX)
    });
    match poll(&mut [PollFd::new(socket.as_fd(), events)], timeout) {
        Ok(_) | Err(Errno::EINTR) => Ok(()),
        Err(cause) => Err(Error::machine(format!("cannot wait on a socket: {cause}"))),
    }
}
