//! Graded tests in words, in colour where the terminal and `NO_COLOR` allow.

use console::Style;

use super::{Blessing, Graded, Summary, Verdict};
use crate::text;

/// `plain` says which stream it is for. `None` if there is nothing to say.
pub fn describe(test: &Graded, plain: &Style) -> Option<String> {
    let (name, judgement) = (text::printable(&test.name), &test.judgement);
    if judgement.passed() {
        let what = match test.blessed? {
            Blessing::Created => "created",
            Blessing::Updated => "updated",
        };
        return Some(format!(
            "{} {name}-out.json",
            plain.clone().green().apply_to(what)
        ));
    }
    let verdict = coloured(judgement.verdict, plain).apply_to(judgement.verdict.phrase());
    let name = plain.clone().bold().apply_to(name);
    let mut lines = format!("{name}: {verdict}: {}\n", judgement.message);
    for line in &judgement.details {
        let style = match line.get(..2) {
            Some("- ") => plain.clone().red(),
            Some("+ ") => plain.clone().green(),
            _ => plain.clone(),
        };
        lines += &format!("    {}\n", style.apply_to(line));
    }
    Some(lines)
}

/// `3 tests: 2 passed, 1 wrong`.
pub fn totals(summary: &Summary, plain: &Style) -> String {
    let counts = summary.counts.iter().filter(|(_, count)| *count > 0);
    let words = counts.map(|&(verdict, count)| {
        let words = match verdict {
            Verdict::BrokenTest => text::count(count, verdict.phrase()),
            _ => format!("{count} {}", verdict.phrase()),
        };
        coloured(verdict, plain).apply_to(words).to_string()
    });
    let words = words.collect::<Vec<_>>().join(", ");
    format!("{}: {words}", text::count(summary.total, "test"))
}

fn coloured(verdict: Verdict, plain: &Style) -> Style {
    match verdict {
        Verdict::Passed => plain.clone().green(),
        Verdict::BrokenTest => plain.clone().yellow(),
        _ => plain.clone().red(),
    }
}
