//! The whole contest as its staff see it.

use serde::Serialize;

use super::board::Board;
use super::faults::{ListedFault, Viewer, faults};
use super::state::Site;
use crate::error::Result;
use crate::server::deadline::Deadline;
use crate::server::entry::PlayerId;
use crate::server::register::Register;
use crate::server::store::{GameError, LateChange, PastAct, Removal, Store};
use crate::server::team::TeamName;

/// The content of the staff's page.
#[derive(Serialize)]
pub struct StaffSummary {
    deadline: Option<String>,
    r#final: bool,
    played: u64,
    scheduled: u64,
    /// The teams that have no player, and have not been taken out of the standings.
    not_entered: Vec<TeamName>,
    held: Vec<HeldPlayer>,
    game_errors: Vec<GameError>,
    /// What teams did after the deadline that they have now.
    late_changes: Vec<LateChange>,
    teams: Vec<TeamSummary>,
    acts: Vec<PastAct>,
}

#[derive(Serialize)]
struct HeldPlayer {
    id: PlayerId,
    team: Option<TeamName>,
    name: String,
    since: String,
    error: String,
}

#[derive(Serialize)]
struct TeamSummary {
    team: TeamName,
    position: Option<usize>,
    is_on_roster: bool,
    extension: Option<String>,
    /// Why it is out of the standings, if it is.
    excluded: Option<String>,
    players: Vec<PlayerSummary>,
    removed: Vec<Removal>,
}

#[derive(Serialize)]
struct PlayerSummary {
    id: PlayerId,
    name: String,
    added: String,
    rank: Option<usize>,
    faults: Vec<ListedFault>,
}

impl StaffSummary {
    pub fn new(site: &Site, board: &Board) -> Result<StaffSummary> {
        let register = site.server.contest.register();
        let store = site.store();
        let mut teams = Vec::new();
        for team in store.histories()?.into_keys() {
            teams.push(TeamSummary::new(team, &store, &register, board)?);
        }
        let not_entered = teams
            .iter()
            .filter(|team| team.players.is_empty() && team.excluded.is_none());
        let held = register.holds.iter().map(|hold| HeldPlayer {
            id: hold.player.id,
            team: hold.player.team.clone(),
            name: hold.player.name.clone(),
            since: format!("{:.0}", hold.since),
            error: hold.error.clone(),
        });
        Ok(StaffSummary {
            deadline: register.deadline.as_ref().map(moment),
            r#final: board.is_final,
            played: board.standings.played,
            scheduled: board.standings.scheduled,
            not_entered: not_entered.map(|summary| summary.team.clone()).collect(),
            held: held.collect(),
            game_errors: store.game_errors()?,
            late_changes: store.late_changes()?,
            acts: store.acts()?,
            teams,
        })
    }
}

impl TeamSummary {
    fn new(
        team: TeamName,
        store: &Store,
        register: &Register,
        board: &Board,
    ) -> Result<TeamSummary> {
        let mut players = Vec::new();
        for player in store.players_of(&team)? {
            players.push(PlayerSummary {
                id: player.id,
                name: player.name,
                added: format!("{:.0}", player.added),
                rank: board
                    .standings
                    .of_player(player.id)
                    .map(|standing| standing.rank),
                faults: faults(store, player.id, Viewer::Staff)?,
            });
        }
        Ok(TeamSummary {
            position: board.standings.best_of(&team).map(|best| best.position),
            is_on_roster: register.member(&team).is_some(),
            extension: register.extensions.get(&team).map(moment),
            excluded: register.exclusions.get(&team).cloned(),
            removed: store.removals(&team)?,
            players,
            team,
        })
    }
}

fn moment(deadline: &Deadline) -> String {
    deadline.at.to_string()
}
