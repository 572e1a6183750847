//! How many more threads and processes the machine would let children start.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use nix::sys::resource::{Resource, getrlimit};

use crate::process::procfs::{self, Process};
use crate::sync::lock;

/// So many threads from the user's limit, a count is trusted for this long.
const FAR: u64 = 128;
const RECOUNT: Duration = Duration::from_secs(1);

/// The limits on threads: the user's, which does not bind root, and those of control groups.
pub struct Slots {
    user: u32,
    user_limit: Option<u64>,
    /// When the user's threads were counted, how many they were, and how many the machine had.
    count: Mutex<Option<(Instant, u64, u64)>>,
    /// The file that holds each limited group's count, with the limit.
    groups: Vec<(PathBuf, u64)>,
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
        let in_groups = (self.groups.iter())
            .filter_map(|(count, limit)| Some(limit.saturating_sub(number_in(count)?)));
        let of_user = (self.user_limit).map(|limit| limit.saturating_sub(self.used(limit)));
        in_groups.chain(of_user).min().unwrap_or(u64::MAX)
    }

    /// Counting is slow, so far from the limit the machine's new threads are taken for the user's.
    fn used(&self, limit: u64) -> u64 {
        let (mut count, total) = (lock(&self.count), procfs::machine_threads());
        if let Some((when, used, total_then)) = *count {
            let estimate = (used + total).saturating_sub(total_then);
            let is_far = |used| used + FAR < limit;
            let is_recent = when.elapsed() < RECOUNT;
            if total > 0 && is_far(total) || is_recent && (is_far(estimate) || total == total_then)
            {
                return estimate;
            }
        }
        let is_users =
            |it: &_| fs::metadata(format!("/proc/{it}")).is_ok_and(|it| it.uid() == self.user);
        let processes = procfs::all().filter(is_users).filter_map(Process::read);
        let used = processes.map(|it| it.threads as u64).sum();
        *count = Some((Instant::now(), used, total));
        used
    }
}

fn number_in(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}
