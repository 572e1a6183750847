//! Who may enter and until when, and who is out of the standings. No I/O.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::deadline::Deadline;
use super::entry::{EnteredPlayer, Hold, PlayerId};
use super::refusal::{Cause, Refusal};
use super::team::TeamName;

/// Whoever has a row of the roster: a team, or one of the staff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: TeamName,
    pub is_staff: bool,
}

/// All that staff can change while the server runs, as it stands at one moment.
#[derive(Debug, Default)]
pub struct Register {
    /// The roster, by each token's hash. It is empty if there is none.
    pub members: HashMap<String, Member>,
    pub deadline: Option<Deadline>,
    pub extensions: BTreeMap<TeamName, Deadline>,
    /// The teams that are out of the standings, each with the reason.
    pub exclusions: BTreeMap<TeamName, String>,
    pub holds: Vec<Hold>,
}

impl Member {
    pub fn team(name: TeamName) -> Member {
        Member {
            name,
            is_staff: false,
        }
    }

    /// Whether this member may see all that a player did.
    pub fn may_see(&self, player: &EnteredPlayer) -> bool {
        self.is_staff || player.team.as_ref() == Some(&self.name)
    }
}

impl Register {
    /// Finds a row of the roster by its name, in either case.
    pub fn member(&self, name: &TeamName) -> Option<&Member> {
        let wanted = name.lower_case();
        let mut members = self.members.values();
        members.find(|member| member.name.lower_case() == wanted)
    }

    pub fn hold(&self, player: PlayerId) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.player.id == player)
    }

    /// Returns the later of the deadline and the team's extension.
    pub fn deadline_of(&self, team: &TeamName) -> Option<&Deadline> {
        let usual = self.deadline.as_ref()?;
        let extension = self.extensions.get(team);
        Some(extension.filter(|own| own.at > usual.at).unwrap_or(usual))
    }

    /// Whether the deadline has passed, though a team may still have an extension.
    pub fn is_closed(&self, now: Timestamp) -> bool {
        let deadline = self.deadline.as_ref();
        deadline.is_some_and(|deadline| deadline.has_passed(now))
    }

    pub fn is_closed_to(&self, team: &TeamName, now: Timestamp) -> bool {
        let deadline = self.deadline_of(team);
        deadline.is_some_and(|deadline| deadline.has_passed(now))
    }

    /// Whether the deadline and every extension have run out.
    pub fn is_closed_to_all(&self, now: Timestamp) -> bool {
        let mut extensions = self.extensions.values();
        self.is_closed(now) && extensions.all(|extension| extension.has_passed(now))
    }

    /// Refuses a change that a team asks for after its deadline.
    pub fn check_open(&self, team: &TeamName, now: Timestamp) -> Result<(), Refusal> {
        match self.deadline_of(team) {
            Some(deadline) if deadline.has_passed(now) => {
                Err(Cause::Conflict.because(format!("submissions closed at {}", deadline.text)))
            }
            _ => Ok(()),
        }
    }

    /// Returns the zone in which pages give times, which is the deadline's.
    pub fn zone(&self) -> TimeZone {
        let zone = self.deadline.as_ref().and_then(Deadline::zone);
        zone.unwrap_or(TimeZone::UTC)
    }

    /// Returns that zone's name, or its offset if it has none.
    pub fn zone_name(&self) -> String {
        let now = Timestamp::now().to_zoned_datetime(self.zone());
        now.strftime("%:Q").to_string()
    }
}
