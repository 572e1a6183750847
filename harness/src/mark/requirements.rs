//! What an assignment asks of every hand-in: the files that its parts run, and how they are built.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::assignment::Assignment;
use super::overrides::Override;
use super::part::Part;
use crate::class::{HandIn, has_extension};
use crate::game::Game;
use crate::loader::recipe_for;
use crate::source::{Recipe, Snapshot};

/// An argument with one of these extensions is a file of the hand-in.
const SOURCES: &str = "py js mjs ts rkt rb jar java sh pl php lua";
/// The flags after which shells and interpreters take code, and not a file.
const INLINE_FLAGS: [&str; 4] = ["-c", "-ec", "-lc", "-e"];
/// The flags that name a file which the program is to write.
const OUTPUT_FLAGS: [&str; 3] = ["-o", "--out", "--output"];

/// The assignment, with the copies of its games and its overlay.
pub struct Requirements<'a> {
    pub assignment: &'a Assignment,
    /// The game of each part that has one, by the part's name.
    pub games: BTreeMap<&'a str, Game>,
    pub overlay: Option<Arc<Snapshot>>,
}

impl Requirements<'_> {
    /// Returns what staff have changed for this hand-in.
    pub fn changes_for(&self, hand_in: &HandIn) -> Override {
        let mut students = hand_in.students.iter();
        let changes = students.find_map(|student| self.assignment.overrides.get(&student.id));
        changes.cloned().unwrap_or_default()
    }

    /// Returns how to open a hand-in for all the parts together, since it has one top and one
    /// build.
    pub fn recipe(&self, changes: &Override) -> Recipe {
        let build = changes.build.as_ref().or(self.assignment.build.as_ref());
        let mut recipe = Recipe {
            build: build.filter(|command| !command.trim().is_empty()).cloned(),
            overlay: self.overlay.clone(),
            ..Recipe::default()
        };
        for part in &self.assignment.parts {
            let command = changes.command(part);
            recipe
                .files
                .extend(files_named(command).map(|place| command[place].clone()));
            let inline = (0..command.len()).filter(|&place| is_inline_code(command, place));
            recipe
                .scripts
                .extend(inline.map(|place| command[place].clone()));
            if part.games().is_some() {
                let player = self.player(part, changes);
                recipe.players.extend(player.players);
                recipe.kit = recipe.kit.or(player.kit);
            }
        }
        recipe
    }

    /// Returns how to find the player of one part.
    pub fn player(&self, part: &Part, changes: &Override) -> Recipe {
        match self.games.get(&*part.name) {
            Some(game) => recipe_for(game, changes.entry(part), None),
            None => Recipe::of_player(changes.entry(part), None),
        }
    }

    /// Returns the games that have a kit, each once. A tested program may share code with a
    /// player, and so gets their kits too.
    pub fn games_with_kits(&self) -> Vec<&Game> {
        let mut games: Vec<&Game> = Vec::new();
        for game in self.games.values().filter(|game| game.kit().is_some()) {
            if games.iter().all(|known| known.name() != game.name()) {
                games.push(game);
            }
        }
        games
    }
}

/// Returns the places of the words of a command that name files of the hand-in.
pub fn files_named(command: &[String]) -> impl Iterator<Item = usize> {
    (0..command.len()).filter(|&place| names_a_file(command, place))
}

fn names_a_file(command: &[String], place: usize) -> bool {
    let word = &command[place];
    if word.starts_with(['/', '-']) {
        return false;
    }
    if place == 0 {
        return word.contains('/');
    }
    // The arguments of `python3` or `.venv/bin/python` name files, and those of the student's own
    // program are its own affair.
    let is_interpreter = !command[0].contains('/') || command[0].contains("/bin/");
    // Code that is given inline, a class path and a pattern may all end as a file's name does.
    let is_one_path = !is_inline_code(command, place) && !word.contains([':', '*']);
    let is_output = OUTPUT_FLAGS.contains(&&*command[place - 1]);
    is_interpreter && is_one_path && !is_output && has_extension(word.as_ref(), SOURCES)
}

fn is_inline_code(command: &[String], place: usize) -> bool {
    place > 0 && INLINE_FLAGS.contains(&&*command[place - 1]) && command[place].contains(' ')
}
