//! The one row that describes the whole contest.

use rusqlite::params;

use super::connection::{Store, json, to_json};
use crate::error::Result;
use crate::record::Plan;
use crate::server::upload::UploadRecipe;

/// What holds for the whole contest, from one start of the server to the next.
#[derive(Clone, Debug)]
pub struct ContestTerms {
    pub seed: u64,
    pub plan: Plan,
    pub recipe: UploadRecipe,
}

impl Store {
    /// Returns the terms. A new database has none.
    pub fn terms(&self) -> Result<Option<ContestTerms>> {
        self.first("SELECT seed, plan, entry, build FROM contest", [], |row| {
            Ok(ContestTerms {
                seed: row.get::<_, i64>(0)?.cast_unsigned(),
                plan: json(row, 1)?,
                recipe: UploadRecipe {
                    entry: row.get(2)?,
                    build: row.get(3)?,
                },
            })
        })
    }

    pub fn set_terms(&self, terms: &ContestTerms) -> Result<()> {
        let values = params![
            terms.seed.cast_signed(),
            to_json(&terms.plan)?,
            terms.recipe.entry,
            terms.recipe.build,
        ];
        let update = "UPDATE contest SET seed = ?, plan = ?, entry = ?, build = ?";
        if self.count_changes(update, values)? == 0 {
            self.run(
                "INSERT INTO contest (seed, plan, entry, build) VALUES (?, ?, ?, ?)",
                values,
            )?;
        }
        Ok(())
    }

    /// Returns the hash of the rules under which the games were played, if that is known.
    pub fn rules(&self) -> Result<Option<String>> {
        self.row("SELECT rules FROM contest", [], |row| row.get(0))
    }

    pub fn set_rules(&self, hash: &str) -> Result<()> {
        self.run("UPDATE contest SET rules = ?", [hash])
    }

    /// Returns what the last start with a flag for the deadline said.
    pub fn deadline_flag(&self) -> Result<Option<String>> {
        self.row("SELECT deadline_flag FROM contest", [], |row| row.get(0))
    }

    pub fn set_deadline_flag(&self, flag: &str) -> Result<()> {
        self.run("UPDATE contest SET deadline_flag = ?", [flag])
    }
}
