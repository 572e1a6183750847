//! What a player's page holds.

use std::collections::HashMap;

use serde::Serialize;
use xadmin_rules::melburnia::{CONDITIONS, Condition};
use xadmin_rules::{FaultKind, Seat};

use crate::courses::melburnia::server::game::Results;
use crate::courses::melburnia::server::league::{League, PlayerId};
use crate::courses::melburnia::server::replays::{Replay, cell_topic, ejection_of};
use crate::courses::melburnia::server::standings::Standing;
use crate::courses::melburnia::server::store::Store;
use crate::error::Result;
use crate::record::Ejection;

/// By the player's condition, and then its opponent's.
type Grid<T> = [[T; CONDITIONS.len()]; CONDITIONS.len()];

#[derive(Serialize)]
pub struct Page<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    conditions: [&'static str; CONDITIONS.len()],
    grid: Grid<Cell>,
    faults: Vec<Fault>,
}

#[derive(Serialize)]
struct Cell {
    score: Option<f64>,
    #[serde(flatten)]
    results: Results,
    replay: Option<i64>,
}

#[derive(Serialize)]
struct Fault {
    kind: FaultKind,
    description: &'static str,
    line: Option<u32>,
    times: u32,
    latest: String,
    replay: i64,
    /// Where in the replay it happened.
    turn: u32,
    seat: Seat,
}

/// Over all of a player's games, those against the house included.
pub fn grid(league: &League, player: PlayerId) -> Grid<Results> {
    let mut grid = Grid::<Results>::default();
    for (_, game) in league.games_of(player) {
        let [own, theirs] = game.conditions;
        grid[own as usize][theirs as usize].count(game);
    }
    grid
}

impl<'a> Page<'a> {
    pub fn new(standing: &'a Standing, grid: Grid<Results>, store: &Store) -> Result<Page<'a>> {
        let replays: HashMap<String, i64> = store.cell_replays(standing.id)?;
        let cell = |own: Condition, theirs: Condition| {
            let results = grid[own as usize][theirs as usize];
            Cell {
                score: results.score(),
                results,
                replay: replays.get(&cell_topic([own, theirs])).copied(),
            }
        };
        let faults = store.fault_replays(standing.id)?;
        Ok(Page {
            standing,
            conditions: CONDITIONS,
            grid: Condition::ALL.map(|own| Condition::ALL.map(|theirs| cell(own, theirs))),
            faults: faults.iter().filter_map(Fault::of).collect(),
        })
    }
}

impl Fault {
    fn of(replay: &Replay) -> Option<Fault> {
        let Ejection {
            fault, turn, seat, ..
        } = ejection_of(&replay.record, replay.player)?;
        Some(Fault {
            kind: fault.kind,
            description: fault.kind.phrase(),
            line: fault.line,
            times: replay.times?,
            latest: format!("{:.0}", replay.played),
            replay: replay.id,
            turn: *turn,
            seat: *seat,
        })
    }
}
