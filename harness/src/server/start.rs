//! Checks that a server may start, settles its terms, and starts each part.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;

use super::contest::Contest;
use super::course::Course;
use super::deadline::Deadline;
use super::dispatch;
use super::engine::{Engine, Opener};
use super::log::log;
use super::queue::Queue;
use super::roster::RosterFile;
use super::schedule::PairSchedule;
use super::site::{self, SiteSetup};
use super::store::{Claim, Store};
use super::submissions::{Quotas, Server};
use super::terms::{self, Admission};
use super::upload::UploadRecipe;
use crate::error::{Blame, Error, Result};
use crate::http;
use crate::loader::Settings;
use crate::process::{self, FILES_PER_CHILD, Isolation, os};
use crate::source::Bounds;
use crate::sync::spawn;
use crate::text;

/// An upload may unpack to this many times its own limit.
const UNPACKED_PER_UPLOAD: u64 = 4;

/// All that a server is started with. Where one of these is `None`, the database's value stands.
pub struct ServerSetup {
    pub course: &'static dyn Course,
    pub open: Opener,
    /// Where submissions are taken.
    pub address: IpAddr,
    /// How many more sockets the caller will have open.
    pub sockets: usize,
    pub site: SiteSetup,
    pub deadline: Option<Option<Deadline>>,
    pub admission: Option<Admission>,
    /// An empty entry is none, as is an empty build command.
    pub entry: Option<String>,
    pub build: Option<String>,
    pub quotas: Quotas,
    pub jobs: usize,
    pub hosting: Settings,
}

/// Starts a server. Its league and its site then run on threads of their own.
pub fn start(claim: Claim, store: Store, mut setup: ServerSetup) -> Result<Arc<Server>> {
    if !setup.hosting.no_sandbox {
        process::require_sandbox(Isolation::FromEveryone, &[])?;
    }
    let mut roster = None;
    if let Some(Admission::Roster(path)) = &setup.admission {
        roster = Some(RosterFile::read(path, setup.course)?);
        setup.hosting.secrets.push(path.clone());
    }
    let is_public = !setup.address.to_canonical().is_loopback();
    if is_public && setup.admission.is_none() && store.roster()?.is_empty() {
        return Err(Error::input(format!(
            "on {}, anyone could run code here and delete any player; \
             give --roster FILE (see `{}`), or accept that with --no-roster",
            setup.address,
            setup.course.words().roster
        )));
    }
    let pages = bind(setup.site.address, "--http-port")?;
    setup.hosting.secrets.push(claim.folder.clone());
    let bounds = Bounds {
        megabytes: setup.quotas.upload_mb as u64 * UNPACKED_PER_UPLOAD,
        ..Bounds::default()
    };
    let engine = Engine::start(setup.hosting, setup.open, bounds, store.reconnect()?)?;
    let stage = engine.stage();
    let schedule = PairSchedule::new(
        setup.course,
        stage.plan(),
        &stage.game_and_house.public_rules,
    );
    let players = schedule.seats * (2 * setup.jobs + 1);
    let sockets = setup.sockets + http::MAX_CONNECTIONS;
    process::reserve_open_files(sockets + players * FILES_PER_CHILD, "the server")?;

    let mut terms = terms::continued(&store, stage.plan(), &claim.folder)?;
    let UploadRecipe { entry, build } = terms.recipe;
    terms.recipe = UploadRecipe {
        entry: setup.entry.or(entry).filter(|entry| !entry.is_empty()),
        build: setup.build.or(build).filter(|build| !build.is_empty()),
    };
    // This is one transaction, and comes last, so that a start that fails changes nothing.
    store.durably(|store| {
        store.set_terms(&terms)?;
        if let Some(deadline) = &setup.deadline {
            terms::set_deadline(store, deadline.as_ref())?;
        }
        match &roster {
            Some(roster) => terms::set_roster(store, roster, terms.seed)?,
            None if setup.admission.is_some() => store.set_roster(&[])?,
            None => {}
        }
        terms::set_rules(store, &stage.game_and_house.run)?;
        terms::seat_the_house(store, &stage.game_and_house.run, &stage.loader)?;
        store.abandon_practice()
    })?;

    let reader = store.reconnect()?;
    let server = Arc::new(Server {
        contest: Contest::load(store, terms, Arc::new(schedule), setup.jobs)?,
        engine,
        queue: Queue::new(setup.jobs, setup.quotas.queue),
        quotas: setup.quotas,
        claim,
        receipts: Arc::default(),
    });
    for accepted in server.undecided()? {
        let server = server.clone();
        spawn("attempt", move || drop(server.decide(accepted)))?;
    }
    let league = server.clone();
    let closer = server.clone();
    spawn("dispatch", move || dispatch::play_for_ever(league))?;
    process::on_interrupt(move || closer.contest.close());
    let address = pages
        .local_addr()
        .blame_machine("cannot tell our address")?;
    let trusts_anyone = matches!(setup.admission, Some(Admission::Anyone));
    let routes = site::routes(server.clone(), reader, setup.site, trusts_anyone)?;
    http::serve(pages, routes)?;
    log(&describe(&server));
    log(&format!("leaderboard at http://{address}/lb.html"));
    Ok(server)
}

pub fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let doing = format!("cannot listen on {address} (see {flag})");
    let listener = TcpListener::bind(address).blame_machine(&doing)?;
    // The default backlog of 128 would make a class that arrives at once wait for retransmissions.
    os::lengthen_queue(&listener).blame_machine(doing)?;
    Ok(listener)
}

/// Returns the line of the log that says what is being served.
fn describe(server: &Server) -> String {
    let plan = &server.contest.terms.plan;
    let register = server.contest.register();
    let facts = server.course().facts(&plan.options).into_iter();
    let fact = |(key, value): (String, serde_json::Value)| {
        format!("{} {key}", value.as_str().unwrap_or_default())
    };
    let mut parts: Vec<String> = facts.map(fact).collect();
    if parts.is_empty() {
        let seats = server.contest.schedule.seats;
        parts.push(format!("{} at tables of {seats}", plan.rules.name()));
    }
    parts.push(text::count(plan.rounds, "round"));
    parts.push(match register.members.len() {
        0 => "no roster".to_owned(),
        count => format!("a roster of {count}"),
    });
    parts.push(match &register.deadline {
        None => "no deadline".to_owned(),
        Some(deadline) => format!("deadline {}", deadline.text),
    });
    let folder = server.claim.folder.display();
    format!("serving {folder}: {}", parts.join(", "))
}
