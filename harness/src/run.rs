//! Sets up a run of a configuration: its strategies, their processes, its record and its audience.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use xadmin_rules::Format;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Lineup, Loader, Missing, Roster, Strategy, rules_hash};
use crate::process::{FILES_PER_CHILD, reserve_open_files};
use crate::record::{self, Conclusion, Event, Header, Plan, Reader, Recorder, Resumed, Sink};
use crate::report::{self, Commentary};
use crate::text;
use crate::tournament::{self, Played, Runner, Workers, stats::Tally};

/// When processes are reused, how many may wait for each job.
const SPARES_PER_JOB: usize = 16;
/// What a job holds open besides its players: launchers, a game, and a child that is being started.
const FILES_PER_JOB: usize = 10 + FILES_PER_CHILD;

/// A configuration whose strategies have been found.
pub struct Run {
    pub plan: Plan,
    pub game: Game,
    /// By player.
    pub strategies: Vec<Arc<Strategy>>,
}

impl Run {
    /// Finds the strategies, and tells the user what they should know about how.
    pub fn prepare(config: Config, source: Games) -> Result<Run> {
        let entrants = config.entrants(source)??;
        entrants.notes.iter().for_each(|note| report::note(note));
        Ok(Run::new(config, entrants.strategies))
    }

    pub fn new(config: Config, strategies: Vec<Arc<Strategy>>) -> Run {
        Run {
            plan: config.plan,
            game: config.game,
            strategies,
        }
    }

    /// The first event, with the hashes that a record needs.
    pub fn hashed_header(&self, loader: &Loader) -> Result<Header> {
        loader.hold(&self.game, &self.strategies)?;
        let mut helper_hashes = Vec::from_iter(self.strategies.iter().map(|it| it.helper_hash()));
        if helper_hashes.iter().all(String::is_empty) {
            helper_hashes.clear();
        }
        Ok(Header {
            helper_hashes,
            hashes: self.strategies.iter().map(|it| it.hash()).collect(),
            game_hash: rules_hash(&self.game),
            ..tournament::header(&self.plan)?
        })
    }

    /// Makes the players ready to be started. With `reuse`, a league's processes serve many games.
    pub fn lineup(&self, loader: &Loader, jobs: usize, reuse: bool) -> Result<Lineup> {
        let (plan, seats) = (&self.plan, self.plan.rules.seats());
        let (players, is_league) = (plan.players.len(), plan.format == Format::League);
        let spares = usize::from(reuse && is_league) * SPARES_PER_JOB * jobs;
        // A knockout's players all live at once; a league has only those at its tables.
        let (processes, jobs) = match is_league {
            true => (jobs * seats.end() + spares, jobs),
            false => (players, jobs.min(players.div_ceil(*seats.start()))),
        };
        let purpose = format!(
            "a {} of {} with {}",
            plan.format.name(),
            text::count(players, "player"),
            text::count(jobs, "job")
        );
        reserve_open_files(processes * FILES_PER_CHILD + jobs * FILES_PER_JOB, &purpose)?;
        Ok(Lineup::new(loader, &self.game, &self.strategies, plan.limits)?.reusing(spares))
    }

    pub fn runner<'a>(&'a self, roster: &'a dyn Roster, workers: Workers) -> Runner<'a> {
        Runner {
            plan: &self.plan,
            game: &self.game,
            roster,
            workers,
        }
    }
}

/// The game of the record at this path, or the one that is `named` in its place. The record's own
/// description of it stands.
pub fn recorded_game(
    (record, header): (&Path, &Header),
    named: Option<&str>,
    Games { loader, search }: Games,
) -> Result<Game> {
    let rules = &header.config.rules;
    if let Some(rulebook) = rules.rulebook() {
        return Ok(Game::compiled(rulebook));
    }
    let load = |written: &str, folder: &Path| {
        let search = &search.from(folder);
        (Games { loader, search }).load(written, header.config.limits)
    };
    let mut game = match named {
        Some(named) => load(named, Path::new(""))?,
        None => header.look_around(record, |folder| match load(rules.written(), folder) {
            Err(Missing::NotFound(why)) => Err(Error::input(format!(
                "{why}; say where the game is with --rules"
            ))),
            // A game that is there but broken ends the search too.
            loaded => Ok(loaded),
        })??,
    };
    if rules_hash(&game) != header.game_hash {
        report::note("these are not the rules that were recorded: the game's hash has changed");
    }
    game.rules = rules.clone();
    Ok(game)
}

/// Whoever hears of a run's events: standard error, and perhaps a record and a watcher.
#[derive(Default)]
pub struct Audience<'a> {
    pub recorder: Option<Recorder>,
    /// What an earlier run left in the record.
    earlier: Option<Box<Reader>>,
    finished: Option<Conclusion>,
    watcher: Option<&'a mut dyn Sink>,
    is_quiet: bool,
}

impl<'a> Audience<'a> {
    /// Refuses a record that holds anything.
    pub fn recording(record: Option<&Path>) -> Result<Audience<'a>> {
        Ok(Audience {
            recorder: record.map(Recorder::create).transpose()?,
            ..Audience::default()
        })
    }

    /// Goes on with a record of the tournament that `header` describes, or begins it.
    pub fn resuming(record: &Path, header: &Header, game: &Game) -> Result<Audience<'a>> {
        let mut audience = Audience::default();
        match record::resume(record, header, game)? {
            Resumed::Finished(conclusion) => {
                audience.earlier = Some(Box::new(Reader::open(record)?));
                audience.finished = Some(conclusion);
            }
            Resumed::Unfinished { recorder, played } => {
                (audience.recorder, audience.earlier) = (Some(recorder), played);
            }
        }
        Ok(audience)
    }

    pub fn watched_by(self, watcher: Option<&'a mut impl Sink>) -> Audience<'a> {
        let watcher = watcher.map(|it| it as _);
        Audience { watcher, ..self }
    }

    /// Leaves standard error out, for a watcher that reports the faults in its own way.
    pub fn quiet(mut self) -> Audience<'a> {
        self.is_quiet = true;
        self
    }

    pub fn is_finished(&self) -> bool {
        self.finished.is_some()
    }

    pub fn has_earlier_games(&self) -> bool {
        self.earlier.is_some()
    }

    /// Has `play` tell its events, given the games that it need not play again. A finished record
    /// is only shown to the watcher.
    pub fn attend(
        mut self,
        play: impl FnOnce(Played, &mut dyn Sink) -> Result<Conclusion>,
    ) -> Result<Conclusion> {
        let mut forced = Forced::default();
        let mut sinks: Vec<&mut dyn Sink> = self.recorder.iter_mut().map(|it| it as _).collect();
        let mut commentary = (self.finished.is_none() && !self.is_quiet).then(Commentary::default);
        sinks.extend(commentary.iter_mut().map(|it| it as _));
        sinks.push(&mut forced);
        sinks.extend(self.watcher.map(|it| it as _));
        let mut conclusion = match (self.finished, self.earlier) {
            (Some(conclusion), Some(reader)) => retell(*reader, conclusion, &mut sinks)?,
            (_, earlier) => {
                let mut played = earlier.into_iter().flat_map(|reader| reader.games());
                play(&mut played, &mut sinks)?
            }
        };
        conclusion.note_forced(&forced.counts);
        Ok(conclusion)
    }
}

/// Tells a finished record's events. A league's standings are worked out again, since tables show
/// more of them than a record holds.
fn retell(reader: Reader, recorded: Conclusion, sink: &mut dyn Sink) -> Result<Conclusion> {
    let header = reader.header.clone();
    sink.event(&Event::Start(header.clone()))?;
    let mut tally = Tally::of(&header.config);
    for event in reader {
        let event = event?;
        if let Event::Game(game) = &event {
            tally.add(&game.players, &game.outcome);
        }
        sink.event(&event)?;
    }
    Ok(match recorded {
        Conclusion::Standings(_) => {
            Conclusion::Standings(tournament::standings(&header.config, &tally))
        }
        ranking => ranking,
    })
}

/// Counts, by name, the ejections of players that had no legal move.
#[derive(Default)]
struct Forced {
    names: Vec<String>,
    counts: BTreeMap<String, u64>,
}

impl Sink for Forced {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(header) => {
                self.names = Vec::from_iter(header.config.players.iter().map(|it| it.name.clone()));
            }
            Event::Game(game) => {
                for ejection in game.ejections.iter().filter(|it| it.forced) {
                    let name = &self.names[game.players[ejection.seat]];
                    *self.counts.entry(name.clone()).or_default() += 1;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
