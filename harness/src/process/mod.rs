//! Starting, confining, timing and ending other people's code. Every Linux-only call is here.
//!
//! ```text
//! harness ── warden ── native launcher ─┬─ library player, program, keeper ── graded program
//!                                       └─ Python launcher ── Python player
//! ```

mod batch;
mod caps;
mod child;
mod clock;
mod cores;
mod ending;
mod forker;
mod idle;
mod inbox;
mod interrupt;
mod keeper;
mod launcher;
mod log;
mod pipes;
mod procfs;
mod program;
mod resources;
mod runtime;
mod sandbox;
mod supervisor;
mod terminal;
mod warden;
mod wire;

pub use batch::{Finished, Job};
pub use caps::{Excess, MEMORY_SETTING, despite_shortages};
pub use child::{Child, Stop};
pub use clock::Overrun;
pub use cores::{Cores, available_cores, current_core};
pub use ending::Ending;
pub use inbox::{Garbage, Inbox, MAX_REPLY_BYTES};
pub use interrupt::{exit_on_interrupt, on_interrupt, wait_if_interrupted};
pub use keeper::RunEnd;
pub use log::cause_line;
pub use program::{Program, Task, find_for_child, find_on_path, is_executable};
pub use resources::{FILES_PER_CHILD, raise_open_file_limit, reserve_open_files, sealed_file};
pub use runtime::Runtime;
pub use sandbox::stranger::hand_over;
pub use sandbox::{
    Allowance, Guard, Permissions, Readable, Secrets, is_personal, missing_guards, remove_scratch,
};
pub use supervisor::Supervisor;
pub use terminal::standard_input;
pub use warden::serve_if_warden;
pub use wire::{FAULT_KEY, Wire};
