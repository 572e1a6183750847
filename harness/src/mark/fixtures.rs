//! The tables of a marking's league. Who meets whom, and with what luck, follows from the secret
//! seed and the players' contents, so that one more hand-in changes few games between others.
//!
//! A league of pairs that has no cap is a round robin. Any other is played in laps. In a lap the
//! players stand in a circle, each at a place that its contents give it, and each takes the first
//! seat at one table with those who follow it.

use std::collections::HashMap;

use serde_json::json;

use crate::error::Result;
use crate::game::League;
use crate::record::Plan;
use crate::tournament::league::{Schedule, full_stride};
use crate::tournament::{self, Table, seeds};

/// What the fixtures need to know of one player.
pub struct PlayerIdentity {
    /// A digest of its code alone. Its seeds and its place in the circle follow from this, and not
    /// from a README.
    pub code_hash: String,
    /// A digest of all that its play depends on.
    pub key: String,
}

/// All the tables of one league.
pub struct Fixtures<'a> {
    plan: &'a Plan,
    players: &'a [PlayerIdentity],
    shape: League,
    pattern: Pattern,
}

enum Pattern {
    RoundRobin(Box<Schedule>),
    /// Each player in the circle has the text from which its place is drawn.
    Laps {
        laps: u64,
        circle: Vec<(usize, String)>,
    },
}

impl<'a> Fixtures<'a> {
    /// Lays out a league. `players` has an item for each of the plan's.
    pub fn new(plan: &'a Plan, players: &'a [PlayerIdentity]) -> Result<Fixtures<'a>> {
        let shape = plan.rules.league(&plan.options);
        let whole = tournament::schedule(&Plan {
            max_games: None,
            ..plan.clone()
        });
        let cap = plan.max_games.unwrap_or(u64::MAX);
        let pattern = match whole {
            Ok(whole) if shape.table_size == 2 && whole.games() <= cap => {
                Pattern::RoundRobin(Box::new(whole))
            }
            _ => {
                let circle = circle(players, shape.table_size);
                let games = tournament::schedule(plan)?.games();
                let laps = (games / players.len() as u64).max(1);
                Pattern::Laps { laps, circle }
            }
        };
        Ok(Fixtures {
            plan,
            players,
            shape,
            pattern,
        })
    }

    pub fn tables(&self) -> Box<dyn Iterator<Item = Table> + Send + '_> {
        match &self.pattern {
            Pattern::RoundRobin(schedule) => {
                let tables = (1..=schedule.games()).map(|number| schedule.table(number));
                Box::new(tables.map(|table| self.seeded(table)))
            }
            Pattern::Laps { laps, circle } => {
                Box::new((0..*laps).flat_map(|lap| self.lap(lap, circle)))
            }
        }
    }

    fn lap(&self, lap: u64, circle: &[(usize, String)]) -> Vec<Table> {
        let mut order: Vec<&(usize, String)> = circle.iter().collect();
        order.sort_by_cached_key(|(_, text)| seeds::derive(self.plan.seed, text, &[lap]));
        // Each lap plays one variant. A stride of about 0.618 of the list, the golden ratio,
        // spreads even a few laps evenly over it.
        let variants = &self.shape.variants;
        let stride = full_stride(variants.len() * 618 / 1000, variants.len());
        let options = &variants[(lap as usize % variants.len()) * stride % variants.len()];
        let table = |first: usize| {
            let places = first..first + self.shape.table_size;
            self.seeded(Table {
                number: lap * order.len() as u64 + first as u64 + 1,
                round: lap as u32 + 1,
                players: places.map(|place| order[place % order.len()].0).collect(),
                options: options.clone(),
                seed: 0,
                player_seeds: Vec::new(),
            })
        };
        (0..order.len()).map(table).collect()
    }

    fn seeded(&self, table: Table) -> Table {
        let seats: Vec<&str> = table
            .players
            .iter()
            .map(|&player| &*self.players[player].code_hash)
            .collect();
        let purpose = format!("league/{}", json!([seats, table.options]));
        let root = seeds::derive(self.plan.seed, &purpose, &[table.round.into()]);
        Table {
            number: table.number,
            ..Table::new(root, 0, table.round, table.players, table.options)
        }
    }
}

/// Returns those who stand in the circle. Of identical players only the first does, unless the
/// others are needed to fill a table.
fn circle(players: &[PlayerIdentity], seats: usize) -> Vec<(usize, String)> {
    let mut firsts = HashMap::new();
    let (mut standing, twins): (Vec<usize>, Vec<usize>) = (0..players.len())
        .partition(|&player| *firsts.entry(&players[player].key).or_insert(player) == player);
    standing.extend(twins.into_iter().take(seats.saturating_sub(standing.len())));
    standing.sort_by_key(|&player| &players[player].key);

    let mut alike: HashMap<&str, u32> = HashMap::new();
    let with_text = |player: usize| {
        let code_hash = &*players[player].code_hash;
        let count = alike.entry(code_hash).or_default();
        *count += 1;
        (player, format!("circle/{code_hash}/{count}"))
    };
    standing.into_iter().map(with_text).collect()
}
