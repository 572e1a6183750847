//! What one hand-in's games have to teach its author, gathered as they are played.

use std::collections::{BTreeMap, BTreeSet};

use xadmin_game::FaultKind;

use super::outcome::{Lesson, Played, ShownGame};
use super::work::Work;
use crate::error::Result;
use crate::observer::{self, Drawer};
use crate::record::{Ejection, GameRecord, Plan, Standing};
use crate::text;

/// Besides those with a first fault of some kind.
const SHOWN_LOSSES: usize = 3;
/// The fewest games in which a hand-in is waited for.
const PATIENCE: u64 = 10;

pub struct Experience {
    player: usize,
    /// The players before this one are the house's.
    hosts: usize,
    games: u64,
    has_moved: bool,
    house_faults: u64,
    /// Games in which it ran out of time, or did not load, before any move.
    stalls: u64,
    stalled_seats: BTreeSet<usize>,
    /// How often each kind happened, and the first time that it did.
    faults: BTreeMap<FaultKind, (u64, Ejection, GameRecord)>,
    losses: Vec<GameRecord>,
}

impl Experience {
    pub fn new(player: usize, hosts: usize) -> Experience {
        Experience {
            player,
            hosts,
            games: 0,
            has_moved: false,
            house_faults: 0,
            stalls: 0,
            stalled_seats: BTreeSet::new(),
            faults: BTreeMap::new(),
            losses: Vec::new(),
        }
    }

    /// The player must be in the game.
    pub fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        let is_own = |seat: usize| game.players[seat] == self.player;
        let has_moved = (game.moves.iter()).any(|(seat, it)| is_own(*seat) && it != "void");
        self.has_moved |= has_moved;
        // A weak house player may be meant to break the rules, but none is meant to crash.
        let is_house_fault = |it: &Ejection| {
            game.players[it.seat] < self.hosts && !it.forced && it.fault.kind != FaultKind::Illegal
        };
        self.house_faults += u64::from(game.ejections.iter().any(is_house_fault));
        // With no legal move, any player would have lost there, so that is a loss and no fault.
        if let Some(ejection) = game
            .ejections
            .iter()
            .find(|it| is_own(it.seat) && !it.forced)
        {
            let kind = ejection.fault.kind;
            if [FaultKind::Timeout, FaultKind::Load].contains(&kind) && !has_moved {
                self.stalls += 1;
                self.stalled_seats.insert(ejection.seat);
            }
            let first = || (0, ejection.clone(), game.clone());
            self.faults.entry(kind).or_insert_with(first).0 += 1;
        } else if !game
            .outcome
            .ranks
            .iter()
            .take(1)
            .flatten()
            .any(|&it| is_own(it))
        {
            // A loss to new rivals takes the place of a second loss to the same ones.
            let is_like = |one: &GameRecord, other: &GameRecord| {
                one.players.iter().all(|it| other.players.contains(it))
            };
            let kept = &self.losses;
            let repeat =
                (0..kept.len()).rfind(|&at| kept[..at].iter().any(|it| is_like(it, &kept[at])));
            if kept.len() < SHOWN_LOSSES {
                self.losses.push(game.clone());
            } else if let Some(at) = repeat.filter(|_| !kept.iter().any(|it| is_like(it, game))) {
                self.losses[at] = game.clone();
            }
        }
    }

    /// Whether it has done nothing but stall, and in more than one seat.
    pub fn is_hopeless(&self) -> bool {
        self.stalls == self.games && self.games >= PATIENCE && self.stalled_seats.len() > 1
    }

    /// `plan` has the names that the student may see.
    pub fn tell(
        self,
        plan: &Plan,
        drawer: &Drawer,
        standing: &Standing,
        work: &Work,
    ) -> Result<Played> {
        let (mut games, mut lessons, mut load_failure) = (self.losses, Vec::new(), None);
        // A game may end, by a rival's fault, before the player is first called.
        let may_have_loaded = self.has_moved || self.faults.len() > 1;
        let forfeits = self.faults.values().map(|it| it.0).sum();
        for (kind, (count, ejection, game)) in self.faults {
            let (phrase, call) = (kind.phrase(), text::printable(&ejection.call));
            let cause = text::describe_cause(&ejection.fault).replace("\n    ", "\n");
            lessons.push(Lesson {
                title: format!("It {phrase} in {}", text::count(count, "game")),
                text: work.tidy(&format!("In game {}, call {call}:\n{cause}", game.number)),
            });
            match kind {
                FaultKind::Load if may_have_loaded => {}
                FaultKind::Load => load_failure = Some(work.tidy(&cause)),
                _ => games.push(game),
            }
        }
        games.sort_by_key(|game| game.number);
        let shown = |game: &GameRecord| {
            let rivals = game.players.iter().filter(|&&it| it != self.player);
            ShownGame {
                number: game.number,
                rivals: Vec::from_iter(rivals.map(|&it| plan.name(it))).join(", "),
            }
        };
        let page =
            (!games.is_empty()).then(|| observer::own_games(plan, drawer, &games, self.player));
        Ok(Played {
            score: standing.score,
            results: [standing.wins, standing.draws, standing.losses],
            forfeits,
            load_failure,
            has_moved: self.has_moved,
            house_faults: self.house_faults,
            lessons,
            games: games.iter().map(shown).collect(),
            page: page.transpose()?,
            ..Played::default()
        })
    }
}
