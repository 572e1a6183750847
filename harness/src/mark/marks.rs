//! The arithmetic of marks: from outcomes and adjustments to points, a penalty and a total.

use super::adjustments::{Adjustment, Adjustments};
use super::late::{DaysLate, LatePolicy};
use super::outcome::{GameResults, PartOutcome};
use super::part::{Part, PartKind};
use super::steps::Steps;
use crate::class::{HandIn, Student, System};

/// A part's points, or a penalty.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Computed(f64),
    /// Staff have typed it in the adjustments.
    Given(f64),
    /// There is none yet. The text tells staff what to do.
    Held(String),
}

/// One student's marks. Every sheet and page shows these, and adds nothing up for itself.
#[derive(PartialEq)]
pub struct Marks {
    /// A mark for each part.
    pub parts: Vec<Mark>,
    pub lateness: DaysLate,
    pub extension_days: f64,
    /// The started days that it is late, after any extension.
    pub days_charged: f64,
    /// It is present if the assignment has `late`.
    pub penalty: Option<Mark>,
    /// It is absent while anything is held.
    pub total: Option<f64>,
    pub comment: Option<String>,
}

/// All that turns an outcome into marks.
pub struct Scheme<'a> {
    pub parts: Vec<&'a Part>,
    pub late: Option<&'a LatePolicy>,
    pub adjustments: &'a Adjustments,
    /// Where the class came from.
    pub system: System,
}

/// What the adjustments have for a student in one column.
enum Cell {
    Blank,
    Filled(f64),
    /// The student's own is blank, and those of its group differ.
    Disputed,
}

/// Rounds points to two decimal places, so that a total is the sum of what is shown.
pub fn rounded(points: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

impl Mark {
    pub fn points(&self) -> Option<f64> {
        match self {
            Mark::Computed(points) | Mark::Given(points) => Some(*points),
            Mark::Held(_) => None,
        }
    }
}

impl Scheme<'_> {
    pub fn most_points(&self) -> f64 {
        // Each part is rounded first, as in a total, so that full marks are just this.
        let each = self.parts.iter().map(|part| rounded(part.most_points()));
        rounded(each.sum())
    }

    /// Returns one student's marks. `outcomes` are the hand-in's, by part.
    pub fn marks(&self, student: &Student, hand_in: &HandIn, outcomes: &[PartOutcome]) -> Marks {
        let mark = |(part, outcome): (&&Part, &PartOutcome)| {
            let typed = self.cell(student, hand_in, |row| row.points.get(&part.name).copied());
            match typed {
                Cell::Blank => computed(part, outcome),
                Cell::Filled(points) => Mark::Given(rounded(points)),
                Cell::Disputed => disputed(&part.name),
            }
        };
        let parts: Vec<Mark> = self.parts.iter().zip(outcomes).map(mark).collect();

        let days_late = self.cell(student, hand_in, |row| row.days_late);
        let lateness = match days_late {
            Cell::Blank => DaysLate::of(hand_in, self.late),
            Cell::Filled(days) => DaysLate::Days(days),
            Cell::Disputed => DaysLate::Unknown,
        };
        let extension = self.cell(student, hand_in, |row| row.extension_days);
        let extension_days = match extension {
            Cell::Filled(days) => days,
            Cell::Blank | Cell::Disputed => 0.0,
        };
        let days_charged = match lateness {
            // The margin keeps 2.2 less 1.2 from starting a second day.
            DaysLate::Days(days) => (days - extension_days - 1e-9).ceil().max(0.0) + 0.0,
            DaysLate::Unknown | DaysLate::Unmeasured => 0.0,
        };
        let penalty = self.late.map(|policy| match (lateness, extension) {
            _ if policy.per_day == 0.0 => Mark::Computed(0.0),
            _ if matches!(days_late, Cell::Disputed) => disputed("days_late"),
            (DaysLate::Unmeasured, _) => Mark::Held(
                "it is late, but by how much is not known; give its days_late in --adjustments"
                    .into(),
            ),
            (DaysLate::Unknown, _) if self.system.is_course_site() => {
                self.unknown_lateness(hand_in, policy)
            }
            (_, Cell::Disputed) if days_charged > 0.0 => disputed("extension_days"),
            _ => {
                let share = (policy.per_day * days_charged).min(1.0);
                Mark::Computed(rounded(share * self.most_points()))
            }
        });
        Marks {
            total: total(&parts, penalty.as_ref()),
            comment: self
                .adjustments
                .rows
                .get(&student.id)
                .and_then(|row| row.comment.clone()),
            parts,
            lateness,
            extension_days,
            days_charged,
            penalty,
        }
    }

    /// Returns a student's own value in one column, or else the one that its group agrees on.
    fn cell(
        &self,
        student: &Student,
        hand_in: &HandIn,
        read: impl Fn(&Adjustment) -> Option<f64>,
    ) -> Cell {
        let value_of = |member: &Student| self.adjustments.rows.get(&member.id).and_then(&read);
        if let Some(own) = value_of(student) {
            return Cell::Filled(own);
        }
        let mut others = hand_in.students.iter().filter_map(value_of);
        match others.next() {
            None => Cell::Blank,
            Some(first) if others.all(|other| other == first) => Cell::Filled(first),
            Some(_) => Cell::Disputed,
        }
    }

    /// Returns the held penalty of a hand-in that may or may not be late. Charging nothing would
    /// pass for its having been on time.
    fn unknown_lateness(&self, hand_in: &HandIn, policy: &LatePolicy) -> Mark {
        let remedy = if hand_in.time.is_some() && !policy.has_deadline() {
            "give \"late\" a \"deadline\", or "
        } else if self.system.is_moodle() {
            "give Moodle's worksheet, in English, as --gradebook, or "
        } else {
            ""
        };
        Mark::Held(format!(
            "nothing says whether it is late; {remedy}give its days_late in --adjustments"
        ))
    }
}

fn total(parts: &[Mark], penalty: Option<&Mark>) -> Option<f64> {
    let earned: f64 = parts.iter().map(Mark::points).sum::<Option<f64>>()?;
    let penalty = penalty.map_or(Some(0.0), Mark::points)?;
    Some(rounded((earned - penalty).max(0.0)))
}

fn disputed(column: &str) -> Mark {
    Mark::Held(format!(
        "its group has different values of {column:?} in the adjustments; give it one of its own"
    ))
}

/// Returns the mark that an outcome earns by itself.
pub fn computed(part: &Part, outcome: &PartOutcome) -> Mark {
    let points = match (outcome, &part.kind) {
        (PartOutcome::Manual, _) => {
            return Mark::Held("give its points in --adjustments".to_owned());
        }
        (PartOutcome::Held(reason), _) => return Mark::Held(reason.clone()),
        (PartOutcome::Tested(tested), _) => {
            part.most_points() * tested.passed() as f64 / tested.tests.len() as f64
        }
        (PartOutcome::Played(played), PartKind::Gauntlet(games)) if !played.never_moved() => {
            let points = played
                .figure()
                .map_or(0.0, |figure| games.steps.points(figure));
            if points > 0.0 && may_have_gained_by_forfeits(played, &games.steps) {
                return Mark::Held(
                    "scores can be below 0, so its forfeits may have raised its mean; \
                     give its points in --adjustments"
                        .to_owned(),
                );
            }
            points
        }
        (PartOutcome::Played(played), PartKind::League(games)) => {
            let position = played.place.as_ref().map(|place| place.position as f64);
            position.map_or(0.0, |position| games.steps.points(position))
        }
        (PartOutcome::Played(_) | PartOutcome::Absent(_), _) => 0.0,
    };
    Mark::Computed(rounded(points))
}

/// Whether forfeits may have raised its mean. A forfeit counts as the lowest score in sight, and a
/// player could forfeit just the games in which it would do worse still.
fn may_have_gained_by_forfeits(played: &GameResults, steps: &Steps) -> bool {
    let has_no_floor = played.has_negative_scores || steps.all()[0].figure < 0.0;
    played.is_by_points && has_no_floor && played.forfeits + played.unplayed > 0
}
