//! Signing a browser in and out.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::visit::{Reply, STAFF_PAGE, TEAM_PAGE, Visit, status_of};
use crate::server::refusal::Refusal;
use crate::server::store::{Session, Store};
use crate::server::token::secret;

/// Shows the form, with the reason why it is shown if there is one.
pub fn page(visit: &Visit, refusal: Option<Refusal>) -> Reply {
    let cookie = match visit.cookie() {
        Some(cookie) => cookie.to_owned(),
        None => secret()?,
    };
    let content = json!({
        "key": visit.site.access.form_key(&cookie),
        "refusal": refusal.as_ref().map(|refusal| &refusal.message),
    });
    let page = visit.site.pages.render("sign-in.html", &content)?;
    let status = refusal.map_or(StatusCode::OK, |refusal| status_of(refusal.cause));
    let new_cookie = visit.cookie().is_none().then(|| visit.set_cookie(&cookie));
    Ok((status, new_cookie, page.unframed()).into_response())
}

pub fn sign_in(visit: &Visit) -> Reply {
    visit.check_form()?;
    let server = &visit.site.server;
    let token = visit.parameter("token").filter(|_| server.has_roster());
    let member = match visit.identify(token) {
        Ok(member) => member,
        Err(refusal) => return page(visit, Some(refusal)),
    };
    // The cookie is a new one, since someone else may have chosen the old.
    let cookie = secret()?;
    let digest = visit.site.access.session_digest(&cookie);
    let session = Session {
        name: member.name,
        token_hash: token.map(|token| server.token_hash(token)),
    };
    let begin = |store: &Store| store.begin_session(&digest, &session);
    server.contest.with_store(|store| store.quickly(begin))?;
    let home = if member.is_staff {
        STAFF_PAGE
    } else {
        TEAM_PAGE
    };
    Ok((visit.set_cookie(&cookie), Redirect::to(home)).into_response())
}

pub fn sign_out(visit: &Visit) -> Reply {
    if visit.signed_in()?.is_some() {
        visit.check_form()?;
        let digest = visit
            .site
            .access
            .session_digest(visit.cookie().unwrap_or_default());
        let end = |store: &Store| store.end_session(&digest);
        visit
            .site
            .server
            .contest
            .with_store(|store| store.durably(end))?;
    }
    Ok(Redirect::to("lb.html").into_response())
}
