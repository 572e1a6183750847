//! A game as the page steps through it: for each call, how the frame differs from the one before.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};
use xadmin_game::Fault;

use super::pool::Pool;
use crate::error::{Error, Result};
use crate::game::{Game, Rules};
use crate::record::{Ejection, GameRecord, Plan, Step, retrace};
use crate::{report, text};

/// A plugin that has failed this often is asked no more, since it may hang each time.
const MAX_FAILURES: usize = 3;
const SHOWN_MOVE: usize = 300;

/// The game that draws a record's games, or why there is none.
pub struct Drawer {
    game: Result<Game>,
    failures: AtomicUsize,
}

/// How much is said of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// Nothing that the player wrote, printed or replied.
    Public,
    /// `Full` for this player, and `Public` for the others.
    Own(usize),
}

impl Detail {
    /// For a page about `players`: it is the first one's own, or else the staff's.
    pub(super) fn for_first(players: &[usize]) -> Detail {
        players.first().map_or(Detail::Full, |&it| Detail::Own(it))
    }

    /// `Full` or `Public`.
    pub(super) fn about(self, player: usize) -> Detail {
        match self {
            Detail::Own(owner) if owner == player => Detail::Full,
            Detail::Own(_) => Detail::Public,
            same => same,
        }
    }
}

/// `{"pool": […], "games": {number: its playback's place in the pool}}`.
pub fn playbacks(
    plan: &Plan,
    drawer: &Drawer,
    games: &[GameRecord],
    detail: Detail,
) -> Result<Value> {
    let mut pool = Pool::default();
    let mut places = Map::new();
    for game in games {
        let place = pool.add(playback(plan, drawer, game, detail)?);
        places.insert(game.number.to_string(), place.into());
    }
    Ok(json!({"pool": pool.into_json(), "games": places}))
}

/// What a list of games shows of one.
pub fn listing(game: &GameRecord) -> Value {
    let forced = game.ejections.iter().filter(|it| it.forced);
    json!({
        "number": game.number,
        "round": game.round,
        "players": game.players,
        "ranks": game.outcome.ranks,
        "goals": game.outcome.goals,
        "scores": game.outcome.scores,
        "forced": Value::from_iter(forced.map(|it| it.seat)),
    })
}

fn playback(plan: &Plan, drawer: &Drawer, game: &GameRecord, detail: Detail) -> Result<Value> {
    let is_plugin = plan.rules.description().is_some();
    let mut playback = listing(game);
    playback["game"] = plan.rules.name().into();
    playback["plugin"] = is_plugin.into();
    playback["names"] = game.players.iter().map(|&it| plan.name(it)).collect();
    playback["steps"] = match drawer.steps(game, detail) {
        Ok(steps) => steps.into(),
        Err(error) if is_plugin => {
            if drawer.failures.fetch_add(1, Ordering::Relaxed) == 0 {
                report::note(&format!(
                    "showing moves without the game's drawing: {error}"
                ));
            }
            // The error may quote the rules' source, which is not for the page.
            playback["undrawn"] = match drawer.game {
                Ok(_) => "the game's rules could not draw it",
                Err(_) => "the game's rules could not be loaded",
            }
            .into();
            bare_steps(&plan.rules, game, detail).into()
        }
        Err(error) => return Err(error),
    };
    Ok(playback)
}

impl Drawer {
    pub fn new(game: Result<Game>) -> Drawer {
        Drawer {
            game,
            failures: AtomicUsize::new(0),
        }
    }

    fn steps(&self, record: &GameRecord, detail: Detail) -> Result<Vec<Value>> {
        let game = self.game.as_ref().map_err(Clone::clone)?;
        if self.failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return Err(Error::machine("the game has failed too often"));
        }
        let (mut steps, mut shown) = (Vec::new(), Value::Null);
        let mut advance = |frame: Value| {
            let changes = changes(&shown, &frame);
            shown = frame;
            changes
        };
        let mut finished = retrace(
            game,
            record,
            |position,
             Step {
                 request, result, ..
             }| {
                // A call that only informs is shown only if it failed.
                if result.is_err() || !request.call.informs() {
                    let detail = detail.about(record.players[request.seat]);
                    let mut step = step(request.turn as usize, request.seat, result, detail);
                    step["changes"] = advance(position.frame()?);
                    // A compiled-in game's frames hold its moves.
                    if let (Some(_), Some(step)) = (game.rules.rulebook(), step.as_object_mut()) {
                        step.shift_remove("move");
                    }
                    steps.push(step);
                }
                Ok(())
            },
        )?;
        let last = finished.frame().map_err(|it| it.in_game(record.number))?;
        steps.push(json!({"turn": "end", "changes": advance(last)}));
        Ok(steps)
    }
}

/// The steps that the record gives by itself. Without the rules, each counts as a turn.
fn bare_steps(rules: &Rules, game: &GameRecord, detail: Detail) -> Vec<Value> {
    let moves = game.moves.iter().enumerate();
    let moves = moves.filter(|(_, (_, reply))| rules.is_move(reply));
    let mut results = Vec::from_iter(game.ejections.iter().map(|it| (it.after, it.seat, Err(it))));
    results.extend(moves.map(|(place, (seat, reply))| (place, *seat, Ok(reply))));
    results.sort_by_key(|&(place, ..)| place);
    let steps = (1..).zip(results).map(|(turn, (_, seat, result))| {
        let mut step = step(turn, seat, result, detail.about(game.players[seat]));
        // A link to a fault names the turn that the rules counted.
        if let Err(ejection) = result {
            step["fault"]["turn"] = ejection.turn.into();
        }
        step
    });
    steps
        .chain([json!({"turn": "end", "changes": {}})])
        .collect()
}

fn step(turn: usize, seat: usize, result: Result<&Value, &Ejection>, detail: Detail) -> Value {
    let fault = result.err().map(|it| ejection(it, detail));
    let mut step = json!({"turn": turn, "seat": seat, "fault": fault, "changes": {}});
    if let Ok(reply) = result {
        step["move"] = text::clip(&reply.to_string(), SHOWN_MOVE).into();
    }
    step
}

pub(super) fn ejection(ejection: &Ejection, detail: Detail) -> Value {
    let mut shown = fault(&ejection.fault, &ejection.call, detail);
    if ejection.forced {
        shown["forced"] = true.into();
    }
    if detail == Detail::Full {
        shown["reply"] = ejection.reply.as_ref().map(Value::to_string).into();
    }
    shown
}

pub(super) fn fault(fault: &Fault, call: &str, detail: Detail) -> Value {
    let mut shown = json!({"phrase": fault.kind.phrase(), "call": call, "line": fault.line});
    if detail == Detail::Full {
        shown["reason"] = fault.reason.as_str().into();
        shown["log"] = fault.log.as_str().into();
    }
    shown
}

/// For each key that differs, `[value]`; or for an array, `[items, start, how many they replace]`.
/// For a key that has gone, `[]`.
fn changes(old: &Value, new: &Value) -> Value {
    let fields = new.as_object().into_iter().flatten();
    let changed = fields.filter(|&(key, value)| old.get(key) != Some(value));
    let keys = old.as_object().into_iter().flat_map(Map::keys);
    let gone = keys.filter(|&key| new.get(key).is_none());
    changed
        .map(|(key, value)| match (&old[key], value) {
            (Value::Array(old), Value::Array(new)) => (key, splice(old, new)),
            _ => (key, json!([value])),
        })
        .chain(gone.map(|key| (key, json!([]))))
        .collect()
}

fn splice(old: &[Value], new: &[Value]) -> Value {
    let same = |(old, new): &(&Value, &Value)| old == new;
    let start = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[start..], &new[start..]);
    let kept = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(same)
        .count();
    json!([&new[..new.len() - kept], start, old.len() - kept])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_kept() {
        let old = json!({"same": 1, "lost": 1, "gone": [1], "grown": [1, 3], "shrunk": [2, 2, 2]});
        let new = json!({"same": 1, "gone": null, "grown": [1, 2, 3], "shrunk": [2], "new": null});
        assert_eq!(
            changes(&old, &new),
            json!({"gone": [null], "grown": [[2], 1, 0], "shrunk": [[], 1, 2], "new": [null], "lost": []})
        );
    }
}
