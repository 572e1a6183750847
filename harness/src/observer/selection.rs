//! Which games a page holds, chosen in one pass and in bounded memory.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use xadmin_rules::{FaultKind, Format};

use crate::record::{GameRecord, Plan};
use crate::text;

/// Multiples of 2^64 over the golden ratio spread evenly, and keep in step with no schedule.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// What the user asked for. An empty list leaves nothing out.
pub struct Wanted {
    pub numbers: Vec<RangeInclusive<u64>>,
    /// A game must have all of these.
    pub players: Vec<usize>,
    pub limit: usize,
}

pub struct Selection<'a> {
    plan: &'a Plan,
    wanted: Wanted,
    matched: u64,
    shown_faults: HashSet<(usize, FaultKind)>,
    /// Games with a player's first fault of some kind. They take up to half of the room.
    faulty: Vec<GameRecord>,
    /// The rest, the most wanted first.
    others: BTreeMap<u64, GameRecord>,
}

impl Wanted {
    fn matches(&self, game: &GameRecord) -> bool {
        (self.numbers.is_empty() || self.numbers.iter().any(|it| it.contains(&game.number)))
            && self.players.iter().all(|it| game.players.contains(it))
    }
}

impl<'a> Selection<'a> {
    pub fn new(plan: &'a Plan, wanted: Wanted) -> Selection<'a> {
        Selection {
            plan,
            wanted,
            matched: 0,
            shown_faults: HashSet::new(),
            faulty: Vec::new(),
            others: BTreeMap::new(),
        }
    }

    pub fn offer(&mut self, game: GameRecord) {
        if !self.wanted.matches(&game) {
            return;
        }
        self.matched += 1;
        let known = self.shown_faults.len();
        let faults = game.ejections.iter();
        self.shown_faults
            .extend(faults.map(|it| (game.players[it.seat], it.fault.kind)));
        if self.shown_faults.len() > known && self.faulty.len() < self.wanted.limit / 2 {
            self.faulty.push(game);
        } else {
            let order = match self.plan.format {
                Format::League => (self.matched - 1).wrapping_mul(GOLDEN),
                Format::Knockout | Format::Single => u64::MAX - self.matched,
            };
            self.others.insert(order, game);
        }
        if self.held() > self.wanted.limit {
            self.others.pop_last();
        }
    }

    /// How many of the games offered were asked for.
    pub fn matched(&self) -> u64 {
        self.matched
    }

    fn held(&self) -> usize {
        self.faulty.len() + self.others.len()
    }

    /// Such as `200 of the 9800 games with "a": …`.
    pub fn statement(&self) -> String {
        let mut games = text::count(self.matched, "game");
        if !self.wanted.numbers.is_empty() {
            games += " chosen by number";
        }
        let players = self.wanted.players.iter();
        let names: Vec<_> = players
            .map(|&it| format!("\"{}\"", self.plan.name(it)))
            .collect();
        if !names.is_empty() {
            games += &format!(" with {}", names.join(" and "));
        }
        if self.held() as u64 == self.matched {
            return games;
        }
        let rest = match self.plan.format {
            Format::League => "an even sample",
            Format::Knockout | Format::Single => "the latest",
        };
        let how = match self.faulty.len() {
            0 => rest.to_owned(),
            faulty => {
                format!("{faulty} with a player's first fault of a kind, and {rest} of the rest")
            }
        };
        format!("{} of the {games}: {how}", self.held())
    }

    /// By number.
    pub fn into_games(self) -> Vec<GameRecord> {
        let mut games = self.faulty;
        games.extend(self.others.into_values());
        games.sort_by_key(|game| game.number);
        games
    }
}
