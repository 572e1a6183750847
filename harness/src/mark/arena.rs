//! A `gauntlet` or `league` part: a configuration, and hand-ins that join its players.

use std::ops::ControlFlow;
use std::path::Path;

use serde_json::json;
use xadmin_game::{Fault, FaultKind, Format};

use super::assignment::Part;
use super::budget::SPENT;
use super::cache;
use super::experience::Experience;
use super::outcome::Outcome;
use super::work::Work;
use crate::author::probe::Probe;
use crate::class::own_trouble;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Lineup, Loader, Player, Roster, Search, Setup, rules_hash};
use crate::observer::Drawer;
use crate::record::{Entrant, GameRecord, Plan};
use crate::run::Run;
use crate::text;
use crate::tournament::{self, Workers, stats::Tally};

pub struct Arena {
    /// Of all that staff have set, and that a result depends on.
    pub digest: String,
    /// With the house players alone.
    pub run: Run,
    house: Lineup,
    pub drawer: Drawer,
    /// The configuration is read again for a league, whose tables depend on how many can play.
    pub source: (String, String, Search, Loader),
}

/// The house players, and after them each hand-in in a lineup of its own.
pub struct Field<'a> {
    pub arena: &'a Arena,
    pub guests: Vec<Lineup>,
}

impl Roster for Field<'_> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        match index.checked_sub(self.arena.hosts()) {
            None => self.arena.house.player(index, setup),
            Some(guest) => self.guests[guest].player(0, setup),
        }
    }
}

impl Arena {
    /// Up to `joining` hand-ins will play at once.
    pub fn open(path: &Path, games: Games, joining: usize, jobs: usize) -> Result<Arena> {
        let (json, origin) = (text::read_file(path)?, path.display().to_string());
        // Elsewhere the game has a default, but marks must not come from the wrong game.
        if let Ok(None) = config::game_named_in(&json) {
            return Err(Error::input(format!(
                "{origin} has no \"game\"; add the name of the game that the students play"
            )));
        }
        let search = games.search.from(path.parent().unwrap_or(Path::new("")));
        let games = Games {
            search: &search,
            ..games
        };
        let config = Config::parse_with_guests(&json, &origin, games, &Game::default(), joining)?;
        if config.plan.format != Format::League {
            return Err(Error::input(format!(
                "{origin} must have \"format\": \"league\""
            )));
        }
        let run = Run::prepare(config, games)?;
        let hashes = Vec::from_iter(run.strategies.iter().map(|it| it.hash()));
        let arena = Arena {
            digest: cache::digest(&json!([run.plan, hashes, rules_hash(&run.game)])),
            house: run.lineup(games.loader, jobs, false)?,
            drawer: Drawer::new(Ok(run.game.clone())),
            source: (json, origin, search.clone(), games.loader.clone()),
            run,
        };
        let plan = arena.joined(&arena.run.plan, vec![String::new(); joining]);
        let (first, game) = (tournament::schedule(&plan)?.table(1), &arena.run.game);
        game.start(&first.options, first.players.len(), first.seed)?;
        // One that cannot make a first move would give every student a win.
        for index in 0..arena.hosts() {
            if let Some(fault) = Probe::new(&arena.house, index, game, &first.options)?.fault {
                return Err(arena.house_fault(index, &fault));
            }
        }
        Ok(arena)
    }

    /// The league's games that have the hand-in in them. The others could not change its score.
    pub fn gauntlet(&self, part: &Part, work: &Work, jobs: usize) -> Result<Outcome> {
        let guests = match self.lineup(part, work)? {
            Ok(lineup) => vec![lineup],
            Err(why) => return Ok(Outcome::Absent(why)),
        };
        let (arena, guest) = (self, self.hosts());
        let field = Field { arena, guests };
        let referee = self.run.referee().until(work.host.deadline);
        let plan = self.joined(&self.run.plan, vec![String::new()]);
        let schedule = tournament::schedule(&plan)?;
        let tables = (1..=schedule.games()).map(|number| schedule.table(number));
        let tables = tables.filter(|table| table.players.contains(&guest));
        let (mut tally, mut experience) = (Tally::of(&plan), Experience::new(guest, guest));
        let mut is_cut_short = false;
        let play = |table: tournament::Table| match table.play(referee, &field) {
            Err(_) if work.host.is_out_of_time() => Ok(None),
            played => played.map(Some),
        };
        Workers::for_games(jobs).run(tables.clone(), play, |game| {
            is_cut_short = game.is_none();
            if let Some(game) = game {
                self.check_house(&game)?;
                tally.add(&game.players, &game.outcome);
                experience.add(&game);
            }
            Ok(match is_cut_short || experience.is_hopeless() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })?;
        let standings = tournament::standings(&plan, &tally).standings;
        let Some(own) = (standings.iter()).find(|it| it.name.is_empty() && it.games > 0) else {
            return match is_cut_short {
                true => Ok(Outcome::Absent(format!(
                    "no game was finished, because {SPENT}"
                ))),
                false => Err(Error::input("a hand-in gets no game; raise \"max_games\"")),
            };
        };
        let (count, is_hopeless) = (own.games, experience.is_hopeless());
        let seen = self.as_seen_by(&plan, guest);
        let mut played = experience.tell(&seen, &self.drawer, own, work)?;
        let all = tables.count() as u64;
        if is_hopeless && count < all {
            let remark =
                format!("it made no move in its first {count} games, so it played no more");
            played.remark = Some(remark);
        } else if is_cut_short {
            played.score *= count as f64 / all as f64;
            played.results[2] += all - count;
            let remark =
                format!("{SPENT} after {count} of {all} games, and the rest count as lost");
            played.remark = Some(remark);
        }
        Ok(Outcome::Played(played))
    }

    pub fn hosts(&self) -> usize {
        self.run.strategies.len()
    }

    /// Or why the hand-in has nothing to play.
    pub fn lineup(&self, part: &Part, work: &Work) -> Result<Result<Lineup, String>> {
        let (loader, Run { game, plan, .. }) = (&work.host.loader, &self.run);
        Ok(match own_trouble(work.strategy(part))? {
            Ok(strategy) => Ok(Lineup::new(loader, game, &[strategy], plan.limits)?),
            Err(why) => Err(why),
        })
    }

    pub fn joined(&self, plan: &Plan, names: Vec<String>) -> Plan {
        let mut plan = plan.clone();
        plan.players.extend(names.into_iter().map(|name| Entrant {
            name,
            ..Entrant::default()
        }));
        plan
    }

    /// With no name of any other hand-in, for a name may be an id.
    pub fn as_seen_by(&self, plan: &Plan, player: usize) -> Plan {
        let mut plan = plan.clone();
        for (index, entrant) in plan.players.iter_mut().enumerate().skip(self.hosts()) {
            entrant.name = if index == player {
                "you"
            } else {
                "a classmate"
            }
            .to_owned();
        }
        plan
    }

    /// A house player that is a program shows only in a game that it cannot start.
    pub fn check_house(&self, game: &GameRecord) -> Result<()> {
        let mut faults = game
            .ejections
            .iter()
            .map(|it| (game.players[it.seat], &it.fault));
        let unloaded =
            faults.find(|(player, fault)| *player < self.hosts() && fault.kind == FaultKind::Load);
        unloaded.map_or(Ok(()), |(player, fault)| {
            Err(self.house_fault(player, fault))
        })
    }

    fn house_fault(&self, player: usize, fault: &Fault) -> Error {
        let (name, what) = (self.run.plan.name(player), text::describe_fault(fault));
        Error::input(format!("the house player {name:?} {what}"))
    }
}
