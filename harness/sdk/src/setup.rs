//! What a player is told when it is created.

use serde::Deserialize;
use xadmin_rules::Options;

const PROTOCOL: u32 = 1;

/// Later harnesses may send more keys; those that this version does not know are ignored.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    pub protocol: u32,
    pub game: String,
    /// The game's options, less any that are secret.
    #[serde(default)]
    pub options: Options,
    /// This player's own seed. Draw from `Rng::new(seed)`, and a tournament can be repeated.
    #[serde(default)]
    pub seed: u64,
}

impl Setup {
    /// A set-up with no options, for a strategy's own tests.
    pub fn new(game: &str, seed: u64) -> Setup {
        Setup {
            protocol: PROTOCOL,
            game: game.to_owned(),
            options: Options::new(),
            seed,
        }
    }

    pub(crate) fn read(text: &str, game: &str) -> Result<Setup, String> {
        let setup: Setup = serde_json::from_str(text)
            .map_err(|error| format!("the set-up cannot be read: {error}"))?;
        if setup.protocol != PROTOCOL {
            Err(format!(
                "this strategy speaks protocol {PROTOCOL}, not {}",
                setup.protocol
            ))
        } else if setup.game != game {
            Err(format!("this strategy plays {game}, not {}", setup.game))
        } else {
            Ok(setup)
        }
    }
}
