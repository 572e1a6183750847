//! From a file, a folder or an archive to a private copy with one identity. `loader.md` is the tour.

mod build;
mod contents;
mod entry;
mod kind;
mod outline;
mod snapshot;
mod unzip;
mod workplace;
mod workspace;
mod writer;

pub use contents::Bounds;
pub use entry::{defines_player, holds_a_strategy};
pub use kind::{Kind, has_shebang};
pub use outline::{Outline, Outliner};
pub use snapshot::{Snapshot, is_folder_or_zip, unix_path};
pub use workplace::{Layout, Private};
pub use workspace::{Policy, Workspace};
