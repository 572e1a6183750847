//! How much disk and how many process slots the machine has free, and when it last ran short.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::statvfs::statvfs;
use nix::unistd::geteuid;

use super::excess::Excess;
use super::slots::Slots;
use super::usage::{ENTRY_BYTES, Usage};
use crate::error::Error;
use crate::process::linux::sandbox::Allowance;
use crate::sync::lock;

/// The machine is short when it has under a quarter of what it had at the start, within these.
const SHORT_BYTES: (u64, u64) = (1 << 20, 64 << 20);
const SHORT_SLOTS: (u64, u64) = (24, 64);
/// How long children are watched more closely after a shortage. That has a cost, so it does not
/// last.
const WARY: Duration = Duration::from_secs(60);

static ROOM: OnceLock<Room> = OnceLock::new();
static HAS_RUN_SHORT: AtomicBool = AtomicBool::new(false);
static HISTORY: Mutex<ShortageHistory> = Mutex::new(ShortageHistory {
    now: None,
    last_shortage: None,
    last_culprit: None,
});

/// What the machine has run short of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    Disk,
    Slots,
}

/// When the machine last ran short, and whether a child was found to be the cause.
#[derive(Clone, Copy)]
pub struct ShortageHistory {
    now: Option<Shortage>,
    pub last_shortage: Option<(Instant, Shortage)>,
    /// When a child was last found over a cap while the machine was short.
    pub last_culprit: Option<Instant>,
}

/// What the machine had free before any child ran.
struct Room {
    place: PathBuf,
    slots: Slots,
    bytes_at_start: u64,
    slots_at_start: u64,
    /// Whether children that keep to their caps could soon use it up.
    is_cramped: bool,
}

/// Notes what is free before any child runs. Returns false if that has been done.
pub fn survey(place: &Path, user: u32, usual: &Allowance) -> bool {
    let slots = Slots::new(user);
    let bytes_at_start = free_bytes(place);
    let slots_at_start = slots.free();
    let room = Room {
        place: place.to_owned(),
        slots,
        bytes_at_start,
        slots_at_start,
        is_cramped: bytes_at_start / 2 < usual.scratch_mb << 20
            || slots_at_start / 2 < usual.threads,
    };
    ROOM.set(room).is_ok()
}

pub fn is_cramped() -> bool {
    ROOM.get().is_some_and(|room| room.is_cramped)
}

pub fn has_run_short() -> bool {
    HAS_RUN_SHORT.load(Ordering::Relaxed)
}

pub fn history() -> ShortageHistory {
    *lock(&HISTORY)
}

/// Returns what the machine says that it is short of.
pub fn sample() -> Option<Shortage> {
    record(ROOM.get()?.shortage())
}

/// Returns any shortage. Also tries to write a file and to start a thread, since quotas do not show
/// in the figures.
pub fn probe() -> Option<Shortage> {
    let room = ROOM.get()?;
    let disk = || {
        let file = tempfile::tempfile_in(&room.place);
        let written = file.and_then(|mut file| file.write_all(&[1; ENTRY_BYTES as usize]));
        let kind = written.err()?.kind();
        matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded).then_some(Shortage::Disk)
    };
    let slots = || {
        let thread = thread::Builder::new().spawn(|| ());
        thread
            .map(|thread| thread.join())
            .err()
            .map(|_| Shortage::Slots)
    };
    record(room.shortage().or_else(disk).or_else(slots))
}

fn record(shortage: Option<Shortage>) -> Option<Shortage> {
    let mut history = lock(&HISTORY);
    history.now = shortage;
    history.last_shortage = shortage
        .map(|shortage| (Instant::now(), shortage))
        .or(history.last_shortage);
    let is_recent = history
        .last_shortage
        .is_some_and(|(when, _)| when.elapsed() < WARY);
    HAS_RUN_SHORT.store(is_recent, Ordering::Relaxed);
    shortage
}

/// Returns the excess of a child that is to blame. While the machine is short, whoever holds over
/// half of what it had free is the cause.
pub fn judge(usage: Usage) -> Option<Excess> {
    let room = ROOM.get()?;
    match history().now? {
        Shortage::Disk => (usage.scratch_bytes > (room.bytes_at_start / 2).max(SHORT_BYTES.0))
            .then_some(Excess::ShareOfDisk),
        Shortage::Slots => (usage.threads > (room.slots_at_start / 2).max(SHORT_SLOTS.0))
            .then_some(Excess::ShareOfSlots),
    }
}

pub fn note_culprit() {
    let mut history = lock(&HISTORY);
    if history.now.is_some() {
        history.last_culprit = Some(Instant::now());
    }
}

impl Shortage {
    pub fn error(self) -> Error {
        let place = ROOM.get().map(|room| room.place.display().to_string());
        Error::machine(match self {
            Shortage::Disk => format!(
                "the disk that holds {} is full, so a failure now would be nobody's fault; \
                 make room, or set TMPDIR to another",
                place.unwrap_or_default()
            ),
            Shortage::Slots => "the machine has run out of threads and processes, so a failure \
                now would be nobody's fault; raise `ulimit -u`, or lower --jobs"
                .to_owned(),
        })
    }
}

impl Room {
    fn shortage(&self) -> Option<Shortage> {
        let is_short =
            |now: u64, at_start: u64, (least, most)| now < (at_start / 4).clamp(least, most);
        if is_short(free_bytes(&self.place), self.bytes_at_start, SHORT_BYTES) {
            return Some(Shortage::Disk);
        }
        is_short(self.slots.free(), self.slots_at_start, SHORT_SLOTS).then_some(Shortage::Slots)
    }
}

/// Returns the free space on the disk. A disk can run out of entries too, and some file systems
/// count neither.
fn free_bytes(place: &Path) -> u64 {
    let Ok(disk) = statvfs(place) else {
        return u64::MAX;
    };
    let blocks = if geteuid().is_root() {
        disk.blocks_free()
    } else {
        disk.blocks_available()
    };
    let bytes = (disk.blocks() > 0).then(|| blocks.saturating_mul(disk.fragment_size()));
    let entries = (disk.files() > 0).then(|| disk.files_available().saturating_mul(ENTRY_BYTES));
    bytes.into_iter().chain(entries).min().unwrap_or(u64::MAX)
}
