//! Keeps the game and the players ready to run, and outlasts the loss of their launchers or folder.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use xadmin_game::Format;

use super::entry::{EnteredPlayer, PlayerId};
use super::log::log;
use super::store::Store;
use super::upload::{Upload, UploadRecipe};
use crate::error::{Bug, Checked, Error, Result};
use crate::game::{Game, Rules};
use crate::loader::{
    Failure, Lineup, Loader, Roster, Settings, Setup, Strategy, open_usual_house_player, recipe_for,
};
use crate::process;
use crate::record::{Entrant, Plan};
use crate::referee::Referee;
use crate::run::Run;
use crate::source::{self, Bounds, Source};
use crate::sync::lock;
use crate::text;

const ATTEMPTS: usize = 3;
/// How long before a stored player that could not be built again is given another try.
const BETWEEN_BUILDS: Duration = Duration::from_secs(60);

/// The game, and the house as its players.
pub struct GameAndHouse {
    pub run: Run,
    /// With no private variant.
    pub public_rules: Rules,
}

/// Loads the game and its house players. It is called again whenever the launchers are replaced.
pub type Opener = Box<dyn Fn(&Loader) -> Result<GameAndHouse> + Send + Sync>;

/// All that depends on one set of launchers.
pub struct Stage {
    pub loader: Loader,
    pub game_and_house: GameAndHouse,
    /// By name.
    house: HashMap<String, Arc<Lineup>>,
    guests: Mutex<HashMap<PlayerId, Arc<Mutex<Readiness>>>>,
}

#[derive(Default)]
enum Readiness {
    #[default]
    Stored,
    Ready(Arc<Lineup>),
    Broken(String, Instant),
}

/// What runs the game and the players, on launchers that it replaces when they fail.
pub struct Engine {
    settings: Settings,
    open: Opener,
    /// The most that an upload may unpack to.
    bounds: Bounds,
    stage: Mutex<Arc<Stage>>,
    /// A connection of its own, so that reading an upload never holds up the league.
    store: Mutex<Store>,
}

impl Engine {
    pub fn start(settings: Settings, open: Opener, bounds: Bounds, store: Store) -> Result<Engine> {
        Ok(Engine {
            stage: Mutex::new(Arc::new(Stage::new(&settings, &open)?)),
            settings,
            open,
            bounds,
            store: Mutex::new(store),
        })
    }

    pub fn stage(&self) -> Arc<Stage> {
        lock(&self.stage).clone()
    }

    /// Does some work on the present launchers. If the machine fails `work`, it is done again on
    /// new launchers.
    pub fn on_stage<T>(&self, work: impl Fn(&Arc<Stage>) -> Result<T>) -> Result<T> {
        let mut stage = self.stage();
        let mut is_new = false;
        for _ in 1..ATTEMPTS {
            let result = work(&stage);
            // Stopping the server ends its players, which is no fault of theirs.
            process::wait_if_interrupted();
            match result {
                // A game's process that was lost with its launcher looks like a crash of its own.
                Err(Error::Game(fault)) if fault.bug == Bug::Lost => {}
                // Another try would let a player that breaks the rules escape a lost game.
                Err(Error::Game(fault)) => return Err(Error::Game(fault)),
                Err(error) if !is_new => {
                    stage = self.replace(&stage, &error)?;
                    is_new = true;
                }
                result => return result,
            }
        }
        let result = work(&stage);
        process::wait_if_interrupted();
        result
    }

    fn replace(&self, failed: &Arc<Stage>, error: &Error) -> Result<Arc<Stage>> {
        let mut current = lock(&self.stage);
        if Arc::ptr_eq(&current, failed) {
            log(&format!("starting new launchers after: {error}"));
            let stage = Stage::new(&self.settings, &self.open)?;
            if stage.plan() != failed.plan() || stage.game().home.hash != failed.game().home.hash {
                let cause = "the game has changed; restart the server to play under the new one";
                return Err(Error::machine(cause));
            }
            *current = Arc::new(stage);
        }
        Ok(current.clone())
    }

    /// Unpacks and builds an upload.
    pub fn prepare(
        &self,
        stage: &Stage,
        upload: &Upload,
        recipe: &UploadRecipe,
    ) -> Result<Checked<Arc<Strategy>>> {
        let Some(name) = &upload.file else {
            let source = String::from_utf8_lossy(&upload.bytes);
            return Ok(Checked::Sound(Upload::strategy(&source)));
        };
        let source = Source::Bytes {
            name: name.clone(),
            bytes: upload.bytes.clone(),
        };
        let recipe = source::Recipe {
            bounds: self.bounds,
            ..recipe_for(
                stage.game(),
                recipe.entry.as_deref(),
                recipe.build.as_deref(),
            )
        };
        let open = || {
            let strategy = Strategy::open(&stage.loader, &source, &recipe)?;
            match strategy.load_failure() {
                Some(why) => Err(Error::input(why)),
                None => Ok(Arc::new(strategy)),
            }
        };
        match process::despite_shortages(|| Checked::of(open()), Checked::is_unfit)? {
            // A team writes no configuration, so it cannot name an entry.
            Checked::Unfit(why) => Ok(Checked::Unfit(why.replace(source::NAME_ONE, ""))),
            sound => Ok(sound),
        }
    }

    /// Returns a stored player, which is built again when it is first needed. A failure of that is
    /// held against nobody, since it passed its trial.
    pub fn lineup(&self, stage: &Stage, player: &EnteredPlayer) -> Result<Checked<Arc<Lineup>>> {
        if player.team.is_none() {
            return Ok(match stage.house.get(&player.name) {
                Some(lineup) => Checked::Sound(lineup.clone()),
                None => Checked::Unfit(format!("there is no house player {:?}", player.name)),
            });
        }
        let slot = lock(&stage.guests).entry(player.id).or_default().clone();
        let mut readiness = lock(&slot);
        match &*readiness {
            Readiness::Ready(lineup) => return Ok(Checked::Sound(lineup.clone())),
            Readiness::Broken(why, since) if since.elapsed() < BETWEEN_BUILDS => {
                return Ok(Checked::Unfit(why.clone()));
            }
            _ => {}
        }
        let (upload, recipe) = lock(&self.store).upload(player.id)?;
        let prepared = match self.prepare(stage, &upload, &recipe)? {
            Checked::Sound(strategy) => Checked::Sound(stage.lineup(strategy)?),
            Checked::Unfit(why) => {
                Checked::Unfit(format!("player {} cannot be made ready: {why}", player.id))
            }
        };
        *readiness = match prepared.clone() {
            Checked::Sound(lineup) => Readiness::Ready(lineup),
            Checked::Unfit(why) => Readiness::Broken(why, Instant::now()),
        };
        Ok(prepared)
    }
}

impl Stage {
    fn new(settings: &Settings, open: &Opener) -> Result<Stage> {
        let loader = Loader::new(settings.clone());
        let cast = open(&loader)?;
        let mut stage = Stage {
            game_and_house: cast,
            loader,
            house: HashMap::new(),
            guests: Mutex::default(),
        };
        stage.game_and_house.complete(&stage.loader)?;
        let Run { plan, game, .. } = &stage.game_and_house.run;
        let shape = plan.rules.league(&plan.options);
        for options in &shape.variants {
            game.start(options, shape.table_size, 0)?;
        }
        let setup = Setup::new(game, &shape.variants[0], 0);
        let strategies = &stage.game_and_house.run.strategies;
        for (Entrant { name, .. }, strategy) in plan.players.iter().zip(strategies) {
            let lineup = stage.lineup(strategy.clone())?;
            let failure = lineup.player(0, &setup)?.failure().cloned();
            match &failure {
                Some(Failure::Fault(fault)) => {
                    let what = text::describe_fault(fault);
                    return Err(Error::input(format!("the house player {name:?} {what}")));
                }
                Some(Failure::Error(error)) => return Err(error.clone()),
                None => {
                    stage.house.insert(name.clone(), lineup);
                }
            }
        }
        Ok(stage)
    }

    pub fn game(&self) -> &Game {
        &self.game_and_house.run.game
    }

    pub fn referee(&self) -> Referee<'_> {
        self.game_and_house.run.referee()
    }

    pub fn plan(&self) -> &Plan {
        &self.game_and_house.run.plan
    }

    pub fn lineup(&self, strategy: Arc<Strategy>) -> Result<Arc<Lineup>> {
        Lineup::new(&self.loader, self.game(), &[strategy], self.plan().limits).map(Arc::new)
    }

    /// Spares a player that has passed its trial a second build.
    pub(super) fn adopt(&self, id: PlayerId, lineup: Arc<Lineup>) {
        lock(&self.guests).insert(id, Arc::new(Mutex::new(Readiness::Ready(lineup))));
    }

    pub(super) fn forget(&self, id: PlayerId) {
        let gone = lock(&self.guests).remove(&id);
        drop(gone);
    }
}

impl GameAndHouse {
    /// Refuses what a contest cannot be, and gives one that lists no house the game's usual player.
    fn complete(&mut self, loader: &Loader) -> Result<()> {
        let Run {
            plan,
            game,
            strategies,
        } = &mut self.run;
        if strategies.is_empty()
            && let Some((name, strategy)) = open_usual_house_player(loader, game)?
        {
            plan.players.push(Entrant::new(&name, &name));
            strategies.push(strategy);
        }
        let seats = plan.rules.league(&plan.options).table_size;
        let problem = if plan.format != Format::League {
            "a contest is a league, so leave \"format\" out of its configuration"
        } else if plan.max_games.is_some() {
            "a contest plays whole rounds, so leave \"max_games\" out of its configuration"
        } else if strategies.is_empty() && seats > 2 {
            "this game has no house player to fill empty seats, so list one in \"players\""
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }
}
