//! Counts of results, from which standings follow.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::figures::{Finish, share};
use super::places::{MOST_PLAYERS, Merits};
use super::points::Points;
use super::rating;
use super::repetition::Repetition;
use super::results::{FORFEIT, Placing, ResultCounts};
use crate::game::Outcome;
use crate::record::{
    ConditionRates, Event, GameRecord, Meeting, Plan, RankBy, Standing, Standings,
};

/// The points for beating a whole table. They divide exactly at up to 11 seats, even for a tie. At
/// a larger table, a game's points are rounded down.
const GAME_POINTS: u128 = 5040;

/// Everything that standings are computed from.
#[derive(Clone, Debug)]
pub struct Tally {
    games: u64,
    totals: Vec<Totals>,
    results: ResultCounts,
    /// Present in a game that has scores.
    points: Option<Points>,
    rank_by: RankBy,
    /// The players that are left out, with all their games.
    held: BTreeSet<usize>,
    /// Present in a league of several rounds.
    repetition: Option<Repetition>,
}

/// How one player's games ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// These are among the losses.
    pub forfeits: u64,
}

#[derive(Clone, Debug, Default)]
struct Totals {
    counts: Counts,
    points: u128,
    conditions: BTreeMap<String, Condition>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Condition {
    held: u64,
    met: u64,
    faced: u64,
    denied: u64,
}

impl Tally {
    pub fn new(players: usize) -> Tally {
        Tally {
            games: 0,
            totals: vec![Totals::default(); players],
            results: ResultCounts::new(),
            points: None,
            rank_by: RankBy::Score,
            held: BTreeSet::new(),
            repetition: None,
        }
    }

    pub fn of(plan: &Plan) -> Tally {
        Tally::of_many(plan, plan.players.len())
    }

    /// Returns a tally for this many players, whoever the plan lists.
    pub fn of_many(plan: &Plan, players: usize) -> Tally {
        Tally {
            points: plan.rules.has_scores().then(|| Points::new(players)),
            rank_by: plan.rank_by,
            repetition: (plan.rounds > 1).then(Repetition::default),
            ..Tally::new(players)
        }
    }

    /// Counts a game that ended, or holds the players of one that broke. Other events change
    /// nothing.
    pub fn add_event(&mut self, event: &Event) {
        match event {
            Event::Game(game) => self.add_game(game),
            Event::Broken(game) => game.held.iter().for_each(|&player| self.hold(player)),
            _ => {}
        }
    }

    /// Counts a game, and notes whether it only repeats an earlier one.
    pub fn add_game(&mut self, game: &GameRecord) {
        self.add(&game.players, &game.outcome);
        if let Some(repetition) = &mut self.repetition {
            repetition.add(game);
        }
    }

    /// Leaves a player out of the standings, with every game that it has had or is yet to have.
    pub fn hold(&mut self, player: usize) {
        if !self.held.insert(player) {
            return;
        }
        self.results
            .retain(|result, _| result.iter().all(|placing| placing.player != player));
        self.games = self.results.values().sum();
        for totals in &mut self.totals {
            totals.counts = Counts::default();
            totals.points = 0;
        }
        for (result, &count) in &self.results {
            for (at, placing) in result.iter().enumerate() {
                self.totals[placing.player].add_result(at, result, count);
            }
        }
        if let Some(points) = &mut self.points {
            points.remove(player);
        }
    }

    /// Counts one result. `players` is by seat, and each is below the number given to
    /// [`Tally::new`].
    pub fn add(&mut self, players: &[usize], outcome: &Outcome) {
        self.add_many(players, outcome, 1);
    }

    /// Counts `count` games that had the same players and outcome.
    pub fn add_many(&mut self, players: &[usize], outcome: &Outcome, count: u64) {
        if count == 0 || players.iter().any(|player| self.held.contains(player)) {
            return;
        }
        let mut result: Box<[Placing]> = players
            .iter()
            .enumerate()
            .map(|(seat, &player)| Placing {
                player,
                place: outcome.place(seat).unwrap_or(FORFEIT),
            })
            .collect();
        for (seat, &player) in players.iter().enumerate() {
            self.totals[player].add_result(seat, &result, count);
            self.totals[player].add_goals(seat, outcome, count);
        }
        if let Some(points) = &mut self.points {
            points.add(players, outcome, count);
        }
        result.sort_unstable();
        *self.results.entry(result).or_default() += count;
        self.games += count;
    }

    pub fn counts(&self, player: usize) -> Counts {
        self.totals[player].counts
    }

    /// Returns the player's score, unrounded. It is `None` until the player has played.
    pub fn score(&self, player: usize) -> Option<f64> {
        let totals = &self.totals[player];
        let games = totals.games() as f64;
        (games > 0.0).then(|| totals.points as f64 / GAME_POINTS as f64 / games)
    }

    /// Returns a player's mean, as in [`Standing::points`].
    pub fn points(&self, player: usize) -> Option<Option<f64>> {
        self.points.as_ref().map(|points| points.mean(player))
    }

    /// Returns what the player is ranked by, where more is better. Under `rank_by: points`, one
    /// with no mean comes first if it has played and others' faults cut all its games short, and
    /// else last.
    pub fn merit(&self, player: usize) -> f64 {
        let (RankBy::Points, Some(points)) = (self.rank_by, &self.points) else {
            return self.score(player).unwrap_or_default();
        };
        let counts = self.counts(player);
        match points.mean(player) {
            Some(mean) => mean,
            None if counts.games() > 0 && counts.forfeits == 0 => f64::MAX,
            None => f64::MIN,
        }
    }

    /// Returns, by player: its Elo points, and their 95% interval.
    pub fn ratings(&self) -> Vec<(f64, [f64; 2])> {
        let ratings = rating::rate(self.totals.len(), &self.results);
        ratings
            .iter()
            .map(|rating| (rating.elo, rating.interval))
            .collect::<Vec<_>>()
    }

    /// Returns the standings. The best come first. Equals share a rank, and keep the players'
    /// order.
    pub fn standings(&self, names: &[&str]) -> Standings {
        let ratings = rating::rate(self.totals.len(), &self.results);
        let repeats = self.repetition.as_ref().is_some_and(Repetition::is_evident);
        let merits = (names.len() <= MOST_PLAYERS && !repeats).then(|| self.merits(&ratings));

        let mut order: Vec<usize> = (0..self.totals.len()).collect();
        order.retain(|player| !self.held.contains(player));
        order.sort_by(|&one, &other| self.compare(other, one));
        let standing = |&player: &usize| {
            let totals = &self.totals[player];
            Standing {
                rank: 1 + order.partition_point(|&other| self.compare(other, player).is_gt()),
                name: names[player].to_owned(),
                games: totals.games(),
                wins: totals.counts.wins,
                draws: totals.counts.draws,
                losses: totals.counts.losses,
                forfeits: totals.counts.forfeits,
                score: share(totals.points, GAME_POINTS * u128::from(totals.games()))
                    .unwrap_or(0.0),
                rating: ratings[player].elo,
                interval: ratings[player].interval,
                points: self.points(player),
                conditions: totals
                    .conditions
                    .iter()
                    .map(|(name, condition)| (name.clone(), condition.rates()))
                    .collect(),
                forced: 0,
                places: merits.as_ref().map(|merits| merits.places(player, &order)),
            }
        };
        Standings {
            games: self.games,
            standings: order.iter().map(standing).collect(),
            held: self
                .held
                .iter()
                .map(|&player| names[player].to_owned())
                .collect(),
            repeats,
        }
    }

    fn merits(&self, ratings: &[rating::Rating]) -> Merits {
        let games: Vec<_> = self
            .totals
            .iter()
            .map(|total| total.games() as f64)
            .collect();
        if let (RankBy::Points, Some(points)) = (self.rank_by, &self.points) {
            let estimates: Vec<_> = (0..games.len())
                .map(|player| points.estimate(player))
                .collect();
            return Merits::of_points(&self.results, &games, &estimates);
        }
        let scores = (0..games.len()).map(|player| self.score(player)).collect();
        Merits::of_scores(&self.results, ratings, &games, scores)
    }

    fn compare(&self, one: usize, other: usize) -> Ordering {
        match self.rank_by {
            RankBy::Score => self.totals[one].compare_score(&self.totals[other]),
            RankBy::Points => self.merit(one).total_cmp(&self.merit(other)),
        }
    }

    /// Returns every two players that met, both ways round, by player and then rival. As in the
    /// score, a player that forfeited is behind even a rival that did too.
    pub fn meetings(&self) -> Vec<Meeting> {
        let mut meetings = BTreeMap::new();
        for (result, count) in &self.results {
            for own in result {
                for other in result.iter().filter(|other| other.player != own.player) {
                    let player = own.player;
                    let rival = other.player;
                    let meeting = meetings.entry((player, rival)).or_insert(Meeting {
                        player,
                        rival,
                        ahead: 0,
                        level: 0,
                        behind: 0,
                    });
                    match own.scored_against(other) {
                        Finish::Ahead => meeting.ahead += count,
                        Finish::Level => meeting.level += count,
                        Finish::Behind => meeting.behind += count,
                    }
                }
            }
        }
        meetings.into_values().collect()
    }
}

impl Counts {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl Totals {
    fn games(&self) -> u64 {
        self.counts.games()
    }

    /// Compares exactly. A player with no games has a score of 0.
    fn compare_score(&self, other: &Totals) -> Ordering {
        let games = |totals: &Totals| u128::from(totals.games().max(1));
        (self.points * games(other)).cmp(&(other.points * games(self)))
    }

    fn add_result(&mut self, seat: usize, result: &[Placing], count: u64) {
        let own = result[seat];
        let rivals = || result[..seat].iter().chain(&result[seat + 1..]);
        match own.place {
            0 if rivals().any(|rival| rival.place == 0) => self.counts.draws += count,
            0 => self.counts.wins += count,
            _ => self.counts.losses += count,
        }
        if own.place == FORFEIT {
            self.counts.forfeits += count;
        }
        let half_points: u128 = rivals()
            .map(|rival| u128::from(own.scored_against(rival).half_points()))
            .sum();
        let most = 2 * rivals().count().max(1) as u128;
        self.points += GAME_POINTS * half_points / most * u128::from(count);
    }

    fn add_goals(&mut self, seat: usize, outcome: &Outcome, count: u64) {
        for (holder, goal) in outcome.goals.iter().enumerate() {
            let condition = self.conditions.entry(goal.name.clone()).or_default();
            if holder == seat {
                condition.held += count;
                condition.met += count * u64::from(goal.met);
            } else {
                condition.faced += count;
                condition.denied += count * u64::from(!goal.met);
            }
        }
    }
}

impl Condition {
    fn rates(&self) -> ConditionRates {
        ConditionRates {
            met: share(self.met.into(), self.held.into()),
            denied: share(self.denied.into(), self.faced.into()),
        }
    }
}
