//! The class's marks, for staff.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value, json};

use super::assignment::Part;
use super::outcome::Outcome;
use super::{Feedback, Marked, Task};
use crate::class::{Class, Student};
use crate::error::Result;
use crate::report::{self, Align, Grid};
use crate::text;

/// A note names this many hand-ins, and counts the rest.
const SHOWN_IDS: usize = 5;
/// A failure is worth the staff's attention once this share of the class has it.
const COMMON_SHARE: f64 = 0.8;
const SHOWN_COMMON_FAILURES: usize = 3;

pub struct Sheet<'a> {
    class: &'a Class,
    parts: Vec<&'a Part>,
    /// By hand-in.
    marked: Vec<Marked>,
    /// How many hand-ins had a test or a gauntlet run, and not taken from the cache.
    pub played: usize,
}

/// Points as people write them: `6`, `4.5`, `0.33`.
pub fn figure(points: f64) -> String {
    rounded(points).to_string()
}

pub fn rounded(points: f64) -> f64 {
    // An empty sum is -0.
    (points * 100.0).round() / 100.0 + 0.0
}

impl<'a> Sheet<'a> {
    pub(super) fn new(
        class: &'a Class,
        tasks: &[(&'a Part, Task)],
        mut marked: Vec<Marked>,
        played: usize,
    ) -> Sheet<'a> {
        let parts = Vec::from_iter(tasks.iter().map(|&(part, _)| part));
        let mut alike = HashMap::<_, Vec<_>>::new();
        for (one, hand_in) in marked.iter().zip(&class.hand_ins) {
            alike
                .entry(one.likeness.clone())
                .or_default()
                .push(hand_in.id());
        }
        for (one, hand_in) in marked.iter_mut().zip(&class.hand_ins) {
            one.notes.splice(0..0, notes_on_parts(&parts, one));
            let twins = Vec::from_iter(
                alike[&one.likeness]
                    .iter()
                    .copied()
                    .filter(|&id| id != hand_in.id()),
            );
            if one.likeness.is_some() && !twins.is_empty() {
                (one.notes).push(format!("the same files as {}", some_of(&twins)));
            }
        }
        Sheet {
            class,
            parts,
            marked,
            played,
        }
    }

    /// For each student, in the order of the rows.
    pub fn feedback(&self) -> impl Iterator<Item = Feedback<'_>> {
        self.class.students().map(|(index, student)| {
            let late = self.class.hand_ins[index].lateness(None).is_late() == Some(true);
            Feedback::new(student, late, &self.parts, &self.marked[index].outcomes)
        })
    }

    /// A sentence for each way in which nearly all failed a part, which may be the staff's mistake.
    pub fn common_failures(&self) -> Vec<String> {
        let (all, mut told) = (self.marked.len(), Vec::new());
        for (index, part) in self.parts.iter().enumerate() {
            let mut counts = BTreeMap::<_, usize>::new();
            let failures = self
                .marked
                .iter()
                .flat_map(|it| it.outcomes[index].failures());
            failures.for_each(|failure| *counts.entry(failure).or_default() += 1);
            counts.retain(|_, &mut count| count > 1 && count as f64 >= COMMON_SHARE * all as f64);
            told.extend(counts.iter().take(SHOWN_COMMON_FAILURES).map(|(how, count)| {
                let (name, how) = (&part.name, text::clip(how, 200));
                format!("check the part {name:?}, for {count} of {all} hand-ins fared alike: {how}")
            }));
        }
        told
    }

    /// A sentence for each league in which luck may have decided some points.
    pub fn unsettled_leagues(&self) -> Vec<String> {
        let doubt = |(index, part): (usize, &&Part)| {
            let all = self.marked.iter().zip(&self.class.hand_ins);
            let unsettled = all.filter(|(one, _)| one.outcomes[index].is_unsettled(part));
            let ids = Vec::from_iter(unsettled.map(|(_, hand_in)| hand_in.id()));
            (!ids.is_empty()).then(|| {
                format!(
                    "the part {:?} is not settled: more games could change the points of {}; \
                     raise \"rounds\", or any \"max_games\", in {}",
                    part.name,
                    some_of(&ids),
                    part.path.display()
                )
            })
        };
        self.parts.iter().enumerate().filter_map(doubt).collect()
    }

    pub fn had_nothing_to_run(&self) -> bool {
        let mut outcomes = self.marked.iter().flat_map(|it| &it.outcomes);
        outcomes.all(|it| matches!(it, Outcome::Absent(_)))
    }

    /// By id.
    pub fn totals(&self) -> HashMap<&str, String> {
        let total =
            |(index, student): (_, &'a Student)| (&*student.id, figure(self.points(index).sum()));
        self.class.students().map(total).collect()
    }

    pub fn csv(&self) -> Result<String> {
        report::spreadsheet([self.headings()].into_iter().chain(self.rows()))
    }

    pub fn table(&self) -> String {
        let headings = self.headings();
        let numbers = 3..headings.len() - 1;
        let side = |at| {
            if numbers.contains(&at) {
                Align::Right
            } else {
                Align::Left
            }
        };
        let mut grid = Grid::new(
            headings
                .iter()
                .enumerate()
                .map(|(at, it)| (&**it, side(at))),
        );
        self.rows().for_each(|row| grid.row(row));
        grid.render()
    }

    pub fn json(&self) -> Value {
        let student = |(index, student): (usize, &Student)| {
            let names = self.parts.iter().map(|it| it.name.clone());
            json!({
                "id": student.id,
                "name": student.name,
                "late": self.class.hand_ins[index].lateness(None).is_late(),
                "parts": Map::from_iter(names.zip(self.points(index).map(Value::from))),
                "total": rounded(self.points(index).sum()),
                "notes": self.marked[index].notes,
            })
        };
        json!({"students": Value::from_iter(self.class.students().map(student))})
    }

    fn points(&self, index: usize) -> impl Iterator<Item = f64> {
        let outcomes = self.marked[index].outcomes.iter();
        outcomes
            .zip(&self.parts)
            .map(|(outcome, part)| outcome.points(part))
    }

    fn headings(&self) -> Vec<String> {
        let parts = self.parts.iter().map(|it| &*it.name);
        let all = ["id", "name", "late"]
            .into_iter()
            .chain(parts)
            .chain(["total", "note"]);
        all.map(str::to_owned).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.class.students().map(|(index, student)| {
            let late = self.class.hand_ins[index].lateness(None).word();
            let mut row = vec![student.id.clone(), student.name.clone(), late.to_owned()];
            row.extend(self.points(index).map(figure));
            row.push(figure(self.points(index).sum()));
            row.push(text::printable(&self.marked[index].notes.join(" | ")));
            row
        })
    }
}

fn some_of(ids: &[&str]) -> String {
    let (shown, rest) = ids.split_at(ids.len().min(SHOWN_IDS));
    let more = (!rest.is_empty()).then(|| format!(" and {} more", rest.len()));
    shown.join(", ") + &more.unwrap_or_default()
}

/// What several parts have to say alike, such as that the build failed, is said once.
fn notes_on_parts(parts: &[&Part], marked: &Marked) -> Vec<String> {
    let mut notes: Vec<(String, Vec<&str>)> = Vec::new();
    for (part, outcome) in parts.iter().zip(&marked.outcomes) {
        let Some(note) = outcome.note() else { continue };
        match notes.iter_mut().find(|(known, _)| *known == note) {
            Some((_, names)) => names.push(&part.name),
            None => notes.push((note, vec![&part.name])),
        }
    }
    let told = |(note, names): (String, Vec<&str>)| match names.len() == parts.len() {
        true => note,
        false => format!("{}: {note}", names.join(", ")),
    };
    notes.into_iter().map(told).collect()
}
