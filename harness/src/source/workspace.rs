//! The private folder in which a command keeps its copies, and the sandbox that guards them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::private_folder::copies_in;
use crate::error::Result;
use crate::process::{Allowance, Readable, Secrets, Supervisor};
use crate::sync::lock;

/// What the user has chosen about the sandbox.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub no_sandbox: bool,
    pub allowance: Allowance,
    pub allow_read: Vec<PathBuf>,
    /// What is never copied, and what no child may read.
    pub secrets: Vec<PathBuf>,
}

/// Dropping it ends every process that it started, and removes every copy.
pub struct Workspace {
    policy: Policy,
    supervisor: OnceLock<Result<Arc<Supervisor>>>,
    /// Those of the policy, and each source that has been copied or is about to be.
    secrets: Mutex<Secrets>,
}

impl Workspace {
    pub fn new(policy: Policy) -> Workspace {
        let mut secrets = Secrets::default();
        for path in &policy.secrets {
            secrets.add(path);
        }
        Workspace {
            policy,
            secrets: Mutex::new(secrets),
            supervisor: OnceLock::new(),
        }
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Starts the supervisor when it is first needed.
    pub fn supervisor(&self) -> Result<&Arc<Supervisor>> {
        let start =
            || Supervisor::start(!self.policy.no_sandbox, &self.policy.allowance).map(Arc::new);
        let started = self.supervisor.get_or_init(start);
        started.as_ref().map_err(Clone::clone)
    }

    /// Keeps a file or a folder from every child that is confined from now on.
    pub fn keep_secret(&self, path: &Path) {
        lock(&self.secrets).add(path);
    }

    /// Returns the one list of what no child may read, whatever the user has granted: be it a
    /// player, a game, a build or a tested program. Each is given its own copy apart from this.
    pub fn secrets(&self) -> Result<Secrets> {
        let mut secrets = lock(&self.secrets).clone();
        secrets.add(&copies_in(self.supervisor()?)?);
        Ok(secrets)
    }

    /// Returns the absolute paths that are left out of any folder that holds them.
    pub(super) fn uncopied(&self) -> Result<BTreeSet<PathBuf>> {
        let secrets = self.policy.secrets.iter().map(AsRef::as_ref);
        // Our output grows during the run, and may be going to a file beside what is copied.
        let ours = [
            self.supervisor()?.folder(),
            "/dev/stdout".as_ref(),
            "/dev/stderr".as_ref(),
        ];
        let paths = secrets.chain(ours);
        Ok(paths
            .filter_map(|path: &Path| path.canonicalize().ok())
            .collect())
    }

    /// Returns those paths and `more`, as what no lone file takes with it.
    pub fn uncopied_and<'a>(&self, more: impl Iterator<Item = &'a PathBuf>) -> Result<Secrets> {
        let mut secrets = Secrets::default();
        for path in &self.uncopied()? {
            secrets.add(path);
        }
        for path in more {
            secrets.add(path);
        }
        Ok(secrets)
    }

    /// Whether the user has let children read all of this folder, which has no links in its path.
    pub(super) fn grants(&self, folder: &Path) -> bool {
        let granted = self.policy.allow_read.iter();
        let mut granted = granted.filter_map(|path| path.canonicalize().ok());
        self.policy.no_sandbox || granted.any(|path| folder.starts_with(path))
    }

    /// Returns what every child may read: the system's files, and those that the user has granted.
    pub fn readable(&self, secrets: &Secrets) -> Readable {
        let mut readable = Readable::system(secrets);
        for path in &self.policy.allow_read {
            readable.add_tree(path, secrets);
        }
        readable
    }
}
