//! One kept game, in each form that the site serves.

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::visit::as_json;
use super::{Reply, Site, Visit};
use crate::error::Result;
use crate::game::Rules;
use crate::http;
use crate::loader::rules_hash;
use crate::observer::{self, Detail, Drawer};
use crate::record::{Conclusion, Entrant, Event, GameRecord, Header, Limits, Plan};
use crate::server::league::{Entry, PlayerId};
use crate::server::refusal::{Cause, Refusal};
use crate::server::store::Replay;
use crate::sync::lock;
use crate::tournament::stats::Tally;

/// As this reader may see it. The game's players are its seats.
struct Shown {
    game: GameRecord,
    players: Vec<Entry>,
    /// That of the player whose page links to it.
    seat: usize,
    is_own: bool,
    limits: Limits,
}

pub fn page(visit: &Visit) -> Reply {
    let (site, shown) = (&visit.site, Shown::load(visit)?);
    let plan = shown.plan(site, shown.players.iter().map(|it| site.label(it)));
    let detail = match shown.is_own {
        true => Detail::Own(shown.seat),
        false => Detail::Public,
    };
    let drawer = Drawer::new(Ok(site.server.engine.stage().game().clone()));
    let page = observer::contest_game(&plan, &drawer, &shown.game, detail, "lb.html")?;
    Ok(Html(page).into_response())
}

pub fn json(visit: &Visit) -> Reply {
    let Shown { game, players, .. } = Shown::load(visit)?;
    let name = |it: &Entry| match players.iter().any(|o| o.name == it.name && o.id != it.id) {
        true => visit.site.label(it),
        false => it.name.clone(),
    };
    let teams = Vec::from_iter(players.iter().map(|it| &it.team));
    let names = Vec::from_iter(players.iter().map(name));
    as_json(&json!({"names": names, "teams": teams, "game": game}))
}

/// A record with which a fault's author can reproduce it through `xadmin replay`. Real names can
/// be alike, and would need quoting in a command, so it has none.
pub fn record(visit: &Visit) -> Reply {
    let shown = Shown::load(visit)?;
    let seats = shown.players.len();
    let role = |seat| match seat == shown.seat {
        true => "me".to_owned(),
        false if seats == 2 => "opponent".to_owned(),
        false => format!("opponent-{}", seat + 1),
    };
    let plan = shown.plan(&visit.site, (0..seats).map(role));
    let mut tally = Tally::of(&plan);
    tally.add(&shown.game.players, &shown.game.outcome);
    let end = Conclusion::Standings(crate::tournament::standings(&plan, &tally));
    let events = [
        Event::Start(Header {
            games: Some(1),
            game_hash: rules_hash(visit.site.server.engine.stage().game()),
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

impl Site {
    /// Teams may well choose the same name.
    pub(super) fn label(&self, player: &Entry) -> String {
        let team = player.team.as_ref().map(|it| self.server.course().call(it));
        format!("{} ({})", player.name, team.as_deref().unwrap_or("house"))
    }
}

impl Shown {
    fn load(visit: &Visit) -> Result<Shown, Refusal> {
        let absent = || Cause::Absent.because("There is no such page. Was the player deleted?");
        let (reader, store) = (visit.reader()?, lock(&visit.site.store));
        let (replay, mut game) = store.replay(visit.id()?)?.ok_or_else(absent)?;
        let players = game.players.iter().map(|&id| store.entry(id as PlayerId));
        let players: Vec<Entry> = players.collect::<Result<_>>()?;
        let seat = players.iter().position(|it| it.id == replay.player);
        let seat = seat.ok_or_else(absent)?;
        let is_own = reader.is_some() && players[seat].team == reader;
        if replay.is_private || replay.is_practice && !is_own {
            return Err(absent());
        }
        Replay::censor(&mut game, is_own.then_some(replay.player));
        game.players = (0..players.len()).collect();
        game.find_forced(&visit.site.server.contest.terms.plan.rules);
        Ok(Shown {
            game,
            players,
            seat,
            is_own,
            limits: (replay.limits).unwrap_or(visit.site.server.contest.terms.plan.limits),
        })
    }

    /// As much of a configuration as one game needs. It has no private variant, no path of this
    /// machine, and not the server's seed.
    fn plan(&self, site: &Site, names: impl Iterator<Item = String>) -> Plan {
        let mut rules = site.server.engine.stage().cast.public_rules.clone();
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
