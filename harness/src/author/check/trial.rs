//! One player's games against the house, with every call noted.

use std::sync::Mutex;

use serde_json::Value;
use xadmin_game::{Fault, FaultKind, Seat};

use crate::author::probe::SUBJECT;
use crate::error::Result;
use crate::game::{Call, Request};
use crate::loader::{Roster, Setup};
use crate::record::{CallData, Ejection, GameRecord};
use crate::referee::{CallHook, Exchange, Referee, Team};
use crate::sync::lock;
use crate::tournament::Table;

/// What plays the strategy against the house.
pub struct Trial<'a> {
    /// The strategy is its [`SUBJECT`].
    pub roster: &'a dyn Roster,
    pub referee: Referee<'a>,
    /// Whether to make a knockout's opening and closing calls, which a league never does.
    pub has_ceremony: bool,
}

/// What one player was asked over its games, and what came of it.
#[derive(Default)]
pub struct Transcript {
    pub games: u64,
    /// How many of them it played to its end.
    pub finished: u64,
    /// How many ended with a hand that had no legal move.
    pub dead_ends: u64,
    pub calls: Vec<NotedCall>,
    /// The first that was its own doing.
    pub ejection: Option<Ejection>,
}

/// One call to the strategy, with its reply or its fault.
pub struct NotedCall {
    pub game: u64,
    pub call: Call,
    pub reply: Option<Value>,
    pub fault: Option<Fault>,
    pub data: CallData,
}

impl Transcript {
    pub fn has(&self, kind: FaultKind) -> bool {
        let mut faults = self.calls.iter().flat_map(|noted| &noted.fault);
        faults.any(|fault| fault.kind == kind)
    }
}

impl NotedCall {
    fn new(game: u64, call: &Call, exchange: &Exchange) -> NotedCall {
        NotedCall {
            game,
            call: call.clone(),
            reply: exchange.reply.as_ref().ok().cloned(),
            fault: None,
            data: exchange.data.clone(),
        }
    }
}

/// Notes the calls to one seat of one game.
struct CallNotes {
    game: u64,
    seat: Seat,
    calls: Mutex<Vec<NotedCall>>,
}

impl CallHook for CallNotes {
    fn after(&self, request: &Request, exchange: &Exchange) {
        if request.seat == self.seat {
            lock(&self.calls).push(NotedCall::new(self.game, &request.call, exchange));
        }
    }
}

impl<'a> Trial<'a> {
    /// Plays the trial. One player has all of `tables`, between any opening and closing calls. If
    /// it is ejected, it is replaced.
    pub fn play(&self, tables: &[Table]) -> Result<Transcript> {
        let rules = &self.referee.game.rules;
        let mut transcript = Transcript::default();
        let mut survivor = None;
        for (index, table) in tables.iter().enumerate() {
            let seat = table.players.iter().position(|&player| player == SUBJECT);
            let seat = seat.expect("the strategy is at each of its tables");
            transcript.games += 1;
            let is_fresh = survivor.is_none();
            let mut subject = survivor.take().map_or_else(|| self.team(table, seat), Ok)?;
            let opening = rules.opening_call().filter(|_| is_fresh);
            if !self.inform(&mut subject, opening, table, &mut transcript)? {
                continue;
            }
            let record = self.play_game(table, seat, &mut subject, &mut transcript)?;
            let own = |ejection: &&Ejection| ejection.seat == seat;
            match record.ejections.iter().find(own) {
                Some(ejection) if ejection.forced && ejection.fault.kind != FaultKind::Timeout => {
                    transcript.dead_ends += 1;
                }
                Some(ejection) => {
                    let last = transcript.calls.last_mut();
                    if let Some(noted) = last.filter(|noted| noted.game == table.number) {
                        noted.fault = Some(ejection.fault.clone());
                    }
                    transcript.ejection.get_or_insert(ejection.clone());
                }
                None => {
                    transcript.finished += 1;
                    let won = record.outcome.place(seat) == Some(0);
                    let closing = rules.closing_call(won);
                    let closing = closing.filter(|_| index + 1 == tables.len());
                    self.inform(&mut subject, closing, table, &mut transcript)?;
                    survivor = Some(subject);
                }
            }
        }
        Ok(transcript)
    }

    fn team(&self, table: &Table, seat: Seat) -> Result<Team<'a>> {
        let game = self.referee.game;
        let setup = Setup::new(game, &table.options, table.player_seeds[seat]);
        Team::new(self.roster, table.players[seat], &setup, &game.rules)
    }

    /// Makes an opening or a closing call, if there is one to make. Returns whether all went well.
    fn inform(
        &self,
        subject: &mut Team,
        call: Option<Call>,
        table: &Table,
        transcript: &mut Transcript,
    ) -> Result<bool> {
        let Some(call) = call.filter(|_| self.has_ceremony) else {
            return Ok(true);
        };
        let exchange = self.referee.strict().inform(subject, &call)?;
        transcript.calls.push(NotedCall {
            fault: exchange.reply.clone().err(),
            ..NotedCall::new(table.number, &call, &exchange)
        });
        Ok(exchange.reply.is_ok())
    }

    fn play_game(
        &self,
        table: &Table,
        seat: Seat,
        subject: &mut Team<'a>,
        transcript: &mut Transcript,
    ) -> Result<GameRecord> {
        let others = (0..table.players.len()).filter(|&other| other != seat);
        let house = others.map(|other| self.team(table, other));
        let mut house = house.collect::<Result<Vec<_>>>()?;
        let mut teams: Vec<&mut Team> = house.iter_mut().collect();
        teams.insert(seat, subject);
        let notes = CallNotes {
            game: table.number,
            seat,
            calls: Mutex::default(),
        };
        let (record, _) = table.play_with(self.referee.strict().with_hook(&notes), &mut teams)?;
        transcript.calls.append(&mut lock(&notes.calls));
        Ok(record)
    }
}
