//! The current players, and their games so far, as they are held in memory.
//!
//! Every two players of different teams have a series of games. At a larger table, each game of a
//! series has other players too, and it must be played again if one of those leaves.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use xadmin_game::Seat;

use super::entry::{EnteredPlayer, PlayerId, PlayerPair};
use super::schedule::PairSchedule;
use crate::game::Outcome;

/// Endings are numbered from 1.
pub type EndingId = u32;

const UNPLAYED: EndingId = 0;

/// A variant and an outcome. Many games share one.
struct GameEnding {
    variant: usize,
    outcome: Outcome,
    /// Endings with the same ranks and scores are of one kind, which is all that standings need.
    kind: usize,
}

/// One player's part in a game.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    pub variant: usize,
    pub outcome: &'a Outcome,
    pub seat: Seat,
    /// Whether no other team was at the table.
    pub is_against_house: bool,
}

/// How often each seating had each kind of ending, with an outcome of that kind.
pub type SeriesSums = BTreeMap<(Vec<PlayerId>, usize), (Arc<Outcome>, u64)>;

#[derive(Default)]
struct Series {
    /// The ending of each game, by its number.
    games: Vec<EndingId>,
    /// The rest of each game's table, one game after another.
    others: Vec<PlayerId>,
    played: u32,
    summary: Arc<SeriesSums>,
}

/// The players and their games.
pub struct ContestLeague {
    pub schedule: Arc<PairSchedule>,
    players: BTreeMap<PlayerId, Arc<EnteredPlayer>>,
    series: BTreeMap<PlayerPair, Series>,
    endings: HashMap<EndingId, GameEnding>,
    /// The id of each ending, by its variant and its outcome's JSON.
    ending_ids: HashMap<(usize, String), EndingId>,
    kinds: Vec<Arc<Outcome>>,
    kind_ids: HashMap<String, usize>,
}

/// All that standings are computed from. It is quick to copy out of a league that is in use.
pub struct LeagueSnapshot {
    pub schedule: Arc<PairSchedule>,
    /// These are in the order of their ids.
    pub players: Vec<Arc<EnteredPlayer>>,
    pub series: Vec<SeriesSnapshot>,
}

/// The sums of the games of one pair.
pub struct SeriesSnapshot {
    pub pair: PlayerPair,
    pub played: u32,
    pub summary: Arc<SeriesSums>,
}

/// One game of a series that has been played.
struct SeriesGame<'a> {
    number: u32,
    ending: EndingId,
    /// The players at its table besides the pair.
    others: &'a [PlayerId],
}

pub fn outcome_text(outcome: &Outcome) -> String {
    serde_json::to_string(outcome).expect("an outcome is plain data")
}

impl ContestLeague {
    pub fn new(schedule: Arc<PairSchedule>) -> ContestLeague {
        ContestLeague {
            schedule,
            players: BTreeMap::new(),
            series: BTreeMap::new(),
            endings: HashMap::new(),
            ending_ids: HashMap::new(),
            kinds: Vec::new(),
            kind_ids: HashMap::new(),
        }
    }

    /// Adds a player, which must be newer than all others.
    pub fn join(&mut self, entry: EnteredPlayer) {
        for rival in self
            .players
            .values()
            .filter(|rival| rival.team != entry.team)
        {
            self.series.insert([rival.id, entry.id], Series::default());
        }
        self.players.insert(entry.id, Arc::new(entry));
    }

    /// Removes a player, with every game at whose table it sat.
    pub fn leave(&mut self, id: PlayerId) {
        self.players.remove(&id);
        self.series.retain(|pair, _| !pair.contains(&id));
        let spoiled = self
            .series
            .extract_if(.., |_, series| series.others.contains(&id));
        for (pair, old) in spoiled.collect::<Vec<_>>() {
            self.series.insert(pair, Series::default());
            for game in old.games(self.schedule.seats) {
                self.count(pair, game.number, game.others, game.ending);
            }
        }
    }

    pub fn players(&self) -> impl Iterator<Item = &Arc<EnteredPlayer>> {
        self.players.values()
    }

    pub fn house(&self) -> Vec<Arc<EnteredPlayer>> {
        self.players()
            .filter(|player| player.team.is_none())
            .cloned()
            .collect()
    }

    pub fn player(&self, id: PlayerId) -> Option<&Arc<EnteredPlayer>> {
        self.players.get(&id)
    }

    pub fn has_all(&self, players: &[PlayerId]) -> bool {
        players.iter().all(|id| self.players.contains_key(id))
    }

    pub fn pairs(&self) -> impl Iterator<Item = PlayerPair> {
        self.series.keys().copied()
    }

    /// Returns how many games the pair has had, if it is to have more.
    pub fn progress(&self, pair: PlayerPair) -> Option<u32> {
        let played = self.series.get(&pair)?.played;
        (played < self.schedule.games_per_pair()).then_some(played)
    }

    /// Whether a game that has just ended still counts. Players may have come or gone meanwhile.
    pub fn awaits(&self, pair: PlayerPair, number: u32, others: &[PlayerId]) -> bool {
        let Some(series) = self.series.get(&pair) else {
            return false;
        };
        let ending = series.games.get(number as usize);
        self.has_all(others) && ending.is_none_or(|&ending| ending == UNPLAYED)
    }

    /// Returns the number of the pair's first game that has not been played.
    pub fn next_number(&self, pair: PlayerPair) -> u32 {
        let Series { games, played, .. } = &self.series[&pair];
        if *played as usize == games.len() {
            return *played;
        }
        games
            .iter()
            .take_while(|&&ending| ending != UNPLAYED)
            .count() as u32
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
        if kind == next {
            self.kinds.push(Arc::new(plain));
        }
        self.ending_ids
            .insert((variant, outcome_text(&outcome)), id);
        let ending = GameEnding {
            variant,
            outcome,
            kind,
        };
        self.endings.insert(id, ending);
    }

    /// Counts a game, unless one of its players has left, or it lies beyond the last round.
    pub fn count(&mut self, pair: PlayerPair, number: u32, others: &[PlayerId], ending: EndingId) {
        let is_scheduled =
            number < self.schedule.games_per_pair() && others.len() == self.schedule.seats - 2;
        if !is_scheduled || !self.has_all(others) {
            return;
        }
        let Some(series) = self.series.get_mut(&pair) else {
            return;
        };
        let Some(&GameEnding { kind, .. }) = self.endings.get(&ending) else {
            return;
        };
        series.add(number, others, ending);
        let seated = self.schedule.seated(pair, number, others);
        let alike = Arc::make_mut(&mut series.summary).entry((seated, kind));
        let (_, games) = alike.or_insert_with(|| (self.kinds[kind].clone(), 0));
        *games += 1;
    }

    /// Returns each distinct part that a player has had, and how often.
    pub fn parts_of(&self, id: PlayerId) -> Vec<(Appearance<'_>, u64)> {
        let mut counts = BTreeMap::<_, u64>::new();
        for (&pair, series) in &self.series {
            if !pair.contains(&id) && !series.others.contains(&id) {
                continue;
            }
            let is_against_house = pair
                .iter()
                .any(|player| self.players[player].team.is_none());
            for game in series.games(self.schedule.seats) {
                let seated = self.schedule.seated(pair, game.number, game.others);
                if let Some(seat) = seated.iter().position(|&player| player == id) {
                    *counts
                        .entry((game.ending, seat, is_against_house))
                        .or_default() += 1;
                }
            }
        }
        let mut parts = Vec::new();
        for ((ending, seat, is_against_house), count) in counts {
            let ending = &self.endings[&ending];
            let part = Appearance {
                variant: ending.variant,
                outcome: &ending.outcome,
                seat,
                is_against_house,
            };
            parts.push((part, count));
        }
        parts
    }

    pub fn snapshot(&self) -> LeagueSnapshot {
        let series = self.series.iter().map(|(&pair, series)| SeriesSnapshot {
            pair,
            played: series.played,
            summary: series.summary.clone(),
        });
        LeagueSnapshot {
            schedule: self.schedule.clone(),
            players: self.players().cloned().collect(),
            series: series.collect(),
        }
    }
}

impl Series {
    fn add(&mut self, number: u32, others: &[PlayerId], ending: EndingId) {
        let index = number as usize;
        let width = others.len();
        if index >= self.games.len() {
            self.games.resize(index + 1, UNPLAYED);
            self.others.resize((index + 1) * width, PlayerId::MAX);
        }
        self.games[index] = ending;
        self.others[index * width..][..width].copy_from_slice(others);
        self.played += 1;
    }

    fn games(&self, seats: usize) -> impl Iterator<Item = SeriesGame<'_>> {
        let width = seats - 2;
        let games = self
            .games
            .iter()
            .enumerate()
            .map(move |(index, &ending)| SeriesGame {
                number: index as u32,
                ending,
                others: &self.others[index * width..][..width],
            });
        games.filter(|game| game.ending != UNPLAYED)
    }
}
