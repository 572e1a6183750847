//! The folder in which a player starts, and what becomes of it when the player has ended.

use std::sync::Arc;

use super::spares::Spares;
use crate::process::Prepared;
use crate::source::Private;

/// A prepared launcher, with the folder in which each of its children starts in turn. It
/// is empty between them.
pub struct OwnLauncher {
    pub launcher: Prepared,
    pub folder: Private,
}

/// A player's folder. It must be dropped after the player's process.
#[derive(Default)]
pub enum Home {
    /// The player has at most the scratch folder that the sandbox gives it.
    #[default]
    None,
    /// The folder was made for this game, and is removed after it.
    Temporary(Private),
    /// The folder is that of a prepared launcher, which then waits for the player's next game.
    Lent(Box<Loan>),
}

/// A prepared launcher that is in use. It goes back among the spares when this is dropped.
pub struct Loan {
    /// It is taken only on drop.
    own: Option<OwnLauncher>,
    spares: Arc<Spares<OwnLauncher>>,
    owner: usize,
}

impl Home {
    pub fn lent(own: OwnLauncher, spares: Arc<Spares<OwnLauncher>>, owner: usize) -> Home {
        Home::Lent(Box::new(Loan {
            own: Some(own),
            spares,
            owner,
        }))
    }

    pub fn folder(&self) -> Option<&Private> {
        match self {
            Home::None => None,
            Home::Temporary(folder) => Some(folder),
            Home::Lent(loan) => loan.own.as_ref().map(|own| &own.folder),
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
