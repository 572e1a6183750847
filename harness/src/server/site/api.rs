//! What a team's programs ask of the site. Each answer is a JSON object.

use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::attempts::{self, Sent};
use super::staff;
use super::team::{TeamOverview, subject};
use super::visit::{Reply, Visit, as_json};
use crate::server::attempt::{Attempt, AttemptKind};

/// After this, the client is told to ask again.
const PATIENCE: Duration = Duration::from_secs(10);

pub async fn add(visit: Visit, request: Request) -> Reply {
    let team = visit.api_team()?;
    let name = visit.required("name")?.to_owned();
    let file = visit.required("file")?.to_owned();
    let permit = attempts::permit_upload(&visit, team, 0)?;
    // Any failure to read the body is reported as its being too large. The only other cause is a
    // client that has left, and will read no answer.
    let body = to_bytes(request.into_body(), attempts::upload_bytes(&visit)).await;
    let bytes = body.map_err(|_| attempts::too_large(&visit))?.into();
    let sent = Sent { name, file, bytes };
    let begun = visit
        .blocking(|visit| attempts::upload(visit, permit, sent))
        .await?;
    report(begun.wait(PATIENCE).await)
}

/// Withdraws a team's own player, or for staff removes anyone's.
pub fn delete(visit: &Visit) -> Reply {
    let member = visit.api_member()?;
    if member.is_staff {
        return staff::call(visit, "remove");
    }
    let name = visit.required("name")?;
    visit
        .site
        .server
        .withdraw(&member.name, name, visit.address)?;
    as_json(&json!({"team": member.name, "name": name}))
}

pub async fn practise(visit: Visit, _: Request) -> Reply {
    let begun = visit
        .blocking(|visit| attempts::practise(visit, visit.api_team()?))
        .await?;
    report(begun.wait(PATIENCE).await)
}

pub fn attempt(visit: &Visit) -> Reply {
    report(attempts::find(visit, &visit.api_team()?)?)
}

pub fn team(visit: &Visit) -> Reply {
    let member = visit.api_member()?;
    let team = subject(visit, &member)?;
    let board = visit.site.board()?;
    as_json(&TeamOverview::new(&visit.site, &board, team, &member)?)
}

fn report(attempt: Attempt) -> Reply {
    let mut answer = json!({"team": attempt.team, "name": attempt.name});
    let Some(decision) = attempt.decision else {
        answer["attempt"] = attempt.id.into();
        return Ok((StatusCode::ACCEPTED, as_json(&answer)?).into_response());
    };
    let key = match attempt.kind {
        AttemptKind::Upload => "id",
        AttemptKind::Practice => "replay",
    };
    answer[key] = decision?.into();
    as_json(&answer)
}
