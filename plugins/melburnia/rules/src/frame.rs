//! A game as an observer draws it.
//!
//! ```text
//! {"rules": "handout" | "2018",
//!  "limit": 1023.0, "turns": 10,
//!  "turn": 3,                      from 1; once the game is over, its last
//!  "acting": seat | null,          null once it is over
//!  "columns": [five names],
//!  "rows": [{"seat", "turn", "values": [five numbers]}],     an opening row: seat null, turn 0
//!  "held": [{"seat", "turn", "values"}],     played in this turn, and not in the matrix
//!  "seats": [{"condition": "Linear",
//!             "column": 2,         an index into "columns"
//!             "forfeited": false,
//!             "met": false,        if the game ended now
//!             "nearness": 0.92,    from 0 to 1, and 1 only when it is met
//!             "measure": "r = 0.83, needs 0.9"}],
//!  "last": {"seat", "values"} | null}        the latest accepted row
//! ```

use serde_json::{Value, json};

use super::condition::{Extreme, MAX_MEAN, MIN_CORRELATION};
use super::table::Table;
use super::{Condition, LIMIT, Matrix, RuleSet, TURNS, Victory};

/// The most that an unmet condition shows, so that a full bar always means met.
const ALMOST: f64 = 0.95;

pub(super) fn frame(table: &Table) -> Value {
    let opening = table.rules.opening_rows().len();
    let rows = table.matrix.rows.iter().enumerate().map(|(place, values)| {
        let played = place.checked_sub(opening);
        let seat = played.map(|n| n % 2);
        let turn = played.map_or(0, |n| n / 2 + 1);
        json!({"seat": seat, "turn": turn, "values": values})
    });
    let held = (0..2).filter_map(|seat| {
        Some(json!({"seat": seat, "turn": table.turn, "values": table.held[seat]?}))
    });
    let seats = (0..2).map(|seat| {
        let victory = table.victories[seat];
        let met = victory.is_met(&table.matrix, table.rules);
        let (nearness, measure) = progress(victory, &table.matrix, table.rules);
        json!({
            "condition": victory.condition.name(),
            "column": victory.column,
            "forfeited": table.forfeited[seat],
            "met": met,
            "nearness": if met { 1.0 } else { (nearness.clamp(0.0, ALMOST) * 100.0).round() / 100.0 },
            "measure": measure,
        })
    });
    json!({
        "rules": table.rules.name(),
        "limit": LIMIT,
        "turns": TURNS,
        "turn": table.turn,
        "acting": table.seat,
        "columns": table.matrix.names,
        "rows": rows.collect::<Value>(),
        "held": held.collect::<Value>(),
        "seats": seats.collect::<Value>(),
        "last": table.last_move.map(|(seat, values)| json!({"seat": seat, "values": values})),
    })
}

/// How near a condition is if it is not met, and its measure in words.
fn progress(victory: Victory, matrix: &Matrix, rules: RuleSet) -> (f64, String) {
    let Some(mean) = victory.mean(matrix) else {
        return (0.0, "no rows yet".to_owned());
    };
    match victory.condition {
        Condition::Max | Condition::Min => extreme_progress(victory, matrix, rules),
        Condition::Linear | Condition::Quadratic => match victory.correlation(matrix, rules) {
            Some(r) => {
                // Rounded down, so that 0.899 does not read as enough.
                let shown = (r * 100.0 + 1e-9).floor() / 100.0;
                (
                    r / MIN_CORRELATION,
                    format!("r = {shown:.2}, needs {MIN_CORRELATION}"),
                )
            }
            None => (0.0, format!("constant so far, needs r = {MIN_CORRELATION}")),
        },
        Condition::ZeroM => {
            let nearness = 1.0 - (mean.abs() / MAX_MEAN).log(LIMIT / MAX_MEAN);
            (
                nearness,
                format!("mean = {}, needs 0 ± {MAX_MEAN}", brief(mean)),
            )
        }
        Condition::SumNeg | Condition::SumPos => {
            let sum = victory.sum(matrix);
            let side = if victory.condition == Condition::SumNeg {
                '<'
            } else {
                '>'
            };
            (
                LIMIT / (LIMIT + sum.abs()),
                format!("sum = {}, needs {side} 0", brief(sum)),
            )
        }
    }
}

fn extreme_progress(victory: Victory, matrix: &Matrix, rules: RuleSet) -> (f64, String) {
    let Some(Extreme {
        value,
        column,
        count,
    }) = victory.extreme(matrix, rules)
    else {
        return (0.0, "no value occurs just once".to_owned());
    };
    let gaps = matrix.column(victory.column).map(|own| (own - value).abs());
    let nearness = 1.0 - gaps.fold(f64::INFINITY, f64::min) / (2.0 * LIMIT);
    let most = if victory.condition == Condition::Max {
        "greatest"
    } else {
        "least"
    };
    let unique = if rules == RuleSet::Of2018 {
        " unique"
    } else {
        ""
    };
    let place = match count {
        1 => format!("is in {}", matrix.names[column]),
        _ => format!("occurs {count} times"),
    };
    (
        nearness,
        format!("the {most}{unique} value, {}, {place}", brief(value)),
    )
}

/// Writes a value in at most five decimal places. A tiny one gets an exponent, so that it does not
/// read as 0.
fn brief(value: f64) -> String {
    if value != 0.0 && value.abs() < 0.0001 {
        return format!("{value:.1e}");
    }
    // Adding zero turns -0 into 0.
    (RuleSet::Of2018.keep(value) + 0.0).to_string()
}
