//! Refuses the replies that a plugin game need not see.

use serde_json::{Value, json};
use xadmin_game::Violation;

use crate::game::{Request, same_value};
use crate::text;

/// The most that one move may hold. This and the next two keep a game's line of the record within
/// what a reader accepts.
const MAX_MOVE_BYTES: usize = 64 << 10;
const MAX_GAME_BYTES: usize = 48 << 20;
const MAX_MOVE_DEPTH: usize = 32;
const SHOWN_LEGAL_CHARACTERS: usize = 2000;

/// The checks on one game's replies.
pub struct Vetting {
    /// By seat, how many more bytes of moves it may make in this game.
    allowances: Vec<usize>,
}

impl Vetting {
    pub fn new(seats: usize) -> Vetting {
        Vetting {
            allowances: vec![MAX_GAME_BYTES / seats.max(1); seats],
        }
    }

    /// Gives the move's place among the legal ones, if they are listed.
    pub fn vet(&mut self, request: &Request, reply: &Value) -> Result<Option<usize>, Violation> {
        let informs = request.call.informs();
        let index = match request.call.legal.as_deref() {
            _ if informs && reply != "void" => {
                let reason = format!(r#"the reply must be "void", not {}"#, text::show(reply));
                return Err(Violation::Malformed(reason));
            }
            Some(legal) if !informs => Some(place_among(legal, reply)?),
            _ => None,
        };
        let bytes = reply.to_string().len();
        let allowance = &mut self.allowances[request.seat];
        let excess = if depth(reply) > MAX_MOVE_DEPTH {
            format!("is nested more than {MAX_MOVE_DEPTH} deep")
        } else if bytes > MAX_MOVE_BYTES {
            format!("is over the limit of {} KB", MAX_MOVE_BYTES >> 10)
        } else if bytes > *allowance {
            format!(
                "takes its moves past their share of {} MB",
                MAX_GAME_BYTES >> 20
            )
        } else {
            *allowance -= bytes;
            return Ok(index);
        };
        Err(Violation::Malformed(format!("the reply {excess}")))
    }
}

fn place_among(legal: &[Value], reply: &Value) -> Result<usize, Violation> {
    legal
        .iter()
        .position(|listed| same_value(listed, reply))
        .ok_or_else(|| {
            let legal = text::clip(&json!(legal).to_string(), SHOWN_LEGAL_CHARACTERS);
            let reply = text::show(reply);
            Violation::Illegal(format!("{reply} is not among the legal moves: {legal}"))
        })
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
