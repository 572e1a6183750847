//! Checks that a server may start, settles its terms, and starts each part.

use std::fs::{DirBuilder, File, TryLockError};
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use nix::sys::socket::{self, Backlog};
use xadmin_rules::melburnia::RuleSet;

use super::course::Course;
use super::deadline::Deadline;
use super::engine::Engine;
use super::listener::{self, ClientLimits, MAX_LINGERING};
use super::queue::Queue;
use super::responder::Responder;
use super::roster::Roster;
use super::site::Site;
use super::store::{Store, Terms};
use super::{log, spawn};
use crate::error::{Blame, Error, Result};
use crate::http;
use crate::loader::Settings;
use crate::process::{self, Cores, FILES_PER_CHILD};
use crate::record::Limits;
use crate::text;

const HOUSE_NAME: &str = "seeker";
/// It is copied into the database, so that a new release does not change the house in mid-term.
const HOUSE_SOURCE: &str = include_str!("../../../../../plugins/melburnia/strategies/seeker.py");
const DEFAULT_ROUNDS: u32 = 1;

/// Where one of these is `None`, the database's value stands.
pub struct Setup {
    pub data: PathBuf,
    pub submissions: SocketAddr,
    pub pages: SocketAddr,
    pub rules: Option<RuleSet>,
    pub rounds: Option<u32>,
    pub deadline: Option<Option<Deadline>>,
    pub admission: Option<Admission>,
    pub clients: ClientLimits,
    pub max_players: usize,
    pub max_queue: usize,
    pub jobs: usize,
    pub limits: Limits,
    pub hosting: Settings,
}

pub enum Admission {
    Roster(PathBuf),
    Anyone,
}

/// Returns only if the server cannot start.
pub fn serve(mut setup: Setup) -> Result<()> {
    if !setup.hosting.no_sandbox {
        require_sandbox(&process::missing_guards())?;
    }
    let players = 2 * (2 * setup.jobs + 1);
    let sockets = setup.clients.connections + MAX_LINGERING + http::MAX_CONNECTIONS;
    process::reserve_open_files(sockets + players * FILES_PER_CHILD, "the server")?;
    let mut roster = None;
    if let Some(Admission::Roster(path)) = &setup.admission {
        roster = Some(Roster::read(path)?);
        setup.hosting.secrets.push(path.clone());
    }

    let _claim = claim(&setup.data)?;
    let store = Store::create(&setup.data)?;
    let terms = settle_terms(&setup, &store)?;
    let is_public = !setup.submissions.ip().to_canonical().is_loopback();
    if is_public && setup.admission.is_none() && store.roster()?.is_empty() {
        return Err(Error::input(format!(
            "on {}, anyone could run code here and delete any player; \
             give --roster FILE (see `xadmin melburnia roster`), or accept that with --no-roster",
            setup.submissions.ip()
        )));
    }
    let submissions = bind(setup.submissions, "--port")?;
    let pages = bind(setup.pages, "--http-port")?;
    setup.hosting.secrets.push(setup.data.clone());
    let engine = Engine::start(setup.hosting, setup.limits, terms.rules, terms.seed)?;

    // Only now, so that a start that fails changes nothing.
    store.durably(|store| {
        if store.terms()?.is_none() {
            store.add_player(None, HOUSE_NAME, HOUSE_SOURCE, Timestamp::now())?;
        }
        if setup.admission.is_some() {
            store.set_roster(roster.iter().flat_map(|it| it.hashed(terms.seed)))?;
        }
        store.set_terms(&terms)
    })?;
    let responder = Responder {
        roster: store.roster()?,
        course: Arc::new(Course::load(store, terms, setup.max_players)?),
        engine: Arc::new(engine),
        queue: Queue::new(setup.jobs, setup.max_queue),
    };

    let cores = Arc::new(Cores::allowed());
    for _ in 0..setup.jobs {
        let (course, engine, cores) = (
            responder.course.clone(),
            responder.engine.clone(),
            cores.clone(),
        );
        spawn("league", move || course.play_for_ever(&engine, &cores))?;
    }
    let last_use = Store::open(&setup.data)?;
    process::on_interrupt(move || {
        last_use
            .checkpoint()
            .unwrap_or_else(|error| log(&error.to_string()))
    });
    let site = Site::new(responder.course.clone(), Store::open(&setup.data)?)?;
    let address = |it: &TcpListener| it.local_addr().blame_machine("cannot tell our address");
    let leaderboard = format!("leaderboard at http://{}/lb.html", address(&pages)?);
    http::serve(pages, move |request| site.answer(request))?;
    log(&describe(&responder, &setup.data));
    log(&leaderboard);
    log(&format!("submissions at {}", address(&submissions)?));
    listener::listen(&submissions, responder, setup.clients)
}

/// An old Landlock still keeps players from our files. With none, or no seccomp, nothing does.
pub(super) fn require_sandbox(missing_guards: &[process::Guard]) -> Result<()> {
    match missing_guards.iter().find(|guard| guard.is_essential()) {
        None => Ok(()),
        Some(guard) => Err(Error::machine(format!(
            "there is no sandbox for students' code: this kernel lacks {guard}; \
             use another machine, or accept that with --no-sandbox"
        ))),
    }
}

/// Makes the data folder, and keeps other servers out of it until the file is closed.
fn claim(folder: &Path) -> Result<File> {
    let doing = format!("cannot use {} as the data folder", folder.display());
    let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    let lock = made.and_then(|()| File::create(folder.join("server.lock")));
    let lock = lock.blame_input(&doing)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err("another server is using it").blame_input(doing),
        Err(TryLockError::Error(cause)) => Err(cause).blame_machine(doing),
    }
}

fn settle_terms(setup: &Setup, store: &Store) -> Result<Terms> {
    let mut terms = match store.terms()? {
        Some(stored) => stored,
        None => Terms {
            seed: getrandom::u64().blame_machine("cannot draw a seed")?,
            rules: setup.rules.unwrap_or_default(),
            rounds: DEFAULT_ROUNDS,
            deadline: None,
        },
    };
    if let Some(rules) = setup.rules.filter(|&rules| rules != terms.rules) {
        return Err(Error::input(format!(
            "the league in {} is played under the {} rules; --rules {} needs a new --data folder",
            setup.data.display(),
            terms.rules.name(),
            rules.name()
        )));
    }
    terms.rounds = setup.rounds.unwrap_or(terms.rounds);
    terms.deadline = setup.deadline.clone().unwrap_or(terms.deadline);
    if let Some(change) = store.last_change()?
        && let Some(deadline) = terms.closed(change)
    {
        return Err(Error::input(format!(
            "the deadline cannot be {}: a player was added or deleted later, at {change}",
            deadline.text
        )));
    }
    Ok(terms)
}

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let doing = format!("cannot listen on {address} (see {flag})");
    let listener = TcpListener::bind(address).blame_machine(&doing)?;
    // The default backlog of 128 would make a class that arrives at once wait for retransmissions.
    socket::listen(&listener, Backlog::MAXCONN).blame_machine(doing)?;
    Ok(listener)
}

fn describe(responder: &Responder, data: &Path) -> String {
    let terms = &responder.course.terms;
    let roster = match responder.roster.len() {
        0 => "no roster".to_owned(),
        count => format!("a roster of {count}"),
    };
    let deadline = match &terms.deadline {
        None => "no deadline".to_owned(),
        Some(deadline) => format!("deadline {}", deadline.text),
    };
    let (rules, rounds) = (terms.rules.name(), text::count(terms.rounds, "round"));
    let data = data.display();
    format!("serving {data}: {rules} rules, {rounds}, {roster}, {deadline}")
}
