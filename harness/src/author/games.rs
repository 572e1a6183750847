//! Every game that can be named.

use std::path::Path;

use serde::Serialize;

use crate::loader::Games;
use crate::report::{Align, Grid};
use crate::{bundled, text};

const SHOWN_CHARACTERS: usize = 90;

/// What `xadmin game list` shows.
#[derive(Debug, Serialize)]
pub struct GameList {
    pub games: Vec<AvailableGame>,
}

/// One game of the list.
#[derive(Debug, Serialize)]
pub struct AvailableGame {
    pub name: String,
    /// `bundled`, or the path of its rules.
    pub origin: String,
    /// The first sentence of its README.
    pub about: String,
}

impl GameList {
    /// Lists the games in the order of the search. A game whose name leads to another is left out.
    pub fn gather(games: Games) -> GameList {
        let mut found = games.in_plugins_folders();
        found.retain(|file| crate::game::rulebook(&file.name).is_none());
        let on_disk = found.into_iter().map(|file| {
            let readme = file
                .folder
                .iter()
                .flat_map(|folder| text::read_file(&folder.join("README.md")));
            AvailableGame {
                about: about(&readme.collect::<String>()),
                name: file.name,
                origin: file.shown.display().to_string(),
            }
        });
        let built_in = bundled::games().map(|name| {
            let readme = bundled::PLUGINS.get_file(Path::new(name).join("README.md"));
            AvailableGame {
                name: name.to_owned(),
                origin: "bundled".to_owned(),
                about: about(
                    readme
                        .and_then(|file| file.contents_utf8())
                        .unwrap_or_default(),
                ),
            }
        });
        let mut games: Vec<AvailableGame> = Vec::new();
        for game in on_disk.chain(built_in) {
            if games.iter().all(|earlier| earlier.name != game.name) {
                games.push(game);
            }
        }
        GameList { games }
    }

    pub fn table(&self) -> String {
        let mut grid = Grid::new(["Name", "Origin", "About"].map(|heading| (heading, Align::Left)));
        for game in &self.games {
            grid.row([
                &game.name,
                &game.origin,
                &text::clip(&game.about, SHOWN_CHARACTERS),
            ]);
        }
        grid.render()
    }
}

fn about(readme: &str) -> String {
    let lines = readme.lines().map(str::trim);
    let prose = lines.skip_while(|line| line.is_empty() || line.starts_with('#'));
    let paragraph = prose
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let sentence = paragraph.split_inclusive(". ").next().unwrap_or_default();
    sentence.trim_end().to_owned()
}
