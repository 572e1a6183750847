//! The house players and the hand-ins of one part, and the playing of their games into the store.

use std::sync::OnceLock;

use serde_json::json;
use xadmin_game::FaultKind;

use super::arena::Arena;
use super::cache::{self, Cache};
use super::game_store::{GameStore, Key};
use super::part::Part;
use super::work::Work;
use crate::author::probe::Probe;
use crate::error::{Error, Result};
use crate::loader::{Lineup, Player, Roster, Setup};
use crate::record::{Ejection, GameRecord};
use crate::source::hash_of;
use crate::text;
use crate::tournament::{OnBreak, Table};

/// A hand-in that has a player. It is built and loaded only if one of its games is not in the
/// store.
pub struct Guest<'a> {
    pub work: &'a Work<'a>,
    /// A digest of all that its play depends on.
    pub key: String,
    arena: &'a Arena,
    part: &'a Part,
    lineup: OnceLock<Result<Lineup>>,
    can_move: OnceLock<bool>,
}

/// The house players come first, and then the guests.
pub struct Field<'a> {
    pub arena: &'a Arena,
    pub guests: Vec<Guest<'a>>,
    store: &'a GameStore,
    /// A digest of what every game depends on.
    terms: String,
}

/// What came of one table.
pub enum TableEnd {
    Counts(Box<GameRecord>),
    /// The game, a house player or the machine failed, so these hand-ins' marks cannot be known.
    Holds {
        players: Vec<usize>,
        reason: String,
    },
}

impl<'a> Guest<'a> {
    /// Opens a hand-in's player. An input error is the hand-in's own, and says why it has no
    /// player.
    pub fn new(
        arena: &'a Arena,
        part: &'a Part,
        work: &'a Work,
        cache: &Cache,
    ) -> Result<Guest<'a>> {
        let mut guest = Guest {
            work,
            key: String::new(),
            arena,
            part,
            lineup: OnceLock::new(),
            can_move: OnceLock::new(),
        };
        let slot = json!([part.name, work.hand_in.id(), "runtime"]);
        let key = json!([work.key(part), arena.run.game.home.hash]);
        let runtime = match cache.get::<String>(&slot, &key) {
            Some(runtime) => runtime,
            None => {
                let runtime = guest.lineup()?.runtime_identity(0);
                cache.put(&slot, &key, &runtime)?;
                runtime
            }
        };
        guest.key = cache::digest(&json!([key, runtime]));
        Ok(guest)
    }

    fn lineup(&self) -> Result<&Lineup> {
        let run = &self.arena.run;
        let prepare = || {
            let strategy = self.work.strategy(self.part)?;
            Lineup::new(
                &self.work.context.loader,
                &run.game,
                &[strategy],
                run.plan.limits,
            )
        };
        self.lineup
            .get_or_init(prepare)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn can_move(&self) -> bool {
        let run = &self.arena.run;
        *self.can_move.get_or_init(|| {
            let options = &run.plan.rules.league(&run.plan.options).variants[0];
            let probe = self
                .lineup()
                .and_then(|lineup| Probe::new(lineup, 0, &run.game, options));
            probe.is_ok_and(|probe| probe.fault.is_none())
        })
    }
}

impl Roster for Field<'_> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        match self.guest(index) {
            Some(guest) => guest.lineup()?.player(0, setup),
            None => self.arena.house.player(index, setup),
        }
    }
}

impl<'a> Field<'a> {
    pub fn new(arena: &'a Arena, guests: Vec<Guest<'a>>, cache: &'a Cache) -> Field<'a> {
        let run = &arena.run;
        let terms = json!([
            cache.flags(),
            run.game.name(),
            run.game.home.hash,
            run.game.home.argument,
            run.plan.limits
        ]);
        Field {
            arena,
            guests,
            store: &cache.games,
            terms: cache::digest(&terms),
        }
    }

    pub fn guest(&self, player: usize) -> Option<&Guest<'a>> {
        self.guests
            .get(player.checked_sub(self.arena.house_size())?)
    }

    /// Returns what the store knows a table's game by. No id, name or number is part of it.
    pub fn key(&self, table: &Table) -> Key {
        let public = self.arena.run.plan.rules.public_options(&table.options);
        let luck = json!([table.seed, table.player_seeds, table.options, public]).to_string();
        let seats = table
            .players
            .iter()
            .map(|&player| match self.guest(player) {
                Some(guest) => &guest.key,
                None => &self.arena.house_keys[player],
            });
        let hash = hash_of([&self.terms, &luck].into_iter().chain(seats));
        Key::from_str_radix(&hash[..32], 16).expect("a hash is in hexadecimal")
    }

    /// Returns a table's game, if the store has it.
    pub fn stored(&self, table: &Table) -> Option<GameRecord> {
        let mut game = GameRecord {
            number: table.number,
            round: table.round,
            players: table.players.clone(),
            ..self.store.get(self.key(table))?
        };
        game.find_forced(&self.arena.run.plan.rules);
        Some(game)
    }

    /// Returns a table's game, unless it has to be played: it is not in the store, or a player that
    /// could not even start in it can now, as when a tool has been installed.
    pub fn reusable(&self, table: &Table) -> Option<GameRecord> {
        let game = self.stored(table)?;
        let has_recovered = |ejection: &Ejection| {
            let mut moves = game.moves.iter();
            let has_moved = moves.any(|(seat, reply)| {
                *seat == ejection.seat && self.arena.run.plan.rules.is_move(reply)
            });
            let is_abrupt = [FaultKind::Load, FaultKind::Exception, FaultKind::Crash]
                .contains(&ejection.fault.kind);
            is_abrupt
                && !has_moved
                && self
                    .guest(game.players[ejection.seat])
                    .is_some_and(Guest::can_move)
        };
        (!game.ejections.iter().any(has_recovered)).then_some(game)
    }

    /// Plays a table, and keeps its game if that counts.
    pub fn play(&self, table: &Table) -> Result<TableEnd> {
        let guests: Vec<(usize, &Guest)> = table
            .players
            .iter()
            .filter_map(|&player| Some((player, self.guest(player)?)))
            .collect();
        for (player, guest) in &guests {
            if let Err(error) = guest.lineup() {
                let reason = format!("it could be loaded before, but not now: {error}");
                return Ok(TableEnd::Holds {
                    players: vec![*player],
                    reason,
                });
            }
        }
        let context = guests.first().map(|(_, guest)| &guest.work.context);
        let referee = self
            .arena
            .run
            .referee()
            .until(context.and_then(|context| context.deadline));
        let mut players: Vec<usize> = guests.iter().map(|&(player, _)| player).collect();
        let game = match table.play(referee, self) {
            Ok(game) => game,
            Err(error @ Error::Game(_)) => {
                let broken = OnBreak::Hold.handle(table, error)?;
                // If a house player's move broke it, nobody at the table has had a fair game.
                if players.iter().any(|player| broken.held.contains(player)) {
                    players.retain(|player| broken.held.contains(player));
                }
                let reason = format!("mend the game, which broke: {}", broken.reason);
                return Ok(TableEnd::Holds { players, reason });
            }
            Err(error) => return Err(error),
        };
        let mut faults = game.ejections.iter().filter(|ejection| !ejection.forced);
        if let Some(failed) = faults.find(|fault| self.guest(game.players[fault.seat]).is_none()) {
            let reason = format!(
                "mend the house player {:?}, which in game {} {}",
                self.arena.run.plan.name(game.players[failed.seat]),
                game.number,
                text::describe_fault(&failed.fault)
            );
            return Ok(TableEnd::Holds { players, reason });
        }
        self.store.put(self.key(table), &game)?;
        context.inspect(|context| context.tick());
        Ok(TableEnd::Counts(Box::new(game)))
    }
}
