//! What a player's page holds.

use axum::response::IntoResponse;
use serde::Serialize;
use serde_json::json;
use xadmin_game::{FaultKind, Seat};

use super::board::Board;
use super::visit::as_json;
use super::{Reply, Site, Visit};
use crate::error::Result;
use crate::record::Ejection;
use crate::server::course::Axes;
use crate::server::league::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::standings::{Standing, score_of};
use crate::server::store::{Purpose, Replay};
use crate::sync::lock;
use crate::tournament::stats::{Counts, Tally};

#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    /// The labels of a grid whose rows and columns have the same ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    conditions: Option<&'a [String]>,
    rows: &'a [String],
    columns: &'a [String],
    grid: Vec<Vec<Cell>>,
    faults: Vec<Fault>,
}

#[derive(Serialize)]
struct Cell {
    score: Option<f64>,
    #[serde(flatten)]
    results: Counts,
    replay: Option<i64>,
}

#[derive(Serialize)]
pub struct Fault {
    kind: FaultKind,
    description: &'static str,
    line: Option<u32>,
    times: u32,
    latest: String,
    /// `None` if it was made only under private variants.
    replay: Option<i64>,
    /// Where in the replay it happened.
    turn: u32,
    seat: Seat,
    /// These two are only for the player's own team.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
}

pub fn page(visit: &Visit) -> Reply {
    let (board, axes) = (visit.site.board()?, axes(&visit.site));
    let content = json!({
        "it": Page::new(visit, &board, &axes)?,
        "heading": axes.heading,
        "explanation": axes.explanation,
    });
    Ok((visit.site.pages.render("player.html", &content)?).into_response())
}

pub fn json(visit: &Visit) -> Reply {
    let (board, axes) = (visit.site.board()?, axes(&visit.site));
    as_json(&Page::new(visit, &board, &axes)?)
}

fn axes(site: &Site) -> Axes {
    site.server.course().axes(&site.server.contest.schedule)
}

impl<'a> Page<'a> {
    fn new(visit: &Visit, board: &'a Board, axes: &'a Axes) -> Result<Page<'a>, Refusal> {
        let id: PlayerId = visit.id()?;
        let absent = || Cause::Absent.because("There is no such page. Was the player deleted?");
        let mut standings = board.standings.standings.iter();
        Ok(Page {
            standing: standings.find(|it| it.id == id).ok_or_else(absent)?,
            conditions: (axes.rows == axes.columns).then_some(&axes.rows),
            rows: &axes.rows,
            columns: &axes.columns,
            grid: grid(&visit.site, id, axes)?,
            faults: faults(&visit.site, id, false)?,
        })
    }
}

/// Over all of a player's games, those against the house included.
fn grid(site: &Site, player: PlayerId, axes: &Axes) -> Result<Vec<Vec<Cell>>> {
    let (schedule, width) = (&site.server.contest.schedule, axes.columns.len());
    // Each cell is counted as a player of its own, and one more stands for every rival.
    let cells = axes.rows.len() * width;
    let (mut tally, mut worst) = (Tally::new(cells + 1), vec![1.0_f64; cells]);
    let replays = counted(site, player, Purpose::Cell)?;
    site.server.contest.read(|league, _| {
        for (part, count) in league.parts_of(player) {
            let [row, column] = schedule.course.cell(part.variant, part.seat);
            let (at, mut players) = (row * width + column, vec![cells; schedule.seats]);
            players[part.seat] = at;
            tally.add_many(&players, part.outcome, count);
            worst[at] = worst[at].min(score_of(part.outcome, part.seat, schedule.seats));
        }
    });
    let cell = |row: usize, column: usize| {
        let at = row * width + column;
        let topic = Replay::cell_topic(&axes.rows[row], &axes.columns[column]);
        // When a rival leaves, the worst game that remains may be one that was not kept.
        let is_it = |it: &&Replay| it.topic == topic && it.score == Some(worst[at]);
        Cell {
            score: tally.score(at),
            results: tally.counts(at),
            replay: replays.iter().find(is_it).map(|it| it.id),
        }
    };
    let row = |row| Vec::from_iter((0..width).map(|column| cell(row, column)));
    Ok((0..axes.rows.len()).map(row).collect())
}

/// Latest first.
pub(super) fn faults(site: &Site, player: PlayerId, is_own: bool) -> Result<Vec<Fault>> {
    let mut topics: Vec<Vec<Replay>> = Vec::new();
    for replay in counted(site, player, Purpose::Fault)? {
        match topics.iter_mut().find(|it| it[0].topic == replay.topic) {
            Some(alike) => alike.push(replay),
            None => topics.push(vec![replay]),
        }
    }
    let mut faults = Vec::new();
    for alike in topics {
        let shown = alike.iter().min_by_key(|it| (it.is_private, it.id));
        let shown = shown.unwrap_or(&alike[0]);
        let record = lock(&site.store).replay(shown.id)?;
        let ejection = (record.as_ref()).and_then(|it| Replay::ejection(&it.1, player));
        faults.extend(ejection.map(
            |Ejection {
                 fault, turn, seat, ..
             }| Fault {
                kind: fault.kind,
                description: fault.kind.phrase(),
                line: fault.line,
                times: alike.iter().filter_map(|it| it.times).sum(),
                latest: format!("{:.0}", alike[0].played),
                replay: (!shown.is_private).then_some(shown.id),
                turn: *turn,
                seat: *seat,
                cause: is_own.then(|| fault.reason.clone()),
                output: is_own.then(|| fault.log.clone()),
            },
        ));
    }
    Ok(faults)
}

/// The replays of games that still count.
fn counted(site: &Site, player: PlayerId, purpose: Purpose) -> Result<Vec<Replay>> {
    let mut replays = lock(&site.store).replays(player, purpose)?;
    (site.server.contest).read(|league, _| replays.retain(|it| league.has_all(&it.company)));
    Ok(replays)
}
