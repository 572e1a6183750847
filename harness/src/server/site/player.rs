//! A player's public page: its standing, its results by variant and seat, and its faults.

use axum::response::IntoResponse;
use serde::Serialize;
use serde_json::json;

use super::board::Board;
use super::faults::{ListedFault, Viewer, faults};
use super::state::Site;
use super::visit::{Reply, Visit, as_json};
use crate::error::Result;
use crate::server::course::Axes;
use crate::server::entry::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::standings::LeaderboardRow;
use crate::server::store::{KeptGame, Purpose};
use crate::tournament::stats::{Counts, Tally};

#[derive(Serialize)]
struct Profile<'a> {
    #[serde(flatten)]
    standing: &'a LeaderboardRow,
    /// The labels of a grid whose rows and columns have the same ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    conditions: Option<&'a [String]>,
    rows: &'a [String],
    columns: &'a [String],
    grid: Vec<Vec<Cell>>,
    faults: Vec<ListedFault>,
}

#[derive(Serialize)]
struct Cell {
    score: Option<f64>,
    #[serde(flatten)]
    results: Counts,
    /// The worst game of this cell that is kept.
    replay: Option<i64>,
}

pub fn page(visit: &Visit) -> Reply {
    let board = visit.site.board()?;
    let axes = visit.site.server.contest.schedule.axes();
    let content = json!({
        "player": Profile::new(visit, &board, &axes)?,
        "heading": axes.heading,
        "explanation": axes.explanation,
    });
    Ok(visit
        .site
        .pages
        .render("player.html", &content)?
        .into_response())
}

pub fn json(visit: &Visit) -> Reply {
    let board = visit.site.board()?;
    let axes = visit.site.server.contest.schedule.axes();
    as_json(&Profile::new(visit, &board, &axes)?)
}

impl<'a> Profile<'a> {
    fn new(visit: &Visit, board: &'a Board, axes: &'a Axes) -> Result<Profile<'a>, Refusal> {
        let id: PlayerId = visit.id()?;
        let absent = || Cause::Absent.because("There is no such page. Was the player deleted?");
        let standing = board.standings.of_player(id).ok_or_else(absent)?;
        let grid = grid(&visit.site, id, axes)?;
        Ok(Profile {
            standing,
            conditions: (axes.rows == axes.columns).then_some(&axes.rows),
            rows: &axes.rows,
            columns: &axes.columns,
            grid,
            faults: faults(&visit.site.store(), id, Viewer::Public)?,
        })
    }
}

/// Tallies all of a player's games, those against the house included.
fn grid(site: &Site, player: PlayerId, axes: &Axes) -> Result<Vec<Vec<Cell>>> {
    let schedule = &site.server.contest.schedule;
    let width = axes.columns.len();
    // Each cell is counted as a player of its own, and one more stands for every rival.
    let cells = axes.rows.len() * width;
    let mut tally = Tally::new(cells + 1);
    site.server.contest.read(|league, _| {
        for (part, count) in league.parts_of(player) {
            let [row, column] = schedule.course.cell(part.variant, part.seat);
            let mut players = vec![cells; schedule.seats];
            players[part.seat] = row * width + column;
            tally.add_many(&players, part.outcome, count);
        }
    });
    let replays = site.store().replays(player, Purpose::Cell)?;
    let cell = |row: usize, column: usize| {
        let topic = KeptGame::cell_topic(&axes.rows[row], &axes.columns[column]);
        let score = |replay: &KeptGame| replay.score.unwrap_or_default();
        let kept = replays
            .iter()
            .filter(|replay| replay.topic == topic && !replay.is_private);
        let worst = kept.min_by(|one, other| score(one).total_cmp(&score(other)));
        Cell {
            score: tally.score(row * width + column),
            results: tally.counts(row * width + column),
            replay: worst.map(|replay| replay.id),
        }
    };
    let row = |row| (0..width).map(|column| cell(row, column)).collect();
    Ok((0..axes.rows.len()).map(row).collect())
}
