//! Brings the database into line with the configuration and the flags of one start.
//!
//! A service is restarted with the same flags, so a flag that has not changed must not undo what
//! staff have done on the site since.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::json;
use xadmin_game::Options;

use super::deadline::Deadline;
use super::entry::{Departure, EnteredPlayer};
use super::log::log;
use super::roster::RosterFile;
use super::store::{ContestTerms, RosterRow, Store};
use super::upload::{Upload, UploadRecipe};
use crate::error::{Blame, Error, Result};
use crate::loader::{Loader, Strategy};
use crate::record::{Entrant, Plan};
use crate::run::Run;
use crate::source::hash_of;

/// Who the list of acts says made a change that came with a start.
const AT_A_START: &str = "xadmin";

/// Who may enter, as the command line says.
pub enum Admission {
    Roster(PathBuf),
    Anyone,
}

/// Returns the stored terms under this plan, or new ones. Refuses a plan for another contest.
pub fn continued(store: &Store, plan: &Plan, folder: &Path) -> Result<ContestTerms> {
    let plan = plan.clone();
    let Some(stored) = store.terms()? else {
        return Ok(ContestTerms {
            seed: getrandom::u64().blame_machine("cannot draw a seed")?,
            plan,
            recipe: UploadRecipe::default(),
        });
    };
    let old = stored.plan.rules.league(&stored.plan.options);
    let new = plan.rules.league(&plan.options);
    // A later version of the game may have an option more, which is harmless at its default.
    let defaults = plan.rules.description().map(|game| game.options.clone());
    let with_defaults = |variant: Options| {
        let mut options = defaults.clone().unwrap_or_default();
        options.extend(variant);
        options
    };
    let difference = if stored.plan.rules.name() != plan.rules.name() {
        format!("is one of {}", stored.plan.rules.name())
    } else if old.table_size != new.table_size {
        format!("has {} at a table", old.table_size)
    } else if !old.variants.into_iter().map(with_defaults).eq(new.variants) {
        "has other options or variants".to_owned()
    } else {
        return Ok(ContestTerms { plan, ..stored });
    };
    Err(Error::input(format!(
        "the contest in {} {difference}; this configuration needs a new --data folder",
        folder.display()
    )))
}

/// Sets the deadline that a flag gives, or removes it, unless the last start had the same flag.
pub fn set_deadline(store: &Store, wanted: Option<&Deadline>) -> Result<()> {
    let flag = wanted.map_or("none", |deadline| &deadline.text);
    let register = store.register()?;
    if store.deadline_flag()?.as_deref() == Some(flag) {
        if register.deadline.as_ref() != wanted {
            log("the deadline stays as staff have set it on the site, since its flag is unchanged");
        }
        return Ok(());
    }
    store.set_deadline(wanted)?;
    store.set_deadline_flag(flag)?;
    let is_earlier = |new: &&Deadline| register.deadline.as_ref().is_none_or(|old| new.at < old.at);
    if let Some(deadline) = wanted.filter(is_earlier)
        && let Some(change) = store.late_changes()?.last()
    {
        return Err(Error::input(format!(
            "the deadline cannot be {}: a player was added or deleted later, at {}; \
             to move it there all the same, use the staff's page",
            deadline.text, change.at
        )));
    }
    Ok(())
}

/// Replaces the roster with a file's. A team that has left the file leaves the standings.
pub fn set_roster(store: &Store, roster: &RosterFile, seed: u64) -> Result<()> {
    let stored = store.roster()?.into_iter();
    let mut earlier: HashMap<String, RosterRow> = stored
        .map(|row| (row.member.name.lower_case(), row))
        .collect();
    let mut rows = Vec::new();
    for (mut member, hash) in roster.hashed(seed) {
        let mut token_hash = hash.clone();
        if let Some(old) = earlier.remove(&member.name.lower_case()) {
            // Its players belong to the name as it was first written.
            member.name = old.member.name;
            if old.file_hash.as_ref() == Some(&hash) {
                token_hash = old.token_hash;
            }
        }
        store.welcome_back(&member.name)?;
        rows.push(RosterRow {
            member,
            token_hash,
            file_hash: Some(hash),
        });
    }
    for row in earlier.into_values() {
        let team = &row.member.name;
        if row.file_hash.is_none() {
            rows.push(row);
        } else if !store.players_of(team)?.is_empty() {
            store.exclude_for_leaving(team)?;
            announce(
                store,
                &format!("took {team} out of the standings: it has left the roster"),
            )?;
        }
    }
    store.set_roster(&rows)
}

/// Keeps only games that were played under this game's rules. Others are set aside, and count
/// again if their rules come back.
pub fn set_rules(store: &Store, run: &Run) -> Result<()> {
    let rules = run.game.home.hash.clone();
    if let Some(old) = store.rules()?.filter(|old| *old != rules) {
        store.exchange_games(&old, &rules)?;
        announce(
            store,
            "found that the game's rules have changed, so its games are played afresh",
        )?;
    }
    store.set_rules(&rules)
}

/// Enters the house players. One whose code has changed is a new player, and plays afresh.
pub fn seat_the_house(store: &Store, run: &Run, loader: &Loader) -> Result<()> {
    let mut wanted = Vec::new();
    for (player, strategy) in run.plan.players.iter().zip(&run.strategies) {
        let former = strategy.former_hashes(loader)?;
        wanted.push((
            player.name.clone(),
            house_identity(player, strategy),
            former.own + &former.helpers,
        ));
    }
    let now = Timestamp::now();
    for (id, name, stored) in store.house()? {
        // A database of version 2 knows a house player by the hashes that its records had.
        let is_same = |(own, identity, former): &(String, String, String)| {
            *own == name && [identity, former].contains(&&stored)
        };
        if let Some(place) = wanted.iter().position(is_same) {
            store.set_house_identity(id, &wanted.remove(place).1)?;
            continue;
        }
        log(&format!(
            "the house player {name:?} has changed or gone, so its games no longer count"
        ));
        store.delete_player(id, now, &Departure::Replaced)?;
    }
    for (name, source, _) in wanted {
        let entry = EnteredPlayer {
            id: 0,
            team: None,
            name,
            added: now,
        };
        store.add_player(&entry, &Upload::source(source), &UploadRecipe::default())?;
    }
    Ok(())
}

/// Returns what the database knows a house player by: its source, if it has no file, or else a
/// hash.
fn house_identity(player: &Entrant, strategy: &Strategy) -> String {
    let has_file = strategy.snapshot().is_some() || strategy.is_bundled();
    match strategy.python_text() {
        Some(source) if !has_file => source.to_owned(),
        _ if player.settings.is_empty() => strategy.hash().to_owned(),
        _ => hash_of([strategy.hash(), &json!(player.settings).to_string()]),
    }
}

fn announce(store: &Store, act: &str) -> Result<()> {
    log(&format!("{AT_A_START} {act}"));
    store.add_act(AT_A_START, act)
}
