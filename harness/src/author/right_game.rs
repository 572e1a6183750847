//! Finds the game that a Python strategy is for, when it has failed in another.

use std::sync::Arc;

use super::games::GameList;
use super::probe::Probe;
use crate::game::Game;
use crate::loader::{Games, Kind, Strategy};
use crate::record::Limits;

/// A hint is not worth a long wait.
const MOST_SECONDS: f64 = 3.0;

/// Names the games in which it makes a legal first move, if one is a plugin. A look at its methods
/// tells only the compiled-in games apart, so each is tried.
pub fn advice(
    source: Games,
    strategy: &Arc<Strategy>,
    tried: &Game,
    limits: Limits,
) -> Option<String> {
    if strategy.kind != Kind::Python {
        return None;
    }
    let brief = Limits {
        load_seconds: limits.load_seconds.min(MOST_SECONDS),
        call_seconds: limits.call_seconds.min(MOST_SECONDS),
        ..limits
    };
    let mut fitting = Vec::new();
    for name in GameList::gather(source).games.into_iter().map(|it| it.name) {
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
        .any(|it| xadmin_rules::rulebook(it).is_none());
    let flags = Vec::from_iter(fitting.iter().map(|name| format!("--game {name}")));
    let (games, flags) = (fitting.join(" and "), flags.join(" or "));
    has_plugin.then(|| format!("it makes a legal first move in {games}, so use {flags}"))
}
