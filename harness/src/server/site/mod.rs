//! The pages and the API. Links are relative and pages lie side by side, so a proxy may mount them
//! anywhere.

mod about;
mod access;
mod api;
mod attempts;
mod board;
mod pages;
mod player;
mod rates;
mod replay;
mod team;
mod visit;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::response::Response;
use axum::routing::{MethodRouter, get, post, put};

use super::refusal::Refusal;
use super::store::Store;
use super::submissions::Server;
use crate::author::project::Language;
use crate::error::Result;
use crate::http;
use about::About;
use access::Access;
use attempts::Attempts;
use board::Board;
use pages::Pages;
use visit::Visit;

/// For a form without a file, and for what surrounds the file in one with.
const FORM_BYTES: usize = 16 << 10;

pub struct SiteSetup {
    pub address: SocketAddr,
    /// Markdown that tells students about the game. By default, the game's own README.
    pub about: Option<PathBuf>,
    /// The languages in which a template is offered.
    pub templates: Vec<Language>,
    /// The port of a course's own protocol. With no roster, such a course's pages only read.
    pub socket_port: Option<u16>,
}

struct Site {
    server: Arc<Server>,
    /// A connection of its own, so that readers never hold up the league.
    store: Mutex<Store>,
    about: About,
    pages: Pages,
    board: Mutex<Option<Arc<Board>>>,
    access: Access,
    attempts: Attempts,
}

type Reply = Result<Response, Refusal>;

/// With `trusts_anyone`, staff have said that anyone anywhere may act as any team.
pub fn routes(
    server: Arc<Server>,
    store: Store,
    setup: SiteSetup,
    trusts_anyone: bool,
) -> Result<Router> {
    let about = About::new(&server, &setup)?;
    let access = Access::new(&server, &setup, trusts_anyone)?;
    let upload_limit = DefaultBodyLimit::max((server.quotas.upload_mb << 20) + FORM_BYTES);
    let site = Site {
        pages: Pages::new(&server, &about, &setup, access.admits_teams())?,
        attempts: Attempts::new(server.quotas),
        store: Mutex::new(store),
        board: Mutex::default(),
        about,
        access,
        server,
    };
    let players = put(act(api::add)).delete(read(api::withdraw));
    let router = Router::new()
        .route("/", page(board::page))
        .route("/lb.html", page(board::page))
        .route("/lb.json", page(board::json))
        .route("/player.html", page(player::page))
        .route("/player.json", page(player::json))
        .route("/replay.html", page(replay::page))
        .route("/replay.json", page(replay::json))
        .route("/replay.jsonl", page(replay::record))
        .route("/rules.html", page(about::rules))
        .route("/template.zip", page(about::template))
        .route("/team.html", page(team::page))
        .route("/attempt.html", page(team::attempt))
        .route("/sign-in", post(act(team::sign_in)))
        .route("/sign-out", post(read(team::sign_out)))
        .route("/upload", post(act(team::upload)).layer(upload_limit))
        .route("/withdraw", post(act(team::withdraw)))
        .route("/practice", post(act(team::practise)))
        .route("/api/players", players)
        .route("/api/practice", post(act(api::practise)))
        .route("/api/attempts", page(api::attempt))
        .route("/api/team", page(api::team))
        .layer(DefaultBodyLimit::max(FORM_BYTES));
    Ok(router.with_state(Arc::new(site)))
}

type Answering = std::pin::Pin<Box<dyn Future<Output = Response> + Send>>;

fn page(answer: fn(&Visit) -> Reply) -> MethodRouter<Arc<Site>> {
    get(read(answer))
}

/// A handler that may block, and needs no body.
fn read(answer: fn(&Visit) -> Reply) -> impl Fn(Visit) -> Answering + Clone {
    move |visit| Box::pin(http::blocking(move || visit.finish(answer(&visit))))
}

/// A handler that reads a body or waits, and must not block.
fn act<F: Future<Output = Reply> + Send + 'static>(
    answer: fn(Visit, Request) -> F,
) -> impl Fn(Visit, Request) -> Answering + Clone {
    move |visit, request| {
        let reply = answer(visit.clone(), request);
        Box::pin(async move { visit.finish(reply.await) })
    }
}
