//! The league's games, each of which is kept as little more than its ending.

use std::sync::Arc;

use super::connection::{Store, json, to_json, unknown};
use crate::error::Result;
use crate::game::Outcome;
use crate::server::agenda::Fixture;
use crate::server::entry::{PlayerId, PlayerPair};
use crate::server::league::{ContestLeague, EndingId, outcome_text};
use crate::server::schedule::PairSchedule;

impl Store {
    /// Stores a game, and its ending unless that is `known`. Returns the ending's id.
    pub fn add_game(
        &self,
        fixture: &Fixture,
        known: Option<EndingId>,
        outcome: &Outcome,
    ) -> Result<EndingId> {
        let ending = match known {
            Some(ending) => ending,
            None => {
                let values = (fixture.variant as u32, outcome_text(outcome));
                self.run("INSERT INTO endings VALUES (NULL, ?, ?)", values)?;
                self.last_id() as EndingId
            }
        };
        let [older, newer] = fixture.pair;
        let others = (!fixture.others.is_empty()).then(|| to_json(&fixture.others));
        // A game is played again when one of its others has left.
        self.run(
            "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?)",
            (older, newer, fixture.number, others.transpose()?, ending),
        )?;
        Ok(ending)
    }

    /// Returns the players that are in the league, with the games among them.
    pub fn league(&self, schedule: Arc<PairSchedule>) -> Result<ContestLeague> {
        let variants = schedule.variants.len();
        let mut league = ContestLeague::new(schedule);
        for entry in self.playing()? {
            league.join(entry);
        }
        self.rows::<_, ()>("SELECT id, variant, outcome FROM endings", [], |row| {
            let variant = row.get::<_, u32>(1)? as usize;
            if variant >= variants {
                return Err(unknown(1));
            }
            league.learn_ending(row.get(0)?, variant, json(row, 2)?);
            Ok(())
        })?;
        let sql = "SELECT number, others, ending FROM games WHERE older = ? AND newer = ?";
        let pairs: Vec<PlayerPair> = league.pairs().collect();
        for pair in pairs {
            self.rows::<_, ()>(sql, pair, |row| {
                let others: Option<Vec<PlayerId>> = json(row, 1)?;
                league.count(pair, row.get(0)?, &others.unwrap_or_default(), row.get(2)?);
                Ok(())
            })?;
        }
        Ok(league)
    }

    /// Sets aside the games under the `old` rules, and brings back any under the `new`. Holds end,
    /// and replays go, since the new rules could not show them.
    pub fn exchange_games(&self, old: &str, new: &str) -> Result<()> {
        self.run("INSERT INTO other_games SELECT ?, * FROM games", [old])?;
        self.run_script(
            "DELETE FROM games; DELETE FROM holds; DELETE FROM game_errors; DELETE FROM replays",
        )?;
        self.run(
            "INSERT INTO games SELECT older, newer, number, others, ending
             FROM other_games WHERE rules = ?",
            [new],
        )?;
        self.run("DELETE FROM other_games WHERE rules = ?", [new])
    }
}
