//! The forms on a team's page, and the page that waits for what they begin.

use std::time::Duration;

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};

use super::attempts::{self, Sent};
use super::team::News;
use super::visit::{FORM_BYTES, Reply, TEAM_PAGE, Visit};
use crate::server::attempt::{Attempt, AttemptKind};
use crate::server::refusal::{Cause, Refusal};

/// After this, the browser is sent to a page that waits.
const PATIENCE: Duration = Duration::from_secs(4);

pub async fn upload(visit: Visit, request: Request) -> Reply {
    let permit = |visit: &Visit| attempts::permit_upload(visit, visit.form_team()?, FORM_BYTES);
    let permit = visit.blocking(permit).await?;
    let sent = read_upload(&visit, request).await?;
    let begun = visit
        .blocking(|visit| attempts::upload(visit, permit, sent))
        .await?;
    Ok(redirect_to_result(&begun.wait(PATIENCE).await))
}

async fn read_upload(visit: &Visit, request: Request) -> Result<Sent, Refusal> {
    let garbled = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => attempts::too_large(visit),
        _ => Cause::Malformed.because(format!("the form cannot be read: {error}")),
    };
    let form = Multipart::from_request(request, &()).await;
    let mut form = form.map_err(|error| Cause::Malformed.because(error.body_text()))?;
    let mut sent = Sent::default();
    while let Some(field) = form.next_field().await.map_err(garbled)? {
        if let Some(file) = field.file_name() {
            sent.file = file.to_owned();
            sent.bytes = field.bytes().await.map_err(garbled)?.into();
        } else if field.name() == Some("name") {
            sent.name = field.text().await.map_err(garbled)?.trim().to_owned();
        }
    }
    Ok(sent)
}

pub fn withdraw(visit: &Visit) -> Reply {
    let team = visit.form_team()?;
    visit
        .site
        .server
        .withdraw(&team, visit.required("name")?, visit.address)?;
    Ok(Redirect::to(TEAM_PAGE).into_response())
}

pub async fn practise(visit: Visit, request: Request) -> Reply {
    let visit = visit.with_fields(request).await?;
    let begun = visit
        .blocking(|visit| attempts::practise(visit, visit.form_team()?))
        .await?;
    Ok(redirect_to_result(&begun.wait(PATIENCE).await))
}

/// Shows a page that reloads itself until the attempt is decided.
pub fn wait(visit: &Visit) -> Reply {
    let Some(member) = visit.signed_in()? else {
        return Ok(Redirect::to(TEAM_PAGE).into_response());
    };
    let attempt = attempts::find(visit, &member.name)?;
    if attempt.decision.is_some() {
        return Ok(redirect_to_result(&attempt));
    }
    let news = News::of(&visit.site.store(), &attempt)?;
    Ok(visit
        .site
        .pages
        .render("attempt.html", &news)?
        .into_response())
}

fn redirect_to_result(attempt: &Attempt) -> Response {
    let page = match (&attempt.decision, attempt.kind) {
        (None, _) => format!("attempt.html?id={}", attempt.id),
        (Some(Ok(replay)), AttemptKind::Practice) => format!("replay.html?id={replay}"),
        _ => TEAM_PAGE.to_owned(),
    };
    Redirect::to(&page).into_response()
}
