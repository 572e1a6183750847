//! Which cap a child went over. The words hold no measured figure, so that results repeat.

use std::fmt::{self, Display};

/// What lifts a player's memory cap.
pub const MEMORY_SETTING: &str = "limits.memory_mb or --memory-mb";

/// A cap that a child went over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Excess {
    Memory {
        cap_mb: u64,
    },
    Scratch {
        cap_mb: u64,
    },
    Threads {
        cap: u64,
    },
    /// The machine ran short, and this child held over half of what had been free.
    ShareOfDisk,
    ShareOfSlots,
}

impl Excess {
    /// Returns words that follow "it". They name the cap, and say how to lift it.
    pub fn describe(self, memory_setting: &str) -> String {
        match self {
            Excess::Memory { cap_mb } => {
                format!("went over the memory cap of {cap_mb} MB; {memory_setting} raises it")
            }
            Excess::Scratch { cap_mb } => {
                format!("went over the scratch folder's cap of {cap_mb} MB; --scratch-mb raises it")
            }
            Excess::Threads { cap } => {
                format!("went over the cap of {cap} threads and processes; --max-threads raises it")
            }
            Excess::ShareOfDisk => "filled the disk, where the cap on its scratch folder is half \
                of the free space; set TMPDIR to a larger disk to raise it"
                .to_owned(),
            Excess::ShareOfSlots => "used up the machine's threads and processes, where its cap \
                is half of those that are free; `ulimit -u` raises it"
                .to_owned(),
        }
    }
}

impl Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it {}", self.describe(MEMORY_SETTING))
    }
}
