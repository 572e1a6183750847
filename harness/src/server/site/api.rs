//! What programs ask of the site. Each answer is a JSON object.

use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::attempts::{Attempt, Kind};
use super::team::Overview;
use super::visit::as_json;
use super::{Reply, Visit};

/// After this, the client is told to ask again.
const PATIENCE: Duration = Duration::from_secs(10);

pub async fn add(visit: Visit, request: Request) -> Reply {
    let team = visit.api_team()?;
    let (name, file) = (visit.required("name")?, visit.required("file")?);
    let permit = visit.permit_upload(team, 0)?;
    // The only other cause is a client that has left, and will read no answer.
    let bytes = to_bytes(request.into_body(), visit.upload_bytes()).await;
    let bytes = bytes.map_err(|_| visit.too_large())?;
    let attempt = permit.upload(&visit, name, (file, bytes.into()))?;
    attempt.wait(PATIENCE).await;
    report(&attempt)
}

pub fn withdraw(visit: &Visit) -> Reply {
    let (team, name) = (visit.api_team()?, visit.required("name")?);
    visit.site.server.withdraw((&team, visit.address), name)?;
    as_json(&json!({"team": team, "name": name}))
}

pub async fn practise(visit: Visit, _: Request) -> Reply {
    let (team, name) = (visit.api_team()?, visit.required("name")?);
    let permit = visit.site.attempts.permit(team, Kind::Practice)?;
    let attempt = permit.practise(&visit, name, visit.parameter("rival"))?;
    attempt.wait(PATIENCE).await;
    report(&attempt)
}

pub fn attempt(visit: &Visit) -> Reply {
    let team = visit.api_team()?;
    report(&*visit.site.attempts.find(&team, visit.required("id")?)?)
}

pub fn team(visit: &Visit) -> Reply {
    let board = visit.site.board()?;
    as_json(&Overview::new(&visit.site, &board, visit.api_team()?)?)
}

fn report(attempt: &Attempt) -> Reply {
    let mut answer = json!({"team": attempt.team, "name": attempt.name});
    let Some(outcome) = attempt.outcome.get() else {
        answer["attempt"] = attempt.id.as_str().into();
        return Ok((StatusCode::ACCEPTED, as_json(&answer)?).into_response());
    };
    let key = match attempt.kind {
        Kind::Upload => "id",
        Kind::Practice => "replay",
    };
    answer[key] = outcome.clone()?.into();
    as_json(&answer)
}
