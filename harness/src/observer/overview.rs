//! What the tournament observer shows. Its size depends on the players, and not on the games.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use xadmin_game::Seat;

use super::Detail;
use super::faults::Faults;
use crate::record::{Conclusion, Event, Header, Meeting, Ranking, Standings};

/// How many of the best players the head-to-head grid covers.
const GRID_PLAYERS: usize = 300;

/// A tournament's rounds, faults and result, as far as it has got.
#[derive(Clone)]
pub struct Overview {
    header: Header,
    played: u64,
    rounds: Vec<Round>,
    faults: Faults,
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
pub struct LeagueTable {
    pub standings: Standings,
    pub meetings: Vec<Meeting>,
}

impl Overview {
    pub fn new(header: Header) -> Overview {
        Overview {
            header,
            played: 0,
            rounds: Vec::new(),
            faults: Faults::default(),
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
            Event::Game(game) => {
                self.add_table(game.number, &game.players, &game.outcome.ranks);
                self.faults.add_game(game);
            }
            Event::Broken(game) => {
                self.add_table(game.number, &game.players, &[game.unheld_seats()])
            }
            Event::Greeting { player, fault } => {
                let call = self.header.config.rules.opening_call();
                self.faults.add_outside(*player, fault, call, true);
            }
            Event::Farewell { player, fault } => {
                let call = self.header.config.rules.closing_call(true);
                self.faults.add_outside(*player, fault, call, false);
            }
            Event::End(conclusion) => {
                self.finished = true;
                if let Conclusion::Ranking(ranking) = conclusion {
                    self.ranking = Some(ranking.clone());
                }
            }
        }
    }

    fn add_table(&mut self, number: u64, players: &[usize], ranks: &[Vec<Seat>]) {
        self.played += 1;
        if let Some(round) = self.rounds.last_mut()
            && let Some(table) = round.tables.get(round.games.len())
            && table == players
        {
            round.games.push((number, ranks.to_vec()));
        }
    }

    /// Returns the overview as the page reads it. `featured` players are compared with all their
    /// rivals, however large the league. If there are any, the page is for the first, and tells it
    /// no other player's path or traceback.
    pub fn to_json(&self, league: Option<&LeagueTable>, featured: &[usize]) -> Value {
        let Header { config, shard, .. } = &self.header;
        let detail = Detail::for_first(featured);
        let players =
            config
                .players
                .iter()
                .enumerate()
                .map(|(index, player)| match detail.about(index) {
                    Detail::Full => json!(player),
                    _ => json!({"name": player.name}),
                });
        let in_grid = league.map(|league| self.in_grid(league));
        let is_compared = |player: usize, rival: usize| {
            let is_in_grid =
                |grid: &HashSet<usize>| grid.contains(&player) && grid.contains(&rival);
            featured.contains(&player)
                || featured.contains(&rival)
                || in_grid.as_ref().is_none_or(is_in_grid)
        };
        let rounds = self.rounds.iter();
        json!({
            "game": config.rules.name(),
            "rankBy": config.rank_by,
            "ranksThatGoOn": config.rules.ranks_that_go_on(),
            "format": config.format,
            "options": config.options,
            "players": players.collect::<Value>(),
            "shard": shard,
            "planned": self.header.planned_games(),
            "played": self.played,
            "finished": self.finished,
            "rounds": rounds.map(|round| json!({"tables": round.tables, "games": round.games})).collect::<Value>(),
            "faults": self.faults.to_json(detail, is_compared),
            "winners": self.ranking.as_ref().map(|ranking| &ranking.winners),
            "league": league.map(|league| league.to_json(is_compared)),
        })
    }

    fn in_grid(&self, league: &LeagueTable) -> HashSet<usize> {
        let players = &self.header.config.players;
        let indices: HashMap<&str, usize> = players
            .iter()
            .map(|player| &*player.name)
            .zip(0..)
            .collect();
        let best = league.standings.standings.iter().take(GRID_PLAYERS);
        best.filter_map(|row| indices.get(&*row.name))
            .copied()
            .collect()
    }
}

impl LeagueTable {
    /// Returns the standings as the page reads them. `meetings` has for each player a flat run of
    /// rival, ahead, level and behind.
    fn to_json(&self, is_compared: impl Fn(usize, usize) -> bool) -> Value {
        let standings = &self.standings.standings;
        let mut meetings = vec![Vec::new(); standings.len() + self.standings.held.len()];
        for meeting in self
            .meetings
            .iter()
            .filter(|meeting| is_compared(meeting.player, meeting.rival))
        {
            meetings[meeting.player].extend([
                meeting.rival as u64,
                meeting.ahead,
                meeting.level,
                meeting.behind,
            ]);
        }
        json!({
            "standings": standings,
            "places": standings.iter().map(|standing| standing.places).collect::<Option<Vec<_>>>(),
            "held": self.standings.held,
            "repeats": self.standings.repeats,
            "inGrid": standings.len().min(GRID_PLAYERS),
            "meetings": meetings,
        })
    }
}
