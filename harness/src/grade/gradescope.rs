//! Gradescope's `results.json`, as `grade` writes it.

use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use crate::text;

/// When a student sees a test on Gradescope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

/// The whole file.
pub struct ResultsFile {
    pub score: f64,
    /// Students always see this, so it must not tell how hidden tests went.
    pub output: String,
    pub tests: Vec<ListedTest>,
}

/// One test, as Gradescope lists it.
pub struct ListedTest {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
    pub passed: bool,
    pub output: String,
    pub visibility: Visibility,
}

impl ResultsFile {
    /// Returns the file's text. Every format is named, since the default one would render HTML.
    pub fn to_json(&self, notes: &[String], time: Duration) -> String {
        let output = self.output.clone() + &footnotes(notes);
        let results = json!({
            "score": (self.score * 1e6).round() / 1e6,
            "execution_time": time.as_secs_f64().ceil() as u64,
            "output": output.trim_start(),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "tests": self.tests.iter().map(ListedTest::to_json).collect::<Value>(),
        });
        format!("{results:#}\n")
    }
}

impl ListedTest {
    fn to_json(&self) -> Value {
        json!({
            "name": text::printable(&self.name),
            "name_format": "text",
            "score": self.score,
            "max_score": self.max_score,
            "status": if self.passed { "passed" } else { "failed" },
            "output": self.output,
            "output_format": "text",
            "visibility": self.visibility,
        })
    }
}

/// Returns lines to put after a report's own words. They carry warnings, such as a guard that the
/// sandbox lacks, which whoever reads the marks must see.
pub fn footnotes(notes: &[String]) -> String {
    notes
        .iter()
        .map(|note| format!("\nNote: {note}."))
        .collect()
}
