//! A gauntlet's or a league's configuration, with its house players.

use std::path::Path;

use serde_json::json;
use xadmin_game::{Format, Options};

use super::cache;
use crate::author::probe::Probe;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::game::{Game, TABLE_SIZE};
use crate::loader::{Games, Lineup};
use crate::observer::Drawer;
use crate::record::{Entrant, Plan};
use crate::run::Run;
use crate::text;
use crate::tournament;

/// The game and the house players of one part, ready for hand-ins to join.
pub struct Arena {
    /// The run of the house players alone.
    pub run: Run,
    pub drawer: Drawer,
    /// Whether staff have chosen the seed.
    pub has_seed: bool,
    /// For each house player, all that its play depends on.
    pub house_keys: Vec<String>,
    pub house: Lineup,
    /// The plan's options, without a size of table that follows from how many play.
    given: Options,
}

/// Reads the configuration of a league that this many hand-ins will join.
pub fn read_config(path: &Path, games: Games, joining: usize) -> Result<Config> {
    let json = text::read_file(path)?;
    let origin = path.display().to_string();
    // Elsewhere the game has a default, but marks must not come from the wrong game.
    if let Ok(None) = config::game_named_in(&json) {
        return Err(Error::input(format!(
            "{origin} has no \"game\"; add the name of the game that the students play"
        )));
    }
    let config = Config::parse_with_guests(&json, &origin, games, &Game::default(), joining)?;
    if config.plan.format != Format::League {
        return Err(Error::input(format!(
            "{origin} must have \"format\": \"league\""
        )));
    }
    Ok(config)
}

impl Arena {
    /// Finds the house players, and refuses one that cannot make a first move.
    pub fn open(config: Config, games: Games, joining: usize, jobs: usize) -> Result<Arena> {
        let has_seed = config.has_seed;
        let mut given = config.plan.options.clone();
        given.retain(|key, _| key != TABLE_SIZE || config.given_options.contains_key(TABLE_SIZE));
        let run = Run::prepare(config, games)?;
        let house = run.lineup(games.loader, jobs, false)?;
        let key = |(house_player, entrant): (usize, &Entrant)| {
            let code = [
                run.strategies[house_player].hash(),
                &house.runtime_identity(house_player),
            ];
            cache::digest(&json!([code, entrant.settings, entrant.adapter]))
        };
        let house_keys = run.plan.players.iter().enumerate().map(key).collect();
        let arena = Arena {
            drawer: Drawer::new(Ok(run.game.clone())),
            has_seed,
            house_keys,
            house,
            given,
            run,
        };
        let game = &arena.run.game;
        let first = tournament::schedule(&arena.plan_with(joining)?)?.table(1);
        game.start(&first.options, first.players.len(), first.seed)?;
        for house_player in 0..arena.house_size() {
            if let Some(fault) = Probe::new(&arena.house, house_player, game, &first.options)?.fault
            {
                let name = arena.run.plan.name(house_player);
                let what = text::describe_fault(&fault);
                return Err(Error::input(format!("the house player {name:?} {what}")));
            }
        }
        Ok(arena)
    }

    /// Returns a digest of all that staff have set, and that a result depends on.
    pub fn digest(&self) -> String {
        cache::digest(&json!([
            self.run.plan,
            self.house_keys,
            self.run.game.home.hash
        ]))
    }

    /// Returns how many house players there are. They come first in every plan.
    pub fn house_size(&self) -> usize {
        self.run.strategies.len()
    }

    /// Returns the plan that this many hand-ins have joined. It fails if they cannot fill a table.
    pub fn plan_with(&self, guests: usize) -> Result<Plan> {
        let mut plan = self.run.plan.clone();
        plan.players.extend(vec![Entrant::default(); guests]);
        let options = plan
            .rules
            .options(&self.given, plan.format, plan.players.len());
        plan.options = options.map_err(|problem| Error::input(problem.message))?;
        tournament::schedule(&plan)?;
        Ok(plan)
    }
}
