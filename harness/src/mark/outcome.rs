//! What came of one hand-in in one part. Points follow from it, so changing them plays nothing.

use serde::{Deserialize, Serialize};

use super::assignment::{Kind, Part};
use crate::text;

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
    /// In any game.
    pub has_loaded: bool,
    /// In a league: its own, and how many hand-ins played.
    pub position: Option<[usize; 2]>,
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
    pub fn unopposed(hand_ins: usize) -> Played {
        Played {
            has_loaded: true,
            position: Some([1, hand_ins]),
            remark: Some("too few could play for the league to be held".to_owned()),
            ..Played::default()
        }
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
            (Outcome::Played(played), Kind::Gauntlet(games)) if played.has_loaded => {
                games.best(|score| played.score >= score)
            }
            (Outcome::Played(played), Kind::League(games)) if played.has_loaded => {
                games.best(|last| played.position.is_some_and(|[own, _]| own as f64 <= last))
            }
            _ => 0.0,
        };
        (points * 100.0).round() / 100.0
    }

    /// What a marker should look at, in one line.
    pub fn note(&self) -> Option<String> {
        match self {
            Outcome::Absent(why) => {
                let line = why.lines().next().unwrap_or_default().trim_end_matches(':');
                Some(text::clip(line, 200))
            }
            Outcome::Tested(tests) => {
                let first = tests[0].failure.as_ref().filter(|&it| it != "wrong")?;
                let is_all = tests.iter().all(|it| it.failure.as_ref() == Some(first));
                is_all.then(|| format!("{first} in every test"))
            }
            Outcome::Played(played) if !played.has_loaded => Some("failed to load".to_owned()),
            Outcome::Played(played) => played.remark.clone().or_else(|| {
                let games = text::count(played.results.iter().sum::<u64>(), "game");
                (played.forfeits > 0).then(|| format!("forfeited {} of {games}", played.forfeits))
            }),
        }
    }
}
