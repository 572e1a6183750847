//! What came of one hand-in in one part. Points follow from it, so changing them runs nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::machine;
use crate::error::Error;
use crate::grade::Verdict;
use crate::{process, text};

const NO_MOVE: &str = "made no legal move in any game";
const NO_LOAD: &str = "failed to load";
const WRONG: &str = Verdict::Wrong.phrase();
const TIMED_OUT: &str = Verdict::TimedOut.phrase();

/// What came of running one hand-in in one part.
#[derive(Clone, Serialize, Deserialize)]
pub enum PartOutcome {
    /// The part is for staff to mark.
    Manual,
    /// The right mark cannot be known, for this reason. It is for staff alone to read.
    Held(String),
    /// The hand-in had nothing to run, for this reason.
    Absent(String),
    Tested(TestResults),
    Played(Box<GameResults>),
}

/// The results of one hand-in's program.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestResults {
    /// The shell command that runs the program, from the top of the hand-in.
    pub command: String,
    /// There is at least one.
    pub tests: Vec<TestResult>,
}

/// The result of one test.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// The verdict, such as `timed out`, unless it passed.
    pub failure: Option<String>,
    /// The one line that best says why it failed.
    pub cause: String,
    pub explanation: String,
    /// What a checker said for staff. It may quote the answer.
    pub for_staff: Option<String>,
    /// The start of its input. The whole class shares this, so the cache leaves it out.
    #[serde(skip)]
    pub input: Arc<str>,
}

/// The results of one hand-in's player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GameResults {
    /// The share of its rivals that it beat, from 0 to 1.
    pub score: f64,
    /// Whether its mean points count, and not its score.
    pub is_by_points: bool,
    /// It has none if no game of its own was played to the end.
    pub mean_points: Option<f64>,
    /// Whether anyone scored below 0 in its games.
    pub has_negative_scores: bool,
    pub results: WinsAndLosses,
    pub forfeits: u64,
    /// The games in which another player was ejected, and it was not.
    pub rivals_forfeits: u64,
    /// The games that the budget left no time for. They are among the losses.
    pub unplayed: u64,
    /// Whether it made a legal move in any game.
    pub has_moved: bool,
    pub has_timed_out: bool,
    /// Why it did not load, if it never did. It is for staff alone, as is the next.
    pub load_failure: Option<String>,
    /// What went wrong in its first forfeit.
    pub first_fault: Option<String>,
    pub place: Option<LeaguePlace>,
    pub remark: Option<String>,
    /// Its results against each house player, and then against all its classmates.
    pub rivals: Vec<(String, WinsAndLosses)>,
    /// How many of its games were of a variant that students are not shown.
    pub private_games: u64,
    pub faults: Vec<ExplainedFault>,
    pub games: Vec<ShownGame>,
    /// The observer's page for those games.
    pub page: Option<String>,
}

/// How many games ended in each way.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct WinsAndLosses {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

/// Where a hand-in came in a league, among the hand-ins alone.
#[derive(Clone, Serialize, Deserialize)]
pub struct LeaguePlace {
    pub position: usize,
    /// The score or mean points of each hand-in that has a place, best first.
    pub figures: Vec<Option<f64>>,
    /// The best and the worst position that more games could give it.
    pub could_be: Option<[usize; 2]>,
    /// Whether a hand-in is held, and so has no place yet.
    pub is_provisional: bool,
}

/// A failure, in words for its student.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExplainedFault {
    pub title: String,
    pub text: String,
}

/// One of the games that a student's page shows.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShownGame {
    pub number: u64,
    /// How it ended, such as `lost against easy`.
    pub result: String,
    /// The fragment of the observer's address that opens it, at the fault if there is one.
    pub address: String,
    /// The moves in words, for a reader whose browser runs no script.
    pub transcript: String,
}

impl WinsAndLosses {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl GameResults {
    /// Whether it only ever forfeited. It then earns nothing, whatever rivals' faults gave it.
    pub fn never_moved(&self) -> bool {
        !self.has_moved && self.forfeits > 0
    }

    /// Returns the figure that its points or its place follow from.
    pub fn figure(&self) -> Option<f64> {
        if self.is_by_points {
            self.mean_points
        } else {
            Some(self.score)
        }
    }

    fn note(&self) -> Option<String> {
        if let Some(why) = &self.load_failure {
            return Some(format!("{NO_LOAD}: {}", first_line(why)));
        }
        let games = text::count(self.results.games(), "game");
        let what = match &self.remark {
            Some(remark) => remark.clone(),
            None if self.never_moved() => NO_MOVE.to_owned(),
            None if self.forfeits > 0 => format!("forfeited {} of {games}", self.forfeits),
            None => return None,
        };
        Some(match &self.first_fault {
            Some(fault) => format!("{what}: {}", first_line(fault)),
            None => what,
        })
    }
}

impl TestResult {
    /// Whether the program got as far as an answer, right or wrong.
    fn has_answer(&self) -> bool {
        self.failure.as_ref().is_none_or(|failure| failure == WRONG)
    }
}

impl TestResults {
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.failure.is_none())
            .count()
    }

    /// Returns the first test, if none of them got as far as an answer.
    fn first_of_no_answers(&self) -> Option<&TestResult> {
        self.tests
            .first()
            .filter(|_| !self.tests.iter().any(TestResult::has_answer))
    }

    fn note(&self) -> Option<String> {
        let first = self.first_of_no_answers()?;
        let is_alike = self.tests.iter().all(|test| test.failure == first.failure);
        let how = first.failure.as_deref().filter(|_| is_alike);
        let cause = first_line(&first.cause);
        Some(format!(
            "{} in every test: {cause}",
            how.unwrap_or("failed")
        ))
    }
}

impl PartOutcome {
    /// Returns the outcome of an error that is not the hand-in's own.
    pub fn held_by(error: &Error) -> PartOutcome {
        PartOutcome::Held(format!("this machine could not run it: {error}"))
    }

    /// Returns a held outcome in place of one that did not run for want of something on this
    /// machine.
    pub fn or_held(self) -> PartOutcome {
        let lack = match &self {
            // One test may need what the others do not.
            PartOutcome::Tested(tested) => {
                let mut unanswered = tested.tests.iter().filter(|test| !test.has_answer());
                unanswered.find_map(|test| machine::lack(&test.explanation))
            }
            _ => self.complaint().and_then(|log| machine::lack(&log)),
        };
        lack.map_or(self, PartOutcome::Held)
    }

    /// Whether it failed at once in a way that installing something might mend, and so is tried
    /// again at each marking. No package mends a hang, and waiting for one again is slow.
    pub fn is_worth_retrying(&self) -> bool {
        match self {
            PartOutcome::Manual => false,
            PartOutcome::Held(_) | PartOutcome::Absent(_) => true,
            PartOutcome::Tested(tested) => {
                let timed_out = |test: &TestResult| test.failure.as_deref() == Some(TIMED_OUT);
                tested.first_of_no_answers().is_some() && !tested.tests.iter().any(timed_out)
            }
            PartOutcome::Played(played) => played.never_moved() && !played.has_timed_out,
        }
    }

    /// Returns all that is known of why it did not run, if it did not.
    fn complaint(&self) -> Option<String> {
        match self {
            PartOutcome::Manual | PartOutcome::Held(_) => None,
            PartOutcome::Absent(why) => Some(why.clone()),
            PartOutcome::Tested(tested) => Some(tested.first_of_no_answers()?.explanation.clone()),
            PartOutcome::Played(played) if played.never_moved() => played.first_fault.clone(),
            PartOutcome::Played(_) => None,
        }
    }

    /// Returns what a marker should look at, in one line.
    pub fn note(&self) -> Option<String> {
        match self {
            PartOutcome::Manual | PartOutcome::Held(_) => None,
            PartOutcome::Absent(why) => Some(with_cause(why)),
            PartOutcome::Tested(tested) => tested.note(),
            PartOutcome::Played(played) => played.note(),
        }
    }

    /// Returns only the kind of failure, such as `crashed in every test`. One mistake of the
    /// staff's can give each hand-in a different message, so doubts are counted by this.
    pub fn how_it_did_not_run(&self) -> Option<String> {
        let cause = self.cause_of_not_running()?;
        Some(cause.split(": ").next()?.to_owned())
    }

    /// Returns why it did not run, in words that are the same for all hand-ins that failed alike.
    pub fn cause_of_not_running(&self) -> Option<String> {
        self.complaint()?;
        let note = self.note()?;
        // What follows these is the hand-in's own list of files, or its own file and line.
        let note = note.split("; it holds").next()?;
        let place = note
            .rsplit_once(" (")
            .filter(|(_, rest)| rest.contains(", line "));
        Some(place.map_or(note, |(cause, _)| cause).to_owned())
    }
}

/// Returns the first line of a reason. The times of a time-out are left out, so that the same work
/// always gets the same note.
fn first_line(why: &str) -> String {
    let line = why.lines().next().unwrap_or_default();
    let line = line.split(" (wall ").next().unwrap_or(line);
    text::clip(line.trim_end_matches(':'), 200)
}

/// Returns the first line, and the line of any log after it that says what went wrong.
fn with_cause(why: &str) -> String {
    let (_, log) = why.split_once('\n').unwrap_or_default();
    let mut lines = log.lines();
    // A compiler's first error is the cause, and the last complaint is only make's.
    let first_error = lines.find(|line| line.contains("error") || line.starts_with("[ERROR]"));
    match first_error.or_else(|| process::cause_line(log)) {
        Some(cause) => format!("{}: {}", first_line(why), first_line(cause.trim())),
        None => first_line(why),
    }
}
