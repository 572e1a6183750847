//! Scores, ranks and positions. Games against the house count in none of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::game::Results;
use super::league::{Entry, HOUSE, PlayerId, Snapshot, Syndicate};
use crate::game::Outcome;
use crate::tournament::stats::Tally;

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
    /// Its syndicate's, among syndicates.
    pub position: usize,
    pub id: PlayerId,
    pub syndicate: Syndicate,
    pub name: String,
    pub added: String,
    /// `None` until it has played another syndicate, as are the rating and its interval.
    pub score: Option<f64>,
    pub rating: Option<f64>,
    pub interval: Option<[f64; 2]>,
    #[serde(flatten)]
    pub results: Results,
    pub against_house: Results,
    pub played: u64,
    pub scheduled: u64,
    pub provisional: bool,
}

impl Standings {
    pub fn of(snapshot: &Snapshot) -> Standings {
        let mut rivals = vec![Vec::new(); snapshot.players.len()];
        let mut tally = Tally::new(snapshot.players.len());
        let mut played = 0;
        for (pair, results) in &snapshot.results {
            let [older, newer] = pair.map(|id| snapshot.players.partition_point(|it| it.id < id));
            rivals[older].push((snapshot.players[newer].syndicate, results[0]));
            rivals[newer].push((snapshot.players[older].syndicate, results[1]));
            played += results[0].games();
            if pair[0] != HOUSE {
                add_to(&mut tally, [older, newer], results);
            }
        }
        let ratings = ratings(&tally, &snapshot.players);
        let games_per_pair = u64::from(snapshot.games_per_pair);
        let players = snapshot.players.iter().zip(&rivals).rev();
        let mut standings: Vec<Standing> = players
            .filter_map(|(entry, rivals)| {
                Standing::unranked(entry, rivals, ratings[&entry.id], games_per_pair)
            })
            .collect();
        rank(&mut standings);
        Standings {
            played,
            scheduled: snapshot.results.len() as u64 * games_per_pair,
            standings,
        }
    }

    /// The syndicate's highest-ranked player.
    pub fn best_of(&self, syndicate: Syndicate) -> Option<&Standing> {
        self.standings.iter().find(|it| it.syndicate == syndicate)
    }
}

impl Standing {
    /// `rivals` has each opponent's syndicate, and the results against that opponent.
    fn unranked(
        entry: &Entry,
        rivals: &[(Option<Syndicate>, Results)],
        (rating, interval): Rating,
        games_per_pair: u64,
    ) -> Option<Standing> {
        let mut by_syndicate = BTreeMap::<_, Results>::new();
        for &(syndicate, results) in rivals {
            by_syndicate.entry(syndicate).or_default().add(results);
        }
        let against_house = by_syndicate.remove(&None).unwrap_or_default();
        let mut results = Results::default();
        by_syndicate.values().for_each(|&more| results.add(more));
        let scores: Vec<f64> = by_syndicate.values().filter_map(Results::score).collect();
        let score = (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64);
        let played = results.games() + against_house.games();
        let scheduled = rivals.len() as u64 * games_per_pair;
        Some(Standing {
            rank: 0,
            position: 0,
            id: entry.id,
            syndicate: entry.syndicate?,
            name: entry.name.clone(),
            added: format!("{:.0}", entry.added),
            score,
            rating: score.and(Some(rating)),
            interval: score.and(Some(interval)),
            results,
            against_house,
            played,
            scheduled,
            provisional: played < scheduled,
        })
    }

    /// A player with no score is behind all others.
    fn merit(&self) -> f64 {
        self.score.unwrap_or(-1.0)
    }
}

fn rank(standings: &mut [Standing]) {
    standings.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    let mut positions = BTreeMap::new();
    let mut ahead = 0;
    for equals in standings.chunk_by_mut(|a, b| a.merit() - b.merit() < SAME_SCORE) {
        equals.sort_by_key(|standing| std::cmp::Reverse(standing.id));
        let position = positions.len() + 1;
        for standing in equals.iter_mut() {
            standing.rank = ahead + 1;
            standing.position = *positions.entry(standing.syndicate).or_insert(position);
        }
        ahead += equals.len();
    }
}

fn add_to(tally: &mut Tally, players: [usize; 2], [first, second]: &[Results; 2]) {
    let outcomes = [
        (vec![vec![0], vec![1]], first.wins),
        (vec![vec![1], vec![0]], second.wins),
        (vec![vec![0, 1]], first.draws),
        (vec![], first.losses - second.wins),
    ];
    for (ranks, count) in outcomes {
        tally.add_many(
            &players,
            &Outcome {
                ranks,
                ..Outcome::default()
            },
            count,
        );
    }
}

/// In Elo points, with its 95% interval.
type Rating = (f64, [f64; 2]);

fn ratings(tally: &Tally, players: &[Arc<Entry>]) -> BTreeMap<PlayerId, Rating> {
    // A tally knows players by name, and ours need not be distinct.
    let ids: Vec<String> = players.iter().map(|it| it.id.to_string()).collect();
    let rated = tally.standings(&Vec::from_iter(ids.iter().map(String::as_str)));
    (rated.standings.into_iter())
        .filter_map(|it| Some((it.name.parse().ok()?, (it.rating, it.interval))))
        .collect()
}
