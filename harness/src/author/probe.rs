//! A first meeting with a strategy: does it load, and can it open a game?

use std::sync::Arc;

use xadmin_game::{Fault, FaultKind, Format, Options};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Introduction, Lineup, LoadTrouble, Loader, Roster, Setup, Strategy};
use crate::record::Limits;
use crate::referee::{self, CallResult, Referee};
use crate::text;

/// The strategy's index in the lineups of this module.
pub const SUBJECT: usize = 0;

/// What a strategy showed up to its first move.
#[derive(Clone, Debug)]
pub struct Probe {
    pub introduction: Introduction,
    /// Why it made no first move.
    pub fault: Option<Fault>,
}

impl Probe {
    /// Tries the game with its default options.
    pub fn plain(
        loader: &Loader,
        game: &Game,
        strategy: &Arc<Strategy>,
        limits: Limits,
    ) -> Result<Probe> {
        let lineup = Lineup::new(loader, game, std::slice::from_ref(strategy), limits)?;
        let fewest = *game.rules.seats().start();
        let options = game
            .rules
            .options(&Options::new(), Format::Single, fewest)
            .map_err(|problem| Error::machine(problem.message))?;
        Probe::new(&lineup, SUBJECT, game, &options)
    }

    /// Starts a game with the strategy in the seat that is called first, and plays until its first
    /// move or fault. Calls that only inform prove nothing, since anything can answer `"void"`.
    pub fn new(lineup: &Lineup, index: usize, game: &Game, options: &Options) -> Result<Probe> {
        let mut player = lineup.player(index, &Setup::new(game, options, 0))?;
        let mut position = game.start(options, *game.rules.seats().start(), 0)?;
        let referee = Referee::new(game, lineup.limits);
        let mut clock = referee.clock();
        let mut own_seat = None;
        let mut fault = None;
        while let Some(request) = position.request()? {
            let seat = (request.seat, request.member);
            if seat != *own_seat.get_or_insert(seat) {
                match request.call.legal.as_deref() {
                    Some([first, ..]) if position.answer(first)?.is_accepted() => {}
                    _ => position.eject()?,
                }
                continue;
            }
            let exchange = referee.ask(&mut *player, &request.call, &mut clock)?;
            match referee::judge(&mut *position, &mut *player, exchange.reply)? {
                CallResult::Played(_) if request.call.informs() => {}
                CallResult::Played(_) => break,
                CallResult::Refused { fault: found, .. } => {
                    fault = Some(found);
                    break;
                }
            }
        }
        Ok(Probe {
            introduction: player.introduction(),
            fault,
        })
    }

    /// Returns the game that a library says it plays, or that a Python class looks as if it does.
    pub fn claim(&self) -> Option<&str> {
        self.introduction.game.as_deref()
    }

    pub fn load_fault(&self) -> Option<&Fault> {
        self.fault
            .as_ref()
            .filter(|fault| fault.kind == FaultKind::Load)
    }

    /// Whether it ran out of time while loading, which it would do in any game.
    pub fn hung_while_loading(&self) -> bool {
        self.introduction.trouble == Some(LoadTrouble::Slow)
    }

    /// Whether it made a move of this game, even an illegal one.
    pub fn knows_the_game(&self) -> bool {
        self.fault
            .as_ref()
            .is_none_or(|fault| fault.kind == FaultKind::Illegal)
    }

    /// Makes an error of a failure to load. `written` names the strategy.
    pub fn require_loaded(&self, written: &str, game: &Game) -> Result<()> {
        let Some(fault) = self.load_fault() else {
            return Ok(());
        };
        let is_other =
            |claim: &&str| *claim != game.name() && crate::game::rulebook(claim).is_some();
        let advice = self.claim().filter(is_other);
        Err(Error::input(format!(
            "{written} {}{}",
            text::describe_fault(fault),
            advice.map_or(String::new(), |other| format!("\nuse --game {other}"))
        )))
    }
}
