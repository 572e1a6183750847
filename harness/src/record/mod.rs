//! Everything that happens in a tournament, as events, and their file format.

mod consistency;
mod event;
mod file;
mod plan;
mod result;
mod resume;
mod retrace;

pub use event::{Ejection, Event, GameRecord, Header, Move, Shard, Sink, VERSION};
pub use file::{Reader, Recorder};
pub use plan::{Entrant, Limits, Plan, RankBy};
pub use result::{Conclusion, ConditionRates, Meeting, Ranking, Standing, Standings};
pub use resume::{Resumed, resume};
pub use retrace::{Step, retrace};
