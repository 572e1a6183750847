//! The staff's page, its forms and its downloads, and the same acts through the API.

use std::path::Path;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::identity::require_staff;
use super::sign_in;
use super::summary::StaffSummary;
use super::visit::{Reply, STAFF_PAGE, Visit, as_json, download, status_of};
use crate::error::Error;
use crate::server::archive::ZipBuilder;
use crate::server::deadline::Deadline;
use crate::server::entry::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::register::Member;
use crate::server::staff::{Act, Done};
use crate::server::team::TeamName;

const LONGEST_REASON: usize = 1000;

pub fn page(visit: &Visit) -> Reply {
    match visit.staff_reader() {
        Ok(staff) => render(visit, &staff, None),
        Err(refusal) if refusal.cause == Cause::Unidentified => sign_in::page(visit, Some(refusal)),
        Err(refusal) => Err(refusal),
    }
}

pub fn summary(visit: &Visit) -> Reply {
    require_staff(visit.api_member()?)?;
    let board = visit.site.board()?;
    as_json(&StaffSummary::new(&visit.site, &board)?)
}

/// Does the act that a form names.
pub fn form(visit: &Visit) -> Reply {
    let staff = require_staff(visit.form_member()?)?;
    match perform(visit, &staff, visit.required("act")?) {
        Ok(Done { token: None, .. }) => Ok(Redirect::to(STAFF_PAGE).into_response()),
        // A new token is stored nowhere, so this answer is its only showing.
        result => render(visit, &staff, Some(result)),
    }
}

/// Does one act for the API.
pub fn call(visit: &Visit, act: &str) -> Reply {
    let staff = require_staff(visit.api_member()?)?;
    as_json(&perform(visit, &staff, act)?)
}

/// Gives any player's upload, even if the player has left.
pub fn source(visit: &Visit) -> Reply {
    visit.staff_reader()?;
    let id: PlayerId = visit.id()?;
    let store = visit.site.store();
    if store.newest_player()?.is_none_or(|newest| id > newest) || store.entry(id)?.team.is_none() {
        return Err(Cause::Absent.because("No team has such a player."));
    }
    let (upload, _) = store.upload(id)?;
    if upload.bytes.is_empty() {
        return Err(Cause::Absent.because("This upload was large, and went when it was withdrawn."));
    }
    let name = format!("{id}-{}", upload.file_name());
    Ok(download(&name, upload.bytes))
}

pub fn export(visit: &Visit) -> Reply {
    visit.staff_reader()?;
    let mut archive = ZipBuilder::new();
    let mut add =
        |path: &Path, bytes: &[u8]| archive.add(&Path::new("export").join(path), bytes, false);
    match (visit.site.setup.export)(&visit.site.server.claim.folder, &mut add) {
        Err(Error::Input(why)) => return Err(Cause::Conflict.because(why)),
        exported => exported?,
    }
    Ok(download("export.zip", archive.finish()?))
}

/// Shows the page, with what came of the form that has just been sent.
fn render(visit: &Visit, staff: &Member, result: Option<Result<Done, Refusal>>) -> Reply {
    let (done, refusal) = match result {
        None => (None, None),
        Some(Ok(done)) => (Some(done), None),
        Some(Err(refusal)) => (None, Some(refusal)),
    };
    let board = visit.site.board()?;
    let content = json!({
        "name": staff.name,
        "summary": StaffSummary::new(&visit.site, &board)?,
        "zone": visit.site.server.contest.register().zone_name(),
        "done": done,
        "refusal": refusal.as_ref().map(|refusal| &refusal.message),
        "key": visit.form_key(),
    });
    let status = refusal.map_or(StatusCode::OK, |refusal| status_of(refusal.cause));
    Ok((
        status,
        visit.site.pages.render(STAFF_PAGE, &content)?.unframed(),
    )
        .into_response())
}

fn perform(visit: &Visit, staff: &Member, act: &str) -> Result<Done, Refusal> {
    visit.site.server.perform(staff, &read_act(visit, act)?)
}

/// Makes an act from its name and the request's parameters.
fn read_act(visit: &Visit, act: &str) -> Result<Act, Refusal> {
    let server = &visit.site.server;
    let malformed = |why: String| Cause::Malformed.because(why);
    let team = || {
        let team = TeamName::new(visit.required("team")?);
        team.map_err(|rule| malformed(format!("a name must be {rule}")))
    };
    let name = || visit.required("name").map(str::to_owned);
    let until = || {
        let zone = server.contest.register().zone();
        Deadline::read_in(visit.required("until")?, &zone).map_err(malformed)
    };
    let reason = || match visit.parameter("reason").unwrap_or_default().trim() {
        "" => Ok("no reason was given".to_owned()),
        reason if reason.chars().count() <= LONGEST_REASON => Ok(reason.to_owned()),
        _ => Err(malformed(format!(
            "a reason may have {LONGEST_REASON} characters"
        ))),
    };
    Ok(match act {
        "remove" => Act::Remove {
            team: team()?,
            name: name()?,
            reason: reason()?,
        },
        "release" => Act::Release {
            team: team()?,
            name: name()?,
        },
        "extend" => Act::Extend {
            team: team()?,
            until: Some(until()?),
        },
        "end-extension" => Act::Extend {
            team: team()?,
            until: None,
        },
        "move-deadline" => Act::MoveDeadline(Some(until()?)),
        "remove-deadline" => Act::MoveDeadline(None),
        "add-team" => Act::AddTeam(
            server
                .course()
                .team(visit.required("team")?)
                .map_err(malformed)?,
        ),
        "change-token" => Act::ChangeToken(team()?),
        "exclude" => Act::Exclude {
            team: team()?,
            reason: reason()?,
        },
        "readmit" => Act::Readmit(team()?),
        _ => return Err(malformed(format!("there is no act called {act:?}"))),
    })
}
