//! The strategies that come with a game.

use std::sync::Arc;

use xadmin_game::{Fault, FaultKind, Rng};

use super::{Kind, Origin, Player, Response, Setup, Strategy, TimeLimit, plugin_files, stem};
use crate::game::{Call, Game};

const RANDOM: &str = "random";

/// A strategy that `build.rs` embedded from `plugins/`.
#[derive(Debug, PartialEq)]
pub struct Bundled {
    pub game: &'static str,
    pub name: &'static str,
    pub kind: Kind,
    /// The library or the script.
    pub(super) bytes: &'static [u8],
    /// What a record hashes: a library's bytes differ from one compiler to the next.
    pub(super) source: &'static str,
    /// The rest of a library's source.
    pub(super) modules: &'static [&'static str],
}

pub static BUNDLED: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Each of a game's house players with its name, sorted by name.
pub fn house_players(game: &Game) -> Vec<(String, Arc<Strategy>)> {
    let mut house = Vec::new();
    if let Some(folder) = game.home.bundled {
        let bundled = BUNDLED.iter().filter(|it| it.game == folder);
        house.extend(bundled.map(|it| (it.name.to_owned(), Strategy::bundled(it))));
    } else if let Some(folder) = &game.home.folder {
        let files = plugin_files(&folder.join("strategies"));
        house.extend(files.iter().filter_map(|file| {
            let origin = Origin::File(file.canonicalize().ok()?);
            let name = stem(file).replace('_', "-");
            Some((name, Strategy::new(Kind::of(file)?, origin)))
        }));
    }
    let lists_moves = game.rules.description().is_some_and(|it| it.lists_moves);
    if lists_moves && house.iter().all(|(name, _)| name != RANDOM) {
        let random = Strategy::new(Kind::BuiltIn, Origin::Random);
        house.push((RANDOM.to_owned(), random));
    }
    house.sort_by(|one, other| one.0.cmp(&other.0));
    (house.into_iter().map(|(name, it)| (name, Arc::new(it)))).collect()
}

/// The one that fills seats unless another is chosen: `random`, or else the first.
pub fn usual_house_player(game: &Game) -> Option<(String, Arc<Strategy>)> {
    (house_players(game).into_iter()).min_by_key(|(name, _)| name != RANDOM)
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
