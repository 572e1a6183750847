//! What must hold of every game, and a golden playthrough of each.

use std::fmt::Write;
use std::{env, fs};

use serde_json::{Value, json};
use xadmin::game::GAMES;
use xadmin_game::{Format, Match, Options, Rng, Rulebook, Violation};

use crate::play::{answer, legal_reply, play_out, start};

fn league_variants(rulebook: &dyn Rulebook) -> Vec<Options> {
    let options = rulebook
        .options(&Options::new(), Format::League, 5)
        .unwrap();
    rulebook.league(&options).variants
}

fn refuses_nonsense_and_is_unchanged(game: &mut dyn Match) {
    let before = (game.request().unwrap(), game.frame().unwrap());
    let long = json!("x".repeat(5000));
    for nonsense in [json!(null), json!([]), json!({}), json!([[], 1e300]), long] {
        let Err(Violation::Malformed(reason)) = answer(&mut *game, &nonsense) else {
            panic!("{nonsense} was not refused as malformed");
        };
        assert!(reason.len() < 400, "{reason}");
    }
    assert_eq!((game.request().unwrap(), game.frame().unwrap()), before);
}

#[test]
fn random_play_ends_repeats_and_ranks_all_but_cheaters() {
    let cases = GAMES
        .into_iter()
        .flat_map(|game| (0..60).map(move |seed| (game, seed)));
    for (rulebook, seed) in cases {
        let mut rng = Rng::new(seed);
        let options = rng.choose(&league_variants(rulebook)).unwrap().clone();
        let seats = *rng.choose(&rulebook.seats().collect::<Vec<_>>()).unwrap();
        let mut game = rulebook.start(&options, seats, seed).unwrap();
        let mut twin = rulebook.start(&options, seats, seed).unwrap();
        let mut cheaters = Vec::new();
        let mut calls = 0;
        let mut turn = 0;
        while let Some(request) = game.request().unwrap() {
            calls += 1;
            assert!(calls < 200, "{} {seed} does not end", rulebook.name());
            assert_eq!(twin.request().unwrap().as_ref(), Some(&request));
            assert!(request.seat < seats && !cheaters.contains(&request.seat));
            assert!(request.turn >= turn);
            turn = request.turn;
            if rng.below(20) == 0 {
                refuses_nonsense_and_is_unchanged(&mut *game);
                assert_eq!(game.frame().unwrap()["acting"], request.seat);
            }
            match legal_reply(&request, &mut rng).filter(|_| rng.below(40) != 0) {
                Some(reply) => answer(&mut *game, &reply)
                    .and(answer(&mut *twin, &reply))
                    .unwrap(),
                None => {
                    cheaters.push(request.seat);
                    game.eject().unwrap();
                    twin.eject().unwrap();
                }
            }
        }
        let outcome = game.outcome();
        assert!(outcome.ranks.iter().all(|rank| !rank.is_empty()));
        let mut everyone = [outcome.ranks.concat(), cheaters].concat();
        everyone.sort_unstable();
        assert_eq!(everyone, (0..seats).collect::<Vec<_>>());

        assert!(answer(&mut *game, &json!("void")).is_err());
        game.eject().unwrap();
        assert_eq!(
            (game.outcome(), game.frame().unwrap()),
            (outcome, twin.frame().unwrap())
        );
        assert_eq!(game.frame().unwrap()["acting"], Value::Null);
    }
}

#[test]
fn a_table_of_the_wrong_size_is_refused() {
    for rulebook in GAMES {
        for seats in [rulebook.seats().start() - 1, rulebook.seats().end() + 1] {
            assert!(rulebook.start(&Options::new(), seats, 0).is_err());
        }
    }
}

/// Holds a seeded game to its file in `golden/`, since records depend on its never changing.
/// `XADMIN_BLESS=1` writes the file anew.
fn golden(name: &str, mut game: Box<dyn Match>) {
    let mut text = String::new();
    let mut moves = 0;
    play_out(&mut *game, 1, |game, request, reply| {
        moves += 1;
        // Whole calls grow long, and the early ones show the shape.
        let call = if moves <= 12 {
            request.call.text()
        } else {
            request.call.name()
        };
        let reply = reply.unwrap_or(&Value::Null);
        writeln!(
            text,
            "turn {} seat {}: {call} -> {reply}",
            request.turn, request.seat
        )
        .unwrap();
        if moves == 12 {
            writeln!(text, "frame: {}", game.frame().unwrap()).unwrap();
        }
    });
    writeln!(text, "frame: {}", game.frame().unwrap()).unwrap();
    writeln!(text, "outcome: {}", json!(game.outcome())).unwrap();

    let path = format!(
        "{}/tests/rules/golden/{name}.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    if env::var_os("XADMIN_BLESS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap();
    for (line, expected) in text.lines().zip(expected.lines()) {
        assert_eq!(line, expected, "in {path}");
    }
    assert_eq!(text.lines().count(), expected.lines().count(), "in {path}");
}

#[test]
fn golden_tsuro() {
    for deck in ["cycle", "shuffled"] {
        golden(
            &format!("tsuro-{deck}"),
            start("tsuro", json!({"deck": deck}), 3, 7),
        );
    }
}

#[test]
fn golden_melburnia() {
    for rules in ["handout", "2018"] {
        golden(
            &format!("melburnia-{rules}"),
            start("melburnia", json!({"rules": rules}), 2, 7),
        );
    }
}
