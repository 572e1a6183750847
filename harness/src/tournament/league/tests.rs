use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use xadmin_game::Options;

use super::*;
use crate::game::Game;
use crate::record::Entrant;

pub fn plan(players: usize, rounds: u32, max_games: Option<u64>) -> Plan {
    let entrant = |index| Entrant {
        name: format!("p{index}"),
        strategy: "random".into(),
        ..Entrant::default()
    };
    Plan {
        rounds,
        max_games,
        seed: 7,
        ..Plan::league(
            Game::default().rules,
            options(),
            (0..players).map(entrant).collect(),
        )
    }
}

fn options() -> Options {
    Options::from_iter([("deck".into(), json!("shuffled"))])
}

/// Returns the 7 × 7 grid of conditions, row by row.
pub fn pairs() -> League {
    let options = |index| Options::from_iter([("variant".into(), json!(index))]);
    League {
        table_size: 2,
        variants: (0..49).map(options).collect(),
    }
}

pub fn variant(table: &Table) -> usize {
    table.options["variant"].as_u64().unwrap() as usize
}

pub fn circle(table_size: usize) -> League {
    League {
        table_size,
        variants: vec![options()],
    }
}

fn tables(plan: &Plan, shape: League) -> Vec<Table> {
    let schedule = Schedule::new(plan, shape).unwrap();
    (1..=schedule.games()).map(|n| schedule.table(n)).collect()
}

/// Returns how much more often the commonest of `0..kinds` occurs than the rarest.
fn unevenness(kinds: usize, items: impl IntoIterator<Item = usize>) -> usize {
    let mut counts = vec![0; kinds];
    for item in items {
        counts[item] += 1;
    }
    counts.iter().max().unwrap() - counts.iter().min().unwrap()
}

fn assert_even_over_players_and_seats(players: usize, tables: &[Table]) {
    let case = format!("{players} players, {} games", tables.len());
    let everyone = tables.iter().flat_map(|table| table.players.clone());
    assert!(unevenness(players, everyone) <= 1, "{case}");
    for seat in 0..tables[0].players.len() {
        let seated = tables.iter().map(|table| table.players[seat]);
        assert!(unevenness(players, seated) <= 1, "{case}");
    }
    for table in tables {
        let distinct = BTreeSet::from_iter(&table.players);
        assert_eq!(distinct.len(), table.players.len(), "{case}");
    }
}

#[test]
fn a_round_of_pairs_is_every_ordered_pair_under_every_variant_in_turn() {
    let tables = tables(&plan(4, 2, None), pairs());
    assert_eq!(tables.len(), 2 * 12 * 49);
    let mut met = BTreeSet::new();
    for run in tables.chunks(49) {
        let Table { round, players, .. } = &run[0];
        assert!(run.iter().map(variant).eq(0..49));
        assert!(
            run.iter()
                .all(|t| t.players == *players && t.round == *round)
        );
        assert!(players[0] != players[1] && met.insert((round, players)));
    }
    let seeds: BTreeSet<_> = tables.iter().map(|table| table.seed).collect();
    assert_eq!(seeds.len(), tables.len());
}

#[test]
fn a_round_of_a_circle_has_everyone_once_in_each_seat() {
    for (players, size) in [(3, 3), (5, 5), (6, 4), (11, 5)] {
        let plan = plan(players, 3, None);
        let tables = tables(&plan, circle(size));
        assert_eq!(tables.len(), 3 * players);
        for (round, number) in tables.chunks(players).zip(1..) {
            assert_even_over_players_and_seats(players, round);
            assert!(
                round
                    .iter()
                    .all(|t| t.round == number && t.options == plan.options)
            );
            assert!(
                round
                    .windows(2)
                    .all(|t| t[0].players[1..] == t[1].players[..size - 1])
            );
        }
    }
}

#[test]
fn a_capped_circle_is_even_over_players_and_seats() {
    for (players, size) in [(5, 3), (7, 5), (12, 4)] {
        for cap in 1..=30 {
            let tables = tables(&plan(players, 9, Some(cap)), circle(size));
            assert_eq!(tables.len() as u64, cap);
            assert_even_over_players_and_seats(players, &tables);
        }
    }
}

#[test]
fn capped_pairs_are_even_over_players_and_seats() {
    for players in 2..=9 {
        for cap in (1..=20).chain([97, 99, 301]) {
            let tables = tables(&plan(players, 9, Some(cap)), pairs());
            assert_eq!(tables.len() as u64, cap);
            assert_even_over_players_and_seats(players, &tables);
        }
    }
}

#[test]
fn laps_are_even_over_opponents_and_conditions_and_repeat_no_game() {
    for (players, laps) in [
        (2, 30),
        (5, 2),
        (6, 3),
        (6, 14),
        (8, 100),
        (8, 342),
        (21, 7),
    ] {
        let tables = tables(&plan(players, 1, Some(players as u64 * laps)), pairs());
        let distinct: BTreeSet<_> = tables.iter().map(|t| (&t.players, variant(t))).collect();
        assert_eq!(distinct.len(), tables.len());
        let runs = tables.chunk_by(|a, b| a.players == b.players).count();
        let seatings: BTreeSet<_> = tables.iter().map(|table| &table.players).collect();
        assert_eq!(runs, seatings.len(), "a pair's games are consecutive");

        let mut variants_held = BTreeMap::<_, Vec<_>>::new();
        for table in &tables {
            for (seat, player) in table.players.iter().enumerate() {
                let held = variants_held.entry((seat, player)).or_default();
                held.push(variant(table));
            }
        }
        for held in variants_held.values_mut() {
            held.sort();
        }
        let held = &variants_held[&(0, &0)];
        assert!(variants_held.values().all(|other| other == held));
        assert!(unevenness(7, held.iter().map(|variant| variant % 7)) <= 1);
        assert!(unevenness(7, held.iter().map(|variant| variant / 7)) <= 2);

        let of_first = tables.iter().filter(|table| table.players.contains(&0));
        let rivals = of_first.map(|table| table.players[0] + table.players[1] - 1);
        assert!(unevenness(players - 1, rivals) <= 2);
    }
}

#[test]
fn a_cap_keeps_whole_rounds_and_adds_no_games() {
    for shape in [pairs(), circle(3)] {
        let whole = tables(&plan(3, 2, None), shape.clone());
        assert_eq!(tables(&plan(3, 2, Some(u64::MAX)), shape.clone()), whole);
        let capped = tables(&plan(3, 9, Some(whole.len() as u64 + 2)), shape);
        assert_eq!(capped[..whole.len()], whole);
        assert_eq!(capped.last().unwrap().round, 3);
    }
}

#[test]
fn tables_can_be_asked_for_in_any_order() {
    let plan = plan(7, 4, Some(25));
    let schedule = Schedule::new(&plan, circle(5)).unwrap();
    let mut tables = tables(&plan, circle(5));
    Rng::new(1).shuffle(&mut tables);
    let schedule = &schedule;
    std::thread::scope(|scope| {
        for share in tables.chunks(9) {
            scope.spawn(move || {
                for table in share {
                    assert_eq!(schedule.table(table.number), *table);
                }
            });
        }
    });
}

#[test]
fn a_huge_league_needs_a_cap_but_no_memory() {
    let error = Schedule::new(&plan(10_000, u32::MAX, None), pairs()).unwrap_err();
    assert!(matches!(error, Error::Input(text) if text.contains("max_games")));
    let schedule = Schedule::new(&plan(10_000, u32::MAX, Some(MAX_GAMES)), pairs()).unwrap();
    assert_eq!(schedule.table(MAX_GAMES).round, 1_838_388);
    let schedule = Schedule::new(&plan(5, u32::MAX, None), circle(5)).unwrap();
    assert_eq!(schedule.table(schedule.games()).round, u32::MAX);
}

#[test]
fn a_league_without_games_is_refused() {
    for (plan, shape, cause) in [
        (plan(0, 1, None), pairs(), "at least 2 players"),
        (plan(1, 1, None), pairs(), "at least 2 players"),
        (plan(4, 1, None), circle(5), "at least 5 players"),
        (plan(3, 0, None), pairs(), "no games"),
        (plan(3, 1, Some(0)), circle(3), "no games"),
    ] {
        let error = Schedule::new(&plan, shape).unwrap_err();
        assert!(matches!(error, Error::Input(text) if text.contains(cause)));
    }
}

/// The values are from Python's `hashlib`.
#[test]
fn seeds_are_frozen() {
    assert_eq!(
        seeds::derive(0, "seat", &[12, 1]),
        16_632_238_914_720_774_386
    );
    assert_eq!(seeds::player(7, 2), 4_232_608_970);
    let table = &tables(&plan(2, 1, None), pairs())[2];
    assert_eq!(table.seed, 2_898_881_064_792_589);
    assert_eq!(table.player_seeds, [3_740_847_556, 1_794_402_566]);
}

#[test]
fn schedules_are_frozen() {
    let seating = |table: &Table| table.players.iter().map(usize::to_string).collect();
    let circles = tables(&plan(6, 3, Some(14)), circle(3));
    assert_eq!(
        circles
            .iter()
            .map(seating)
            .collect::<Vec<String>>()
            .join(" "),
        "314 140 402 025 253 531 153 534 342 420 201 015 245 103"
    );
    let whole = tables(&plan(3, 1, None), pairs());
    assert_eq!(
        whole.iter().step_by(49).map(seating).collect::<Vec<_>>(),
        ["01", "12", "20", "02", "10", "21"]
    );
    let game = |table: &Table| format!("{}:{}", seating(table), variant(table));
    let sampled = tables(&plan(7, 1, Some(23)), pairs());
    assert_eq!(
        sampled.iter().map(game).collect::<Vec<_>>().join(" "),
        "52:43 26:43 61:43 13:43 34:43 40:43 05:43 56:24 21:24 63:24 14:24 30:24 45:24 02:24 51:5 23:5 64:5 10:5 35:5 42:5 06:5 41:35 50:35"
    );
}
