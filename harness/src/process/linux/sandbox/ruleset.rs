//! The Landlock ruleset: files, sockets, and signals to processes outside the child's own domain.

use std::error::Error;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use nix::unistd::Pid;

use super::readable::Readable;

/// The newest version whose rights we use.
const NEWEST: i32 = ABI::V9 as i32;

pub struct Ruleset {
    rules: RulesetCreated,
    version: ABI,
}

impl Ruleset {
    pub fn new(version: i32, readable: &Readable, scratch: &Path) -> Result<Ruleset, RulesetError> {
        let mut ruleset = Ruleset::empty(version)?;
        for path in readable.paths() {
            ruleset.let_read(path)?;
        }
        for folder in readable.listable() {
            ruleset.grant(folder, AccessFs::ReadDir.into())?;
        }
        let writing = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        ruleset.grant("/dev/null".as_ref(), writing)?;
        ruleset.grant(scratch, !(AccessFs::MakeChar | AccessFs::MakeBlock))?;
        Ok(ruleset)
    }

    /// Returns a ruleset for a launcher, whose children inherit it. It allows all that any of them
    /// may do.
    pub fn writing_under(version: i32, root: &Path) -> Result<Ruleset, RulesetError> {
        let version = ABI::from(version);
        let writing = AccessFs::from_write(version);
        let rules = landlock::Ruleset::default().handle_access(writing)?;
        let rules = rules.create()?;
        let mut ruleset = Ruleset { rules, version };
        let to_a_file = AccessFs::WriteFile | AccessFs::Truncate;
        ruleset.grant("/dev/null".as_ref(), to_a_file)?;
        ruleset.grant(root, writing)?;
        Ok(ruleset)
    }

    fn empty(version: i32) -> Result<Ruleset, RulesetError> {
        let version = ABI::from(version);
        let mut rules = landlock::Ruleset::default().handle_access(AccessFs::from_all(version))?;
        // The crate refuses an empty set of rights.
        if !AccessNet::from_all(version).is_empty() {
            rules = rules.handle_access(AccessNet::from_all(version))?;
        }
        if !Scope::from_all(version).is_empty() {
            rules = rules.scope(Scope::from_all(version))?;
        }
        let rules = rules.create()?;
        Ok(Ruleset { rules, version })
    }

    /// Rules that are added later reach whoever holds this, until it confines itself.
    pub fn descriptor(&self) -> Result<OwnedFd, Box<dyn Error>> {
        Option::from(self.rules.try_clone()?).ok_or("the kernel made no ruleset".into())
    }

    /// Libraries read `/proc/self` to learn what is loaded, and how much memory is in use.
    pub fn let_see_itself(&mut self, child: Pid) -> Result<(), RulesetError> {
        self.let_read(format!("/proc/{child}").as_ref())
    }

    fn let_read(&mut self, path: &Path) -> Result<(), RulesetError> {
        self.grant(path, AccessFs::from_read(self.version))
    }

    fn grant(&mut self, path: &Path, access: BitFlags<AccessFs>) -> Result<(), RulesetError> {
        // It may have been removed since the list was made.
        if let Ok(file) = PathFd::new(path) {
            let access = access & AccessFs::from_all(self.version);
            (&mut self.rules).add_rule(PathBeneath::new(file, access))?;
        }
        Ok(())
    }
}

/// Confines this thread so that it can read `granted` alone, and says whether the kernel agreed.
pub fn try_out(version: i32, granted: Option<&Path>) -> bool {
    let confine = || {
        let mut ruleset = Ruleset::empty(version)?;
        granted.map_or(Ok(()), |path| ruleset.let_read(path))?;
        ruleset.rules.restrict_self()
    };
    confine().is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced)
}

/// Returns the version that the kernel says it has, as far as we use it; 0 or less without
/// Landlock.
pub fn claimed_version() -> i32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag and no attributes, the call only returns a number.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    };
    NEWEST.min(version as i32)
}
