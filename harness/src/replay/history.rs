//! Picks from a record what one player is to be asked again.

use xadmin_game::{Fault, FaultKind, Format};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::Setup;
use crate::record::{Event, GameRecord, Plan, Reader};
use crate::text;
use crate::tournament::seeds;

/// How many names or numbers an error lists.
const LISTED: usize = 8;

/// The life of one player's process, up to the end of the chosen game.
pub struct PlayerHistory {
    pub player: usize,
    pub games: Vec<GameRecord>,
    /// Present where the player failed the call that opens a knockout.
    pub greeting: Option<Fault>,
    /// Present where the player failed the closing call after these games.
    pub farewell: Option<Farewell>,
}

/// The closing call of a knockout, which the player failed.
pub struct Farewell {
    pub won: bool,
    pub fault: Fault,
}

impl PlayerHistory {
    pub fn select(
        reader: Reader,
        name: Option<&str>,
        number: Option<u64>,
    ) -> Result<PlayerHistory> {
        let plan = reader.header.config.clone();
        let player = name.map(|name| player_named(&plan, name)).transpose()?;
        match plan.format {
            Format::League => from_league(&plan, reader, player, number),
            Format::Knockout | Format::Single => from_knockout(&plan, reader, player, number),
        }
    }

    /// Returns how many calls the player answered before its fault, and the kind of that, if it had
    /// one.
    pub fn fault(&self, plan: &Plan) -> Option<(usize, FaultKind)> {
        if let Some(fault) = &self.greeting {
            return Some((0, fault.kind));
        }
        let is_greeted = plan.format == Format::Knockout && plan.rules.opening_call().is_some();
        let mut calls = usize::from(is_greeted);
        for game in &self.games {
            let own = seat(game, self.player)?;
            calls += game.moves.iter().filter(|(seat, _)| *seat == own).count();
            if let Some(ejection) = game.ejections.iter().find(|ejection| ejection.seat == own) {
                return Some((calls, ejection.fault.kind));
            }
        }
        self.farewell
            .as_ref()
            .map(|farewell| (calls, farewell.fault.kind))
    }

    pub fn setup(&self, plan: &Plan, game: &Game) -> Setup {
        let seated = self.games.first().and_then(|game| {
            let seed = game.player_seeds[seat(game, self.player)?];
            Some((&game.options, seed))
        });
        let (options, seed) =
            seated.unwrap_or((&plan.options, seeds::player(plan.seed, self.player)));
        Setup::new(game, options, seed)
    }
}

pub fn seat(game: &GameRecord, player: usize) -> Option<usize> {
    game.players.iter().position(|&seated| seated == player)
}

/// Returns one game of a league. Each game had fresh players, so that is the whole history.
fn from_league(
    plan: &Plan,
    reader: Reader,
    player: Option<usize>,
    number: Option<u64>,
) -> Result<PlayerHistory> {
    let history = |player, game| PlayerHistory {
        player,
        games: vec![game],
        greeting: None,
        farewell: None,
    };
    // The player's first games are kept, to list them or to find that there is only one.
    let mut candidates = Vec::new();
    for game in reader.games() {
        let game = game?;
        if number == Some(game.number) {
            let player = player.or(first_ejected(&game, None));
            return Ok(history(seated(plan, &game, player)?, game));
        }
        if number.is_some() {
            continue;
        }
        if let Some(player) = first_ejected(&game, player) {
            return Ok(history(player, game));
        }
        if candidates.len() <= LISTED && player.is_some_and(|player| game.players.contains(&player))
        {
            candidates.push(game);
        }
    }
    match (number, player, &candidates[..]) {
        (Some(number), ..) => Err(no_game(number)),
        (_, None, _) => Err(nobody_ejected(plan, "", 0..plan.players.len())),
        (_, Some(player), []) => Err(never_played(plan, player)),
        (_, Some(player), [only]) => Ok(history(player, only.clone())),
        (_, Some(player), _) => Err(Error::input(format!(
            "{:?} was never ejected; choose one of its games with --game: {}",
            plan.name(player),
            list(candidates.iter().map(|game| game.number.to_string()))
        ))),
    }
}

/// Returns a player's games of a knockout, since it lives from game to game. By default they go up
/// to its last.
fn from_knockout(
    plan: &Plan,
    reader: Reader,
    player: Option<usize>,
    number: Option<u64>,
) -> Result<PlayerHistory> {
    let mut games = Vec::new();
    let mut farewells = Vec::new();
    let mut last_tables = 0;
    let mut greetings = Vec::new();
    for event in reader {
        match event? {
            Event::Round { tables, .. } => last_tables = tables.len(),
            Event::Greeting { player, fault } => greetings.push((player, fault)),
            Event::Game(game) => games.push(game),
            Event::Farewell { player, fault } => farewells.push((player, fault)),
            _ => {}
        }
    }
    let mut failed_farewell = farewells.iter().map(|&(player, _)| player);
    let player = match number {
        Some(number) => {
            let game = games.iter().find(|game| game.number == number);
            let game = game.ok_or_else(|| no_game(number))?;
            let player = player
                .or(first_ejected(game, None))
                .or(failed_farewell.find(|player| game.players.contains(player)));
            seated(plan, game, player)?
        }
        None => player
            .or(greetings.first().map(|&(player, _)| player))
            .or(games.iter().find_map(|game| first_ejected(game, None)))
            .or(failed_farewell.next())
            .ok_or_else(|| nobody_ejected(plan, "", 0..plan.players.len()))?,
    };
    // Without a final, all who were left were joint winners.
    let won = games
        .last()
        .filter(|game| last_tables == 1 && game.players.contains(&player))
        .is_none_or(|game| {
            let first = game.outcome.ranks.iter().take(1).flatten();
            first.copied().any(|seat| game.players[seat] == player)
        });
    games.retain(|game| game.players.contains(&player));
    let lived = games.len();
    games.retain(|game| number.is_none_or(|number| game.number <= number));
    let farewell = farewells
        .into_iter()
        .find(|&(failed, _)| failed == player && games.len() == lived)
        .map(|(_, fault)| Farewell { won, fault });
    let greeting = greetings.into_iter().find(|&(failed, _)| failed == player);
    if games.is_empty() && farewell.is_none() && greeting.is_none() {
        return Err(never_played(plan, player));
    }
    Ok(PlayerHistory {
        player,
        games,
        greeting: greeting.map(|(_, fault)| fault),
        farewell,
    })
}

fn first_ejected(game: &GameRecord, wanted: Option<usize>) -> Option<usize> {
    // A player that was never called has no calls to be put again.
    let called = game
        .ejections
        .iter()
        .filter(|ejection| ejection.was_called());
    let mut ejected = called.map(|ejection| game.players[ejection.seat]);
    ejected.find(|&player| wanted.is_none_or(|wanted| wanted == player))
}

fn seated(plan: &Plan, game: &GameRecord, player: Option<usize>) -> Result<usize> {
    let table = game.players.iter().copied();
    match player {
        Some(player) if game.players.contains(&player) => Ok(player),
        Some(player) => Err(Error::input(format!(
            "{:?} did not play in game {}, whose players were {}",
            plan.name(player),
            game.number,
            names(plan, table)
        ))),
        None => Err(nobody_ejected(plan, " in that game", table)),
    }
}

fn player_named(plan: &Plan, name: &str) -> Result<usize> {
    let known = || plan.players.iter().map(|player| &*player.name);
    known().position(|known| known == name).ok_or_else(|| {
        Error::input(format!(
            "there is no player called {name:?} among {}{}",
            names(plan, 0..plan.players.len()),
            text::suggestion(name, known())
        ))
    })
}

fn no_game(number: u64) -> Error {
    Error::input(format!("the record has no game {number}"))
}

fn never_played(plan: &Plan, player: usize) -> Error {
    Error::input(format!("the record has no game of {:?}", plan.name(player)))
}

fn nobody_ejected(plan: &Plan, place: &str, players: impl Iterator<Item = usize>) -> Error {
    Error::input(format!(
        "nobody was ejected{place}; choose a player with --player: {}",
        names(plan, players)
    ))
}

fn names(plan: &Plan, players: impl Iterator<Item = usize>) -> String {
    list(players.map(|player| format!("{:?}", plan.name(player))))
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(LISTED + 1).collect();
    if let Some(extra) = items.get_mut(LISTED) {
        *extra = "…".to_owned();
    }
    items.join(", ")
}
