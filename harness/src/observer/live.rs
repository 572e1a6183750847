//! Serves the observer on loopback, for a running tournament or for a record.

use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_rules::Rulebook;

use super::archive::Archive;
use super::{Detail, Drawer, Summary};
use crate::error::{Blame, Error, Result};
use crate::game::{Game, Rules};
use crate::http::{self, Request, Response};
use crate::record::{Event, Reader, Sink};
use crate::report;
use crate::sync::lock;

const LISTED_GAMES: usize = 100;
/// A page that has been silent for this long is taken to be closed.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Observer {
    state: Arc<Mutex<State>>,
    drawer: Arc<Drawer>,
    /// The name of the game, if it is compiled in.
    compiled: Option<&'static str>,
}

struct State {
    summary: Option<Summary>,
    archive: Archive,
    events: u64,
    /// The record that is served, for as long as it may grow.
    record: Option<Reader>,
    /// No more events will come, though the tournament may be unfinished.
    stopped: bool,
    /// When a page last asked for news.
    followed: Option<Instant>,
}

impl Observer {
    /// For a tournament that is about to start. Its events come through [`Sink`].
    pub fn live(game: &Game) -> Result<Observer> {
        let file =
            tempfile::tempfile().blame_machine("cannot make a temporary file for --watch")?;
        let state = State::new(Archive::new(file));
        Ok(Observer::new(&game.rules, Ok(game.clone()), state))
    }

    /// For a record, which may still be growing.
    pub fn of_record(path: &Path, reader: Reader, game: Result<Game>) -> Result<Observer> {
        if !path.is_file() {
            return Err(Error::input(format!(
                "{} must be a regular file to be served",
                path.display()
            )));
        }
        let file = File::open(path).blame_input(format_args!("cannot read {}", path.display()))?;
        let rules = reader.header.config.rules.clone();
        let mut state = State::new(Archive::new(file));
        state.summary = Some(Summary::new(reader.header.clone()));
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
        let observer = self.clone();
        http::serve(listener, move |request| {
            let answer = observer.answer(request);
            answer.unwrap_or_else(|error| Response::status(500, &error.to_string()))
        })?;
        Ok(address)
    }

    /// Whether a page has asked for news lately. One that has seen the end asks no more.
    pub fn is_followed(&self) -> bool {
        let followed = lock(&self.state).followed;
        followed.is_some_and(|asked| asked.elapsed() < PATIENCE)
    }

    fn answer(&self, request: &Request) -> Result<Response> {
        if !request.host.as_deref().is_some_and(is_loopback) {
            return Ok(Response::status(
                403,
                "Ask for this page at 127.0.0.1 or localhost.",
            ));
        }
        let number = |name| request.parameter(name)?.parse::<u64>().ok();
        let json = match (request.path.as_str(), number("number")) {
            ("/", _) => {
                return Ok(Response::html(super::live(
                    self.compiled,
                    self.overview(None),
                )));
            }
            ("/overview.json", _) => self.overview(number("after")),
            ("/games.json", _) => self.listing(request)?,
            ("/game.json", Some(number)) => self.playback(number)?,
            _ => return Ok(Response::not_found()),
        };
        Ok(Response::json(json.to_string()))
    }

    /// Null if nothing has happened since the page saw this many events.
    fn overview(&self, seen: Option<u64>) -> Value {
        let mut state = lock(&self.state);
        state.followed = Some(Instant::now());
        if let Err(error) = state.read_on() {
            report::note(&format!("the page follows the record no further: {error}"));
            state.stopped = true;
            state.events += 1;
        }
        let (events, stopped, is_record) = (state.events, state.stopped, state.record.is_some());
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

    fn listing(&self, request: &Request) -> Result<Value> {
        let named = request.query.iter().filter(|(key, _)| key == "player");
        let players: Vec<usize> = named.filter_map(|(_, index)| index.parse().ok()).collect();
        let only_lost = request.parameter("lost").is_some();
        let before = request.parameter("before").and_then(|it| it.parse().ok());
        let games = (lock(&self.state).archive).latest(LISTED_GAMES, |number, places| {
            number < before.unwrap_or(u64::MAX)
                && places.has_all(&players)
                && (!only_lost || places.is_loss(&players))
        });
        let games = games.blame_machine("cannot read the games")?;
        Ok(games.iter().map(super::listing).collect())
    }

    fn playback(&self, number: u64) -> Result<Value> {
        let state = lock(&self.state);
        let game = state
            .archive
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
    fn new(archive: Archive) -> State {
        State {
            summary: None,
            archive,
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
                self.archive.index(game, start..reader.offset());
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
        state.archive.append(event);
        match (event, &mut state.summary) {
            (Event::Start(header), summary) => *summary = Some(Summary::new(header.clone())),
            (_, Some(summary)) => summary.add(event),
            (_, None) => {}
        }
        Ok(())
    }
}

/// Any other name is a web site that has pointed its DNS here. The port may be a tunnel's.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|it| name.eq_ignore_ascii_case(it))
}
