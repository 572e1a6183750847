//! Writes what a sound run gave as what its test expects.

use std::path::Path;

use serde::Serialize;

use super::answer::Answer;
use super::document::Document;
use super::judge::Judge;
use super::moves::Moves;
use super::names;
use super::pairs::Pair;
use super::verdict::{Judgement, Verdict};
use crate::error::Result;
use crate::{save, text};

/// What is to be written. A snapshot of moves that is there already is always kept up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bless {
    Outputs,
    MovesToo,
}

/// What blessing did to one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blessing {
    Created,
    Updated,
}

/// What became of a test's files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Blessed {
    #[serde(rename = "blessed", skip_serializing_if = "Option::is_none")]
    output: Option<Blessing>,
    #[serde(rename = "blessed_moves", skip_serializing_if = "Option::is_none")]
    moves: Option<Blessing>,
    /// The paths of those two files.
    #[serde(skip)]
    files: [String; 2],
}

impl Blessed {
    /// Returns each file that was written, with its path.
    pub fn written(&self) -> impl Iterator<Item = (Blessing, &String)> {
        let both = [self.output, self.moves].into_iter().zip(&self.files);
        both.filter_map(|(blessing, file)| Some((blessing?, file)))
    }

    /// Writes the answer in place of the `old` one, unless that would be unsound. A file with which
    /// the test would pass is left as its author laid it out.
    pub(super) fn bless(
        &mut self,
        judge: Judge,
        pair: &Pair,
        input: &Document,
        old: Option<Document>,
        answer: Answer,
    ) -> Result<Judgement> {
        let refuse = |mut refusal: Judgement| {
            refusal.message.insert_str(0, "not blessed: ");
            refusal.explain(&answer.background);
            Ok(refusal)
        };
        let output = match (&answer.output, &answer.doubt) {
            (Ok(output), None) => output,
            (Ok(_), Some(doubt)) => return refuse(Verdict::BrokenTest.because(doubt)),
            (Err(failure), _) => return refuse(failure.clone()),
        };
        let is_silence_expected = input.is_empty() || old.as_ref().is_some_and(Document::is_empty);
        if output.is_empty() && !is_silence_expected {
            let why = "the output is empty; if that is right, write the empty file yourself";
            return refuse(Verdict::InvalidOutput.because(why));
        }
        let passes_already = match &old {
            Some(old) => judge.compare(input, old, output, "the program")?.passed(),
            None => false,
        };
        if !passes_already {
            // A checker may reject an output whatever the answer is, and it is then no answer.
            let against_itself = judge.compare(input, output, output, "the program")?;
            if !against_itself.passed() {
                return refuse(against_itself);
            }
        }
        // A failed write stops nothing, or files that other jobs had changed would go unlisted.
        let new = (!passes_already).then_some(output);
        match self.update(pair, new, answer.moves.as_ref()) {
            Ok(()) => Ok(Verdict::Passed.because("")),
            Err(why) => refuse(Verdict::BrokenTest.because(why)),
        }
    }

    fn update(
        &mut self,
        pair: &Pair,
        output: Option<&Document>,
        moves: Option<&Moves>,
    ) -> Result<(), String> {
        let moves = moves.map(Moves::snapshot).transpose()?;
        self.files = [&pair.expected, &pair.moves].map(|file| text::name_of(names::bytes(file)));
        if let Some(output) = output {
            self.output = Some(write(&pair.expected, output)?);
        }
        if let Some(moves) = moves
            && !pair
                .read_moves()
                .is_ok_and(|old| old.values == moves.values)
        {
            self.moves = Some(write(&pair.moves, &moves)?);
        }
        Ok(())
    }
}

fn write(path: &Path, document: &Document) -> Result<Blessing, String> {
    if save::is_special(path) {
        return Err(format!("{} is not a regular file", path.display()));
    }
    let blessing = if path.exists() {
        Blessing::Updated
    } else {
        Blessing::Created
    };
    save::write(path, &document.as_saved()).map_err(|error| error.to_string())?;
    Ok(blessing)
}
