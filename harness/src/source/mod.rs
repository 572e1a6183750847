//! From a file, a folder or an archive to a private copy with one identity. Everything that runs
//! is such a copy. Start at [`Snapshot::open`]. `loader.md` is the tour.

mod archive;
mod build;
mod clues;
mod entry;
mod former;
mod identity;
mod kind;
mod layout;
mod listing;
mod litter;
mod mentions;
mod mirror;
mod neighbours;
mod open;
mod outline;
mod private_folder;
mod recipe;
mod rules;
mod snapshot;
mod spelling;
mod tools;
mod top;
mod walk;
mod workspace;
mod writer;

pub use archive::{archive_holds_only, archive_stem, is_archive, is_folder_or_archive};
pub use entry::{NAME_ONE, holds_a_strategy};
pub use former::{FormerHashes, former_game_hash};
pub use identity::hash_of;
pub use kind::{Kind, has_shebang, is_program};
pub use layout::Layout;
pub use listing::Bounds;
pub use litter::{is_copy_for_tests, is_document, is_hidden, is_litter};
pub use mirror::Mirror;
pub use neighbours::{Neighbourhood, is_installation};
pub use outline::{Outline, Outliner};
pub use private_folder::PrivateFolder;
pub use recipe::{Recipe, Source};
pub use rules::is_beside_rules;
pub use snapshot::Snapshot;
pub use spelling::{find_in, unix_path};
pub use walk::{files_in, paths_in};
pub use workspace::{Policy, Workspace};
