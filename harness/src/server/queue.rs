//! Turns at running code for trials and practice games. No one client can take every place, and
//! one that runs long gives its place up to the next.

use std::net::IpAddr;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::refusal::{Cause, Refusal};
use super::team::TeamName;
use crate::sync::lock;

const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// How long a turn holds its place. After that it runs on beside the others.
const QUICK: Duration = Duration::from_secs(1);
/// How many turns may run in all, for each place.
const TURNS_PER_PLACE: usize = 8;

/// Whose turn it is: a team, or the sender of a request that names none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Requester {
    Team(TeamName),
    Address(IpAddr),
}

/// The requests that are running, and those that wait.
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

type Ticket = u64;

struct State {
    /// How many quick turns may run at once. One place is always left for a second client.
    places: usize,
    max_waiting: usize,
    running: Vec<QueuedRequest>,
    /// The next to run comes first.
    waiting: Vec<QueuedRequest>,
    last_ticket: Ticket,
}

struct QueuedRequest {
    ticket: Ticket,
    client: Requester,
    /// When it began to wait, or to run.
    since: Instant,
}

/// A client's turn, which lasts until it is dropped.
pub struct Turn<'a> {
    queue: &'a Queue,
    ticket: Ticket,
}

impl Queue {
    pub fn new(places_for_one: usize, max_waiting: usize) -> Queue {
        Queue {
            state: Mutex::new(State::new(places_for_one + 1, max_waiting)),
            changed: Condvar::new(),
        }
    }

    pub fn wait(&self, client: Requester) -> Result<Turn<'_>, Refusal> {
        let mut state = lock(&self.state);
        let arrived = Instant::now();
        let ticket = state.join(client, arrived)?;
        while state.is_waiting(ticket) {
            if arrived.elapsed() > LONGEST_WAIT {
                state.waiting.retain(|request| request.ticket != ticket);
                return Err(Cause::Busy.because("the server is busy; try again later"));
            }
            let woken = self.changed.wait_timeout(state, QUICK / 4);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
            if state.admit(Instant::now()) {
                self.changed.notify_all();
            }
        }
        Ok(Turn {
            queue: self,
            ticket,
        })
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.queue.state).finish(self.ticket, Instant::now());
        self.queue.changed.notify_all();
    }
}

impl State {
    fn new(places: usize, max_waiting: usize) -> State {
        State {
            places,
            max_waiting,
            running: Vec::new(),
            waiting: Vec::new(),
            last_ticket: 0,
        }
    }

    fn join(&mut self, client: Requester, now: Instant) -> Result<Ticket, Refusal> {
        self.admit(now);
        self.last_ticket += 1;
        let own = self
            .waiting
            .iter()
            .filter(|request| request.client == client)
            .count();
        let request = QueuedRequest {
            ticket: self.last_ticket,
            client,
            since: now,
        };
        if self.has_place_for(&request.client, now) {
            self.running.push(request);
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
            self.waiting.push(request);
        }
        Ok(self.last_ticket)
    }

    fn finish(&mut self, ticket: Ticket, now: Instant) {
        if let Some(index) = self
            .running
            .iter()
            .position(|request| request.ticket == ticket)
        {
            let finished = self.running.swap_remove(index);
            // Its client has had a turn, so its other requests go behind everyone else's.
            self.waiting
                .sort_by_key(|request| request.client == finished.client);
        }
        self.admit(now);
    }

    /// Starts all that now have a place, and says whether there were any.
    fn admit(&mut self, now: Instant) -> bool {
        let before = self.running.len();
        while let Some(index) = self.next_with_place(now) {
            let mut request = self.waiting.remove(index);
            request.since = now;
            self.running.push(request);
        }
        self.running.len() > before
    }

    fn next_with_place(&self, now: Instant) -> Option<usize> {
        self.waiting
            .iter()
            .position(|request| self.has_place_for(&request.client, now))
    }

    fn has_place_for(&self, client: &Requester, now: Instant) -> bool {
        let quick = self
            .running
            .iter()
            .filter(|request| now < request.since + QUICK)
            .count();
        let own = self
            .running
            .iter()
            .filter(|request| request.client == *client)
            .count();
        let has_room = self.running.len() < self.places * TURNS_PER_PLACE;
        has_room && quick < self.places && own + 1 < self.places
    }

    fn is_waiting(&self, ticket: Ticket) -> bool {
        self.waiting.iter().any(|request| request.ticket == ticket)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(state: &mut State, team: u32, now: Instant) -> Result<Ticket, Refusal> {
        state.join(Requester::Team(team.into()), now)
    }

    #[test]
    fn a_greedy_client_leaves_room_and_waits_behind_others() {
        let mut state = State::new(2, 4);
        let now = Instant::now();
        let admitted: Vec<_> = (0..10).flat_map(|_| join(&mut state, 1, now)).collect();
        assert_eq!((admitted.len(), state.running.len()), (3, 1));

        let [at_once, later] = [2, 3].map(|team| join(&mut state, team, now).unwrap());
        assert!(!state.is_waiting(at_once) && state.is_waiting(later));
        assert!(join(&mut state, 3, now).is_ok() && join(&mut state, 2, now).is_err());

        state.finish(admitted[0], now);
        assert!(!state.is_waiting(later));
    }

    #[test]
    fn slow_turns_give_up_their_places_until_too_many_run() {
        let mut state = State::new(3, 100);
        let now = Instant::now();
        let tickets: Vec<_> = (0..30)
            .flat_map(|team| join(&mut state, team, now))
            .collect();
        assert!(state.is_waiting(tickets[3]) && !state.admit(now + QUICK / 2));
        assert!(state.admit(now + QUICK) && !state.is_waiting(tickets[3]));
        for second in 2..20 {
            state.admit(now + second * QUICK);
        }
        assert_eq!(state.running.len(), 24);
    }
}
