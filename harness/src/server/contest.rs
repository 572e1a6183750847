//! The league and its database, kept in step: nothing is seen or acknowledged before it is stored.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::agenda::{Agenda, Fixture};
use super::league::{Entry, League, PlayerId};
use super::log;
use super::play::Proven;
use super::refusal::{Cause, Refusal};
use super::schedule::Schedule;
use super::store::{Store, Terms, Upload};
use super::team::Team;
use crate::error::Result;
use crate::record::GameRecord;
use crate::sync::lock;
use crate::text;

/// How often games in progress are looked at, to see whether one has turned slow.
const TICK: Duration = Duration::from_millis(50);

/// Counts changes, so that a cache can tell what it has missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    pub players: u64,
    pub games: u64,
}

/// A player that a team asks to add.
pub struct Application<'a> {
    pub team: &'a Team,
    pub name: &'a str,
    pub received: Timestamp,
}

pub struct Contest {
    pub terms: Terms,
    pub schedule: Arc<Schedule>,
    pub max_players: usize,
    state: Mutex<State>,
    game_due: Condvar,
}

struct State {
    store: Store,
    league: League,
    agenda: Agenda,
    revision: Revision,
}

impl Contest {
    pub fn load(
        store: Store,
        terms: Terms,
        schedule: Arc<Schedule>,
        max_players: usize,
        jobs: usize,
    ) -> Result<Contest> {
        let league = store.league(schedule.clone())?;
        let state = State {
            agenda: Agenda::new(&league, terms.seed, jobs),
            league,
            store,
            revision: Revision::default(),
        };
        Ok(Contest {
            terms,
            schedule,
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

    /// Refuses what [`Contest::add`] would, before any time is spent on trying the player.
    pub fn check(&self, application: &Application) -> Result<(), Refusal> {
        self.check_in(&lock(&self.state).league, application)
    }

    fn check_in(&self, league: &League, application: &Application) -> Result<(), Refusal> {
        let &Application { team, name, .. } = application;
        self.check_open(application.received)?;
        let (course, own) = (self.schedule.course, league.players_of(team));
        let words = course.words();
        Err(
            Cause::Conflict.because(if own.iter().any(|it| it.name == name) {
                format!(
                    "{} already has a player called {name:?}; {} it first, or choose another name",
                    course.call(team),
                    words.withdraw
                )
            } else if own.len() >= self.max_players {
                format!(
                    "the limit is {} for each {}; {} one of yours first: {}",
                    text::count(self.max_players, "player"),
                    words.team,
                    words.withdraw,
                    names(&own)
                )
            } else {
                return Ok(());
            }),
        )
    }

    pub fn check_open(&self, received: Timestamp) -> Result<(), Refusal> {
        self.terms.closed(received).map_or(Ok(()), |deadline| {
            Err(Cause::Conflict.because(format!("submissions closed at {}", deadline.text)))
        })
    }

    pub fn add(
        &self,
        application: &Application,
        upload: &Upload,
        proven: Proven,
    ) -> Result<PlayerId, Refusal> {
        let state = &mut *lock(&self.state);
        self.check_in(&state.league, application)?;
        let mut entry = Entry {
            id: 0,
            team: Some(application.team.clone()),
            name: application.name.to_owned(),
            added: application.received,
        };
        let recipe = &self.terms.recipe;
        let id = (state.store).durably(|store| store.add_player(&entry, upload, recipe))?;
        entry.id = id;
        proven.stage.adopt(id, proven.lineup);
        state.league.join(entry);
        state.agenda.welcome(&state.league, id, proven.pace);
        state.revision.players += 1;
        self.game_due.notify_one();
        Ok(id)
    }

    pub fn own_player(&self, team: &Team, name: &str) -> Result<Arc<Entry>, Refusal> {
        self.find_in(&lock(&self.state).league, team, name)
    }

    fn find_in(&self, league: &League, team: &Team, name: &str) -> Result<Arc<Entry>, Refusal> {
        let own = league.players_of(team);
        let found = own.iter().find(|it| it.name == name).cloned();
        found.ok_or_else(|| {
            let (team, names) = (self.schedule.course.call(team), names(&own));
            Cause::Absent.because(format!(
                "{team} has no player called {name:?}; it has {names}"
            ))
        })
    }

    pub fn withdraw(&self, team: &Team, name: &str, at: Timestamp) -> Result<PlayerId, Refusal> {
        self.check_open(at)?;
        let state = &mut *lock(&self.state);
        let id = self.find_in(&state.league, team, name)?.id;
        state.store.durably(|store| store.delete_player(id, at))?;
        state.league.leave(id);
        state.agenda.replan(&state.league);
        state.revision.players += 1;
        self.game_due.notify_one();
        Ok(id)
    }

    /// Returns the replay's id.
    pub fn keep_practice(&self, id: PlayerId, record: &GameRecord, output: &str) -> Result<i64> {
        let limits = self.terms.plan.limits;
        let store = &lock(&self.state).store;
        store.quickly(|store| store.keep_practice(id, record, limits, output))
    }

    /// Sleeps while no game is due, or none has a place.
    pub fn next_fixture(&self) -> Arc<Fixture> {
        let mut state = lock(&self.state);
        loop {
            let State { agenda, league, .. } = &mut *state;
            if let Some(fixture) = agenda.take(league, Instant::now()) {
                return fixture;
            }
            let patience = match agenda.is_waiting() {
                true => TICK,
                false => Duration::from_secs(3600),
            };
            let woken = self.game_due.wait_timeout(state, patience);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// After an error, the fixture must be put back.
    pub fn count(&self, fixture: &Fixture, record: GameRecord, took: Duration) -> Result<()> {
        let state = &mut *lock(&self.state);
        if state.league.has_all(&fixture.seated()) {
            let known = state.league.ending_id(fixture.variant, &record.outcome);
            let ending = state.store.quickly(|store| {
                store.offer_replays(&self.schedule, fixture, &record, self.terms.plan.limits)?;
                store.add_game(fixture, known, &record.outcome)
            })?;
            if known.is_none() {
                (state.league).learn_ending(ending, fixture.variant, record.outcome);
            }
            (state.league).count(fixture.pair, fixture.number, &fixture.others, ending);
            state.revision.games += 1;
        }
        state.agenda.finish(&state.league, fixture, took);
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

fn names(players: &[Arc<Entry>]) -> String {
    match players {
        [] => "none".to_owned(),
        _ => Vec::from_iter(players.iter().map(|it| format!("{:?}", it.name))).join(", "),
    }
}
