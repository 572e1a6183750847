//! Reads a tournament's configuration, and finds its strategies.

mod node;
mod parse;

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::loader::{Finder, Remark, Search, Strategy};
use crate::record::Plan;
use crate::text;

#[derive(Debug)]
pub struct Config {
    pub plan: Plan,
    /// What errors call the file.
    origin: String,
    /// For each player, the lines of its name and its strategy.
    lines: Vec<[usize; 2]>,
}

/// Every player's strategy, and what the user should know about how they were found.
pub struct Entrants {
    pub strategies: Vec<Arc<Strategy>>,
    pub notes: Vec<String>,
}

impl Config {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Config> {
        if path == "-" {
            return Config::parse(&text::read(io::stdin().lock(), "<stdin>")?, "<stdin>");
        }
        Config::parse(&text::read_file(path)?, &path.display().to_string())
    }

    pub fn parse(json: &str, origin: &str) -> Result<Config> {
        let source = node::Source::new(origin, json);
        let (plan, lines) = parse::plan(source.root()?)?;
        Ok(Config {
            plan,
            origin: origin.to_owned(),
            lines,
        })
    }

    /// A configuration that a command made from its arguments, whose errors name no file or line.
    pub fn from_arguments(json: &serde_json::Value) -> Result<Config> {
        Config::parse(&json.to_string(), "")
    }

    /// Refuses with every strategy that is missing and every name that is used twice.
    pub fn entrants(&self, search: &Search) -> Result<Entrants> {
        let mut problems = self.repeated_names();
        let mut finder = Finder::new(search, &self.plan.game);
        let (mut strategies, mut remarks) = (Vec::new(), Vec::new());
        for (player, &[_, line]) in self.plan.players.iter().zip(&self.lines) {
            if player.strategy.is_empty() {
                problems.push((
                    line,
                    format!("player {:?} has no \"strategy\"", player.name),
                ));
                continue;
            }
            match finder.find(&player.strategy) {
                Ok(found) => {
                    strategies.push(found.strategy);
                    remarks.extend(found.remarks);
                }
                Err(cause) => problems.push((line, format!("player {:?}: {cause}", player.name))),
            }
        }
        self.refuse(problems)?;
        Ok(Entrants {
            strategies,
            notes: Remark::notes(remarks),
        })
    }

    /// For a tournament whose players are remote, and so have no strategies here.
    pub fn check_names(&self) -> Result<()> {
        self.refuse(self.repeated_names())
    }

    fn repeated_names(&self) -> Vec<(usize, String)> {
        let mut first_lines = HashMap::new();
        let mut problems = Vec::new();
        for (player, &[line, _]) in self.plan.players.iter().zip(&self.lines) {
            match first_lines.get(&player.name) {
                Some(first) => problems.push((
                    line,
                    format!(
                        "the name {:?} is used twice, first on line {first}",
                        player.name
                    ),
                )),
                None => drop(first_lines.insert(&player.name, line)),
            }
        }
        problems
    }

    fn refuse(&self, mut problems: Vec<(usize, String)>) -> Result<()> {
        problems.sort_by_key(|&(line, _)| line);
        let lines: Vec<_> = problems
            .iter()
            .map(|(line, cause)| node::located(&self.origin, *line, cause))
            .collect();
        match &lines[..] {
            [] => Ok(()),
            [only] => Err(Error::input(only)),
            _ => Err(Error::input(format!(
                "{} problems, so no game was played:\n{}",
                lines.len(),
                lines.join("\n")
            ))),
        }
    }
}
