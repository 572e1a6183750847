//! Plays the league's games as the agenda gives them out, each on a thread of its own.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::agenda::{Fixture, LANES};
use super::entry::{EnteredPlayer, PlayerId};
use super::log::log;
use super::submissions::Server;
use crate::error::{Checked, Error, GameBug, Result};
use crate::process::Cores;
use crate::sync::{lock, spawn};

const SHORTEST_BACK_OFF: Duration = Duration::from_millis(250);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);

struct Dispatcher {
    server: Arc<Server>,
    /// Each lane has its own count, so that games whose players only sleep do not crowd the others
    /// onto one core.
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
        let play = {
            let dispatcher = dispatcher.clone();
            let fixture = fixture.clone();
            move || dispatcher.play(&fixture)
        };
        if let Err(error) = spawn("league", play) {
            dispatcher.fail(&fixture, &error);
        }
    }
}

impl Dispatcher {
    fn play(&self, fixture: &Fixture) {
        let cores = &self.cores[fixture.lane];
        cores.settle();
        let started = Instant::now();
        let played = self.server.games().league(fixture);
        cores.leave();
        let contest = &self.server.contest;
        let stored = match played {
            Ok(Checked::Sound(record)) => contest.count(fixture, record, started.elapsed()),
            Ok(Checked::Unfit(why)) => return self.postpone(fixture, &why, Duration::ZERO),
            Err(Error::Game(fault)) => self.hold(fixture, &fault),
            Err(error) => Err(error),
        };
        match stored {
            Ok(()) => *lock(&self.back_off) = SHORTEST_BACK_OFF,
            Err(error) => self.fail(fixture, &error),
        }
    }

    /// Takes the players in whose game the rules failed out of the standings, so that none of them
    /// escapes a loss and everyone else can finish. A house player is the staff's to mend, so a
    /// game that only it has broken is tried again.
    fn hold(&self, fixture: &Fixture, fault: &GameBug) -> Result<()> {
        let contest = &self.server.contest;
        let label = |player: &EnteredPlayer| self.server.course().label(player);
        let seated = fixture.players.iter().enumerate();
        let held: Vec<&EnteredPlayer> = seated
            .filter(|(seat, _)| fault.mover.is_none_or(|mover| mover == *seat))
            .map(|(_, player)| &**player)
            .filter(|player| player.team.is_some())
            .collect();
        let ids: Vec<PlayerId> = held.iter().map(|player| player.id).collect();
        let table: Vec<String> = fixture.players.iter().map(|player| label(player)).collect();
        let cause = match fault.moment_of_unlisted_move() {
            _ if contest.schedule.private[fixture.variant] => {
                "the game's own code failed in one of its games under a private variant".to_owned()
            }
            Some(moment) => format!(
                "the game's own code failed {moment}; check that this move is one that the rules allow"
            ),
            None => "one of its games never ended, or the game's own code failed in it".to_owned(),
        };
        let error = fault.to_string();
        let still_counts = contest.change(|store| {
            store.note_game_error(&error, &table.join(", "))?;
            // What a player did in a game is of no account once one of its rivals has left.
            let still_counts = store.none_has_left(&fixture.seated())?;
            if still_counts {
                store.hold(&ids, &cause, &error)?;
            }
            Ok::<bool, Error>(still_counts)
        })?;
        let names: Vec<String> = held.into_iter().map(label).collect();
        if !still_counts {
            log(&format!(
                "a game broke after one of its players had left: {error}"
            ));
        } else if names.is_empty() {
            log(&format!(
                "a game will be played again, since the house broke it: {error}"
            ));
        } else {
            log(&format!(
                "held out of the standings: {}: {error}",
                names.join(", ")
            ));
        }
        contest.put_back(fixture);
        Ok(())
    }

    /// Waits for longer each time, since the machine's trouble would show in every game.
    fn fail(&self, fixture: &Fixture, error: &Error) {
        let pause = {
            let mut back_off = lock(&self.back_off);
            let pause = *back_off;
            *back_off = LONGEST_BACK_OFF.min(2 * pause);
            pause
        };
        self.postpone(fixture, &error.to_string(), pause);
    }

    fn postpone(&self, fixture: &Fixture, why: &str, pause: Duration) {
        log(&format!("a game will be played again: {why}"));
        thread::sleep(pause);
        self.server.contest.put_back(fixture);
    }
}
