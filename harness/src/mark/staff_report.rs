//! `report.html`: the class at a glance, with what needs attention first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::doubts::doubts;
use super::marks::Mark;
use super::outcome::PartOutcome;
use super::page;
use super::sheet::{Row, Sheet, by_part};
use crate::error::Result;
use crate::{save, text};

const BANDS: usize = 10;
const SHOWN_TESTS: usize = 10;

#[derive(Serialize)]
struct Report<'a> {
    title: &'a str,
    most: f64,
    hand_ins: usize,
    held: Vec<CauseGroup>,
    not_run: Vec<CauseGroup>,
    doubts: Vec<String>,
    spread: Option<Spread>,
    parts: Vec<PartMean<'a>>,
    tests: Vec<FailedTest<'a>>,
    has_penalties: bool,
    students: Vec<Line>,
}

/// One cause, and the students that it concerns, as indices into the report's `students`.
#[derive(Serialize)]
struct CauseGroup {
    text: String,
    students: Vec<usize>,
}

/// The totals that are not held.
#[derive(Serialize)]
struct Spread {
    count: usize,
    mean: f64,
    median: f64,
    /// How many fall in each tenth of the assignment's points. The last includes full marks.
    bands: [usize; BANDS],
}

#[derive(Serialize)]
struct PartMean<'a> {
    name: &'a str,
    most: f64,
    mean: Option<f64>,
}

#[derive(Serialize)]
struct FailedTest<'a> {
    part: &'a str,
    name: &'a str,
    failed: usize,
    /// How many hand-ins ran properly in that part.
    among: usize,
}

#[derive(Serialize)]
struct Line {
    id: String,
    name: String,
    page: String,
    is_late: bool,
    /// The parts, any penalty, and the total.
    numbers: Vec<Option<f64>>,
    note: String,
}

/// Returns the staff's report. `notes` are about the machine.
pub fn staff_report(sheet: &Sheet, title: &str, notes: &[String]) -> Result<String> {
    let not_run = |row: &Row| {
        let outcomes = sheet.examined[row.hand_in].outcomes.iter();
        by_part(
            &sheet.scheme,
            outcomes.map(PartOutcome::cause_of_not_running),
        )
    };
    let report = Report {
        title,
        most: sheet.most_points(),
        hand_ins: sheet.class.hand_ins.len(),
        held: by_cause(sheet, |row| row.holds.clone()),
        not_run: by_cause(sheet, not_run),
        doubts: doubts(sheet),
        spread: spread(sheet),
        parts: part_means(sheet),
        tests: most_failed(sheet),
        has_penalties: sheet.scheme.late.is_some(),
        students: sheet.rows.iter().map(line).collect(),
    };
    page::render(include_str!("staff_report.html"), &report, notes)
}

/// Groups the students by the causes that each has. The commonest cause comes first.
fn by_cause(sheet: &Sheet, causes_of: impl Fn(&Row) -> Vec<String>) -> Vec<CauseGroup> {
    let mut grouped: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        for cause in causes_of(row) {
            let students = grouped.entry(text::printable(&cause)).or_default();
            if students.last() != Some(&index) {
                students.push(index);
            }
        }
    }
    let causes = grouped.into_iter();
    let mut causes: Vec<CauseGroup> = causes
        .map(|(text, students)| CauseGroup { text, students })
        .collect();
    causes.sort_by_key(|cause| Reverse(cause.students.len()));
    causes
}

fn spread(sheet: &Sheet) -> Option<Spread> {
    let mut totals: Vec<f64> = sheet
        .rows
        .iter()
        .filter_map(|row| row.marks.total)
        .collect();
    totals.sort_by(f64::total_cmp);
    let mean = mean(&totals)?;
    let count = totals.len();
    let mut bands = [0; BANDS];
    for total in &totals {
        let band = (total * BANDS as f64 / sheet.most_points() + 1e-9) as usize;
        bands[band.min(BANDS - 1)] += 1;
    }
    Some(Spread {
        count,
        mean,
        median: (totals[(count - 1) / 2] + totals[count / 2]) / 2.0,
        bands,
    })
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn part_means<'a>(sheet: &'a Sheet) -> Vec<PartMean<'a>> {
    let mut means = Vec::new();
    for (index, part) in sheet.scheme.parts.iter().enumerate() {
        let points = sheet
            .rows
            .iter()
            .filter_map(|row| row.marks.parts[index].points());
        means.push(PartMean {
            name: &part.name,
            most: part.most_points(),
            mean: mean(&points.collect::<Vec<_>>()),
        });
    }
    means
}

/// Returns the tests that most failed. Programs that never ran are left out, since they say nothing
/// of any one test.
fn most_failed<'a>(sheet: &'a Sheet) -> Vec<FailedTest<'a>> {
    let mut tests = Vec::new();
    for (index, part) in sheet.scheme.parts.iter().enumerate() {
        let mut runs = Vec::new();
        for outcome in sheet.examined.iter().map(|one| &one.outcomes[index]) {
            if let (PartOutcome::Tested(tested), None) = (outcome, outcome.cause_of_not_running()) {
                runs.push(&tested.tests);
            }
        }
        for (at, test) in runs.first().into_iter().copied().flatten().enumerate() {
            tests.push(FailedTest {
                part: &part.name,
                name: &test.name,
                failed: runs.iter().filter(|run| run[at].failure.is_some()).count(),
                among: runs.len(),
            });
        }
    }
    tests.retain(|test| test.failed > 0);
    tests.sort_by_key(|test| Reverse(test.failed));
    tests.truncate(SHOWN_TESTS);
    tests
}

fn line(row: &Row) -> Line {
    let marks = &row.marks;
    let numbers = marks.parts.iter().chain(&marks.penalty).map(Mark::points);
    Line {
        id: text::printable(&row.student.id),
        name: text::printable(&row.student.name),
        page: save::file_name(&row.student.id, "html"),
        is_late: marks.lateness.is_late() == Some(true),
        numbers: numbers.chain([marks.total]).collect(),
        note: text::printable(&row.notes.join(" | ")),
    }
}
