//! Hands a player to its author's debugger, just before the call that it failed in the record.

use std::io::{self, IsTerminal};

use serde_json::Value;
use xadmin_game::FaultKind;

use super::History;
use crate::game::Call;
use crate::loader::{Failure, Hosted, Kind, Player, Strategy};
use crate::record::Plan;
use crate::report;

/// Python's host stops at the start of the call that follows this one.
const PAUSE: &str = "xadmin-pause";

pub struct Debugged {
    player: Hosted,
    kind: Kind,
    calls: usize,
    /// After how many calls it stops.
    stop: Option<usize>,
}

impl Debugged {
    pub fn new(player: Hosted, strategy: &Strategy, history: &History, plan: &Plan) -> Debugged {
        let (fault, has_terminal) = (history.fault(plan), io::stdin().is_terminal());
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
        Debugged {
            player,
            kind: strategy.kind,
            calls: 0,
            stop: stop.filter(|_| has_terminal),
        }
    }

    fn pause(&mut self, call: &Call) -> Result<(), Failure> {
        let name = call.name();
        if self.kind == Kind::Python {
            report::note(&format!(
                "pdb stops at the {name} that failed in the record: \
                 `n` runs a line, `p NAME` shows a value, and `c` goes on"
            ));
            self.player.call(&Call::new(PAUSE, [(); 0]))?;
        } else if let Some(process) = self.player.process_id() {
            report::note(&format!(
                "the library waits before its call {}, {name}. In another terminal, run\n\n  \
                 gdb -p {process}\n\n\
                 There, set any breakpoints and type `continue`. Then press Enter here.",
                self.calls + 1
            ));
            // With no more input there is nobody to wait for.
            let _ = io::stdin().read_line(&mut String::new());
        }
        Ok(())
    }
}

impl Player for Debugged {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        if self.stop == Some(self.calls) && self.player.failure().is_none() {
            self.pause(call)?;
        }
        self.calls += 1;
        self.player.call(call)
    }

    /// Reading the log shows it, so a fault need not repeat it, with the debugger's words mixed in.
    fn log(&mut self) -> String {
        self.player.log();
        String::new()
    }
}
