//! What the end of a program's run means, and which of its words to quote.

use super::document::{Document, Form};
use super::verdict::{CUT_SHORT, Judgement, Verdict};
use crate::process::{self, Finished, RunEnd};
use crate::text;

/// What lifts a graded program's memory cap.
pub const MEMORY_SETTING: &str = "grade's --memory, or a part's memory_mb,";
const SHOWN_LOG_LINES: usize = 12;

/// Judges a run of `who` that did not end well.
pub fn of(finished: &Finished, who: &str, output_mb: usize) -> Judgement {
    let mut judgement = match &finished.end {
        RunEnd::Ended(ending) => Verdict::Crashed.because(format!("{who} {ending}")),
        RunEnd::Exceeded(excess) => {
            Verdict::Crashed.because(format!("{who} {}", excess.describe(MEMORY_SETTING)))
        }
        RunEnd::Unstarted(cause) => Verdict::Crashed.because(cause),
        RunEnd::Overran(overrun) => Verdict::TimedOut.because(overrun.to_string()),
        RunEnd::Cancelled => Verdict::TimedOut.because(CUT_SHORT),
        RunEnd::Flooded => Verdict::InvalidOutput.because(format!(
            "{who} printed more than {output_mb} MB, and was stopped"
        )),
    };
    if judgement.verdict == Verdict::Crashed {
        let line = process::cause_line(complaint(finished));
        let cause = line.map_or(&*judgement.message, str::trim);
        judgement.cause = Some(text::printable(&text::clip(cause, 300)));
    }
    judgement
}

/// Returns what a program said of its failure. Only one that ended by itself, or never started, can
/// have.
pub fn complaint(finished: &Finished) -> &str {
    match &finished.end {
        RunEnd::Ended(_) => &finished.log,
        RunEnd::Unstarted(cause) => cause,
        _ => "",
    }
}

pub fn read_output(form: Form, bytes: &[u8]) -> Result<Document, Judgement> {
    let kind = match form {
        Form::Json => "JSON",
        Form::Text => "text",
    };
    let invalid =
        |cause| Verdict::InvalidOutput.because(format!("the output is not {kind}: {cause}"));
    let text = str::from_utf8(bytes).map_err(|error| {
        let (before, after) = bytes.split_at(error.valid_up_to());
        let line = text::line_after(before);
        invalid(format!(
            "line {line}: the byte {:#04x} is not UTF-8",
            after[0]
        ))
    })?;
    Document::read(form, text.to_owned()).map_err(invalid)
}

pub fn start_of_output(finished: &Finished) -> Vec<String> {
    let printed = String::from_utf8_lossy(&finished.output);
    quote("the start of its output:", printed.lines().take(3))
}

/// Returns the last lines of its log, after the one with the cause if a long stack has followed
/// that.
pub fn end_of_log(finished: &Finished) -> Vec<String> {
    let lines: Vec<_> = finished.log.lines().map(str::trim_end).collect();
    let end = &lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..];
    let earlier = process::cause_line(&finished.log).filter(|cause| !end.contains(cause));
    let shown = earlier.into_iter().flat_map(|cause| [cause, "…"]);
    quote(
        "the end of its standard error:",
        shown.chain(end.iter().copied()),
    )
}

/// Returns the lines under a heading, or nothing if there are none.
fn quote<'a>(heading: &str, lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut lines: Vec<_> = lines
        .map(|line| format!("| {}", text::clip(line, 300)))
        .collect();
    if !lines.is_empty() {
        lines.insert(0, heading.to_owned());
    }
    lines
}
