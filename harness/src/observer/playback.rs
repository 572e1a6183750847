//! A game as the page steps through it: for each call, how the frame differs from the one before.

use serde_json::{Map, Value, json};
use xadmin_rules::Fault;

use super::pool::Pool;
use crate::error::Result;
use crate::record::{Ejection, GameRecord, Plan, Step, retrace};

/// How much is said of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// Nothing that the player wrote, printed or replied.
    Public,
}

/// `{"pool": […], "games": {number: its playback's place in the pool}}`.
pub fn playbacks(plan: &Plan, games: &[GameRecord], detail: Detail) -> Result<Value> {
    let mut pool = Pool::default();
    let mut places = Map::new();
    for game in games {
        let place = pool.add(playback(plan, game, detail)?);
        places.insert(game.number.to_string(), place.into());
    }
    Ok(json!({"pool": pool.into_json(), "games": places}))
}

/// What a list of games shows of one.
pub fn listing(game: &GameRecord) -> Value {
    json!({
        "number": game.number,
        "round": game.round,
        "players": game.players,
        "ranks": game.outcome.ranks,
        "goals": game.outcome.goals,
    })
}

fn playback(plan: &Plan, game: &GameRecord, detail: Detail) -> Result<Value> {
    let (mut steps, mut shown) = (Vec::new(), Value::Null);
    let mut advance = |frame: Value| {
        let changes = changes(&shown, &frame);
        shown = frame;
        changes
    };
    let finished = retrace(
        plan.rulebook()?,
        game,
        |position, Step { request, result }| {
            // An introduction that went well shows nothing.
            if result.is_ok_and(|reply| reply == "void") {
                return;
            }
            steps.push(json!({
                "turn": request.turn,
                "seat": request.seat,
                "fault": result.err().map(|it| ejection(it, detail)),
                "changes": advance(position.frame()),
            }));
        },
    )?;
    steps.push(json!({"turn": "end", "changes": advance(finished.frame())}));

    let mut playback = listing(game);
    playback["game"] = plan.game.as_str().into();
    playback["names"] = game.players.iter().map(|&it| plan.name(it)).collect();
    playback["steps"] = steps.into();
    Ok(playback)
}

fn ejection(ejection: &Ejection, detail: Detail) -> Value {
    let mut shown = fault(&ejection.fault, &ejection.call, detail);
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
fn changes(old: &Value, new: &Value) -> Value {
    let fields = new.as_object().into_iter().flatten();
    let changed = fields.filter(|&(key, value)| old.get(key) != Some(value));
    changed
        .map(|(key, value)| match (&old[key], value) {
            (Value::Array(old), Value::Array(new)) => (key, splice(old, new)),
            _ => (key, json!([value])),
        })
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
        let old = json!({"same": 1, "gone": [1], "grown": [1, 3], "shrunk": [2, 2, 2]});
        let new = json!({"same": 1, "gone": null, "grown": [1, 2, 3], "shrunk": [2], "new": null});
        assert_eq!(
            changes(&old, &new),
            json!({"gone": [null], "grown": [[2], 1, 0], "shrunk": [[], 1, 2], "new": [null]})
        );
    }
}
