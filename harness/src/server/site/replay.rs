//! One kept game, in each form that the site serves.

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::repeater::Repeat;
use super::state::Site;
use super::visit::{Reply, Visit, as_json, download};
use crate::error::Result;
use crate::game::Rules;
use crate::http;
use crate::observer::{self, Detail, Drawer};
use crate::record::{Conclusion, Entrant, Event, GameRecord, Header, Limits, Plan};
use crate::server::entry::{EnteredPlayer, PlayerId};
use crate::server::refusal::{Cause, Refusal};
use crate::server::store::KeptGame;
use crate::tournament::stats::Tally;

/// A kept game, as one reader may see it. The game's players are its seats.
struct Shown {
    game: GameRecord,
    players: Vec<EnteredPlayer>,
    /// The seat of the reader's own player, or else of the player whose page links to the game.
    seat: usize,
    detail: Detail,
    limits: Limits,
}

pub fn page(visit: &Visit) -> Reply {
    let site = &visit.site;
    let shown = Shown::load(visit)?;
    let names = shown
        .players
        .iter()
        .map(|player| site.server.course().label(player));
    let plan = shown.plan(site, names);
    let drawer = Drawer::new(Ok(site.server.engine.stage().game().clone()));
    let page = observer::contest_game(&plan, &drawer, &shown.game, shown.detail, "lb.html")?;
    Ok(Html(page).into_response())
}

pub fn json(visit: &Visit) -> Reply {
    let Shown { game, players, .. } = Shown::load(visit)?;
    let name = |player: &EnteredPlayer| {
        let is_alike = |other: &EnteredPlayer| other.name == player.name && other.id != player.id;
        if players.iter().any(is_alike) {
            visit.site.server.course().label(player)
        } else {
            player.name.clone()
        }
    };
    let teams: Vec<_> = players.iter().map(|player| &player.team).collect();
    let names: Vec<_> = players.iter().map(name).collect();
    as_json(&json!({"names": names, "teams": teams, "game": game}))
}

/// Gives a record with which a fault's author can reproduce it through `xadmin replay`. Real names
/// can be alike, and would need quoting in a command, so it has none.
pub fn record(visit: &Visit) -> Reply {
    let shown = Shown::load(visit)?;
    let seats = shown.players.len();
    let role = |seat| {
        if seat == shown.seat {
            "me".to_owned()
        } else if seats == 2 {
            "opponent".to_owned()
        } else {
            format!("opponent-{}", seat + 1)
        }
    };
    let plan = shown.plan(&visit.site, (0..seats).map(role));
    let mut tally = Tally::of(&plan);
    tally.add(&shown.game.players, &shown.game.outcome);
    let end = Conclusion::Standings(crate::tournament::standings(&plan, &tally));
    let events = [
        Event::Start(Header {
            games: Some(1),
            game_hash: visit.site.server.engine.stage().game().home.hash.clone(),
            ..Header::new(plan)
        }),
        Event::Game(GameRecord {
            number: 1,
            ..shown.game
        }),
        Event::End(end),
    ];
    let lines = events.iter().map(Event::line);
    Ok(http::json(lines.collect::<Result<String>>()?))
}

/// Gives a program that puts the game's calls to a team's own copy of its player.
pub fn repeater(visit: &Visit) -> Reply {
    let shown = Shown::load(visit)?;
    let server = &visit.site.server;
    let stage = server.engine.stage();
    let repeat = Repeat {
        game: stage.game(),
        record: &shown.game,
        seat: shown.seat,
        limits: shown.limits,
        entry: server.contest.terms.recipe.entry.as_deref(),
    };
    Ok(download(
        &format!("fault-{}.pyz", visit.id::<i64>()?),
        repeat.zip()?,
    ))
}

impl Shown {
    fn load(visit: &Visit) -> Result<Shown, Refusal> {
        let absent = || Cause::Absent.because("There is no such page. Was the player deleted?");
        let reader = visit.reader()?;
        let store = visit.site.store();
        let (replay, mut game) = store.replay(visit.id()?)?.ok_or_else(absent)?;
        let players = game.players.iter().map(|&id| store.entry(id as PlayerId));
        let players: Vec<EnteredPlayer> = players.collect::<Result<_>>()?;
        let seat_of = |id: PlayerId| players.iter().position(|player| player.id == id);

        let owners = [Some(replay.player), replay.rival].into_iter().flatten();
        let own_seat = owners.filter_map(seat_of).find(|&seat| {
            reader
                .as_ref()
                .is_some_and(|reader| reader.may_see(&players[seat]))
        });
        let is_staff = reader.is_some_and(|reader| reader.is_staff);
        let is_public = !replay.is_practice && replay.rival.is_none();
        let detail = match own_seat {
            _ if is_staff => Detail::Full,
            _ if replay.is_private => return Err(absent()),
            Some(seat) => Detail::Own(seat),
            None if is_public => Detail::Public,
            None => return Err(absent()),
        };
        if !is_staff {
            KeptGame::censor(&mut game, own_seat.map(|seat| players[seat].id));
        }
        let seat = own_seat.or(seat_of(replay.player)).ok_or_else(absent)?;
        let plan = &visit.site.server.contest.terms.plan;
        game.players = (0..players.len()).collect();
        game.find_forced(&plan.rules);
        Ok(Shown {
            game,
            players,
            seat,
            detail,
            limits: replay.limits.unwrap_or(plan.limits),
        })
    }

    /// Returns as much of a configuration as one game needs. It has no private variant, no path of
    /// this machine, and not the server's seed.
    fn plan(&self, site: &Site, names: impl Iterator<Item = String>) -> Plan {
        let mut rules = site
            .server
            .engine
            .stage()
            .game_and_house
            .public_rules
            .clone();
        if let Rules::Plugin {
            written,
            description,
        } = &mut rules
            && written.contains('/')
        {
            written.clone_from(&description.name);
        }
        let options = site.server.contest.terms.plan.options.clone();
        let players = names.map(|name| Entrant::new(name, "")).collect();
        Plan {
            limits: self.limits,
            ..Plan::league(rules, options, players)
        }
    }
}
