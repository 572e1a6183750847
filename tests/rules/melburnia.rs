//! Melburnia's conditions, refusals, secrets and options.

use std::collections::HashSet;

use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind, Format, League, Match, Rulebook, Violation};
use xadmin_melburnia::Condition::{self, *};
use xadmin_melburnia::RuleSet::{self, Handout, Of2018};
use xadmin_melburnia::{Deal, Matrix, Melburnia, Victory};

use crate::play::{answer, arguments, options, start};

const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];

fn sums(rules: &str) -> Box<dyn Match> {
    let victories = [["SumPos", "A"], ["SumNeg", "B"]];
    start(
        "melburnia",
        json!({"rules": rules, "columns": NAMES, "victories": victories}),
        2,
        0,
    )
}

fn row(a: impl Into<Value>, b: f64) -> Value {
    json!({"E": 0, "A": a.into(), "B": b, "C": 0, "D": 0})
}

/// Returns whether a condition is met in the column `own`, under `handout` and under `2018`. The
/// matrix also has the column `other`, and three of zeros.
fn verdicts(condition: Condition, own: &[f64], other: &[f64]) -> [bool; 2] {
    let rows =
        (0..own.len()).map(|n| [own[n], other.get(n).copied().unwrap_or(0.0), 0.0, 0.0, 0.0]);
    let matrix = Matrix {
        names: NAMES.map(String::from),
        rows: rows.collect(),
    };
    RuleSet::ALL.map(|rules| {
        Victory {
            condition,
            column: 0,
        }
        .is_met(&matrix, rules)
    })
}

#[test]
fn a_repeated_extreme_blocks_under_handout_and_is_skipped_under_2018() {
    assert_eq!(verdicts(Max, &[9.0, 1.0], &[8.0]), [true, true]);
    assert_eq!(verdicts(Max, &[9.0, 1.0], &[9.0]), [false, true]);
    assert_eq!(verdicts(Min, &[-9.0, -9.0], &[-1.0]), [false, false]);
    assert_eq!(verdicts(Min, &[-0.0], &[]), [false, false]);
    assert_eq!(verdicts(Max, &[], &[]), [false, false]);
}

#[test]
fn correlations_follow_each_rule_set() {
    let curve = |f: fn(f64) -> f64| (0..21).map(|x| f(f64::from(x))).collect::<Vec<_>>();
    assert_eq!(verdicts(Linear, &curve(|x| x), &[]), [true, true]);
    assert_eq!(verdicts(Linear, &curve(|x| x * 1e-300), &[]), [true, true]);
    assert_eq!(verdicts(Linear, &curve(|x| -x), &[]), [false, false]);
    assert_eq!(
        verdicts(Quadratic, &curve(|x| -x.sqrt()), &[]),
        [true, false]
    );
    assert_eq!(
        verdicts(Quadratic, &curve(|x| x * x - 400.0), &[]),
        [false, true]
    );
    for condition in [Linear, Quadratic] {
        assert_eq!(verdicts(condition, &curve(|_| 0.1), &[]), [false, false]);
    }
    // Swaps over distances of 8, 3 and 2 make r exactly 0.9.
    let mut edge = curve(|x| x);
    for (a, b) in [(0, 8), (9, 12), (13, 15)] {
        edge.swap(a, b);
    }
    assert_eq!(verdicts(Linear, &edge, &[]), [true, false]);
}

#[test]
fn sums_are_added_from_the_top() {
    assert_eq!(
        verdicts(SumPos, &[1000.0, -1000.0, 1e-20], &[]),
        [true, true]
    );
    assert_eq!(
        verdicts(SumPos, &[1e-20, 1000.0, -1000.0], &[]),
        [false, false]
    );
    assert_eq!(verdicts(SumNeg, &[1.0, -1.0], &[]), [false, false]);
    assert_eq!(verdicts(ZeroM, &[0.0000019, 0.0], &[]), [true, true]);
    assert_eq!(verdicts(ZeroM, &[-0.000002, 0.0], &[]), [false, false]);
}

#[test]
fn the_2018_rules_round_as_python_does() {
    for (played, kept) in [
        (0.015625, 0.01562),
        (0.046875, 0.04688),
        (1022.000005, 1022.0),
    ] {
        assert_eq!((Of2018.keep(played), Handout.keep(played)), (kept, played));
    }
}

#[test]
fn a_refused_row_names_the_turn_column_and_value() {
    let mut game = sums("2018");
    assert_eq!(
        answer(&mut *game, &row(1023.000001, 0.0)),
        Err(Violation::Illegal(
            "the row for turn 1 has 1023.000001 in column \"A\", outside the legal range of -1023 to 1023".into()
        ))
    );
    for (reply, expected) in [
        (row("<nan>", 0.0), r#"turn 1 has NaN in column "A""#),
        (row("<-inf>", 0.0), "has -infinity in"),
        (row("<complex>", 0.0), "has <complex> in"),
        (row("1", 0.0), r#"has the string "1" in"#),
        (row(true, 0.0), "has true in"),
        (json!({"A": 1}), r#"lacks column "B""#),
        (json!({"a": 1}), r#"has the unknown column "a""#),
        (json!(null), "is null"),
    ] {
        let Err(Violation::Malformed(reason)) = answer(&mut *game, &reply) else {
            panic!("{reply} was not refused as malformed");
        };
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn moves_are_simultaneous_and_values_cross_as_floats() {
    let mut game = sums("handout");
    let first = arguments(&game.request().unwrap().unwrap());
    answer(&mut *game, &row(1, 0.1 + 0.2)).unwrap();
    assert_eq!(
        arguments(&game.request().unwrap().unwrap()),
        [first[0].clone(), json!(["SumNeg", "B"])]
    );
    answer(&mut *game, &row(-1023, -0.0)).unwrap();
    let call = game.request().unwrap().unwrap().call;
    let data = r#"["take-turn",[{"A":[1.0,-1023.0],"B":[0.30000000000000004,-0.0],"C""#;
    assert!(call.text().starts_with(data), "{}", call.text());
}

#[test]
fn only_a_player_that_alone_meets_its_condition_wins() {
    for (a, b, ranks) in [
        (1.0, 1.0, json!([[0], [1]])),
        (-1.0, -1.0, json!([[1], [0]])),
        (1.0, -1.0, json!([[0, 1]])),
        (0.0, 0.0, json!([[0, 1]])),
    ] {
        let mut game = sums("2018");
        while answer(&mut *game, &row(a, b)).is_ok() {}
        assert_eq!(json!(game.outcome().ranks), ranks);
        let summary = game.summary(&["x", "y"]);
        assert_eq!(summary["met"], json!({"x": a > 0.0, "y": b < 0.0}));
        assert_eq!(summary["matrix"]["A"].as_array().unwrap().len(), 21);
    }
}

#[test]
fn a_forfeit_ends_the_game_after_both_calls() {
    for (second_forfeits, ranks) in [(false, vec![vec![1]]), (true, vec![])] {
        let mut game = sums("handout");
        game.eject().unwrap();
        assert_eq!(game.request().unwrap().unwrap().seat, 1);
        if second_forfeits {
            game.eject().unwrap();
        } else {
            answer(&mut *game, &row(1, 1.0)).unwrap();
        }
        let outcome = game.outcome();
        assert_eq!(
            (game.request().unwrap(), outcome.ranks, outcome.goals),
            (None, ranks, vec![])
        );
    }
}

#[test]
fn a_failure_on_the_empty_matrix_mentions_2018() {
    let hint = |game: &dyn Match, kind| {
        game.hint(&Fault::new(kind, "IndexError: list index out of range"))
    };
    let mut game = sums("handout");
    let unrelated = "KeyError: 'A'\n    return data[empty]";
    assert_eq!(
        game.hint(&Fault::new(FaultKind::Exception, unrelated)),
        None
    );
    assert!(hint(&*game, FaultKind::Exception).unwrap().contains("2018"));
    assert_eq!(hint(&*game, FaultKind::Load), None);
    assert_eq!(hint(&*game, FaultKind::Illegal), None);
    assert_eq!(hint(&*sums("handout"), FaultKind::Timeout), None);
    assert_eq!(hint(&*sums("2018"), FaultKind::Exception), None);
    for _ in 0..2 {
        answer(&mut *game, &row(1, 1.0)).unwrap();
    }
    assert_eq!(hint(&*game, FaultKind::Exception), None);
}

#[test]
fn a_league_covers_49_secret_pairs_of_conditions() {
    for same in [false, true] {
        let given = options(json!({"same_column": same}));
        let checked = Melburnia.options(&given, Format::League, 2).unwrap();
        let League {
            table_size,
            variants,
        } = Melburnia.league(&checked);
        assert_eq!(table_size, 2);
        let mut pairs = HashSet::new();
        for (variant, seed) in variants.iter().zip(0..) {
            assert_eq!(Melburnia.public_options(variant), checked);
            let Deal {
                columns,
                victories: [a, b],
                ..
            } = Deal::new(variant, seed).unwrap();
            assert_eq!(
                (HashSet::from(columns).len(), a.column == b.column),
                (5, same)
            );
            pairs.insert((a.condition, b.condition));
        }
        assert_eq!((variants.len(), pairs.len()), (49, 49));
    }
    let secret = options(json!({"victories": [["Max", "A"], ["Min", "B"]]}));
    assert!(Melburnia.public_options(&secret).is_empty());
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    let with = |a: [&str; 2]| json!({"columns": NAMES, "victories": [a, ["Min", "B"]]});
    for (given, expected) in [
        (json!({"rules": "2019"}), r#"not "2019""#),
        (json!({"same_column": 1}), "true or false"),
        (json!({"columns": ["A"]}), "five names"),
        (
            json!({"columns": ["A", "B", "C", "D", "A"]}),
            r#""A" twice"#,
        ),
        (
            json!({"columns": ["A", "B", "C", "D", ""]}),
            "1 to 100 characters",
        ),
        (
            json!({"victories": [["Max", "A"], ["Min", "B"]]}),
            "give those too",
        ),
        (with(["Most", "A"]), r#""Most" is not a condition"#),
        (with(["Max", "Z"]), r#""Z" is not a column"#),
        (with(["Max", "B"]), "same_column"),
    ] {
        let error = Melburnia
            .options(&options(given), Format::Single, 2)
            .unwrap_err();
        assert!(error.message.contains(expected), "{error:?}");
    }
    let in_league = Melburnia.options(&options(json!({"columns": NAMES})), Format::League, 2);
    assert_eq!(in_league.unwrap_err().key, "columns");
}
