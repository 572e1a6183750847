//! Asks a player each recorded call, and holds its reply against the record and the rules.

use xadmin_game::{Fault, Format};

use super::history::{self, History};
use super::summary::{Answer, Comparison, Finding, Summary};
use crate::error::{Error, Result};
use crate::game::{Call, Game, Match, same_value};
use crate::loader::Player;
use crate::record::{GameRecord, Plan, Step, retrace};
use crate::referee::{self, Refusal};

pub fn replay(
    (plan, rules): (&Plan, &Game),
    history: &History,
    player: &mut dyn Player,
    keep_going: bool,
) -> Result<Summary> {
    let mut summary = Summary::new(plan.name(history.player));
    if let (Format::Knockout, Some(call)) = (plan.format, plan.rules.opening_call()) {
        let mut finding = inform(player, &call, history.greeting.as_ref())?;
        finding.iter_mut().for_each(|it| it.is_opening = true);
        if summary.add(finding) == Some(Comparison::Fails) {
            return Ok(summary);
        }
    }
    for game in &history.games {
        summary.games.push(game.number);
        let mut steps = Vec::new();
        retrace(rules, game, |_, step| {
            steps.push(step);
            Ok(())
        })?;
        let seat = history::seat(game, history.player);
        for (at, step) in steps.iter().enumerate() {
            if Some(step.request.seat) != seat {
                continue;
            }
            let finding = ask(player, step, game.number, || {
                position(rules, game, &steps[..at])
            })?;
            match summary.add(finding) {
                Some(Comparison::Fails) => return Ok(summary),
                Some(Comparison::Differs) if !keep_going => return Ok(summary),
                _ => {}
            }
        }
    }
    if let Some(farewell) = &history.farewell
        && let Some(call) = plan.rules.closing_call(farewell.won)
    {
        summary.add(inform(player, &call, Some(&farewell.fault))?);
    }
    Ok(summary)
}

/// `None` if the reply is the recorded one. `position` gives the game as it stood at this call.
fn ask(
    player: &mut dyn Player,
    step: &Step,
    number: u64,
    position: impl FnOnce() -> Result<Box<dyn Match>>,
) -> Result<Option<Finding>> {
    let answer = match player.call(&step.request.call) {
        Ok(reply) if step.result == Ok(&reply) => return Ok(None),
        answer => answer,
    };
    let (reply, fault) = match referee::judge(&mut *position()?, player, answer)? {
        Ok(reply) => (Some(reply), None),
        Err(Refusal { fault, reply }) => (reply, Some(fault)),
    };
    let recorded = match step.result {
        Ok(old) if fault.is_none() && reply.as_ref().is_some_and(|new| same_value(old, new)) => {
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

/// Makes a call that opens or closes the tournament. `None` if it goes well, as it did before.
fn inform(player: &mut dyn Player, call: &Call, old: Option<&Fault>) -> Result<Option<Finding>> {
    let answer = |fault: Option<Fault>| Answer {
        reply: fault.is_none().then(|| "void".into()),
        fault,
    };
    let new = referee::inform(player, call)?;
    let is_notable = old.is_some() || new.is_some();
    Ok(is_notable.then(|| Finding::new(None, call, answer(old.cloned()), answer(new))))
}

/// A game of its own after `steps`, on which a new reply can be tried.
fn position(game: &Game, record: &GameRecord, steps: &[Step]) -> Result<Box<dyn Match>> {
    let mut position = game.start(&record.options, record.players.len(), record.seed)?;
    for step in steps {
        match step.result {
            Ok(reply) => {
                if !position.answer(reply)?.is_accepted() {
                    return Err(Error::input("the game does not repeat from its seed"));
                }
            }
            Err(_) => position.eject()?,
        }
    }
    Ok(position)
}
