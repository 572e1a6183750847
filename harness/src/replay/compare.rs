//! Asks a player each recorded call, and holds its reply against the record and the rules.

use xadmin_game::{Fault, Format};

use super::debug::Debugger;
use super::history::{self, PlayerHistory};
use super::summary::{CallOutcome, Comparison, ReplayFinding, ReplayReport};
use crate::error::{Error, Result};
use crate::game::{Call, Game, Match, same_value};
use crate::record::{GameRecord, Plan, Step, retrace};
use crate::referee::{self, CallResult, Clock, Referee, Team};

/// A player that is ready to be asked its recorded calls.
pub struct Replay<'a> {
    pub referee: Referee<'a>,
    pub team: Team<'a>,
    pub debugger: Option<Debugger>,
}

impl Replay<'_> {
    pub fn run(
        &mut self,
        plan: &Plan,
        history: &PlayerHistory,
        keep_going: bool,
    ) -> Result<ReplayReport> {
        let mut summary = ReplayReport::new(plan.name(history.player));
        if let (Format::Knockout, Some(call)) = (plan.format, plan.rules.opening_call()) {
            let mut finding = self.inform(&call, history.greeting.as_ref())?;
            if let Some(finding) = &mut finding {
                finding.is_opening = true;
            }
            if summary.add(finding) == Some(Comparison::Fails) {
                return Ok(summary);
            }
        }
        for game in &history.games {
            summary.games.push(game.number);
            let mut steps = Vec::new();
            retrace(self.referee.game, game, |_, step| {
                steps.push(step);
                Ok(())
            })?;
            let seat = history::seat(game, history.player);
            let mut clocks = vec![self.referee.clock(); plan.rules.team_size()];
            for step in steps.iter().filter(|step| Some(step.request.seat) == seat) {
                let clock = &mut clocks[step.request.member];
                match summary.add(self.ask(game, &steps[..step.number], step, clock)?) {
                    Some(Comparison::Fails) => return Ok(summary),
                    Some(Comparison::Differs) if !keep_going => return Ok(summary),
                    _ => {}
                }
            }
        }
        if let Some(farewell) = &history.farewell
            && let Some(call) = plan.rules.closing_call(farewell.won)
        {
            summary.add(self.inform(&call, Some(&farewell.fault))?);
        }
        Ok(summary)
    }

    /// Puts the call of `step` again. It gives `None` if the reply is the recorded one.
    fn ask(
        &mut self,
        game: &GameRecord,
        earlier: &[Step],
        step: &Step,
        clock: &mut Clock,
    ) -> Result<Option<ReplayFinding>> {
        let call = &step.request.call;
        let player = self.team.member(step.request.member);
        if let Some(debugger) = &mut self.debugger {
            debugger.before(self.referee, player, call)?;
        }
        let reply = match self.referee.ask(player, call, clock)?.reply {
            Ok(reply) if step.result == Ok(&reply) => return Ok(None),
            reply => reply,
        };
        let mut position = position(self.referee.game, game, earlier)?;
        let new = match referee::judge(&mut *position, player, reply)? {
            CallResult::Played(new) if step.result.is_ok_and(|old| same_value(old, &new)) => {
                return Ok(None);
            }
            CallResult::Played(reply) => CallOutcome {
                reply: Some(reply),
                fault: None,
            },
            CallResult::Refused { fault, reply } => CallOutcome {
                reply,
                fault: Some(self.as_shown(fault)),
            },
        };
        let recorded = match step.result {
            Ok(old) => CallOutcome {
                reply: Some(old.clone()),
                fault: None,
            },
            Err(ejection) => CallOutcome {
                reply: ejection.reply.clone(),
                fault: Some(ejection.fault.clone()),
            },
        };
        let place = Some((game.number, step.request.turn));
        Ok(Some(ReplayFinding::new(place, call, recorded, new)))
    }

    /// Makes a call that opens or closes the tournament. It gives `None` if that goes well, as it
    /// did before.
    fn inform(&mut self, call: &Call, old: Option<&Fault>) -> Result<Option<ReplayFinding>> {
        if let Some(debugger) = &mut self.debugger {
            debugger.before(self.referee, self.team.member(0), call)?;
        }
        let answer = |fault: Option<Fault>| CallOutcome {
            reply: fault.is_none().then(|| "void".into()),
            fault,
        };
        let new = self.referee.inform(&mut self.team, call)?.reply.err();
        let new = new.map(|fault| self.as_shown(fault));
        let is_notable = old.is_some() || new.is_some();
        Ok(is_notable.then(|| ReplayFinding::new(None, call, answer(old.cloned()), answer(new))))
    }

    /// Returns a fault as the summary shows it. Under a debugger its log has been shown already,
    /// and has the debugger's words mixed in.
    fn as_shown(&self, mut fault: Fault) -> Fault {
        if self.debugger.is_some() {
            fault.log.clear();
        }
        fault
    }
}

/// Returns a game of its own after `steps`, on which a new reply can be tried.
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
