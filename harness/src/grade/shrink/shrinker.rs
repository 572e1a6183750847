//! Shrinks each failed test, and writes the small one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::reduce::{self, Property};
use super::trial::{Comparison, Disagreement, FailureSearch, Start};
use crate::error::Result;
use crate::grade::document::Document;
use crate::grade::grader::Grader;
use crate::grade::pairs::Pair;
use crate::grade::program::GradedProgram;
use crate::grade::summary::{Graded, Shrunk, Size, Small};
use crate::grade::terminal::Narrator;
use crate::grade::verdict::Verdict;
use crate::grade::{harness, names};
use crate::{report, save, text};

/// The settings of one command's shrinking.
pub struct Shrinker<'a> {
    pub grader: &'a Grader<'a>,
    /// A program that takes the oracle's place.
    pub reference: Option<&'a GradedProgram<'a>>,
    /// Where the small tests go.
    pub folder: &'a Path,
    /// How long each test's search may take.
    pub time: Duration,
    pub jobs: usize,
}

impl Shrinker<'_> {
    /// Shrinks each test that failed. `tests` are in the order of `pairs`.
    pub fn run(&self, pairs: &[Pair], tests: &mut [Graded], narrator: &Narrator) -> Result<()> {
        let can_shrink = |test: &Graded| {
            !test.judgement.passed() && test.judgement.verdict != Verdict::BrokenTest
        };
        let all = pairs.iter().zip(tests);
        let failed: Vec<_> = all.filter(|(_, test)| can_shrink(test)).collect();
        let bar = report::progress_bar(Some(failed.len() as u64), "tests shrunk");
        for (pair, test) in failed {
            let shrunk = self.shrink(pair)?;
            bar.inc(1);
            bar.suspend(|| narrator.shrunk(&test.name, test.shrunk.insert(shrunk)))?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn shrink(&self, pair: &Pair) -> Result<Shrunk> {
        let impossible = |why: &str| {
            let problem = text::printable(why);
            Ok(Shrunk::Impossible { problem })
        };
        let (written, expected) = match (pair.read_input(), pair.read_expected()) {
            (Ok(written), Ok(expected)) => (written, expected),
            (Err(broken), _) | (_, Err(broken)) => return impossible(&broken.message),
        };
        let input = Document::of_parts(pair.form, written.parts());
        let bench = Comparison {
            grader: self.grader,
            reference: self.reference,
            jobs: self.jobs,
            pair,
            harness: self.grader.harness_of(pair, &input, Some(&expected)),
            may_be_silent: expected.is_empty(),
            deadline: self.grader.deadline,
        };
        let mut trial = match FailureSearch::begin(bench, &written, &input, self.deadline())? {
            Start::Fails(trial) => *trial,
            Start::Impossible(why) => return impossible(&why),
        };
        let small = Document::of_parts(pair.form, reduce::reduce(input.parts(), &mut trial)?);
        let tries = trial.tries();
        let finished = !trial.is_out_of_time();
        let Disagreement {
            expected,
            mut judgement,
            ..
        } = trial.into_failure();
        let new = self.place(pair, &small, &expected);
        save::write(&new.expected, &expected.as_saved())?;
        save::write(&new.input, &small.text)?;
        judgement.explain([format!(
            "its input: {}",
            text::clip(small.text.replace('\n', " ").trim(), 1000)
        )]);
        // A path in the input may have led from the folder of the original.
        if self.reference.is_none()
            && let Err(refusal) = self
                .grader
                .own_answer(&new, &small, Some(&expected))?
                .output
            && refusal.verdict == Verdict::BrokenTest
        {
            judgement.explain([format!(
                "xadmin cannot run it in its new folder: {}",
                refusal.message
            )]);
        }
        Ok(Shrunk::Written(Box::new(Small {
            name: new.name,
            before: size_of(&input),
            after: size_of(&small),
            tries,
            finished,
            judgement,
        })))
    }

    /// Returns the name of the original, or the first after it that holds no other test: `3`,
    /// `3-2`, `3-3`.
    fn place(&self, original: &Pair, input: &Document, expected: &Document) -> Pair {
        let file = Path::new(original.expected.file_name().unwrap_or_default());
        let stem = names::split(file).map_or(&b"test"[..], |name| name.stem);
        let numbered = |number: usize| {
            let ending = if number == 1 {
                String::new()
            } else {
                format!("-{number}")
            };
            let path = self.folder.join(names::join(stem, &ending));
            Pair::of(names::bytes(&path), original.form)
        };
        let is_free = |pair: &Pair| {
            let is_absent = |file: &&PathBuf| file.symlink_metadata().is_err();
            pair.files().iter().all(is_absent)
                || pair.texts() == Ok([input.text.clone(), expected.as_saved()])
        };
        (1..)
            .map(numbered)
            .find(is_free)
            .expect("some name is free")
    }

    fn deadline(&self) -> Instant {
        let own = Instant::now() + self.time;
        self.grader.deadline.map_or(own, |budget| budget.min(own))
    }
}

fn size_of(input: &Document) -> Size {
    Size {
        bytes: input.text.len(),
        players: harness::lists_players(input).then(|| harness::count_players(input)),
    }
}
