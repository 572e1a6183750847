//! The current players, their games so far, and which game comes next. No I/O.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use xadmin_rules::melburnia::Condition;

use super::game::{Game, Results};
use crate::error::Result;
use crate::loader::Strategy;

pub type PlayerId = u32;
pub type Syndicate = u32;
/// The older player, then the newer.
pub type Pair = [PlayerId; 2];

pub const HOUSE: PlayerId = 0;
/// For each pair: every two conditions, from both seats.
pub const GAMES_PER_ROUND: u32 = 7 * 7 * 2;
/// A game that takes longer costs its pair further turns, so slow players hold up no others.
const TURN: Duration = Duration::from_millis(250);

/// A number that has been through a spreadsheet or NumPy may be written 4.0.
pub fn syndicate_from(number: f64) -> Option<Syndicate> {
    Some(number as Syndicate).filter(|&whole| f64::from(whole) == number)
}

/// Only what is public is serialised.
#[derive(Debug, Serialize)]
pub struct Entry {
    pub id: PlayerId,
    /// The house player has none.
    pub syndicate: Option<Syndicate>,
    pub name: String,
    #[serde(skip)]
    pub added: Timestamp,
    #[serde(skip)]
    pub strategy: Arc<Strategy>,
}

/// A game that is due.
#[derive(Debug)]
pub struct Fixture {
    /// The older player, then the newer.
    pub players: [Arc<Entry>; 2],
    /// Among this pair's games, from 0.
    pub number: u32,
}

impl Fixture {
    pub fn pair(&self) -> Pair {
        self.players.each_ref().map(|player| player.id)
    }

    /// Turns a value for each player into one for each seat, or back.
    pub fn seated<T>(&self, mut values: [T; 2]) -> [T; 2] {
        values.rotate_left(self.number as usize % 2);
        values
    }

    /// By player. The order is a Latin square, so that in every 14 games each holds each condition
    /// in each seat. Pairs start at different places in it, which balances a newcomer sooner still.
    pub fn conditions(&self) -> [Condition; 2] {
        let [older, newer] = self.pair().map(|id| id as usize);
        let step = self.number as usize / 2;
        [
            step + older + newer,
            step + step / 7 + 2 * older + 3 * newer,
        ]
        .map(|index| Condition::ALL[index % 7])
    }
}

/// One pair's games, seen from the older player's side.
#[derive(Debug, Default)]
struct Series {
    games: Vec<Game>,
    results: [Results; 2],
    /// For slow games, and for those that the machine failed to play.
    turns_lost: usize,
}

impl Series {
    fn push(&mut self, game: Game) {
        self.games.push(game);
        self.results[0].count(game);
        self.results[1].count(game.reversed());
    }
}

#[derive(Debug)]
pub struct League {
    games_per_pair: u32,
    players: BTreeMap<PlayerId, Arc<Entry>>,
    series: BTreeMap<Pair, Series>,
    /// Pairs with a game due and none in progress: fewest turns first, then the newest player.
    due: BTreeSet<(usize, Reverse<PlayerId>, PlayerId)>,
}

/// All that standings are computed from. It is quick to copy out of a league that is in use.
pub struct Snapshot {
    pub games_per_pair: u32,
    /// By id.
    pub players: Vec<Arc<Entry>>,
    pub results: Vec<(Pair, [Results; 2])>,
}

impl League {
    pub fn new(rounds: u32) -> League {
        League {
            games_per_pair: rounds * GAMES_PER_ROUND,
            players: BTreeMap::new(),
            series: BTreeMap::new(),
            due: BTreeSet::new(),
        }
    }

    /// `entry` is newer than all others. `played` gives the games that a pair has had already.
    pub fn join(
        &mut self,
        entry: Entry,
        mut played: impl FnMut(Pair) -> Result<Vec<Game>>,
    ) -> Result<()> {
        let rivals = self.players().filter(|it| it.syndicate != entry.syndicate);
        let pairs: Vec<Pair> = rivals.map(|rival| [rival.id, entry.id]).collect();
        for pair in pairs {
            let series = self.series.entry(pair).or_default();
            let games = played(pair)?.into_iter().take(self.games_per_pair as usize);
            games.for_each(|game| series.push(game));
            self.schedule(pair);
        }
        self.players.insert(entry.id, Arc::new(entry));
        Ok(())
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.players.remove(&id);
        self.series.retain(|pair, _| !pair.contains(&id));
        (self.due).retain(|&(_, Reverse(newer), older)| older != id && newer != id);
    }

    pub fn players(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.players.values()
    }

    pub fn player(&self, id: PlayerId) -> Option<&Arc<Entry>> {
        self.players.get(&id)
    }

    /// The pair has no other game until this one is counted or put back.
    pub fn take(&mut self) -> Option<Fixture> {
        let (_, Reverse(newer), older) = self.due.pop_first()?;
        Some(Fixture {
            players: [older, newer].map(|id| self.players[&id].clone()),
            number: self.series[&[older, newer]].games.len() as u32,
        })
    }

    /// Whether both of its players are still in.
    pub fn wants(&self, fixture: &Fixture) -> bool {
        self.series.contains_key(&fixture.pair())
    }

    pub fn count(&mut self, fixture: &Fixture, game: Game, took: Duration) {
        if let Some(series) = self.series.get_mut(&fixture.pair()) {
            series.push(game);
            series.turns_lost += took.div_duration_f64(TURN) as usize;
            self.schedule(fixture.pair());
        }
    }

    pub fn put_back(&mut self, fixture: &Fixture) {
        if let Some(series) = self.series.get_mut(&fixture.pair()) {
            series.turns_lost += 1;
            self.schedule(fixture.pair());
        }
    }

    fn schedule(&mut self, pair @ [older, newer]: Pair) {
        let series = &self.series[&pair];
        if series.games.len() < self.games_per_pair as usize {
            let turn = series.games.len() + series.turns_lost;
            self.due.insert((turn, Reverse(newer), older));
        }
    }

    /// Each of a player's games, from its side, with the opponent.
    pub fn games_of(&self, id: PlayerId) -> impl Iterator<Item = (PlayerId, Game)> {
        self.players.keys().flat_map(move |&rival| {
            let series = self.series.get(&[id.min(rival), id.max(rival)]);
            let games = series.into_iter().flat_map(|series| &series.games);
            games.map(move |&game| (rival, if id < rival { game } else { game.reversed() }))
        })
    }

    pub fn snapshot(&self) -> Snapshot {
        let results = self.series.iter().map(|(&pair, it)| (pair, it.results));
        Snapshot {
            games_per_pair: self.games_per_pair,
            players: self.players().cloned().collect(),
            results: results.collect(),
        }
    }
}
