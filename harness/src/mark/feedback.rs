//! All that one student is told, as a page and as text. What is hidden is left out once, here.

use serde::Serialize;

use super::exam::covers;
use super::late::DaysLate;
use super::marks::{Mark, Marks, computed};
use super::outcome::{
    ExplainedFault, GameResults, LeaguePlace, PartOutcome, ShownGame, TestResult, TestResults,
    WinsAndLosses,
};
use super::page::{self, format_points};
use super::part::{Part, PartKind};
use super::sheet::{Row, Sheet};
use super::steps::Steps;
use crate::class::Student;
use crate::error::Result;
use crate::{save, text};

const HELD: &str = "This mark is held until staff have looked at it.";

/// One student's marks, with the reasons for them.
#[derive(Serialize)]
pub struct Feedback<'a> {
    id: &'a str,
    name: String,
    late: bool,
    pub(super) total: Option<f64>,
    most: f64,
    penalty: Option<Penalty>,
    comment: Option<String>,
    pub(super) parts: Vec<Section<'a>>,
}

#[derive(Serialize)]
struct Penalty {
    points: Option<f64>,
    reason: String,
}

/// What is told of one part.
#[derive(Default, Serialize)]
pub(super) struct Section<'a> {
    pub name: &'a str,
    pub points: Option<f64>,
    pub most: f64,
    pub is_hidden: bool,
    pub summary: String,
    pub hidden_tests: Option<HiddenTests>,
    /// A gauntlet's score or mean points, for a leaderboard.
    pub figure: Option<f64>,
    /// How the part's points are worked out.
    scheme: Option<String>,
    failures: Vec<ShownFailure<'a>>,
    rivals: &'a [(String, WinsAndLosses)],
    games: &'a [ShownGame],
    page: Option<&'a str>,
}

/// All that a student is told of the hidden tests of one part.
#[derive(Clone, Copy, Serialize)]
pub(super) struct HiddenTests {
    pub passed: usize,
    pub count: usize,
    /// How many tests the part has, hidden or not.
    pub among: usize,
}

#[derive(Serialize)]
struct ShownFailure<'a> {
    title: String,
    text: String,
    /// A failed test has the command and the input with which to repeat it.
    command: Option<&'a str>,
    input: Option<String>,
}

impl<'a> Feedback<'a> {
    /// Returns each student's feedback, in the order of the sheet's rows.
    pub fn of_class(sheet: &'a Sheet) -> impl Iterator<Item = Feedback<'a>> {
        sheet.rows.iter().map(|row| Feedback::new(sheet, row))
    }

    /// Returns one page for all these students of a group. There is none if they would be told
    /// different things, since each one's marks and comment are private.
    pub fn shared_by(sheet: &'a Sheet, students: &[&Student]) -> Option<Feedback<'a>> {
        let is_named = |row: &&Row| students.iter().any(|student| student.id == row.student.id);
        let rows: Vec<&Row> = sheet.rows.iter().filter(is_named).collect();
        let (first, others) = rows.split_first()?;
        if others.iter().any(|row| row.marks != first.marks) {
            return None;
        }
        let mut feedback = Feedback::new(sheet, first);
        for row in others {
            feedback.id = "";
            feedback.name += &format!(" and {}", row.student.name);
        }
        Some(feedback)
    }

    fn new(sheet: &'a Sheet, row: &'a Row) -> Feedback<'a> {
        let marks = &row.marks;
        let outcomes = &sheet.examined[row.hand_in].outcomes;
        let parts = sheet.scheme.parts.iter().zip(outcomes).zip(&marks.parts);
        let parts = parts.map(|((part, outcome), mark)| Section::new(part, outcome, mark));
        Feedback {
            id: &row.student.id,
            name: row.student.name.clone(),
            late: marks.lateness.is_late() == Some(true),
            total: marks.total,
            most: sheet.most_points(),
            penalty: Penalty::of(sheet, marks),
            comment: marks.comment.as_deref().map(text::printable_lines),
            parts: parts.collect(),
        }
    }

    pub fn file_name(&self) -> String {
        save::file_name(self.id, "html")
    }

    /// Returns a student's page. `notes` are about the machine.
    pub fn page(&self, notes: &[String]) -> Result<String> {
        page::render(include_str!("feedback.html"), self, notes)
    }

    pub fn text(&self) -> String {
        let out_of = |points: Option<f64>, most| match points {
            Some(points) => format!("{} of {}", format_points(points), format_points(most)),
            None => "held".to_owned(),
        };
        let mut lines = Vec::new();
        for part in &self.parts {
            let mut told = format!(
                "{}: {}. {}",
                part.name,
                out_of(part.points, part.most),
                part.summary
            );
            told.extend(part.hidden_summary().map(|summary| format!(" {summary}")));
            lines.push(told + &part.details().replace('\n', "\n    "));
        }
        lines.push(format!("total: {}", out_of(self.total, self.most)));
        text::printable_lines(&lines.join("\n\n"))
    }
}

impl Penalty {
    fn of(sheet: &Sheet, marks: &Marks) -> Option<Penalty> {
        let per_day = sheet.scheme.late?.per_day;
        let points = marks.penalty.as_ref()?.points();
        let reason = match (marks.lateness, points) {
            (DaysLate::Unknown, None) => "Staff have still to say whether it was late".to_owned(),
            (_, None) => "Late, by a time that staff have still to give".to_owned(),
            (DaysLate::Days(days), _) if days > 0.0 && marks.days_charged == 0.0 => {
                "Handed in within your extension".to_owned()
            }
            (DaysLate::Days(days), _) if days > 0.0 => {
                let days = text::count(marks.days_charged as u64, "day");
                let each = format_points(per_day * sheet.most_points());
                let mut reason = format!("Late by {days}, at {each} for each day begun");
                if marks.extension_days > 0.0 {
                    reason += &format!(
                        ", after an extension of {}",
                        format_points(marks.extension_days)
                    );
                }
                reason
            }
            _ => return None,
        };
        Some(Penalty { points, reason })
    }
}

impl<'a> Section<'a> {
    fn new(part: &'a Part, outcome: &'a PartOutcome, mark: &Mark) -> Section<'a> {
        let mut told = match (outcome, &part.kind) {
            (PartOutcome::Manual, _) => Section::saying("Staff mark this part themselves."),
            _ if part.is_hidden => Section::saying("How this part went is hidden."),
            (PartOutcome::Held(_), _) => Section::default(),
            (PartOutcome::Absent(why), _) => Section {
                failures: vec![ShownFailure::plain("Why", text::printable_lines(why))],
                ..Section::saying("There was nothing to run.")
            },
            (PartOutcome::Tested(tested), PartKind::Tests(rules)) => {
                Section::of_tests(tested, &rules.hidden, rules.points)
            }
            (PartOutcome::Played(played), PartKind::Gauntlet(games) | PartKind::League(games)) => {
                let is_league = matches!(part.kind, PartKind::League(_));
                Section::of_games(played, &games.steps, is_league)
            }
            (PartOutcome::Tested(_) | PartOutcome::Played(_), _) => Section::default(),
        };
        let remark = match (mark, computed(part, outcome).points()) {
            (Mark::Held(_), _) => HELD.to_owned(),
            (Mark::Given(_), _) if matches!(outcome, PartOutcome::Manual) => String::new(),
            (Mark::Given(_), Some(own)) => {
                format!("Staff gave this mark in place of {}.", format_points(own))
            }
            (Mark::Given(_), None) => "Staff gave this mark.".to_owned(),
            (Mark::Computed(_), _) => String::new(),
        };
        told.summary = format!("{} {remark}", told.summary).trim().to_owned();
        Section {
            name: &part.name,
            points: mark.points(),
            most: part.most_points(),
            is_hidden: part.is_hidden,
            ..told
        }
    }

    fn saying(summary: &str) -> Section<'a> {
        Section {
            summary: summary.to_owned(),
            ..Section::default()
        }
    }

    fn of_tests(tested: &'a TestResults, hidden: &[String], points: f64) -> Section<'a> {
        let is_hidden = |test: &&TestResult| hidden.iter().any(|steps| covers(steps, &test.name));
        let (hidden, shown): (Vec<_>, Vec<_>) = tested.tests.iter().partition(is_hidden);
        let passed =
            |tests: &[&TestResult]| tests.iter().filter(|test| test.failure.is_none()).count();
        let failure = |test: &&TestResult| {
            Some(ShownFailure {
                title: format!(
                    "{}: {}",
                    text::printable(&test.name),
                    test.failure.as_ref()?
                ),
                text: test.explanation.clone(),
                command: Some(&tested.command),
                input: Some(text::printable_lines(test.input.trim_end())),
            })
        };
        let all = text::count(tested.tests.len(), "test");
        Section {
            summary: match shown.len() {
                0 => "All its tests are hidden.".to_owned(),
                count => format!(
                    "Passed {} of {}.",
                    passed(&shown),
                    text::count(count, "test")
                ),
            },
            scheme: Some(format!(
                "Its {} points are shared equally among {all}.",
                format_points(points)
            )),
            hidden_tests: (!hidden.is_empty()).then(|| HiddenTests {
                passed: passed(&hidden),
                count: hidden.len(),
                among: tested.tests.len(),
            }),
            failures: shown.iter().filter_map(failure).collect(),
            ..Section::default()
        }
    }

    fn of_games(played: &'a GameResults, steps: &Steps, is_league: bool) -> Section<'a> {
        let mut sentences = Vec::new();
        if played.never_moved() {
            let games = text::count(played.results.games(), "game");
            sentences.push(format!(
                "Made no legal move in {games}, and so earns nothing."
            ));
        } else if let Some(place) = &played.place {
            let provisional = if place.is_provisional {
                ", for now"
            } else {
                ""
            };
            let count = place.figures.len();
            sentences.push(format!(
                "Position {} of {count}{provisional}.",
                place.position
            ));
            sentences.push(results(played));
            sentences.extend(next_place(played, place, steps));
        } else {
            sentences.push(results(played));
            let next = steps.next(played.figure().unwrap_or(f64::MIN));
            sentences.extend(next.map(|step| {
                let measure = measure(played.is_by_points, step.figure);
                format!("A {measure} would earn {}.", step.points)
            }));
        }
        if played.rivals_forfeits > 0 {
            let games = text::count(played.rivals_forfeits, "game");
            sentences.push(format!("A rival forfeited in {games}."));
        }
        sentences.extend(
            played
                .remark
                .iter()
                .map(|remark| format!("Note: {remark}.")),
        );
        if played.private_games > 0 {
            let games = text::count(played.private_games, "game");
            sentences.push(format!(
                "Private variants count but are not shown: it had {games} of them."
            ));
        }
        let failure =
            |fault: &ExplainedFault| ShownFailure::plain(&fault.title, fault.text.clone());
        Section {
            summary: sentences.join(" "),
            figure: played
                .figure()
                .filter(|_| !is_league && !played.never_moved()),
            scheme: Some(scheme(played, steps, is_league)),
            failures: played.faults.iter().map(failure).collect(),
            rivals: &played.rivals,
            games: &played.games,
            page: played.page.as_deref(),
            ..Section::default()
        }
    }

    pub fn hidden_summary(&self) -> Option<String> {
        let HiddenTests { passed, count, .. } = self.hidden_tests?;
        Some(format!(
            "Passed {passed} of {}.",
            text::count(count, "hidden test")
        ))
    }

    /// Returns the results against each rival and the failures, as text. Each begins with a line
    /// break.
    pub fn details(&self) -> String {
        let mut text = String::new();
        if self.rivals.len() > 1 {
            for (rival, results) in self.rivals {
                text += &format!("\nagainst {rival}: {}", counts(results));
            }
        }
        for failure in &self.failures {
            let mut body = failure.text.clone();
            if let (Some(command), Some(input)) = (failure.command, &failure.input) {
                body += &format!(
                    "\nthe command: {command}\nits input: {}",
                    text::clip(input, 1000)
                );
            }
            text += &format!("\n{}\n    {}", failure.title, body.replace('\n', "\n    "));
        }
        text
    }
}

impl ShownFailure<'_> {
    fn plain(title: &str, text: String) -> Self {
        ShownFailure {
            title: title.to_owned(),
            text,
            command: None,
            input: None,
        }
    }
}

fn counts(
    WinsAndLosses {
        wins,
        draws,
        losses,
    }: &WinsAndLosses,
) -> String {
    format!("{wins} won, {draws} drawn, {losses} lost")
}

/// Returns a text such as `score of 0.7`.
fn measure(is_by_points: bool, figure: f64) -> String {
    let name = if is_by_points { "mean" } else { "score" };
    format!("{name} of {figure}")
}

/// Returns the figure that counts, and then the games.
fn results(played: &GameResults) -> String {
    let games = text::count(played.results.games(), "game");
    let counts = counts(&played.results);
    match (played.is_by_points, played.figure()) {
        (false, _) => format!("Scored {:.3} in {games}: {counts}.", played.score),
        (true, Some(mean)) => {
            format!(
                "Made a mean of {mean} points in {games}. Points count here, and not wins: {counts}."
            )
        }
        (true, None) => {
            format!("Has no mean points, since none of its {games} was played to the end.")
        }
    }
}

/// Returns what the next better position earns, and the figure that took it.
fn next_place(played: &GameResults, place: &LeaguePlace, steps: &Steps) -> Option<String> {
    let earned = steps.points(place.position as f64);
    let mut better = (1..place.position).rev();
    let position = better.find(|&position| steps.points(position as f64) > earned)?;
    let points = format_points(steps.points(position as f64));
    Some(match place.figures[position - 1] {
        Some(needed) => {
            let needed = measure(played.is_by_points, needed);
            format!("Position {position} would earn {points}, and took a {needed}.")
        }
        None => format!("Position {position} would earn {points}."),
    })
}

/// Returns a part's steps, in words.
fn scheme(played: &GameResults, steps: &Steps, is_league: bool) -> String {
    let mut told = Vec::new();
    for step in steps.all().iter().take(12) {
        told.push(if is_league {
            format!("{} for position {} or better", step.points, step.figure)
        } else {
            format!(
                "{} from a {}",
                step.points,
                measure(played.is_by_points, step.figure)
            )
        });
    }
    let rest = if steps.all().len() > told.len() {
        ", and so on"
    } else {
        ""
    };
    let line = if steps.is_linear() {
        ", rising in a straight line between"
    } else {
        ""
    };
    let meaning = if played.is_by_points {
        "A forfeit counts as the lowest score, and never as more than 0."
    } else {
        "A score is the share of rivals beaten, and a draw counts half."
    };
    format!("Points: {}{rest}{line}. {meaning}", told.join(", "))
}
