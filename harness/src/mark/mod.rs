//! Marks a class against an assignment file. `docs/reference/marking.md` is the manual. Start at
//! [`Marker::mark`].
//!
//! Running a hand-in gives an outcome for each part, which is cached. Marks follow from the
//! outcomes, the assignment's points and the staff's adjustments, so changing those runs nothing.

mod adjustments;
mod arena;
mod assignment;
mod cache;
mod context;
mod doubts;
mod exam;
mod feedback;
mod field;
mod fixtures;
mod game_store;
mod gauntlet;
mod gradescope;
mod late;
mod league;
mod machine;
mod marker;
mod marks;
mod out_folder;
mod outcome;
mod overrides;
mod page;
mod part;
mod requirements;
mod scorecard;
mod sheet;
mod staff_report;
mod steps;
mod work;

pub use adjustments::Adjustments;
pub use assignment::{Assignment, Occasion};
pub use context::MarkContext;
pub use doubts::doubts;
pub use feedback::Feedback;
pub use gradescope::gradescope_results;
pub use marker::{Marker, MarkerSetup};
pub use out_folder::OutFolder;
pub use sheet::Sheet;
pub use staff_report::staff_report;
