//! Turns a failed test into a small one that fails in the same way.

mod reduce;
mod trial;

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::json::Document;
use super::{Examinee, Graded, Grader, Judgement, Narrator, Pair, Verdict, harness, names};
use crate::error::Result;
use crate::{report, save, text};
use reduce::Judge;
use trial::{Failure, Trial};

pub struct Shrinker<'a> {
    pub grader: &'a Grader<'a>,
    /// A program that takes the oracle's place.
    pub reference: Option<&'a Examinee<'a>>,
    /// Where the small tests go.
    pub folder: &'a Path,
    /// For each test.
    pub time: Duration,
    pub jobs: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Shrunk {
    Written(Box<Small>),
    Impossible { problem: String },
}

/// A new test.
#[derive(Clone, Debug, Serialize)]
pub struct Small {
    pub name: String,
    pub before: Size,
    pub after: Size,
    /// How many inputs the search tried.
    pub tries: usize,
    /// Whether the search ended before its time was up.
    pub finished: bool,
    #[serde(flatten)]
    pub judgement: Judgement,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Size {
    /// In the fixed layout.
    pub bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
}

impl Shrinker<'_> {
    /// Shrinks each test that failed. `tests` are in the order of `pairs`.
    pub fn run(&self, pairs: &[Pair], tests: &mut [Graded], narrator: &Narrator) -> Result<()> {
        let failed = Vec::from_iter(pairs.iter().zip(tests).filter(|(_, it)| it.can_shrink()));
        let bar = report::progress_bar(Some(failed.len() as u64), "tests shrunk");
        for (pair, test) in failed {
            let shrunk = match self.shrink(pair)? {
                Ok(small) => Shrunk::Written(Box::new(small)),
                Err(why) => Shrunk::Impossible {
                    problem: text::printable(&why),
                },
            };
            bar.inc(1);
            bar.suspend(|| narrator.shrunk(&test.name, test.shrunk.insert(shrunk)))?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn shrink(&self, pair: &Pair) -> Result<Result<Small, String>> {
        let (written, expected) = match (pair.read_input(), pair.read_expected()) {
            (Ok(written), Ok(expected)) => (written, expected),
            (Err(broken), _) | (_, Err(broken)) => return Ok(Err(broken.message)),
        };
        let input = Document::in_fixed_layout(written.values.clone());
        let mut trial = match Trial::begin(self, pair, &written, &input, &expected)? {
            Ok(trial) => trial,
            Err(why) => return Ok(Err(why)),
        };
        let small = Document::in_fixed_layout(reduce::reduce(input.values.clone(), &mut trial)?);
        let (tries, finished) = (trial.tries(), !trial.is_out_of_time());
        let Failure {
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
        Ok(Ok(Small {
            name: new.name,
            before: Size::of(&input),
            after: Size::of(&small),
            tries,
            finished,
            judgement,
        }))
    }

    /// The name of the original, or the first after it that holds no other test: `3`, `3-2`, `3-3`.
    fn place(&self, original: &Pair, input: &Document, expected: &Document) -> Pair {
        let file = Path::new(original.expected.file_name().unwrap_or_default());
        let stem = names::split(file).map_or(&b"test"[..], |(stem, _)| stem);
        let numbered = |number: usize| {
            let ending = if number == 1 {
                String::new()
            } else {
                format!("-{number}")
            };
            let path = self.folder.join(names::join(stem, &ending));
            Pair::of(path.as_os_str().as_bytes(), [None; 2])
        };
        let is_free = |pair: &Pair| {
            let files = [&pair.input, &pair.expected, &pair.moves];
            files.iter().all(|it| it.symlink_metadata().is_err())
                || pair
                    .texts()
                    .is_ok_and(|it| it == [input.text.clone(), expected.as_saved()])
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

impl Graded {
    fn can_shrink(&self) -> bool {
        !matches!(
            self.judgement.verdict,
            Verdict::Passed | Verdict::BrokenTest
        )
    }
}

impl Size {
    fn of(input: &Document) -> Size {
        Size {
            bytes: input.text.len(),
            players: harness::lists_players(input).then(|| harness::count_players(input)),
        }
    }
}
