//! Serves the observer on loopback, for a running tournament or for a record.

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Query, Request};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use serde_json::Value;
use xadmin_game::Rulebook;

use super::stored_games::StoredGames;
use super::{Detail, Drawer, TournamentSoFar};
use crate::error::{Blame, Error, Result};
use crate::game::{Game, Rules};
use crate::http;
use crate::record::{Event, Reader, Sink};
use crate::report;
use crate::sync::lock;

const LISTED_GAMES: usize = 100;
/// How long a page may be silent before it is taken to be closed.
const PATIENCE: Duration = Duration::from_secs(3);

/// The server of a page that follows a tournament.
#[derive(Clone)]
pub struct Observer {
    state: Arc<Mutex<State>>,
    drawer: Arc<Drawer>,
    /// The name of the game, if it is compiled in.
    compiled: Option<&'static str>,
}

/// A request's parameters, in the order sent.
struct QueryFields(Vec<(String, String)>);

struct State {
    summary: Option<TournamentSoFar>,
    games: StoredGames,
    events: u64,
    /// The record that is served, for as long as it may grow.
    record: Option<Reader>,
    /// No more events will come, though the tournament may be unfinished.
    stopped: bool,
    /// When a page last asked for news.
    followed: Option<Instant>,
}

impl Observer {
    /// Returns an observer for a tournament that is about to start. Its events come through
    /// [`Sink`].
    pub fn live(game: &Game) -> Result<Observer> {
        let file =
            tempfile::tempfile().blame_machine("cannot make a temporary file for --watch")?;
        let state = State::new(StoredGames::new(file, None));
        Ok(Observer::new(&game.rules, Ok(game.clone()), state))
    }

    /// Returns an observer for a record, which may still be growing.
    pub fn of_record(path: &Path, reader: Reader, game: Result<Game>) -> Result<Observer> {
        if !path.is_file() {
            return Err(Error::input(format!(
                "{} must be a regular file to be served",
                path.display()
            )));
        }
        let file = File::open(path).blame_input(format_args!("cannot read {}", path.display()))?;
        let rules = reader.header.config.rules.clone();
        let mut state = State::new(StoredGames::new(file, Some(path)));
        state.summary = Some(TournamentSoFar::new(reader.header.clone()));
        state.record = Some(reader);
        state.read_on()?;
        Ok(Observer::new(&rules, game, state))
    }

    fn new(rules: &Rules, game: Result<Game>, state: State) -> Observer {
        Observer {
            state: Arc::new(Mutex::new(state)),
            drawer: Arc::new(Drawer::new(game)),
            compiled: rules.rulebook().map(Rulebook::name),
        }
    }

    /// Serves until the process ends. Port 0 is any free one.
    pub fn serve(&self, port: u16) -> Result<SocketAddr> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .blame_input(format_args!("cannot listen on port {port}"))?;
        let address = listener.local_addr().blame_machine("cannot listen")?;
        http::serve(listener, self.routes())?;
        Ok(address)
    }

    /// Whether a page has asked for news lately. One that has seen the end asks no more.
    pub fn is_followed(&self) -> bool {
        let followed = lock(&self.state).followed;
        followed.is_some_and(|asked| asked.elapsed() < PATIENCE)
    }

    fn routes(&self) -> Router {
        let page =
            self.route(|watched, _| Html(super::live(watched.compiled, watched.overview(None))));
        let overview =
            self.route(|watched, asked| json(Ok(watched.overview(asked.numbers("after").next()))));
        let game = self.route(|watched, asked| match asked.numbers("number").next() {
            Some(number) => json(watched.playback(number)),
            None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
        });
        Router::new()
            .route("/", page)
            .route("/overview.json", overview)
            .route(
                "/games.json",
                self.route(|watched, asked| json(watched.listing(asked))),
            )
            .route("/game.json", game)
            .layer(middleware::from_fn(require_loopback))
    }

    fn route<T: IntoResponse + 'static>(
        &self,
        answer: fn(&Observer, &QueryFields) -> T,
    ) -> MethodRouter {
        let observer = self.clone();
        get(move |Query(query)| http::blocking(move || answer(&observer, &QueryFields(query))))
    }

    /// Returns the overview, or null if nothing has happened since the page saw this many events.
    fn overview(&self, seen: Option<u64>) -> Value {
        let mut state = lock(&self.state);
        state.followed = Some(Instant::now());
        if let Err(error) = state.read_on() {
            report::note(&format!("the page follows the record no further: {error}"));
            state.stopped = true;
            state.events += 1;
        }
        let events = state.events;
        let stopped = state.stopped;
        let is_record = state.record.is_some();
        let Some(summary) = state
            .summary
            .as_ref()
            .filter(|_| seen != Some(events))
            .cloned()
        else {
            return Value::Null;
        };
        // Ratings take a while, and the tournament must not wait for them.
        drop(state);
        let mut overview = summary.to_json(&[]);
        overview["events"] = events.into();
        overview["stopped"] = stopped.into();
        overview["isRecord"] = is_record.into();
        overview
    }

    fn listing(&self, asked: &QueryFields) -> Result<Value> {
        let players: Vec<_> = asked
            .numbers("player")
            .map(|number| number as usize)
            .collect();
        let only_lost = asked.0.iter().any(|(key, _)| key == "lost");
        let before = asked.numbers("before").next();
        let games = lock(&self.state)
            .games
            .latest(LISTED_GAMES, |number, places| {
                number < before.unwrap_or(u64::MAX)
                    && places.has_all(&players)
                    && (!only_lost || places.is_loss(&players))
            });
        let games = games.blame_machine("cannot read the games")?;
        Ok(games.iter().map(super::listing).collect())
    }

    fn playback(&self, number: u64) -> Result<Value> {
        let mut state = lock(&self.state);
        let game = state
            .games
            .game(number)
            .blame_machine("cannot read the game")?;
        let (Some(game), Some(summary)) = (game, &state.summary) else {
            return Ok(Value::Null);
        };
        let plan = summary.overview.header().config.clone();
        drop(state);
        super::playbacks(&plan, &self.drawer, &[game], Detail::Full)
    }
}

impl State {
    fn new(games: StoredGames) -> State {
        State {
            summary: None,
            games,
            events: 0,
            record: None,
            stopped: false,
            followed: None,
        }
    }

    /// Takes in whatever the record has gained. After its end or an error, it is read no more.
    fn read_on(&mut self) -> Result<()> {
        let (Some(mut reader), Some(summary)) = (self.record.take(), &mut self.summary) else {
            return Ok(());
        };
        let mut start = reader.offset();
        while let Some(event) = reader.next().transpose()? {
            if let Event::Game(game) = &event {
                self.games.index(game, start..reader.offset());
            }
            summary.add(&event);
            self.events += 1;
            start = reader.offset();
        }
        if !summary.overview.is_finished() {
            reader.await_more()?;
            self.record = Some(reader);
        }
        Ok(())
    }
}

impl Sink for Observer {
    fn event(&mut self, event: &Event) -> Result<()> {
        let mut state = lock(&self.state);
        state.events += 1;
        state.games.append(event);
        match (event, &mut state.summary) {
            (Event::Start(header), summary) => {
                *summary = Some(TournamentSoFar::new(header.clone()))
            }
            (_, Some(summary)) => summary.add(event),
            (_, None) => {}
        }
        Ok(())
    }
}

impl QueryFields {
    fn numbers(&self, name: &str) -> impl Iterator<Item = u64> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.filter_map(|(_, value)| value.parse().ok())
    }
}

fn json(answer: Result<Value>) -> Response {
    match answer {
        Ok(value) => http::json(value.to_string()),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")).into_response(),
    }
}

async fn require_loopback(request: Request, next: Next) -> Response {
    if http::is_for_loopback(request.headers()) {
        return next.run(request).await;
    }
    let advice = "Ask for this page at 127.0.0.1 or localhost.\n";
    (StatusCode::FORBIDDEN, advice).into_response()
}
