//! The folder in which a player starts, and what becomes of it when the player has ended.

use std::sync::Arc;

use super::spares::Spares;
use crate::process::Prepared;
use crate::source::PrivateFolder;

/// A prepared launcher, with the folder in which each of its children starts in turn. It
/// is empty between them.
pub struct PreparedLauncher {
    pub launcher: Prepared,
    pub folder: PrivateFolder,
}

/// A player's folder. It must be dropped after the player's process.
#[derive(Default)]
pub enum StartFolder {
    /// The player has at most the scratch folder that the sandbox gives it.
    #[default]
    None,
    /// The folder was made for this game, and is removed after it.
    Temporary(PrivateFolder),
    /// The folder is that of a prepared launcher, which then waits for the player's next game.
    Lent(Box<Loan>),
}

/// A prepared launcher that is in use. It goes back among the spares when this is dropped.
pub struct Loan {
    /// It is taken only on drop.
    own: Option<PreparedLauncher>,
    spares: Arc<Spares<PreparedLauncher>>,
    owner: usize,
}

impl StartFolder {
    pub fn lent(
        own: PreparedLauncher,
        spares: Arc<Spares<PreparedLauncher>>,
        owner: usize,
    ) -> StartFolder {
        StartFolder::Lent(Box::new(Loan {
            own: Some(own),
            spares,
            owner,
        }))
    }

    pub fn folder(&self) -> Option<&PrivateFolder> {
        match self {
            StartFolder::None => None,
            StartFolder::Temporary(folder) => Some(folder),
            StartFolder::Lent(loan) => loan.own.as_ref().map(|own| &own.folder),
        }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let Some(own) = self.own.take() else {
            return;
        };
        // Nothing that the player left may reach its next game.
        let is_untouched = own.launcher.is_childless() && own.folder.is_empty();
        if is_untouched || own.folder.renew().is_ok() {
            self.spares.keep(self.owner, own);
        }
    }
}
