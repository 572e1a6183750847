//! What came of one hand-in in one part. Points follow from it, so changing them plays nothing.

use serde::{Deserialize, Serialize};

use super::assignment::{Kind, Part};
use crate::text;

const NO_MOVE: &str = "made no legal move in any game";
const NO_LOAD: &str = "failed to load";

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// Why it had nothing to run.
    Absent(String),
    Tested(Vec<Test>),
    Played(Played),
}

#[derive(Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    /// Such as `timed out`.
    pub failure: Option<String>,
    pub explanation: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Played {
    pub score: f64,
    /// Wins, draws and losses.
    pub results: [u64; 3],
    pub forfeits: u64,
    /// The cause, if it never loaded.
    pub load_failure: Option<String>,
    /// In any game, and legally.
    pub has_moved: bool,
    /// The games in which a house player crashed or hung.
    pub house_faults: u64,
    /// In a league: its own, and how many hand-ins played.
    pub position: Option<[usize; 2]>,
    /// In a league: the best and the worst position that more games could give it.
    pub could_be: Option<[usize; 2]>,
    pub remark: Option<String>,
    pub lessons: Vec<Lesson>,
    pub games: Vec<ShownGame>,
    /// The observer's page for those games.
    pub page: Option<String>,
}

/// A failure, explained.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub struct ShownGame {
    pub number: u64,
    pub rivals: String,
}

impl Played {
    /// It earns nothing then, whatever its rivals' faults have given it.
    pub fn never_played(&self) -> bool {
        !self.has_moved && self.forfeits > 0
    }
}

impl Outcome {
    /// To two places, so that a total is the sum of what is shown.
    pub fn points(&self, part: &Part) -> f64 {
        let points = match (self, &part.kind) {
            (Outcome::Tested(tests), Kind::Tests(rules)) => {
                let passed = tests.iter().filter(|it| it.failure.is_none()).count();
                rules.points * passed as f64 / tests.len() as f64
            }
            (Outcome::Played(played), _) if played.never_played() => 0.0,
            (Outcome::Played(played), Kind::Gauntlet(games)) => {
                games.best(|score| played.score >= score)
            }
            (Outcome::Played(played), Kind::League(games)) => {
                (played.position).map_or(0.0, |[own, _]| games.for_position(own))
            }
            _ => 0.0,
        };
        (points * 100.0).round() / 100.0
    }

    /// Whether more games of a league could change its points.
    pub fn is_unsettled(&self, part: &Part) -> bool {
        let (Outcome::Played(played), Kind::League(games)) = (self, &part.kind) else {
            return false;
        };
        let differ = |[best, worst]: [_; 2]| games.for_position(best) != games.for_position(worst);
        !played.never_played() && played.could_be.is_some_and(differ)
    }

    /// What a marker should look at, in one line.
    pub fn note(&self) -> Option<String> {
        match self {
            Outcome::Absent(why) => Some(first_line(why)),
            Outcome::Tested(tests) => {
                let first = tests[0].failure.as_ref().filter(|&it| it != "wrong")?;
                let is_all = tests.iter().all(|it| it.failure.as_ref() == Some(first));
                is_all.then(|| format!("{first} in every test"))
            }
            Outcome::Played(Played {
                load_failure: Some(why),
                ..
            }) => Some(format!("{NO_LOAD}: {}", first_line(why))),
            Outcome::Played(played) => {
                let games = text::count(played.results.iter().sum::<u64>(), "game");
                let (own, house) = (played.forfeits, played.house_faults);
                let forfeits = match played.never_played() {
                    true => Some(NO_MOVE.to_owned()),
                    false => (own > 0).then(|| format!("forfeited {own} of {games}")),
                };
                let gifts = (house > 0)
                    .then(|| format!("a house player crashed or hung in {house} of {games}"));
                let notes = [played.remark.clone().or(forfeits), gifts];
                let notes = Vec::from_iter(notes.into_iter().flatten());
                (!notes.is_empty()).then(|| notes.join(", and "))
            }
        }
    }

    /// How it failed, in words that are the same for all hand-ins that failed alike.
    pub fn failures(&self) -> Vec<String> {
        let tests = match self {
            // What follows lists the hand-in's own files.
            Outcome::Absent(why) => return vec![why.split([';', '\n']).take(1).collect()],
            Outcome::Played(played) if played.load_failure.is_some() => {
                return vec![NO_LOAD.to_owned()];
            }
            Outcome::Played(played) => {
                return Vec::from_iter(played.never_played().then(|| NO_MOVE.to_owned()));
            }
            Outcome::Tested(tests) => tests,
        };
        let failed = tests.iter().filter(|it| it.failure.is_some());
        let each = failed.map(|it| format!("failed the test {}", it.name));
        self.note().map_or_else(|| each.collect(), |all| vec![all])
    }
}

fn first_line(why: &str) -> String {
    let line = why.lines().next().unwrap_or_default();
    text::clip(line.trim_end_matches(':'), 200)
}
