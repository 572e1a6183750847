//! What a program, or the oracle, made of an input.

use super::document::Document;
use super::moves::Moves;
use super::verdict::Judgement;

/// The output for one input, or the failure that came in its place.
pub struct Answer {
    pub output: Result<Document, Judgement>,
    /// What helps to explain a failure: how the program ended, or the tournament's story.
    pub background: Vec<String>,
    /// Why the output must not be taken for the truth, such as a strategy that did not load.
    pub doubt: Option<String>,
    /// The moves of a tournament that the oracle played, if it was asked for them.
    pub moves: Option<Moves>,
}

impl Answer {
    pub fn plain(output: Result<Document, Judgement>) -> Answer {
        Answer {
            output,
            background: Vec::new(),
            doubt: None,
            moves: None,
        }
    }
}
