//! What each team is told: how its program did, and what became of its tests.

use super::FestResults;
use crate::grade::{self, Document, Form, Judgement};
use crate::text;

const SHOWN_CHARACTERS: usize = 4000;

impl FestResults<'_> {
    /// Returns feedback in plain text, for the team at this index.
    pub fn feedback(&self, team: usize) -> String {
        let standing = self.standing(team);
        let tests = text::count(self.vetted.tests.len(), "valid test");
        let mut lines = vec![
            format!("Test fest feedback for {}", standing.name),
            String::new(),
            match &standing.problem {
                Some(problem) => format!("Your program was not run: {problem}."),
                None => format!("Your program passed {} of the {tests}.", standing.passed),
            },
            format!(
                "You wrote {} and {}, and caught {}.",
                text::count(standing.valid_tests, "valid test"),
                text::count(standing.rejected.len(), "rejected test"),
                text::count(standing.caught, "rival program"),
            ),
        ];
        if let (Some(passed), Some(tests)) = (standing.staff_passed, self.staff_tests()) {
            lines.push(format!(
                "Of the staff's {}, your program passed {passed}.",
                text::count(tests, "test")
            ));
        }
        let program = self.teams[team].unusual_program();
        lines.extend(
            program.map(|file| format!("The file that ran as your program is {}.", file.display())),
        );
        for skipped in &self.teams[team].skipped {
            lines.extend([String::new(), format!("Skipped {skipped}")]);
        }
        for rejection in self
            .vetted
            .rejections
            .iter()
            .filter(|rejection| rejection.author == team)
        {
            lines.extend(section("Rejected", &rejection.name, &rejection.why));
        }
        let runs = self.vetted.tests.iter().zip(&self.runs[team]);
        for (test, judgement) in runs.filter(|(_, judgement)| !judgement.passed()) {
            lines.extend(section("Failed", &test.name, judgement));
            if !judgement.details.is_empty() {
                lines.extend(test.story.iter().map(|line| format!("    {line}")));
            }
            if test.input.form == Form::Json && test.input.has_a_value_a_line() {
                lines.push(format!("    input: {}", one_line(&test.input)));
            } else {
                // Its line breaks may be what the program cannot read.
                let written = text::clip(&test.input.text, SHOWN_CHARACTERS);
                lines.push("    input, as it was written:".to_owned());
                lines.extend(written.lines().map(|line| format!("    | {line}")));
            }
            lines.push(format!("    expected: {}", one_line(&test.expected)));
        }
        lines
            .iter()
            .map(|line| text::printable(line) + "\n")
            .collect()
    }
}

fn section(what: &str, name: &str, judgement: &Judgement) -> Vec<String> {
    let heading = [
        String::new(),
        format!("{what} {name}: {}", judgement.headline()),
    ];
    let details = judgement.details.iter().map(|line| format!("    {line}"));
    heading.into_iter().chain(details).collect()
}

fn one_line(document: &Document) -> String {
    let values: Vec<String> = match document.form {
        Form::Json => document.values.iter().map(ToString::to_string).collect(),
        Form::Text => grade::words(&document.text).map(str::to_owned).collect(),
    };
    text::clip(&values.join(" "), SHOWN_CHARACTERS)
}
