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
    let configuration = header.try_config_folders(record, |folder| {
        let file = Some(folder.join(&header.file)).filter(|file| file.is_file());
        file.ok_or_else(|| Error::input("there is none"))
    });
    configuration
        .into_iter()
        .chain([record.into(), MoveFile::path_for(record)])
        .collect()
}

/// One player of a record.
pub struct RecordedPlayer<'a> {
    pub record: &'a Path,
    pub header: &'a Header,
    /// Its index among the record's players.
    pub player: usize,
}

impl RecordedPlayer<'_> {
    /// Returns the strategy that it had, or the one that is `named` in its place. A folder that is
    /// named is opened as the recorded one was.
    pub fn strategy(
        &self,
        named: Option<&str>,
        game: &Game,
        games: Games,
    ) -> Result<Arc<Strategy>> {
        let rivals = self.rivals(game, games);
        let find = |entrant: &Entrant, search: &Search| {
            let found =
                Finder::new(Games { search, ..games }, game).find_among(entrant, &rivals)?;
            for note in Remark::notes(found.remarks) {
                report::note(&note);
            }
            Ok(found.strategy)
        };
        let recorded = &self.header.config.players[self.player];
        if let Some(named) = named {
            let mut entrant = recorded.clone();
            entrant.strategy = named.to_owned();
            let path = games.search.existing(named);
            if !path.is_some_and(|path| is_folder_or_archive(&path)) {
                entrant.entry = None;
                entrant.build = None;
            }
            return find(&entrant, games.search);
        }
        if recorded.strategy.is_empty() {
            return Err(Error::input(
                "the record does not say where that player's strategy is; name it with --strategy",
            ));
        }
        let find_from = |folder: &Path| find(recorded, &games.search.from(folder));
        let found = self.header.try_config_folders(self.record, find_from);
        found.map_err(|error| match error {
            Error::Input(why) => Error::input(format!("{why}\nsay where it is with --strategy")),
            other => other,
        })
    }

    /// Returns the other players' strategies that are still to be found. None is opened or run.
    fn rivals(&self, game: &Game, games: Games) -> Vec<Location> {
        let mut others = self.header.config.players.clone();
        others.remove(self.player);
        let locate = |entrant: &Entrant| {
            self.header.try_config_folders(self.record, |folder| {
                let search = &games.search.from(folder);
                Finder::new(Games { search, ..games }, game).locate_entrant(entrant)
            })
        };
        let found = others.iter().flat_map(locate);
        found.map(|found| found.strategy).collect()
    }
}
