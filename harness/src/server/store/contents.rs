//! The terms, the roster, the players and their games, as the database holds them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::{Store, json, time, to_json, unknown};
use crate::error::Result;
use crate::game::Outcome;
use crate::loader::Strategy;
use crate::record::Plan;
use crate::server::agenda::Fixture;
use crate::server::deadline::Deadline;
use crate::server::league::{EndingId, Entry, League, PlayerId, outcome_text};
use crate::server::schedule::Schedule;
use crate::server::team::Team;

/// A withdrawn upload is kept if it is no larger.
const KEPT_BYTES: u32 = 1 << 20;

/// What holds for the whole contest, from one start of the server to the next.
#[derive(Clone, Debug)]
pub struct Terms {
    pub seed: u64,
    pub plan: Plan,
    pub deadline: Option<Deadline>,
    pub recipe: Recipe,
}

/// How an upload becomes a player.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub entry: Option<String>,
    pub build: Option<String>,
}

pub struct Upload {
    /// A plain name. With none, the bytes are Python source, which has nothing beside it.
    pub file: Option<String>,
    pub bytes: Vec<u8>,
}

/// How many players a team has ever added and deleted.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub added: u32,
    pub deleted: u32,
}

impl Terms {
    /// The deadline, if it has passed.
    pub fn closed(&self, now: Timestamp) -> Option<&Deadline> {
        self.deadline.as_ref().filter(|it| it.has_passed(now))
    }
}

impl Upload {
    /// What tracebacks and exports call source that came with no name.
    pub const SOURCE_FILE: &str = "player.py";

    pub fn source(source: String) -> Upload {
        Upload {
            file: None,
            bytes: source.into_bytes(),
        }
    }

    /// A lone file of the entry's kind takes its name, under which builds and markers look for it.
    pub fn named_for(mut self, recipe: &Recipe) -> Upload {
        let entry = recipe.entry.as_ref().map(Path::new);
        if let (Some(file), Some(entry)) = (&mut self.file, entry)
            && Path::new(file).extension() == entry.extension()
            && let Some(name) = entry.file_name()
        {
            *file = name.to_string_lossy().into_owned();
        }
        self
    }

    pub fn strategy(source: &str) -> Arc<Strategy> {
        Arc::new(Strategy::python_source(Upload::SOURCE_FILE, source))
    }
}

impl Store {
    /// `None` in a new database.
    pub fn terms(&self) -> Result<Option<Terms>> {
        let sql = "SELECT seed, plan, deadline, deadline_text, entry, build FROM contest";
        let mut terms: Vec<Terms> = self.rows(sql, [], |row| {
            let text: Option<String> = row.get(3)?;
            let deadline = text.map(|text| time(row, 2).map(|at| Deadline { at, text }));
            Ok(Terms {
                seed: row.get::<_, i64>(0)?.cast_unsigned(),
                plan: json(row, 1)?,
                deadline: deadline.transpose()?,
                recipe: read_recipe(row, 4)?,
            })
        })?;
        Ok(terms.pop())
    }

    pub fn set_terms(&self, terms: &Terms) -> Result<()> {
        let deadline = terms.deadline.as_ref();
        self.run("DELETE FROM contest", [])?;
        let values = params![
            terms.seed.cast_signed(),
            to_json(&terms.plan)?,
            deadline.map(|it| it.at.as_millisecond()),
            deadline.map(|it| &it.text),
            terms.recipe.entry,
            terms.recipe.build,
        ];
        (self.run("INSERT INTO contest VALUES (?, ?, ?, ?, ?, ?)", values)).map(drop)
    }

    /// Each token's hash, with its team. Empty when there is no roster.
    pub fn roster(&self) -> Result<HashMap<String, Team>> {
        let sql = "SELECT token_hash, team FROM roster";
        self.rows(sql, [], |row| Ok((row.get(0)?, Team(row.get(1)?))))
    }

    pub fn set_roster(&self, rows: impl IntoIterator<Item = (Team, String)>) -> Result<()> {
        self.run("DELETE FROM roster", [])?;
        for (team, hash) in rows {
            self.run("INSERT INTO roster VALUES (?, ?)", (team.0, hash))?;
        }
        Ok(())
    }

    /// Returns its id, whatever the entry says.
    pub fn add_player(&self, entry: &Entry, upload: &Upload, recipe: &Recipe) -> Result<PlayerId> {
        let sql = "INSERT INTO players
                   SELECT ifnull(max(id) + 1, 0), ?, ?, ?, NULL, ?, ?, ?, ? FROM players";
        let values = params![
            entry.team.as_ref().map(|it| &it.0),
            entry.name,
            entry.added.as_millisecond(),
            recipe.entry,
            recipe.build,
            upload.file,
            upload.bytes,
        ];
        self.run(sql, values)?;
        Ok(self.connection.last_insert_rowid() as PlayerId)
    }

    pub fn delete_player(&self, id: PlayerId, deleted: Timestamp) -> Result<()> {
        let sql = "UPDATE players
                   SET deleted = ?, source = iif(file NOTNULL AND length(source) > ?, x'', source)
                   WHERE id = ?";
        self.run(sql, (deleted.as_millisecond(), KEPT_BYTES, id))?;
        self.retire_replays(id)
    }

    pub fn upload(&self, id: PlayerId) -> Result<(Upload, Recipe)> {
        let sql = "SELECT file, source, entry, build FROM players WHERE id = ?";
        self.row(sql, [id], |row| {
            let (file, bytes) = (row.get(0)?, row.get(1)?);
            Ok((Upload { file, bytes }, read_recipe(row, 2)?))
        })
    }

    /// The id, the name and the source or hash of each current house player.
    pub fn house(&self) -> Result<Vec<(PlayerId, String, String)>> {
        let sql = "SELECT id, name, CAST(source AS TEXT) FROM players
                   WHERE team ISNULL AND deleted ISNULL ORDER BY id";
        self.rows(sql, [], |row| row.try_into())
    }

    /// Of any player, even a deleted one.
    pub fn entry(&self, id: PlayerId) -> Result<Entry> {
        let sql = "SELECT id, team, name, added FROM players WHERE id = ?";
        self.row(sql, [id], read_entry)
    }

    /// When a team last added or deleted a player.
    pub fn last_change(&self) -> Result<Option<Timestamp>> {
        let sql = "SELECT ifnull(deleted, added) FROM players WHERE team NOTNULL";
        let changes: Vec<_> = self.rows(sql, [], |row| time(row, 0))?;
        Ok(changes.into_iter().max())
    }

    /// Of every team that is on the roster or has ever added a player.
    pub fn histories(&self) -> Result<BTreeMap<Team, History>> {
        let sql = "SELECT team, count(added), count(deleted)
                   FROM (SELECT team, added, deleted FROM players WHERE team NOTNULL
                         UNION ALL SELECT team, NULL, NULL FROM roster)
                   GROUP BY team";
        self.rows(sql, [], |row| {
            let (team, added, deleted) = row.try_into()?;
            Ok((Team(team), History { added, deleted }))
        })
    }

    /// Returns the id of its ending, which is stored too unless it is `known`.
    pub fn add_game(
        &self,
        fixture: &Fixture,
        known: Option<EndingId>,
        outcome: &Outcome,
    ) -> Result<EndingId> {
        if known.is_none() {
            let values = (fixture.variant as u32, outcome_text(outcome));
            self.run("INSERT INTO endings VALUES (NULL, ?, ?)", values)?;
        }
        let ending = known.unwrap_or(self.connection.last_insert_rowid() as EndingId);
        let [older, newer] = fixture.pair;
        let others = (!fixture.others.is_empty()).then(|| to_json(&fixture.others));
        // A game is played again when one of its others has left.
        self.run(
            "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?)",
            (older, newer, fixture.number, others.transpose()?, ending),
        )?;
        Ok(ending)
    }

    /// The current players, with the games among them.
    pub fn league(&self, schedule: Arc<Schedule>) -> Result<League> {
        let variants = schedule.variants.len();
        let mut league = League::new(schedule);
        let sql = "SELECT id, team, name, added FROM players WHERE deleted ISNULL ORDER BY id";
        for entry in self.rows::<_, Vec<_>>(sql, [], read_entry)? {
            league.join(entry);
        }
        self.rows::<_, ()>("SELECT id, variant, outcome FROM endings", [], |row| {
            let variant = Some(row.get::<_, u32>(1)? as usize).filter(|&it| it < variants);
            league.learn_ending(row.get(0)?, variant.ok_or(unknown(1))?, json(row, 2)?);
            Ok(())
        })?;
        let sql = "SELECT number, others, ending FROM games WHERE older = ? AND newer = ?";
        for pair in Vec::from_iter(league.pairs()) {
            self.rows::<_, ()>(sql, pair, |row| {
                let others: Option<Vec<PlayerId>> = json(row, 1)?;
                league.count(pair, row.get(0)?, &others.unwrap_or_default(), row.get(2)?);
                Ok(())
            })?;
        }
        Ok(league)
    }
}

fn read_recipe(row: &Row, first: usize) -> rusqlite::Result<Recipe> {
    Ok(Recipe {
        entry: row.get(first)?,
        build: row.get(first + 1)?,
    })
}

fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry {
        id: row.get(0)?,
        team: row.get::<_, Option<String>>(1)?.map(Team),
        name: row.get(2)?,
        added: time(row, 3)?,
    })
}
