//! All that one student is told: as a page, as text, and as Gradescope's `results.json`.
//! What is hidden is left out once, here, before any of them is made.

use std::time::Duration;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::{Value, json};

use super::assignment::{Kind, Part};
use super::exam::covers;
use super::outcome::{Lesson, Outcome, Played, ShownGame, Test};
use super::sheet::{figure, rounded};
use crate::class::Student;
use crate::error::{Blame, Result};
use crate::{grade, observer, save, text};

#[derive(Serialize)]
pub struct Feedback<'a> {
    id: &'a str,
    name: &'a str,
    late: bool,
    points: f64,
    most: f64,
    parts: Vec<Section<'a>>,
}

#[derive(Default, Serialize)]
struct Section<'a> {
    name: &'a str,
    points: f64,
    most: f64,
    is_hidden: bool,
    summary: String,
    /// How many of its hidden tests were passed, how many it has, and how many tests in all.
    hidden_tests: Option<[usize; 3]>,
    /// Of a gauntlet.
    score: Option<f64>,
    lessons: Vec<Lesson>,
    games: &'a [ShownGame],
    page: Option<&'a str>,
}

impl<'a> Feedback<'a> {
    pub(super) fn new(
        student: &'a Student,
        late: bool,
        parts: &[&'a Part],
        outcomes: &'a [Outcome],
    ) -> Feedback<'a> {
        let parts = Vec::from_iter(
            parts
                .iter()
                .zip(outcomes)
                .map(|(part, it)| Section::new(part, it)),
        );
        Feedback {
            id: &student.id,
            name: &student.name,
            late,
            points: rounded(parts.iter().map(|it| it.points).sum()),
            most: rounded(parts.iter().map(|it| it.most).sum()),
            parts,
        }
    }

    pub fn file_name(&self) -> String {
        save::file_name(self.id, "html")
    }

    /// `notes` are about the machine, and are said wherever marks are read.
    pub fn page(&self, notes: &[String]) -> Result<String> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_global("style", observer::STYLE);
        templates.add_global("notes", notes.to_vec());
        templates.add_filter("figure", figure);
        // The ending `.html` turns escaping on.
        let page =
            templates.render_named_str("feedback.html", include_str!("feedback.html"), Serde(self));
        page.blame_machine("cannot make a feedback page")
    }

    pub fn text(&self) -> String {
        let out_of = |points, most| format!("{} of {}", figure(points), figure(most));
        let part = |it: &Section| {
            let hidden = it
                .hidden_summary()
                .map(|it| format!(" {it}"))
                .unwrap_or_default();
            let heading = format!(
                "{}: {}. {}{hidden}",
                it.name,
                out_of(it.points, it.most),
                it.summary
            );
            heading + &it.explanations().replace('\n', "\n    ") + "\n\n"
        };
        let parts = String::from_iter(self.parts.iter().map(part));
        text::printable_lines(&format!("{parts}total: {}", out_of(self.points, self.most)))
    }

    /// What is hidden counts in the score, and is shown only once marks are published.
    pub fn gradescope(&self, notes: &[String], time: Duration) -> String {
        let entry = |name: &str, [score, most]: [f64; 2], output: String, is_hidden: bool| {
            json!({
                "name": text::printable(name),
                "score": rounded(score),
                "max_score": rounded(most),
                "output": output,
                "visibility": if is_hidden { "after_published" } else { "visible" },
            })
        };
        let (mut tests, mut leaderboard) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let [passed, hidden, all] = part.hidden_tests.unwrap_or([0, 0, 1]);
            let [score, most] =
                [passed, hidden].map(|it| rounded(part.most * it as f64 / all as f64));
            let (shown, output) = (
                [part.points - score, part.most - most],
                part.summary.clone() + &part.explanations(),
            );
            tests.push(entry(part.name, shown, output, part.is_hidden));
            let name = format!("{} (hidden tests)", part.name);
            tests.extend(
                part.hidden_summary()
                    .map(|it| entry(&name, [score, most], it, true)),
            );
            leaderboard.extend(part.score.map(|it| json!({"name": part.name, "value": it})));
        }
        let results = json!({
            "score": self.points,
            "execution_time": time.as_secs_f64().ceil() as u64,
            "output": grade::footnotes(notes).trim_start(),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "tests": tests,
            "leaderboard": Value::from(leaderboard),
        });
        format!("{results:#}\n")
    }
}

impl<'a> Section<'a> {
    fn new(part: &'a Part, outcome: &'a Outcome) -> Section<'a> {
        let told = match (outcome, &part.kind) {
            _ if part.is_hidden => Section::saying("How this part went is hidden.".to_owned()),
            (Outcome::Absent(why), kind) => {
                let title = "Why".to_owned();
                let text = text::printable_lines(why);
                Section {
                    lessons: vec![Lesson { title, text }],
                    score: matches!(kind, Kind::Gauntlet(_)).then_some(0.0),
                    ..Section::saying("There was nothing to run.".to_owned())
                }
            }
            (Outcome::Tested(tests), Kind::Tests(rules)) => Section::of_tests(tests, &rules.hidden),
            (Outcome::Tested(tests), _) => Section::of_tests(tests, &[]),
            (Outcome::Played(played), Kind::Gauntlet(games)) if !played.never_played() => {
                let mut section = Section::of_games(played);
                let earned = games.best(|step| played.score >= step);
                let better = games.marks.iter().filter(|(_, points)| *points > earned);
                if let Some((score, points)) = better.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    section.summary += &format!(" A score of {score} would earn {points}.");
                }
                section
            }
            (Outcome::Played(played), _) => Section::of_games(played),
        };
        Section {
            name: &part.name,
            points: outcome.points(part),
            most: part.most_points(),
            is_hidden: part.is_hidden,
            ..told
        }
    }

    fn saying(summary: String) -> Section<'a> {
        Section {
            summary,
            ..Section::default()
        }
    }

    fn of_tests(tests: &[Test], hidden: &[String]) -> Section<'a> {
        let is_hidden = |test: &&Test| hidden.iter().any(|steps| covers(steps, &test.name));
        let (hidden, shown): (Vec<_>, Vec<_>) = tests.iter().partition(is_hidden);
        let passed = |tests: &[&Test]| tests.iter().filter(|it| it.failure.is_none()).count();
        let lesson = |test: &&Test| {
            Some(Lesson {
                title: format!(
                    "{}: {}",
                    text::printable(&test.name),
                    test.failure.as_ref()?
                ),
                text: test.explanation.clone(),
            })
        };
        Section {
            hidden_tests: (!hidden.is_empty())
                .then(|| [passed(&hidden), hidden.len(), tests.len()]),
            lessons: shown.iter().filter_map(lesson).collect(),
            ..Section::saying(match shown.len() {
                0 => "All its tests are hidden.".to_owned(),
                all => format!("Passed {} of {}.", passed(&shown), text::count(all, "test")),
            })
        }
    }

    fn of_games(played: &'a Played) -> Section<'a> {
        let [wins, draws, losses] = played.results;
        let games = text::count(wins + draws + losses, "game");
        let position = played
            .position
            .map(|[own, all]| format!("Position {own} of {all}. "));
        let remark = played.remark.as_ref().map(|it| format!(" Note: {it}."));
        let score = if played.never_played() {
            0.0
        } else {
            played.score
        };
        let summary = match played.never_played() {
            true => format!("Made no legal move in {games}, and so earns nothing."),
            false => format!(
                "{}Scored {score:.3} in {games}: {wins} won, {draws} drawn, {losses} lost.",
                position.unwrap_or_default(),
            ),
        } + &remark.unwrap_or_default();
        Section {
            score: played.position.is_none().then_some(score),
            lessons: played.lessons.clone(),
            games: &played.games,
            page: played.page.as_deref(),
            ..Section::saying(summary)
        }
    }

    fn hidden_summary(&self) -> Option<String> {
        let [passed, hidden, _] = self.hidden_tests?;
        Some(format!(
            "Passed {passed} of {}.",
            text::count(hidden, "hidden test")
        ))
    }

    /// Each begins with a line break.
    fn explanations(&self) -> String {
        let told = |it: &Lesson| format!("\n{}\n    {}", it.title, it.text.replace('\n', "\n    "));
        self.lessons.iter().map(told).collect()
    }
}
