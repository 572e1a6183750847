//! Every address of the site.

use std::pin::Pin;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::response::{Redirect, Response};
use axum::routing::{MethodRouter, delete, get, post, put};

use super::setup::SiteSetup;
use super::state::Site;
use super::visit::{FORM_BYTES, Reply, TEAM_PAGE, Visit};
use super::{api, forms, games, player, public, replay, sign_in, staff, team};
use crate::error::Result;
use crate::server::store::Store;
use crate::server::submissions::Server;

type Answering = Pin<Box<dyn Future<Output = Response> + Send>>;
type Methods = MethodRouter<Arc<Site>>;

/// Returns the site's routes. With `trusts_anyone`, staff have said that anyone anywhere may act as
/// any team.
pub fn routes(
    server: Arc<Server>,
    reader: Store,
    setup: SiteSetup,
    trusts_anyone: bool,
) -> Result<Router> {
    let upload_limit = DefaultBodyLimit::max((server.quotas.upload_mb << 20) + FORM_BYTES);
    let site = Site::new(server, reader, setup, trusts_anyone)?;
    let router = Router::new()
        // Anyone may read these. A replay shows more to its own team.
        .route("/", page(public::leaderboard))
        .route("/lb.html", page(public::leaderboard))
        .route("/lb.json", page(public::leaderboard_json))
        .route("/rules.html", page(public::rules))
        .route("/template.zip", page(public::template))
        .route("/player.html", page(player::page))
        .route("/player.json", page(player::json))
        .route("/replay.html", page(replay::page))
        .route("/replay.json", page(replay::json))
        .route("/replay.jsonl", page(replay::record))
        .route("/replay.pyz", page(replay::repeater))
        .route("/sign-in", form(sign_in::sign_in))
        .route("/sign-out", or_home(post(blocking(sign_in::sign_out))))
        // These are for a team.
        .route("/team.html", page(team::page))
        .route("/games.html", page(games::page))
        .route("/games.json", page(games::json))
        .route("/attempt.html", page(forms::wait))
        .route(
            "/upload",
            or_home(post(waiting(forms::upload))).layer(upload_limit),
        )
        .route("/withdraw", form(forms::withdraw))
        .route("/practice", or_home(post(waiting(forms::practise))))
        .route(
            "/api/players",
            put(waiting(api::add)).delete(blocking(api::delete)),
        )
        .route("/api/practice", post(waiting(api::practise)))
        .route("/api/attempts", page(api::attempt))
        .route("/api/team", page(api::team))
        // These are for staff alone.
        .route("/staff.html", page(staff::page))
        .route("/act", form(staff::form))
        .route("/source", page(staff::source))
        .route("/export.zip", page(staff::export))
        .route("/api/staff", page(staff::summary))
        .route("/api/holds", delete(act("release")))
        .route(
            "/api/extensions",
            put(act("extend")).delete(act("end-extension")),
        )
        .route(
            "/api/deadline",
            put(act("move-deadline")).delete(act("remove-deadline")),
        )
        .route("/api/teams", put(act("add-team")))
        .route("/api/tokens", put(act("change-token")))
        .route(
            "/api/exclusions",
            put(act("exclude")).delete(act("readmit")),
        )
        .layer(DefaultBodyLimit::max(FORM_BYTES));
    Ok(router.with_state(Arc::new(site)))
}

fn page(answer: fn(&Visit) -> Reply) -> Methods {
    get(blocking(answer))
}

/// Takes a form that has no file, whose fields become the visit's parameters.
fn form(answer: fn(&Visit) -> Reply) -> Methods {
    let read_and_answer = move |visit: Visit, request| async move {
        visit.with_fields(request).await?.blocking(answer).await
    };
    or_home(post(waiting(read_and_answer)))
}

/// Sends a browser that opens a form's address to the page that has the forms.
fn or_home(methods: Methods) -> Methods {
    methods.get(async || Redirect::to(TEAM_PAGE))
}

/// Makes a handler of the staff's act of this name.
fn act(name: &'static str) -> impl Fn(Visit, Request) -> Answering + Clone {
    blocking(move |visit| staff::call(visit, name))
}

/// Makes a handler of a function that may block, and needs no body.
fn blocking(
    answer: impl Fn(&Visit) -> Reply + Copy + Send + Sync + 'static,
) -> impl Fn(Visit, Request) -> Answering + Clone {
    waiting(move |visit: Visit, _| async move { visit.blocking(answer).await })
}

/// Makes a handler of a function that reads a body or waits, and must not block.
fn waiting<F: Future<Output = Reply> + Send + 'static>(
    answer: impl Fn(Visit, Request) -> F + Clone,
) -> impl Fn(Visit, Request) -> Answering + Clone {
    move |visit, request| {
        let reply = answer(visit.clone(), request);
        Box::pin(async move { visit.finish(reply.await) })
    }
}
