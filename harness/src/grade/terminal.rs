//! Graded tests in words, in colour where the terminal and `NO_COLOR` allow.

use std::io::{self, Write};

use console::Style;
use indicatif::ProgressBar;

use super::bless::Blessing;
use super::summary::{Graded, Shrunk, Size, Small, Summary};
use super::verdict::{Judgement, Verdict};
use crate::error::Result;
use crate::{report, text};

pub fn tell_of_skipped(files: &[String]) {
    for file in files {
        report::note(&format!("skipped {file}"));
    }
}

/// Tells of each test. Its words go to standard output, unless that is to hold JSON.
pub struct Narrator {
    pub wants_json: bool,
}

impl Narrator {
    /// Says nothing of a test that simply passed.
    pub fn test(&self, test: &Graded, bar: &ProgressBar) -> Result<()> {
        for (blessing, file) in test.blessed.written() {
            let what = match blessing {
                Blessing::Created => "created",
                Blessing::Updated => "updated",
            };
            let what = self.plain().green().apply_to(what);
            bar.suspend(|| self.say(&format!("{what} {}", text::printable(file))))?;
        }
        if test.judgement.passed() {
            return Ok(());
        }
        bar.suspend(|| self.failure(&test.name, &test.judgement))
    }

    pub(super) fn shrunk(&self, test: &str, shrunk: &Shrunk) -> Result<()> {
        let test = text::printable(test);
        match shrunk {
            Shrunk::Impossible { problem } => {
                self.say(&format!("{test} was not shrunk: {problem}\n"))
            }
            Shrunk::Written(small) => {
                self.say(&format!("{test} {}", progress(small)))?;
                self.failure(&small.name, &small.judgement)
            }
        }
    }

    /// Prints `3 tests: 2 passed, 1 wrong`, and then any JSON.
    pub fn conclude(&self, summary: &Summary) -> Result<()> {
        let counts = summary.counts.iter().filter(|(_, count)| *count > 0);
        let words = counts.map(|&(verdict, count)| {
            let words = match verdict {
                Verdict::BrokenTest => text::count(count, verdict.phrase()),
                _ => format!("{count} {}", verdict.phrase()),
            };
            self.coloured(verdict).apply_to(words).to_string()
        });
        let words = words.collect::<Vec<_>>().join(", ");
        self.say(&format!("{}: {words}", text::count(summary.total, "test")))?;
        if self.wants_json {
            report::print(&serde_json::json!(summary).to_string())?;
        }
        Ok(())
    }

    fn failure(&self, name: &str, judgement: &Judgement) -> Result<()> {
        let verdict = self
            .coloured(judgement.verdict)
            .apply_to(judgement.verdict.phrase());
        let name = self.plain().bold().apply_to(text::printable(name));
        let mut lines = format!("{name}: {verdict}: {}\n", judgement.message);
        for line in judgement.details.iter().chain(&judgement.staff_lines()) {
            let style = match line.get(..2) {
                Some("- ") => self.plain().red(),
                Some("+ ") => self.plain().green(),
                _ => self.plain(),
            };
            lines += &format!("    {}\n", style.apply_to(line));
        }
        self.say(&lines)
    }

    fn plain(&self) -> Style {
        if self.wants_json {
            Style::new().for_stderr()
        } else {
            Style::new()
        }
    }

    fn coloured(&self, verdict: Verdict) -> Style {
        match verdict {
            Verdict::Passed => self.plain().green(),
            Verdict::BrokenTest => self.plain().yellow(),
            _ => self.plain().red(),
        }
    }

    /// Prints a line. This does not use `report::tell`, which would escape our own colours.
    fn say(&self, words: &str) -> Result<()> {
        if !self.wants_json {
            return report::print(words);
        }
        let _ = writeln!(io::stderr(), "{words}");
        Ok(())
    }
}

/// Returns a text such as `shrank from 90 bytes to 4 bytes after 52 attempts`.
fn progress(small: &Small) -> String {
    let size = |size: Size| match size.players {
        Some(players) => format!(
            "{} ({})",
            text::count(players, "player"),
            text::count(size.bytes, "byte")
        ),
        None => text::count(size.bytes, "byte"),
    };
    let before = size(small.before);
    let after = size(small.after);
    let change = if before == after {
        format!("stayed at {before}")
    } else {
        format!("shrank from {before} to {after}")
    };
    let end = if small.finished {
        ""
    } else {
        ", when its time was up; see --shrink-budget"
    };
    format!(
        "{change} after {}{end}",
        text::count(small.tries, "attempt")
    )
}
