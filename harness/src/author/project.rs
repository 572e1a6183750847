//! The folder that `xadmin new` writes: a strategy, what builds it, and a league to play it in.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use clap::ValueEnum;
use serde_json::json;

use super::sdk;
use crate::error::{Blame, Error, Result};
use crate::text;

const LONGEST_NAME: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Rust,
    Python,
    C,
}

/// One game's starting points.
struct Templates {
    game: &'static str,
    /// Libraries all, so that only a Python strategy needs Python.
    house: &'static [&'static str],
    rounds: u32,
    rust: &'static str,
    python: &'static str,
    c: &'static str,
    c_support: &'static str,
    c_support_header: &'static str,
}

macro_rules! templates {
    ($game:literal, $house:expr, $rounds:literal) => {
        Templates {
            game: $game,
            house: &$house,
            rounds: $rounds,
            rust: include_str!(concat!(
                "../../../plugins/",
                $game,
                "/template/rust/src/lib.rs"
            )),
            python: include_str!(concat!(
                "../../../plugins/",
                $game,
                "/template/python/strategy.py"
            )),
            c: include_str!(concat!(
                "../../../plugins/",
                $game,
                "/template/c/strategy.c"
            )),
            c_support: include_str!(concat!(
                "../../../plugins/",
                $game,
                "/template/c/",
                $game,
                ".c"
            )),
            c_support_header: include_str!(concat!(
                "../../../plugins/",
                $game,
                "/template/c/",
                $game,
                ".h"
            )),
        }
    };
}

static TEMPLATES: [Templates; 2] = [
    templates!("tsuro", ["random", "second-s", "lookahead"], 10),
    templates!("melburnia", ["constant", "random"], 1),
];

/// Paths are within the project's folder.
pub struct Project {
    name: String,
    game: &'static str,
    files: Vec<(String, String)>,
    /// The file that its author edits.
    source: String,
    /// The file that plays.
    strategy: String,
    /// Run from outside the folder.
    build: Option<String>,
}

impl Project {
    pub fn new(name: &str, game: &str, language: Language) -> Result<Project> {
        check_name(name)?;
        let templates = TEMPLATES.iter().find(|it| it.game == game);
        let templates =
            templates.ok_or_else(|| Error::input(format!("{game} has no templates")))?;
        let mut project = Project {
            name: name.to_owned(),
            game: templates.game,
            files: Vec::new(),
            source: String::new(),
            strategy: String::new(),
            build: None,
        };
        match language {
            Language::Rust => project.add_rust(templates),
            Language::Python => project.add_python(templates),
            Language::C => project.add_c(templates),
        }
        project.add_league(templates);
        Ok(project)
    }

    fn add(&mut self, path: &str, text: &str) {
        self.files.push((path.to_owned(), text.to_owned()));
    }

    fn add_source(&mut self, path: &str, text: &str) {
        self.source = path.to_owned();
        self.add(path, text);
    }

    fn add_rust(&mut self, templates: &Templates) {
        let name = self.name.clone();
        let library = name.to_lowercase().replace('-', "_");
        let manifest = include_str!("templates/rust/Cargo.toml.in")
            .replace("@NAME@", &name)
            .replace("@CRATE@", &library);
        self.add_source("src/lib.rs", templates.rust);
        self.add("Cargo.toml", &manifest);
        self.add("Cargo.lock", sdk::LOCK_FILE);
        self.add(".gitignore", "/target\n");
        for (path, text) in sdk::sources() {
            self.add(&format!("xadmin/{path}"), &text);
        }
        self.strategy = format!("target/release/lib{library}.so");
        // The league names the library, so a target folder that the user has set must not move it.
        self.build = Some(format!(
            "cargo build --release --manifest-path {name}/Cargo.toml --target-dir {name}/target"
        ));
    }

    fn add_python(&mut self, templates: &Templates) {
        let file = format!("{}.py", self.name);
        self.add_source(&file, templates.python);
        self.strategy = file;
    }

    fn add_c(&mut self, templates: &Templates) {
        self.strategy = format!("lib{}.so", self.name);
        let makefile = include_str!("templates/c/Makefile.in").replace("@LIBRARY@", &self.strategy);
        self.add_source("strategy.c", templates.c);
        self.add(&format!("{}.c", self.game), templates.c_support);
        self.add(&format!("{}.h", self.game), templates.c_support_header);
        self.add("xadmin.h", sdk::C_HEADER);
        self.add("Makefile", &makefile);
        self.add(".gitignore", "*.so\n");
        self.build = Some(format!("make -C {}", self.name));
    }

    fn add_league(&mut self, templates: &Templates) {
        // No strategy's name has a space, so none is the same as a house player's.
        let house = |strategy| json!({"name": format!("house {strategy}"), "strategy": strategy});
        let mut players = vec![json!({"name": self.name, "strategy": self.strategy})];
        players.extend(templates.house.iter().map(house));
        let league = json!({
            "game": self.game,
            "format": "league",
            "rounds": templates.rounds,
            "players": players,
        });
        self.add("league.json", &format!("{league:#}\n"));
    }

    /// Makes its folder in the working directory: all of it, or nothing.
    pub fn write(&self) -> Result<()> {
        let folder = Path::new(&self.name);
        match fs::create_dir(folder) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Error::input(format!(
                "{} exists already, and is left as it is; choose another name",
                self.name
            ))),
            made => made.blame_input(format_args!("cannot make the folder {}", self.name)),
        }?;
        let write = |(path, text): &(String, String)| -> io::Result<()> {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)
        };
        let written = self.files.iter().try_for_each(write);
        if written.is_err() {
            let _ = fs::remove_dir_all(folder);
        }
        written.blame_machine(format_args!("cannot write in {}", self.name))
    }

    /// What to do next. Each indented line is a command.
    pub fn next_steps(&self) -> String {
        let Project {
            name,
            game,
            source,
            strategy,
            ..
        } = self;
        let build = self.build.iter().map(|command| format!("  {command}\n"));
        format!(
            "Your {game} strategy is {name}/{source}. Play it against the house:\n\n\
             {}  xadmin run {name}/league.json\n\n\
             When you have changed it, vet it:\n\n  \
             xadmin check {name}/{strategy} --game {game}",
            build.collect::<String>()
        )
    }
}

/// A name becomes a folder, a file, a crate and a word in commands, all without quoting.
fn check_name(name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let cause = if name.contains('/') {
        "it is a path; go to the folder that should hold it, and give only a name".to_owned()
    } else if let Some(other) = name.chars().find(|&c| !is_allowed(c)) {
        format!("it has {other:?}; use only A to Z, a to z, digits, - and _")
    } else if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        "it must start with a letter or a digit".to_owned()
    } else if name.len() > LONGEST_NAME {
        format!("it has more than {LONGEST_NAME} characters")
    } else {
        return Ok(());
    };
    let shown = text::clip(name, 80);
    Err(Error::input(format!(
        "{shown:?} cannot be a strategy's name: {cause}"
    )))
}
