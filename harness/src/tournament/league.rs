//! The schedule of a league. Frozen: a seed must give the same tables in every release.

use std::sync::Mutex;

use xadmin_game::Rng;

use super::seeds;
use super::table::Table;
use crate::error::{Error, Result};
use crate::game::League;
use crate::record::Plan;
use crate::sync::lock;

/// The most games that a schedule may hold: every JSON reader counts this far exactly.
pub const MAX_GAMES: u64 = 1 << 53;

/// Any game of a league, by its number. `max_games` keeps whole rounds and samples the last.
#[derive(Debug)]
pub struct Schedule {
    seed: u64,
    players: usize,
    shape: League,
    games: u64,
    round_games: u64,
    /// Present when the last round of a league of pairs is cut short.
    sample: Option<Sample>,
    /// The latest round asked for and its circle, so that a table does not cost a shuffle.
    circle: Mutex<(u64, Vec<usize>)>,
}

impl Schedule {
    pub fn new(plan: &Plan, shape: League) -> Result<Schedule> {
        let players = plan.players.len();
        let seats = shape.table_size;
        let variants = shape.variants.len();
        let tables_per_player = if seats == 2 {
            players.saturating_sub(1)
        } else {
            1
        };
        let games_per_player = (tables_per_player as u64).saturating_mul(variants as u64);
        if players < seats {
            return Err(Error::input(format!(
                "this league needs at least {seats} players, and has {players}"
            )));
        }
        let round_games = games_per_player.saturating_mul(players as u64);
        let games = round_games
            .saturating_mul(plan.rounds.into())
            .min(plan.max_games.unwrap_or(u64::MAX));
        if games == 0 {
            return Err(Error::input(
                "this league has no games: \"rounds\" and \"max_games\" must be at least 1",
            ));
        }
        if games > MAX_GAMES {
            return Err(Error::input(format!(
                "this league has more than {MAX_GAMES} games: lower \"rounds\" or set \"max_games\""
            )));
        }
        let sample = match games % round_games {
            left @ 1.. if seats == 2 => Some(Sample::new(plan.seed, players, variants, left)),
            _ => None,
        };
        Ok(Schedule {
            seed: plan.seed,
            players,
            shape,
            games,
            round_games,
            sample,
            circle: Mutex::default(),
        })
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// Returns the games that `player` is in, which are its gauntlet.
    pub fn tables_of(&self, player: usize) -> impl Iterator<Item = Table> + Clone + Send {
        let tables = (1..=self.games).map(|number| self.table(number));
        tables.filter(move |table| table.players.contains(&player))
    }

    /// Returns the game with this number, which must be from 1 to [`Schedule::games`].
    pub fn table(&self, number: u64) -> Table {
        assert!((1..=self.games).contains(&number), "no game {number}");
        let round = (number - 1) / self.round_games + 1;
        let index = (number - 1) % self.round_games;
        let games_before_round = number - 1 - index;
        // Only the last round can be shorter than a whole one.
        let length = self.round_games.min(self.games - games_before_round);
        let size = self.shape.table_size;
        let variants = self.shape.variants.len() as u64;
        let (players, variant) = match &self.sample {
            Some(sample) if length < self.round_games => self.sampled(sample, round, index),
            _ if size == 2 => self.paired(index, variants),
            _ => (
                self.neighbours(round, index, length, size),
                (index % variants) as usize,
            ),
        };
        let options = self.shape.variants[variant].clone();
        Table::new(self.seed, number, round as u32, players, options)
    }

    /// Returns table `index` of `tables` that are spaced evenly around the round's circle.
    fn neighbours(&self, round: u64, index: u64, tables: u64, size: usize) -> Vec<usize> {
        let mut circle = lock(&self.circle);
        if circle.0 != round {
            let mut order: Vec<usize> = (0..self.players).collect();
            Rng::new(seeds::derive(self.seed, "circle", &[round])).shuffle(&mut order);
            *circle = (round, order);
        }
        let first = (index * self.players as u64 / tables) as usize;
        (first..first + size)
            .map(|place| circle.1[place % self.players])
            .collect()
    }

    /// Returns a game of a whole round. Everyone meets the next player, then the next but one, and
    /// so on, which keeps the standings fair while the round is in progress.
    fn paired(&self, index: u64, variants: u64) -> (Vec<usize>, usize) {
        let pair = (index / variants) as usize;
        let first = pair % self.players;
        let distance = pair / self.players + 1;
        let second = (first + distance) % self.players;
        (vec![first, second], (index % variants) as usize)
    }

    /// Returns a game of a round that is cut short: whole laps, then part of a circle.
    fn sampled(&self, sample: &Sample, round: u64, index: u64) -> (Vec<usize>, usize) {
        let in_laps = sample.laps * self.players as u64;
        match index.checked_sub(in_laps) {
            None => sample.game(index),
            Some(extra) => (
                self.neighbours(round, extra, sample.games - in_laps, 2),
                sample.variant(sample.laps),
            ),
        }
    }
}

/// Part of a round of pairs, in laps. In a lap everyone plays the player a fixed distance ahead,
/// under one variant, so that all have the same seats and the same conditions.
#[derive(Debug)]
struct Sample {
    games: u64,
    laps: u64,
    order: Vec<usize>,
    /// Laps take these in turn. Everyone has met before any pair changes seats.
    distances: Vec<usize>,
    /// Laps take these in turn too.
    variants: Vec<usize>,
}

impl Sample {
    fn new(seed: u64, players: usize, variants: usize, games: u64) -> Sample {
        let mut rng = Rng::new(seeds::derive(seed, "sample", &[]));
        let mut order: Vec<usize> = (0..players).collect();
        rng.shuffle(&mut order);
        let mut near: Vec<usize> = (1..players.div_ceil(2)).collect();
        // Distance 1 stays first: it links the whole field, as ratings need.
        rng.shuffle(near.get_mut(1..).unwrap_or_default());
        let opposite = players.is_multiple_of(2).then_some(players / 2);
        let far = near.iter().map(|distance| players - distance);
        Sample {
            games,
            laps: games / players as u64,
            order,
            distances: near.iter().copied().chain(opposite).chain(far).collect(),
            variants: spread(variants, rng.below(variants)),
        }
    }

    /// Returns one of the laps' games. They are in an order that keeps those of one pair together.
    fn game(&self, index: u64) -> (Vec<usize>, usize) {
        let players = self.order.len() as u64;
        let distances = self.distances.len() as u64;
        let repeats = self.laps / distances;
        let busier_pairs = self.laps % distances * players;
        let (pair, repeat) = match index.checked_sub(busier_pairs * (repeats + 1)) {
            None => (index / (repeats + 1), index % (repeats + 1)),
            Some(rest) => (busier_pairs + rest / repeats, rest % repeats),
        };
        let place = (pair % players) as usize;
        let turn = pair / players;
        let ahead = (place + self.distances[turn as usize]) % self.order.len();
        let variant = self.variant(repeat * distances + turn);
        (vec![self.order[place], self.order[ahead]], variant)
    }

    fn variant(&self, lap: u64) -> usize {
        let distances = self.distances.len() as u64;
        let variants = self.variants.len() as u64;
        // Skip one whenever the two cycles realign, or a pair would repeat its variants.
        let skipped = lap / (distances / gcd(distances, variants) * variants);
        self.variants[((lap + skipped) % variants) as usize]
    }
}

/// Returns `0..count` in golden-ratio strides from `start`, so that any run of it is spread evenly
/// over the rows and the columns of a grid of conditions.
fn spread(count: usize, start: usize) -> Vec<usize> {
    let stride = full_stride(count * 618 / 1000, count);
    (0..count)
        .map(|step| (start + step * stride) % count)
        .collect()
}

/// Returns the first stride from `least` that reaches every one of `count` places in a circle.
pub fn full_stride(least: usize, count: usize) -> usize {
    let mut strides = least..count;
    strides
        .find(|&stride| gcd(stride as u64, count as u64) == 1)
        .unwrap_or(1)
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 {
        one
    } else {
        gcd(other, one % other)
    }
}

#[cfg(test)]
pub(super) mod tests;
