//! Turns at running code for `ADD` and `TEST`. No one client can take every place.

use std::net::IpAddr;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::league::Syndicate;
use crate::error::{Error, Result};
use crate::sync::lock;

const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    Syndicate(Syndicate),
    Address(IpAddr),
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// How many may run at once. One of these places is always left for a second client.
    places: usize,
    max_waiting: usize,
    running: Vec<Client>,
    /// With their tickets, next first.
    waiting: Vec<(u64, Client)>,
    tickets: u64,
}

/// Held while the client's code runs.
pub struct Turn<'a>(&'a Queue, Client);

impl Queue {
    pub fn new(places_for_one: usize, max_waiting: usize) -> Queue {
        Queue {
            state: Mutex::new(State::new(places_for_one + 1, max_waiting)),
            changed: Condvar::new(),
        }
    }

    pub fn wait(&self, client: Client) -> Result<Turn<'_>> {
        let mut state = lock(&self.state);
        let ticket = state.join(client)?;
        let (mut state, _) = (self.changed)
            .wait_timeout_while(state, LONGEST_WAIT, |state| state.is_waiting(ticket))
            .unwrap_or_else(PoisonError::into_inner);
        if state.is_waiting(ticket) {
            state.waiting.retain(|it| it.0 != ticket);
            return Err(Error::input("the server is busy; try again later"));
        }
        Ok(Turn(self, client))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).finish(self.1);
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

    fn join(&mut self, client: Client) -> Result<u64> {
        self.tickets += 1;
        let own = self.waiting.iter().filter(|it| it.1 == client).count();
        if self.has_place_for(client) {
            self.running.push(client);
        } else if self.waiting.len() >= self.max_waiting {
            return Err(Error::input(format!(
                "the server is busy: its queue, of {}, is full; try again soon",
                self.max_waiting
            )));
        } else if own >= self.max_waiting.div_ceil(2) {
            return Err(Error::input(format!(
                "the server is busy with your own requests ({own} in the queue); wait for them"
            )));
        } else {
            self.waiting.push((self.tickets, client));
        }
        Ok(self.tickets)
    }

    fn finish(&mut self, client: Client) {
        if let Some(at) = self.running.iter().position(|&it| it == client) {
            self.running.swap_remove(at);
        }
        // It has had a turn, so its other requests go behind everyone else's.
        self.waiting.sort_by_key(|it| it.1 == client);
        if let Some(at) = self.waiting.iter().position(|it| self.has_place_for(it.1)) {
            self.running.push(self.waiting.remove(at).1);
        }
    }

    fn has_place_for(&self, client: Client) -> bool {
        let own = self.running.iter().filter(|&&it| it == client).count();
        self.running.len() < self.places && own + 1 < self.places
    }

    fn is_waiting(&self, ticket: u64) -> bool {
        self.waiting.iter().any(|it| it.0 == ticket)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greedy_client_leaves_room_and_waits_behind_others() {
        let [greedy, second, third] = [1, 2, 3].map(Client::Syndicate);
        let mut state = State::new(2, 4);
        let admitted = (0..10).filter(|_| state.join(greedy).is_ok()).count();
        assert_eq!((admitted, state.running.len()), (3, 1));

        let [at_once, later] = [second, third].map(|client| state.join(client).unwrap());
        assert!(!state.is_waiting(at_once) && state.is_waiting(later));
        assert!(state.join(third).is_ok() && state.join(second).is_err());

        state.finish(greedy);
        assert!(!state.is_waiting(later));
    }
}
