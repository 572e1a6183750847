use xadmin_game::Goal;

use super::*;
use crate::record::Standing;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// The standings after `a` won, drew and lost this often against `b`.
fn head_to_head(players: usize, [wins, draws, losses]: [u64; 3]) -> Vec<Standing> {
    let mut tally = Tally::new(players);
    tally.add_many(&[0, 1], &outcome(&[&[0], &[1]]), wins);
    tally.add_many(&[0, 1], &outcome(&[&[0, 1]]), draws);
    tally.add_many(&[1, 0], &outcome(&[&[0], &[1]]), losses);
    tally.standings(&NAMES).standings
}

#[test]
fn results_are_counted_and_scored() {
    let mut tally = Tally::new(5);
    tally.add(&[3, 2, 1, 0], &outcome(&[&[3], &[1, 2]]));
    tally.add(&[0, 1, 2], &outcome(&[&[1, 2], &[0]]));
    tally.add(&[3, 0], &outcome(&[]));
    let standings = tally.standings(&NAMES);
    let row = |s: &Standing| {
        let counts = [s.games, s.wins, s.draws, s.losses, s.forfeits];
        format!("{} {} {counts:?} {}", s.rank, s.name, s.score)
    };
    assert_eq!(standings.games, 3);
    assert_eq!(
        standings.standings.iter().map(row).collect::<Vec<_>>(),
        [
            "1 b [2, 0, 1, 1, 0] 0.625",
            "1 c [2, 0, 1, 1, 0] 0.625",
            "3 a [3, 1, 0, 2, 1] 0.333",
            "4 d [2, 0, 0, 2, 2] 0",
            "4 e [0, 0, 0, 0, 0] 0",
        ]
    );
    let meetings = tally.meetings();
    let meeting = |pair| {
        let found = meetings.iter().find(|m| (m.player, m.rival) == pair);
        found.map(|m| [m.ahead, m.level, m.behind])
    };
    assert_eq!(meeting((1, 2)), Some([0, 2, 0]));
    assert_eq!(meeting((0, 3)), Some([1, 0, 1]));
    assert_eq!(meeting((3, 0)), Some([0, 0, 2]));
    assert_eq!(meetings.len(), 12);
}

#[test]
fn condition_rates_leave_out_unfinished_games() {
    let game = |ranks, goals: [(&str, bool); 2]| Outcome {
        goals: Vec::from(goals.map(|(name, met)| Goal {
            name: name.into(),
            met,
        })),
        ..outcome(ranks)
    };
    let mut tally = Tally::new(2);
    tally.add_many(
        &[0, 1],
        &game(&[&[0], &[1]], [("Max", true), ("Min", false)]),
        2,
    );
    tally.add(&[1, 0], &game(&[&[0, 1]], [("Min", false), ("Max", false)]));
    tally.add(&[0, 1], &outcome(&[&[0]]));
    let standings = tally.standings(&NAMES).standings;
    let rates = |s: &Standing| serde_json::to_string(&s.conditions).unwrap();
    assert_eq!(
        standings.iter().map(rates).collect::<Vec<_>>(),
        [
            r#"{"Max":{"met":0.667,"denied":null},"Min":{"met":null,"denied":1.0}}"#,
            r#"{"Max":{"met":null,"denied":0.333},"Min":{"met":0.0,"denied":null}}"#,
        ]
    );
}

#[test]
fn rank_is_by_the_exact_score_and_a_half_rounds_up() {
    let standings = head_to_head(2, [0, 9999, 1]);
    let rows: Vec<_> = standings
        .iter()
        .map(|s| (s.rank, &*s.name, s.score))
        .collect();
    assert_eq!(rows, [(1, "b", 0.5), (2, "a", 0.5)]);
    assert!(standings[1].rating == 0.0 && standings[1].rating.is_sign_positive());
    assert_eq!(head_to_head(2, [1001, 0, 999])[0].score, 0.501);
}

/// The values are from a separate calculation in SciPy.
#[test]
fn ratings_are_frozen() {
    for (results, rating, interval) in [
        ([40, 50, 8], 58.5, [34.3, 82.8]),
        ([6, 0, 0], 252.6, [-76.8, 582.0]),
        ([98, 0, 0], 469.7, [210.2, 729.3]),
        ([0, 98, 0], 0.0, [-4.9, 4.9]),
        ([300_000, 0, 100_000], 95.4, [94.8, 96.0]),
    ] {
        let [a, b] = &head_to_head(2, results)[..] else {
            panic!()
        };
        assert_eq!((a.rating, a.interval), (rating, interval));
        assert_eq!(
            (b.rating, b.interval),
            (-rating, [-interval[1], -interval[0]])
        );
    }
}

#[test]
fn intervals_stay_finite_and_open_for_any_number_of_games() {
    for games in [0, 1, 6, 1_000_000, 1 << 40] {
        for results in [[games, 0, 0], [0, games, 0], [games, games, 1]] {
            for Standing {
                rating,
                interval: [low, high],
                ..
            } in head_to_head(3, results)
            {
                assert!(-1e4 < low && low < high && high < 1e4, "{results:?}");
                assert!((low..=high).contains(&rating), "{results:?}");
            }
        }
    }
}

#[test]
fn a_player_without_games_is_rated_0_and_moves_nobody() {
    let standings = head_to_head(3, [40, 50, 8]);
    assert_eq!(standings[..2], head_to_head(2, [40, 50, 8]));
    assert_eq!(
        (standings[2].rating, standings[2].interval),
        (0.0, [-963.0, 963.0])
    );
    assert_eq!(Tally::new(0).standings(&[]).standings, []);
}

#[test]
fn the_order_of_games_changes_nothing() {
    let mut rng = Rng::new(3);
    let mut players = [0, 1, 2, 3, 4, 5];
    let mut games = Vec::new();
    for seats in (2..=5).cycle().take(400) {
        rng.shuffle(&mut players);
        let elos = players[..seats].iter().map(|&player| 50.0 * player as f64);
        games.push((players[..seats].to_vec(), race(&mut rng, elos)));
    }
    let [first, second] = [(); 2].map(|()| {
        rng.shuffle(&mut games);
        let mut tally = Tally::new(6);
        for (players, outcome) in &games {
            tally.add(players, outcome);
        }
        (tally.standings(&NAMES), tally.meetings())
    });
    assert_eq!(first, second);
    let total: f64 = first
        .0
        .standings
        .iter()
        .map(|standing| standing.rating)
        .sum();
    assert!(total.abs() <= 6.0 * 0.05, "ratings are centred on 0");
}

#[test]
fn an_entrant_that_forfeits_every_game_unsettles_no_place() {
    let places = |broken: usize| {
        let mut tally = Tally::new(4 + broken);
        // b and c are equals, and each other gap is clear.
        for (a, b, wins) in [
            (0, 1, 120),
            (0, 2, 120),
            (0, 3, 140),
            (1, 2, 101),
            (1, 3, 120),
            (2, 3, 120),
        ] {
            tally.add_many(&[a, b], &outcome(&[&[0], &[1]]), wins);
            tally.add_many(&[a, b], &outcome(&[&[1], &[0]]), 200 - wins);
        }
        for player in 0..4 * broken {
            tally.add_many(&[player, 4], &outcome(&[&[0]]), 200);
        }
        let standings = tally.standings(&NAMES).standings;
        standings
            .iter()
            .map(|standing| standing.places.unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(places(0), [[1, 1], [2, 3], [2, 3], [4, 4]]);
    assert_eq!(places(1), [[1, 1], [2, 3], [2, 3], [4, 4], [5, 5]]);
}

#[test]
fn equals_are_told_apart_in_about_one_league_of_twenty() {
    let mut rng = Rng::new(1);
    let is_settled = |_: &u32| {
        let wins = (0..98).filter(|_| rng.unit() < 0.5).count() as u64;
        head_to_head(2, [wins, 0, 98 - wins])[0].places == Some([1, 1])
    };
    let wrong = (0..1000).filter(is_settled).count();
    assert!((30..=70).contains(&wrong), "{wrong}");
}
