//! The leaderboard, which is computed only as often as it must be.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use jiff::Timestamp;
use serde::Serialize;
use xadmin_game::Options;

use super::pages::{Pages, RenderedPage};
use crate::error::{Blame, Result};
use crate::server::contest::Revision;
use crate::server::entry::PlayerId;
use crate::server::standings::Leaderboard;
use crate::server::submissions::Server;
use crate::server::team::TeamName;
use crate::sync::lock;

/// While only games change, standings last this long, or this many times what they took to make.
const FRESH: Duration = Duration::from_secs(1);
const FRESH_PER_COST: u32 = 10;

/// The latest leaderboard, if one has been made.
#[derive(Default)]
pub struct BoardCache(Mutex<Option<Arc<Board>>>);

/// The leaderboard at one moment.
pub struct Board {
    pub standings: Leaderboard,
    pub is_final: bool,
    pub html: RenderedPage,
    pub json: Bytes,
    revision: Revision,
    phase: Phase,
    fresh_until: Instant,
}

/// How far the contest is on its way to closing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Open,
    /// The deadline has passed, but a team has an extension, or an upload is still being tried.
    Closing,
    /// No team can change anything more.
    Closed,
}

#[derive(Serialize)]
struct LeaderboardJson<'a> {
    #[serde(flatten)]
    facts: Options,
    game: &'a str,
    rounds: u32,
    deadline: Option<String>,
    closed: bool,
    r#final: bool,
    #[serde(flatten)]
    standings: &'a Leaderboard,
    held: Vec<HeldPlayer<'a>>,
}

#[derive(Serialize)]
struct HeldPlayer<'a> {
    id: PlayerId,
    team: Option<&'a TeamName>,
    name: &'a str,
}

impl BoardCache {
    /// Returns a board that shows every change which was acknowledged before it was asked for.
    pub fn current(&self, server: &Server, pages: &Pages) -> Result<Arc<Board>> {
        let wanted = server.contest.read(|_, revision| revision);
        let mut cached = lock(&self.0);
        let phase = Phase::of(server);
        if let Some(board) = &*cached
            && board.phase == phase
            && board.revision.changes >= wanted.changes
            && (board.revision.games >= wanted.games || Instant::now() < board.fresh_until)
        {
            return Ok(board.clone());
        }
        let board = Arc::new(Board::new(server, pages, phase)?);
        Ok(cached.insert(board).clone())
    }
}

impl Phase {
    fn of(server: &Server) -> Phase {
        let register = server.contest.register();
        // The clock is read first, so that no change that arrived in time can be missed.
        let now = Timestamp::now();
        if !register.is_closed(now) {
            Phase::Open
        } else if !register.is_closed_to_all(now) || server.is_deciding() {
            Phase::Closing
        } else {
            Phase::Closed
        }
    }
}

impl Board {
    fn new(server: &Server, pages: &Pages, phase: Phase) -> Result<Board> {
        let started = Instant::now();
        let contest = &server.contest;
        let (snapshot, revision) = contest.read(|league, revision| (league.snapshot(), revision));
        let register = contest.register();
        let plan = &contest.terms.plan;
        let standings = Leaderboard::of(&snapshot, plan);
        let is_final = phase == Phase::Closed && standings.played == standings.scheduled;
        let held = register.holds.iter().map(|hold| HeldPlayer {
            id: hold.player.id,
            team: hold.player.team.as_ref(),
            name: &hold.player.name,
        });
        let leaderboard = LeaderboardJson {
            facts: server.course().facts(&plan.options),
            game: plan.rules.name(),
            rounds: plan.rounds,
            deadline: register
                .deadline
                .as_ref()
                .map(|deadline| deadline.at.to_string()),
            closed: phase != Phase::Open,
            r#final: is_final,
            standings: &standings,
            held: held.collect(),
        };
        Ok(Board {
            html: pages.render("lb.html", &leaderboard)?,
            json: serde_json::to_vec(&leaderboard)
                .blame_machine("cannot write JSON")?
                .into(),
            fresh_until: Instant::now() + FRESH.max(FRESH_PER_COST * started.elapsed()),
            standings,
            is_final,
            revision,
            phase,
        })
    }
}
