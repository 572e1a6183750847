//! The README of a new strategy.

use serde_json::json;

use super::terms::Terms;
use crate::game::Game;
use crate::loader::Setup;

/// What a README says of one project.
pub struct Readme<'a> {
    pub game: &'a Game,
    pub terms: &'a Terms,
    /// The file that its author edits.
    pub source: &'a str,
    /// The command that builds it, from its own folder. A script has none.
    pub build: Option<&'a str>,
}

impl Readme<'_> {
    pub fn text(&self) -> String {
        let Readme {
            game,
            terms,
            source,
            ..
        } = self;
        let mut text = format!(
            "# A player for {}\n\nWrite your player in `{source}`. ",
            game.name()
        );
        text += &match self.build {
            Some(command) => format!("Build it in this folder:\n\n```sh\n{command}\n```\n"),
            None => "Its tests are in `tests/`, and need only Python. Run them in this folder:\n\n\
                     ```sh\npython -m unittest\n```\n"
                .to_owned(),
        };
        let Some(limits) = &terms.limits else {
            return text + "\nPlay it against the house with `xadmin run league.json`.\n";
        };
        text +=
            "\nTo enter, zip this folder, sign in on the contest's site, and upload the zip.\n\n";
        text += &format!("## The contest\n\n- A game has {} players.\n", terms.seats);
        for (key, value) in Setup::new(game, &terms.options, 0).options {
            text += &format!("- The option `{key}` is `{value}`.\n");
        }
        text + &format!("- The limits are `{}`.\n", json!(limits))
    }
}
