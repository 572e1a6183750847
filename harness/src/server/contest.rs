//! The league and its database, kept in step: nothing is seen or acknowledged before it is stored.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::agenda::{Agenda, Fixture};
use super::entry::PlayerId;
use super::league::ContestLeague;
use super::log::log;
use super::register::Register;
use super::schedule::PairSchedule;
use super::store::{ContestTerms, Store};
use crate::error::{Error, Result};
use crate::record::GameRecord;
use crate::sync::lock;

/// How often games in progress are looked at, to see whether one has turned slow.
const TICK: Duration = Duration::from_millis(50);
/// How long to sleep when only a change can make a game due. A change ends the sleep.
const IDLE: Duration = Duration::from_secs(3600);

/// Counts changes, so that a cache can tell what it has missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    pub changes: u64,
    pub games: u64,
}

/// The state of a contest, which every thread of the server shares.
pub struct Contest {
    pub terms: ContestTerms,
    pub schedule: Arc<PairSchedule>,
    /// This has a lock of its own, so that checking a token never waits for the disk.
    register: Mutex<Arc<Register>>,
    state: Mutex<State>,
    game_due: Condvar,
}

struct State {
    store: Store,
    league: ContestLeague,
    agenda: Agenda,
    revision: Revision,
}

impl Contest {
    pub fn load(
        store: Store,
        terms: ContestTerms,
        schedule: Arc<PairSchedule>,
        jobs: usize,
    ) -> Result<Contest> {
        let league = store.league(schedule.clone())?;
        let register = store.register()?;
        let state = State {
            agenda: Agenda::new(&league, terms.seed, jobs),
            league,
            store,
            revision: Revision::default(),
        };
        Ok(Contest {
            terms,
            schedule,
            register: Mutex::new(Arc::new(register)),
            state: Mutex::new(state),
            game_due: Condvar::new(),
        })
    }

    pub fn register(&self) -> Arc<Register> {
        lock(&self.register).clone()
    }

    /// Reads the league. Nothing else happens meanwhile, so `read` must be quick.
    pub fn read<T>(&self, read: impl FnOnce(&ContestLeague, Revision) -> T) -> T {
        let state = lock(&self.state);
        read(&state.league, state.revision)
    }

    /// Lends the database, for work that changes neither the players nor the register.
    pub fn with_store<T>(&self, work: impl FnOnce(&Store) -> T) -> T {
        work(&lock(&self.state).store)
    }

    /// Does `work` in one transaction. The league and the register then follow the database.
    pub fn change<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, E>,
    ) -> Result<T, E> {
        self.change_then(work, |_, _| {})
    }

    /// Does as [`Contest::change`], with something that must be done before the next game starts.
    pub fn change_then<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, E>,
        then: impl FnOnce(&T, &mut Agenda),
    ) -> Result<T, E> {
        let state = &mut *lock(&self.state);
        let newest = state.store.newest_player()?;
        let value = state.store.durably(work)?;
        *lock(&self.register) = Arc::new(state.store.register()?);
        state.follow_store(newest)?;
        then(&value, &mut state.agenda);
        state.agenda.replan(&state.league);
        state.revision.changes += 1;
        self.game_due.notify_one();
        Ok(value)
    }

    /// Sleeps while no game is due, or none has a place.
    pub fn next_fixture(&self) -> Arc<Fixture> {
        let mut state = lock(&self.state);
        loop {
            let State { agenda, league, .. } = &mut *state;
            if let Some(fixture) = agenda.take(league, Instant::now()) {
                return fixture;
            }
            let patience = if agenda.is_waiting() { TICK } else { IDLE };
            let woken = self.game_due.wait_timeout(state, patience);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Stores a game and counts it. After an error, the fixture must be put back.
    pub fn count(&self, fixture: &Fixture, record: GameRecord, took: Duration) -> Result<()> {
        let state = &mut *lock(&self.state);
        let league = &mut state.league;
        if league.awaits(fixture.pair, fixture.number, &fixture.others) {
            let known = league.ending_id(fixture.variant, &record.outcome);
            let ending = state.store.quickly(|store| {
                store.offer_replays(&self.schedule, fixture, &record, self.terms.plan.limits)?;
                store.add_game(fixture, known, &record.outcome)
            })?;
            if known.is_none() {
                league.learn_ending(ending, fixture.variant, record.outcome);
            }
            league.count(fixture.pair, fixture.number, &fixture.others, ending);
            state.revision.games += 1;
        }
        state.agenda.finish(league, fixture, took);
        self.game_due.notify_one();
        Ok(())
    }

    pub fn put_back(&self, fixture: &Fixture) {
        lock(&self.state).agenda.put_back(fixture, Instant::now());
        self.game_due.notify_one();
    }

    /// Leaves the database in one file, and lets nothing more be written. The process must end.
    pub fn close(&self) {
        let state = lock(&self.state);
        if let Err(error) = state.store.checkpoint() {
            log(&format!("warning: {error}"));
        }
        std::mem::forget(state);
    }
}

impl State {
    /// Makes the league's players those of the database. Any after `newest` have just been added.
    fn follow_store(&mut self, newest: Option<PlayerId>) -> Result<()> {
        let playing = self.store.playing()?;
        let wanted: BTreeSet<PlayerId> = playing.iter().map(|entry| entry.id).collect();
        let present: BTreeSet<PlayerId> = self.league.players().map(|entry| entry.id).collect();
        // A player that comes back has games, which only the database still holds.
        if wanted.difference(&present).any(|&id| Some(id) <= newest) {
            self.league = self.store.league(self.league.schedule.clone())?;
            return Ok(());
        }
        for &id in present.difference(&wanted) {
            self.league.leave(id);
        }
        for entry in playing {
            if !present.contains(&entry.id) {
                self.league.join(entry);
            }
        }
        Ok(())
    }
}
