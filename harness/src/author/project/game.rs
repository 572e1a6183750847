//! A new game: small working rules, a house player, and a league to try them in.

use clap::ValueEnum;

use super::{Project, own_template};
use crate::error::Result;

const NOUN: &str = "game";

/// A language that `xadmin game new` can write a game in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum GameLanguage {
    Python,
    Rust,
}

impl Project {
    pub fn game(name: &str, language: GameLanguage) -> Result<Project> {
        let mut project = Project::empty(name, NOUN)?;
        project.files = own_template("game/common");
        let (source, build) = match language {
            GameLanguage::Python => {
                project.files.extend(own_template("game/python"));
                ("game.py", String::new())
            }
            GameLanguage::Rust => {
                project.files.extend(own_template("game/rust"));
                // A hidden folder is no part of the hash of the rules.
                let build = project.add_cargo(NOUN, ".xadmin");
                project.link = Some(("game.so", build.product.clone()));
                ("src/lib.rs", build.step())
            }
        };
        project.next_steps = format!(
            "Your game's rules are {name}/{source}. For now they are Pig, a game of dice. \
             Play a league of it:\n\n\
             {build}  xadmin run {name}/league.json\n\n\
             When you have changed it, vet it:\n\n  \
             xadmin game check ./{name}\n\n\
             Start a strategy for it, as a student would:\n\n  \
             xadmin new {player} --game ./{name}",
            player = if name == "mine" { "yours" } else { "mine" },
        );
        Ok(project)
    }
}
