//! Begins an upload's trial or a practice game on a thread of its own, for a form or for the API.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::oneshot;

use super::permits::Permit;
use super::visit::Visit;
use crate::server::attempt::{Attempt, AttemptKind, AttemptResult};
use crate::server::entry::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::team::TeamName;
use crate::server::upload::{Submission, Upload};
use crate::sync::spawn;
use crate::text;

const LONGEST_FILE_NAME: usize = 200;

/// An attempt that is stored, and on its way to a decision.
pub struct Begun {
    attempt: Attempt,
    decided: oneshot::Receiver<AttemptResult>,
}

/// What a team sent as an upload.
#[derive(Default)]
pub struct Sent {
    /// The player's name.
    pub name: String,
    /// What the sender calls the file.
    pub file: String,
    pub bytes: Vec<u8>,
}

impl Begun {
    fn spawn(
        attempt: Attempt,
        permit: Permit,
        work: impl FnOnce() -> AttemptResult + Send + 'static,
    ) -> Result<Begun, Refusal> {
        let (sender, decided) = oneshot::channel();
        spawn("attempt", move || {
            let decision = work();
            drop(permit);
            // Whoever has stopped waiting finds the decision in the database.
            let _ = sender.send(decision);
        })?;
        Ok(Begun { attempt, decided })
    }

    /// Returns the attempt as soon as it is decided, or else as it stands after `patience`.
    pub async fn wait(self, patience: Duration) -> Attempt {
        let waited = tokio::time::timeout(patience, self.decided).await;
        Attempt {
            decision: waited.ok().and_then(Result::ok),
            ..self.attempt
        }
    }
}

/// Refuses what it can before any of the body is read. `slack` is what may surround the file.
pub fn permit_upload(visit: &Visit, team: TeamName, slack: usize) -> Result<Permit, Refusal> {
    let register = visit.site.server.contest.register();
    register.check_open(&team, Timestamp::now())?;
    let length = visit
        .header("content-length")
        .and_then(|length| length.parse().ok());
    if length.unwrap_or(0_usize) > upload_bytes(visit) + slack {
        return Err(too_large(visit));
    }
    visit.site.permits.take(team, AttemptKind::Upload)
}

/// Returns the most that an upload may hold.
pub fn upload_bytes(visit: &Visit) -> usize {
    visit.site.server.quotas.upload_mb << 20
}

pub fn too_large(visit: &Visit) -> Refusal {
    let most = visit.site.server.quotas.upload_mb;
    Cause::TooLarge.because(format!("the upload is over the limit of {most} MB"))
}

pub fn upload(visit: &Visit, permit: Permit, sent: Sent) -> Result<Begun, Refusal> {
    let file = file_name(&sent.file)?;
    if sent.bytes.is_empty() {
        return Err(Cause::Malformed.because("the upload is empty"));
    }
    if sent.bytes.len() > upload_bytes(visit) {
        return Err(too_large(visit));
    }
    let server = visit.site.server.clone();
    let accepted = server.accept(Submission {
        team: permit.team.clone(),
        name: sent.name,
        upload: Upload {
            file: Some(file),
            bytes: sent.bytes,
        },
        peer: visit.address,
        may_replace: true,
    })?;
    Begun::spawn(accepted.attempt.clone(), permit, move || {
        server.decide(accepted)
    })
}

/// Begins a game of the team's player `name` against the player whose id is `rival`, or the house.
pub fn practise(visit: &Visit, team: TeamName) -> Result<Begun, Refusal> {
    let name = visit.required("name")?;
    let rival = visit
        .parameter("rival")
        .map(str::parse::<PlayerId>)
        .transpose();
    let rival = rival.map_err(|_| Cause::Malformed.because("the rival must be a player's id"))?;
    let permit = visit.site.permits.take(team, AttemptKind::Practice)?;
    let server = visit.site.server.clone();
    let attempt = server.begin_practice(&permit.team, name)?;
    Begun::spawn(attempt.clone(), permit, move || {
        server.practise(&attempt, rival)
    })
}

/// Finds the team's attempt that the parameter `id` names.
pub fn find(visit: &Visit, team: &TeamName) -> Result<Attempt, Refusal> {
    let id = visit.required("id")?;
    let attempts = visit.site.store().attempts(team)?;
    let found = attempts.into_iter().find(|attempt| attempt.id == id);
    found.ok_or_else(|| Cause::Absent.because("you have no such attempt among your latest"))
}

/// Returns the last part of a path, which is all that is kept of it.
fn file_name(sent: &str) -> Result<String, Refusal> {
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = Path::new(name).file_name().is_some() && text::printable(name) == name;
    if is_plain && name.len() <= LONGEST_FILE_NAME && !name.starts_with('.') {
        return Ok(name.to_owned());
    }
    Err(Cause::Malformed.because(format!(
        "send a file whose name has 1 to {LONGEST_FILE_NAME} printable bytes and no dot at its \
         start, such as player.py or player.zip"
    )))
}
