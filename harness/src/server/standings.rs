//! Scores, ranks and positions, from the tally that every league uses. The house counts in none.

use std::collections::BTreeMap;

use serde::Serialize;
use xadmin_game::{Options, Seat};

use super::entry::PlayerId;
use super::league::Snapshot;
use super::team::Team;
use crate::game::Outcome;
use crate::record::{Plan, RankBy};
use crate::tournament::stats::{Counts, Tally};

/// Scores this close are one number, summed in two orders.
const SAME_SCORE: f64 = 1e-12;

#[derive(Debug, Serialize)]
pub struct Standings {
    /// Games played and due in all, those against the house included.
    pub played: u64,
    pub scheduled: u64,
    /// Best first. Of equal players, the newer comes first.
    pub standings: Vec<Standing>,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    pub rank: usize,
    /// Its team's, among teams.
    pub position: usize,
    pub id: PlayerId,
    /// The team's number under the course's own word, if it has one.
    #[serde(flatten)]
    number: Options,
    pub team: Team,
    pub name: String,
    pub added: String,
    /// `None` until it has played another team, as are the rating and its interval.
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

/// Players are known by their places in the snapshot.
struct Tallies {
    /// As if the house had not been at the table.
    among_teams: Tally,
    against_house: Tally,
    /// The games that each player has still to play.
    due: Vec<u64>,
}

impl Standings {
    pub fn of(snapshot: &Snapshot, plan: &Plan) -> Standings {
        let tallies = Tallies::of(snapshot, plan);
        let (tally, course) = (&tallies.among_teams, snapshot.schedule.course);
        let (scores, ratings) = (scores(snapshot, tally), tally.ratings());
        let standing = |at: usize| {
            let (entry, score, points) = (&snapshot.players[at], scores[at], tally.points(at));
            let team = entry.team.clone()?;
            let number = team.number().filter(|_| course.numbers_teams());
            let (results, against_house) = (tally.counts(at), tallies.against_house.counts(at));
            let played = results.games() + against_house.games();
            let merit = match plan.rank_by {
                RankBy::Score => score,
                RankBy::Points => score.and(Some(tally.merit(at))),
            };
            Some(Standing {
                rank: 0,
                position: 0,
                id: entry.id,
                number: Options::from_iter(
                    number.map(|it| (course.words().team.into(), it.into())),
                ),
                team,
                name: entry.name.clone(),
                added: format!("{:.0}", entry.added),
                score,
                rating: score.and(Some(ratings[at].0)),
                interval: score.and(Some(ratings[at].1)),
                points,
                results,
                against_house,
                played,
                scheduled: played + tallies.due[at],
                provisional: tallies.due[at] > 0,
                merit: merit.unwrap_or(f64::MIN),
            })
        };
        let mut standings = Vec::from_iter((0..snapshot.players.len()).filter_map(standing));
        rank(&mut standings);
        let games_per_pair = u64::from(snapshot.schedule.games_per_pair());
        Standings {
            played: snapshot.series.iter().map(|it| u64::from(it.1)).sum(),
            scheduled: snapshot.series.len() as u64 * games_per_pair,
            standings,
        }
    }

    pub fn of_player(&self, id: PlayerId) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.id == id)
    }

    /// Returns the team's highest-ranked player.
    pub fn best_of(&self, team: &Team) -> Option<&Standing> {
        self.standings.iter().find(|it| it.team == *team)
    }
}

impl Tallies {
    fn of(snapshot: &Snapshot, plan: &Plan) -> Tallies {
        let count = snapshot.players.len();
        let mut tallies = Tallies {
            among_teams: Tally::of_many(plan, count),
            against_house: Tally::new(count),
            due: vec![0; count],
        };
        let place = |&id: &PlayerId| snapshot.players.partition_point(|it| it.id < id);
        for (pair, played, summary) in &snapshot.series {
            for player in pair.iter().map(place) {
                tallies.due[player] += u64::from(snapshot.schedule.games_per_pair() - played);
            }
            for ((seated, _), (outcome, games)) in summary.iter() {
                let players = Vec::from_iter(seated.iter().map(place));
                let has_team = |&seat: &Seat| snapshot.players[players[seat]].team.is_some();
                let seats = Vec::from_iter((0..players.len()).filter(has_team));
                if seats.len() == 1 {
                    tallies.against_house.add_many(&players, outcome, *games);
                } else if seats.len() == players.len() {
                    tallies.among_teams.add_many(&players, outcome, *games);
                } else {
                    let players = Vec::from_iter(seats.iter().map(|&seat| players[seat]));
                    (tallies.among_teams).add_many(&players, &among(outcome, &seats), *games);
                }
            }
        }
        tallies
    }
}

/// The outcome for these seats alone, which are numbered afresh.
fn among(outcome: &Outcome, seats: &[Seat]) -> Outcome {
    let renumber = |rank: &Vec<Seat>| {
        Vec::from_iter((rank.iter()).filter_map(|seat| seats.iter().position(|it| it == seat)))
    };
    let ranks = outcome.ranks.iter().map(renumber);
    Outcome {
        ranks: ranks.filter(|rank| !rank.is_empty()).collect(),
        goals: Vec::new(),
        scores: Vec::from_iter(seats.iter().flat_map(|&it| outcome.scores.get(it).cloned())),
    }
}

/// Averaged within each rival team and then across them, so that adding copies shifts nothing.
fn scores(snapshot: &Snapshot, tally: &Tally) -> Vec<Option<f64>> {
    let mut teams = Vec::from_iter(snapshot.players.iter().map(|it| &it.team));
    teams.sort();
    let place = |team| teams.partition_point(|&it| it < team);
    let team_of = Vec::from_iter(snapshot.players.iter().map(|it| place(&it.team)));
    let mut shares = vec![BTreeMap::<usize, [u64; 2]>::new(); team_of.len()];
    for it in tally.meetings() {
        let [earned, most] = shares[it.player].entry(team_of[it.rival]).or_default();
        *earned += 2 * it.ahead + it.level;
        *most += 2 * (it.ahead + it.level + it.behind);
    }
    let mean = |teams: &BTreeMap<usize, [u64; 2]>| {
        let shares = teams.values().map(|it| it[0] as f64 / it[1] as f64);
        (!teams.is_empty()).then(|| shares.sum::<f64>() / teams.len() as f64)
    };
    shares.iter().map(mean).collect()
}

/// The score of one seat in one game, from 0 to 1.
pub fn score_of(outcome: &Outcome, seat: Seat, seats: usize) -> f64 {
    let mut tally = Tally::new(seats);
    tally.add(&Vec::from_iter(0..seats), outcome);
    tally.score(seat).unwrap_or_default()
}

fn rank(standings: &mut [Standing]) {
    standings.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut positions = BTreeMap::new();
    let mut ahead = 0;
    for equals in standings.chunk_by_mut(|a, b| a.merit - b.merit < SAME_SCORE) {
        equals.sort_by_key(|standing| std::cmp::Reverse(standing.id));
        let position = positions.len() + 1;
        for standing in equals.iter_mut() {
            standing.rank = ahead + 1;
            standing.position = *positions.entry(standing.team.clone()).or_insert(position);
        }
        ahead += equals.len();
    }
}
