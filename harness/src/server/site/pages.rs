//! The templates, and what all of them may use.

use axum::body::Bytes;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::json;

use super::SiteSetup;
use super::about::About;
use crate::error::{Blame, Result};
use crate::observer;
use crate::record::RankBy;
use crate::server::deadline::Deadline;
use crate::server::submissions::Server;

/// The ending `.html` turns escaping on.
const TEMPLATES: [(&str, &str); 9] = [
    ("base.html", include_str!("pages/base.html")),
    ("parts.html", include_str!("pages/parts.html")),
    ("lb.html", include_str!("pages/lb.html")),
    ("player.html", include_str!("pages/player.html")),
    ("rules.html", include_str!("pages/rules.html")),
    ("sign-in.html", include_str!("pages/sign-in.html")),
    ("team.html", include_str!("pages/team.html")),
    ("attempt.html", include_str!("pages/attempt.html")),
    ("refusal.html", include_str!("pages/refusal.html")),
];
const STYLE: &str = include_str!("pages/style.css");
const NO_SCRIPTS: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'";

pub struct Pages(Environment<'static>);

/// Clones share their bytes, so a cached page is cheap to send again.
#[derive(Clone)]
pub struct Page(Bytes);

impl Pages {
    pub fn new(server: &Server, about: &About, setup: &SiteSetup, is_open: bool) -> Result<Pages> {
        let (terms, schedule) = (&server.contest.terms, &server.contest.schedule);
        let (words, plan) = (server.course().words(), &terms.plan);
        let facts = server.course().facts(&plan.options);
        let contest = json!({
            "title": words.title.unwrap_or(&about.title),
            "summary": about.summary,
            "has_rules": about.rules.is_some(),
            "languages": about.languages(),
            "team": words.team,
            "facts": Vec::from_iter(facts),
            "seats": schedule.seats,
            "has_private": schedule.private.contains(&true),
            "has_points": plan.rules.has_scores(),
            "by_points": plan.rank_by == RankBy::Points,
            "limits": plan.limits,
            "deadline": terms.deadline.as_ref().map(|it| &it.text),
            "entry": terms.recipe.entry,
            "build": terms.recipe.build,
            "has_roster": server.has_roster(),
            "takes_uploads": is_open,
            "socket_port": setup.socket_port,
            "max_players": server.quotas.players,
            "upload_mb": server.quotas.upload_mb,
        });
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_global("style", [observer::STYLE, STYLE].concat());
        templates.add_global("contest", Value::from(Serde(&contest)));
        templates.add_filter("fixed", |it: f64, places: usize| format!("{it:.places$}"));
        // Adding 0.0 turns -0 into +0.
        templates.add_filter("signed", |it: f64| format!("{:+}", it.round() + 0.0));
        templates.add_filter("plain", |it: f64| it.to_string());
        templates.add_filter("thousands", thousands);
        templates.add_filter("sentence", sentence);
        let zone = terms.deadline.as_ref().and_then(Deadline::zone);
        let zone = zone.unwrap_or(TimeZone::UTC);
        templates.add_filter("local", move |time: &str| local(time, &zone));
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).blame_machine(name)?;
        }
        Ok(Pages(templates))
    }

    pub fn render(&self, name: &str, content: &impl Serialize) -> Result<Page> {
        let template = self.0.get_template(name);
        let page = template.and_then(|template| template.render(Serde(content)));
        Ok(Page(page.blame_machine(name)?.into()))
    }
}

impl Page {
    /// For a page with buttons, over which another site could lay its own.
    pub fn unframed(self) -> Response {
        ([(header::X_FRAME_OPTIONS, "DENY")], self).into_response()
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        (
            [(header::CONTENT_SECURITY_POLICY, NO_SCRIPTS)],
            Html(self.0),
        )
            .into_response()
    }
}

fn local(time: &str, zone: &TimeZone) -> String {
    let zoned = (time.parse::<Timestamp>()).map(|it| it.to_zoned_datetime(zone.clone()));
    zoned.map_or(time.to_owned(), |it| it.strftime("%F %R %Z").to_string())
}

fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Refusals are worded to follow `error: `.
fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
