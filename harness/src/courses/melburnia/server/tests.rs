//! The schedule and the standings, on made-up results.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use jiff::Timestamp;

use super::Deadline;
use super::engine::submission;
use super::game::{Game, SeatResult};
use super::league::{Entry, Fixture, League, PlayerId};
use super::standings::Standings;
use super::start::require_sandbox;

fn join(league: &mut League, id: PlayerId, syndicate: Option<u32>) {
    let entry = Entry {
        id,
        syndicate,
        name: id.to_string(),
        added: Timestamp::UNIX_EPOCH,
        strategy: submission(""),
    };
    league.join(entry, |_| Ok(Vec::new())).unwrap();
}

/// The house, and then players 1, 2, … of these syndicates.
fn league_of(rounds: u32, syndicates: &[u32]) -> League {
    let mut league = League::new(rounds);
    join(&mut league, 0, None);
    for (id, &syndicate) in (1..).zip(syndicates) {
        join(&mut league, id, Some(syndicate));
    }
    league
}

/// Plays up to `games`, in which a player meets its condition if it `beats` its opponent.
fn play(league: &mut League, games: usize, beats: impl Fn(u32, u32) -> bool) -> Vec<Fixture> {
    let next = || {
        let fixture = league.take()?;
        let [a, b] = fixture.pair();
        let game = Game {
            conditions: fixture.conditions(),
            seat_results: [beats(a, b), beats(b, a)].map(|met| SeatResult::ALL[usize::from(met)]),
        };
        league.count(&fixture, game, Duration::ZERO);
        Some(fixture)
    };
    std::iter::from_fn(next).take(games).collect()
}

/// Each player's id, rank, position and score, best first.
fn table(mut league: League, beats: impl Fn(u32, u32) -> bool) -> Vec<(u32, usize, usize, f64)> {
    play(&mut league, usize::MAX, beats);
    let standings = Standings::of(&league.snapshot()).standings;
    assert!(standings.iter().all(|it| !it.provisional));
    (standings.iter())
        .map(|it| (it.id, it.rank, it.position, it.score.unwrap()))
        .collect()
}

#[test]
fn each_round_has_every_pair_in_both_seats_under_every_two_conditions() {
    let mut counts = HashMap::<_, u32>::new();
    for game in play(&mut league_of(2, &[7, 7, 8]), usize::MAX, |_, _| false) {
        assert_ne!(game.pair(), [1, 2], "they are of one syndicate");
        let key = (game.seated(game.pair()), game.seated(game.conditions()));
        *counts.entry(key).or_default() += 1;
    }
    assert_eq!(counts.len(), 5 * 2 * 49);
    assert!(counts.values().all(|&count| count == 2));
}

#[test]
fn fourteen_games_give_each_player_each_condition_in_each_seat() {
    for games in play(&mut league_of(1, &[1]), usize::MAX, |_, _| false).chunks(14) {
        for side in 0..2 {
            let held = games
                .iter()
                .map(|it| (it.number % 2, it.conditions()[side]));
            assert_eq!(HashSet::<_>::from_iter(held).len(), 14);
        }
    }
}

#[test]
fn a_newcomer_catches_up_first_and_evenly() {
    let mut league = league_of(1, &[1, 2]);
    play(&mut league, 3 * 10, |_, _| false);
    join(&mut league, 3, Some(3));
    for games in play(&mut league, 3 * 10, |_, _| false).chunks(3) {
        let pairs = Vec::from_iter(games.iter().map(Fixture::pair));
        assert_eq!(pairs, [[0, 3], [1, 3], [2, 3]]);
    }
}

#[test]
fn a_game_that_the_machine_cannot_play_holds_up_no_other() {
    let mut league = league_of(1, &[1, 2]);
    let stuck = league.take().unwrap();
    league.put_back(&stuck);
    assert_ne!(league.take().unwrap().pair(), stuck.pair());
    assert_eq!(Standings::of(&league.snapshot()).played, 0);
}

#[test]
fn a_slow_pair_waits_for_the_quick_ones_and_then_finishes() {
    let mut league = league_of(1, &[1, 2]);
    let slow = league.take().unwrap();
    let game = Game {
        conditions: slow.conditions(),
        seat_results: [SeatResult::Met; 2],
    };
    league.count(&slow, game, Duration::from_secs(30));
    let rest = play(&mut league, usize::MAX, |_, _| false);
    assert_eq!(rest.len(), 3 * 98 - 1);
    assert!(rest[2 * 98..].iter().all(|it| it.pair() == slow.pair()));
}

#[test]
fn copies_do_not_shift_the_ranking_and_the_house_does_not_count() {
    // Player 1 beats player 2, which beats the rest, which beat player 1. The house beats player 2.
    let beats = |a: u32, b: u32| matches!((a, b), (0 | 1, 2) | (2, 3..) | (3.., 1));
    for syndicates in [&[1, 2, 3][..], &[1, 2, 3, 3, 3, 3]] {
        let table = table(league_of(1, syndicates), beats);
        assert_eq!(table.len(), syndicates.len());
        assert!(table.iter().all(|it| (it.1, it.2, it.3) == (1, 1, 0.5)));
    }
}

#[test]
fn positions_count_syndicates_and_ties_share_the_better() {
    let strength = |id: u32| [0, 3, 3, 2, 2, 1][id as usize];
    let league = league_of(1, &[1, 1, 2, 3, 4]);
    let expected = [
        (2, 1, 1, 1.0),
        (1, 1, 1, 1.0),
        (4, 3, 2, 0.5),
        (3, 3, 2, 0.5),
        (5, 5, 4, 0.0),
    ];
    assert_eq!(table(league, |a, b| strength(a) > strength(b)), expected);
}

#[test]
fn a_deleted_players_games_leave_the_standings() {
    let mut league = league_of(1, &[1, 2, 3]);
    play(&mut league, 60, |a, b| a > b);
    league.leave(3);
    assert_eq!(
        table(league, |a, b| a > b),
        [(2, 1, 1, 1.0), (1, 2, 2, 0.0)]
    );
}

#[test]
fn a_deadline_needs_a_zone() {
    let at = |text: &str| text.parse::<Deadline>().map(|it| it.at.to_string());
    assert_eq!(
        at("2030-05-01 09:00+10:00").unwrap(),
        "2030-04-30T23:00:00Z"
    );
    assert_eq!(at("2030-05-01T09:00[UTC]").unwrap(), "2030-05-01T09:00:00Z");
    for vague in ["2030-05-01T09:00", "2030-05-01", "2030-05-01[UTC]", "soon"] {
        assert!(at(vague).unwrap_err().contains("a zone"), "{vague}");
    }
}

#[test]
fn only_an_old_landlock_still_counts_as_a_sandbox() {
    use crate::process::Guard::*;
    assert!(require_sandbox(&[Truncation, Signals]).is_ok());
    assert!(require_sandbox(&[Landlock]).is_err());
    assert!(require_sandbox(&[Signals, Seccomp]).is_err());
}
