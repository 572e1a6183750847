//! A game as the page steps through it: for each call, how the frame differs from the one before.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};
use xadmin_game::Fault;

use super::pool::ValuePool;
use super::timings::{PAGE_OUTPUT_BYTES, add_timings};
use crate::error::{Error, Result};
use crate::game::{Game, Rules};
use crate::record::{Ejection, GameRecord, Plan, Step, retrace};
use crate::{report, text};

/// How often a plugin may fail before it is asked no more, since it may hang each time.
const MAX_FAILURES: usize = 3;
const SHOWN_MOVE: usize = 300;

/// A game's steps, and for each but the last the number of the call that it stands for.
type Steps = (Vec<Value>, Vec<usize>);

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
    /// Returns the detail for a page about `players`: it is the first one's own, or else the
    /// staff's.
    pub(super) fn for_first(players: &[usize]) -> Detail {
        players
            .first()
            .map_or(Detail::Full, |&first| Detail::Own(first))
    }

    /// Returns either `Full` or `Public`.
    pub(super) fn about(self, player: usize) -> Detail {
        match self {
            Detail::Own(owner) if owner == player => Detail::Full,
            Detail::Own(_) => Detail::Public,
            same => same,
        }
    }
}

/// Returns
/// `{"pool": […], "games": {number: its playback's place in the pool}, "times": {number: …}}`.
pub fn playbacks(
    plan: &Plan,
    drawer: &Drawer,
    games: &[GameRecord],
    detail: Detail,
) -> Result<Value> {
    let mut pool = ValuePool::default();
    let mut places = Map::new();
    let mut times = Map::new();
    let mut room = PAGE_OUTPUT_BYTES;
    for game in games {
        let (playback, own_times) = playback(plan, drawer, game, detail, &mut room)?;
        places.insert(game.number.to_string(), pool.add(playback).into());
        times.insert(game.number.to_string(), own_times.into());
    }
    Ok(json!({"pool": pool.into_json(), "games": places, "times": times}))
}

/// Returns what a list of games shows of one.
pub fn listing(game: &GameRecord) -> Value {
    let forced = game.ejections.iter().filter(|ejection| ejection.forced);
    json!({
        "number": game.number,
        "round": game.round,
        "players": game.players,
        "ranks": game.outcome.ranks,
        "goals": game.outcome.goals,
        "scores": game.outcome.scores,
        "forced": forced.map(|ejection| ejection.seat).collect::<Value>(),
    })
}

/// Returns a game's playback and its times. `room` is how many more bytes of output the page may
/// hold.
fn playback(
    plan: &Plan,
    drawer: &Drawer,
    game: &GameRecord,
    detail: Detail,
    room: &mut usize,
) -> Result<(Value, String)> {
    let is_plugin = plan.rules.description().is_some();
    let mut playback = listing(game);
    playback["game"] = plan.rules.name().into();
    playback["plugin"] = is_plugin.into();
    playback["names"] = game
        .players
        .iter()
        .map(|&player| plan.name(player))
        .collect();
    if let Some(description) = drawer
        .game
        .as_ref()
        .ok()
        .and_then(|game| game.home.description.as_deref())
    {
        // A side has the name and the colour of its first seat.
        let of_each = |all: &[String]| -> Value {
            let own = |side: usize| description.sides.get(side).map_or(side, |seats| seats[0]);
            (0..game.players.len())
                .map_while(|side| all.get(own(side)).cloned())
                .collect()
        };
        playback["colours"] = of_each(&description.seat_colours);
        playback["seatNames"] = of_each(&description.seat_names);
    }
    let (mut steps, shown) = match drawer.steps(game, detail) {
        Ok(steps) => steps,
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
            bare_steps(&plan.rules, game, detail)
        }
        Err(error) => return Err(error),
    };
    let is_own = |seat: usize| detail.about(game.players[seat]) == Detail::Full;
    let times = add_timings(&mut steps, &shown, game, is_own, room);
    // One that did not load, and was never called, has its fault shown as the game ends.
    let uncalled = game
        .ejections
        .iter()
        .filter(|ejection| !ejection.was_called());
    for ejection in uncalled {
        let own = detail.about(game.players[ejection.seat]);
        steps.insert(steps.len() - 1, step(0, ejection.seat, Err(ejection), own));
    }
    playback["steps"] = steps.into();
    Ok((playback, times))
}

impl Drawer {
    pub fn new(game: Result<Game>) -> Drawer {
        Drawer {
            game,
            failures: AtomicUsize::new(0),
        }
    }

    fn steps(&self, record: &GameRecord, detail: Detail) -> Result<Steps> {
        let game = self.game.as_ref().map_err(Clone::clone)?;
        if self.failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return Err(Error::machine("the game has failed too often"));
        }
        let mut steps = Vec::new();
        let mut calls = Vec::new();
        let mut latest = Value::Null;
        let mut show = |mut step: Value, mut frame: Value| {
            // A chart needs every step's scores at once, and frames are rebuilt only one by one.
            if let Some(scores) = frame
                .as_object_mut()
                .and_then(|frame| frame.shift_remove("scoresSoFar"))
            {
                step["scores"] = scores;
            }
            step["changes"] = changes(&latest, &frame);
            latest = frame;
            steps.push(step);
        };
        let mut finished = retrace(game, record, |position, call: Step| {
            let Step {
                number,
                request,
                result,
            } = call;
            // A call that only informs is shown only if it failed.
            if result.is_ok() && request.call.informs() {
                return Ok(());
            }
            let detail = detail.about(record.players[request.seat]);
            let mut step = step(request.turn as usize, request.seat, result, detail);
            if let Some(name) = result
                .ok()
                .map(|reply| position.move_name(reply))
                .transpose()?
                .flatten()
            {
                step["name"] = name.into();
            }
            // A compiled-in game's frames hold its moves.
            if let (Some(_), Some(step)) = (game.rules.rulebook(), step.as_object_mut()) {
                step.shift_remove("move");
            }
            show(step, position.frame()?);
            calls.push(number);
            Ok(())
        })?;
        let last = finished
            .frame()
            .map_err(|error| error.in_game(record.number))?;
        show(json!({"turn": "end"}), last);
        Ok((steps, calls))
    }
}

/// Returns the steps that the record gives by itself. Without the rules, each counts as a turn.
fn bare_steps(rules: &Rules, game: &GameRecord, detail: Detail) -> Steps {
    let called = game
        .ejections
        .iter()
        .filter(|ejection| ejection.was_called());
    let mut results: Vec<_> = called
        .map(|ejection| (ejection.after, ejection.seat, Err(ejection)))
        .collect();
    let moves = game.moves.iter().enumerate();
    results.extend(moves.map(|(place, (seat, reply))| (place, *seat, Ok(reply))));
    results.sort_by_key(|&(place, ..)| place);
    let mut steps = Vec::new();
    let mut calls = Vec::new();
    for (number, (_, seat, result)) in results.into_iter().enumerate() {
        if result.is_ok_and(|reply| !rules.is_move(reply)) {
            continue;
        }
        let mut step = step(
            steps.len() + 1,
            seat,
            result,
            detail.about(game.players[seat]),
        );
        // A link to a fault names the turn that the rules counted.
        if let Err(ejection) = result {
            step["fault"]["turn"] = ejection.turn.into();
        }
        steps.push(step);
        calls.push(number);
    }
    steps.push(json!({"turn": "end", "changes": {}}));
    (steps, calls)
}

fn step(turn: usize, seat: usize, result: Result<&Value, &Ejection>, detail: Detail) -> Value {
    let fault = result.err().map(|fault| ejection(fault, detail));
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

/// Returns, for each key that differs, `[value]`; or for an array,
/// `[items, start, how many they replace]`. For a key that has gone, `[]`.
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
    let old = &old[start..];
    let new = &new[start..];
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
