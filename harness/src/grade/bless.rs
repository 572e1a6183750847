//! Writes what a sound run gave as what its test expects.

use std::path::Path;

use serde::Serialize;

use super::json::Document;
use super::moves::Moves;
use super::verdict::Answer;
use super::{Grader, Judgement, Pair, Verdict};
use crate::save;

/// What is to be written. A snapshot of moves that is there already is always kept up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bless {
    Outputs,
    MovesToo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blessing {
    Created,
    Updated,
}

/// What became of a test's files.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Blessed {
    #[serde(rename = "blessed", skip_serializing_if = "Option::is_none")]
    pub output: Option<Blessing>,
    #[serde(rename = "blessed_moves", skip_serializing_if = "Option::is_none")]
    pub moves: Option<Blessing>,
}

impl Grader<'_> {
    pub(super) fn bless(
        &self,
        pair: &Pair,
        input: &Document,
        old: Option<Document>,
        mut answer: Answer,
        blessed: &mut Blessed,
    ) -> Judgement {
        // A program does not say whether its strategies loaded, so the oracle tries them.
        if self.program.is_some() && answer.output.is_ok() {
            answer.doubt = self
                .second_opinion(pair, input)
                .and_then(|own| match own.output {
                    Err(late) if late.verdict == Verdict::TimedOut => Some(format!(
                        "cannot tell whether its strategies load: {}",
                        late.message
                    )),
                    _ => own.doubt,
                });
        }
        let is_silence_expected =
            input.values.is_empty() || old.as_ref().is_some_and(|it| it.values.is_empty());
        let mut refusal = match (answer.output, answer.doubt) {
            (Ok(output), None) if output.values.is_empty() && !is_silence_expected => {
                Verdict::InvalidOutput
                    .because("the output is empty; if that is right, write the empty file yourself")
            }
            // A failed write stops nothing, or files that other jobs had changed would go unlisted.
            (Ok(output), None) => match self.update(pair, old, &output, answer.moves, blessed) {
                Ok(()) => return Verdict::Passed.because(""),
                Err(why) => Verdict::BrokenTest.because(why),
            },
            (Ok(_), Some(doubt)) => Verdict::BrokenTest.because(doubt),
            (Err(failure), _) => failure,
        };
        refusal.message.insert_str(0, "not blessed: ");
        refusal.explain(answer.background);
        refusal
    }

    /// A file with which the test would pass is left as its author laid it out.
    fn update(
        &self,
        pair: &Pair,
        old: Option<Document>,
        output: &Document,
        moves: Option<Moves>,
        blessed: &mut Blessed,
    ) -> Result<(), String> {
        let moves = moves.as_ref().map(Moves::snapshot).transpose()?;
        if !old.is_some_and(|old| self.tolerance.accepts(&old.values, &output.values)) {
            blessed.output = Some(write(&pair.expected, output)?);
        }
        if let Some(moves) = moves
            && !pair
                .read_moves()
                .is_ok_and(|old| old.values == moves.values)
        {
            blessed.moves = Some(write(&pair.moves, &moves)?);
        }
        Ok(())
    }
}

fn write(path: &Path, document: &Document) -> Result<Blessing, String> {
    let blessing = match path.exists() {
        true if save::is_special(path) => {
            return Err(format!("{} is not a regular file", path.display()));
        }
        true => Blessing::Updated,
        false => Blessing::Created,
    };
    save::write(path, &document.as_saved()).map_err(|error| error.to_string())?;
    Ok(blessing)
}
