//! Hands a player to its author's debugger, just before the call that it failed in the record.

use std::io::{self, IsTerminal};

use xadmin_game::FaultKind;

use super::history::PlayerHistory;
use crate::error::Result;
use crate::game::Call;
use crate::loader::{Player, Strategy};
use crate::record::Plan;
use crate::referee::Referee;
use crate::report;
use crate::source::Kind;

/// Python's host stops at the start of the call that follows this one.
const PAUSE: &str = "xadmin-pause";

/// What counts the calls of a replay, and stops at the one that failed.
pub struct Debugger {
    kind: Kind,
    calls: usize,
    /// After how many calls it stops.
    stop: Option<usize>,
}

impl Debugger {
    pub fn new(strategy: &Strategy, history: &PlayerHistory, plan: &Plan) -> Debugger {
        let fault = history.fault(plan);
        let has_terminal = io::stdin().is_terminal();
        let stop = match strategy.kind {
            // The host itself opens pdb on an exception, which shows more than the call's start.
            Kind::Python => fault
                .filter(|(_, kind)| ![FaultKind::Exception, FaultKind::Load].contains(kind))
                .map(|(calls, _)| calls),
            // A bundled library has no path, and no symbols for gdb.
            Kind::Library if strategy.path().is_some() => Some(fault.map_or(0, |(calls, _)| calls)),
            _ => None,
        };
        if strategy.kind == Kind::Library && stop.is_some() && !has_terminal {
            report::note(
                "to attach gdb to the library, run this on a terminal: \
                 it then waits, and prints the `gdb -p` command",
            );
        }
        Debugger {
            kind: strategy.kind,
            calls: 0,
            stop: stop.filter(|_| has_terminal),
        }
    }

    /// Counts a call that is about to be made, and stops there if it is the one that failed.
    pub(super) fn before(
        &mut self,
        referee: Referee,
        player: &mut dyn Player,
        call: &Call,
    ) -> Result<()> {
        let is_due = self.stop == Some(self.calls) && player.failure().is_none();
        self.calls += 1;
        if !is_due {
            return Ok(());
        }
        let name = call.name();
        if self.kind == Kind::Python {
            report::note(&format!(
                "pdb stops at the {name} that failed in the record: \
                 `n` runs a line, `p NAME` shows a value, and `c` goes on"
            ));
            // A player that fails here fails its next call in the same way.
            let pause = Call::informing(PAUSE, [(); 0]);
            referee.ask(player, &pause, &mut referee.clock())?;
        } else if let Some(process) = player.introduction().process_id {
            report::note(&format!(
                "the library waits before its call {}, {name}. In another terminal, run\n\n  \
                 gdb -p {process}\n\n\
                 There, set any breakpoints and type `continue`. Then press Enter here.",
                self.calls
            ));
            // With no more input there is nobody to wait for.
            let _ = io::stdin().read_line(&mut String::new());
        }
        Ok(())
    }
}
