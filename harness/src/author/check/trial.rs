//! One player's games against the house, with every call noted.

use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_rules::{Call, Fault, FaultKind, Game, Rulebook};

use crate::author::probe::SUBJECT;
use crate::error::Result;
use crate::loader::{Failure, Hosted, Kind, Lineup, Player, Roster, Setup};
use crate::record::{GameRecord, retrace};
use crate::referee;
use crate::tournament::Table;

pub struct Trial<'a> {
    pub lineup: &'a Lineup<'a>,
    pub rulebook: &'a dyn Rulebook,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Transcript {
    pub games: u64,
    /// How many of them it played to its end.
    pub finished: u64,
    /// How many ended with a hand that had no legal move.
    pub dead_ends: u64,
    pub exchanges: Vec<Exchange>,
}

pub struct Exchange {
    pub game: u64,
    pub call: Call,
    pub reply: Option<Value>,
    pub fault: Option<Fault>,
    /// Wall time. A program's first call has none, because it includes starting up.
    pub time: Option<Duration>,
}

impl Transcript {
    pub fn has(&self, kind: FaultKind) -> bool {
        let mut faults = self.exchanges.iter().flat_map(|it| &it.fault);
        faults.any(|fault| fault.kind == kind)
    }

    fn blame_last_call(&mut self, fault: Option<Fault>) {
        if let Some(exchange) = self.exchanges.last_mut() {
            exchange.fault = fault;
        }
    }
}

/// The strategy's player, kept from one game to the next.
struct Subject<'a> {
    hosted: Hosted<'a>,
    is_starting: bool,
}

struct Watched<'a, 'b> {
    subject: &'b mut Subject<'a>,
    game: u64,
    transcript: &'b mut Transcript,
}

impl Player for Watched<'_, '_> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        let start = Instant::now();
        let reply = match self.subject.hosted.surplus() {
            Some(fault) if !self.subject.is_starting => Err(fault.into()),
            _ => self.subject.hosted.call(call),
        };
        let was_starting = std::mem::take(&mut self.subject.is_starting);
        self.transcript.exchanges.push(Exchange {
            game: self.game,
            call: call.clone(),
            time: (!was_starting).then(|| start.elapsed()),
            reply: reply.as_ref().ok().cloned(),
            fault: None,
        });
        reply
    }

    fn log(&mut self) -> String {
        self.subject.hosted.log()
    }
}

impl Trial<'_> {
    /// One player has all of `tables` and then any farewell. If ejected, it is replaced.
    pub fn play(&self, tables: &[Table]) -> Result<Transcript> {
        let mut transcript = Transcript::default();
        let mut survivor = None;
        for (index, table) in tables.iter().enumerate() {
            let seat = table.players.iter().position(|&it| it == SUBJECT);
            let seat = seat.expect("the strategy is at each of its tables");
            let mut subject = match survivor.take() {
                Some(subject) => subject,
                None => Subject {
                    hosted: self.lineup.hosted(SUBJECT, &self.setup(table, seat))?,
                    is_starting: self.kind == Kind::Program,
                },
            };
            transcript.games += 1;
            let mut watched = Watched {
                subject: &mut subject,
                game: table.number,
                transcript: &mut transcript,
            };
            let record = self.play_game(table, seat, &mut watched)?;
            match record.ejections.iter().find(|it| it.seat == seat) {
                Some(it)
                    if it.fault.kind != FaultKind::Timeout && self.was_doomed(&record, seat)? =>
                {
                    transcript.dead_ends += 1;
                }
                Some(ejection) => transcript.blame_last_call(Some(ejection.fault.clone())),
                None if index + 1 < tables.len() || !self.rulebook.has_farewell() => {
                    transcript.finished += 1;
                    survivor = Some(subject);
                }
                None => {
                    let best = record.outcome.ranks.first();
                    let won = best.is_some_and(|rank| rank.contains(&seat));
                    let fault = referee::bid_farewell(&mut watched, won)?;
                    transcript.blame_last_call(fault);
                    transcript.finished += 1;
                }
            }
        }
        Ok(transcript)
    }

    fn setup(&self, table: &Table, seat: usize) -> Setup {
        Setup::new(self.rulebook, &table.options, table.player_seeds[seat])
    }

    fn play_game(&self, table: &Table, seat: usize, watched: &mut Watched) -> Result<GameRecord> {
        let others = (0..table.players.len()).filter(|&other| other != seat);
        let house =
            |other: usize| (self.lineup).player(table.players[other], &self.setup(table, other));
        let mut players = others.map(house).collect::<Result<Vec<_>>>()?;
        let lent = Watched {
            subject: &mut *watched.subject,
            game: watched.game,
            transcript: &mut *watched.transcript,
        };
        players.insert(seat, Box::new(lent));
        table.play_with(self.rulebook, &mut players)
    }

    /// Whether the call at which `seat` was ejected had no legal reply.
    fn was_doomed(&self, record: &GameRecord, seat: usize) -> Result<bool> {
        let mut doomed = false;
        retrace(self.rulebook, record, |game, step| {
            doomed |= step.request.seat == seat && step.result.is_err() && has_no_legal_move(game);
        })?;
        Ok(doomed)
    }
}

fn has_no_legal_move(game: &dyn Game) -> bool {
    let frame = game.frame();
    let options = frame["options"].as_array();
    options.is_some_and(|all| !all.is_empty() && all.iter().all(|it| it["legal"] == false))
}
