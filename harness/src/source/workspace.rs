//! The private folder in which a command keeps its copies, and the sandbox that guards them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::workplace::copies_in;
use crate::error::Result;
use crate::process::{Allowance, Readable, Secrets, Supervisor};

/// What the user has chosen about the sandbox.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub no_sandbox: bool,
    pub allowance: Allowance,
    pub allow_read: Vec<PathBuf>,
    pub secrets: Vec<PathBuf>,
}

/// Dropping it ends every process that it started, and removes every copy.
pub struct Workspace {
    policy: Policy,
    supervisor: OnceLock<Result<Arc<Supervisor>>>,
}

impl Workspace {
    pub fn new(policy: Policy) -> Workspace {
        Workspace {
            policy,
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

    /// Returns these paths, and those that the policy keeps from everyone.
    pub fn secrets<'a>(&'a self, paths: impl Iterator<Item = &'a Path>) -> Result<Secrets> {
        let mut secrets = Secrets::default();
        secrets.add(&copies_in(self.supervisor()?)?);
        let kept = self.policy.secrets.iter().map(AsRef::as_ref);
        for path in paths.chain(kept) {
            secrets.add(path);
        }
        Ok(secrets)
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
