//! What the commands that try out a strategy, with no configuration file, have in common.

use std::path::Path;

use super::{
    FindingArgs, GameChoice, GameOptions, HostingArgs, Jobs, LimitArgs, OpeningArgs, Output,
};
use crate::error::Result;
use crate::game::Game;
use crate::loader::{Games, Loader, Search, Settings};

/// How a strategy is found and run, and how the outcome is shown.
#[derive(clap::Args, Debug)]
pub struct StrategyArgs {
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    finding: FindingArgs,
    #[command(flatten)]
    hosting: HostingArgs,
}

/// The same, with the games to try it in.
#[derive(clap::Args, Debug)]
pub struct TrialArgs {
    #[command(flatten)]
    pub opening: OpeningArgs,
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    pub options: GameOptions,
    /// The seed from which every game's is derived
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub limiting: LimitArgs,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub trying: StrategyArgs,
}

impl StrategyArgs {
    /// Returns the loader and the search. `adjust` adds the command's own settings to those of the
    /// flags.
    pub fn prepare(&self, adjust: impl FnOnce(Settings) -> Settings) -> Result<(Loader, Search)> {
        let search = self.finding.search(Path::new(""))?;
        Ok((Loader::new(adjust(self.hosting.settings()?)), search))
    }
}

impl TrialArgs {
    /// Returns the loader, the search and the game. With `echo`, what the strategies print is
    /// shown.
    pub fn prepare(&self, echo: bool) -> Result<(Loader, Search, Game)> {
        let (loader, search) = self.trying.prepare(|settings| Settings {
            echo,
            limits_are_flags: true,
            ..settings
        })?;
        let games = Games {
            loader: &loader,
            search: &search,
        };
        let game = games.load(&self.game.game, self.limiting.for_loading())?;
        Ok((loader, search, game))
    }
}
