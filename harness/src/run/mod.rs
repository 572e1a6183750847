//! Sets up a run of a configuration: its game, its strategies and their processes. Start at
//! [`Run::prepare`].

mod audience;
mod recorded;

use std::sync::Arc;

use xadmin_game::Format;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Lineup, Loader, Roster, Strategy};
use crate::process::{FILES_PER_CHILD, reserve_open_files};
use crate::record::{Header, Plan};
use crate::referee::Referee;
use crate::tournament::{self, Runner, Workers};
use crate::{report, text};

pub use audience::Audience;
pub use recorded::{header_like, is_recorded_strategy, recorded_game};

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
        let entrants = config.entrants(source)?.require(Error::from)?;
        for note in &entrants.notes {
            report::note(note);
        }
        Ok(Run::new(config, entrants.strategies))
    }

    pub fn new(config: Config, strategies: Vec<Arc<Strategy>>) -> Run {
        Run {
            plan: config.plan,
            game: config.game,
            strategies,
        }
    }

    /// Returns the first event, with the hashes that a record needs.
    pub fn header(&self) -> Result<Header> {
        let hashes = self
            .strategies
            .iter()
            .map(|strategy| strategy.hash().to_owned());
        Ok(Header {
            hashes: hashes.collect(),
            game_hash: self.game.home.hash.clone(),
            ..tournament::header(&self.plan)?
        })
    }

    /// Makes the players ready to be started. With `reuse`, a league's processes serve many games.
    pub fn lineup(&self, loader: &Loader, jobs: usize, reuse: bool) -> Result<Lineup> {
        let plan = &self.plan;
        let seats = self.plan.rules.seats();
        let players = plan.players.len();
        let is_league = plan.format == Format::League;
        let spares = usize::from(reuse && is_league) * SPARES_PER_JOB * jobs;
        // A knockout's players all live at once; a league has only those at its tables.
        let (processes, jobs) = if is_league {
            (jobs * seats.end() + spares, jobs)
        } else {
            (players, jobs.min(players.div_ceil(*seats.start())))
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
