//! Runs one game of any kind, and ejects whoever breaks its rules or fails a call.

use serde_json::Value;
use xadmin_game::{Fault, FaultKind};

use crate::error::Result;
use crate::game::{Call, Match, Outcome, Ruling};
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

/// Why a call got no move, with the reply if there was one.
pub struct Refusal {
    pub fault: Fault,
    pub reply: Option<Value>,
}

/// Plays `game` to its end. `players` is by seat. An error is never a player's.
pub fn play<'a>(game: &mut dyn Match, players: &mut [Box<dyn Player + 'a>]) -> Result<Played> {
    let (mut moves, mut ejections) = (Vec::new(), Vec::new());
    while let Some(request) = game.request()? {
        let player = &mut *players[request.seat];
        let answer = player.call(&request.call);
        match judge(game, player, answer)? {
            Ok(reply) => moves.push((request.seat, reply)),
            Err(Refusal { fault, reply }) => {
                ejections.push(Ejection {
                    after: moves.len(),
                    seat: request.seat,
                    turn: request.turn,
                    call: request.call.name().to_owned(),
                    reply: reply.filter(is_worth_keeping),
                    fault,
                    forced: game.is_dead_end(),
                });
                game.eject()?;
            }
        }
    }
    players.iter().try_for_each(|player| player.confirm())?;
    Ok(Played {
        moves,
        ejections,
        outcome: game.outcome(),
    })
}

/// Plays what `player` gave for the current request. A fault gets the game's hint and its log.
pub fn judge(
    game: &mut dyn Match,
    player: &mut dyn Player,
    answer: Result<Value, Failure>,
) -> Result<Result<Value, Refusal>> {
    let (mut fault, reply): (Fault, _) = match answer {
        Ok(reply) => match game.answer(&reply)? {
            Ruling::Accepted => return Ok(Ok(reply)),
            Ruling::Refused(violation) => (violation.into(), Some(reply)),
        },
        Err(Failure::Fault(fault)) => (fault, None),
        Err(Failure::Error(error)) => return Err(error),
    };
    fault.log = player.log();
    if let Some(hint) = game.hint(&fault) {
        fault.reason = format!("{}\n{hint}", fault.reason);
    }
    Ok(Err(Refusal { fault, reply }))
}

/// Inside an event, a deeply nested reply would be more than a JSON reader accepts.
fn is_worth_keeping(reply: &Value) -> bool {
    let text = reply.to_string();
    !reply.is_null() && text.len() <= MAX_KEPT_REPLY && text.matches(['[', '{']).count() <= 50
}

/// Makes a call that opens or closes a tournament. Returns the player's fault, if it fails.
pub fn inform(player: &mut dyn Player, call: &Call) -> Result<Option<Fault>> {
    let fault = match player.call(call) {
        Ok(reply) if reply == "void" => return Ok(None),
        Ok(reply) => {
            let reason = format!(r#"the reply must be "void", not {}"#, text::show(&reply));
            Fault::new(FaultKind::Malformed, reason)
        }
        Err(Failure::Fault(fault)) => fault,
        Err(Failure::Error(error)) => return Err(error),
    };
    Ok(Some(Fault {
        log: player.log(),
        ..fault
    }))
}
