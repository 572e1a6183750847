//! Which games a page holds, chosen in one pass and without keeping the others.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use xadmin_game::{FaultKind, Format};

use super::places::Places;
use crate::record::{GameRecord, Plan};
use crate::text;

pub const MOST_GAMES: usize = 2000;
/// Unless the user says otherwise, a page's games have about this many seats in all. A game at a
/// larger table shows more losses, and takes more room and time.
const USUAL_SEATS: usize = 1000;
/// A league's page is filled up to this with games that show nothing in particular.
const USUAL_SAMPLE: usize = 100;
/// Multiples of 2^64 over the golden ratio spread evenly, and keep in step with no schedule.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// What the user asked for. An empty list leaves nothing out.
pub struct Wanted {
    pub numbers: Vec<RangeInclusive<u64>>,
    /// A game must have all of these. The page is for the first.
    pub players: Vec<usize>,
    pub limit: Option<usize>,
}

/// Why a game is kept, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It has a player's first fault of some kind. These take up to half of the room.
    Fault,
    /// It is a loss for a player who had this many kept before it, so that all are served in turn.
    Loss(usize),
    /// It fills the page. The least number is the most wanted.
    Rest(u64),
}

/// The games that a page would hold, of those offered so far.
pub struct Selection<'a> {
    plan: &'a Plan,
    wanted: Wanted,
    limit: usize,
    /// How far games with no better reason fill the page.
    sample: usize,
    matched: u64,
    last_number: u64,
    shown_faults: HashSet<(usize, FaultKind, bool)>,
    faulty: usize,
    /// Each loser, and a rival to whom it lost.
    shown_losses: HashSet<(usize, usize)>,
    /// By player, how many games were taken for its losses.
    losses: Vec<usize>,
    /// The most wanted first.
    kept: BTreeMap<(Reason, u64), GameRecord>,
}

impl<'a> Selection<'a> {
    pub fn new(plan: &'a Plan, wanted: Wanted) -> Selection<'a> {
        let by_number = (!wanted.numbers.is_empty()).then_some(MOST_GAMES);
        let seats = plan.rules.league(&plan.options).table_size;
        let usual = (USUAL_SEATS / seats.max(2)).max(USUAL_SAMPLE);
        let (limit, sample) = match (wanted.limit.or(by_number), plan.format) {
            (Some(limit), _) => (limit, limit),
            (None, Format::League) => (usual, USUAL_SAMPLE),
            (None, Format::Knockout | Format::Single) => (usual, usual),
        };
        Selection {
            plan,
            wanted,
            limit,
            sample,
            matched: 0,
            last_number: 0,
            shown_faults: HashSet::new(),
            faulty: 0,
            shown_losses: HashSet::new(),
            losses: vec![0; plan.players.len()],
            kept: BTreeMap::new(),
        }
    }

    pub fn offer(&mut self, game: GameRecord) {
        self.last_number = game.number;
        let places = Places::of(&game);
        let numbers = &self.wanted.numbers;
        let is_numbered =
            numbers.is_empty() || numbers.iter().any(|range| range.contains(&game.number));
        if !is_numbered || !places.has_all(&self.wanted.players) {
            return;
        }
        self.matched += 1;
        let rest = Reason::Rest(match self.plan.format {
            Format::League => (self.matched - 1).wrapping_mul(GOLDEN),
            Format::Knockout | Format::Single => u64::MAX - self.matched,
        });
        let fault = self.note_faults(&game);
        let loss = self.note_losses(&game, &places);
        let reason = fault.or(loss).unwrap_or(rest);
        self.kept.insert((reason, self.matched), game);
        let room = match self.kept.last_key_value() {
            Some(((Reason::Rest(_), _), _)) => self.sample,
            _ => self.limit,
        };
        if self.kept.len() > room {
            self.kept.pop_last();
        }
    }

    /// Whether the page is to show this player's faults and losses.
    fn is_for(&self, player: usize) -> bool {
        self.wanted
            .players
            .first()
            .is_none_or(|&wanted| wanted == player)
    }

    fn note_faults(&mut self, game: &GameRecord) -> Option<Reason> {
        let known = self.shown_faults.len();
        for ejection in &game.ejections {
            let player = game.players[ejection.seat];
            if self.is_for(player) {
                self.shown_faults
                    .insert((player, ejection.fault.kind, ejection.forced));
            }
        }
        let is_taken = self.shown_faults.len() > known && self.faulty < self.limit / 2;
        self.faulty += usize::from(is_taken);
        is_taken.then_some(Reason::Fault)
    }

    /// Returns the reason to hold a game for a loss in it. Each player's first loss to each rival
    /// is wanted, and so are more in a page for that player.
    fn note_losses(&mut self, game: &GameRecord, places: &Places) -> Option<Reason> {
        if self.plan.format != Format::League {
            return None;
        }
        let mut fewest = None;
        for &loser in &game.players {
            if !self.is_for(loser) {
                continue;
            }
            let known = self.shown_losses.len();
            self.shown_losses
                .extend(places.ahead_of(loser).map(|rival| (loser, rival)));
            let taken = self.losses[loser];
            let is_extra = taken < self.sample / 2 && places.is_loss(&self.wanted.players);
            if self.shown_losses.len() > known || is_extra {
                self.losses[loser] += 1;
                fewest = Some(taken.min(fewest.unwrap_or(taken)));
            }
        }
        fewest.map(Reason::Loss)
    }

    /// Returns how many of the games offered were asked for.
    pub fn matched(&self) -> u64 {
        self.matched
    }

    /// Returns the number after those that were asked for, or 1 if there is no such game.
    pub fn next_number(&self) -> u64 {
        let last = self.wanted.numbers.iter().map(|range| *range.end()).max();
        last.filter(|&number| number < self.last_number)
            .unwrap_or(0)
            + 1
    }

    /// Returns a text such as `200 of the 9800 games with "a": …`.
    pub fn statement(&self) -> String {
        let mut games = text::count(self.matched, "game");
        if !self.wanted.numbers.is_empty() {
            games += " chosen by number";
        }
        let players = self.wanted.players.iter();
        let names: Vec<_> = players
            .map(|&player| format!("\"{}\"", self.plan.name(player)))
            .collect();
        if !names.is_empty() {
            games += &format!(" with {}", names.join(" and "));
        }
        let kept = self.kept.len();
        if kept as u64 == self.matched {
            return games;
        }
        let reasons = self.kept.keys();
        let losses = reasons
            .filter(|reason| matches!(reason.0, Reason::Loss(_)))
            .count();
        let rest = match self.plan.format {
            Format::League => "evenly spread",
            Format::Knockout | Format::Single => "from the end",
        };
        let parts = [
            (self.faulty, "with a player's first fault of a kind"),
            (losses, "to show losses to each rival"),
            (kept - self.faulty - losses, rest),
        ];
        let parts = parts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = parts.map(|(count, why)| format!("{count} {why}")).collect();
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{kept} of the {games}{colon}{}", parts.join(", "))
    }

    /// Returns the games in order, by number.
    pub fn into_games(self) -> Vec<GameRecord> {
        let mut games: Vec<_> = self.kept.into_values().collect();
        games.sort_by_key(|game| game.number);
        games
    }
}
