//! The three kinds of game that the server plays: league games, trials and practice games.

use std::sync::Arc;
use std::time::Duration;

use xadmin_game::{Fault, FaultKind, Rng};

use super::agenda::Fixture;
use super::engine::{Engine, Stage};
use super::entry::EnteredPlayer;
use super::meter::{Meter, MeteredRoster};
use super::schedule::PairSchedule;
use super::upload::{Upload, UploadRecipe};
use crate::author::check::{Trial, diagonal};
use crate::author::probe::SUBJECT;
use crate::error::{Blame, Checked, Error, Result};
use crate::loader::Lineup;
use crate::record::{Ejection, GameRecord};
use crate::tournament::{Table, seeds, suspicion};
use crate::{process, text};

/// How much of what a failed player printed goes back to its author.
const SHOWN_OUTPUT: usize = 500;
/// A trial has a game for each variant up to this many, and one for each seat at least.
const TRIAL_GAMES: usize = 7;

/// What plays the server's games.
pub struct GameRunner<'a> {
    pub engine: &'a Engine,
    pub schedule: &'a PairSchedule,
    pub seed: u64,
}

/// A player that has passed its trial.
pub struct Proven {
    pub stage: Arc<Stage>,
    pub lineup: Arc<Lineup>,
    /// The time that it took over a game.
    pub pace: Duration,
}

impl GameRunner<'_> {
    /// Plays a league game, unless one of its players cannot be made ready. The record's players
    /// are ids.
    pub fn league(&self, fixture: &Fixture) -> Result<Checked<GameRecord>> {
        let root = seeds::derive(self.seed, "pair", &fixture.pair.map(u64::from));
        let round = 1 + fixture.number / self.schedule.games_per_round();
        let options = self.schedule.variants[fixture.variant].clone();
        let number = u64::from(fixture.number) + 1;
        let seats = 0..self.schedule.seats;
        let table = Table::new(root, number, round, seats.collect(), options);
        self.play(&table, &fixture.players, &fixture.meters)
    }

    /// Plays a game with `own` in any seat. Returns it, with what `own` printed.
    pub fn practice(
        &self,
        own: &Arc<EnteredPlayer>,
        rival: &Arc<EnteredPlayer>,
        house: &[Arc<EnteredPlayer>],
    ) -> Result<(GameRecord, String)> {
        let draw = || getrandom::u64().blame_machine("cannot draw a seed");
        let mut rng = Rng::new(draw()?);
        let seats = self.schedule.seats;
        let players = [own, rival].into_iter().chain(house.iter().cycle());
        let mut players: Vec<_> = players.take(seats).cloned().collect();
        rng.shuffle(&mut players);
        let variants = &self.schedule.public_variants;
        let options = variants[rng.below(variants.len())].clone();
        let table = Table::new(draw()?, 1, 1, (0..seats).collect(), options);
        let meters: Vec<_> = players.iter().map(|_| Meter::default()).collect();
        let record = self
            .play(&table, &players, &meters)?
            .require(Error::Machine)?;
        let seat = players.iter().position(|player| player.id == own.id);
        let printed = record.printed(seat.unwrap_or_default());
        Ok((record, printed))
    }

    fn play(
        &self,
        table: &Table,
        players: &[Arc<EnteredPlayer>],
        meters: &[Meter],
    ) -> Result<Checked<GameRecord>> {
        self.engine.on_stage(|stage| {
            let mut lineups = Vec::new();
            for (player, meter) in players.iter().zip(meters) {
                match meter.time(|| self.engine.lineup(stage, player))? {
                    Checked::Sound(lineup) => lineups.push(lineup),
                    Checked::Unfit(why) => return Ok(Checked::Unfit(why)),
                }
            }
            let field = MeteredRoster { lineups, meters };
            let record = table.play(stage.referee().with_hook(&field), &field)?;
            Ok(Checked::Sound(GameRecord {
                players: players.iter().map(|player| player.id as usize).collect(),
                ..record
            }))
        })
    }

    /// Plays a newcomer against the `host`, or else against itself, as `xadmin check` does. It is
    /// unfit if it makes any fault.
    pub fn try_out(
        &self,
        upload: &Upload,
        recipe: &UploadRecipe,
        host: Option<&Arc<EnteredPlayer>>,
    ) -> Result<Checked<Proven>> {
        self.engine.on_stage(|stage| {
            let strategy = match self.engine.prepare(stage, upload, recipe)? {
                Checked::Sound(strategy) => strategy,
                Checked::Unfit(why) => {
                    return Ok(Checked::Unfit(format!(
                        "your upload cannot be played: {why}"
                    )));
                }
            };
            let lineup = stage.lineup(strategy)?;
            let house = match host {
                Some(host) => self.engine.lineup(stage, host)?.require(Error::Machine)?,
                None => lineup.clone(),
            };
            let meters = [Meter::default(), Meter::default()];
            let field = MeteredRoster {
                lineups: vec![lineup.clone(), house],
                meters: &meters,
            };
            let trial = Trial {
                roster: &field,
                referee: stage.referee(),
                has_ceremony: false,
            };
            let tables = self.trial_tables();
            for table in &tables {
                let play = || trial.play(std::slice::from_ref(table));
                let transcript =
                    process::with_retries(play, |played| suspicion(played.ejection.as_slice()))?;
                meters[SUBJECT].charge(transcript.calls.iter().map(|call| call.data.time).sum());
                if let Some(ejection) = transcript.ejection {
                    let occasion = self.schedule.course.occasion(&table.options, ejection.seat);
                    return Ok(Checked::Unfit(explain("your player", &ejection, &occasion)));
                }
            }
            Ok(Checked::Sound(Proven {
                stage: stage.clone(),
                lineup,
                pace: meters[SUBJECT].spent() / tables.len() as u32,
            }))
        })
    }

    fn trial_tables(&self) -> Vec<Table> {
        let root = seeds::derive(self.seed, "trial", &[]);
        let seats = self.schedule.seats;
        let variants = &self.schedule.public_variants;
        let table = |index: usize| {
            let mut players = vec![SUBJECT + 1; seats];
            players[index % seats] = SUBJECT;
            let options = variants[diagonal(index, variants.len())].clone();
            Table::new(root, index as u64 + 1, 1, players, options)
        };
        (0..variants.len().min(TRIAL_GAMES).max(seats))
            .map(table)
            .collect::<Vec<_>>()
    }
}

/// Explains a fault, for the player's author alone.
pub fn explain(who: &str, ejection: &Ejection, occasion: &str) -> String {
    let Ejection { fault, turn, .. } = ejection;
    let when = match fault.kind {
        FaultKind::Load => String::new(),
        _ => format!(" in turn {turn}{occasion}"),
    };
    let phrase = fault.kind.phrase();
    let cause = reason_and_output(fault);
    format!("{who} {phrase}{when}: {cause}")
}

pub fn reason_and_output(fault: &Fault) -> String {
    let printed = fault.log.trim();
    if printed.is_empty() {
        return fault.reason.clone();
    }
    let start = printed.char_indices().nth_back(SHOWN_OUTPUT);
    let end = &printed[start.map_or(0, |(at, _)| at)..];
    format!("{}\nit printed: {}", fault.reason, text::printable(end))
}
