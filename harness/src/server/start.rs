//! Checks that a server may start, settles its terms, and starts each part.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use nix::sys::socket::{self, Backlog};

use super::contest::Contest;
use super::course::Course;
use super::deadline::Deadline;
use super::engine::{Engine, Opener};
use super::league::Entry;
use super::queue::Queue;
use super::roster::Roster;
use super::schedule::Schedule;
use super::site::{self, SiteSetup};
use super::store::{Claim, Recipe, Store, Terms, Upload};
use super::submissions::{Quotas, Server};
use super::{dispatch, log, spawn};
use crate::error::{Blame, Error, Result};
use crate::http;
use crate::loader::{Bounds, Origin, Settings};
use crate::process::{self, FILES_PER_CHILD};
use crate::record::Plan;
use crate::run::Run;
use crate::text;

/// An upload may unpack to this many times its own limit.
const UNPACKED_PER_UPLOAD: u64 = 4;

/// Where one of these is `None`, the database's value stands.
pub struct Setup {
    pub course: &'static dyn Course,
    pub open: Opener,
    /// Where submissions are taken.
    pub door: IpAddr,
    /// How many more sockets the caller will have open.
    pub sockets: usize,
    pub site: SiteSetup,
    pub deadline: Option<Option<Deadline>>,
    pub admission: Option<Admission>,
    /// An empty one is none, as is an empty build command.
    pub entry: Option<String>,
    pub build: Option<String>,
    pub quotas: Quotas,
    pub jobs: usize,
    pub hosting: Settings,
}

pub enum Admission {
    Roster(PathBuf),
    Anyone,
}

/// The league and the site then run on threads of their own.
pub fn start(claim: Claim, store: Store, mut setup: Setup) -> Result<Arc<Server>> {
    if !setup.hosting.no_sandbox {
        require_sandbox(&process::missing_guards())?;
    }
    let mut roster = None;
    if let Some(Admission::Roster(path)) = &setup.admission {
        roster = Some(Roster::read(path, setup.course)?);
        setup.hosting.secrets.push(path.clone());
    }
    let is_public = !setup.door.to_canonical().is_loopback();
    if is_public && setup.admission.is_none() && store.roster()?.is_empty() {
        return Err(Error::input(format!(
            "on {}, anyone could run code here and delete any player; \
             give --roster FILE (see `{}`), or accept that with --no-roster",
            setup.door,
            setup.course.words().roster
        )));
    }
    let pages = bind(setup.site.address, "--http-port")?;
    setup.hosting.secrets.push(claim.folder.clone());
    let bounds = Bounds {
        megabytes: setup.quotas.upload_mb as u64 * UNPACKED_PER_UPLOAD,
        ..Bounds::default()
    };
    let engine = Engine::start(setup.hosting, setup.open, bounds, store.again()?)?;
    let stage = engine.stage();
    let schedule = Schedule::new(setup.course, stage.plan(), &stage.cast.public_rules);
    let players = schedule.seats * (2 * setup.jobs + 1);
    let sockets = setup.sockets + http::MAX_CONNECTIONS;
    process::reserve_open_files(sockets + players * FILES_PER_CHILD, "the server")?;

    let mut terms = continued(&store, stage.plan(), &claim)?;
    terms.deadline = setup.deadline.unwrap_or(terms.deadline);
    let Recipe { entry, build } = terms.recipe;
    terms.recipe = Recipe {
        entry: setup.entry.or(entry).filter(|it| !it.is_empty()),
        build: setup.build.or(build).filter(|it| !it.is_empty()),
    };
    check_deadline(&terms, &store)?;
    // Only now, so that a start that fails changes nothing.
    store.durably(|store| {
        seat_the_house(store, &stage.cast.run)?;
        if setup.admission.is_some() {
            store.set_roster(roster.iter().flat_map(|it| it.hashed(terms.seed)))?;
        }
        store.set_terms(&terms)
    })?;

    let (Quotas { players, queue, .. }, reader) = (setup.quotas, store.again()?);
    let server = Arc::new(Server {
        roster: store.roster()?,
        contest: Contest::load(store, terms, Arc::new(schedule), players, setup.jobs)?,
        engine,
        queue: Queue::new(setup.jobs, queue),
        quotas: setup.quotas,
        claim,
        receipts: Arc::default(),
    });
    let (league, closer) = (server.clone(), server.clone());
    spawn("dispatch", move || dispatch::play_for_ever(league))?;
    process::on_interrupt(move || closer.contest.close());
    let address = (pages.local_addr()).blame_machine("cannot tell our address")?;
    let trusts_anyone = matches!(setup.admission, Some(Admission::Anyone));
    let routes = site::routes(server.clone(), reader, setup.site, trusts_anyone)?;
    http::serve(pages, routes)?;
    log(&describe(&server));
    log(&format!("leaderboard at http://{address}/lb.html"));
    Ok(server)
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

/// The stored terms under this plan, or new ones.
fn continued(store: &Store, plan: &Plan, claim: &Claim) -> Result<Terms> {
    let plan = plan.clone();
    let Some(stored) = store.terms()? else {
        return Ok(Terms {
            seed: getrandom::u64().blame_machine("cannot draw a seed")?,
            plan,
            deadline: None,
            recipe: Recipe::default(),
        });
    };
    let [old, new] = [&stored.plan, &plan].map(|it| it.rules.league(&it.options));
    let difference = if stored.plan.rules.name() != plan.rules.name() {
        format!("is one of {}", stored.plan.rules.name())
    } else if old.table_size != new.table_size {
        format!("has {} at a table", old.table_size)
    } else if old.variants != new.variants {
        "has other options or variants".to_owned()
    } else {
        return Ok(Terms { plan, ..stored });
    };
    Err(Error::input(format!(
        "the contest in {} {difference}; this configuration needs a new --data folder",
        claim.folder.display()
    )))
}

fn check_deadline(terms: &Terms, store: &Store) -> Result<()> {
    if let Some(change) = store.last_change()?
        && let Some(deadline) = terms.closed(change)
    {
        return Err(Error::input(format!(
            "the deadline cannot be {}: a player was added or deleted later, at {change}",
            deadline.text
        )));
    }
    Ok(())
}

/// A house player whose code has changed is a new player, and plays its games afresh.
fn seat_the_house(store: &Store, run: &Run) -> Result<()> {
    let listed = run.plan.players.iter().zip(&run.strategies);
    let mut wanted = Vec::from_iter(listed.map(|(player, strategy)| match &strategy.origin {
        Origin::Text { source, .. } => (player.name.clone(), source.clone()),
        _ => (
            player.name.clone(),
            strategy.hash() + &strategy.helper_hash(),
        ),
    }));
    let now = Timestamp::now();
    for (id, name, source) in store.house()? {
        match wanted.iter().position(|it| it.0 == name && it.1 == source) {
            Some(at) => drop(wanted.remove(at)),
            None => {
                log(&format!(
                    "the house player {name:?} has changed or gone, so its games no longer count"
                ));
                store.delete_player(id, now)?;
            }
        }
    }
    for (name, source) in wanted {
        let entry = Entry {
            id: 0,
            team: None,
            name,
            added: now,
        };
        store.add_player(&entry, &Upload::source(source), &Recipe::default())?;
    }
    Ok(())
}

pub fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let doing = format!("cannot listen on {address} (see {flag})");
    let listener = TcpListener::bind(address).blame_machine(&doing)?;
    // The default backlog of 128 would make a class that arrives at once wait for retransmissions.
    socket::listen(&listener, Backlog::MAXCONN).blame_machine(doing)?;
    Ok(listener)
}

fn describe(server: &Server) -> String {
    let Terms { plan, deadline, .. } = &server.contest.terms;
    let facts = server.course().facts(&plan.options).into_iter();
    let fact = |(key, value): (String, serde_json::Value)| {
        format!("{} {key}", value.as_str().unwrap_or_default())
    };
    let mut parts = Vec::from_iter(facts.map(fact));
    if parts.is_empty() {
        let seats = server.contest.schedule.seats;
        parts.push(format!("{} at tables of {seats}", plan.rules.name()));
    }
    parts.push(text::count(plan.rounds, "round"));
    parts.push(match server.roster.len() {
        0 => "no roster".to_owned(),
        count => format!("a roster of {count}"),
    });
    parts.push(match deadline {
        None => "no deadline".to_owned(),
        Some(deadline) => format!("deadline {}", deadline.text),
    });
    let folder = server.claim.folder.display();
    format!("serving {folder}: {}", parts.join(", "))
}
