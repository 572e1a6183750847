//! Runs one game of any kind, and ejects whoever breaks its rules or fails a call. Every call to a
//! player is made by [`Referee::ask`].

mod clock;
mod team;

use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

pub use clock::Clock;
pub use team::Team;

use crate::error::{Error, Result};
use crate::game::{Call, Game, Limits, Match, Outcome, Request, Ruling};
use crate::loader::{Failure, Player, Response};
use crate::record::{CallData, Ejection, Move, MoveData, MoveLog};
use crate::text;

/// A refused reply longer than this is left out of the record.
const MAX_KEPT_REPLY: usize = 2000;

/// A game, and the terms on which its players are called.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub game: &'a Game,
    pub limits: Limits,
    deadline: Option<Instant>,
    hook: Option<&'a dyn CallHook>,
    is_strict: bool,
    is_timed: bool,
}

/// Whoever follows the calls of a game as they are made.
pub trait CallHook: Sync {
    /// Hears of the game's call `number`, from 0, before it is made. What this returns stands in
    /// for the player's reply.
    fn before(&self, _number: usize, _request: &Request) -> Option<Result<Value, Fault>> {
        None
    }

    /// Hears what came of the call, before the game has ruled on it.
    fn after(&self, _request: &Request, _exchange: &Exchange) {}
}

/// What came of one call.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub reply: Result<Value, Fault>,
    pub data: CallData,
}

/// What the game made of a call.
pub enum CallResult {
    Played(Value),
    /// The call got no move. `reply` is the one that the game refused, if there was one.
    Refused {
        fault: Fault,
        reply: Option<Value>,
    },
}

/// All that happened in one game.
#[derive(Debug)]
pub struct PlayedGame {
    pub moves: Vec<Move>,
    pub ejections: Vec<Ejection>,
    pub outcome: Outcome,
    pub move_data: MoveData,
}

impl<'a> Referee<'a> {
    pub fn new(game: &'a Game, limits: Limits) -> Referee<'a> {
        Referee {
            game,
            limits,
            deadline: None,
            hook: None,
            is_strict: false,
            is_timed: true,
        }
    }

    /// Gives up at the `deadline`, even in the middle of a call. That is an error, so the
    /// unfinished game counts against nobody.
    pub fn until(self, deadline: Option<Instant>) -> Referee<'a> {
        Referee { deadline, ..self }
    }

    pub fn with_hook(self, hook: &'a dyn CallHook) -> Referee<'a> {
        Referee {
            hook: Some(hook),
            ..self
        }
    }

    /// Returns a referee that also faults output that no call asked for. Whether that has arrived
    /// yet is chance, so a tournament does not look.
    pub fn strict(self) -> Referee<'a> {
        Referee {
            is_strict: true,
            ..self
        }
    }

    /// Tells players their limits as usual, but lets them take any time, as a debugger needs.
    pub fn untimed(self) -> Referee<'a> {
        Referee {
            is_timed: false,
            ..self
        }
    }

    /// Returns one player's clock as a game begins.
    pub fn clock(&self) -> Clock {
        Clock::new(self.limits)
    }

    /// Makes one call within what is left on the player's `clock`, and charges it the time.
    pub fn ask(&self, player: &mut dyn Player, call: &Call, clock: &mut Clock) -> Result<Exchange> {
        let mut limit = clock.limit(call);
        if !self.is_timed {
            limit.enforced = Duration::from_secs_f64(Limits::MAX_SECONDS);
        }
        let until_deadline = self.until_deadline()?;
        let is_cut_short = until_deadline < limit.enforced;
        limit.enforced = limit.enforced.min(until_deadline);

        let surplus = self.is_strict.then(|| player.surplus()).flatten();
        let response = match surplus {
            Some(fault) => Response::instant(Err(fault.into())),
            None => player.call(call, limit),
        };
        let reply = match response.reply {
            Ok(reply) => Ok(reply),
            Err(Failure::Error(error)) => return Err(error),
            Err(Failure::Fault(mut fault)) => {
                if fault.kind == FaultKind::Timeout {
                    if is_cut_short {
                        return Err(out_of_time());
                    }
                    fault.reason = format!("{}\n{}", fault.reason, clock.describe_limit(call));
                }
                Err(fault)
            }
        };
        let charge = clock.charge(call, response.time);
        let overrun = charge.overrun.filter(|_| self.is_timed);
        Ok(Exchange {
            reply: reply.and_then(|reply| overrun.map_or(Ok(reply), Err)),
            data: CallData {
                time: response.time,
                bank: clock.bank(),
                warned: charge.warned,
                output: response.output,
            },
        })
    }

    /// Plays `position` to its end. `teams` is by seat. An error is never a player's.
    pub fn play(&self, position: &mut dyn Match, teams: &mut [&mut Team]) -> Result<PlayedGame> {
        let mut clocks = vec![vec![self.clock(); self.game.rules.team_size()]; teams.len()];
        let mut moves = Vec::new();
        let mut ejections = Vec::new();
        let mut log = MoveLog::new(teams.len());
        while let Some(request) = position.request()? {
            let player = teams[request.seat].member(request.member);
            let clock = &mut clocks[request.seat][request.member];
            let exchange =
                self.ask_in_game(moves.len() + ejections.len(), &request, player, clock)?;
            log.push(request.seat, exchange.data);
            match judge(position, player, exchange.reply)? {
                CallResult::Played(reply) => moves.push((request.seat, reply)),
                CallResult::Refused { fault, reply } => {
                    ejections.push(Ejection {
                        after: moves.len(),
                        seat: request.seat,
                        turn: request.turn,
                        call: request.call.name().to_owned(),
                        reply: reply.filter(is_worth_keeping),
                        fault,
                        forced: position.is_dead_end(),
                    });
                    position.eject()?;
                }
            }
        }
        // A player that never loaded must not win because the game ended before it was called.
        let mut outcome = position.outcome();
        for (seat, team) in teams.iter_mut().enumerate() {
            if outcome.place(seat).is_some()
                && let Some(fault) = team.load_fault()
            {
                outcome.disqualify(seat);
                ejections.push(Ejection::uncalled(moves.len(), seat, fault));
            }
        }
        Ok(PlayedGame {
            moves,
            ejections,
            outcome,
            move_data: log.finish(),
        })
    }

    /// Makes a call that opens or closes a tournament, to each of the team in turn. It gives what
    /// came of the first that fails, or else of the last.
    pub fn inform(&self, team: &mut Team, call: &Call) -> Result<Exchange> {
        let mut exchange = Exchange::standing_in(Ok("void".into()));
        for player in team.members() {
            exchange = self.ask(player, call, &mut self.clock())?;
            exchange.reply = exchange.reply.and_then(require_void);
            if let Err(fault) = &mut exchange.reply {
                fault.log = player.log();
                break;
            }
        }
        Ok(exchange)
    }

    fn ask_in_game(
        &self,
        number: usize,
        request: &Request,
        player: &mut dyn Player,
        clock: &mut Clock,
    ) -> Result<Exchange> {
        let Some(hook) = self.hook else {
            return self.ask(player, &request.call, clock);
        };
        let exchange = match hook.before(number, request) {
            Some(reply) => Exchange::standing_in(reply),
            None => self.ask(player, &request.call, clock)?,
        };
        hook.after(request, &exchange);
        Ok(exchange)
    }

    fn until_deadline(&self) -> Result<Duration> {
        let Some(deadline) = self.deadline else {
            return Ok(Duration::MAX);
        };
        let left = deadline.checked_duration_since(Instant::now());
        left.ok_or_else(out_of_time)
    }
}

impl Exchange {
    fn standing_in(reply: Result<Value, Fault>) -> Exchange {
        Exchange {
            reply,
            data: CallData::default(),
        }
    }
}

/// Plays what `player` gave for the current request. A fault gets the game's hint and its log.
pub fn judge(
    position: &mut dyn Match,
    player: &mut dyn Player,
    reply: Result<Value, Fault>,
) -> Result<CallResult> {
    let (mut fault, reply): (Fault, _) = match reply {
        Ok(reply) => match position.answer(&reply)? {
            Ruling::Accepted => return Ok(CallResult::Played(reply)),
            Ruling::Refused(violation) => (violation.into(), Some(reply)),
        },
        Err(fault) => (fault, None),
    };
    fault.log = player.log();
    if let Some(hint) = position.hint(&fault) {
        fault.reason = format!("{}\n{hint}", fault.reason);
    }
    Ok(CallResult::Refused { fault, reply })
}

fn require_void(reply: Value) -> Result<Value, Fault> {
    if reply == "void" {
        return Ok(reply);
    }
    let reason = format!(r#"the reply must be "void", not {}"#, text::show(&reply));
    Err(Fault::new(FaultKind::Malformed, reason))
}

/// Whether a refused reply can go into the record. Inside an event, a deeply nested one would be
/// more than a JSON reader accepts.
fn is_worth_keeping(reply: &Value) -> bool {
    let text = reply.to_string();
    !reply.is_null() && text.len() <= MAX_KEPT_REPLY && text.matches(['[', '{']).count() <= 50
}

fn out_of_time() -> Error {
    Error::machine("the time for the whole run is up")
}
