//! What staff may do while the server runs. Each act is stored with who did it, and when.

use jiff::Timestamp;
use serde::Serialize;

use super::deadline::Deadline;
use super::entry::Departure;
use super::log::log;
use super::refusal::{Cause, Refusal};
use super::register::Member;
use super::store::Store;
use super::submissions::Server;
use super::team::TeamName;
use super::token::new_token;
use crate::text;

/// One change that staff make.
pub enum Act {
    /// Takes a player out for good, also after the deadline.
    Remove {
        team: TeamName,
        name: String,
        reason: String,
    },
    /// Lets a held player back into the standings. The game that failed is played again.
    Release {
        team: TeamName,
        name: String,
    },
    /// Gives a team a deadline of its own, or takes that away.
    Extend {
        team: TeamName,
        until: Option<Deadline>,
    },
    MoveDeadline(Option<Deadline>),
    AddTeam(TeamName),
    /// Gives a team or one of the staff a new token, and signs out whoever used the old one.
    ChangeToken(TeamName),
    /// Takes a team's players out of the standings and the export. Their games are kept.
    Exclude {
        team: TeamName,
        reason: String,
    },
    Readmit(TeamName),
}

/// What came of an act.
#[derive(Serialize)]
pub struct Done {
    /// The act as it is listed, in words that follow the name of whoever did it.
    pub done: String,
    /// A new token. Only its hash is stored, so it is shown this once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

impl Server {
    pub(super) fn perform(&self, staff: &Member, act: &Act) -> Result<Done, Refusal> {
        let needs_token = matches!(act, Act::AddTeam(_) | Act::ChangeToken(_));
        let token = needs_token.then(new_token).transpose()?;
        let hash = self.token_hash(token.as_deref().unwrap_or_default());
        let done = self.contest.change(|store| -> Result<String, Refusal> {
            let done = self.apply(store, act, &hash)?;
            store.add_act(&staff.name.to_string(), &done)?;
            Ok(done)
        })?;
        log(&format!("{} {done}", staff.name));
        Ok(Done { done, token })
    }

    /// Makes the change, and says what it was. `token_hash` is for an act that gives a token.
    fn apply(&self, store: &Store, act: &Act, token_hash: &str) -> Result<String, Refusal> {
        let register = self.contest.register();
        let call = |team: &TeamName| self.course().call(team);
        let conflict = |message: String| Err(Cause::Conflict.because(message));
        Ok(match act {
            Act::Remove { team, name, reason } => {
                let team = self.known_team(store, team)?;
                let removal = Departure::Removed(reason.clone());
                self.delete(store, &team, name, Timestamp::now(), &removal)?;
                format!("removed {name:?} of {}: {reason}", call(&team))
            }
            Act::Release { team, name } => {
                let team = self.known_team(store, team)?;
                let id = self.find(store, &team, name)?.id;
                if register.hold(id).is_none() {
                    return conflict(format!("{name:?} is not held"));
                }
                store.release(id)?;
                format!("released {name:?} of {}", call(&team))
            }
            Act::Extend { team, until } => {
                let team = self.known_team(store, team)?;
                if until.is_some() && register.deadline.is_none() {
                    return conflict("the contest has no deadline to extend".to_owned());
                }
                store.set_extension(&team, until.as_ref())?;
                match until {
                    Some(until) => format!("gave {} until {}", call(&team), until.text),
                    None => format!("ended the extension of {}", call(&team)),
                }
            }
            Act::MoveDeadline(deadline) => {
                store.set_deadline(deadline.as_ref())?;
                match deadline {
                    Some(deadline) => format!("moved the deadline to {}", deadline.text),
                    None => "removed the deadline".to_owned(),
                }
            }
            Act::AddTeam(team) => {
                if let Some(member) = register.member(team) {
                    return conflict(format!("{} is on the roster already", member.name));
                }
                // A team that was once here gets its players back.
                let team = self.known_team(store, team).unwrap_or(team.clone());
                store.add_team(&team, token_hash)?;
                format!("added {}", call(&team))
            }
            Act::ChangeToken(name) => {
                let absent = || Cause::Absent.because(format!("{name} is not on the roster"));
                let member = register.member(name).ok_or_else(absent)?;
                store.set_token(&member.name, token_hash)?;
                format!("changed the token of {}", member.name)
            }
            Act::Exclude { team, reason } => {
                let team = self.known_team(store, team)?;
                store.exclude(&team, reason)?;
                format!("took {} out of the standings: {reason}", call(&team))
            }
            Act::Readmit(team) => {
                let team = self.known_team(store, team)?;
                if !register.exclusions.contains_key(&team) {
                    return conflict(format!("{} is in the standings already", call(&team)));
                }
                store.readmit(&team)?;
                format!("put {} back in the standings", call(&team))
            }
        })
    }

    /// Finds a team that is on the roster or has ever entered, by its name in either case.
    pub(super) fn known_team(
        &self,
        store: &Store,
        written: &TeamName,
    ) -> Result<TeamName, Refusal> {
        let teams = store.histories()?;
        if teams.contains_key(written) {
            return Ok(written.clone());
        }
        let alike = teams
            .keys()
            .find(|team| team.lower_case() == written.lower_case());
        alike.cloned().ok_or_else(|| {
            let names = teams.keys().map(|team| team.0.as_str());
            let hint = text::suggestion(&written.0, names);
            Cause::Absent.because(format!("there is no {}{hint}", self.course().call(written)))
        })
    }
}
