//! A player's distinct faults in the league, as far as one reader may see them.

use serde::Serialize;
use xadmin_game::{FaultKind, Seat};

use crate::error::Result;
use crate::server::entry::PlayerId;
use crate::server::store::{KeptGame, Purpose, Store};

/// Who is reading about a player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Public,
    OwnTeam,
    Staff,
}

/// One kind of fault at one line, with how often it has happened.
#[derive(Serialize)]
pub struct ListedFault {
    kind: FaultKind,
    description: &'static str,
    times: u32,
    latest: String,
    /// Whether it was made under a private variant. Only staff then get any of the rest.
    private: bool,
    line: Option<u32>,
    replay: Option<i64>,
    /// The turn and the seat say where in the replay it happened.
    turn: Option<u32>,
    seat: Option<Seat>,
    /// The public gets neither the cause nor the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
}

/// Returns the faults, latest first.
pub fn faults(store: &Store, player: PlayerId, reader: Viewer) -> Result<Vec<ListedFault>> {
    let mut faults: Vec<ListedFault> = Vec::new();
    for replay in store.replays(player, Purpose::Fault)? {
        let Some(fault) = ListedFault::of(store, &replay, reader)? else {
            continue;
        };
        match faults.iter_mut().find(|known| known.is_like(&fault)) {
            Some(known) => known.times += fault.times,
            None => faults.push(fault),
        }
    }
    Ok(faults)
}

impl ListedFault {
    fn of(store: &Store, replay: &KeptGame, reader: Viewer) -> Result<Option<ListedFault>> {
        let Some((_, record)) = store.replay(replay.id)? else {
            return Ok(None);
        };
        let Some(ejection) = KeptGame::ejection(&record, replay.player) else {
            return Ok(None);
        };
        // A player could choose its line, its turn or its words by what it saw of a private
        // variant.
        let is_shown = !replay.is_private || reader == Viewer::Staff;
        let quote = |words: &str| {
            let shown = if is_shown { words } else { "" };
            (reader != Viewer::Public).then(|| shown.to_owned())
        };
        let fault = &ejection.fault;
        Ok(Some(ListedFault {
            kind: fault.kind,
            description: fault.kind.phrase(),
            times: replay.times.unwrap_or_default(),
            latest: format!("{:.0}", replay.played),
            private: replay.is_private,
            line: fault.line.filter(|_| is_shown),
            replay: is_shown.then_some(replay.id),
            turn: is_shown.then_some(ejection.turn),
            seat: is_shown.then_some(ejection.seat),
            cause: quote(&fault.reason),
            output: quote(&fault.log),
        }))
    }

    fn is_like(&self, other: &ListedFault) -> bool {
        self.kind == other.kind && self.line == other.line && self.private == other.private
    }
}
