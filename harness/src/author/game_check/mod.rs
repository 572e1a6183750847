//! Vets a game step by step, by playing it as tournaments will and as careless players may.

mod steps;
mod tamper;

use std::sync::Arc;

use serde::Serialize;
use xadmin_game::Options;

use super::check::{CheckStep, Status, steps_table};
use crate::config::Config;
use crate::error::{Bug, Error, Result};
use crate::game::{Game, TABLE_SIZE};
use crate::loader::{Games, Lineup, Missing, Strategy, open_house};
use crate::record::{GameRecord, Limits};
use crate::referee::Referee;
use crate::report;
use crate::text::count;
use crate::tournament::Table;
use tamper::{Change, Tampering};

/// How many of the random games the later steps look into.
const KEPT_GAMES: usize = 20;
/// About how many calls each of those steps may spend, for each random game up to a hundred.
const CALLS_PER_GAME: usize = 80;

/// One run of `xadmin game check`.
pub struct GameCheck<'a> {
    pub games: Games<'a>,
    /// The game, as the user named it.
    pub written: &'a str,
    /// The options that the user set.
    pub given: &'a Options,
    /// How many random games to play.
    pub count: u64,
    pub seed: u64,
}

/// The result of checking a game.
#[derive(Debug, Serialize)]
pub struct GameReport {
    pub game: String,
    pub passed: bool,
    pub steps: Vec<CheckStep>,
}

/// A game that has loaded, with players for it.
struct GameUnderTest {
    game: Game,
    /// The house players. The usual one comes first.
    house: Vec<(String, Arc<Strategy>)>,
    lineup: Lineup,
    /// Each size of table under each variant.
    settings: Vec<(usize, Options)>,
    /// In calls, so that a long game is not checked for ever.
    budget: usize,
    seed: u64,
}

impl GameCheck<'_> {
    pub fn run(&self) -> Result<GameReport> {
        let steps = match self.games.load(self.written, Limits::default()) {
            Ok(game) => self.examine(game)?,
            Err(Missing::NotLoaded(Error::Input(why))) => {
                vec![CheckStep::new("load", Status::Failed, why)]
            }
            Err(missing) => return Err(missing.into()),
        };
        Ok(GameReport {
            game: self.written.to_owned(),
            passed: steps.iter().all(|step| step.status != Status::Failed),
            steps,
        })
    }

    fn examine(&self, game: Game) -> Result<Vec<CheckStep>> {
        let subject = self.prepare(game)?;
        let mut steps = vec![CheckStep::new(
            "load",
            Status::Passed,
            describe(&subject.game),
        )];
        if subject.game.home.adapter.is_some() {
            steps.push(judged("adapter", subject.adapter_loads(self.games.loader))?);
        }
        if subject.house.is_empty() {
            steps.extend(subject.without_players()?);
            return Ok(steps);
        }
        let records = match self.play(&subject) {
            Ok(records) => records,
            Err(error) => {
                let name = match &error {
                    Error::Game(fault) if fault.bug == Bug::NotJson => "views",
                    Error::Game(fault) if fault.bug == Bug::RefusedListed => "moves",
                    _ => "games",
                };
                steps.push(judged(name, Err(error))?);
                return Ok(steps);
            }
        };
        // If a player's fault cut every game short, they show too little of the rules to go on.
        let faults = records
            .iter()
            .map(|record| record.ejections.iter().find(|ejection| !ejection.forced));
        if let Some([first, ..]) = faults.collect::<Option<Vec<_>>>().as_deref() {
            let why = subject.house_fault(&subject.house[0].0, &first.fault);
            steps.push(CheckStep::new("games", Status::Failed, why));
            return Ok(steps);
        }
        let played = format!(
            "{} between copies of {} ended",
            count(self.count, "game"),
            subject.house[0].0
        );
        steps.extend([
            CheckStep::new("games", Status::Passed, played),
            CheckStep::new("views", Status::Passed, "every view and call is JSON"),
            judged("seed", subject.repeats(&records))?,
        ]);
        // The steps below play games again, which tells nothing unless they repeat.
        if steps.iter().all(|step| step.status != Status::Failed) {
            steps.extend([
                judged("moves", subject.listed_moves(&records))?,
                judged("rubbish", subject.rubbish(&records))?,
                judged("faults", subject.faults(&records))?,
                judged("draw", subject.drawings(&records))?,
                judged("house", subject.house_plays())?,
            ]);
        }
        Ok(steps)
    }

    fn prepare(&self, game: Game) -> Result<GameUnderTest> {
        let Config { plan, game, .. } = Config::full_table(game, self.given)?;
        let league = game.rules.league(&plan.options);
        let sizes = if self.given.contains_key(TABLE_SIZE) {
            league.table_size..=league.table_size
        } else {
            game.rules.seats()
        };
        let seatings = |variant: &Options| {
            sizes
                .clone()
                .map(|size| (size, variant.clone()))
                .collect::<Vec<_>>()
        };
        let settings = league.variants.iter().flat_map(seatings).collect();
        let house = open_house(self.games.loader, &game)?;
        let strategies: Vec<_> = house.iter().map(|(_, strategy)| strategy.clone()).collect();
        Ok(GameUnderTest {
            lineup: Lineup::new(self.games.loader, &game, &strategies, plan.limits)?,
            game,
            house,
            settings,
            budget: CALLS_PER_GAME * self.count.min(100) as usize,
            seed: self.seed,
        })
    }

    fn play(&self, subject: &GameUnderTest) -> Result<Vec<GameRecord>> {
        let bar = report::progress_bar(Some(self.count), "games");
        let mut records = Vec::new();
        for number in 1..=self.count {
            let record = subject.play(&subject.table(number))?;
            if records.len() < KEPT_GAMES {
                records.push(record);
            }
            bar.inc(1);
        }
        Ok(records)
    }
}

impl GameUnderTest {
    /// Returns the table of a game. The usual house player has every seat.
    fn table(&self, number: u64) -> Table {
        let (seats, options) = self.settings[(number - 1) as usize % self.settings.len()].clone();
        Table::new(self.seed, number, 1, vec![0; seats], options)
    }

    fn referee(&self) -> Referee<'_> {
        Referee::new(&self.game, self.lineup.limits)
    }

    fn play(&self, table: &Table) -> Result<GameRecord> {
        table.play(self.referee(), &self.lineup)
    }

    /// Plays game `number` again, with a change to its call `at`.
    fn tampered(&self, number: u64, at: usize, change: Change) -> Result<GameRecord> {
        let tampering = Tampering { at, change };
        let referee = self.referee().with_hook(&tampering);
        self.table(number).play(referee, &self.lineup)
    }
}

impl GameReport {
    pub fn table(&self) -> String {
        steps_table(&self.game, &self.steps)
    }
}

/// Turns what a step found into its report. An error of the game or the input fails the step, and
/// an error of the machine is passed on.
fn judged(name: &str, found: Result<(Status, String)>) -> Result<CheckStep> {
    match found {
        Ok((status, detail)) => Ok(CheckStep::new(name, status, detail)),
        Err(Error::Game(fault)) => Ok(CheckStep::new(name, Status::Failed, fault.to_string())),
        Err(Error::Input(why)) => Ok(CheckStep::new(name, Status::Failed, why)),
        Err(machine) => Err(machine),
    }
}

fn describe(game: &Game) -> String {
    let seats = match game.rules.seats().into_inner() {
        (fewest, most) if fewest == most => most.to_string(),
        (fewest, most) => format!("{fewest} to {most}"),
    };
    let formats: Vec<_> = game
        .rules
        .formats()
        .iter()
        .map(|format| format.name())
        .collect();
    format!(
        "{}, for {seats} players; formats: {}",
        game.name(),
        formats.join(", ")
    )
}
