//! Standings, ratings and the sequential test of a duel. `docs/design/statistics.md` gives the
//! methods.

mod figures;
mod information;
mod interval;
mod places;
mod points;
mod rating;
mod repetition;
mod results;
mod sequential;
mod tally;
#[cfg(test)]
mod tests;

pub use figures::Finish;
pub use repetition::Repetition;
pub use sequential::{Decision, DuelReport, Hypotheses, SequentialTest};
pub use tally::{Counts, Tally};
