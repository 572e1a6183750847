//! One player's games against the house, with every call noted.

use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use crate::author::probe::SUBJECT;
use crate::error::Result;
use crate::game::{Call, Game};
use crate::loader::{Failure, Kind, Player, Roster, Setup};
use crate::record::{Ejection, GameRecord};
use crate::referee;
use crate::tournament::Table;

pub struct Trial<'a> {
    /// The strategy is its [`SUBJECT`].
    pub roster: &'a dyn Roster,
    pub game: &'a Game,
    pub kind: Kind,
    /// Whether to make a knockout's opening and closing calls, which a league never does.
    pub has_ceremony: bool,
}

#[derive(Default)]
pub struct Transcript {
    pub games: u64,
    /// How many of them it played to its end.
    pub finished: u64,
    /// How many ended with a hand that had no legal move.
    pub dead_ends: u64,
    pub exchanges: Vec<Exchange>,
    /// The first that was its own doing.
    pub ejection: Option<Ejection>,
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
    player: Box<dyn Player + 'a>,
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
        let reply = match self.subject.player.surplus() {
            Some(fault) if !self.subject.is_starting => Err(fault.into()),
            _ => self.subject.player.call(call),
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
        self.subject.player.log()
    }
}

impl Trial<'_> {
    /// One player has all of `tables`, between any opening and closing calls. If it is ejected, it
    /// is replaced.
    pub fn play(&self, tables: &[Table]) -> Result<Transcript> {
        let mut transcript = Transcript::default();
        let mut survivor = None;
        for (index, table) in tables.iter().enumerate() {
            let seat = table.players.iter().position(|&it| it == SUBJECT);
            let seat = seat.expect("the strategy is at each of its tables");
            let opening = self
                .game
                .rules
                .opening_call()
                .filter(|_| self.has_ceremony && survivor.is_none());
            let mut subject = match survivor.take() {
                Some(subject) => subject,
                None => Subject {
                    player: self.roster.player(SUBJECT, &self.setup(table, seat))?,
                    is_starting: self.kind == Kind::Program,
                },
            };
            transcript.games += 1;
            let mut watched = Watched {
                subject: &mut subject,
                game: table.number,
                transcript: &mut transcript,
            };
            if let Some(call) = opening
                && let fault @ Some(_) = referee::inform(&mut watched, &call)?
            {
                transcript.blame_last_call(fault);
                continue;
            }
            let record = self.play_game(table, seat, &mut watched)?;
            let won = (record.outcome.ranks.first()).is_some_and(|rank| rank.contains(&seat));
            let closing = self
                .game
                .rules
                .closing_call(won)
                .filter(|_| self.has_ceremony && index + 1 == tables.len());
            match (record.ejections.iter().find(|it| it.seat == seat), closing) {
                (Some(it), _) if it.forced && it.fault.kind != FaultKind::Timeout => {
                    transcript.dead_ends += 1;
                }
                (Some(ejection), _) => {
                    transcript.blame_last_call(Some(ejection.fault.clone()));
                    transcript.ejection.get_or_insert(ejection.clone());
                }
                (None, None) => {
                    transcript.finished += 1;
                    survivor = Some(subject);
                }
                (None, Some(call)) => {
                    let fault = referee::inform(&mut watched, &call)?;
                    transcript.blame_last_call(fault);
                    transcript.finished += 1;
                }
            }
        }
        Ok(transcript)
    }

    fn setup(&self, table: &Table, seat: usize) -> Setup {
        Setup::new(self.game, &table.options, table.player_seeds[seat])
    }

    fn play_game(&self, table: &Table, seat: usize, watched: &mut Watched) -> Result<GameRecord> {
        let others = (0..table.players.len()).filter(|&other| other != seat);
        let house =
            |other: usize| (self.roster).player(table.players[other], &self.setup(table, other));
        let mut players = others.map(house).collect::<Result<Vec<_>>>()?;
        players.insert(seat, Box::new(watched));
        Ok(table.play_with(self.game, &mut players)?.0)
    }
}
