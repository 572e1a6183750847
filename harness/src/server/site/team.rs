//! A team's own page, and the forms on it.

use std::sync::Arc;
use std::time::Duration;

use axum::Form;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::attempts::{Attempt, Kind};
use super::board::Board;
use super::player::{self, Fault};
use super::visit::status_of;
use super::{FORM_BYTES, Reply, Site, Visit};
use crate::error::Result;
use crate::http;
use crate::server::refusal::{Cause, Refusal};
use crate::server::secret;
use crate::server::standings::Standing;
use crate::server::store::{Purpose, Replay};
use crate::server::team::Team;
use crate::sync::lock;

const HOME: &str = "team.html";
/// After this, the browser is sent to a page that waits.
const PATIENCE: Duration = Duration::from_secs(4);

/// All that only this team may see.
#[derive(Serialize)]
pub struct Overview<'a> {
    team: Team,
    closed: bool,
    players: Vec<Own<'a>>,
}

#[derive(Serialize)]
struct Own<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    faults: Vec<Fault>,
    practice: Vec<Practice>,
}

#[derive(Serialize)]
struct Practice {
    replay: i64,
    played: String,
    rivals: Vec<String>,
    /// From 1. A player that forfeited has none.
    place: Option<usize>,
    is_shared: bool,
    /// How it forfeited.
    fault: Option<String>,
    output: String,
}

/// The fields of every form that has no file.
#[derive(Deserialize)]
struct Fields {
    team: Option<String>,
    token: Option<String>,
    #[serde(default)]
    name: String,
    rival: Option<String>,
}

impl<'a> Overview<'a> {
    pub(super) fn new(site: &Site, board: &'a Board, team: Team) -> Result<Overview<'a>> {
        let standings = board.standings.standings.iter();
        let own = |standing: &'a Standing| {
            let replays = lock(&site.store).replays(standing.id, Purpose::Practice)?;
            let practice = replays
                .iter()
                .filter_map(|it| Practice::of(site, it).transpose());
            Ok(Own {
                standing,
                faults: player::faults(site, standing.id, true)?,
                practice: practice.collect::<Result<_>>()?,
            })
        };
        Ok(Overview {
            players: (standings.filter(|it| it.team == team).map(own)).collect::<Result<_>>()?,
            closed: board.is_closed(),
            team,
        })
    }
}

impl Practice {
    fn of(site: &Site, replay: &Replay) -> Result<Option<Practice>> {
        let store = lock(&site.store);
        let Some((_, record)) = store.replay(replay.id)? else {
            return Ok(None);
        };
        let others = replay.company.iter().filter(|&&id| id != replay.player);
        let rivals = others.map(|&id| Ok(site.label(&store.entry(id)?)));
        let is_own = |&seat: &usize| record.players[seat] == replay.player as usize;
        let ranks = &record.outcome.ranks;
        let rank = ranks.iter().position(|rank| rank.iter().any(is_own));
        let ejection = Replay::ejection(&record, replay.player);
        Ok(Some(Practice {
            replay: replay.id,
            played: format!("{:.0}", replay.played),
            rivals: rivals.collect::<Result<_>>()?,
            place: rank.map(|rank| 1 + ranks[..rank].iter().map(Vec::len).sum::<usize>()),
            is_shared: rank.is_some_and(|rank| ranks[rank].len() > 1),
            fault: ejection.map(|it| format!("{}: {}", it.fault.kind.phrase(), it.fault.reason)),
            output: replay.output.clone().unwrap_or_default(),
        }))
    }
}

pub fn page(visit: &Visit) -> Reply {
    let (site, Some(team)) = (&visit.site, visit.signed_in()) else {
        return sign_in_page(visit, None);
    };
    let (board, attempts) = (site.board()?, site.attempts.of(&team));
    // A practice game that was played is listed with its player.
    let is_news =
        |it: &&Arc<Attempt>| it.kind == Kind::Upload || !matches!(it.outcome.get(), Some(Ok(_)));
    let rivals = site.server.contest.read(|league, _| {
        let mut players = Vec::from_iter(league.players());
        players.sort_by_key(|it| &it.team);
        Value::from_iter(players.iter().map(|it| json!([it.id, site.label(it)])))
    });
    let content = json!({
        "attempts": Value::from_iter(attempts.iter().filter(is_news).take(5).map(|it| told(it))),
        "own": Overview::new(site, &board, team)?,
        "rivals": rivals,
        "key": site.access.form_key(visit.cookie().unwrap_or_default()),
    });
    Ok(site.pages.render(HOME, &content)?.unframed())
}

fn told(attempt: &Attempt) -> Value {
    let outcome = attempt.outcome.get();
    json!({
        "id": attempt.id,
        "name": attempt.name,
        "is_upload": attempt.kind == Kind::Upload,
        "began": format!("{:.0}", attempt.began),
        "is_done": outcome.is_some(),
        "refusal": outcome.and_then(|it| Some(&it.as_ref().err()?.message)),
    })
}

fn sign_in_page(visit: &Visit, refusal: Option<Refusal>) -> Reply {
    let cookie = visit.cookie().map_or_else(secret, |it| Ok(it.to_owned()))?;
    let content = json!({
        "key": visit.site.access.form_key(&cookie),
        "refusal": refusal.as_ref().map(|it| &it.message),
    });
    let page = visit.site.pages.render("sign-in.html", &content)?;
    let status = refusal.map_or(StatusCode::OK, |it| status_of(it.cause));
    let new_cookie = visit.cookie().is_none().then(|| visit.set_cookie(&cookie));
    Ok((status, new_cookie, page.unframed()).into_response())
}

pub async fn sign_in(visit: Visit, request: Request) -> Reply {
    visit.check_form()?;
    let Fields { team, token, .. } = fields(request).await?;
    match visit.identify(team.as_deref(), token.as_deref()) {
        // The cookie is a new one, since someone else may have chosen the old.
        Ok(team) => {
            let cookie = visit.set_cookie(&visit.site.access.begin_session(team)?);
            Ok((cookie, Redirect::to(HOME)).into_response())
        }
        Err(refusal) => sign_in_page(&visit, Some(refusal)),
    }
}

pub fn sign_out(visit: &Visit) -> Reply {
    if visit.signed_in().is_some() {
        visit.check_form()?;
        (visit.site.access).end_session(visit.cookie().unwrap_or_default());
    }
    Ok(Redirect::to("lb.html").into_response())
}

pub async fn upload(visit: Visit, request: Request) -> Reply {
    let permit = visit.permit_upload(visit.form_team()?, FORM_BYTES)?;
    let garbled = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => visit.too_large(),
        _ => Cause::Malformed.because(format!("the form cannot be read: {error}")),
    };
    let form = Multipart::from_request(request, &()).await;
    let mut form = form.map_err(|error| Cause::Malformed.because(error.body_text()))?;
    let (mut name, mut file, mut bytes) = (String::new(), String::new(), Vec::new());
    while let Some(field) = form.next_field().await.map_err(garbled)? {
        if let Some(sent) = field.file_name() {
            file = sent.to_owned();
            bytes = field.bytes().await.map_err(garbled)?.into();
        } else if field.name() == Some("name") {
            name = field.text().await.map_err(garbled)?;
        }
    }
    if bytes.len() > visit.upload_bytes() {
        return Err(visit.too_large());
    }
    follow(&*permit.upload(&visit, name.trim(), (&file, bytes))?).await
}

pub async fn withdraw(visit: Visit, request: Request) -> Reply {
    let (team, Fields { name, .. }) = (visit.form_team()?, fields(request).await?);
    let work = move || {
        let done = visit.site.server.withdraw((&team, visit.address), &name);
        visit.finish(done.map(|()| Redirect::to(HOME).into_response()))
    };
    Ok(http::blocking(work).await)
}

pub async fn practise(visit: Visit, request: Request) -> Reply {
    let (team, Fields { name, rival, .. }) = (visit.form_team()?, fields(request).await?);
    let permit = visit.site.attempts.permit(team, Kind::Practice)?;
    follow(&*permit.practise(&visit, &name, rival.as_deref())?).await
}

/// Reloads itself until there is an outcome.
pub fn attempt(visit: &Visit) -> Reply {
    let Some(team) = visit.signed_in() else {
        return Ok(Redirect::to(HOME).into_response());
    };
    let attempt = visit.site.attempts.find(&team, visit.required("id")?)?;
    Ok(match attempt.outcome.get() {
        Some(_) => Redirect::to(&page_of(&attempt)).into_response(),
        None => (visit.site.pages.render("attempt.html", &told(&attempt))?).into_response(),
    })
}

async fn follow(attempt: &Attempt) -> Reply {
    attempt.wait(PATIENCE).await;
    Ok(Redirect::to(&page_of(attempt)).into_response())
}

fn page_of(attempt: &Attempt) -> String {
    match (attempt.outcome.get(), attempt.kind) {
        (None, _) => format!("attempt.html?id={}", attempt.id),
        (Some(Ok(replay)), Kind::Practice) => format!("replay.html?id={replay}"),
        _ => HOME.to_owned(),
    }
}

async fn fields(request: Request) -> Result<Fields, Refusal> {
    match tokio::time::timeout(http::HEADER_TIMEOUT, Form::from_request(request, &())).await {
        Ok(Ok(Form(fields))) => Ok(fields),
        Ok(Err(error)) => Err(Cause::Malformed.because(error.body_text())),
        Err(_) => Err(Cause::TooSlow.because("the form took too long to arrive")),
    }
}
