//! Finds the strategy that a record names.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Finder, Games, Remark, Search, Strategy, is_folder_or_zip};
use crate::record::{Entrant, Header};
use crate::report;

/// The one that `player` had in the record at this path, or the one that is `named` in its place.
/// A folder that is named is opened as the recorded one was.
pub fn recorded_strategy(
    (record, header): (&Path, &Header),
    (player, named): (usize, Option<&str>),
    game: &Game,
    Games { loader, search }: Games,
) -> Result<Arc<Strategy>> {
    let find = |entrant: &Entrant, search: &Search| {
        let found = Finder::new(Games { loader, search }, game).find(entrant)?;
        let notes = Remark::notes(found.remarks);
        notes.iter().for_each(|note| report::note(note));
        Ok(found.strategy)
    };
    let recorded = &header.config.players[player];
    if let Some(named) = named {
        let is_folder = search
            .existing(named)
            .is_some_and(|it| is_folder_or_zip(&it));
        let mut entrant = match is_folder {
            true => recorded.clone(),
            false => Default::default(),
        };
        entrant.strategy = named.to_owned();
        return find(&entrant, search);
    } else if recorded.strategy.is_empty() {
        return Err(Error::input(
            "the record does not say where that player's strategy is; name it with --strategy",
        ));
    }
    let found = header.look_around(record, |folder| find(recorded, &search.from(folder)));
    found.map_err(|error| match error {
        Error::Input(why) => Error::input(format!("{why}\nsay where it is with --strategy")),
        other => other,
    })
}
