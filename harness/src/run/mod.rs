//! Sets up a run of a configuration: its game, its strategies and their processes.

mod audience;

use std::path::Path;
use std::sync::Arc;

use xadmin_game::Format;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Lineup, Loader, Missing, Roster, Strategy, rules_hash};
use crate::process::{FILES_PER_CHILD, reserve_open_files};
use crate::record::{Header, Plan};
use crate::referee::Referee;
use crate::tournament::{self, Runner, Workers};
use crate::{report, text};

pub use audience::Audience;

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
        let processes = processes * plan.rules.team_size();
        reserve_open_files(processes * FILES_PER_CHILD + jobs * FILES_PER_JOB, &purpose)?;
        Ok(Lineup::new(loader, &self.game, &self.strategies, plan.limits)?.reusing(spares))
    }

    pub fn referee(&self) -> Referee<'_> {
        Referee::new(&self.game, self.plan.limits)
    }

    pub fn runner<'a>(&'a self, roster: &'a dyn Roster, workers: Workers) -> Runner<'a> {
        Runner {
            plan: &self.plan,
            referee: self.referee(),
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
