//! Whether a record is of the players and the rules that are here now. A record of version 1 or 2
//! has hashes of another kind, so ours are worked out in its way for the comparison.

use std::path::Path;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Loader, Missing, Strategy};
use crate::record::Header;
use crate::report;
use crate::source::{FormerHashes, former_game_hash};

/// Returns the game of the record at this path, or the one that is `named` in its place. The
/// record's own description of it stands.
pub fn recorded_game(
    record: &Path,
    header: &Header,
    named: Option<&str>,
    Games { loader, search }: Games,
) -> Result<Game> {
    let rules = &header.config.rules;
    if let Some(rulebook) = rules.rulebook() {
        return Ok(Game::compiled(rulebook));
    }
    let load = |written: &str, folder: &Path| {
        let search = &search.from(folder).continuing(rules);
        Games { loader, search }.load(written, header.config.limits)
    };
    let mut game = match named {
        Some(named) => load(named, Path::new(""))?,
        None => {
            header.try_config_folders(record, |folder| match load(rules.written(), folder) {
                Err(Missing::NotFound(why)) => Err(Error::input(format!(
                    "{why}; say where the game is with --rules"
                ))),
                // A game that is there but broken ends the search too.
                loaded => Ok(loaded),
            })??
        }
    };
    if game_hash_for(header, &game) != header.game_hash {
        report::note("these are not the rules that were recorded: the game's hash has changed");
    }
    game.rules = rules.clone();
    Ok(game)
}

/// Whether this is the strategy that the record has for a player. A remote player may be any.
pub fn is_recorded_strategy(
    header: &Header,
    player: usize,
    strategy: &Strategy,
    loader: &Loader,
) -> Result<bool> {
    let hash = &header.hashes[player];
    if hash.is_empty() || !header.has_former_hashes() {
        return Ok(hash.is_empty() || hash == strategy.hash());
    }
    let FormerHashes { own, helpers } = strategy.former_hashes(loader)?;
    let recorded = header
        .helper_hashes
        .get(player)
        .filter(|hash| !hash.is_empty());
    Ok(*hash == own && recorded.is_none_or(|hash| *hash == helpers))
}

/// Returns a run's header as the release that wrote the `recorded` one would have made it.
pub fn header_like(
    recorded: &Header,
    header: &Header,
    game: &Game,
    strategies: &[impl AsRef<Strategy>],
    loader: &Loader,
) -> Result<Header> {
    let mut former = header.clone();
    if !recorded.has_former_hashes() {
        return Ok(former);
    }
    former.version = recorded.version;
    former.game_hash = game_hash_for(recorded, game);
    former.hashes.clear();
    for strategy in strategies {
        let FormerHashes { own, helpers } = strategy.as_ref().former_hashes(loader)?;
        former.hashes.push(own);
        former.helper_hashes.push(helpers);
    }
    // A bundled game may have gained an option since, which changes nothing at its default.
    let defaults = game
        .rules
        .description()
        .map(|description| &description.options);
    former.config.options.retain(|key, value| {
        recorded.config.options.contains_key(key)
            || defaults.and_then(|defaults| defaults.get(key)) != Some(value)
    });
    Ok(former)
}

fn game_hash_for(header: &Header, game: &Game) -> String {
    if !header.has_former_hashes() {
        game.home.hash.clone()
    } else if game.home.bundled.is_some() {
        // Its files change from release to release, but its rules do not.
        header.game_hash.clone()
    } else {
        former_game_hash(&game.home.private)
    }
}
