//! The conditions under which a new strategy is to play.

use xadmin_game::{Format, Options};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::record::Limits;

/// A contest's own conditions, or else the game's defaults.
pub struct Terms {
    /// A complete set of options, with nothing private in it.
    pub options: Options,
    pub seats: usize,
    /// Only a contest has limits of its own.
    pub limits: Option<Limits>,
}

impl Terms {
    pub(super) fn usual(game: &Game) -> Result<Terms> {
        let seats = *game.rules.seats().start();
        let options = game.rules.options(&Options::new(), Format::Single, seats);
        Ok(Terms {
            options: options.map_err(|problem| Error::input(problem.message))?,
            seats,
            limits: None,
        })
    }

    pub(super) fn is_contest(&self) -> bool {
        self.limits.is_some()
    }
}
