//! The current players, and their games so far. No I/O.
//!
//! Every two players of different teams have a series of games. At a larger table, each game of a
//! series has other players too, and it must be played again if one of those leaves.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use xadmin_game::Seat;

use super::entry::{Entry, Pair, PlayerId};
use super::schedule::Schedule;
use crate::game::Outcome;

/// From 1.
pub type EndingId = u32;

const UNPLAYED: EndingId = 0;

/// A variant and an outcome. Many games share one.
struct Ending {
    variant: usize,
    outcome: Outcome,
    /// The same for all endings whose ranks and scores are, which is all that standings need.
    kind: usize,
}

/// One player's part in a game.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub variant: usize,
    pub outcome: &'a Outcome,
    pub seat: Seat,
    /// Whether no other team was at the table.
    pub is_against_house: bool,
}

/// How often each seating had each kind of ending, with an outcome of that kind.
pub type Summary = BTreeMap<(Vec<PlayerId>, usize), (Arc<Outcome>, u64)>;

#[derive(Default)]
struct Series {
    /// By number.
    games: Vec<EndingId>,
    /// The rest of each game's table, one game after another.
    others: Vec<PlayerId>,
    played: u32,
    summary: Arc<Summary>,
}

pub struct League {
    pub schedule: Arc<Schedule>,
    players: BTreeMap<PlayerId, Arc<Entry>>,
    series: BTreeMap<Pair, Series>,
    endings: HashMap<EndingId, Ending>,
    /// By variant, and the outcome's JSON.
    ending_ids: HashMap<(usize, String), EndingId>,
    kinds: Vec<Arc<Outcome>>,
    kind_ids: HashMap<String, usize>,
}

/// All that standings are computed from. It is quick to copy out of a league that is in use.
pub struct Snapshot {
    pub schedule: Arc<Schedule>,
    /// By id.
    pub players: Vec<Arc<Entry>>,
    /// With the number of games that each has had.
    pub series: Vec<(Pair, u32, Arc<Summary>)>,
}

pub fn outcome_text(outcome: &Outcome) -> String {
    serde_json::to_string(outcome).expect("an outcome is plain data")
}

impl League {
    pub fn new(schedule: Arc<Schedule>) -> League {
        League {
            schedule,
            players: BTreeMap::new(),
            series: BTreeMap::new(),
            endings: HashMap::new(),
            ending_ids: HashMap::new(),
            kinds: Vec::new(),
            kind_ids: HashMap::new(),
        }
    }

    /// `entry` is newer than all others.
    pub fn join(&mut self, entry: Entry) {
        for rival in self.players.values().filter(|it| it.team != entry.team) {
            self.series.insert([rival.id, entry.id], Series::default());
        }
        self.players.insert(entry.id, Arc::new(entry));
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.players.remove(&id);
        self.series.retain(|pair, _| !pair.contains(&id));
        let spoiled = self.series.iter().filter(|it| it.1.others.contains(&id));
        for pair in Vec::from_iter(spoiled.map(|(&pair, _)| pair)) {
            let old = self.series.insert(pair, Series::default());
            let old = old.unwrap_or_default();
            for (number, ending, others) in old.games(self.schedule.seats) {
                self.count(pair, number, others, ending);
            }
        }
    }

    pub fn players(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.players.values()
    }

    pub fn house(&self) -> Vec<Arc<Entry>> {
        Vec::from_iter(self.players().filter(|it| it.team.is_none()).cloned())
    }

    pub fn player(&self, id: PlayerId) -> Option<&Arc<Entry>> {
        self.players.get(&id)
    }

    pub fn has_all(&self, players: &[PlayerId]) -> bool {
        players.iter().all(|id| self.players.contains_key(id))
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.series.keys().copied()
    }

    /// How many games the pair has had, if it is to have more.
    pub fn progress(&self, pair: Pair) -> Option<u32> {
        let played = self.series.get(&pair)?.played;
        (played < self.schedule.games_per_pair()).then_some(played)
    }

    /// Whether a game that has just ended still counts. Players may have come or gone meanwhile.
    pub fn awaits(&self, pair: Pair, number: u32, others: &[PlayerId]) -> bool {
        let Some(series) = self.series.get(&pair) else {
            return false;
        };
        let ending = series.games.get(number as usize);
        self.has_all(others) && ending.is_none_or(|&ending| ending == UNPLAYED)
    }

    pub fn next_number(&self, pair: Pair) -> u32 {
        let Series { games, played, .. } = &self.series[&pair];
        if *played as usize == games.len() {
            return *played;
        }
        games.iter().take_while(|&&it| it != UNPLAYED).count() as u32
    }

    pub fn ending_id(&self, variant: usize, outcome: &Outcome) -> Option<EndingId> {
        let key = (variant, outcome_text(outcome));
        self.ending_ids.get(&key).copied()
    }

    pub fn learn_ending(&mut self, id: EndingId, variant: usize, outcome: Outcome) {
        let plain = Outcome {
            goals: Vec::new(),
            ..outcome.clone()
        };
        let next = self.kinds.len();
        let kind = *self.kind_ids.entry(outcome_text(&plain)).or_insert(next);
        self.kinds.extend((kind == next).then(|| Arc::new(plain)));
        self.ending_ids
            .insert((variant, outcome_text(&outcome)), id);
        let ending = Ending {
            variant,
            outcome,
            kind,
        };
        self.endings.insert(id, ending);
    }

    /// Passes over a game that has a player who has left, or that lies beyond the last round.
    pub fn count(&mut self, pair: Pair, number: u32, others: &[PlayerId], ending: EndingId) {
        let counts = number < self.schedule.games_per_pair()
            && others.len() == self.schedule.seats - 2
            && self.has_all(others);
        let (true, Some(series), Some(&Ending { kind, .. })) = (
            counts,
            self.series.get_mut(&pair),
            self.endings.get(&ending),
        ) else {
            return;
        };
        let at = number as usize;
        if at >= series.games.len() {
            series.games.resize(at + 1, UNPLAYED);
            (series.others).resize((at + 1) * others.len(), PlayerId::MAX);
        }
        series.games[at] = ending;
        series.others[at * others.len()..][..others.len()].copy_from_slice(others);
        series.played += 1;
        let key = (self.schedule.seated(pair, number, others), kind);
        let alike = Arc::make_mut(&mut series.summary).entry(key);
        alike.or_insert_with(|| (self.kinds[kind].clone(), 0)).1 += 1;
    }

    /// Each distinct part that a player has had, and how often.
    pub fn parts_of(&self, id: PlayerId) -> Vec<(Part<'_>, u64)> {
        let mut counts = BTreeMap::<_, u64>::new();
        let has_it = |(pair, it): &(&Pair, &Series)| pair.contains(&id) || it.others.contains(&id);
        for (&pair, series) in self.series.iter().filter(has_it) {
            let is_against_house = pair.iter().any(|it| self.players[it].team.is_none());
            for (number, ending, others) in series.games(self.schedule.seats) {
                let seated = self.schedule.seated(pair, number, others);
                if let Some(seat) = seated.iter().position(|&it| it == id) {
                    *counts.entry((ending, seat, is_against_house)).or_default() += 1;
                }
            }
        }
        let part = |(ending, seat, is_against_house)| {
            let Ending {
                variant, outcome, ..
            } = &self.endings[&ending];
            Part {
                variant: *variant,
                outcome,
                seat,
                is_against_house,
            }
        };
        Vec::from_iter(counts.into_iter().map(|(key, count)| (part(key), count)))
    }

    pub fn snapshot(&self) -> Snapshot {
        let series = self.series.iter();
        Snapshot {
            schedule: self.schedule.clone(),
            players: self.players().cloned().collect(),
            series: Vec::from_iter(series.map(|(&pair, it)| (pair, it.played, it.summary.clone()))),
        }
    }
}

impl Series {
    /// The number, the ending and the other players of each game that has been played.
    fn games(&self, seats: usize) -> impl Iterator<Item = (u32, EndingId, &[PlayerId])> {
        let (width, games) = (seats - 2, self.games.iter().enumerate());
        (games.filter(|&(_, &ending)| ending != UNPLAYED))
            .map(move |(at, &ending)| (at as u32, ending, &self.others[at * width..][..width]))
    }
}
