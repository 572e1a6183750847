//! Finds the strategy that a record names.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Finder, Remark, Search, Strategy};
use crate::record::Header;
use crate::report;

/// The one that is `written`, as a path from the working directory or as a name.
pub fn find_strategy(written: &str, game: &Game, search: &Search) -> Result<Arc<Strategy>> {
    let found = Finder::new(search, game).find(written);
    let found = found.map_err(Error::input)?;
    let notes = Remark::notes(found.remarks);
    notes.iter().for_each(|note| report::note(note));
    Ok(found.strategy)
}

/// The one that `player` had in the record at this path.
pub fn recorded_strategy(
    (record, header): (&Path, &Header),
    player: usize,
    game: &Game,
    search: &Search,
) -> Result<Arc<Strategy>> {
    let written = &header.config.players[player].strategy;
    if written.is_empty() {
        return Err(Error::input(
            "the record does not say where that player's strategy is; name it with --strategy",
        ));
    }
    let found = header.look_around(record, |folder| {
        find_strategy(written, game, &search.from(folder))
    });
    found.map_err(|error| Error::input(format!("{error}\nsay where it is with --strategy")))
}
