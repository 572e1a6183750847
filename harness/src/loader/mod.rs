//! From a strategy's name to a running player. `loader.md` is the tour.

mod bundled;
mod find;
mod hosted;
#[allow(unsafe_code, reason = "it loads and calls libraries")]
mod library;
mod lineup;
mod player;
mod python;
mod script;
mod strategy;

use std::path::PathBuf;
use std::sync::OnceLock;

pub use bundled::{BUNDLED, Bundled};
pub use find::{Finder, Found, PLAYABLE, Remark, Search, plugin_files, stem};
pub use hosted::{Hosted, SEE_LOAD_LIMIT};
pub use library::ABI_MISMATCH;
pub use lineup::Lineup;
pub use player::{Failure, Player, Roster, Setup};
pub use strategy::{Kind, Origin, Strategy, has_shebang};

use crate::error::Result;
use crate::process::{self, Supervisor};
use python::Interpreter;

/// Never returns if this process was started to launch strategies. Call it first in `main`.
pub fn serve_if_launcher() {
    process::serve_if_warden(library::host);
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// By default, the `python3` on `PATH`.
    pub python: Option<PathBuf>,
    pub no_sandbox: bool,
    /// More that strategies may read.
    pub allow_read: Vec<PathBuf>,
    /// What they may not read even when it lies beside them. Entrants are added to this.
    pub secrets: Vec<PathBuf>,
    /// Whether what they print is copied to our standard error.
    pub echo: bool,
}

/// Owns the launchers. Dropping it ends every process that it started.
pub struct Loader {
    settings: Settings,
    supervisor: Supervisor,
    python: OnceLock<Result<Interpreter>>,
}

impl Loader {
    pub fn start(settings: Settings) -> Result<Loader> {
        let supervisor = Supervisor::start(!settings.no_sandbox)?;
        Ok(Loader {
            settings,
            supervisor,
            python: OnceLock::new(),
        })
    }

    /// For running whole programs under the same warden.
    pub fn supervisor(&self) -> &Supervisor {
        &self.supervisor
    }

    /// Looked for only when a Python strategy needs it.
    fn python(&self) -> Result<&Interpreter> {
        let find = || Interpreter::find(self.settings.python.as_deref(), self.supervisor.folder());
        self.python.get_or_init(find).as_ref().map_err(Clone::clone)
    }
}
