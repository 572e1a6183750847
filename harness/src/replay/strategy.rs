//! Finds the strategy that a record names, with the same things hidden from it as in the run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Finder, Games, Location, Remark, Search, Strategy};
use crate::record::{Entrant, Header, MoveFile};
use crate::report;
use crate::source::is_folder_or_archive;

/// Returns what the strategy must not read: the record at this path, and the configuration that it
/// names.
pub fn secrets(record: &Path, header: &Header) -> Vec<PathBuf> {
    let configuration = header.look_around(record, |folder| {
        let file = Some(folder.join(&header.file)).filter(|file| file.is_file());
        file.ok_or_else(|| Error::input("there is none"))
    });
    configuration
        .into_iter()
        .chain([record.into(), MoveFile::path_for(record)])
        .collect()
}

/// The strategy that `player` had in the record at this path, or the one `named` in its place.
/// A folder that is named is opened as the recorded one was.
pub fn recorded_strategy(
    (record, header): (&Path, &Header),
    (player, named): (usize, Option<&str>),
    game: &Game,
    Games { loader, search }: Games,
) -> Result<Arc<Strategy>> {
    let rivals = rivals((record, header), player, game, Games { loader, search });
    let find = |entrant: &Entrant, search: &Search| {
        let found = Finder::new(Games { loader, search }, game).find_among(entrant, &rivals)?;
        let notes = Remark::notes(found.remarks);
        notes.iter().for_each(|note| report::note(note));
        Ok(found.strategy)
    };
    let recorded = &header.config.players[player];
    if let Some(named) = named {
        let mut entrant = recorded.clone();
        entrant.strategy = named.to_owned();
        if !search
            .existing(named)
            .is_some_and(|path| is_folder_or_archive(&path))
        {
            entrant.entry = None;
            entrant.build = None;
        }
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

/// The other players' strategies that are still to be found. None is opened or run.
fn rivals(
    (record, header): (&Path, &Header),
    player: usize,
    game: &Game,
    Games { loader, search }: Games,
) -> Vec<Location> {
    let mut others = header.config.players.clone();
    others.remove(player);
    let locate = |entrant: &Entrant| {
        header.look_around(record, |folder| {
            let search = &search.from(folder);
            Finder::new(Games { loader, search }, game).locate_entrant(entrant)
        })
    };
    let found = others.iter().flat_map(locate);
    found.map(|found| found.strategy).collect()
}
