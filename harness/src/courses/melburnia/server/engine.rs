//! Plays the server's games, and outlasts the loss of its launchers or their folder.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use xadmin_rules::melburnia::{Condition, Deal, Melburnia, RuleSet};
use xadmin_rules::{Fault, FaultKind, Options, Seat};

use super::league::{Fixture, GAMES_PER_ROUND};
use super::log;
use crate::error::{Blame, Error, Result};
use crate::game::{Game, Match};
use crate::loader::{Failure, Hosted, Lineup, Loader, Player, Settings, Setup, Strategy};
use crate::record::{Ejection, GameRecord, Limits};
use crate::sync::lock;
use crate::tournament::{Table, seeds};
use crate::{process, text};

/// How much of what a failed player printed goes back to its author.
const SHOWN_OUTPUT: usize = 500;

/// A strategy with no file, so that nothing lies beside it in its sandbox.
pub fn submission(source: &str) -> Arc<Strategy> {
    Arc::new(Strategy::python_source("player.py", source))
}

/// A game that a student asks for. Arrays are by seat.
#[derive(Debug, PartialEq)]
pub struct Test {
    pub sources: [String; 2],
    pub conditions: [Condition; 2],
    pub same_column: bool,
}

pub struct Engine {
    game: Game,
    settings: Settings,
    limits: Limits,
    rules: RuleSet,
    seed: u64,
    loader: Mutex<Arc<Loader>>,
}

impl Engine {
    pub fn start(settings: Settings, limits: Limits, rules: RuleSet, seed: u64) -> Result<Engine> {
        let loader = Loader::new(settings.clone());
        let game = Game::compiled(&Melburnia);
        // A missing Python should stop the server now, and not fail its first student.
        Lineup::new(&loader, &game, &[submission("")], limits)?;
        Ok(Engine {
            game,
            settings,
            limits,
            rules,
            seed,
            loader: Mutex::new(Arc::new(loader)),
        })
    }

    pub fn play_fixture(&self, fixture: &Fixture) -> Result<GameRecord> {
        let root = seeds::derive(self.seed, "pair", &fixture.pair().map(u64::from));
        let options = self.options(fixture.seated(fixture.conditions()), false);
        let round = 1 + fixture.number / GAMES_PER_ROUND;
        let number = u64::from(fixture.number) + 1;
        let table = Table::new(root, number, round, fixture.seated([0, 1]).into(), options);
        let strategies = fixture.players.each_ref().map(|it| it.strategy.clone());
        self.with_lineup(&strategies, |lineup| table.play(&self.game, lineup))
    }

    /// Plays a newcomer against the house under each condition. The inner error is its first fault.
    pub fn try_out(
        &self,
        newcomer: &Arc<Strategy>,
        house: &Arc<Strategy>,
    ) -> Result<Result<(), String>> {
        let root = seeds::derive(self.seed, "trial", &[]);
        self.with_lineup(&[newcomer.clone(), house.clone()], |lineup| {
            for (index, own) in Condition::ALL.into_iter().enumerate() {
                let seat = index % 2;
                let mut conditions = [Condition::ALL[(index + 3) % 7]; 2];
                conditions[seat] = own;
                let options = self.options(conditions, false);
                let table = Table::new(root, index as u64, 1, vec![seat, 1 - seat], options);
                let record = table.play(&self.game, lineup)?;
                if let Some(ejection) = record.ejections.iter().find(|it| it.seat == seat) {
                    return Ok(Err(explain("your player", ejection, own)));
                }
            }
            Ok(Ok(()))
        })
    }

    /// The array that answers `TEST`. The inner error describes a forfeit.
    pub fn test(&self, test: &Test) -> Result<Result<Value, String>> {
        let root = getrandom::u64().blame_machine("cannot draw a seed")?;
        let options = self.options(test.conditions, test.same_column);
        let table = Table::new(root, 1, 1, vec![0, 1], options);
        let strategies = test.sources.each_ref().map(|source| submission(source));
        self.with_lineup(&strategies, |lineup| {
            let host = |seat: Seat| {
                let setup = Setup::new(&self.game, &table.options, table.player_seeds[seat]);
                lineup.hosted(seat, &setup)
            };
            let mut players = [host(0)?, host(1)?];
            let mut lent = players.each_mut().map(|it| Box::new(it) as Box<dyn Player>);
            let (record, end) = table.play_with(&self.game, &mut lent)?;
            drop(lent);
            if !record.ejections.is_empty() {
                let forfeits = record.ejections.iter().map(|it| {
                    let who = format!("player {}", it.seat + 1);
                    explain(&who, it, test.conditions[it.seat])
                });
                return Ok(Err(Vec::from_iter(forfeits).join("\n")));
            }
            summarise(&record, &*end, &mut players)
        })
    }

    fn options(&self, conditions: [Condition; 2], same_column: bool) -> Options {
        Options::from_iter([
            ("rules".into(), self.rules.name().into()),
            ("same_column".into(), same_column.into()),
            ("conditions".into(), conditions.map(Condition::name).into()),
        ])
    }

    /// If the machine fails `work`, it is done once more on new launchers.
    fn with_lineup<T>(
        &self,
        strategies: &[Arc<Strategy>],
        work: impl Fn(&Lineup) -> Result<T>,
    ) -> Result<T> {
        let attempt = |loader: &Loader| {
            let result =
                Lineup::new(loader, &self.game, strategies, self.limits).and_then(|it| work(&it));
            // Stopping the server ends its players, which is no fault of theirs.
            process::wait_if_interrupted();
            result
        };
        let loader = lock(&self.loader).clone();
        attempt(&loader).or_else(|error| attempt(&self.replace(&loader, &error)))
    }

    fn replace(&self, failed: &Arc<Loader>, error: &Error) -> Arc<Loader> {
        let mut current = lock(&self.loader);
        if Arc::ptr_eq(&current, failed) {
            log(&format!("starting new launchers after: {error}"));
            *current = Arc::new(Loader::new(self.settings.clone()));
        }
        current.clone()
    }
}

fn summarise(
    record: &GameRecord,
    end: &dyn Match,
    players: &mut [Hosted; 2],
) -> Result<Result<Value, String>> {
    let deal = Deal::new(&record.options, record.seed).map_err(|it| Error::machine(it.message))?;
    let mut sides = Vec::new();
    for (seat, (player, victory)) in players.iter_mut().zip(deal.victories).enumerate() {
        let description = player.describe().unwrap_or_default();
        match player.failure() {
            Some(Failure::Error(error)) => return Err(error.clone()),
            Some(Failure::Fault(fault)) => {
                let (number, cause) = (seat + 1, cause(fault));
                return Ok(Err(format!("str() of player {number} failed: {cause}")));
            }
            None => {}
        }
        let column = &deal.columns[victory.column];
        sides.push(json!([description, victory.condition.name(), column]));
    }
    let summary = end.summary(&[]);
    let winner = match record.outcome.ranks[0][..] {
        [seat] => seat + 1,
        _ => 0,
    };
    let matrix = &summary["matrix"];
    Ok(Ok(json!([matrix, sides[0], sides[1], winner, "gg"])))
}

/// For the player's author alone.
fn explain(who: &str, ejection: &Ejection, condition: Condition) -> String {
    let Ejection { fault, turn, .. } = ejection;
    let when = match fault.kind {
        FaultKind::Load => String::new(),
        _ => format!(" in turn {turn}, playing for {}", condition.name()),
    };
    format!("{who} {}{when}: {}", fault.kind.phrase(), cause(fault))
}

fn cause(fault: &Fault) -> String {
    let printed = fault.log.trim();
    if printed.is_empty() {
        return fault.reason.clone();
    }
    let start = printed.char_indices().nth_back(SHOWN_OUTPUT);
    let end = &printed[start.map_or(0, |(at, _)| at)..];
    format!("{}\nit printed: {}", fault.reason, text::printable(end))
}
