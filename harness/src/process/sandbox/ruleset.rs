//! The Landlock ruleset: files, TCP, and signals to processes outside the child's own domain.

use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};

use super::Readable;

/// The newest version whose rights we use. The crate leaves out what an older kernel lacks.
const VERSION: ABI = ABI::V6;

/// `None` on a kernel without Landlock.
pub fn build(
    readable: &Readable,
    scratch: &Path,
) -> Result<Option<OwnedFd>, Box<dyn std::error::Error>> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?;
    let mut grant = |path: &Path, access: BitFlags<AccessFs>| match PathFd::new(path) {
        Ok(file) => (&mut ruleset)
            .add_rule(PathBeneath::new(file, access))
            .map(drop),
        // It has been removed since the list was made.
        Err(_) => Ok::<_, RulesetError>(()),
    };
    for path in readable.paths() {
        grant(path, AccessFs::from_read(VERSION))?;
    }
    for folder in readable.listable() {
        grant(folder, AccessFs::ReadDir.into())?;
    }
    grant(
        Path::new("/dev/null"),
        AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
    )?;
    grant(
        scratch,
        AccessFs::from_all(VERSION) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
    )?;
    Ok(ruleset.into())
}

/// The kernel's Landlock version; 0 or less without it.
pub fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag and no attributes, the call only returns a number.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    }
}
