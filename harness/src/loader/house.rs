//! The strategies that come with a game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xadmin_game::{Fault, FaultKind, Rng};

use super::bundled::BUNDLED;
use super::context::Loader;
use super::location::{Location, open_together};
use super::names::{plugin_files, stem};
use super::player::{Player, Response, Setup, TimeLimit};
use super::strategy::Strategy;
use crate::error::Result;
use crate::game::{Call, Game};
use crate::source::paths_in;

const RANDOM: &str = "random";

/// Returns the name and the place of each of a game's house players, sorted by name.
pub fn house_players(game: &Game) -> Vec<(String, Location)> {
    let mut house = Vec::new();
    if let Some(name) = game.home.bundled {
        let own = BUNDLED.iter().filter(|bundled| bundled.game == name);
        house.extend(own.map(|bundled| (bundled.name.to_owned(), Location::Bundled(bundled))));
    } else if let Some(folder) = &game.home.folder {
        for path in strategies_in(&folder.join("strategies"), game) {
            let name = stem(&path).replace('_', "-");
            house.extend(path.canonicalize().map(|path| (name, Location::Path(path))));
        }
    }
    let lists_moves = game
        .rules
        .description()
        .is_some_and(|description| description.lists_moves);
    if lists_moves && house.iter().all(|(name, _)| name != RANDOM) {
        house.push((RANDOM.to_owned(), Location::Random));
    }
    house.sort_by(|one, other| one.0.cmp(&other.0));
    house
}

/// Returns the house players in a folder. A folder within it counts only if the game names an
/// `entry`.
fn strategies_in(folder: &Path, game: &Game) -> Vec<PathBuf> {
    let mut paths = paths_in(folder);
    paths.retain(|path| game.rules.entry().is_some() && path.is_dir() && !stem(path).is_empty());
    paths.extend(plugin_files(folder));
    paths
}

/// Returns the one that fills seats unless another is chosen: `random`, or else the first.
pub fn usual_house_player(game: &Game) -> Option<(String, Location)> {
    let house = house_players(game).into_iter();
    house.min_by_key(|(name, _)| name != RANDOM)
}

pub fn open_usual_house_player(
    loader: &Loader,
    game: &Game,
) -> Result<Option<(String, Arc<Strategy>)>> {
    let open = |(name, location): (String, Location)| Ok((name, location.open(loader, game)?));
    usual_house_player(game).map(open).transpose()
}

/// Opens every house player. The usual one comes first.
pub fn open_house(loader: &Loader, game: &Game) -> Result<Vec<(String, Arc<Strategy>)>> {
    let mut house = house_players(game);
    house.sort_by_key(|(name, _)| name != RANDOM);
    let (names, locations): (Vec<_>, Vec<_>) = house.into_iter().unzip();
    Ok(names
        .into_iter()
        .zip(open_together(loader, game, &locations)?)
        .collect())
}

/// Plays one of the moves that the game lists. It is our own code, so it needs no process.
pub(super) struct Random(Rng);

impl Random {
    pub fn new(setup: &Setup) -> Random {
        Random(Rng::new(setup.seed.into()))
    }
}

impl Player for Random {
    fn call(&mut self, call: &Call, _: TimeLimit) -> Response {
        let legal = call.legal.as_deref().unwrap_or_default();
        let reply = self.0.choose(legal).cloned().ok_or_else(|| {
            let reason = "it plays only listed moves, and the game listed none for this call";
            Fault::new(FaultKind::Exception, reason).into()
        });
        Response::instant(reply)
    }
}
