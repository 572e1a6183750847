//! A league in shards: joining their records, and having Slurm play them.

mod array;
mod merge;
mod play;
mod progress;
mod slurm;
mod task;

pub use array::Array;
pub use merge::Shards;
pub use play::play;
pub use task::{Configuration, Task};

/// Sorted, disjoint ranges as both people and sbatch read them: `1-3,7`.
fn ranges(spans: impl IntoIterator<Item = (u64, u64)>) -> String {
    let mut joined: Vec<(u64, u64)> = Vec::new();
    for (first, last) in spans {
        match joined.last_mut() {
            Some((_, end)) if *end + 1 == first => *end = last,
            _ => joined.push((first, last)),
        }
    }
    let written = joined.iter().map(|&(first, last)| {
        if first == last {
            first.to_string()
        } else {
            format!("{first}-{last}")
        }
    });
    written.collect::<Vec<_>>().join(",")
}
