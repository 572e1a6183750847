//! Asks a player each recorded call, and holds its reply against the record and the rules.

use serde_json::Value;
use xadmin_rules::{Call, Fault, Game, Rulebook};

use super::history::{self, Farewell, History};
use super::summary::{Answer, Comparison, Finding, Summary};
use crate::error::{Error, Result};
use crate::loader::{Failure, Player};
use crate::record::{GameRecord, Plan, Step, retrace};
use crate::referee;

pub fn replay(
    plan: &Plan,
    history: &History,
    player: &mut dyn Player,
    keep_going: bool,
) -> Result<Summary> {
    let rulebook = plan.rulebook()?;
    let mut summary = Summary::new(plan.name(history.player));
    for game in &history.games {
        summary.games.push(game.number);
        let mut steps = Vec::new();
        retrace(rulebook, game, |_, step| steps.push(step))?;
        let seat = history::seat(game, history.player);
        for (at, step) in steps.iter().enumerate() {
            if Some(step.request.seat) != seat {
                continue;
            }
            let finding = ask(player, step, game.number, || {
                position(rulebook, game, &steps[..at])
            })?;
            match summary.add(finding) {
                Some(Comparison::Fails) => return Ok(summary),
                Some(Comparison::Differs) if !keep_going => return Ok(summary),
                _ => {}
            }
        }
    }
    if let Some(farewell) = &history.farewell {
        summary.add(Some(bid_farewell(player, farewell)?));
    }
    Ok(summary)
}

/// `None` if the reply is the recorded one. `position` gives the game as it stood at this call.
fn ask(
    player: &mut dyn Player,
    step: &Step,
    number: u64,
    position: impl FnOnce() -> Result<Box<dyn Game>>,
) -> Result<Option<Finding>> {
    let (reply, failure) = match player.call(&step.request.call) {
        Ok(reply) if step.result == Ok(&reply) => return Ok(None),
        Ok(reply) => (Some(reply), None),
        Err(Failure::Fault(fault)) => (None, Some(fault)),
        Err(Failure::Error(error)) => return Err(error),
    };
    let mut game = position()?;
    let refusal = reply.as_ref().and_then(|reply| game.answer(reply).err());
    let fault = failure.or(refusal.map(Fault::from)).map(|mut fault| {
        if let Some(hint) = game.hint(&fault) {
            fault.reason = format!("{}\n{hint}", fault.reason);
        }
        fault.log = player.log();
        fault
    });
    let recorded = match step.result {
        Ok(old) if fault.is_none() && reply.as_ref().is_some_and(|new| is_same(old, new)) => {
            return Ok(None);
        }
        Ok(old) => Answer {
            reply: Some(old.clone()),
            fault: None,
        },
        Err(ejection) => Answer {
            reply: ejection.reply.clone(),
            fault: Some(ejection.fault.clone()),
        },
    };
    let place = Some((number, step.request.turn));
    let new = Answer { reply, fault };
    Ok(Some(Finding::new(place, &step.request.call, recorded, new)))
}

fn bid_farewell(player: &mut dyn Player, farewell: &Farewell) -> Result<Finding> {
    let fault = referee::bid_farewell(player, farewell.won)?;
    let recorded = Answer {
        reply: None,
        fault: Some(farewell.fault.clone()),
    };
    let reply = fault.is_none().then(|| "void".into());
    let call = Call::end_of_tournament(farewell.won);
    Ok(Finding::new(None, &call, recorded, Answer { reply, fault }))
}

/// A game of its own after `steps`, on which a new reply can be tried.
fn position(rulebook: &dyn Rulebook, record: &GameRecord, steps: &[Step]) -> Result<Box<dyn Game>> {
    let game = rulebook.start(&record.options, record.players.len(), record.seed);
    let mut game = game.map_err(Error::input)?;
    for step in steps {
        match step.result {
            Ok(reply) => game.answer(reply).expect("these steps were just retraced"),
            Err(_) => game.eject(),
        }
    }
    Ok(game)
}

/// `0` and `0.0` are one move, and the order of keys means nothing.
fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            let is_kept = |(key, old)| new.get::<String>(key).is_some_and(|new| is_same(old, new));
            old.len() == new.len() && old.iter().all(is_kept)
        }
        _ => old == new,
    }
}
