//! A team's own page, which staff may read too.

use axum::response::{IntoResponse, Redirect};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::board::Board;
use super::faults::{ListedFault, Viewer, faults};
use super::sign_in;
use super::state::Site;
use super::visit::{Reply, STAFF_PAGE, TEAM_PAGE, Visit};
use crate::error::Result;
use crate::server::attempt::{Attempt, AttemptKind};
use crate::server::entry::{Departure, EnteredPlayer, PlayerId};
use crate::server::refusal::{Cause, Refusal};
use crate::server::register::Member;
use crate::server::standings::LeaderboardRow;
use crate::server::store::{KeptGame, Purpose, Removal, Store};
use crate::server::team::TeamName;

const ATTEMPTS_SHOWN: usize = 5;

/// All that only this team and the staff may see.
#[derive(Serialize)]
pub struct TeamOverview<'a> {
    team: TeamName,
    /// The team's own deadline, with any extension.
    deadline: Option<String>,
    closed: bool,
    /// Why staff have taken the team out of the standings, if they have.
    excluded: Option<String>,
    players: Vec<OwnPlayer<'a>>,
    removed: Vec<Removal>,
}

#[derive(Serialize)]
struct OwnPlayer<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    /// Why it is held out of the standings, if it is.
    held: Option<String>,
    faults: Vec<ListedFault>,
    practice: Vec<Practice>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Place<'a> {
    Ranked(&'a LeaderboardRow),
    Unranked {
        id: PlayerId,
        team: TeamName,
        name: String,
    },
}

#[derive(Serialize)]
struct Practice {
    replay: i64,
    played: String,
    rivals: Vec<String>,
    /// Places count from 1. A player that forfeited has none.
    place: Option<usize>,
    is_shared: bool,
    /// How it forfeited.
    fault: Option<String>,
    output: String,
}

/// What a page says of an upload, or of a practice game that has no replay.
#[derive(Serialize)]
pub struct News {
    id: String,
    name: String,
    is_upload: bool,
    began: String,
    /// `waiting` or `refused`, or else what has since become of the player.
    state: &'static str,
    refusal: Option<String>,
}

/// Returns the team whose affairs the `member` asks for: its own, or for staff the one named.
pub fn subject(visit: &Visit, member: &Member) -> Result<TeamName, Refusal> {
    if !member.is_staff {
        return Ok(member.name.clone());
    }
    let nameless = || Cause::Malformed.because("the parameter \"team\" is missing");
    let written = visit.named_team()?.ok_or_else(nameless)?;
    visit.site.server.known_team(&visit.site.store(), &written)
}

pub fn page(visit: &Visit) -> Reply {
    let site = &visit.site;
    let Some(member) = visit.signed_in()? else {
        return sign_in::page(visit, None);
    };
    if member.is_staff && visit.parameter("team").is_none() {
        return Ok(Redirect::to(STAFF_PAGE).into_response());
    }
    let team = subject(visit, &member)?;
    let board = site.board()?;
    let register = site.server.contest.register();
    let rivals: Vec<Value> = site.server.contest.read(|league, _| {
        let mut players: Vec<_> = league.players().collect();
        players.sort_by_key(|player| &player.team);
        let label = |player: &EnteredPlayer| site.server.course().label(player);
        players
            .iter()
            .map(|player| json!({"id": player.id, "label": label(player)}))
            .collect()
    });
    let news = latest_news(&site.store(), &team)?;
    let content = json!({
        "news": news,
        "deadline": register.deadline_of(&team).map(|deadline| &deadline.text),
        "has_extension": register.deadline_of(&team) != register.deadline.as_ref(),
        "own": TeamOverview::new(site, &board, team, &member)?,
        "rivals": rivals,
        "is_staff": member.is_staff,
        "key": visit.form_key(),
    });
    Ok(site.pages.render(TEAM_PAGE, &content)?.unframed())
}

fn latest_news(store: &Store, team: &TeamName) -> Result<Vec<News>> {
    let mut attempts = store.attempts(team)?;
    // A practice game that was played is listed with its player.
    attempts.retain(|attempt| {
        attempt.kind == AttemptKind::Upload || !matches!(attempt.decision, Some(Ok(_)))
    });
    let latest = attempts.iter().take(ATTEMPTS_SHOWN);
    latest.map(|attempt| News::of(store, attempt)).collect()
}

impl News {
    pub fn of(store: &Store, attempt: &Attempt) -> Result<News> {
        let mut refusal = None;
        let state = match &attempt.decision {
            None => "waiting",
            Some(Err(refused)) => {
                refusal = Some(refused.message.clone());
                "refused"
            }
            Some(Ok(player)) => match store.departure(*player as PlayerId)? {
                None => "entered",
                Some(Departure::Withdrawn) => "withdrawn",
                Some(Departure::Replaced) => "replaced",
                Some(Departure::Removed(_)) => "removed",
            },
        };
        Ok(News {
            id: attempt.id.clone(),
            name: attempt.name.clone(),
            is_upload: attempt.kind == AttemptKind::Upload,
            began: format!("{:.0}", attempt.began),
            state,
            refusal,
        })
    }
}

impl<'a> TeamOverview<'a> {
    pub fn new(
        site: &Site,
        board: &'a Board,
        team: TeamName,
        member: &Member,
    ) -> Result<TeamOverview<'a>> {
        let register = site.server.contest.register();
        let reader = if member.is_staff {
            Viewer::Staff
        } else {
            Viewer::OwnTeam
        };
        let store = site.store();
        let mut players = Vec::new();
        for EnteredPlayer { id, name, .. } in store.players_of(&team)? {
            let mut practice = Vec::new();
            for replay in store.replays(id, Purpose::Practice)? {
                practice.extend(Practice::of(site, &store, &replay)?);
            }
            let unranked = Place::Unranked {
                id,
                team: team.clone(),
                name,
            };
            players.push(OwnPlayer {
                place: board
                    .standings
                    .of_player(id)
                    .map_or(unranked, Place::Ranked),
                held: register.hold(id).map(|hold| hold.cause.clone()),
                faults: faults(&store, id, reader)?,
                practice,
            });
        }
        players.sort_by_key(|player| match player.place {
            Place::Ranked(standing) => (standing.rank, std::cmp::Reverse(standing.id)),
            Place::Unranked { id, .. } => (usize::MAX, std::cmp::Reverse(id)),
        });
        Ok(TeamOverview {
            deadline: register
                .deadline_of(&team)
                .map(|deadline| deadline.at.to_string()),
            closed: register.is_closed_to(&team, Timestamp::now()),
            excluded: register.exclusions.get(&team).cloned(),
            removed: store.removals(&team)?,
            players,
            team,
        })
    }
}

impl Practice {
    fn of(site: &Site, store: &Store, replay: &KeptGame) -> Result<Option<Practice>> {
        let Some((_, record)) = store.replay(replay.id)? else {
            return Ok(None);
        };
        let others = replay.company.iter().filter(|&&id| id != replay.player);
        let rivals = others.map(|&id| Ok(site.server.course().label(&store.entry(id)?)));
        let is_own = |&seat: &usize| record.players[seat] == replay.player as usize;
        let ranks = &record.outcome.ranks;
        let rank = ranks.iter().position(|rank| rank.iter().any(is_own));
        let fault = KeptGame::ejection(&record, replay.player).map(|ejection| &ejection.fault);
        Ok(Some(Practice {
            replay: replay.id,
            played: format!("{:.0}", replay.played),
            rivals: rivals.collect::<Result<_>>()?,
            place: rank.map(|rank| 1 + ranks[..rank].iter().map(Vec::len).sum::<usize>()),
            is_shared: rank.is_some_and(|rank| ranks[rank].len() > 1),
            fault: fault.map(|fault| format!("{}: {}", fault.kind.phrase(), fault.reason)),
            output: replay.output.clone().unwrap_or_default(),
        }))
    }
}
