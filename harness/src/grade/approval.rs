//! What a team's test may ask of the oracle. No file of a team's choosing is ever run.

use std::path::Path;
use std::sync::Arc;

use super::document::Document;
use crate::config::Config;
use crate::game::Game;
use crate::json::Json;
use crate::loader::{self, Finder, Games, Location, Strategy, house_players};

/// Checks a test before it is read as a configuration, which would load any game that it names.
pub fn approve_settings(input: &Document, game: &Game) -> Result<(), String> {
    let is_ours = |name: &Json| {
        let names = [game.name(), game.rules.written()];
        name.string().is_some_and(|name| names.contains(&name))
    };
    match &input.values[..] {
        [players] if players.is_array() => Ok(()),
        // Where a course fixes the strategies, its tests are bare arrays, and have no settings.
        [config] if config.is_object() && course_strategies(game).is_none() => {
            if config.get("limits").is_some() {
                Err("a test in a fest cannot set limits".to_owned())
            } else if !config.get("game").is_none_or(is_ours) {
                Err(format!("the game of this fest is {:?}", game.name()))
            } else {
                Ok(())
            }
        }
        _ => Err("a test in a fest is an array of players, with no other settings".to_owned()),
    }
}

/// Finds each player's strategy among those that the fest offers. A path counts by its name alone.
pub fn approve_strategies(config: &Config, source: Games) -> Result<Vec<Arc<Strategy>>, String> {
    let mut house = house_players(&config.game);
    if let Some(names) = course_strategies(&config.game) {
        house.retain(|(name, _)| names.contains(&name.as_str()));
    }
    let offered = source
        .search
        .plugins
        .iter()
        .flat_map(|folder| loader::plugin_files(folder));
    let offered: Vec<_> = offered
        .filter_map(|file| file.canonicalize().ok())
        .collect();
    let is_approved = |strategy: &Location| {
        offered
            .iter()
            .any(|offer| Some(&**offer) == strategy.path())
            || house.iter().any(|(_, location)| location == strategy)
    };
    let mut finder = Finder::new(source, &config.game);
    let mut find = |written: &str| {
        let name = loader::stem(Path::new(&written.replace('\\', "/")));
        let found = finder.locate(&name).ok().map(|found| found.strategy);
        found.filter(is_approved).ok_or_else(|| {
            let known = house
                .iter()
                .map(|named| &*named.0)
                .collect::<Vec<_>>()
                .join(", ");
            format!("{written:?} is not one of the fest's strategies, such as {known}")
        })
    };
    let players = config.plan.players.iter();
    let locations: Result<Vec<Location>, String> =
        players.map(|player| find(&player.strategy)).collect();
    let opened = loader::open_together(source.loader, &config.game, &locations?);
    opened.map_err(|error| error.to_string())
}

fn course_strategies(game: &Game) -> Option<&'static [&'static str]> {
    game.rules.rulebook()?.course_strategies()
}
