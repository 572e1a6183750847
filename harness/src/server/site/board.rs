//! The leaderboard, which is computed only as often as it must be.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::response::IntoResponse;
use serde::Serialize;
use xadmin_game::Options;

use super::pages::Page;
use super::visit::json_text;
use super::{Reply, Site, Visit};
use crate::error::Result;
use crate::http;
use crate::server::contest::Revision;
use crate::server::standings::Standings;
use crate::sync::lock;

/// While only games change, standings last this long, or this many times what they took to make.
const FRESH: Duration = Duration::from_secs(1);
const FRESH_PER_COST: u32 = 10;

/// The leaderboard at one moment.
pub struct Board {
    revision: Revision,
    /// Whether the deadline has passed, and whether every change before it has been decided.
    closure: (bool, bool),
    fresh_until: Instant,
    pub standings: Standings,
    html: Page,
    json: Bytes,
}

#[derive(Serialize)]
struct Leaderboard<'a> {
    #[serde(flatten)]
    facts: Options,
    game: &'a str,
    rounds: u32,
    deadline: Option<String>,
    closed: bool,
    r#final: bool,
    #[serde(flatten)]
    standings: &'a Standings,
}

pub fn page(visit: &Visit) -> Reply {
    Ok(visit.site.board()?.html.clone().into_response())
}

pub fn json(visit: &Visit) -> Reply {
    Ok(http::json(visit.site.board()?.json.clone()))
}

impl Board {
    pub fn is_closed(&self) -> bool {
        self.closure.0
    }
}

impl Site {
    /// It always shows every change of players that was acknowledged before it was asked for.
    pub(super) fn board(&self) -> Result<Arc<Board>> {
        let wanted = self.server.contest.read(|_, revision| revision);
        let mut cached = lock(&self.board);
        let closure = self.server.closure();
        if let Some(board) = &*cached
            && board.closure == closure
            && board.revision.players >= wanted.players
            && (board.revision.games >= wanted.games || Instant::now() < board.fresh_until)
        {
            return Ok(board.clone());
        }
        Ok(cached.insert(Arc::new(self.make_board(closure)?)).clone())
    }

    fn make_board(&self, closure @ (closed, is_settled): (bool, bool)) -> Result<Board> {
        let (started, contest) = (Instant::now(), &self.server.contest);
        let (snapshot, revision) = contest.read(|league, at| (league.snapshot(), at));
        let (plan, deadline) = (&contest.terms.plan, &contest.terms.deadline);
        let standings = Standings::of(&snapshot, plan);
        let leaderboard = Leaderboard {
            facts: self.server.course().facts(&plan.options),
            game: plan.rules.name(),
            rounds: plan.rounds,
            deadline: deadline.as_ref().map(|it| it.at.to_string()),
            closed,
            r#final: is_settled && standings.played == standings.scheduled,
            standings: &standings,
        };
        Ok(Board {
            html: self.pages.render("lb.html", &leaderboard)?,
            json: json_text(&leaderboard)?.into(),
            revision,
            closure,
            fresh_until: Instant::now() + FRESH.max(FRESH_PER_COST * started.elapsed()),
            standings,
        })
    }
}
