//! A `gauntlet` part: the games of a league that have one hand-in in them.

use std::ops::ControlFlow;

use super::arena::Arena;
use super::cache::Cache;
use super::field::{Field, Guest, TableEnd};
use super::outcome::{GameResults, PartOutcome};
use super::part::Part;
use super::scorecard::Scorecard;
use super::work::Work;
use crate::error::{Error, Result};
use crate::record::RankBy;
use crate::tournament::stats::Tally;
use crate::tournament::{self, Table, Workers};

const SPENT: &str = "the budget for the whole run was used up";

/// Refuses a gauntlet that gives a hand-in no game, or has a step that no score can reach.
pub fn check(arena: &Arena, part: &Part) -> Result<()> {
    let plan = arena.plan_with(1)?;
    let schedule = tournament::schedule(&plan)?;
    if schedule.tables_of(arena.house_size()).next().is_none() {
        return Err(part.blame(Error::input("a hand-in gets no game; raise \"max_games\"")));
    }
    let mut steps = part.games().into_iter().flat_map(|games| games.steps.all());
    match steps.find(|step| !(0.0..=1.0).contains(&step.figure)) {
        Some(step) if plan.rank_by == RankBy::Score => {
            let why = format!("a score must be a number from 0 to 1, not {}", step.figure);
            Err(part.error_at(step.line, why))
        }
        _ => Ok(()),
    }
}

pub fn run(
    arena: &Arena,
    part: &Part,
    work: &Work,
    cache: &Cache,
    jobs: usize,
) -> Result<PartOutcome> {
    let guests = match Guest::new(arena, part, work, cache) {
        Ok(guest) => vec![guest],
        Err(Error::Input(why)) => return Ok(PartOutcome::Absent(why)),
        Err(error) => return Err(error),
    };
    let field = Field::new(arena, guests, cache);
    let guest = arena.house_size();
    let plan = arena.plan_with(1)?;
    let schedule = tournament::schedule(&plan)?;

    let mut tally = Tally::of(&plan);
    let mut scorecard = Scorecard::new(&plan, guest, guest);
    let mut held = None;
    let mut is_cut_short = false;
    let play = |table: Table| match field.reusable(&table) {
        Some(game) => Ok(Some(TableEnd::Counts(Box::new(game)))),
        None => match field.play(&table) {
            Err(_) if work.context.is_out_of_time() => Ok(None),
            played => played.map(Some),
        },
    };
    let count = |finish: Option<TableEnd>| {
        match finish {
            None => is_cut_short = true,
            Some(TableEnd::Holds { reason, .. }) => held = Some(reason),
            Some(TableEnd::Counts(game)) => {
                tally.add_game(&game);
                scorecard.add(&game);
            }
        }
        if is_cut_short || held.is_some() || scorecard.is_hopeless() {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    };
    Workers::for_games(jobs).run(schedule.tables_of(guest), play, count)?;
    if let Some(reason) = held {
        return Ok(PartOutcome::Held(reason));
    }

    let standings = tournament::standings(&plan, &tally).standings;
    let own = standings
        .iter()
        .find(|row| row.name.is_empty() && row.games > 0);
    let Some(own) = own else {
        return Ok(PartOutcome::Absent(format!(
            "no game was finished, because {SPENT}"
        )));
    };
    let is_hopeless = scorecard.is_hopeless();
    let mut played = scorecard.finish(own, &arena.drawer)?;
    let all = schedule.tables_of(guest).count() as u64;
    if is_hopeless && own.games < all {
        let count = own.games;
        let remark = format!("it made no move in its first {count} games, so it played no more");
        played.remark = Some(remark);
    } else if is_cut_short {
        forfeit_the_rest(&mut played, all);
    }
    Ok(PartOutcome::Played(Box::new(played)))
}

/// Counts as forfeits those of `all` its games that the budget left no time for.
fn forfeit_the_rest(played: &mut GameResults, all: u64) {
    let count = played.results.games();
    let share = count as f64 / all as f64;
    // Steps go by a figure as the student sees it, which has three places.
    let scaled = |figure: f64| (figure * share * 1000.0).round() / 1000.0;
    played.score = scaled(played.score);
    played.mean_points = played.mean_points.map(|mean| mean.min(scaled(mean)));
    played.unplayed = all - count;
    played.results.losses += all - count;
    let remark = format!("{SPENT} after {count} of {all} games, and the rest count as lost");
    played.remark = Some(remark);
}
