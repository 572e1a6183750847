//! The league and its database, kept in step: nothing is seen or acknowledged before it is stored.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::engine::Engine;
use super::game::{Game, SeatResult};
use super::league::{Entry, Fixture, League, Syndicate};
use super::log;
use super::store::{Store, Terms};
use crate::error::{Error, Result};
use crate::loader::Strategy;
use crate::process::Cores;
use crate::record::GameRecord;
use crate::sync::lock;
use crate::text;

const SHORTEST_BACK_OFF: Duration = Duration::from_millis(250);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);

/// Counts changes, so that a cache can tell what it has missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    pub players: u64,
    pub games: u64,
}

/// A player that a syndicate asks to add.
pub struct Application<'a> {
    pub syndicate: Syndicate,
    pub name: &'a str,
    pub source: &'a str,
    pub received: Timestamp,
}

/// An `Error::Input` from here is a refusal, in words for the student.
pub struct Course {
    pub terms: Terms,
    max_players: usize,
    state: Mutex<State>,
    game_due: Condvar,
}

struct State {
    store: Store,
    league: League,
    revision: Revision,
}

impl Course {
    pub fn load(store: Store, terms: Terms, max_players: usize) -> Result<Course> {
        let state = State {
            league: store.league(terms.rounds)?,
            store,
            revision: Revision::default(),
        };
        Ok(Course {
            terms,
            max_players,
            state: Mutex::new(state),
            game_due: Condvar::new(),
        })
    }

    /// Nothing else happens meanwhile, so `read` must be quick.
    pub fn read<T>(&self, read: impl FnOnce(&League, Revision) -> T) -> T {
        let state = lock(&self.state);
        read(&state.league, state.revision)
    }

    /// Refuses what [`Course::add`] would, before any time is spent on trying the player.
    pub fn check(&self, application: &Application) -> Result<()> {
        self.check_in(&lock(&self.state).league, application)
    }

    fn check_in(&self, league: &League, application: &Application) -> Result<()> {
        let &Application {
            syndicate, name, ..
        } = application;
        self.check_open(application.received)?;
        let own = players_of(league, syndicate);
        if own.iter().any(|player| player.name == name) {
            return Err(Error::input(format!(
                "syndicate {syndicate} already has a player called {name:?}; \
                 DEL it first, or choose another name"
            )));
        } else if own.len() >= self.max_players {
            return Err(Error::input(format!(
                "the limit is {} for each syndicate; DEL one of yours first: {}",
                text::count(self.max_players, "player"),
                names(&own)
            )));
        }
        Ok(())
    }

    fn check_open(&self, received: Timestamp) -> Result<()> {
        self.terms.closed(received).map_or(Ok(()), |deadline| {
            let refusal = format!("submissions closed at {}", deadline.text);
            Err(Error::input(refusal))
        })
    }

    pub fn add(&self, application: &Application, strategy: Arc<Strategy>) -> Result<()> {
        let mut state = lock(&self.state);
        self.check_in(&state.league, application)?;
        let (syndicate, added) = (Some(application.syndicate), application.received);
        let id = state.store.durably(|store| {
            store.add_player(syndicate, application.name, application.source, added)
        })?;
        let entry = Entry {
            id,
            syndicate,
            name: application.name.to_owned(),
            added,
            strategy,
        };
        state.league.join(entry, |_| Ok(Vec::new()))?;
        state.revision.players += 1;
        self.game_due.notify_all();
        Ok(())
    }

    pub fn delete(&self, syndicate: Syndicate, name: &str, received: Timestamp) -> Result<()> {
        self.check_open(received)?;
        let mut state = lock(&self.state);
        let own = players_of(&state.league, syndicate);
        let Some(id) = own.iter().find(|it| it.name == name).map(|it| it.id) else {
            return Err(Error::input(format!(
                "syndicate {syndicate} has no player called {name:?}; it has {}",
                names(&own)
            )));
        };
        state.store.durably(|store| {
            store.delete_player(id, received)?;
            store.retire_replays(id)
        })?;
        state.league.leave(id);
        state.revision.players += 1;
        Ok(())
    }

    /// One worker of the league. It sleeps while no game is due.
    pub fn play_for_ever(&self, engine: &Engine, cores: &Cores) -> ! {
        let mut back_off = SHORTEST_BACK_OFF;
        loop {
            let fixture = self.next_fixture();
            cores.settle();
            let started = Instant::now();
            let played = engine.play_fixture(&fixture);
            let took = started.elapsed();
            let Err(error) = played.and_then(|record| self.count(&fixture, record, took)) else {
                back_off = SHORTEST_BACK_OFF;
                continue;
            };
            log(&format!("a game will be played again: {error}"));
            thread::sleep(back_off);
            back_off = LONGEST_BACK_OFF.min(2 * back_off);
            lock(&self.state).league.put_back(&fixture);
        }
    }

    fn next_fixture(&self) -> Fixture {
        let mut state = lock(&self.state);
        loop {
            if let Some(fixture) = state.league.take() {
                return fixture;
            }
            state = (self.game_due.wait(state)).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn count(&self, fixture: &Fixture, record: GameRecord, took: Duration) -> Result<()> {
        let game = Game {
            conditions: fixture.conditions(),
            seat_results: fixture.seated([0, 1].map(|seat| SeatResult::of(&record, seat))),
        };
        let mut state = lock(&self.state);
        if state.league.wants(fixture) {
            state.store.quickly(|store| {
                store.add_game(fixture, game)?;
                store.offer_replay(fixture, game, record)
            })?;
            state.league.count(fixture, game, took);
            state.revision.games += 1;
        }
        Ok(())
    }
}

fn players_of(league: &League, syndicate: Syndicate) -> Vec<&Entry> {
    let players = league.players().map(Arc::as_ref);
    (players.filter(|it| it.syndicate == Some(syndicate))).collect()
}

fn names(players: &[&Entry]) -> String {
    match players {
        [] => "none".to_owned(),
        _ => Vec::from_iter(players.iter().map(|it| format!("{:?}", it.name))).join(", "),
    }
}
