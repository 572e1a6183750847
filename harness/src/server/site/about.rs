//! What the site tells of the game, and the templates that it offers.

use std::path::Path;

use axum::body::Bytes;
use xadmin_game::Options;

use super::markdown::Markdown;
use super::setup::SiteSetup;
use crate::author::project::{LEAGUE_FILE, Project, Terms};
use crate::error::Result;
use crate::game::Game;
use crate::loader::Setup;
use crate::server::archive::ZipBuilder;
use crate::server::submissions::Server;
use crate::{bundled, report, text};

const README: &str = "README.md";
const USUAL_NAME: &str = "player";

/// The text and the downloads of the page of rules.
pub struct About {
    pub title: String,
    /// The first paragraph of the rules, as HTML.
    pub summary: String,
    /// The rules, as HTML. This is empty for a game that has no README.
    pub rules: String,
    /// The options that every player is given.
    pub options: Options,
    pub templates: Vec<Template>,
}

/// A starter project, as a zip.
pub struct Template {
    pub language: String,
    pub zip: Bytes,
}

impl About {
    pub fn new(server: &Server, setup: &SiteSetup) -> Result<About> {
        let stage = server.engine.stage();
        let schedule = &server.contest.schedule;
        let mut game = stage.game().clone();
        let options = Setup::new(&game, &schedule.variants[0], 0).options;
        game.rules = stage.game_and_house.public_rules.clone();

        let source = match &setup.about {
            Some(file) => text::read_file(file)?,
            None => readme(&game)?,
        };
        let markdown = Markdown::parse(&source);

        let entry = server.contest.terms.recipe.entry.as_deref();
        let script = entry.and_then(|entry| entry.strip_suffix(".py"));
        let terms = Terms {
            options: schedule.public_variants[0].clone(),
            seats: schedule.seats,
            limits: Some(server.contest.terms.plan.limits),
        };
        let mut templates = Vec::new();
        for &language in &setup.templates {
            let named = |name| Project::strategy(name, &game, language, &terms);
            match named(script.unwrap_or(USUAL_NAME)).or_else(|_| named("mine")) {
                Ok(project) => templates.push(Template {
                    language: format!("{language:?}"),
                    zip: zip(project, &game)?.into(),
                }),
                Err(error) => {
                    report::note(&format!("the site has no {language:?} template: {error}"))
                }
            }
        }
        Ok(About {
            title: markdown.title().unwrap_or(game.name().to_owned()),
            summary: markdown.first_paragraph(),
            rules: markdown.html(),
            options,
            templates,
        })
    }
}

/// Returns the game's README, which is empty if it has none.
fn readme(game: &Game) -> Result<String> {
    if let Some(name) = game.home.bundled {
        let files = bundled::files(name);
        let found = files.iter().find(|(path, _)| *path == Path::new(README));
        return found.map_or(Ok(String::new()), |(_, bytes)| text::read(*bytes, README));
    }
    match game.home.folder.as_ref().map(|folder| folder.join(README)) {
        Some(path) if path.is_file() => text::read_file(&path),
        _ => Ok(String::new()),
    }
}

fn zip(project: Project, game: &Game) -> Result<Vec<u8>> {
    let mut files = project.into_files();
    if game.home.bundled.is_none() {
        // The league names the game by its path on this machine.
        files.remove(Path::new(LEAGUE_FILE));
    }
    let mut archive = ZipBuilder::new();
    for (path, bytes) in files {
        archive.add(&Path::new(USUAL_NAME).join(path), &bytes, false)?;
    }
    archive.finish()
}
