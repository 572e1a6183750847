//! A fest's result, as JSON, a table and CSV.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Results;
use crate::error::Result;
use crate::grade::{Judgement, Verdict};
use crate::report::{Align, Grid, spreadsheet};
use crate::text;

#[derive(Debug, Serialize)]
pub struct Standings {
    /// Valid tests, with duplicates counted once.
    pub tests: usize,
    pub teams: Vec<Standing>,
    /// `matrix[p][t]` is how many of team `t`'s tests team `p`'s program passed.
    pub matrix: Vec<Vec<usize>>,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    pub name: String,
    /// Why it has no program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub passed: usize,
    pub pass_rate: f64,
    pub valid_tests: usize,
    /// How many rivals' programs failed at least one of its tests.
    pub caught: usize,
    pub rejected: Vec<Entry>,
    pub failed: Vec<Entry>,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub test: String,
    pub verdict: Verdict,
    pub message: String,
}

impl Results<'_> {
    pub fn standings(&self) -> Standings {
        let teams = || 0..self.teams.len();
        let passed =
            |team: usize, test: usize| self.runs[team].get(test).is_some_and(Judgement::passed);
        let cell = |team, author| {
            self.tests_by(author)
                .filter(|&test| passed(team, test))
                .count()
        };
        let row = |team| teams().map(|author| cell(team, author)).collect();
        Standings {
            tests: self.vetted.tests.len(),
            teams: teams().map(|team| self.standing(team)).collect(),
            matrix: teams().map(row).collect(),
        }
    }

    pub(super) fn standing(&self, team: usize) -> Standing {
        let entry = |test: &str, why: &Judgement| Entry {
            test: test.to_owned(),
            verdict: why.verdict,
            message: why.message.clone(),
        };
        let rejections = self.vetted.rejections.iter().filter(|it| it.author == team);
        let runs = self.vetted.tests.iter().zip(&self.runs[team]);
        let failures = runs.filter(|(_, judgement)| !judgement.passed());
        let passed = self.runs[team].iter().filter(|it| it.passed()).count();
        let rate = passed as f64 / self.vetted.tests.len().max(1) as f64;
        let victims = self
            .tests_by(team)
            .flat_map(|test| self.victims(team, test));
        Standing {
            name: self.teams[team].name.clone(),
            problem: self.teams[team].program.clone().err(),
            passed,
            pass_rate: (rate * 1e4).round() / 1e4,
            valid_tests: self.tests_by(team).count(),
            caught: victims.collect::<BTreeSet<_>>().len(),
            rejected: rejections.map(|it| entry(&it.name, &it.why)).collect(),
            failed: failures.map(|(test, why)| entry(&test.name, why)).collect(),
        }
    }
}

impl Standings {
    /// Columns go by number, so that a whole class fits.
    pub fn table(&self) -> String {
        let numbers: Vec<_> = (1..=self.teams.len()).map(|it| it.to_string()).collect();
        let figures = ["passed", "rate", "tests", "rejected", "caught"].into_iter();
        let figures = figures.chain(numbers.iter().map(String::as_str));
        let labels = [("#", Align::Right), ("team", Align::Left)].into_iter();
        let mut grid = Grid::new(labels.chain(figures.map(|it| (it, Align::Right))));
        for ((team, row), number) in self.teams.iter().zip(&self.matrix).zip(&numbers) {
            let own = [
                number.clone(),
                team.name.clone(),
                format!("{}/{}", team.passed, self.tests),
                format!("{:.1}%", team.pass_rate * 100.0),
                team.valid_tests.to_string(),
                team.rejected.len().to_string(),
                team.caught.to_string(),
            ];
            let cell = |(passed, author): (&usize, &Standing)| match author.valid_tests {
                0 => "-".to_owned(),
                tests => format!("{passed}/{tests}"),
            };
            grid.row(own.into_iter().chain(row.iter().zip(&self.teams).map(cell)));
        }
        let key = "Column N is how many of team N's tests the row's program passed.";
        format!("{}\n\n{key}", grid.render())
    }

    /// Cells are plain counts, for a spreadsheet would take `3/4` for a date.
    pub fn csv(&self) -> Result<String> {
        let headings = "team passed total pass_rate valid_tests rejected_tests caught".split(' ');
        let authors =
            (self.teams.iter()).map(|it| format!("tests of {}", text::printable(&it.name)));
        let mut rows = vec![
            headings
                .map(str::to_owned)
                .chain(authors)
                .collect::<Vec<_>>(),
        ];
        for (team, row) in self.teams.iter().zip(&self.matrix) {
            let own = [
                text::printable(&team.name),
                team.passed.to_string(),
                self.tests.to_string(),
                team.pass_rate.to_string(),
                team.valid_tests.to_string(),
                team.rejected.len().to_string(),
                team.caught.to_string(),
            ];
            rows.push(
                own.into_iter()
                    .chain(row.iter().map(usize::to_string))
                    .collect(),
            );
        }
        spreadsheet(rows)
    }
}
