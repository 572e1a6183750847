//! A fest's result, as JSON, a table and CSV.

use serde::Serialize;

use super::{Author, FestResults};
use crate::error::Result;
use crate::grade::{Judgement, Verdict};
use crate::report::{Align, Grid, spreadsheet};
use crate::text;

/// The result of a whole fest.
#[derive(Debug, Serialize)]
pub struct FestStandings {
    /// Valid tests, with duplicates counted once.
    pub tests: usize,
    /// How many of them are the instructor's, if any are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staff_tests: Option<usize>,
    pub teams: Vec<TeamStanding>,
    /// `matrix[p][t]` is how many of team `t`'s tests team `p`'s program passed.
    pub matrix: Vec<Vec<usize>>,
}

/// One team's result.
#[derive(Debug, Serialize)]
pub struct TeamStanding {
    pub name: String,
    /// Why it has no program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub passed: usize,
    pub pass_rate: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staff_passed: Option<usize>,
    pub valid_tests: usize,
    /// How many rivals' programs failed one of its tests, but passed something.
    pub caught: usize,
    pub rejected: Vec<TestRemark>,
    pub failed: Vec<TestRemark>,
}

/// A test that was rejected or failed, and why.
#[derive(Debug, Serialize)]
pub struct TestRemark {
    pub test: String,
    pub verdict: Verdict,
    pub message: String,
}

impl FestResults<'_> {
    pub fn standings(&self) -> FestStandings {
        let teams = || 0..self.teams.len();
        let row = |team| {
            teams()
                .map(|author| self.passed(team, Author::Team(author)))
                .collect()
        };
        FestStandings {
            tests: self.vetted.tests.len(),
            staff_tests: self.staff_tests(),
            teams: teams().map(|team| self.standing(team)).collect(),
            matrix: teams().map(row).collect(),
        }
    }

    pub(super) fn staff_tests(&self) -> Option<usize> {
        Some(self.tests_by(Author::Staff).count()).filter(|&count| count > 0)
    }

    pub(super) fn standing(&self, team: usize) -> TeamStanding {
        let entry = |test: &str, why: &Judgement| TestRemark {
            test: test.to_owned(),
            verdict: why.verdict,
            message: why.message.clone(),
        };
        let rejections = self
            .vetted
            .rejections
            .iter()
            .filter(|rejection| rejection.author == team);
        let runs = self.vetted.tests.iter().zip(&self.runs[team]);
        let failures = runs.filter(|(_, judgement)| !judgement.passed());
        let passed = self.runs[team]
            .iter()
            .filter(|judgement| judgement.passed())
            .count();
        let rate = passed as f64 / self.vetted.tests.len().max(1) as f64;
        TeamStanding {
            name: self.teams[team].name.clone(),
            problem: self.teams[team].program.as_ref().err().cloned(),
            passed,
            pass_rate: (rate * 1e4).round() / 1e4,
            staff_passed: self.staff_tests().map(|_| self.passed(team, Author::Staff)),
            valid_tests: self.tests_by(Author::Team(team)).count(),
            caught: self.caught(team),
            rejected: rejections
                .map(|rejection| entry(&rejection.name, &rejection.why))
                .collect(),
            failed: failures.map(|(test, why)| entry(&test.name, why)).collect(),
        }
    }
}

impl FestStandings {
    /// Columns go by number, so that a whole class fits.
    pub fn table(&self) -> String {
        let numbers: Vec<_> = (1..=self.teams.len())
            .map(|number| number.to_string())
            .collect();
        let figures = ["passed", "rate", "tests", "rejected", "caught"].into_iter();
        let figures = figures
            .chain(self.staff_tests.map(|_| "staff"))
            .chain(numbers.iter().map(String::as_str));
        let labels = [("#", Align::Right), ("team", Align::Left)].into_iter();
        let mut grid = Grid::new(labels.chain(figures.map(|heading| (heading, Align::Right))));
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
            let cell = |(passed, author): (&usize, &TeamStanding)| match author.valid_tests {
                0 => "-".to_owned(),
                tests => format!("{passed}/{tests}"),
            };
            let staff = team.staff_passed.zip(self.staff_tests);
            let staff = staff.map(|(passed, tests)| format!("{passed}/{tests}"));
            grid.row(
                own.into_iter()
                    .chain(staff)
                    .chain(row.iter().zip(&self.teams).map(cell)),
            );
        }
        let key = "Column N is how many of team N's tests the row's program passed.";
        format!("{}\n\n{key}", grid.render())
    }

    /// Cells are plain counts, for a spreadsheet would take `3/4` for a date.
    pub fn csv(&self) -> Result<String> {
        let headings = "team passed total pass_rate valid_tests rejected_tests caught".split(' ');
        let authors = self
            .teams
            .iter()
            .map(|team| format!("tests of {}", text::printable(&team.name)));
        let mut rows = vec![
            headings
                .chain(
                    self.staff_tests
                        .into_iter()
                        .flat_map(|_| ["staff_passed", "staff_total"]),
                )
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
            let counts = team.staff_passed.iter().chain(&self.staff_tests).chain(row);
            rows.push(
                own.into_iter()
                    .chain(counts.map(usize::to_string))
                    .collect(),
            );
        }
        spreadsheet(rows)
    }
}
