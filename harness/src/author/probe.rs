//! A first meeting with a strategy: does it load, and can it open a game?

use xadmin_rules::{Fault, FaultKind, Format, Options, Rulebook};

use crate::error::{Error, Result};
use crate::loader::{Failure, Lineup, Player, SEE_LOAD_LIMIT, Setup};

/// The strategy's index in the lineups of this module.
pub const SUBJECT: usize = 0;

/// These commands have a flag in place of the configuration's key.
const SEE_FLAG: &str = "see --load-seconds";

#[derive(Clone, Debug)]
pub struct Probe {
    /// The game that a library says it plays, or that a Python class looks as if it does.
    pub claim: Option<String>,
    /// Why it made no first move.
    pub fault: Option<Fault>,
}

impl Probe {
    /// Tries the game with its default options.
    pub fn plain(lineup: &Lineup, rulebook: &dyn Rulebook) -> Result<Probe> {
        let options = rulebook
            .options(&Options::new(), Format::Single, *rulebook.seats().start())
            .map_err(|error| Error::machine(error.message))?;
        Probe::new(lineup, SUBJECT, rulebook, &options)
    }

    /// Gives it the first seat, up to its first move: anything can answer `"void"`.
    pub fn new(
        lineup: &Lineup,
        index: usize,
        rulebook: &dyn Rulebook,
        options: &Options,
    ) -> Result<Probe> {
        let mut player = lineup.hosted(index, &Setup::new(rulebook, options, 0))?;
        let mut game = rulebook
            .start(options, *rulebook.seats().start(), 0)
            .map_err(Error::input)?;
        let mut fault: Option<Fault> = None;
        while let Some(request) = game.request().filter(|_| fault.is_none()) {
            if request.seat != 0 {
                game.eject();
                continue;
            }
            match player.call(&request.call) {
                Ok(reply) => match game.answer(&reply) {
                    Ok(()) if reply == "void" => {}
                    Ok(()) => break,
                    Err(violation) => fault = Some(violation.into()),
                },
                Err(Failure::Fault(failed)) => fault = Some(failed),
                Err(Failure::Error(error)) => return Err(error),
            }
        }
        if let Some(fault) = &mut fault {
            fault.reason = fault.reason.replace(SEE_LOAD_LIMIT, SEE_FLAG);
            if let Some(hint) = game.hint(fault) {
                fault.reason += &format!("\n{hint}");
            }
            fault.log = player.log();
        }
        Ok(Probe {
            claim: player.game().map(str::to_owned),
            fault,
        })
    }

    pub fn load_fault(&self) -> Option<&Fault> {
        (self.fault.as_ref()).filter(|fault| fault.kind == FaultKind::Load)
    }

    /// Then it would do so in any game.
    pub fn hung_while_loading(&self) -> bool {
        self.load_fault()
            .is_some_and(|fault| fault.reason.ends_with(SEE_FLAG))
    }

    /// An illegal move is at least a move of this game.
    pub fn knows_the_game(&self) -> bool {
        (self.fault.as_ref()).is_none_or(|fault| fault.kind == FaultKind::Illegal)
    }
}
