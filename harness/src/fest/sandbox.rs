//! What each team's program may read.

use std::path::{Path, PathBuf};

use super::Team;
use crate::grade::{Caps, Examinee, hide_outputs};
use crate::process::{Program, Readable, Secrets, Supervisor};

/// Makes the teams' programs ready to run, each able to read only its own folder.
pub struct TeamSandbox<'a> {
    supervisor: &'a Supervisor,
    caps: Caps,
    /// What every team may read.
    common: Readable,
    secrets: Secrets,
}

impl<'a> TeamSandbox<'a> {
    /// `secrets` must hold every team's folder.
    pub fn new(
        supervisor: &'a Supervisor,
        caps: Caps,
        granted: &[PathBuf],
        mut secrets: Secrets,
    ) -> TeamSandbox<'a> {
        (granted.iter()).for_each(|path| hide_outputs(path, &mut secrets));
        let mut common = Readable::system(&secrets);
        granted.iter().for_each(|it| common.add_tree(it, &secrets));
        TeamSandbox {
            supervisor,
            caps,
            common,
            secrets,
        }
    }

    pub(super) fn seat(&self, team: &Team, path: &Path) -> Examinee<'a> {
        let (mut readable, mut outputs) = (self.common.clone(), Secrets::default());
        hide_outputs(&team.folder, &mut outputs);
        readable.add_interpreters(path, &self.secrets);
        readable.add_tree(&team.folder, &outputs);
        readable.add_own(path);
        Examinee {
            supervisor: self.supervisor,
            program: Program {
                folder: path.parent().map(Into::into),
                ..Program::new(path)
            },
            readable,
            caps: self.caps,
        }
    }
}
