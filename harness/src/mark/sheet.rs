//! The class's marks as staff read them: a row for each student, with its notes.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value, json};

use super::marks::{Mark, Marks, Scheme};
use super::outcome::PartOutcome;
use super::page::format_points;
use crate::class::{Class, Student};
use crate::error::Result;
use crate::report::{self, Align, Grid};
use crate::text;

/// A note names this many ids, and counts the rest.
const SHOWN_IDS: usize = 5;

/// What came of running one hand-in.
pub struct Examined {
    /// An outcome for each part.
    pub outcomes: Vec<PartOutcome>,
    /// A digest of its code alone. Hand-ins that differ only in documents or in files' names share
    /// it.
    pub code_hash: Option<String>,
    pub notes: Vec<String>,
    pub effort: Effort,
}

/// The most that a marking had to do for a hand-in's tests and gauntlets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    Remembered,
    /// A part that had never run properly was tried again.
    Retried,
    Run,
}

/// The marks of the whole class.
pub struct Sheet<'a> {
    pub(super) class: &'a Class,
    pub(super) scheme: Scheme<'a>,
    /// What came of each hand-in.
    pub(super) examined: Vec<Examined>,
    /// In the order of their ids.
    pub(super) rows: Vec<Row<'a>>,
}

/// One student's marks and notes.
pub struct Row<'a> {
    pub student: &'a Student,
    /// The index of the student's hand-in.
    pub hand_in: usize,
    pub marks: Marks,
    /// Why anything is held. These are also the first of the notes.
    pub holds: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(class: &'a Class, scheme: Scheme<'a>, examined: Vec<Examined>) -> Sheet<'a> {
        let mut alike: HashMap<&str, Vec<&str>> = HashMap::new();
        for (one, hand_in) in examined.iter().zip(&class.hand_ins) {
            if let Some(code_hash) = &one.code_hash {
                alike.entry(code_hash).or_default().push(hand_in.id());
            }
        }
        let row = |(index, student): (usize, &'a Student)| {
            let hand_in = &class.hand_ins[index];
            let own = &examined[index];
            let marks = scheme.marks(student, hand_in, &own.outcomes);
            let holds = holds(&scheme, &marks);
            let mut notes: Vec<String> = holds.iter().map(|why| format!("held: {why}")).collect();
            notes.extend(by_part(&scheme, own.outcomes.iter().map(PartOutcome::note)));
            notes.extend(own.notes.iter().cloned());
            let twins = own
                .code_hash
                .iter()
                .flat_map(|code_hash| &alike[&**code_hash]);
            let twins: Vec<&str> = twins.copied().filter(|&id| id != hand_in.id()).collect();
            if !twins.is_empty() {
                notes.push(format!("the same files as {}", some_of(&twins)));
            }
            Row {
                student,
                hand_in: index,
                marks,
                holds,
                notes,
            }
        };
        let rows = class.students().map(row).collect();
        Sheet {
            class,
            scheme,
            examined,
            rows,
        }
    }

    pub fn most_points(&self) -> f64 {
        self.scheme.most_points()
    }

    /// Returns a sentence for each of the first few reasons to hold a mark, which names who is
    /// held.
    pub fn holds(&self) -> Vec<String> {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for row in &self.rows {
            for reason in &row.holds {
                by_reason.entry(reason).or_default().push(&row.student.id);
            }
        }
        let hold =
            |(reason, ids): (&&str, &Vec<&str>)| format!("held for {}: {reason}", some_of(ids));
        let mut holds: Vec<String> = by_reason.iter().take(SHOWN_IDS).map(hold).collect();
        if by_reason.len() > holds.len() {
            holds.push("more are held; report.html lists them all".to_owned());
        }
        holds
    }

    /// Says how much was run, and not taken from the cache.
    pub fn effort(&self) -> String {
        let count = |effort| {
            self.examined
                .iter()
                .filter(|one| one.effort == effort)
                .count()
        };
        let run = format!("{} had tests or a gauntlet to run", count(Effort::Run));
        match count(Effort::Retried) {
            0 => run,
            retried => format!("{run}, and {retried} that never ran properly got another try"),
        }
    }

    pub fn had_nothing_to_run(&self) -> bool {
        let mut outcomes = self.examined.iter().flat_map(|one| &one.outcomes);
        let is_absent = |outcome: &PartOutcome| matches!(outcome, PartOutcome::Absent(_));
        outcomes.clone().any(is_absent)
            && outcomes.all(|outcome| is_absent(outcome) || matches!(outcome, PartOutcome::Manual))
    }

    /// Returns the totals that are not held, by id.
    pub fn totals(&self) -> HashMap<&str, String> {
        let total = |row: &Row<'a>| Some((&*row.student.id, format_points(row.marks.total?)));
        self.rows.iter().filter_map(total).collect()
    }

    pub fn csv(&self) -> Result<String> {
        let rows = self.rows.iter().map(cells);
        report::spreadsheet([self.headings()].into_iter().chain(rows))
    }

    /// Returns a row for each student and test. It is `None` if the assignment has no tests.
    pub fn tests_csv(&self, test_names: &[Vec<String>]) -> Result<Option<String>> {
        if test_names.iter().all(Vec::is_empty) {
            return Ok(None);
        }
        let mut lines = vec![["id", "name", "part", "test", "verdict", "cause", "checker"]];
        for row in &self.rows {
            let Student { id, name, .. } = row.student;
            let outcomes = &self.examined[row.hand_in].outcomes;
            for ((part, outcome), names) in self.scheme.parts.iter().zip(outcomes).zip(test_names) {
                for (at, test) in names.iter().enumerate() {
                    let [verdict, cause, checker] = match outcome {
                        PartOutcome::Tested(tested) => {
                            let own = &tested.tests[at];
                            [
                                own.failure.as_deref().unwrap_or("passed"),
                                &own.cause,
                                own.for_staff.as_deref().unwrap_or_default(),
                            ]
                        }
                        PartOutcome::Held(_) => ["held", "", ""],
                        _ => ["not run", "", ""],
                    };
                    lines.push([id, name, &part.name, test, verdict, cause, checker]);
                }
            }
        }
        report::spreadsheet(lines).map(Some)
    }

    pub fn table(&self) -> String {
        let headings = self.headings();
        let numbers = 3..headings.len() - 1;
        let mut sides = vec![Align::Left; headings.len()];
        sides[numbers].fill(Align::Right);
        let mut grid = Grid::new(headings.iter().map(String::as_str).zip(sides));
        for row in &self.rows {
            grid.row(cells(row));
        }
        grid.render()
    }

    pub fn json(&self) -> Value {
        let student = |Row {
                           student,
                           marks,
                           notes,
                           ..
                       }: &Row| {
            let names = self.scheme.parts.iter().map(|part| part.name.clone());
            let points = marks.parts.iter().map(|mark| Value::from(mark.points()));
            let mut entry = json!({
                "id": student.id,
                "name": student.name,
                "late": marks.lateness.is_late(),
                "parts": names.zip(points).collect::<Map<_, _>>(),
            });
            if let Some(penalty) = &marks.penalty {
                entry["penalty"] = penalty.points().into();
            }
            entry["total"] = marks.total.into();
            entry["notes"] = json!(notes);
            entry
        };
        json!({"students": self.rows.iter().map(student).collect::<Value>()})
    }

    fn headings(&self) -> Vec<String> {
        let mut headings = vec!["id", "name", "late"];
        headings.extend(self.scheme.parts.iter().map(|part| &*part.name));
        headings.extend(self.scheme.late.map(|_| "penalty"));
        headings.extend(["total", "note"]);
        headings.into_iter().map(str::to_owned).collect()
    }
}

fn cells(
    Row {
        student,
        marks,
        notes,
        ..
    }: &Row,
) -> Vec<String> {
    let late = match marks.lateness.is_late() {
        None => "",
        Some(false) => "no",
        Some(true) => "yes",
    };
    let numbers = marks.parts.iter().chain(&marks.penalty).map(Mark::points);
    let numbers = numbers.chain([marks.total]);
    let mut cells = vec![student.id.clone(), student.name.clone(), late.to_owned()];
    cells.extend(numbers.map(|number| number.map(format_points).unwrap_or_default()));
    cells.push(text::printable(&notes.join(" | ")));
    cells
}

pub fn some_of(ids: &[&str]) -> String {
    let (shown, rest) = ids.split_at(ids.len().min(SHOWN_IDS));
    match rest.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn holds(scheme: &Scheme, marks: &Marks) -> Vec<String> {
    let reason = |mark: &Mark| match mark {
        Mark::Held(why) => Some(text::clip(why.lines().next().unwrap_or_default(), 400)),
        Mark::Computed(_) | Mark::Given(_) => None,
    };
    let mut holds = by_part(scheme, marks.parts.iter().map(reason));
    holds.extend(marks.penalty.as_ref().and_then(reason));
    holds
}

/// Puts the names of the parts before their notes. What several say alike is said once.
pub(super) fn by_part(scheme: &Scheme, notes: impl Iterator<Item = Option<String>>) -> Vec<String> {
    let mut merged: Vec<(String, Vec<&str>)> = Vec::new();
    for (part, note) in scheme.parts.iter().zip(notes) {
        let Some(note) = note else { continue };
        match merged.iter_mut().find(|(known, _)| *known == note) {
            Some((_, names)) => names.push(&part.name),
            None => merged.push((note, vec![&part.name])),
        }
    }
    let named = |(note, names): (String, Vec<&str>)| {
        if names.len() == scheme.parts.len() {
            return note;
        }
        format!("{}: {note}", names.join(", "))
    };
    merged.into_iter().map(named).collect()
}
