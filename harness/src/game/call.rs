//! What passes between a game and the referee. The like-named types of `xadmin-rules` are frozen,
//! and have no room for a plugin's call names, legal moves and scores.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use xadmin_rules::{Goal, Seat};

/// A message to a player: `[name, [arguments]]` as one line of JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    name: Cow<'static, str>,
    text: String,
    /// The replies that the game accepts, if it lists them.
    pub legal: Option<Arc<[Value]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub seat: Seat,
    /// From 1; 0 for what comes before the first turn.
    pub turn: u32,
    pub call: Call,
}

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

impl Call {
    /// `arguments` must serialise as a JSON array, as tuples and slices do.
    pub fn new(name: impl Into<Cow<'static, str>>, arguments: impl Serialize) -> Call {
        let name = name.into();
        let text = serde_json::to_string(&(&name, arguments)).expect("arguments are plain data");
        Call {
            name,
            text,
            legal: None,
        }
    }

    /// A call whose only reply is `"void"`.
    pub fn informing(name: impl Into<Cow<'static, str>>, arguments: impl Serialize) -> Call {
        Call {
            legal: Some([Value::from("void")].into()),
            ..Call::new(name, arguments)
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

impl From<xadmin_rules::Call> for Call {
    fn from(call: xadmin_rules::Call) -> Call {
        Call {
            name: call.name().into(),
            text: call.into_text(),
            legal: None,
        }
    }
}

impl Outcome {
    /// The rank of a seat, from 0, the best. A cheater has none.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        self.ranks.iter().position(|rank| rank.contains(&seat))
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
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| same_value(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_kept = |(key, a)| other.get::<String>(key).is_some_and(|b| same_value(a, b));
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
        let (one, other) = (json!({"a": [1], "b": 0}), json!({"b": -0.0, "a": [1.0]}));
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
