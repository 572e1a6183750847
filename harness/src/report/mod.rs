//! What people see: tables, progress and faults. Nothing here plays a game. Start at
//! [`conclusion_table`].

mod commentary;
mod grid;
mod results;
mod sheet;
mod standings;
mod streams;

pub use commentary::{Commentary, describe_ejection, progress_bar};
pub use grid::{Align, Grid};
pub use results::{conclusion_remarks, conclusion_sheet, conclusion_table};
pub use sheet::spreadsheet;
pub use streams::{note, print, tell};
