//! A new strategy: its game's template, what builds it, and a league to play it in.

use std::path::Path;

use clap::ValueEnum;

use super::league::{self, Address, Changes};
use super::readme::Readme;
use super::terms::Terms;
use super::{Build, Files, Project, bad_name, own_template, owned, read_folder, sdk, testing};
use crate::bundled;
use crate::error::{Blame, Error, Result};
use crate::game::Game;

const NOUN: &str = "strategy";

/// A language that `xadmin new` can write a strategy in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Rust,
    Python,
    C,
}

impl Language {
    /// Returns its folder among the templates, and the file there that an author edits.
    fn template(self) -> (&'static str, &'static str) {
        match self {
            Language::Rust => ("rust", "src/lib.rs"),
            Language::Python => ("python", "strategy.py"),
            Language::C => ("c", "strategy.c"),
        }
    }

    /// Returns the command that builds a project, from within its folder.
    fn build_command(self) -> Option<&'static str> {
        match self {
            Language::Rust => Some("cargo build --release"),
            Language::Python => None,
            Language::C => Some("make"),
        }
    }
}

impl Project {
    /// Returns a project for someone who has the game's files already.
    pub fn private_strategy(name: &str, game: &Game, language: Language) -> Result<Project> {
        Project::sharing(
            name,
            game,
            language,
            &Terms::usual(game)?,
            &[testing::RULES],
        )
    }

    /// Returns a project for anyone at all. Of the game it holds only the kit, and what the game
    /// says to share.
    pub fn strategy(name: &str, game: &Game, language: Language, terms: &Terms) -> Result<Project> {
        Project::sharing(name, game, language, terms, &[])
    }

    /// Returns a project that has what the game shares. `usual` is what is shared of a game that
    /// does not say.
    fn sharing(
        name: &str,
        game: &Game,
        language: Language,
        terms: &Terms,
        usual: &[&str],
    ) -> Result<Project> {
        let mut project = Project::empty(name, NOUN)?;
        let (folder, source) = language.template();
        let templates = templates(game)?;
        let own = templates.iter().filter_map(|(path, bytes)| {
            Some((path.strip_prefix(folder).ok()?.to_owned(), bytes.clone()))
        });
        let has = |path: &str| {
            templates
                .keys()
                .any(|own| own.starts_with(Path::new(folder).join(path)))
        };
        let entries = game
            .rules
            .entry()
            .into_iter()
            .flat_map(|entry| [entry.to_owned(), format!("{entry}.py")]);
        let entry = entries
            .filter(|_| language == Language::Python)
            .find(|entry| has(entry));
        let is_generic = entry.is_none() && !has(source);
        // Only a game's author knows what its adapter asks of a player.
        let passes_adapter =
            is_generic && language == Language::Python && game.home.adapter.is_some();
        if passes_adapter && terms.is_contest() {
            return Err(Error::input(
                "the game has an adapter, and no starter in template/python",
            ));
        }
        if is_generic {
            project.files = own_template(&format!("strategy/{folder}"));
        }
        project.files.extend(own);

        let build = match language {
            Language::Rust => project.add_cargo(NOUN, "xadmin"),
            Language::Python => match entry {
                Some(product) => Build {
                    command: None,
                    product,
                },
                None => project.name_script(source, game)?,
            },
            Language::C => project.add_makefile(),
        };
        let address = Address::of(game);
        let product = &build.product;
        let mut changes =
            Changes::read(templates.get(Path::new(league::FILE)).map(|bytes| &**bytes))?;
        let mut testing = String::new();
        if passes_adapter {
            testing = " --no-adapter\n\nIt has a class Player of its own. For a starter that goes through the \
                       adapter, put one in the game's template/python.".to_owned();
        } else if language == Language::Python {
            let usual = || usual.iter().map(|&name| name.to_owned()).collect();
            project.add_testing(
                product,
                game,
                terms,
                &changes.share.take().unwrap_or_else(usual),
            )?;
            testing =
                format!("\n\nIts tests need Python alone: run `python -m unittest` in {name}.");
        }
        let readme = Readme {
            game,
            terms,
            source: if language == Language::Python {
                product
            } else {
                source
            },
            build: language.build_command(),
        };
        project.supply("README.md", &readme.text());
        let mut league = league::write(game, terms, &address, name, product, changes);
        if passes_adapter {
            league["players"][0]["adapter"] = false.into();
        }
        project
            .files
            .insert(league::FILE.into(), format!("{league:#}\n").into());
        project.next_steps = format!(
            "Your {} strategy is {name}/{}. Play it against the house:\n\n\
             {}  xadmin run {name}/league.json\n\n\
             When you have changed it, vet it:\n\n  \
             xadmin check {name}/{product} --game {}{testing}",
            crate::text::printable(game.name()),
            build.command.as_ref().map_or(&**product, |_| source),
            build.step(),
            shlex::try_quote(&address.from_here).blame_input("the game's name")?,
        );
        Ok(project)
    }

    /// Renames the template's script after the project.
    fn name_script(&mut self, source: &str, game: &Game) -> Result<Build> {
        let product = format!("{}.py", self.name);
        let script = self.files.remove(Path::new(source)).unwrap_or_default();
        let is_in_kit = game.kit().is_some_and(|kit| kit.join(&product).exists());
        if is_in_kit || self.files.insert(product.clone().into(), script).is_some() {
            let cause = "the game gives its players a module of that name";
            return Err(bad_name(&self.name, NOUN, cause));
        }
        Ok(Build {
            command: None,
            product,
        })
    }

    fn add_makefile(&mut self) -> Build {
        let product = format!("lib{}.so", self.name);
        let makefile = include_str!("templates/build/Makefile.in");
        self.supply_filled("Makefile", makefile, &[("@LIBRARY@", &product)]);
        self.supply("xadmin.h", sdk::C_HEADER);
        self.supply(".gitignore", "*.so\n");
        Build {
            command: Some(format!("make -C {}", self.name)),
            product,
        }
    }
}

/// Returns all that is in the game's `template/` folder.
fn templates(game: &Game) -> Result<Files> {
    if let Some(name) = game.home.bundled {
        return Ok(owned(bundled::files(format!("{name}/template"))));
    }
    let folder = game
        .home
        .folder
        .as_ref()
        .map(|folder| folder.join("template"));
    folder
        .filter(|folder| folder.is_dir())
        .map_or(Ok(Files::new()), |folder| read_folder(&folder))
}
