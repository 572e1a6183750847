//! The public pages, each also as JSON. Links are relative, so a proxy may mount them anywhere.

mod player;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::json;
use xadmin_rules::melburnia::Melburnia;
use xadmin_rules::{Format, Options, Rulebook};

use super::course::{Course, Revision};
use super::log;
use super::standings::Standings;
use super::store::Store;
use crate::error::{Blame, Result};
use crate::record::{self, Conclusion, Entrant, Event, GameRecord, Header, Limits, Plan};
use crate::report::page;
use crate::server::http::{Request, Response};
use crate::sync::lock;
use crate::tournament::stats::Tally;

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
        templates.add_global("style", [page::STYLE, STYLE].concat());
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
            ("/replay.html" | "/replay.json" | "/replay.jsonl", Some(id)) => self.replay(id, form),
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

    fn replay(&self, id: i64, form: &str) -> Result<Option<Response>> {
        let store = lock(&self.store);
        let Some(replay) = store.replay(id)? else {
            return Ok(None);
        };
        let mut game = replay.record;
        // Real names can be alike, and would need quoting in the command that the page shows.
        let role = |&id: &usize| {
            if id == replay.player as usize {
                "me"
            } else {
                "opponent"
            }
        };
        let roles = game.players.iter().map(role).map(str::to_owned).collect();
        let names = game.players.iter().map(|&id| store.player_name(id));
        let names = names.collect::<Result<Vec<_>>>()?;
        drop(store);
        game.players = vec![0, 1];
        Ok(Some(match form {
            "json" => json_of(&json!({"names": names, "game": game}))?,
            "jsonl" => record_of(plan_for(roles), game)?,
            _ => Response::html(page::public_game(&plan_for(names), &game, "lb.html")?),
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

/// A record of one game, with which a fault's author can reproduce it through `xadmin replay`.
fn record_of(config: Plan, game: GameRecord) -> Result<Response> {
    let mut tally = Tally::new(config.players.len());
    tally.add(&game.players, &game.outcome);
    let names: Vec<_> = config.players.iter().map(|it| &*it.name).collect();
    let end = Event::End(Conclusion::Standings(tally.standings(&names)));
    let start = Event::Start(Header {
        version: record::VERSION,
        hashes: vec![String::new(); config.players.len()],
        config,
        folder: String::new(),
        games: Some(1),
        shard: None,
    });
    let events = [start, Event::Game(GameRecord { number: 1, ..game }), end];
    let lines: Result<String> = events.iter().map(Event::line).collect();
    Ok(Response::json(lines?))
}

/// As much of a configuration as the viewer needs to show one game. The seed is not the server's.
fn plan_for(names: Vec<String>) -> Plan {
    let entrant = |name| Entrant {
        name,
        strategy: String::new(),
    };
    Plan {
        game: Melburnia.name().to_owned(),
        format: Format::League,
        rounds: 1,
        max_games: None,
        seed: 0,
        options: Options::new(),
        limits: Limits::default(),
        players: names.into_iter().map(entrant).collect(),
    }
}

fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}
