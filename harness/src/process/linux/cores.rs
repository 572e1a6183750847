//! Keeps a game and its players on one core: a pipe between cores is several times slower.

use std::cell::Cell;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;

use crate::sync::lock;

const THIS_THREAD: Pid = Pid::from_raw(0);
/// How long a worker stays before the kernel may move it away from other programs' load.
const STAY: Duration = Duration::from_millis(250);

thread_local! {
    static PINNED: Cell<Option<(usize, Instant)>> = const { Cell::new(None) };
}

pub fn available_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Returns the core to which this thread has settled, if it has.
pub fn current_core() -> Option<usize> {
    PINNED.get().map(|(core, _)| core)
}

/// Shares the allowed cores among one team of worker threads.
pub struct Cores {
    /// Each allowed core, with the number of workers on it.
    workers: Mutex<Vec<(usize, usize)>>,
}

impl Cores {
    pub fn allowed() -> Cores {
        let allowed = sched_getaffinity(THIS_THREAD).unwrap_or_default();
        let cores = (0..CpuSet::count()).filter(|&core| allowed.is_set(core) == Ok(true));
        Cores {
            workers: Mutex::new(cores.map(|core| (core, 0)).collect()),
        }
    }

    /// Pins this thread to one of the cores that have fewest workers. Call it between games.
    pub fn settle(&self) {
        let pinned = PINNED.get();
        if pinned.is_some_and(|(_, since)| since.elapsed() < STAY) {
            return;
        }
        let mut workers = lock(&self.workers);
        give_up_place(&mut workers);
        let fewest = workers.iter().map(|&(_, count)| count).min();
        let free: Vec<usize> = workers
            .iter()
            .filter(|worker| Some(worker.1) == fewest)
            .map(|worker| worker.0)
            .collect();
        let core = choose(&free, pinned.is_some());
        for (_, count) in workers.iter_mut().filter(|worker| Some(worker.0) == core) {
            *count += 1;
        }
        PINNED.set(core.map(|core| (core, Instant::now())));
    }

    /// Gives up this thread's core. Call before this thread ends, if the team goes on.
    pub fn leave(&self) {
        give_up_place(&mut lock(&self.workers));
    }
}

fn give_up_place(workers: &mut [(usize, usize)]) {
    for (core, count) in workers {
        if Some(*core) == current_core() {
            *count = count.saturating_sub(1);
        }
    }
}

fn choose(free: &[usize], reconsider: bool) -> Option<usize> {
    pin(THIS_THREAD, free).ok()?;
    if reconsider && free.len() > 1 {
        // On waking, the kernel puts a thread on an idle core if there is one.
        thread::sleep(Duration::from_micros(50));
    }
    let core = sched_getcpu().ok()?;
    pin(THIS_THREAD, &[core]).ok().map(|()| core)
}

/// Does `work` with all the cores that the main thread has. Whatever it starts keeps them, where it
/// would otherwise be held for good to the one core of the worker that first needed it.
pub fn unpinned<T>(work: impl FnOnce() -> T) -> T {
    let own = sched_getaffinity(THIS_THREAD);
    let _ = sched_getaffinity(Pid::this()).and_then(|all| sched_setaffinity(THIS_THREAD, &all));
    let done = work();
    let _ = own.and_then(|own| sched_setaffinity(THIS_THREAD, &own));
    done
}

pub fn pin(thread: Pid, cores: &[usize]) -> nix::Result<()> {
    let mut set = CpuSet::new();
    for &core in cores {
        set.set(core)?;
    }
    sched_setaffinity(thread, &set)
}
