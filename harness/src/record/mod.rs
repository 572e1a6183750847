//! Everything that happens in a tournament, as events, and their file format.

mod event;
mod plan;
mod result;
mod retrace;

pub use event::{Ejection, Event, GameRecord, Header, Move, Shard, Sink, VERSION};
pub use plan::{Entrant, Limits, Plan};
pub use result::{Conclusion, ConditionRates, Meeting, Ranking, Standing, Standings};
pub use retrace::{Step, retrace};
