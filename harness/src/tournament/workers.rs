//! Does work on several threads and delivers the results in order, so that nothing downstream
//! depends on the number of jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use crate::error::{Blame, Result};
use crate::process::Cores;
use crate::sync::lock;

/// How far work may run ahead of a slow item. It bounds the results held in memory.
const WINDOW: usize = 512;

/// How many threads do the work, and where.
#[derive(Clone, Copy, Debug)]
pub struct Workers {
    pub jobs: usize,
    /// Whether each thread, with the players that it starts, stays on one core.
    pub pinned: bool,
}

struct Shared<I, T, D> {
    items: I,
    taken: usize,
    delivered: usize,
    waiting: BTreeMap<usize, Result<T>>,
    /// Whether some work has failed, though the results before it may still be to come.
    failing: bool,
    deliver: D,
    stopped: Option<Result<()>>,
}

impl Workers {
    /// Returns workers for games. Each thread keeps to one core, where calls to its players are
    /// quickest.
    pub fn for_games(jobs: usize) -> Workers {
        Workers { jobs, pinned: true }
    }

    /// Returns workers for other work, whose threads may run on any core.
    pub fn unpinned(jobs: usize) -> Workers {
        Workers {
            jobs,
            pinned: false,
        }
    }

    /// Does `work` on each item, and gives `deliver` the results in order. It stops at the error
    /// that comes first in that order, or when `deliver` breaks.
    pub fn run<I, T, D>(
        self,
        items: I,
        work: impl Fn(I::Item) -> Result<T> + Sync,
        deliver: D,
    ) -> Result<()>
    where
        I: Iterator + Send,
        T: Send,
        D: FnMut(T) -> Result<ControlFlow<()>> + Send,
    {
        let threads = self
            .jobs
            .min(items.size_hint().1.unwrap_or(usize::MAX))
            .max(1);
        let shared = Shared {
            items,
            taken: 0,
            delivered: 0,
            waiting: BTreeMap::new(),
            failing: false,
            deliver,
            stopped: None,
        };
        let shared = Mutex::new(shared);
        let moved = Condvar::new();
        let cores = Cores::allowed();
        let stop = |result| {
            lock(&shared).stopped.get_or_insert(result);
            moved.notify_all();
        };
        let next = || {
            let full = |shared: &mut Shared<I, T, D>| {
                shared.stopped.is_none()
                    && shared.taken - shared.delivered >= WINDOW.max(8 * threads)
            };
            let mut shared = moved
                .wait_while(lock(&shared), full)
                .unwrap_or_else(PoisonError::into_inner);
            if shared.stopped.is_some() || shared.failing {
                return None;
            }
            let item = shared.items.next()?;
            shared.taken += 1;
            Some((shared.taken - 1, item))
        };
        let worker = || {
            // Without this, a panic here would leave the others waiting at the window for ever.
            let _guard = OnPanic(|| stop(Ok(())));
            while let Some((position, item)) = next() {
                if self.pinned {
                    cores.settle();
                }
                let result = work(item);
                let accepted = lock(&shared).accept(position, result);
                match accepted {
                    Ok(ControlFlow::Continue(())) => moved.notify_all(),
                    other => stop(other.map(drop)),
                }
            }
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                if let Err(error) = thread::Builder::new()
                    .spawn_scoped(scope, worker)
                    .blame_machine("cannot start a thread")
                {
                    stop(Err(error));
                }
            }
        });
        lock(&shared).stopped.take().unwrap_or(Ok(()))
    }
}

impl<I, T, D: FnMut(T) -> Result<ControlFlow<()>>> Shared<I, T, D> {
    fn accept(&mut self, position: usize, result: Result<T>) -> Result<ControlFlow<()>> {
        self.failing |= result.is_err();
        self.waiting.insert(position, result);
        while let Some(result) = self.waiting.remove(&self.delivered) {
            // After a break or an error the count stays put, so nothing more is delivered.
            if (self.deliver)(result?)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.delivered += 1;
        }
        Ok(ControlFlow::Continue(()))
    }
}

struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            (self.0)();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    const FOUR: Workers = Workers {
        jobs: 4,
        pinned: false,
    };

    #[test]
    fn results_arrive_in_order_until_the_break() {
        let mut seen = Vec::new();
        let deliver = |number| {
            seen.push(number);
            Ok(if number == 2999 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        FOUR.run(0.., Ok, deliver).unwrap();
        assert_eq!(seen, (0..3000).collect::<Vec<_>>());
    }

    #[test]
    fn an_error_stops_endless_work() {
        let work = |number| {
            if number == 7 {
                Err(Error::machine("seven"))
            } else {
                Ok(())
            }
        };
        assert_eq!(
            FOUR.run(0.., work, |()| Ok(ControlFlow::Continue(()))),
            Err(Error::machine("seven"))
        );
    }
}
