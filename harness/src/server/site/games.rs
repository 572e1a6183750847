//! The league games that one player's team can watch, rival by rival.

use std::collections::BTreeMap;

use axum::response::IntoResponse;
use serde::Serialize;

use super::visit::{Reply, Visit, as_json};
use crate::server::entry::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::store::Purpose;

#[derive(Serialize)]
struct GamesPage {
    id: PlayerId,
    name: String,
    rivals: Vec<Rival>,
}

#[derive(Serialize)]
struct Rival {
    id: PlayerId,
    /// Its name, with its team.
    label: String,
    has_left: bool,
    /// These are in the order in which they were played.
    games: Vec<ListedGame>,
}

#[derive(Serialize)]
struct ListedGame {
    replay: i64,
    /// `won`, `drew` or `lost`.
    result: String,
}

pub fn page(visit: &Visit) -> Reply {
    Ok(visit
        .site
        .pages
        .render("games.html", &GamesPage::load(visit)?)?
        .into_response())
}

pub fn json(visit: &Visit) -> Reply {
    as_json(&GamesPage::load(visit)?)
}

impl GamesPage {
    fn load(visit: &Visit) -> Result<GamesPage, Refusal> {
        let unidentified = || Cause::Unidentified.because("sign in to see your player's games");
        let reader = visit.reader()?.ok_or_else(unidentified)?;
        let id: PlayerId = visit.id()?;
        let store = visit.site.store();
        if store.newest_player()?.is_none_or(|newest| id > newest) {
            return Err(Cause::Absent.because("There is no such player."));
        }
        let player = store.entry(id)?;
        if !reader.may_see(&player) {
            return Err(Cause::Forbidden.because("this player is not yours"));
        }

        let mut by_rival = BTreeMap::<PlayerId, Vec<ListedGame>>::new();
        for replay in store.replays(id, Purpose::Pair)?.iter().rev() {
            let rival = replay
                .rival
                .filter(|&rival| rival != id)
                .unwrap_or(replay.player);
            by_rival.entry(rival).or_default().push(ListedGame {
                replay: replay.id,
                result: replay.result_for(id).to_owned(),
            });
        }
        let mut rivals = Vec::new();
        for (rival, games) in by_rival {
            rivals.push(Rival {
                id: rival,
                label: visit.site.server.course().label(&store.entry(rival)?),
                has_left: store.departure(rival)?.is_some(),
                games,
            });
        }
        rivals.sort_by_key(|rival| rival.has_left);
        Ok(GamesPage {
            id,
            name: player.name,
            rivals,
        })
    }
}
