//! What a check's games showed, summed up as steps.

use std::time::Duration;

use xadmin_game::{Fault, FaultKind};

use super::trial::{NotedCall, Transcript};
use super::{CheckStep, Status};
use crate::record::Limits;
use crate::text::{clip, count, describe_fault};

/// How many characters of a failed call are shown: enough to paste it into a test.
const SHOWN_CALL: usize = 4000;

/// What all of a check's games have shown so far.
#[derive(Default)]
pub struct Findings {
    games: u64,
    finished: u64,
    dead_ends: u64,
    /// In the order in which they were first made.
    calls: Vec<CallTally>,
    illegal: Faults,
    timed_out: Option<String>,
    slowest: Option<(Duration, String)>,
    repeated: u64,
    /// Where two runs first differed.
    difference: Option<String>,
}

struct CallTally {
    name: String,
    made: u64,
    faults: Faults,
}

#[derive(Default)]
struct Faults {
    count: u64,
    first: Option<String>,
}

impl Faults {
    fn add(&mut self, noted: &NotedCall, fault: &Fault) {
        self.count += 1;
        self.first.get_or_insert_with(|| {
            format!(
                "in game {} it {}\nthe call was {}",
                noted.game,
                describe_fault(fault),
                clip(noted.call.text(), SHOWN_CALL)
            )
        });
    }
}

impl Findings {
    /// Adds what one run of some games found. `second` is another run of the same games.
    pub fn add(&mut self, first: Transcript, second: Option<Transcript>) {
        self.games += first.games;
        self.finished += first.finished;
        self.dead_ends += first.dead_ends;
        for call in &first.calls {
            self.add_call(call);
        }
        let Some(second) = second else { return };
        // A time-out in the second run is reported as one, and not as a difference between the
        // runs.
        if second.has(FaultKind::Timeout) {
            for call in &second.calls {
                self.add_call(call);
            }
        } else if first.finished > 0 {
            self.repeated += second.games;
            self.difference = self.difference.take().or(difference(&first, &second));
        }
    }

    pub fn has_timed_out(&self) -> bool {
        self.timed_out.is_some()
    }

    fn add_call(&mut self, noted: &NotedCall) {
        let name = noted.call.name();
        let known = self.calls.iter().position(|call| call.name == name);
        let index = known.unwrap_or_else(|| {
            self.calls.push(CallTally {
                name: name.to_owned(),
                made: 0,
                faults: Faults::default(),
            });
            self.calls.len() - 1
        });
        let tally = &mut self.calls[index];
        tally.made += 1;
        if Some(noted.data.time) > self.slowest.as_ref().map(|(time, _)| *time) {
            self.slowest = Some((noted.data.time, name.to_owned()));
        }
        match &noted.fault {
            Some(fault) if fault.kind == FaultKind::Illegal => self.illegal.add(noted, fault),
            Some(fault) => {
                tally.faults.add(noted, fault);
                if fault.kind == FaultKind::Timeout {
                    self.timed_out = Some(name.to_owned());
                }
            }
            None => {}
        }
    }

    pub fn steps(&self, limits: Limits, is_told_the_time: bool) -> Vec<CheckStep> {
        let mut steps: Vec<_> = self.calls.iter().map(CallTally::step).collect();
        steps.extend([
            self.legality(),
            self.speed(limits),
            self.determinism(is_told_the_time),
        ]);
        steps
    }

    fn legality(&self) -> CheckStep {
        let games = count(self.games, "game");
        let (status, mut detail) = match &self.illegal.first {
            Some(first) => (
                Status::Failed,
                format!(
                    "an illegal move in {} of {games}\n{first}",
                    self.illegal.count
                ),
            ),
            None if self.finished == 0 => (Status::Skipped, "it finished no game".to_owned()),
            None => (Status::Passed, format!("no illegal move in {games}")),
        };
        if self.dead_ends > 0 {
            detail += &format!(
                "\nnot counted: {} with no legal move, which would eject any player",
                count(self.dead_ends, "hand")
            );
        }
        CheckStep::new("legality", status, detail)
    }

    fn speed(&self, limits: Limits) -> CheckStep {
        let is_plain = limits.first_call_seconds.is_none()
            && limits.bank_seconds == 0.0
            && limits.warn_seconds.is_none();
        let limit = if is_plain {
            format!("the limit of {} s", limits.call_seconds)
        } else {
            format!("its time ({})", limits.describe_time())
        };
        let longest = limits.longest_call_seconds();
        let (status, detail) = match (&self.timed_out, &self.slowest) {
            (Some(call), _) => (
                Status::Failed,
                format!("{call} went over {limit}, so the check stopped early"),
            ),
            (None, None) => (Status::Skipped, "no call was timed".to_owned()),
            (None, Some((time, call))) => {
                let ms = time.as_secs_f64() * 1000.0;
                let detail = format!("the slowest call, {call}, took {ms:.1} ms against {limit}");
                if time.as_secs_f64() > longest / 2.0 {
                    (
                        Status::Warning,
                        detail + "\na slower machine could eject it",
                    )
                } else {
                    (Status::Passed, detail)
                }
            }
        };
        CheckStep::new("speed", status, detail)
    }

    /// Returns the step that says whether two runs agree. A player that is told the time is meant
    /// to use it, and so only gets a warning.
    fn determinism(&self, is_told_the_time: bool) -> CheckStep {
        let (status, detail) = match &self.difference {
            Some(difference) if is_told_the_time => (Status::Warning, difference.clone()),
            Some(difference) => (Status::Failed, difference.clone()),
            None if self.repeated == 0 => (Status::Skipped, "no game was repeated".to_owned()),
            None => (
                Status::Passed,
                format!("two runs of {} agree", count(self.repeated, "game")),
            ),
        };
        CheckStep::new("determinism", status, detail)
    }
}

impl CallTally {
    fn step(&self) -> CheckStep {
        let calls = count(self.made, "call");
        match &self.faults.first {
            None => CheckStep::new(&self.name, Status::Passed, calls),
            Some(first) => {
                let detail = format!("{} of {calls} failed\n{first}", self.faults.count);
                CheckStep::new(&self.name, Status::Failed, detail)
            }
        }
    }
}

/// Compares two runs. The house is deterministic, so the calls are the same until a reply differs.
fn difference(first: &Transcript, second: &Transcript) -> Option<String> {
    let mut pairs = first.calls.iter().zip(&second.calls);
    let (one, other) = pairs.find(|(one, other)| one.reply != other.reply)?;
    let shown = |noted: &NotedCall| match &noted.reply {
        Some(reply) => clip(&reply.to_string(), 300),
        None => "no reply".to_owned(),
    };
    Some(format!(
        "in game {}, with the same seed, one {} call had two answers:\n{}\n{}\n\
         draw random numbers from the set-up's seed, and let no choice depend on the time",
        one.game,
        one.call.name(),
        shown(one),
        shown(other)
    ))
}
