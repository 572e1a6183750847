//! What the site tells of the game, and the template that it offers.

use std::path::Path;

use axum::body::Bytes;
use axum::http::header;
use axum::response::IntoResponse;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use serde_json::json;

use super::{Reply, SiteSetup, Visit};
use crate::author::project::Project;
use crate::error::Result;
use crate::game::Game;
use crate::server::archive::Archive;
use crate::server::refusal::Cause;
use crate::server::submissions::Server;
use crate::{bundled, report, text};

const README: &str = "README.md";
const USUAL_NAME: &str = "player";

pub struct About {
    pub title: String,
    /// The first paragraph of the rules. Both are HTML.
    pub summary: String,
    pub rules: Option<String>,
    /// Each with the name of its language.
    templates: Vec<(String, Bytes)>,
}

impl About {
    pub fn new(server: &Server, setup: &SiteSetup) -> Result<About> {
        let (stage, recipe) = (server.engine.stage(), &server.contest.terms.recipe);
        let mut public = stage.game().clone();
        public.rules = stage.cast.public_rules.clone();
        let game = &public;
        let markdown = setup
            .about
            .as_deref()
            .map(text::read_file)
            .or_else(|| readme(game));
        let markdown = markdown.transpose()?;
        let events = harmless(markdown.as_deref().unwrap_or_default());
        let heading = (events.iter())
            .take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))))
            .filter(|_| matches!(events[0], Event::Start(Tag::Heading { .. })));
        let title = String::from_iter(heading.filter_map(|it| match it {
            Event::Text(words) | Event::Code(words) => Some(&**words),
            _ => None,
        }));
        let paragraph = (events.iter())
            .skip_while(|it| !matches!(it, Event::Start(Tag::Paragraph)))
            .skip(1)
            .take_while(|it| !matches!(it, Event::End(TagEnd::Paragraph)));

        let script = recipe
            .entry
            .as_deref()
            .and_then(|it| it.strip_suffix(".py"));
        let mut templates = Vec::new();
        for &language in &setup.templates {
            let label = format!("{language:?}");
            let named = |name| Project::strategy(name, game, language);
            match named(script.unwrap_or(USUAL_NAME)).or_else(|_| named("mine")) {
                Ok(project) => templates.push((label, zip(project, game)?.into())),
                Err(error) => report::note(&format!("the site has no {label} template: {error}")),
            }
        }
        Ok(About {
            title: if title.is_empty() {
                game.name()
            } else {
                &title
            }
            .to_owned(),
            summary: to_html(paragraph),
            rules: markdown.is_some().then(|| to_html(events.iter())),
            templates,
        })
    }

    pub fn languages(&self) -> Vec<&str> {
        self.templates.iter().map(|it| &*it.0).collect()
    }
}

pub fn rules(visit: &Visit) -> Reply {
    let absent = || Cause::Absent.because("There is no such page.");
    let rules = visit.site.about.rules.as_ref().ok_or_else(absent)?;
    let page = (visit.site.pages).render("rules.html", &json!({"rules": rules}))?;
    Ok(page.into_response())
}

pub fn template(visit: &Visit) -> Reply {
    let wanted = visit.parameter("language");
    let mut templates = visit.site.about.templates.iter();
    let found = templates.find(|it| wanted.is_none_or(|name| it.0.eq_ignore_ascii_case(name)));
    let absent = || Cause::Absent.because("There is no template in that language.");
    let (_, bytes) = found.ok_or_else(absent)?;
    Ok(([(header::CONTENT_TYPE, "application/zip")], bytes.clone()).into_response())
}

fn readme(game: &Game) -> Option<Result<String>> {
    if let Some(name) = game.home.bundled {
        let files = bundled::files(name);
        let (_, bytes) = files.iter().find(|it| it.0 == Path::new(README))?;
        return Some(text::read(*bytes, README));
    }
    let path = game.home.folder.as_ref()?.join(README);
    path.is_file().then(|| text::read_file(&path))
}

/// Markdown in which HTML is text, and only links to other sites are links.
fn harmless(markdown: &str) -> Vec<Event<'_>> {
    let mut is_linking = false;
    let keep = |event| match event {
        Event::Html(words) | Event::InlineHtml(words) if words.starts_with("<!--") => None,
        Event::Html(words) | Event::InlineHtml(words) => Some(Event::Text(words)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            let schemes = ["https://", "http://", "mailto:"];
            is_linking = schemes.iter().any(|it| dest_url.starts_with(it));
            is_linking.then_some(event)
        }
        Event::End(TagEnd::Link) => is_linking.then_some(event),
        event => Some(event),
    };
    (Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(keep)).collect()
}

fn to_html<'a>(events: impl Iterator<Item = &'a Event<'a>>) -> String {
    let mut page = String::new();
    html::push_html(&mut page, events.cloned());
    page
}

fn zip(project: Project, game: &Game) -> Result<Vec<u8>> {
    let mut files = project.into_files();
    if game.home.bundled.is_none() {
        // It names the game by its path on this machine.
        files.remove(Path::new("league.json"));
    }
    let mut archive = Archive::new();
    for (path, bytes) in files {
        archive.add(&Path::new(USUAL_NAME).join(path), &bytes, false)?;
    }
    archive.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_makes_no_markup_of_its_own_and_no_link_that_leads_nowhere() {
        let markdown = "<b>x</b> [a](../a.md) [b](javascript:b) ![c](c.png) [d](https://d.example)";
        assert_eq!(
            to_html(harmless(markdown).iter()),
            "<p>&lt;b&gt;x&lt;/b&gt; a b c <a href=\"https://d.example\">d</a></p>\n"
        );
    }
}
