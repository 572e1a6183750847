//! A `league` part. Its games are first played into the store, and the places are then read from
//! it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;

use super::arena::Arena;
use super::cache::Cache;
use super::field::{Field, Guest, TableEnd};
use super::fixtures::{Fixtures, PlayerIdentity};
use super::outcome::{LeaguePlace, PartOutcome};
use super::part::Part;
use super::scorecard::Scorecard;
use super::work::Work;
use crate::error::{Error, Result};
use crate::record::{Plan, RankBy, Shard, Standing};
use crate::tournament::stats::Tally;
use crate::tournament::{self, Table, Workers};
use crate::{report, text};

/// One league, with the hand-ins that are to play in it.
pub struct LeagueMarking<'a> {
    pub arena: &'a Arena,
    pub part: &'a Part,
    /// The class's hand-ins.
    pub works: &'a [Work<'a>],
    pub cache: &'a Cache,
    pub jobs: usize,
}

/// The reason to hold each player that is held.
type Holds = BTreeMap<usize, String>;

/// A league that the hand-ins which can play have joined.
struct Joined<'a> {
    field: Field<'a>,
    plan: Plan,
    identities: Vec<PlayerIdentity>,
}

impl<'a> LeagueMarking<'a> {
    /// Returns an outcome for each hand-in.
    pub fn run(&self) -> Result<Vec<PartOutcome>> {
        let (guests, absences) = self.guests()?;
        let mut placed = match self.join(guests) {
            Some(joined) => self.play_and_score(&joined)?.into_iter(),
            None => Vec::new().into_iter(),
        };
        let too_few = || {
            PartOutcome::Held(
                self.advice("too few hand-ins can play to fill a table; check \"entry\""),
            )
        };
        let outcome = |absence: Option<PartOutcome>| {
            absence.or_else(|| placed.next()).unwrap_or_else(too_few)
        };
        let mut outcomes: Vec<PartOutcome> = absences.into_iter().map(outcome).collect();
        if outcomes
            .iter()
            .any(|outcome| matches!(outcome, PartOutcome::Held(_)))
        {
            outcomes.iter_mut().for_each(make_provisional);
        }
        Ok(outcomes)
    }

    /// Returns the outcome of each guest.
    fn play_and_score(&self, joined: &Joined) -> Result<Vec<PartOutcome>> {
        let mut holds = self.play(joined, Shard::WHOLE)?;
        let outcomes = self.score(joined, &holds)?;
        // Only its games show that a hand-in needs what this machine lacks. Those must then count
        // for none of its rivals.
        let known = holds.len();
        for (player, outcome) in (self.arena.house_size()..).zip(&outcomes) {
            if let PartOutcome::Held(reason) = outcome {
                holds.entry(player).or_insert_with(|| reason.clone());
            }
        }
        if holds.len() == known {
            Ok(outcomes)
        } else {
            self.score(joined, &holds)
        }
    }

    /// Plays one share of the games into the store.
    pub fn fill(&self, shard: Shard) -> Result<()> {
        match self.join(self.guests()?.0) {
            Some(joined) => self.play(&joined, shard).map(drop),
            None => Ok(()),
        }
    }

    /// Returns the hand-ins that have a player, and for every hand-in its outcome if it has none.
    fn guests(&self) -> Result<(Vec<Guest<'a>>, Vec<Option<PartOutcome>>)> {
        let prepare = |work: &'a Work| {
            if let Some(reason) = &work.held {
                return Ok((None, Some(PartOutcome::Held(reason.clone()))));
            }
            Ok(match Guest::new(self.arena, self.part, work, self.cache) {
                Ok(guest) => (Some(guest), None),
                Err(Error::Input(why)) => (None, Some(PartOutcome::Absent(why).or_held())),
                Err(error) => (None, Some(PartOutcome::held_by(&error))),
            })
        };
        let mut guests = Vec::new();
        let mut absences = Vec::new();
        Workers::unpinned(self.jobs).run(self.works.iter(), prepare, |(guest, absence)| {
            guests.extend(guest);
            absences.push(absence);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((guests, absences))
    }

    /// Adds the guests to the house's plan. Returns `None` if too few can play to fill a table. No
    /// other error is possible, since `Arena::open` checked the plan with the whole class.
    fn join(&self, guests: Vec<Guest<'a>>) -> Option<Joined<'a>> {
        let arena = self.arena;
        let mut plan = arena.plan_with(guests.len()).ok()?;
        // `score` finds each guest's standing by its name. The NUL keeps these apart from the
        // house's.
        for (guest, entrant) in plan.players[arena.house_size()..].iter_mut().enumerate() {
            entrant.name = format!("\0{guest}");
        }
        // A house player's name stands in for its hashes, so editing its code changes nobody's
        // seeds.
        let of_house = |house_player: usize| PlayerIdentity {
            code_hash: plan.name(house_player).to_owned(),
            key: plan.name(house_player).to_owned(),
        };
        let of_guest = |guest: &Guest| PlayerIdentity {
            code_hash: guest.work.code_hash.clone().unwrap_or_default(),
            key: guest.key.clone(),
        };
        let identities = (0..arena.house_size())
            .map(of_house)
            .chain(guests.iter().map(of_guest))
            .collect();
        Some(Joined {
            field: Field::new(arena, guests, self.cache),
            plan,
            identities,
        })
    }

    /// Plays each game of the shard that the store lacks. One that holds somebody is not kept.
    fn play(&self, joined: &Joined, shard: Shard) -> Result<Holds> {
        let field = &joined.field;
        let fixtures = Fixtures::new(&joined.plan, &joined.identities)?;
        let mut seen = HashSet::new();
        let is_due = |table: &Table| {
            let key = field.key(table);
            let is_ours = key % u128::from(shard.count) == u128::from(shard.index - 1);
            is_ours && seen.insert(key) && field.reusable(table).is_none()
        };
        let due: Vec<Table> = fixtures.tables().filter(is_due).collect();

        let bar = report::progress_bar(Some(due.len() as u64), "games");
        let mut holds = Holds::new();
        Workers::for_games(self.jobs).run(
            due.iter(),
            |table| field.play(table),
            |finish| {
                bar.inc(1);
                if let TableEnd::Holds { players, reason } = finish {
                    for player in players {
                        holds.entry(player).or_insert_with(|| reason.clone());
                    }
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        bar.finish_and_clear();
        if !due.is_empty() {
            report::tell(&format!(
                "played {} of {:?}",
                text::count(due.len(), "game"),
                self.part.name
            ));
        }
        // The game that held one of several identical hand-ins was played once for them all.
        let key_of = |player: usize| &joined.identities[player].key;
        let by_key: HashMap<&String, &String> = holds
            .iter()
            .map(|(&player, reason)| (key_of(player), reason))
            .collect();
        let players = 0..joined.identities.len();
        Ok(players
            .filter_map(|player| Some((player, by_key.get(key_of(player))?.to_string())))
            .collect())
    }

    /// Returns the outcome of each guest, from the games in which nobody is held. Identical
    /// hand-ins all get that of the first of them.
    fn score(&self, joined: &Joined, holds: &Holds) -> Result<Vec<PartOutcome>> {
        let Joined {
            field,
            plan,
            identities,
        } = joined;
        let house_players = self.arena.house_size();
        let mut tally = Tally::of(plan);
        let new_card = |player| Scorecard::new(plan, player, house_players);
        let mut cards: Vec<Scorecard> = (house_players..plan.players.len()).map(new_card).collect();
        for &player in holds.keys() {
            tally.hold(player);
        }
        for table in Fixtures::new(plan, identities)?.tables() {
            let is_held = table
                .players
                .iter()
                .any(|player| holds.contains_key(player));
            if is_held {
                continue;
            }
            let Some(game) = field.stored(&table) else {
                // A game between house players that went wrong holds nobody, and is not there.
                if table.players.iter().all(|&player| player < house_players) {
                    continue;
                }
                return Err(Error::machine(format!(
                    "cannot read game {} back from the cache; mark again",
                    table.number
                )));
            };
            tally.add_game(&game);
            for guest in game
                .players
                .iter()
                .filter_map(|player| player.checked_sub(house_players))
            {
                cards[guest].add(&game);
            }
        }

        let mut firsts = HashMap::new();
        let first_twin = |(guest, own): (usize, &'_ PlayerIdentity)| {
            *firsts.entry(own.key.clone()).or_insert(guest)
        };
        let first_twins: Vec<usize> = identities[house_players..]
            .iter()
            .enumerate()
            .map(first_twin)
            .collect();
        let standings = tournament::standings(plan, &tally).standings;
        let by_name: HashMap<&str, &Standing> =
            standings.iter().map(|row| (&*row.name, row)).collect();
        let row_of = |guest: usize| {
            by_name
                .get(plan.name(house_players + guest))
                .copied()
                .filter(|row| row.games > 0)
        };
        // One that never moved takes no place from another, whatever rivals' faults gave it.
        let moving = first_twins
            .iter()
            .filter(|&&first| !cards[first].never_moved());
        let mut placed: Vec<&Standing> = moving.filter_map(|&first| row_of(first)).collect();
        placed.sort_by_key(|row| row.rank);

        let mut outcomes: Vec<PartOutcome> = Vec::new();
        for (guest, card) in cards.into_iter().enumerate() {
            outcomes.push(if first_twins[guest] < guest {
                outcomes[first_twins[guest]].clone()
            } else if let Some(reason) = holds.get(&(house_players + guest)) {
                PartOutcome::Held(reason.clone())
            } else if let Some(own) = row_of(guest) {
                let mut played = card.finish(own, &self.arena.drawer)?;
                played.place =
                    (!played.never_moved()).then(|| place_among(&placed, own, plan.rank_by));
                PartOutcome::Played(Box::new(played)).or_held()
            } else {
                PartOutcome::Held(self.advice(
                    "it has no game that counts; release any held mark, raise \"max_games\"",
                ))
            });
        }
        Ok(outcomes)
    }

    fn advice(&self, why: &str) -> String {
        format!("{why}, or add \"players\" to {}", self.part.path.display())
    }
}

/// Returns a hand-in's place. `placed` has the row of each hand-in that has a place, best first.
fn place_among(placed: &[&Standing], own: &Standing, rank_by: RankBy) -> LeaguePlace {
    let in_top = |ranks: usize| placed.partition_point(|row| row.rank <= ranks);
    let figure = |row: &&Standing| match rank_by {
        RankBy::Score => Some(row.score),
        RankBy::Points => row.points.flatten(),
    };
    LeaguePlace {
        position: in_top(own.rank - 1) + 1,
        figures: placed.iter().map(figure).collect(),
        could_be: own
            .places
            .map(|[best, worst]| [in_top(best - 1) + 1, in_top(worst)]),
        is_provisional: false,
    }
}

fn make_provisional(outcome: &mut PartOutcome) {
    if let PartOutcome::Played(played) = outcome
        && let Some(place) = &mut played.place
    {
        place.is_provisional = true;
    }
}
