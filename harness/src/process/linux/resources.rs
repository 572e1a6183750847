//! Open files: having enough of them, and ones that live in memory.

use std::fs::File;
use std::io::{self, Write};

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::error::{Error, Result};

/// Calls, replies and log.
pub const FILES_PER_CHILD: usize = 3;
/// For launchers, the record and whatever else is open.
const SPARE_FILES: usize = 48;

/// Raises the soft limit to the hard one, and returns the limit then in force.
pub fn raise_open_file_limit() -> u64 {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap_or((1024, 1024));
    setrlimit(Resource::RLIMIT_NOFILE, hard, hard).map_or(soft, |()| hard)
}

/// Whether the limit on open files is so high that some may be spent on speed.
pub fn has_files_to_spare() -> bool {
    getrlimit(Resource::RLIMIT_NOFILE).is_ok_and(|(soft, _)| soft >= 4096)
}

/// Makes sure that `files` can be open at once. `purpose` completes "… needs N open files".
pub fn reserve_open_files(files: usize, purpose: &str) -> Result<()> {
    let needed = files + SPARE_FILES;
    let limit = raise_open_file_limit();
    if needed as u64 > limit {
        return Err(Error::machine(format!(
            "{purpose} needs {needed} open files, but the hard limit is {limit}; \
             raise it (see `ulimit -Hn`)"
        )));
    }
    Ok(())
}

/// Returns a file in memory that nobody can change, so that players can share it.
pub fn sealed_file(name: &str, bytes: &[u8]) -> io::Result<File> {
    let flags = MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING;
    let mut file = File::from(memfd_create(name, flags)?);
    file.write_all(bytes)?;
    let seals = SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK;
    fcntl(&file, FcntlArg::F_ADD_SEALS(seals))?;
    Ok(file)
}
