//! How many more threads and processes the machine would let children start.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use nix::sys::resource::{Resource, getrlimit};

use crate::process::linux::procfs::{self, Process};
use crate::sync::lock;

/// Counting a user's threads is slow, so an estimate will do while it is at least this far from the
/// limit.
const FAR: u64 = 64;
/// How long a count serves for estimates before it is taken again.
const RECOUNT: Duration = Duration::from_secs(1);

/// The limits on threads: the user's, which does not bind root, and those of control groups.
pub struct Slots {
    user: u32,
    user_limit: Option<u64>,
    count: Mutex<Option<Count>>,
    /// The file that holds each limited group's count, with the limit.
    groups: Vec<(PathBuf, u64)>,
}

#[derive(Clone, Copy)]
struct Count {
    when: Instant,
    used: u64,
    /// The number of the machine's newest thread then.
    newest: u64,
}

impl Slots {
    pub fn new(user: u32) -> Slots {
        let limit = getrlimit(Resource::RLIMIT_NPROC).ok().map(|(soft, _)| soft);
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let mut groups = Vec::new();
        for line in memberships.lines() {
            let (root, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", group] => ("/sys/fs/cgroup", group),
                [_, "pids", group] => ("/sys/fs/cgroup/pids", group),
                _ => continue,
            };
            groups.extend(Path::new(group).ancestors().filter_map(|above| {
                let folder = PathBuf::from(format!("{root}{}", above.display()));
                let limit = number_in(&folder.join("pids.max"))?;
                Some((folder.join("pids.current"), limit))
            }));
        }
        Slots {
            user,
            user_limit: limit.filter(|&limit| user != 0 && limit != libc::RLIM_INFINITY),
            count: Mutex::default(),
            groups,
        }
    }

    pub fn free(&self) -> u64 {
        let in_groups = self
            .groups
            .iter()
            .filter_map(|(count, limit)| Some(limit.saturating_sub(number_in(count)?)));
        let of_user = self
            .user_limit
            .map(|limit| limit.saturating_sub(self.used(limit)));
        in_groups.chain(of_user).min().unwrap_or(u64::MAX)
    }

    /// Returns how many threads the user has. Counting is slow, so far from the limit every new
    /// thread is taken to be the user's, and alive.
    fn used(&self, limit: u64) -> u64 {
        let mut count = lock(&self.count);
        let machine = procfs::machine_threads();
        let since_count = |(_, newest): (u64, u64)| {
            let count = count.filter(|count| count.when.elapsed() < RECOUNT)?;
            Some(count.used + newest.checked_sub(count.newest)?)
        };
        let bounds = [
            machine.map(|(total, _)| total),
            machine.and_then(since_count),
        ];
        if let Some(bound) = bounds
            .into_iter()
            .flatten()
            .find(|bound| bound + FAR < limit)
        {
            return bound;
        }
        let is_users = |process: &_| {
            fs::metadata(format!("/proc/{process}")).is_ok_and(|found| found.uid() == self.user)
        };
        let processes = procfs::all().filter(is_users).filter_map(Process::read);
        let used = processes.map(|process| process.threads as u64).sum();
        let when = Instant::now();
        *count = machine.map(|(_, newest)| Count { when, used, newest });
        used
    }
}

fn number_in(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}
