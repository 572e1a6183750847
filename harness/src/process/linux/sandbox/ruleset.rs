//! The Landlock ruleset: files, sockets, and signals to processes outside the child's own domain.

use std::error::Error;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetStatus, Scope,
};
use nix::unistd::Pid;

use super::opened::{open, open_shared};
use super::readable::Readable;
use crate::process::linux::os::is_exhaustion;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The newest version whose rights we use.
const NEWEST: i32 = ABI::V9 as i32;

/// A ruleset that is being built for one child.
pub struct Ruleset {
    rules: RulesetCreated,
    version: ABI,
}

impl Ruleset {
    pub fn new(version: i32, readable: &Readable, scratch: &Path) -> Result<Ruleset> {
        let mut ruleset = Ruleset::empty(version)?;
        for path in readable.paths() {
            ruleset.let_read(open_shared(path))?;
        }
        for folder in readable.listable() {
            ruleset.grant(open_shared(folder), AccessFs::ReadDir.into())?;
        }
        let writing = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        ruleset.grant(open_shared("/dev/null".as_ref()), writing)?;
        ruleset.grant(open(scratch), !(AccessFs::MakeChar | AccessFs::MakeBlock))?;
        Ok(ruleset)
    }

    /// Returns a ruleset for a launcher, whose children inherit it. It allows all that any of them
    /// may do.
    pub fn writing_under(version: i32, root: &Path) -> Result<Ruleset> {
        let version = ABI::from(version);
        let writing = AccessFs::from_write(version);
        let rules = landlock::Ruleset::default().handle_access(writing)?;
        let rules = rules.create()?;
        let mut ruleset = Ruleset { rules, version };
        let to_a_file = AccessFs::WriteFile | AccessFs::Truncate;
        ruleset.grant(open_shared("/dev/null".as_ref()), to_a_file)?;
        ruleset.grant(open(root), writing)?;
        Ok(ruleset)
    }

    fn empty(version: i32) -> Result<Ruleset> {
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

    /// Returns the descriptor to send to the child. Rules that are added later reach it too, until
    /// it confines itself.
    pub fn descriptor(&self) -> Result<OwnedFd> {
        Option::from(self.rules.try_clone()?).ok_or("the kernel made no ruleset".into())
    }

    /// Grants the child its own folder of `/proc`, which libraries read to learn what is loaded and
    /// how much memory is in use.
    pub fn let_see_itself(&mut self, child: Pid) -> Result<()> {
        self.let_read(open(format!("/proc/{child}").as_ref()))
    }

    fn let_read(&mut self, opened: io::Result<impl AsFd>) -> Result<()> {
        self.grant(opened, AccessFs::from_read(self.version))
    }

    fn grant(&mut self, opened: io::Result<impl AsFd>, access: BitFlags<AccessFs>) -> Result<()> {
        let file = match opened {
            Ok(file) => file,
            // The child would be blamed for lacking the grant.
            Err(cause) if is_exhaustion(&cause) => return Err(cause.into()),
            // The file may have been removed since the list was made.
            Err(_) => return Ok(()),
        };
        let access = access & AccessFs::from_all(self.version);
        (&mut self.rules).add_rule(PathBeneath::new(file, access))?;
        Ok(())
    }
}

/// Confines this thread so that it can read `granted` alone, and says whether the kernel agreed.
pub fn try_out(version: i32, granted: Option<&Path>) -> bool {
    let confine = || -> Result<_> {
        let mut ruleset = Ruleset::empty(version)?;
        if let Some(path) = granted {
            ruleset.let_read(open(path))?;
        }
        Ok(ruleset.rules.restrict_self()?)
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
