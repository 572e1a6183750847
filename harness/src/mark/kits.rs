//! The kits of an assignment's games. A tested program may share code with a player, and so gets them too.

use std::path::{Path, PathBuf};

use super::assignment::{Assignment, Kind};
use crate::config::Config;
use crate::game::Game;
use crate::loader::{Games, rules_hash};
use crate::text;

/// For any table.
const ENOUGH_GUESTS: usize = 1000;

/// A bundled game's kit is on disk only while the game is held.
#[derive(Clone, Default)]
pub struct Kits(Vec<Game>);

impl Kits {
    /// Also those of parts that are left out, so that `--one` tests as the class's marking does.
    /// What is wrong with a configuration is for its own part to say.
    pub fn of(assignment: &Assignment, games: Games) -> Kits {
        let is_tests = |kind: &Kind| matches!(kind, Kind::Tests(_));
        let mut found: Vec<Game> = Vec::new();
        if !assignment.parts.iter().any(|it| is_tests(&it.kind)) {
            return Kits::default();
        }
        for part in assignment.parts.iter().filter(|it| !is_tests(&it.kind)) {
            let path = assignment.folder().join(&part.path);
            let json = text::read_file(&path).unwrap_or_default();
            let search = &games.search.from(path.parent().unwrap_or(Path::new("")));
            let (games, usual) = (Games { search, ..games }, &Game::default());
            if let Ok(config) = Config::parse_with_guests(&json, "", games, usual, ENOUGH_GUESTS)
                && found.iter().all(|it| it.name() != config.game.name())
            {
                found.push(config.game);
            }
        }
        found.retain(|game| game.kit().is_some());
        Kits(found)
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.0.iter().filter_map(Game::kit).collect()
    }

    pub fn hashes(&self) -> Vec<String> {
        self.0.iter().map(rules_hash).collect()
    }
}
