//! What a page shows of a plugin's position: the view, the legal moves, the scores and the drawing.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{HostedMatch, SHOWN_CHARACTERS};
use crate::error::{Bug, Result};
use crate::game::{Request, same_value};
use crate::text;

/// A page lists this many of a turn's legal moves.
const SHOWN_MOVES: usize = 100;
const MAX_NAME_CHARACTERS: usize = 80;

impl HostedMatch {
    pub(super) fn make_frame(&mut self) -> Result<Value> {
        let mut frame = Map::new();
        if let Some((request, shown)) = self.waiting.front().cloned() {
            let view = text::clip(&shown.to_string(), SHOWN_CHARACTERS);
            frame.insert("view".to_owned(), view.into());
            if let Some(legal) = &request.call.legal
                && !request.call.informs()
            {
                frame.insert("legal".to_owned(), self.listed_moves(&request, legal)?);
                frame.insert("legalCount".to_owned(), legal.len().into());
            }
        }
        if self.description.keeps_score {
            let scores = self
                .process
                .ask("scores_so_far", [(); 0])
                .and_then(|scores| self.read_scores(&scores));
            let scores = scores.map_err(|error| error.during(|| self.moment()))?;
            frame.insert("scoresSoFar".to_owned(), json!(scores));
        }
        if self.description.draws {
            let drawing = self
                .drawing()
                .map_err(|error| error.during(|| format!("drawing {}", self.moment())))?;
            // It is cut into lines and tags, so that a page can store only those that change.
            let pieces = drawing.split_inclusive(['\n', '>']);
            frame.insert("drawing".to_owned(), pieces.collect());
        }
        Ok(frame.into())
    }

    /// Returns the first legal moves, each as its text and then any name that the game gives it.
    fn listed_moves(&mut self, request: &Request, legal: &[Value]) -> Result<Value> {
        let shown = &legal[..legal.len().min(SHOWN_MOVES)];
        let mut names = self.names(request, shown)?.into_iter();
        let entry = |reply: &Value| -> Value {
            [text::show(reply)]
                .into_iter()
                .chain(names.next())
                .collect()
        };
        Ok(shown.iter().map(entry).collect())
    }

    fn drawing(&mut self) -> Result<String> {
        match self.process.ask("draw", [(); 0])? {
            Value::String(drawing) => Ok(drawing),
            other => {
                let why = format!("its drawing is {}, not a string", text::show(&other));
                Err(self.process.blame(Bug::BadReply, "draw", why))
            }
        }
    }

    /// Returns what the game calls each of these replies, or nothing if it names no moves.
    pub(super) fn names(&mut self, request: &Request, replies: &[Value]) -> Result<Vec<String>> {
        if !self.description.names_moves {
            return Ok(Vec::new());
        }
        let legal = request.call.legal.as_deref().unwrap_or_default();
        let with_index = |reply| {
            (
                reply,
                legal.iter().position(|listed| same_value(listed, reply)),
            )
        };
        let moves: Vec<_> = replies.iter().map(with_index).collect();
        let answer = self.process.ask("names", (self.own_seat(request), moves));
        let answer =
            answer.map_err(|error| error.during(|| format!("naming moves {}", self.moment())))?;
        match Vec::<String>::deserialize(&answer) {
            Ok(names) if names.len() == replies.len() => Ok(names
                .iter()
                .map(|name| text::clip(name, MAX_NAME_CHARACTERS))
                .collect()),
            _ => Err(self.process.misspoke("names", &answer)),
        }
    }
}
