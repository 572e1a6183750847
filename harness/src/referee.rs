//! Runs one game of any kind, and ejects whoever breaks its rules or fails a call.

use serde_json::Value;
use xadmin_rules::{Call, Fault, FaultKind, Game, Outcome};

use crate::error::Result;
use crate::loader::{Failure, Player};
use crate::record::{Ejection, Move};
use crate::text;

/// A refused reply longer than this is left out of the record.
const MAX_KEPT_REPLY: usize = 2000;

#[derive(Debug)]
pub struct Played {
    pub moves: Vec<Move>,
    pub ejections: Vec<Ejection>,
    pub outcome: Outcome,
}

/// Plays `game` to its end. `players` is by seat. An error is the machine's, never a player's.
pub fn play<'a>(game: &mut dyn Game, players: &mut [Box<dyn Player + 'a>]) -> Result<Played> {
    let (mut moves, mut ejections) = (Vec::new(), Vec::new());
    while let Some(request) = game.request() {
        let player = &mut players[request.seat];
        let (mut fault, reply): (Fault, _) = match player.call(&request.call) {
            Ok(reply) => match game.answer(&reply) {
                Ok(()) => {
                    moves.push((request.seat, reply));
                    continue;
                }
                Err(violation) => (violation.into(), Some(reply)),
            },
            Err(Failure::Fault(fault)) => (fault, None),
            Err(Failure::Error(error)) => return Err(error),
        };
        if let Some(hint) = game.hint(&fault) {
            fault.reason = format!("{}\n{hint}", fault.reason);
        }
        fault.log = player.log();
        ejections.push(Ejection {
            after: moves.len(),
            seat: request.seat,
            turn: request.turn,
            call: request.call.name().to_owned(),
            reply: reply.filter(is_worth_keeping),
            fault,
        });
        game.eject();
    }
    Ok(Played {
        moves,
        ejections,
        outcome: game.outcome(),
    })
}

/// Inside an event, a deeply nested reply would be more than a JSON reader accepts.
fn is_worth_keeping(reply: &Value) -> bool {
    let text = reply.to_string();
    !reply.is_null() && text.len() <= MAX_KEPT_REPLY && text.matches(['[', '{']).count() <= 50
}

/// Tells a player that the tournament is over for it. Returns its fault, if it fails the call.
pub fn bid_farewell(player: &mut dyn Player, won: bool) -> Result<Option<Fault>> {
    let fault = match player.call(&Call::end_of_tournament(won)) {
        Ok(reply) if reply == "void" => return Ok(None),
        Ok(reply) => {
            let reply = text::clip(&reply.to_string(), 80);
            Fault::new(
                FaultKind::Malformed,
                format!("the reply must be \"void\", not {reply}"),
            )
        }
        Err(Failure::Fault(fault)) => fault,
        Err(Failure::Error(error)) => return Err(error),
    };
    Ok(Some(Fault {
        log: player.log(),
        ..fault
    }))
}
