//! Finds the game that a strategy is for, when it has failed in another.

use std::sync::Arc;

use super::games::GameList;
use super::probe::Probe;
use super::project::LEAGUE_FILE;
use crate::game::Game;
use crate::loader::{Games, Strategy};
use crate::record::Limits;
use crate::source::Kind;
use crate::{config, text};

/// How long each try may take, since a hint is not worth a long wait.
const MOST_SECONDS: f64 = 3.0;

/// Returns advice on which game to name: that of its project, or else those in which it makes a
/// legal first move. Each is tried, since a look at its methods tells only the compiled-in games
/// apart.
pub fn advice(
    source: Games,
    strategy: &Arc<Strategy>,
    tried: &Game,
    limits: Limits,
) -> Option<String> {
    if tried.rules == Game::default().rules
        && let Some(game) = game_of_project(strategy).filter(|game| game != tried.name())
    {
        let game = text::printable(&shlex::try_quote(&game).ok()?);
        return Some(format!(
            "its {LEAGUE_FILE} names another game, so use --game {game}"
        ));
    }
    if strategy.kind != Kind::Python {
        return None;
    }
    let brief = Limits {
        load_seconds: limits.load_seconds.min(MOST_SECONDS),
        call_seconds: limits.call_seconds.min(MOST_SECONDS),
        ..limits
    };
    let mut fitting = Vec::new();
    for name in GameList::gather(source)
        .games
        .into_iter()
        .map(|game| game.name)
    {
        if name == tried.name() {
            continue;
        }
        let Ok(game) = source.load(&name, limits) else {
            continue;
        };
        match Probe::plain(source.loader, &game, strategy, brief) {
            Ok(probe) if probe.hung_while_loading() => break,
            Ok(probe) if probe.fault.is_none() => fitting.push(name),
            _ => {}
        }
    }
    let has_plugin = fitting
        .iter()
        .any(|game| crate::game::rulebook(game).is_none());
    let flags: Vec<_> = fitting
        .iter()
        .map(|name| format!("--game {name}"))
        .collect();
    let games = fitting.join(" and ");
    let flags = flags.join(" or ");
    has_plugin.then(|| format!("it makes a legal first move in {games}, so use {flags}"))
}

/// Returns the game of the league that `xadmin new` puts beside a strategy, as it is reached from
/// here. No list of games has a lecturer's own folder.
fn game_of_project(strategy: &Strategy) -> Option<String> {
    let project = strategy
        .path()?
        .ancestors()
        .find(|folder| folder.is_dir())?;
    let json = text::read_file(&project.join(LEAGUE_FILE)).ok()?;
    let game = config::game_named_in(&json).ok()??;
    let written = game.as_str()?;
    let here = std::env::current_dir().ok()?;
    let path = project.join(written);
    if !written.contains('/') || !path.exists() {
        return Some(text::clip(written, 200));
    }
    let path = path.strip_prefix(here).unwrap_or(&path);
    Some(path.to_string_lossy().into_owned())
}
