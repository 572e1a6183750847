//! The templates, and what all of them may use.

use std::sync::Arc;

use axum::body::Bytes;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::json;

use super::about::About;
use super::setup::SiteSetup;
use crate::error::{Blame, Result};
use crate::observer;
use crate::record::RankBy;
use crate::server::submissions::Server;

/// Each template, by its name. The ending `.html` turns escaping on.
const TEMPLATES: [(&str, &str); 11] = [
    ("base.html", include_str!("pages/base.html")),
    ("parts.html", include_str!("pages/parts.html")),
    ("lb.html", include_str!("pages/lb.html")),
    ("player.html", include_str!("pages/player.html")),
    ("rules.html", include_str!("pages/rules.html")),
    ("sign-in.html", include_str!("pages/sign-in.html")),
    ("team.html", include_str!("pages/team.html")),
    ("games.html", include_str!("pages/games.html")),
    ("staff.html", include_str!("pages/staff.html")),
    ("attempt.html", include_str!("pages/attempt.html")),
    ("refusal.html", include_str!("pages/refusal.html")),
];
const STYLE: &str = include_str!("pages/style.css");
const NO_SCRIPTS: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'";

/// The templates, ready to be filled in.
pub struct Pages(Environment<'static>);

/// Clones share their bytes, so a cached page is cheap to send again.
#[derive(Clone)]
pub struct RenderedPage(Bytes);

impl Pages {
    pub fn new(
        server: &Arc<Server>,
        about: &About,
        setup: &SiteSetup,
        takes_uploads: bool,
    ) -> Result<Pages> {
        let terms = &server.contest.terms;
        let schedule = &server.contest.schedule;
        let plan = &terms.plan;
        let words = server.course().words();
        let facts: Vec<_> = server.course().facts(&plan.options).into_iter().collect();
        let languages: Vec<_> = about
            .templates
            .iter()
            .map(|template| &template.language)
            .collect();
        let contest = json!({
            "title": words.title.unwrap_or(&about.title),
            "summary": about.summary,
            "languages": languages,
            "team": words.team,
            "facts": facts,
            "seats": schedule.seats,
            "has_private": schedule.private.contains(&true),
            "has_points": plan.rules.has_scores(),
            "by_points": plan.rank_by == RankBy::Points,
            "limits": plan.limits,
        "clock": plan.limits.describe_time(),
            "entry": terms.recipe.entry,
            "build": terms.recipe.build,
            "has_roster": server.has_roster(),
            "takes_uploads": takes_uploads,
            "socket_port": setup.socket_port,
            "max_players": server.quotas.players,
            "upload_mb": server.quotas.upload_mb,
        });
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_global("style", [observer::STYLE, STYLE].concat());
        templates.add_global("contest", Value::from(Serde(&contest)));
        templates.add_filter("fixed", |number: f64, places: usize| {
            format!("{number:.places$}")
        });
        // Adding 0.0 turns -0 into +0.
        templates.add_filter("signed", |number: f64| {
            format!("{:+}", number.round() + 0.0)
        });
        templates.add_filter("plain", |number: f64| number.to_string());
        templates.add_filter("thousands", thousands);
        templates.add_filter("sentence", sentence);
        // Staff may move the deadline, and with it the zone, at any time.
        let register = {
            let server = server.clone();
            move || server.contest.register()
        };
        let zone = register.clone();
        templates.add_filter("local", move |time: &str| local(time, &zone().zone()));
        templates.add_function("usual_deadline", move || {
            register()
                .deadline
                .as_ref()
                .map(|deadline| deadline.text.clone())
        });
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).blame_machine(name)?;
        }
        Ok(Pages(templates))
    }

    pub fn render(&self, name: &str, content: &impl Serialize) -> Result<RenderedPage> {
        let template = self.0.get_template(name);
        let page = template.and_then(|template| template.render(Serde(content)));
        Ok(RenderedPage(page.blame_machine(name)?.into()))
    }
}

impl RenderedPage {
    /// Forbids frames, for a page with buttons over which another site could lay its own.
    pub fn unframed(self) -> Response {
        ([(header::X_FRAME_OPTIONS, "DENY")], self).into_response()
    }
}

impl IntoResponse for RenderedPage {
    fn into_response(self) -> Response {
        (
            [(header::CONTENT_SECURITY_POLICY, NO_SCRIPTS)],
            Html(self.0),
        )
            .into_response()
    }
}

/// Returns a timestamp as people in this zone would write it.
fn local(time: &str, zone: &TimeZone) -> String {
    match time.parse::<Timestamp>() {
        Ok(time) => time
            .to_zoned_datetime(zone.clone())
            .strftime("%F %R %Z")
            .to_string(),
        Err(_) => time.to_owned(),
    }
}

fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Gives words a capital letter, since refusals are worded to follow `error: `.
fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
