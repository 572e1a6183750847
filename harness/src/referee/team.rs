//! The players that one entrant brings to a table.

use xadmin_game::Fault;

use crate::error::Result;
use crate::game::Rules;
use crate::loader::{Failure, Player, Roster, Setup};

/// One player, or in a game with sides one for each seat of a side. Partners are created apart, so
/// that they share no secrets.
pub struct Team<'a>(Vec<Box<dyn Player + 'a>>);

impl<'a> Team<'a> {
    /// Returns fresh players for the entrant at `index`.
    pub fn new(
        roster: &'a dyn Roster,
        index: usize,
        setup: &Setup,
        rules: &Rules,
    ) -> Result<Team<'a>> {
        let mut players = vec![roster.player(index, setup)?];
        for member in 1..rules.team_size() {
            players.push(roster.player(index, &setup.of_member(member))?);
        }
        Ok(Team(players))
    }

    pub fn member(&mut self, member: usize) -> &mut dyn Player {
        &mut *self.0[member]
    }

    pub fn members(&mut self) -> impl Iterator<Item = &mut (dyn Player + 'a)> {
        self.0.iter_mut().map(|player| &mut **player)
    }

    /// Returns why one of them could not be loaded, if that is known without calling it.
    pub(super) fn load_fault(&mut self) -> Option<Fault> {
        self.members().find_map(|player| match player.failure()? {
            Failure::Fault(fault) => Some(Fault {
                reason: fault.reason.clone(),
                kind: fault.kind,
                line: fault.line,
                log: player.log(),
            }),
            Failure::Error(_) => None,
        })
    }
}

impl<'a> From<Box<dyn Player + 'a>> for Team<'a> {
    fn from(player: Box<dyn Player + 'a>) -> Team<'a> {
        Team(vec![player])
    }
}
