//! What the tournament observer shows. Its size depends on the players, and not on the games.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};
use xadmin_rules::{Fault, FaultKind, Seat};

use super::playback::{self, Detail};
use crate::game::Call;
use crate::record::{Conclusion, Event, GameRecord, Header, Meeting, Ranking, Standings};
use crate::text;

/// The head-to-head grid covers this many of the best players.
const GRID_PLAYERS: usize = 300;
/// The whole of a reason is with its game.
const REASON_CHARACTERS: usize = 500;

#[derive(Clone)]
pub struct Overview {
    header: Header,
    played: u64,
    rounds: Vec<Round>,
    /// Each player's first fault of each kind, and how many it had.
    faults: BTreeMap<(usize, FaultKind), (Value, u64)>,
    ranking: Option<Ranking>,
    finished: bool,
}

#[derive(Clone)]
struct Round {
    tables: Vec<Vec<usize>>,
    /// The number and ranks of each table's game, as far as they have been played.
    games: Vec<(u64, Vec<Vec<Seat>>)>,
}

/// A league's figures, which are worked out elsewhere.
pub struct LeagueTable<'a> {
    pub standings: Standings,
    pub meetings: Vec<Meeting>,
    /// Players whose meetings are wanted even if they are not in the grid.
    pub featured: &'a [usize],
}

fn outside_games(fault: &Fault, call: Option<Call>) -> Value {
    playback::fault(fault, call.as_ref().map_or("", Call::name), Detail::Full)
}

impl Overview {
    pub fn new(header: Header) -> Overview {
        Overview {
            header,
            played: 0,
            rounds: Vec::new(),
            faults: BTreeMap::new(),
            ranking: None,
            finished: false,
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn add(&mut self, event: &Event) {
        match event {
            Event::Start(_) => {}
            Event::Round { tables, .. } => self.rounds.push(Round {
                tables: tables.clone(),
                games: Vec::new(),
            }),
            Event::Game(game) => self.add_game(game),
            Event::Greeting { player, fault } => {
                let mut shown = outside_games(fault, self.header.config.rules.opening_call());
                shown["opening"] = true.into();
                self.add_fault(*player, fault.kind, || shown);
            }
            Event::Farewell { player, fault } => {
                let shown = outside_games(fault, self.header.config.rules.closing_call(true));
                self.add_fault(*player, fault.kind, || shown);
            }
            Event::End(conclusion) => {
                self.finished = true;
                if let Conclusion::Ranking(ranking) = conclusion {
                    self.ranking = Some(ranking.clone());
                }
            }
        }
    }

    fn add_game(&mut self, game: &GameRecord) {
        self.played += 1;
        if let Some(round) = self.rounds.last_mut()
            && round.tables.get(round.games.len()) == Some(&game.players)
        {
            round.games.push((game.number, game.outcome.ranks.clone()));
        }
        for ejection in &game.ejections {
            let Fault { kind, reason, .. } = &ejection.fault;
            self.add_fault(game.players[ejection.seat], *kind, || {
                let mut shown = playback::fault(&ejection.fault, &ejection.call, Detail::Public);
                shown["reason"] = text::clip(reason, REASON_CHARACTERS).into();
                shown["at"] =
                    json!({"game": game.number, "turn": ejection.turn, "seat": ejection.seat + 1});
                shown
            });
        }
    }

    fn add_fault(&mut self, player: usize, kind: FaultKind, describe: impl FnOnce() -> Value) {
        let entry = self.faults.entry((player, kind));
        entry.or_insert_with(|| (describe(), 0)).1 += 1;
    }

    pub fn to_json(&self, league: Option<LeagueTable>) -> Value {
        let Header { config, shard, .. } = &self.header;
        let planned = self.header.games.map(|games| match shard {
            Some(shard) => games.saturating_sub(shard.index - 1).div_ceil(shard.count),
            None => games,
        });
        let faults = self.faults.iter().map(|((player, _), (first, count))| {
            json!({"player": player, "count": count, "first": first})
        });
        let rounds = self.rounds.iter();
        json!({
            "game": config.rules.name(),
        "rankBy": config.rank_by,
        "ranksThatGoOn": config.rules.ranks_that_go_on(),
            "format": config.format,
            "options": config.options,
            "players": config.players,
            "shard": shard,
            "planned": planned,
            "played": self.played,
            "finished": self.finished,
            "rounds": Value::from_iter(rounds.map(|it| json!({"tables": it.tables, "games": it.games}))),
            "faults": Value::from_iter(faults),
            "winners": self.ranking.as_ref().map(|it| &it.winners),
            "league": league.map(|league| self.league(&league)),
        })
    }

    /// `meetings` has for each player a flat run of rival, ahead, level and behind.
    fn league(&self, league: &LeagueTable) -> Value {
        let players = &self.header.config.players;
        let indices: HashMap<&str, usize> = players.iter().map(|it| &*it.name).zip(0..).collect();
        let best = league.standings.standings.iter().take(GRID_PLAYERS);
        let in_grid: HashSet<usize> = best
            .filter_map(|it| indices.get(&*it.name))
            .copied()
            .collect();
        let mut meetings = vec![Vec::new(); players.len()];
        for it in &league.meetings {
            if league.featured.contains(&it.player)
                || (in_grid.contains(&it.player) && in_grid.contains(&it.rival))
            {
                meetings[it.player].extend([it.rival as u64, it.ahead, it.level, it.behind]);
            }
        }
        json!({
            "standings": league.standings.standings,
            "inGrid": in_grid.len(),
            "meetings": meetings,
        })
    }
}
