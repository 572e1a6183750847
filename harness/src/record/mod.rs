//! Everything that happens in a tournament, as events, and their file format. Start at [`Event`].

mod consistency;
mod event;
mod move_data;
mod move_file;
mod plan;
mod reader;
mod recorder;
mod result;
mod resume;
mod retrace;

pub use event::{BrokenGame, Ejection, Event, GameRecord, Header, Move, Shard, Sink, VERSION};
pub use move_data::{CallData, MoveData, MoveLog};
pub use move_file::{MOVES_EXTENSION, MoveFile};
pub use plan::{Entrant, Plan, RankBy};
pub use reader::Reader;
pub use recorder::Recorder;
pub use result::{Conclusion, ConditionRates, Meeting, Ranking, Standing, Standings};
pub use resume::{Resumed, resume};
pub use retrace::{Step, retrace};

pub use crate::game::Limits;
