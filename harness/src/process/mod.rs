//! Starting, confining, timing and ending other people's code. Every Linux-only call is here. Start
//! at [`Supervisor::spawn`].
//!
//! ```text
//! harness ── warden ── native launcher ─┬─ library player, program, keeper ── graded program
//!                                       └─ Python launcher ── Python player
//! ```

mod batch;
mod child;
mod ending;
mod inbox;
mod linux;
mod log;
mod prepared;
mod program;
mod runtime;
mod supervisor;
mod wire;

pub use batch::{BatchRun, Finished};
pub use child::{Child, Stop};
pub use ending::Ending;
pub use inbox::{Garbage, Inbox, MAX_REPLY_BYTES};
pub use linux::caps::{Excess, MEMORY_SETTING, Suspicion, despite_shortages, with_retries};
pub use linux::clock::Overrun;
pub use linux::cores::{Cores, available_cores, current_core};
pub use linux::interrupt::{
    exit_on_interrupt, on_interrupt, succeed_on_interrupt, wait_if_interrupted,
};
pub use linux::keeper::RunEnd;
pub use linux::os;
pub use linux::resources::{
    FILES_PER_CHILD, raise_open_file_limit, reserve_open_files, sealed_file,
};
pub use linux::sandbox::nobody::{find_for_child, hand_over};
pub use linux::sandbox::{
    Allowance, Guard, Isolation, Permissions, Readable, Secrets, check_reach, hindrance,
    is_personal, missing_guards, remove_scratch, require_sandbox,
};
pub use linux::terminal::standard_input;
pub use linux::warden::serve_if_warden;
pub use log::cause_line;
pub use prepared::Prepared;
pub use program::{Program, Task, find_on_path, is_executable};
pub use runtime::Runtime;
pub use supervisor::Supervisor;
pub use wire::{FAULT_KEY, Wire};
