//! Scores, ranks and positions, from the tally that every league uses. The house counts in none.

use std::collections::BTreeMap;

use serde::Serialize;
use xadmin_game::{Options, Seat};

use super::entry::PlayerId;
use super::league::{LeagueSnapshot, SeriesSnapshot};
use super::team::TeamName;
use crate::game::Outcome;
use crate::record::{Plan, RankBy};
use crate::tournament::stats::{Counts, Tally};

/// Scores this close are one number, summed in two orders.
const SAME_SCORE: f64 = 1e-12;

/// The leaderboard.
#[derive(Debug, Serialize)]
pub struct Leaderboard {
    /// Games played and due in all, those against the house included.
    pub played: u64,
    pub scheduled: u64,
    /// The best comes first. Of equal players, the newer comes first.
    pub standings: Vec<LeaderboardRow>,
}

/// One player's line of the leaderboard.
#[derive(Debug, Serialize)]
pub struct LeaderboardRow {
    pub rank: usize,
    /// Its team's rank among the teams.
    pub position: usize,
    pub id: PlayerId,
    /// The team's number under the course's own word, if it has one.
    #[serde(flatten)]
    number: Options,
    pub team: TeamName,
    pub name: String,
    pub added: String,
    /// This is `None` until it has played another team, as are the rating and its interval.
    pub score: Option<f64>,
    pub rating: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// Only a game with scores has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Option<f64>>,
    #[serde(flatten)]
    pub results: Counts,
    pub against_house: Counts,
    pub played: u64,
    pub scheduled: u64,
    pub provisional: bool,
    /// What it is ranked by.
    #[serde(skip)]
    merit: f64,
}

/// The sums of all the games. In these, a player is known by its index in the snapshot.
struct Tallies {
    /// The results as they would be if the house had not been at the table.
    among_teams: Tally,
    against_house: Tally,
    /// The games that each player has still to play.
    due: Vec<u64>,
}

impl Leaderboard {
    pub fn of(snapshot: &LeagueSnapshot, plan: &Plan) -> Leaderboard {
        let tallies = Tallies::of(snapshot, plan);
        let tally = &tallies.among_teams;
        let course = snapshot.schedule.course;
        let scores = scores(snapshot, tally);
        let ratings = tally.ratings();
        let mut standings = Vec::new();
        for (index, entry) in snapshot.players.iter().enumerate() {
            let Some(team) = entry.team.clone() else {
                continue;
            };
            let mut number = Options::new();
            if course.numbers_teams() {
                number.insert(course.words().team.into(), team.number().into());
            }
            let score = scores[index];
            let (rating, interval) = ratings[index];
            let results = tally.counts(index);
            let against_house = tallies.against_house.counts(index);
            let played = results.games() + against_house.games();
            let merit = match plan.rank_by {
                RankBy::Score => score,
                RankBy::Points => score.and(Some(tally.merit(index))),
            };
            standings.push(LeaderboardRow {
                rank: 0,
                position: 0,
                id: entry.id,
                number,
                team,
                name: entry.name.clone(),
                added: format!("{:.0}", entry.added),
                score,
                rating: score.and(Some(rating)),
                interval: score.and(Some(interval)),
                points: tally.points(index),
                results,
                against_house,
                played,
                scheduled: played + tallies.due[index],
                provisional: tallies.due[index] > 0,
                merit: merit.unwrap_or(f64::MIN),
            });
        }
        rank(&mut standings);
        let games_per_pair = u64::from(snapshot.schedule.games_per_pair());
        Leaderboard {
            played: snapshot
                .series
                .iter()
                .map(|series| u64::from(series.played))
                .sum(),
            scheduled: snapshot.series.len() as u64 * games_per_pair,
            standings,
        }
    }

    pub fn of_player(&self, id: PlayerId) -> Option<&LeaderboardRow> {
        self.standings.iter().find(|standing| standing.id == id)
    }

    /// Returns the team's highest-ranked player.
    pub fn best_of(&self, team: &TeamName) -> Option<&LeaderboardRow> {
        self.standings
            .iter()
            .find(|standing| standing.team == *team)
    }
}

impl Tallies {
    fn of(snapshot: &LeagueSnapshot, plan: &Plan) -> Tallies {
        let count = snapshot.players.len();
        let mut tallies = Tallies {
            among_teams: Tally::of_many(plan, count),
            against_house: Tally::new(count),
            due: vec![0; count],
        };
        let index_of = |&id: &PlayerId| snapshot.players.partition_point(|player| player.id < id);
        for SeriesSnapshot {
            pair,
            played,
            summary,
        } in &snapshot.series
        {
            for player in pair.iter().map(index_of) {
                tallies.due[player] += u64::from(snapshot.schedule.games_per_pair() - played);
            }
            for ((seated, _), (outcome, games)) in summary.iter() {
                let players: Vec<usize> = seated.iter().map(index_of).collect();
                let has_team = |&seat: &Seat| snapshot.players[players[seat]].team.is_some();
                let seats: Vec<Seat> = (0..players.len()).filter(has_team).collect();
                if seats.len() == 1 {
                    tallies.against_house.add_many(&players, outcome, *games);
                } else if seats.len() == players.len() {
                    tallies.among_teams.add_many(&players, outcome, *games);
                } else {
                    let players: Vec<usize> = seats.iter().map(|&seat| players[seat]).collect();
                    tallies
                        .among_teams
                        .add_many(&players, &among(outcome, &seats), *games);
                }
            }
        }
        tallies
    }
}

/// Returns the outcome for these seats alone, which are numbered afresh.
fn among(outcome: &Outcome, seats: &[Seat]) -> Outcome {
    let new_seat = |old: &Seat| seats.iter().position(|seat| seat == old);
    let renumber = |rank: &Vec<Seat>| rank.iter().filter_map(new_seat).collect::<Vec<Seat>>();
    let ranks = outcome.ranks.iter().map(renumber);
    let scores = seats
        .iter()
        .filter_map(|&seat| outcome.scores.get(seat).cloned());
    Outcome {
        ranks: ranks.filter(|rank| !rank.is_empty()).collect(),
        goals: Vec::new(),
        scores: scores.collect(),
    }
}

/// What a player has earned against one team, and could have, in halves of a win.
#[derive(Clone, Default)]
struct Share {
    earned: u64,
    most: u64,
}

/// Returns each player's score. It is averaged within each rival team and then across them, so
/// that adding copies of a player shifts nothing.
fn scores(snapshot: &LeagueSnapshot, tally: &Tally) -> Vec<Option<f64>> {
    let mut teams: Vec<_> = snapshot.players.iter().map(|player| &player.team).collect();
    teams.sort();
    // A number stands for each team, since names are slow to compare.
    let number_of = |own| teams.partition_point(|&team| team < own);
    let team_of: Vec<usize> = snapshot
        .players
        .iter()
        .map(|player| number_of(&player.team))
        .collect();
    let mut shares = vec![BTreeMap::<usize, Share>::new(); team_of.len()];
    for meeting in tally.meetings() {
        let share = shares[meeting.player]
            .entry(team_of[meeting.rival])
            .or_default();
        share.earned += 2 * meeting.ahead + meeting.level;
        share.most += 2 * (meeting.ahead + meeting.level + meeting.behind);
    }
    let mean = |by_team: &BTreeMap<usize, Share>| {
        let fractions = by_team
            .values()
            .map(|share| share.earned as f64 / share.most as f64);
        (!by_team.is_empty()).then(|| fractions.sum::<f64>() / by_team.len() as f64)
    };
    shares.iter().map(mean).collect()
}

/// Returns the score of one seat in one game, from 0 to 1.
pub fn score_of(outcome: &Outcome, seat: Seat, seats: usize) -> f64 {
    let players: Vec<usize> = (0..seats).collect();
    let mut tally = Tally::new(seats);
    tally.add(&players, outcome);
    tally.score(seat).unwrap_or_default()
}

/// Sorts the standings, and fills in each rank and position.
fn rank(standings: &mut [LeaderboardRow]) {
    standings.sort_by(|one, other| other.merit.total_cmp(&one.merit));
    let mut positions = BTreeMap::new();
    let mut ahead = 0;
    for equals in standings.chunk_by_mut(|higher, lower| higher.merit - lower.merit < SAME_SCORE) {
        equals.sort_by_key(|standing| std::cmp::Reverse(standing.id));
        let position = positions.len() + 1;
        for standing in equals.iter_mut() {
            standing.rank = ahead + 1;
            standing.position = *positions.entry(standing.team.clone()).or_insert(position);
        }
        ahead += equals.len();
    }
}
