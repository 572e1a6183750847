//! Measures what a child's processes hold.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::unistd::Pid;

use crate::process::linux::own::OwnFile;
use crate::process::linux::procfs::Figures;

/// The least that a file or a folder counts for, so that empty ones are capped too.
pub const ENTRY_BYTES: u64 = 4096;

/// The most that one child's processes may hold in all.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub memory_mb: u64,
    pub scratch_mb: u64,
    pub threads: u64,
}

/// What one child's processes hold in all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub memory_bytes: u64,
    pub scratch_bytes: u64,
    pub threads: u64,
}

impl Usage {
    /// Measures some processes. It is exact only as far as it takes to tell whether a cap is
    /// exceeded.
    pub fn measure(processes: &[Pid], scratch: &Path, caps: Caps) -> Usage {
        let statuses: Vec<_> = processes
            .iter()
            .map(|&process| Figures::read(process, "status"))
            .collect();
        let mut usage = Usage {
            memory_bytes: statuses.iter().map(resident_bytes).sum(),
            scratch_bytes: folder_bytes(scratch, caps.scratch_mb << 20),
            threads: statuses
                .iter()
                .filter_map(|status| status.get("Threads"))
                .sum(),
        };
        if usage.memory_bytes > caps.memory_mb << 20 {
            let alone = processes.len() == 1;
            let each = processes.iter().zip(&statuses);
            usage.memory_bytes = each
                .map(|(&process, status)| own_bytes(process, status, alone))
                .sum();
        }
        let disk = fs::metadata(scratch).map(|found| found.dev()).ok();
        for file in nameless_files(processes) {
            if Some(file.dev()) == disk {
                usage.scratch_bytes += stored_bytes(&file)
            } else {
                usage.memory_bytes += stored_bytes(&file)
            }
        }
        usage
    }
}

/// Returns the memory that is in use: not what is only reserved, nor libraries' code. gVisor gives
/// only the sum of it all.
fn resident_bytes(status: &Figures) -> u64 {
    let resident = status.sum(&["RssAnon", "RssShmem", "VmSwap"]);
    resident.or(status.get("VmRSS")).unwrap_or(0) << 10
}

/// Returns the memory of a process, less what it shares with its launcher or its other processes.
/// That is slow to find out.
fn own_bytes(process: Pid, status: &Figures, alone: bool) -> u64 {
    let pages = Figures::read(process, "smaps_rollup");
    let own = if alone {
        pages
            .sum(&["Private_Dirty", "SwapPss"])
            .map(|own| own + status.get("RssShmem").unwrap_or(0))
    } else {
        pages
            .sum(&["Pss_Anon", "Pss_Shmem", "SwapPss"])
            .or(pages.get("Pss"))
    };
    // It may have ended meanwhile.
    let now = resident_bytes(&Figures::read(process, "status"));
    own.map_or(now, |own| now.min(own << 10))
}

fn folder_bytes(scratch: &Path, enough: u64) -> u64 {
    let mut total = 0;
    let mut pending = vec![scratch.to_owned()];
    while let Some(folder) = pending.pop() {
        let entries = fs::read_dir(&folder).or_else(|cause| match cause.kind() {
            ErrorKind::PermissionDenied => OwnFile::open(&folder, scratch, false)
                .and_then(|own| own.unlock_folder())
                .and_then(|()| fs::read_dir(&folder)),
            _ => Err(cause),
        });
        for entry in entries.into_iter().flatten().flatten() {
            let file = entry.metadata().ok();
            total += file.as_ref().map_or(0, stored_bytes).max(ENTRY_BYTES);
            if total > enough {
                return total;
            }
            pending.extend(file.filter(Metadata::is_dir).map(|_| entry.path()));
        }
    }
    total
}

/// Returns the open files that are in no folder: temporary ones, and those that live in memory.
fn nameless_files(processes: &[Pid]) -> impl Iterator<Item = Metadata> {
    let mut seen = HashSet::new();
    processes
        .iter()
        .flat_map(|process| fs::read_dir(format!("/proc/{process}/fd")))
        .flatten()
        .filter_map(|entry| fs::metadata(entry.ok()?.path()).ok())
        .filter(move |file| {
            file.is_file() && file.nlink() == 0 && seen.insert((file.dev(), file.ino()))
        })
}

fn stored_bytes(file: &Metadata) -> u64 {
    file.blocks() * 512
}
