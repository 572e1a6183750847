//! A tournament's moves as a snapshot, a move a line, and the first at which two of them part.

use serde_json::{Value, json};

use super::compare::{excerpts, first_unequal};
use super::document::Document;
use super::verdict::{Judgement, Verdict};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::json::Json;
use crate::record::{Event, GameRecord, Plan, Step, retrace};
use crate::text;

const SHOWN_CHARACTERS: usize = 160;
const SHOWN_CALL_CHARACTERS: usize = 1000;

/// The moves of one tournament, gathered from its events.
#[derive(Default)]
pub struct Moves {
    lines: String,
    /// For each line, the call that it answers and any fault. These explain, and are not compared.
    backgrounds: Vec<String>,
    /// Why there can be no snapshot.
    obstacle: Option<String>,
}

impl Moves {
    pub fn add(&mut self, plan: &Plan, game: &Game, event: &Event) -> Result<()> {
        let (Event::Game(record), None) = (event, &self.obstacle) else {
            return Ok(());
        };
        let retraced = retrace(game, record, |_, step| {
            self.add_step(plan, record, step);
            Ok(())
        });
        self.obstacle = match retraced {
            Err(Error::Input(_)) => Some(format!(
                "its moves cannot be compared, for game {} does not repeat from its seed",
                record.number
            )),
            Err(other) => return Err(other),
            Ok(_) => (self.lines.len() as u64 > text::MAX_INPUT_BYTES)
                .then(|| "its moves are over the limit of 16 MB; play fewer games".to_owned()),
        };
        Ok(())
    }

    fn add_step(
        &mut self,
        plan: &Plan,
        record: &GameRecord,
        Step {
            request, result, ..
        }: Step,
    ) {
        let mut line = json!({
            "game": record.number,
            "turn": request.turn,
            "player": plan.name(record.players[request.seat]),
            "call": request.call.name(),
        });
        let call = text::clip(request.call.text(), SHOWN_CALL_CHARACTERS);
        let mut background = format!("the call was {call}");
        match result {
            Ok(_) if request.call.informs() => return,
            Ok(reply) => line["reply"] = Value::clone(reply),
            Err(ejection) => {
                if let Some(reply) = &ejection.reply {
                    line["reply"] = reply.clone();
                }
                line["ejected"] = json!(ejection.fault.kind);
                background += &format!("\nit {}", text::describe_fault(&ejection.fault));
            }
        }
        self.lines += &format!("{line}\n");
        self.backgrounds.push(background);
    }

    pub fn snapshot(&self) -> Result<Document, String> {
        match &self.obstacle {
            Some(obstacle) => Err(obstacle.clone()),
            None => Document::parse(self.lines.clone()),
        }
    }

    /// Judges a tournament's moves. `result` is the judgement of the result alone. A changed move
    /// is its cause, so that leads.
    pub fn judge(&self, expected: &Document, result: Judgement) -> Judgement {
        let actual = match self.snapshot() {
            Ok(actual) => actual.values,
            Err(why) => return Verdict::BrokenTest.because(why),
        };
        let Some(index) = first_unequal(&expected.values, &actual) else {
            return result;
        };
        let mut judgement = Verdict::Wrong.because(format!(
            "the first move that differs: {}",
            contrast(expected.values.get(index), actual.get(index))
        ));
        judgement.explain(
            self.backgrounds
                .get(index)
                .iter()
                .flat_map(|background| background.lines()),
        );
        judgement.explain([if result.passed() {
            "the result is the same".to_owned()
        } else {
            format!("the result differs too: {}", result.message)
        }]);
        judgement.explain(result.details);
        judgement.difference = result.difference;
        judgement
    }
}

fn contrast(expected: Option<&Json>, actual: Option<&Json>) -> String {
    match (expected.map(told), actual.map(told)) {
        // They differ in some other key, or beyond what is shown.
        (Some(one), Some(other)) if one == other => {
            let sides = [expected, actual].map(|side| side.map(Json::to_string));
            let [expected, actual] = excerpts(sides).map(Option::unwrap_or_default);
            format!(
                "{}, gave the line {actual}, but the test expects {expected}",
                one.0
            )
        }
        (Some((due, expected)), Some((asked, actual))) if due == asked => {
            format!("{asked}, gave {actual}, but the test expects {expected}")
        }
        (expected, actual) => {
            let [expected, actual] = [expected, actual].map(|side| match side {
                Some((asked, answer)) => format!("{answer} from {asked}"),
                None => "no more moves".to_owned(),
            });
            format!("there came {actual}, but the test expects {expected}")
        }
    }
}

/// Returns who was asked and when, and what came of it. The line may be one that a user has edited.
fn told(line: &Json) -> (String, String) {
    let shown = |key| Some(text::clip(&line.get(key)?.to_string(), SHOWN_CHARACTERS));
    let [game, turn, player] =
        ["game", "turn", "player"].map(|key| shown(key).unwrap_or("?".into()));
    let reply = shown("reply").unwrap_or("no reply".to_owned());
    let answer = match line.get("ejected").and_then(Json::string) {
        Some(kind) => format!("{reply} (ejected: {})", text::clip(kind, SHOWN_CHARACTERS)),
        None => reply,
    };
    (format!("{player} in game {game}, turn {turn}"), answer)
}
