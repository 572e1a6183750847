//! Plays a recorded game again on the rules, to recover its calls and positions.

use serde_json::Value;
use xadmin_rules::{Game, Request, Rulebook};

use super::{Ejection, GameRecord};
use crate::error::{Error, Result};

/// One recorded call, and what came of it.
pub struct Step<'a> {
    pub request: Request,
    pub result: Result<&'a Value, &'a Ejection>,
}

/// Shows `visit` each step with the game as it stood when the call was made, and returns the
/// finished game. A record that the rules disagree with is an error.
pub fn retrace<'a>(
    rulebook: &dyn Rulebook,
    record: &'a GameRecord,
    mut visit: impl FnMut(&dyn Game, Step<'a>),
) -> Result<Box<dyn Game>> {
    let damaged = |cause: &str| {
        Error::input(format!(
            "game {} of the record is damaged: {cause}",
            record.number
        ))
    };
    let mut game = rulebook
        .start(&record.options, record.players.len(), record.seed)
        .map_err(|cause| damaged(&cause))?;
    let mut ejections = record.ejections.iter().peekable();
    let mut played = 0;
    while let Some(request) = game.request() {
        let seat = request.seat;
        if let Some(ejection) = ejections.next_if(|e| e.after == played && e.seat == seat) {
            let result = Err(ejection);
            visit(&*game, Step { request, result });
            game.eject();
            continue;
        }
        let Some((_, reply)) = record.moves.get(played).filter(|(mover, _)| *mover == seat) else {
            return Err(damaged("a move is missing"));
        };
        let result = Ok(reply);
        visit(&*game, Step { request, result });
        game.answer(reply)
            .map_err(|_| damaged("it holds a move that the rules refuse"))?;
        played += 1;
    }
    if played != record.moves.len() || game.outcome() != record.outcome {
        return Err(damaged("its outcome does not follow from its moves"));
    }
    Ok(game)
}
