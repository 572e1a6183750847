//! The schedule and the standings, on made-up results.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::tz::TimeZoneDatabase;
use xadmin_game::Options;

use super::agenda::{Agenda, Fixture};
use super::{
    ContestLeague, Deadline, EnteredPlayer, Leaderboard, PairSchedule, Plain, PlayerId, TeamName,
};
use crate::game::{Game, Outcome};
use crate::record::Plan;

const VARIANTS: usize = 3;
const SLOW: Duration = Duration::from_secs(29);

struct Season {
    league: ContestLeague,
    agenda: Agenda,
    endings: u32,
}

impl Season {
    /// Returns the house, and then players 1, 2, … of these teams. Each lane has two places.
    fn new(seats: usize, rounds: u32, teams: &[u32]) -> Season {
        let league = ContestLeague::new(Arc::new(PairSchedule {
            course: &Plain,
            seats,
            variants: vec![Options::new(); VARIANTS],
            public_variants: Vec::new(),
            private: vec![true; VARIANTS],
            rounds,
        }));
        let mut season = Season {
            agenda: Agenda::new(&league, 7, 2),
            league,
            endings: 0,
        };
        season.join(0, None, Duration::ZERO);
        for (id, &team) in (1..).zip(teams) {
            season.join(id, Some(team), Duration::ZERO);
        }
        season
    }

    fn join(&mut self, id: PlayerId, team: Option<u32>, pace: Duration) {
        self.league.join(EnteredPlayer {
            id,
            team: team.map(TeamName::from),
            name: id.to_string(),
            added: Timestamp::UNIX_EPOCH,
        });
        self.agenda.set_pace(id, pace);
        self.agenda.replan(&self.league);
    }

    fn leave(&mut self, id: PlayerId) {
        self.league.leave(id);
        self.agenda.replan(&self.league);
    }

    fn take(&mut self) -> Option<Arc<Fixture>> {
        self.agenda.take(&self.league, Instant::now())
    }

    /// A player scores a point for each other at its table that it `beats`.
    fn finish(&mut self, game: &Fixture, beats: impl Fn(u32, u32) -> bool) {
        let seated = game.seated();
        let points = |&own: &u32| {
            seated
                .iter()
                .filter(|&&other| beats(own, other))
                .count()
                .into()
        };
        let scores = seated.iter().map(points).collect();
        let outcome = Outcome::by_score((0..seated.len()).collect(), scores);
        self.endings += 1;
        self.league
            .learn_ending(self.endings, game.variant, outcome);
        self.league
            .count(game.pair, game.number, &game.others, self.endings);
        self.agenda.finish(&self.league, game, Duration::ZERO);
    }

    fn play(&mut self, games: usize, beats: impl Fn(u32, u32) -> bool) -> Vec<Arc<Fixture>> {
        let next = || self.take().inspect(|game| self.finish(game, &beats));
        std::iter::from_fn(next).take(games).collect()
    }

    fn play_out(&mut self) -> Vec<Arc<Fixture>> {
        self.play(usize::MAX, |_, _| false)
    }

    fn standings(&self) -> Leaderboard {
        let plan = Plan::league(Game::default().rules, Options::new(), Vec::new());
        Leaderboard::of(&self.league.snapshot(), &plan)
    }

    /// Returns each player's id, rank, position and score, best first.
    fn table(mut self, beats: impl Fn(u32, u32) -> bool) -> Vec<(u32, usize, usize, f64)> {
        self.play(usize::MAX, beats);
        let standings = self.standings().standings;
        assert!(standings.iter().all(|standing| !standing.provisional));
        standings
            .iter()
            .map(|standing| {
                (
                    standing.id,
                    standing.rank,
                    standing.position,
                    standing.score.unwrap(),
                )
            })
            .collect()
    }
}

#[test]
fn each_of_a_pair_has_each_seat_under_each_variant_equally_often() {
    for seats in 2..=5 {
        let mut counts = HashMap::<_, u32>::new();
        for game in Season::new(seats, 2, &[7, 7, 8]).play_out() {
            assert_ne!(game.pair, [1, 2], "they are of one team");
            for player in game.pair.into_iter().filter(|&player| player != 0) {
                let seat = game
                    .seated()
                    .iter()
                    .position(|&seated| seated == player)
                    .unwrap();
                *counts
                    .entry((game.pair, player, seat, game.variant))
                    .or_default() += 1;
            }
        }
        assert_eq!(counts.len(), 7 * seats * VARIANTS);
        assert!(
            counts
                .values()
                .all(|&count| count == if seats == 2 { 2 } else { 4 })
        );
    }
}

#[test]
fn other_teams_fill_a_table_before_the_house_and_never_two_of_one_team() {
    let teams = [1, 2, 3, 3, 4];
    for game in Season::new(5, 1, &teams).play_out() {
        let guests = game.seated().into_iter().filter(|&id| id != 0);
        let guests: Vec<_> = guests.map(|id| teams[id as usize - 1]).collect();
        assert_eq!(guests.len(), if game.pair[0] == 0 { 1 } else { 4 });
        assert_eq!(HashSet::<_>::from_iter(&guests).len(), guests.len());
    }
}

#[test]
fn games_in_which_a_withdrawn_player_sat_are_played_again() {
    let mut season = Season::new(3, 1, &[1, 2, 3, 4]);
    let spoiled = season
        .play_out()
        .into_iter()
        .filter(|game| game.others == [4]);
    let spoiled: HashSet<_> = spoiled.map(|game| (game.pair, game.number)).collect();
    season.leave(4);
    let Leaderboard {
        played, scheduled, ..
    } = season.standings();
    assert!(!spoiled.is_empty() && scheduled - played == spoiled.len() as u64);
    let again = season
        .play_out()
        .into_iter()
        .map(|game| (game.pair, game.number));
    assert_eq!(again.collect::<HashSet<_>>(), spoiled);
}

#[test]
fn a_house_player_that_fills_a_seat_changes_no_score() {
    let table = Season::new(3, 1, &[1, 2]).table(|a, b| a < b);
    assert_eq!(table, [(1, 1, 1, 1.0), (2, 2, 2, 0.0)]);
}

#[test]
fn a_newcomer_catches_up_first_and_evenly() {
    let mut season = Season::new(2, 5, &[1, 2]);
    season.play(3 * 10, |_, _| false);
    season.join(3, Some(3), Duration::ZERO);
    for games in season.play(3 * 10, |_, _| false).chunks(3) {
        let pairs: Vec<_> = games.iter().map(|game| game.pair).collect();
        assert_eq!(pairs, [[0, 3], [1, 3], [2, 3]]);
    }
}

#[test]
fn a_game_that_cannot_be_played_holds_up_no_other_and_comes_back() {
    let mut season = Season::new(2, 1, &[1, 2]);
    let later = Instant::now() + SLOW * 100;
    let stuck = season.take().unwrap();
    season.agenda.put_back(&stuck, later);
    assert_eq!(season.play_out().len(), 2 * 2 * VARIANTS);
    let again = season.agenda.take(&season.league, later + SLOW).unwrap();
    assert_eq!((again.pair, again.number), (stuck.pair, 0));
}

#[test]
fn players_that_are_slow_or_turn_slow_hold_up_no_quick_pair() {
    for (seats, pace) in [
        (2, SLOW),
        (3, SLOW),
        (2, Duration::ZERO),
        (3, Duration::ZERO),
    ] {
        let mut season = Season::new(seats, 1, &[]);
        for id in 1..=3 {
            season.join(id, Some(id), pace);
        }
        // None of these games ever ends.
        let mut stuck = 0;
        while let Some(game) = season.take() {
            let seats = game.players.iter().zip(&game.meters);
            for (_, meter) in seats.filter(|seat| seat.0.id != 0) {
                meter.charge(SLOW);
            }
            stuck += 1;
        }
        assert!((2..=3).contains(&stuck), "{stuck}");
        for id in 4..=5 {
            season.join(id, Some(id), Duration::ZERO);
        }
        let quick = season.play_out();
        let games_per_pair = season.league.schedule.games_per_pair() as usize;
        assert_eq!(quick.len(), 3 * games_per_pair);
        let mut seated = quick.iter().flat_map(|game| game.seated());
        assert!(seated.all(|id| [0, 4, 5].contains(&id)));
    }
}

#[test]
fn copies_do_not_shift_the_ranking_and_the_house_does_not_count() {
    // Player 1 beats player 2, which beats the rest, which beat player 1. The house beats player 2.
    let beats = |a: u32, b: u32| matches!((a, b), (0 | 1, 2) | (2, 3..) | (3.., 1));
    for teams in [&[1, 2, 3][..], &[1, 2, 3, 3, 3, 3]] {
        let table = Season::new(2, 1, teams).table(beats);
        assert_eq!(table.len(), teams.len());
        assert!(table.iter().all(|row| (row.1, row.2, row.3) == (1, 1, 0.5)));
    }
}

#[test]
fn positions_count_teams_and_ties_share_the_better() {
    let strength = |id: u32| [0, 3, 3, 2, 2, 1][id as usize];
    let season = Season::new(2, 1, &[1, 1, 2, 3, 4]);
    let expected = [
        (2, 1, 1, 1.0),
        (1, 1, 1, 1.0),
        (4, 3, 2, 0.5),
        (3, 3, 2, 0.5),
        (5, 5, 4, 0.0),
    ];
    assert_eq!(season.table(|a, b| strength(a) > strength(b)), expected);
}

#[test]
fn a_deleted_players_games_leave_the_standings() {
    let mut season = Season::new(2, 1, &[1, 2, 3]);
    season.play(20, |a, b| a > b);
    season.leave(3);
    assert_eq!(season.table(|a, b| a > b), [(2, 1, 1, 1.0), (1, 2, 2, 0.0)]);
}

#[test]
fn a_deadline_needs_a_zone() {
    let at = |text: &str| {
        text.parse::<Deadline>()
            .map(|deadline| deadline.at.to_string())
    };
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
fn a_deadline_gives_the_contest_its_zone() {
    let new_year: jiff::Timestamp = "2030-01-01T00:00Z".parse().unwrap();
    for (ending, time) in [
        ("[Australia/Melbourne]", "11:00"),
        ("[America/Port-au-Prince]", "19:00"),
        ("[+10:00]", "10:00"),
        ("+05:30", "05:30"),
        (":00-08", "16:00"),
        ("Z", "00:00"),
    ] {
        let deadline: Deadline = format!("2030-05-01T09:00{ending}").parse().unwrap();
        let there = new_year.to_zoned_datetime(deadline.zone().expect(ending));
        assert_eq!(there.strftime("%R").to_string(), time, "{ending}");
    }
}

#[test]
fn a_time_from_a_form_or_an_address_is_read_as_it_was_meant() {
    let zone = jiff::tz::TimeZone::get("Australia/Melbourne").unwrap();
    let read = |text| Deadline::read_in(text, &zone).map(|deadline| deadline.at.to_string());
    for text in [
        "2030-05-01T09:00",
        "2030-05-01 09:00",
        "2030-05-01T09:00 10:00",
        "2030-05-01 09:00 10:00",
        "2030-05-01T01:00+02:00",
        "2030-04-30T23:00Z",
        "2030-05-01T08:00[Asia/Tokyo]",
    ] {
        assert_eq!(read(text).as_deref(), Ok("2030-04-30T23:00:00Z"), "{text}");
    }
    for text in ["2030-05-01", "2030-05-01T09:00[Mars/Olympus]", ""] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn zones_are_known_on_a_machine_without_tzdata() {
    let built_in = TimeZoneDatabase::bundled();
    assert!(built_in.get("Australia/Melbourne").is_ok());
}
