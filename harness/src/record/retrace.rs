//! Plays a recorded game again on the rules, to recover its calls and positions.

use serde_json::Value;

use super::{Ejection, GameRecord};
use crate::error::{Error, Result};
use crate::game::{Game, Match, Outcome, Request, Rules};

/// One recorded call, and what came of it.
pub struct Step<'a> {
    /// Its place among the game's calls, from 0.
    pub number: usize,
    pub request: Request,
    pub result: Result<&'a Value, &'a Ejection>,
}

/// Shows `visit` each step with the game as it stood when the call was made, and returns the
/// finished game. A record that the rules disagree with is bad input.
pub fn retrace<'a>(
    game: &Game,
    record: &'a GameRecord,
    visit: impl FnMut(&mut dyn Match, Step<'a>) -> Result<()>,
) -> Result<Box<dyn Match>> {
    let doubt = match game.rules.description() {
        Some(_) => ", or its game has changed or does not repeat from its seed",
        None => "",
    };
    follow(game, record, visit).map_err(|error| match error {
        Error::Input(cause) => Error::input(format!(
            "game {} of the record is damaged{doubt}: {cause}",
            record.number
        )),
        other => other.in_game(record.number),
    })
}

impl GameRecord {
    /// Refuses ranks that do not follow from the moves. Without its `game`, a plugin's can be held
    /// only to their scores.
    pub fn verify(&self, rules: &Rules, game: Option<&Game>) -> Result<()> {
        let compiled = rules.rulebook().map(Game::compiled);
        match game.or(compiled.as_ref()) {
            Some(game) => retrace(game, self, |_, _| Ok(())).map(drop),
            None if self.ranks_follow_scores() => Ok(()),
            None => Err(Error::input(format!(
                "game {} of the record is damaged: its ranks do not follow from its scores",
                self.number
            ))),
        }
    }

    fn ranks_follow_scores(&self) -> bool {
        let Outcome { ranks, scores, .. } = &self.outcome;
        // In a game that was cut short, nobody has a score, and all tie.
        let score = |seat: &usize| scores.get(*seat).and_then(|score| score.as_f64());
        let is_tie = |rank: &Vec<usize>| rank.iter().all(|seat| score(seat) == score(&rank[0]));
        ranks.iter().all(is_tie)
            && ranks.is_sorted_by(|higher, lower| score(&higher[0]) > score(&lower[0]))
    }

    /// Marks the ejections of players that had no legal move, which only a built-in game can have.
    pub fn find_forced(&mut self, rules: &Rules) {
        let Some(rulebook) = rules.rulebook().filter(|_| !self.ejections.is_empty()) else {
            return;
        };
        let mut forced = Vec::new();
        // Damage is ignored here, since `verify` and `retrace` report it to those who care.
        let _ = follow(&Game::compiled(rulebook), self, |position, step| {
            forced.extend(step.result.is_err().then(|| position.is_dead_end()));
            Ok(())
        });
        for (ejection, forced) in self.ejections.iter_mut().zip(forced) {
            ejection.forced = forced;
        }
    }
}

fn follow<'a>(
    game: &Game,
    record: &'a GameRecord,
    mut visit: impl FnMut(&mut dyn Match, Step<'a>) -> Result<()>,
) -> Result<Box<dyn Match>> {
    let mut position = game.start(&record.options, record.players.len(), record.seed)?;
    let mut ejections = record.ejections.iter().peekable();
    let mut played = 0;
    let mut calls = 0;
    while let Some(request) = position.request()? {
        let seat = request.seat;
        let number = calls;
        calls += 1;
        let is_due = |ejection: &&Ejection| ejection.after == played && ejection.seat == seat;
        if let Some(ejection) = ejections.next_if(is_due) {
            let result = Err(ejection);
            visit(
                &mut *position,
                Step {
                    number,
                    request,
                    result,
                },
            )?;
            position.eject()?;
            continue;
        }
        let Some((_, reply)) = record.moves.get(played).filter(|(mover, _)| *mover == seat) else {
            return Err(Error::input("a move is missing"));
        };
        let result = Ok(reply);
        visit(
            &mut *position,
            Step {
                number,
                request,
                result,
            },
        )?;
        if !position.answer(reply)?.is_accepted() {
            return Err(Error::input("it holds a move that the rules refuse"));
        }
        played += 1;
    }
    let mut outcome = position.outcome();
    for ejection in ejections.filter(|ejection| !ejection.was_called()) {
        outcome.disqualify(ejection.seat);
    }
    if played != record.moves.len() || outcome != record.outcome {
        return Err(Error::input("its outcome does not follow from its moves"));
    }
    Ok(position)
}
