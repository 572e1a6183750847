//! What a player or a game is told when it is created.

use std::path::PathBuf;

use serde::Deserialize;
use xadmin_game::Options;

const PROTOCOL: u32 = 1;

/// What a library identifies its game as when it is not tied to one.
pub(crate) const ANY_GAME: &str = "*";

/// What a player or a game is told when it is created. Later harnesses may send more keys; those
/// that this version does not know are ignored.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The version of the protocol, which is 1.
    pub protocol: u32,
    /// The game's name.
    pub game: String,
    /// The game's options, less any that are secret.
    #[serde(default)]
    pub options: Options,
    /// This player's own seed. Draw from `Rng::new(seed)`, and a tournament can be repeated.
    #[serde(default)]
    pub seed: u64,
    /// A player's limits, under the keys that a configuration has for them.
    #[serde(default)]
    pub limits: Options,
    /// The settings that the configuration gives this player alone.
    #[serde(default)]
    pub settings: Options,
    /// The game's `kit/` folder, if it has one. The game and every player may read it.
    pub kit: Option<PathBuf>,
    /// For a game that was named as `game:argument`, what followed the colon.
    pub argument: Option<String>,
    #[serde(default)]
    role: Role,
}

/// What a library is, or is loaded as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It holds a game's rules.
    Game,
    /// It plays.
    #[default]
    #[serde(other)]
    Player,
}

impl Setup {
    /// A set-up with no options, for a strategy's own tests.
    pub fn new(game: &str, seed: u64) -> Setup {
        Setup {
            protocol: PROTOCOL,
            game: game.to_owned(),
            options: Options::new(),
            seed,
            limits: Options::new(),
            settings: Options::new(),
            kit: None,
            argument: None,
            role: Role::Player,
        }
    }

    /// `game` and `role` are the library's own.
    pub(crate) fn read(text: &str, game: &str, role: Role) -> Result<Setup, String> {
        let setup: Setup = serde_json::from_str(text)
            .map_err(|error| format!("the set-up cannot be read: {error}"))?;
        let (own, other) = match role {
            Role::Game => ("game", "strategy"),
            Role::Player => ("strategy", "game"),
        };
        if setup.protocol != PROTOCOL {
            Err(format!(
                "this {own} speaks protocol {PROTOCOL}, not {}",
                setup.protocol
            ))
        } else if setup.role != role {
            Err(format!("this library is a {own}, not a {other}"))
        } else if game != ANY_GAME && setup.game != game {
            Err(format!("this strategy plays {game}, not {}", setup.game))
        } else {
            Ok(setup)
        }
    }
}
