//! What passes between a game and the referee: calls, rulings on their replies, and an outcome.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

/// A place at the table, from 0, oldest player first.
pub type Seat = usize;

/// A game's `options` object.
pub type Options = Map<String, Value>;

/// A message to a player: `[name, [arguments]]` as one line of JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    name: Cow<'static, str>,
    text: String,
    informs: bool,
    /// The replies that the game accepts, if it lists them.
    pub legal: Option<Arc<[Value]>>,
    /// The arguments as the game's own objects, pickled, for a player that has an adapter.
    pub objects: Option<Arc<str>>,
}

/// A call that a game is waiting on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The seat that is asked.
    pub seat: Seat,
    /// In a game with sides, `seat` counts sides, and this is which of the side's players is asked.
    /// In any other game it is 0.
    pub member: usize,
    /// The turn, from 1; 0 for what comes before the first turn.
    pub turn: u32,
    /// What it is asked.
    pub call: Call,
}

/// What a game made of a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// The reply was played.
    Accepted,
    /// The reply was not played.
    Refused(Violation),
}

/// Why a reply was refused, in words that its author can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    /// It does not have the shape that the call asks for.
    Malformed(String),
    /// It is a move that the rules forbid. The text names the rule and the legal moves.
    Illegal(String),
}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Seats, best rank first. No rank is empty, and cheaters have none.
    pub ranks: Vec<Vec<Seat>>,
    /// By seat, in a game with victory conditions that was played to its end; else empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Goal>,
    /// By seat, in a game with scores that was played to its end; else empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<Number>,
}

/// A seat's victory condition, and whether it held at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// The condition's name.
    pub name: String,
    /// Whether it held.
    pub met: bool,
}

impl Call {
    /// Returns a call. `arguments` must serialise as a JSON array, as tuples and slices do.
    pub fn new(name: impl Into<Cow<'static, str>>, arguments: impl Serialize) -> Call {
        let name = name.into();
        let mut text = Vec::with_capacity(1024);
        serde_json::to_writer(&mut text, &(&name, arguments)).expect("arguments are plain data");
        let text = String::from_utf8(text).expect("JSON is UTF-8");
        Call {
            name,
            text,
            informs: false,
            legal: None,
            objects: None,
        }
    }

    /// Returns a call whose only reply is `"void"`.
    pub fn informing(name: impl Into<Cow<'static, str>>, arguments: impl Serialize) -> Call {
        Call {
            informs: true,
            legal: Some([Value::from("void")].into()),
            ..Call::new(name, arguments)
        }
    }

    /// Returns the call's name, such as `take-turn`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it only informs, so that its reply is no move.
    pub fn informs(&self) -> bool {
        self.informs
    }

    /// Returns the whole line, with no line ending.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Ruling {
    /// Whether the reply was played.
    pub fn is_accepted(&self) -> bool {
        *self == Ruling::Accepted
    }
}

impl From<Result<(), Violation>> for Ruling {
    fn from(played: Result<(), Violation>) -> Ruling {
        match played {
            Ok(()) => Ruling::Accepted,
            Err(violation) => Ruling::Refused(violation),
        }
    }
}

impl Outcome {
    /// Returns the rank of a seat, from 0, the best. A cheater has none.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        self.ranks.iter().position(|rank| rank.contains(&seat))
    }

    /// Takes away a seat's rank, so that those below it move up.
    pub fn disqualify(&mut self, seat: Seat) {
        for rank in &mut self.ranks {
            rank.retain(|&other| other != seat);
        }
        self.ranks.retain(|rank| !rank.is_empty());
    }

    /// Ranks `seats` by their scores, the highest first.
    pub fn by_score(mut seats: Vec<Seat>, scores: Vec<Number>) -> Outcome {
        // Adding zero turns -0 into 0.
        let score = |seat: &Seat| scores[*seat].as_f64().unwrap_or_default() + 0.0;
        seats.sort_by(|one, other| score(other).total_cmp(&score(one)));
        let ranks = seats.chunk_by(|one, other| score(one) == score(other));
        Outcome {
            ranks: ranks.map(<[Seat]>::to_vec).collect(),
            goals: Vec::new(),
            scores,
        }
    }
}

/// Whether two moves are one: `0` is `0.0`, and the order of keys means nothing.
pub fn same_value(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len()
                && one
                    .iter()
                    .zip(other)
                    .all(|(mine, theirs)| same_value(mine, theirs))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_kept = |(key, mine)| {
                other
                    .get::<String>(key)
                    .is_some_and(|theirs| same_value(mine, theirs))
            };
            one.len() == other.len() && one.iter().all(is_kept)
        }
        _ => one == other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn moves_are_compared_as_json_values() {
        let one = json!({"a": [1], "b": 0});
        let other = json!({"b": -0.0, "a": [1.0]});
        assert!(same_value(&one, &other));
        assert!(!same_value(&json!(1), &json!(true)));
        assert!(!same_value(&json!(u64::MAX), &json!(u64::MAX - 1)));
    }

    #[test]
    fn equal_scores_share_a_rank_and_cheaters_have_none() {
        let scores = serde_json::from_value(json!([0, 9, 2.5, -0.0])).unwrap();
        let outcome = Outcome::by_score(vec![0, 2, 3], scores);
        assert_eq!(outcome.ranks, [vec![2], vec![0, 3]]);
    }
}
