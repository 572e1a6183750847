//! Plays the league's games as the agenda gives them out, each on a thread of its own.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::agenda::{Fixture, LANES};
use super::submissions::Server;
use super::{log, spawn};
use crate::error::Error;
use crate::process::Cores;
use crate::sync::lock;

const SHORTEST_BACK_OFF: Duration = Duration::from_millis(250);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);

struct Dispatcher {
    server: Arc<Server>,
    /// By lane, so that games whose players only sleep do not crowd the others onto one core.
    cores: [Cores; LANES],
    /// How long a place stays empty after the machine has failed a game.
    back_off: Mutex<Duration>,
}

pub fn play_for_ever(server: Arc<Server>) -> ! {
    let dispatcher = Arc::new(Dispatcher {
        server,
        cores: std::array::from_fn(|_| Cores::allowed()),
        back_off: Mutex::new(SHORTEST_BACK_OFF),
    });
    loop {
        let fixture = dispatcher.server.contest.next_fixture();
        let (ours, theirs) = (dispatcher.clone(), fixture.clone());
        if let Err(error) = spawn("league", move || ours.play(&theirs)) {
            dispatcher.fail(&fixture, &error);
        }
    }
}

impl Dispatcher {
    fn play(&self, fixture: &Fixture) {
        let (cores, contest) = (&self.cores[fixture.lane], &self.server.contest);
        cores.settle();
        let started = Instant::now();
        let played = self.server.games().league(fixture);
        cores.leave();
        match played {
            Ok(Ok(record)) => match contest.count(fixture, record, started.elapsed()) {
                Ok(()) => *lock(&self.back_off) = SHORTEST_BACK_OFF,
                Err(error) => self.fail(fixture, &error),
            },
            Ok(Err(why)) => self.postpone(fixture, &why, Duration::ZERO),
            Err(error) => self.fail(fixture, &error),
        }
    }

    /// A game's bug may show in only one pair's games, but the machine's trouble would in all.
    fn fail(&self, fixture: &Fixture, error: &Error) {
        let mut pause = Duration::ZERO;
        if !matches!(error, Error::Game(_)) {
            let mut back_off = lock(&self.back_off);
            pause = *back_off;
            *back_off = LONGEST_BACK_OFF.min(2 * pause);
        }
        self.postpone(fixture, &error.to_string(), pause);
    }

    fn postpone(&self, fixture: &Fixture, why: &str, pause: Duration) {
        log(&format!("a game will be played again: {why}"));
        thread::sleep(pause);
        self.server.contest.put_back(fixture);
    }
}
