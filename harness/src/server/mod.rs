//! Runs a contest of any game for a term. `docs/reference/server.md` begins the manual.
//!
//! Start at [`Server`], which has what a team may do, and at `staff.rs`. Both change the
//! `contest`, which keeps the league and its database in step. `dispatch` plays the league's games
//! on the `engine`, and the `site` shows the `standings`.

mod agenda;
mod archive;
mod attempt;
pub mod client;
mod contest;
mod course;
mod deadline;
mod dispatch;
mod engine;
mod entry;
pub mod export;
mod league;
mod log;
mod meter;
mod play;
mod queue;
mod refusal;
mod register;
pub mod roster;
mod schedule;
mod site;
mod staff;
mod standings;
mod start;
mod store;
mod submissions;
mod team;
mod terms;
#[cfg(test)]
mod tests;
mod token;
mod upload;

pub use course::{Axes, Course, Plain, Words};
pub use deadline::Deadline;
pub use engine::{GameAndHouse, Opener};
pub use entry::{EnteredPlayer, PlayerId, PlayerPair};
pub use league::{Appearance, ContestLeague};
pub use log::log;
pub use play::{explain, reason_and_output};
pub use queue::Requester;
pub use refusal::{Cause, Refusal};
pub use register::Member;
pub use schedule::PairSchedule;
pub use site::SiteSetup;
pub use standings::{Leaderboard, LeaderboardRow};
pub use start::{ServerSetup, bind, start};
pub use store::{Claim, Store, TeamHistory};
pub use submissions::{Quotas, Server};
pub use team::{TeamName, check_name};
pub use terms::Admission;
pub use upload::{Submission, Upload};
