//! One student's feedback as Gradescope's `results.json`.

use std::time::Duration;

use serde_json::{Value, json};

use super::feedback::{Feedback, HiddenTests};
use super::marks::rounded;
use crate::{grade, text};

/// Returns the text of the file. What is hidden counts in the score, and is shown only once marks
/// are published. What is held has no score.
pub fn gradescope_results(feedback: &Feedback, notes: &[String], time: Duration) -> String {
    let entry = |name: &str, score: Option<f64>, most: f64, output: String, is_hidden: bool| {
        let mut entry = json!({
            "name": text::printable(name),
            "score": score.map(rounded),
            "max_score": rounded(most),
            "output": output,
            "visibility": if is_hidden { "after_published" } else { "visible" },
        });
        drop_nulls(&mut entry);
        entry
    };
    let mut tests = Vec::new();
    let mut leaderboard = Vec::new();
    for part in &feedback.parts {
        let worth = |tests: usize, hidden: HiddenTests| {
            rounded(part.most * tests as f64 / hidden.among as f64)
        };
        let hidden_score = part
            .hidden_tests
            .map_or(0.0, |hidden| worth(hidden.passed, hidden));
        let hidden_most = part
            .hidden_tests
            .map_or(0.0, |hidden| worth(hidden.count, hidden));
        let score = part.points.map(|points| points - hidden_score);
        let output = part.summary.clone() + &part.details();
        tests.push(entry(
            part.name,
            score,
            part.most - hidden_most,
            output,
            part.is_hidden,
        ));
        if let Some(summary) = part.hidden_summary() {
            let name = format!("{} (hidden tests)", part.name);
            tests.push(entry(&name, Some(hidden_score), hidden_most, summary, true));
        }
        leaderboard.extend(
            part.figure
                .map(|value| json!({"name": part.name, "value": value})),
        );
    }
    let mut notes = notes.to_vec();
    if feedback.total.is_none() {
        notes.insert(
            0,
            "a part is held, so this is not your mark; please tell the course staff".into(),
        );
    }
    let mut results = json!({
        "score": feedback.total,
        "execution_time": time.as_secs_f64().ceil() as u64,
        "output": grade::footnotes(&notes).trim_start(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
        "leaderboard": leaderboard,
    });
    drop_nulls(&mut results);
    format!("{results:#}\n")
}

fn drop_nulls(object: &mut Value) {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
}
