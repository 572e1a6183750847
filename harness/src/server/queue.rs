//! Turns at running code for trials and practice games. No one client can take every place, and
//! one that runs long gives its place up to the next.

use std::net::IpAddr;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::refusal::{Cause, Refusal};
use super::team::Team;
use crate::sync::lock;

const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// How long a turn holds its place. After that it runs on beside the others.
const QUICK: Duration = Duration::from_secs(1);
/// How many turns may run in all, for each place.
const TURNS_PER_PLACE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Client {
    Team(Team),
    Address(IpAddr),
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

type Ticket = u64;

struct State {
    /// One of these is always left for a second client.
    places: usize,
    max_waiting: usize,
    /// With the moment at which each began.
    running: Vec<(Ticket, Client, Instant)>,
    /// Next first.
    waiting: Vec<(Ticket, Client)>,
    tickets: Ticket,
}

/// Held while the client's code runs.
pub struct Turn<'a>(&'a Queue, Ticket);

impl Queue {
    pub fn new(places_for_one: usize, max_waiting: usize) -> Queue {
        Queue {
            state: Mutex::new(State::new(places_for_one + 1, max_waiting)),
            changed: Condvar::new(),
        }
    }

    pub fn wait(&self, client: Client) -> Result<Turn<'_>, Refusal> {
        let (mut state, arrived) = (lock(&self.state), Instant::now());
        let ticket = state.join(client, arrived)?;
        while state.is_waiting(ticket) {
            if arrived.elapsed() > LONGEST_WAIT {
                state.waiting.retain(|it| it.0 != ticket);
                return Err(Cause::Busy.because("the server is busy; try again later"));
            }
            let woken = self.changed.wait_timeout(state, QUICK / 4);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
            if state.admit(Instant::now()) {
                self.changed.notify_all();
            }
        }
        Ok(Turn(self, ticket))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).finish(self.1, Instant::now());
        self.0.changed.notify_all();
    }
}

impl State {
    fn new(places: usize, max_waiting: usize) -> State {
        State {
            places,
            max_waiting,
            running: Vec::new(),
            waiting: Vec::new(),
            tickets: 0,
        }
    }

    fn join(&mut self, client: Client, now: Instant) -> Result<Ticket, Refusal> {
        self.admit(now);
        self.tickets += 1;
        let own = self.waiting.iter().filter(|it| it.1 == client).count();
        if self.has_place_for(&client, now) {
            self.running.push((self.tickets, client, now));
        } else if self.waiting.len() >= self.max_waiting {
            return Err(Cause::Busy.because(format!(
                "the server is busy: its queue, of {}, is full; try again soon",
                self.max_waiting
            )));
        } else if own >= self.max_waiting.div_ceil(2) {
            return Err(Cause::TooOften.because(format!(
                "the server is busy with your own requests ({own} in the queue); wait for them"
            )));
        } else {
            self.waiting.push((self.tickets, client));
        }
        Ok(self.tickets)
    }

    fn finish(&mut self, ticket: Ticket, now: Instant) {
        if let Some(at) = self.running.iter().position(|it| it.0 == ticket) {
            let (_, client, _) = self.running.swap_remove(at);
            // It has had a turn, so its other requests go behind everyone else's.
            self.waiting.sort_by_key(|it| it.1 == client);
        }
        self.admit(now);
    }

    /// Starts all that now have a place, and says whether there were any.
    fn admit(&mut self, now: Instant) -> bool {
        let before = self.running.len();
        while let Some(at) = (self.waiting.iter()).position(|it| self.has_place_for(&it.1, now)) {
            let (ticket, client) = self.waiting.remove(at);
            self.running.push((ticket, client, now));
        }
        self.running.len() > before
    }

    fn has_place_for(&self, client: &Client, now: Instant) -> bool {
        let quick = self.running.iter().filter(|it| now < it.2 + QUICK).count();
        let own = self.running.iter().filter(|it| it.1 == *client).count();
        let has_room = self.running.len() < self.places * TURNS_PER_PLACE;
        has_room && quick < self.places && own + 1 < self.places
    }

    fn is_waiting(&self, ticket: Ticket) -> bool {
        self.waiting.iter().any(|it| it.0 == ticket)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(state: &mut State, team: u32, now: Instant) -> Result<Ticket, Refusal> {
        state.join(Client::Team(team.into()), now)
    }

    #[test]
    fn a_greedy_client_leaves_room_and_waits_behind_others() {
        let (mut state, now) = (State::new(2, 4), Instant::now());
        let admitted = Vec::from_iter((0..10).flat_map(|_| join(&mut state, 1, now)));
        assert_eq!((admitted.len(), state.running.len()), (3, 1));

        let [at_once, later] = [2, 3].map(|team| join(&mut state, team, now).unwrap());
        assert!(!state.is_waiting(at_once) && state.is_waiting(later));
        assert!(join(&mut state, 3, now).is_ok() && join(&mut state, 2, now).is_err());

        state.finish(admitted[0], now);
        assert!(!state.is_waiting(later));
    }

    #[test]
    fn slow_turns_give_up_their_places_until_too_many_run() {
        let (mut state, now) = (State::new(3, 100), Instant::now());
        let tickets = Vec::from_iter((0..30).flat_map(|team| join(&mut state, team, now)));
        assert!(state.is_waiting(tickets[3]) && !state.admit(now + QUICK / 2));
        assert!(state.admit(now + QUICK) && !state.is_waiting(tickets[3]));
        for second in 2..20 {
            state.admit(now + second * QUICK);
        }
        assert_eq!(state.running.len(), 24);
    }
}
