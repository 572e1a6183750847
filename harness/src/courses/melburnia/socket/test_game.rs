//! Plays the game that `TEST` asks for.

use serde_json::{Value, json};
use xadmin_game::Seat;
use xadmin_melburnia::{Condition, Deal};

use crate::error::{Blame, Checked, Error, Result};
use crate::game::Match;
use crate::loader::{Failure, Player, Setup};
use crate::record::GameRecord;
use crate::referee::Team;
use crate::server::{Server, Upload, explain, reason_and_output};
use crate::tournament::Table;

/// The game that a client asks for. Its arrays are by seat.
#[derive(Debug, PartialEq)]
pub struct TestGame {
    pub sources: [String; 2],
    pub conditions: [Condition; 2],
    pub same_column: bool,
}

impl TestGame {
    /// Returns the array that answers `TEST`. A source that forfeits is unfit.
    pub fn play(&self, server: &Server) -> Result<Checked<Value>> {
        let root = getrandom::u64().blame_machine("cannot draw a seed")?;
        let mut options = server.contest.terms.plan.options.clone();
        options.insert("same_column".into(), self.same_column.into());
        let conditions = self.conditions.map(Condition::name);
        options.insert("conditions".into(), conditions.into());
        let table = Table::new(root, 1, 1, vec![0, 1], options);
        server.engine.on_stage(|stage| {
            let host = |seat: Seat| {
                let setup = Setup::new(stage.game(), &table.options, table.player_seeds[seat]);
                let lineup = stage.lineup(Upload::strategy(&self.sources[seat]))?;
                let player: Box<dyn Player> = Box::new(lineup.hosted(0, &setup)?);
                Ok::<_, Error>(Team::from(player))
            };
            let mut players = [host(0)?, host(1)?];
            let (record, end) = table.play_with(stage.referee(), &mut players.each_mut())?;
            if !record.ejections.is_empty() {
                let forfeits = record.ejections.iter().map(|ejection| {
                    let occasion = server.course().occasion(&table.options, ejection.seat);
                    explain(
                        &format!("player {}", ejection.seat + 1),
                        ejection,
                        &occasion,
                    )
                });
                return Ok(Checked::Unfit(forfeits.collect::<Vec<_>>().join("\n")));
            }
            summarise(&record, &*end, &mut players)
        })
    }
}

fn summarise(
    record: &GameRecord,
    end: &dyn Match,
    players: &mut [Team; 2],
) -> Result<Checked<Value>> {
    let deal =
        Deal::new(&record.options, record.seed).map_err(|error| Error::machine(error.message))?;
    let mut sides = Vec::new();
    for (seat, (team, victory)) in players.iter_mut().zip(deal.victories).enumerate() {
        let player = team.member(0);
        let description = player.describe().unwrap_or_default();
        match player.failure() {
            Some(Failure::Error(error)) => return Err(error.clone()),
            Some(Failure::Fault(fault)) => {
                let number = seat + 1;
                let cause = reason_and_output(fault);
                return Ok(Checked::Unfit(format!(
                    "str() of player {number} failed: {cause}"
                )));
            }
            None => {}
        }
        let column = &deal.columns[victory.column];
        sides.push(json!([description, victory.condition.name(), column]));
    }
    let summary = end.summary(&[]);
    let winner = match record.outcome.ranks[0][..] {
        [seat] => seat + 1,
        _ => 0,
    };
    let matrix = &summary["matrix"];
    Ok(Checked::Sound(json!([
        matrix, sides[0], sides[1], winner, "gg"
    ])))
}
