//! A class's hand-ins, from a plain folder or a course site's export, and the way back: the marks
//! in the site's gradebook. `docs/reference/exports.md` is the manual. Start at [`Class`]. Each
//! course site has a file in `systems`.

mod export;
mod feedback_zip;
mod folder;
mod gradebook;
mod groups;
mod hand_in;
mod mark_column;
mod mentions;
mod student;
mod systems;
mod time;
mod work_digest;

pub use export::{CLASS, Class, ReadingHints, STANDINGS};
pub use feedback_zip::feedback_zip;
pub use folder::{entries, has_extension};
pub use gradebook::{Columns, Gradebook, SheetRow, SheetTable};
pub use hand_in::HandIn;
pub use mark_column::{Filled, MarkColumn};
pub use student::Student;
pub use systems::System;
pub use time::{Lateness, Time};
