//! Decides which game comes next.
//!
//! A game belongs to the lane of its slowest player, and each lane has places of its own. A player
//! that turns slow takes its games in progress to a slower lane, which frees their places.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use xadmin_game::Rng;

use super::entry::{EnteredPlayer, PlayerId, PlayerPair};
use super::league::ContestLeague;
use super::meter::Meter;
use crate::tournament::seeds;

/// Where each lane but the last ends. A player that takes this much of one game is in the next.
const LANE_ENDS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(5)];
pub const LANES: usize = LANE_ENDS.len() + 1;
/// How many more games than the lanes have places may run, after players have changed lanes.
const MOST_STRAYS: usize = 16;
/// Within a lane, a game that takes longer costs its pair further turns.
const TURN: Duration = Duration::from_millis(250);
const LONGEST_REST: Duration = Duration::from_secs(60);

/// A game that is due.
pub struct Fixture {
    pub pair: PlayerPair,
    /// Its number among this pair's games, from 0.
    pub number: u32,
    pub variant: usize,
    /// The players at its table besides the pair.
    pub others: Vec<PlayerId>,
    /// These are by seat, as are the meters.
    pub players: Vec<Arc<EnteredPlayer>>,
    pub meters: Vec<Meter>,
    /// The lane in which it started.
    pub lane: usize,
}

/// What puts one pair behind others that have had as many games.
#[derive(Clone, Copy, Default)]
struct Delay {
    turns_lost: u32,
    /// How many of its games in a row could not be played.
    failures: u32,
}

/// The pairs that are waiting for a game, playing one, or resting.
pub struct Agenda {
    seed: u64,
    places: usize,
    /// How much of a game each player has lately taken.
    paces: HashMap<PlayerId, Duration>,
    delays: HashMap<PlayerPair, Delay>,
    /// By lane, the pairs that wait for a game: fewest turns first, then the newest player.
    due: [BTreeSet<(u32, Reverse<PlayerId>, PlayerId)>; LANES],
    playing: HashMap<PlayerPair, Arc<Fixture>>,
    /// Pairs whose last game could not be played, and when to try again.
    resting: HashMap<PlayerPair, Instant>,
}

impl Fixture {
    pub fn seated(&self) -> Vec<PlayerId> {
        self.players.iter().map(|player| player.id).collect()
    }
}

impl Agenda {
    /// Queues every pair of the league. Each lane has this many `places`.
    pub fn new(league: &ContestLeague, seed: u64, places: usize) -> Agenda {
        let mut agenda = Agenda {
            seed,
            places,
            paces: HashMap::new(),
            delays: HashMap::new(),
            due: Default::default(),
            playing: HashMap::new(),
            resting: HashMap::new(),
        };
        agenda.replan(league);
        agenda
    }

    /// Queues every pair again. Call this after a player has joined or left.
    pub fn replan(&mut self, league: &ContestLeague) {
        self.paces.retain(|&id, _| league.has_all(&[id]));
        self.delays.retain(|pair, _| league.has_all(pair));
        self.due = Default::default();
        for pair in league.pairs() {
            self.enqueue(league, pair);
        }
    }

    /// Notes the time that a newcomer took over a game of its trial. Call this before `replan`.
    pub fn set_pace(&mut self, id: PlayerId, pace: Duration) {
        self.paces.insert(id, pace);
    }

    /// Whether a pair is resting or waiting for a place, so that the caller must look again soon
    /// even if nothing changes.
    pub fn is_waiting(&self) -> bool {
        !self.resting.is_empty() || self.due.iter().any(|lane| !lane.is_empty())
    }

    /// Gives out the next game that has a place. Its pair has no other until that one is finished.
    pub fn take(&mut self, league: &ContestLeague, now: Instant) -> Option<Arc<Fixture>> {
        let rested = self.resting.extract_if(|_, until| *until <= now);
        for (pair, _) in rested.collect::<Vec<_>>() {
            self.enqueue(league, pair);
        }
        let mut taken = [0; LANES];
        let playing: Vec<Arc<Fixture>> = self.playing.values().cloned().collect();
        for fixture in &playing {
            self.update_paces(league, fixture, Duration::max);
        }
        for fixture in &playing {
            taken[self.lane(&fixture.seated())] += 1;
        }
        if playing.len() >= LANES * self.places + MOST_STRAYS {
            return None;
        }
        let lane =
            (0..LANES).find(|&lane| taken[lane] < self.places && !self.due[lane].is_empty())?;
        let (_, Reverse(newer), older) = self.due[lane].pop_first()?;
        let pair = [older, newer];
        let schedule = &league.schedule;
        let number = league.next_number(pair);
        let others = self.others(league, pair, number);
        let seated = schedule.seated(pair, number, &others);
        let fixture = Arc::new(Fixture {
            pair,
            number,
            variant: schedule.variant(pair, number),
            others,
            players: seated
                .iter()
                .filter_map(|&id| league.player(id).cloned())
                .collect(),
            meters: seated.iter().map(|_| Meter::default()).collect(),
            lane,
        });
        self.playing.insert(pair, fixture.clone());
        Some(fixture)
    }

    /// Frees a game's place, once the league has counted it.
    pub fn finish(&mut self, league: &ContestLeague, fixture: &Fixture, took: Duration) {
        self.update_paces(league, fixture, |pace, spent| spent.max(pace / 2));
        let delay = self.delays.entry(fixture.pair).or_default();
        delay.turns_lost += took.div_duration_f64(TURN) as u32;
        delay.failures = 0;
        self.playing.remove(&fixture.pair);
        self.enqueue(league, fixture.pair);
    }

    /// Takes back a game that could not be played. Its pair rests for longer each time.
    pub fn put_back(&mut self, fixture: &Fixture, now: Instant) {
        let delay = self.delays.entry(fixture.pair).or_default();
        let rest = TURN.saturating_mul(2u32.saturating_pow(delay.failures));
        delay.failures += 1;
        delay.turns_lost += 1;
        self.playing.remove(&fixture.pair);
        self.resting
            .insert(fixture.pair, now + rest.min(LONGEST_REST));
    }

    /// Updates the pace of each player in a game. `blend` makes it from the player's last pace and
    /// what it has spent in this game.
    fn update_paces(
        &mut self,
        league: &ContestLeague,
        game: &Fixture,
        blend: fn(Duration, Duration) -> Duration,
    ) {
        let mut has_moved = false;
        for (player, meter) in game.players.iter().zip(&game.meters) {
            let pace = self.paces.entry(player.id).or_default();
            let old = std::mem::replace(pace, blend(*pace, meter.spent()));
            has_moved |= lane_of(old) != lane_of(*pace) && league.has_all(&[player.id]);
        }
        if has_moved {
            self.replan(league);
        }
    }

    fn lane(&self, players: &[PlayerId]) -> usize {
        let paces = players.iter().filter_map(|id| self.paces.get(id));
        lane_of(paces.max().copied().unwrap_or_default())
    }

    /// Queues a pair, if it is free and has games left.
    fn enqueue(&mut self, league: &ContestLeague, pair @ [older, newer]: PlayerPair) {
        let is_free = !self.playing.contains_key(&pair) && !self.resting.contains_key(&pair);
        if let Some(played) = league.progress(pair).filter(|_| is_free) {
            let turn = played + self.delays.get(&pair).map_or(0, |delay| delay.turns_lost);
            self.due[self.lane(&pair)].insert((turn, Reverse(newer), older));
        }
    }

    /// Chooses the rest of the table: a player from each of some other teams, and then the house.
    /// None is in a slower lane than the pair. The two games in which the pair swaps seats draw
    /// from one seed.
    fn others(&self, league: &ContestLeague, pair: PlayerPair, number: u32) -> Vec<PlayerId> {
        let wanted = league.schedule.seats - 2;
        if wanted == 0 {
            return Vec::new();
        }
        let teams = pair.map(|id| league.player(id).and_then(|player| player.team.as_ref()));
        if let Some(host) = teams.iter().position(Option::is_none) {
            return vec![pair[host]; wanted];
        }
        let mut by_team = BTreeMap::<_, Vec<_>>::new();
        for player in league.players() {
            let team = player.team.as_ref();
            let is_quick = self.lane(&[player.id]) <= self.lane(&pair);
            if team.is_some() && !teams.contains(&team) && is_quick {
                by_team.entry(team).or_default().push(player.id);
            }
        }
        let indices = [pair[0], pair[1], number / 2].map(u64::from);
        let mut rng = Rng::new(seeds::derive(self.seed, "others", &indices));
        let mut teams: Vec<Vec<PlayerId>> = by_team.into_values().collect();
        rng.shuffle(&mut teams);
        let mut house = league.house();
        rng.shuffle(&mut house);
        let guests = teams.iter().map(|own| own[rng.below(own.len())]);
        let hosts = house.iter().map(|player| player.id).cycle();
        guests.chain(hosts).take(wanted).collect()
    }
}

fn lane_of(pace: Duration) -> usize {
    LANE_ENDS.partition_point(|&end| end <= pace)
}
