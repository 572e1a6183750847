//! The public pages, each also as JSON. Links are relative, so a proxy may mount them anywhere.

mod player;
mod replay;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use super::course::{Course, Revision};
use super::log;
use super::standings::Standings;
use super::store::Store;
use crate::error::{Blame, Result};
use crate::http::{Request, Response};
use crate::observer;
use crate::sync::lock;
use replay::Shown;

/// The ending `.html` turns escaping on.
const TEMPLATES: [(&str, &str); 4] = [
    ("base.html", include_str!("base.html")),
    ("parts.html", include_str!("parts.html")),
    ("lb.html", include_str!("lb.html")),
    ("player.html", include_str!("player.html")),
];
const STYLE: &str = include_str!("style.css");
const NO_SCRIPTS: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// While only games change, standings last this long, or this many times what they took to make.
const FRESH: Duration = Duration::from_secs(1);
const FRESH_PER_COST: u32 = 10;

pub struct Site {
    course: Arc<Course>,
    /// A connection of its own, so that readers never hold up the league.
    store: Mutex<Store>,
    templates: Environment<'static>,
    board: Mutex<Option<Arc<Board>>>,
}

/// The leaderboard at one moment.
struct Board {
    revision: Revision,
    closed: bool,
    fresh_until: Instant,
    standings: Standings,
    html: Response,
    json: Response,
}

#[derive(Serialize)]
struct Leaderboard<'a> {
    rules: &'static str,
    rounds: u32,
    deadline: Option<String>,
    closed: bool,
    r#final: bool,
    #[serde(flatten)]
    standings: &'a Standings,
}

impl Site {
    pub fn new(course: Arc<Course>, store: Store) -> Result<Site> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_global("style", [observer::STYLE, STYLE].concat());
        templates.add_global(
            "deadline_text",
            course.terms.deadline.clone().map(|it| it.text),
        );
        templates.add_filter("fixed", |it: f64, places: usize| format!("{it:.places$}"));
        // Adding 0.0 turns -0 into +0.
        templates.add_filter("signed", |it: f64| format!("{:+}", it.round() + 0.0));
        templates.add_filter("thousands", thousands);
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).blame_machine(name)?;
        }
        Ok(Site {
            course,
            store: Mutex::new(store),
            templates,
            board: Mutex::default(),
        })
    }

    pub fn answer(&self, request: &Request) -> Response {
        match self.route(request) {
            Ok(Some(response)) => response,
            Ok(None) => Response::status(404, "There is no such page. Was the player deleted?"),
            Err(error) => {
                log(&format!("cannot make a page: {error}"));
                Response::status(500, "The server could not make this page.")
            }
        }
    }

    fn route(&self, request: &Request) -> Result<Option<Response>> {
        let id = request.parameter("id").and_then(|id| id.parse().ok());
        let form = request.path.rsplit('.').next().unwrap_or_default();
        match (request.path.as_str(), id) {
            ("/" | "/lb.html", _) => Ok(Some(self.board()?.html.clone())),
            ("/lb.json", _) => Ok(Some(self.board()?.json.clone())),
            ("/player.html" | "/player.json", Some(id)) => self.player(id, form == "json"),
            ("/replay.html" | "/replay.json" | "/replay.jsonl", Some(id)) => {
                let shown = Shown::load(&lock(&self.store), id)?;
                let answer = |shown: Shown| match form {
                    "json" => json_of(&shown),
                    "jsonl" => shown.record().map(Response::json),
                    _ => shown.page().map(Response::html),
                };
                shown.map(answer).transpose()
            }
            _ => Ok(Some(Response::not_found())),
        }
    }

    /// It always shows every `ADD` and `DEL` that was acknowledged before it was asked for.
    fn board(&self) -> Result<Arc<Board>> {
        let wanted = self.course.read(|_, revision| revision);
        let closed = self.course.terms.closed(Timestamp::now()).is_some();
        let mut cached = lock(&self.board);
        if let Some(board) = &*cached
            && board.closed == closed
            && board.revision.players >= wanted.players
            && (board.revision.games >= wanted.games || Instant::now() < board.fresh_until)
        {
            return Ok(board.clone());
        }
        Ok(cached.insert(Arc::new(self.make_board(closed)?)).clone())
    }

    fn make_board(&self, closed: bool) -> Result<Board> {
        let started = Instant::now();
        let (snapshot, revision) = (self.course).read(|league, at| (league.snapshot(), at));
        let standings = Standings::of(&snapshot);
        let terms = &self.course.terms;
        let leaderboard = Leaderboard {
            rules: terms.rules.name(),
            rounds: terms.rounds,
            deadline: terms.deadline.as_ref().map(|it| it.at.to_string()),
            closed,
            r#final: closed && standings.played == standings.scheduled,
            standings: &standings,
        };
        Ok(Board {
            html: self.render("lb.html", &leaderboard)?,
            json: json_of(&leaderboard)?,
            revision,
            closed,
            fresh_until: Instant::now() + FRESH.max(FRESH_PER_COST * started.elapsed()),
            standings,
        })
    }

    fn player(&self, id: i64, as_json: bool) -> Result<Option<Response>> {
        let board = self.board()?;
        let mut standings = board.standings.standings.iter();
        let Some(standing) = standings.find(|it| i64::from(it.id) == id) else {
            return Ok(None);
        };
        let grid = (self.course).read(|league, _| player::grid(league, standing.id));
        let page = player::Page::new(standing, grid, &lock(&self.store))?;
        Ok(Some(match as_json {
            true => json_of(&page)?,
            false => self.render("player.html", &page)?,
        }))
    }

    fn render(&self, name: &str, content: &impl Serialize) -> Result<Response> {
        let template = self.templates.get_template(name);
        let page = template.and_then(|template| template.render(Serde(content)));
        let page = Response::html(page.blame_machine(name)?);
        Ok(page.with_header("content-security-policy", NO_SCRIPTS))
    }
}

fn json_of(content: &impl Serialize) -> Result<Response> {
    let text = serde_json::to_string(content).blame_machine("cannot write JSON")?;
    Ok(Response::json(text))
}

fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}
