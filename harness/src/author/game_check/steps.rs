//! The steps of a game's check that look into games already played.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind};

use super::tamper::Change;
use super::{GameUnderTest, judged};
use crate::author::check::{CheckStep, Status};
use crate::error::Result;
use crate::game::{Call, Request};
use crate::loader::{BROKEN_ADAPTER, Failure, Lineup, Loader, Player, Setup, Strategy};
use crate::record::{GameRecord, retrace};
use crate::text::{self, count, describe_fault};

/// The least that a game counts as, in calls, since its players must be started.
const LEAST_COST: usize = 40;
const MOVES_TRIED: usize = 6;
/// A game that takes rubbish of this many JSON types at one call does not check its moves.
const TOO_MANY_TYPES: usize = 4;

/// A step's status and detail, or the game's error.
type Found = Result<(Status, String)>;

/// One call of one of the check's games.
struct CallPoint {
    game: u64,
    /// From 0, among the calls of that game.
    at: usize,
    request: Request,
}

fn rubbish() -> Vec<Value> {
    let values = json!([
        null, true, -987654321, 987654321, 0.37, "", "rubbish", [], [[], "rubbish"],
        [-987654321, 987654321], {}, {"rubbish": null}
    ]);
    values.as_array().cloned().unwrap_or_default()
}

impl GameUnderTest {
    pub(super) fn repeats(&self, records: &[GameRecord]) -> Found {
        for record in records {
            let again = self.play(&self.table(record.number))?;
            let is_same = (&again.moves, &again.outcome) == (&record.moves, &record.outcome);
            // The record is retraced twice on purpose: the moves may repeat while the views differ.
            if !is_same || self.requests(record).ok() != Some(self.requests(record)?) {
                let detail = format!(
                    "game {} went another way from the same seed\n\
                     draw every random number from the seed, keep no state from one game to the \
                     next, and let nothing depend on the time; the same goes for {}",
                    record.number, self.house[0].0
                );
                return Ok((Status::Failed, detail));
            }
        }
        let games = count(records.len(), "game");
        Ok((Status::Passed, format!("{games} repeated from their seeds")))
    }

    pub(super) fn listed_moves(&self, records: &[GameRecord]) -> Found {
        let is_listed = |call: &Call| call.legal.is_some() && !call.informs();
        let mut tried = 0;
        for point in self.points(records, MOVES_TRIED, is_listed)? {
            for reply in spread(
                point.request.call.legal.as_deref().unwrap_or_default(),
                MOVES_TRIED,
            ) {
                self.tampered(point.game, point.at, Change::Reply(reply))?;
                tried += 1;
            }
        }
        Ok(match tried {
            0 => (Status::Skipped, "it lists no moves".to_owned()),
            _ => (
                Status::Passed,
                format!("those in every game, and {tried} more, are accepted"),
            ),
        })
    }

    pub(super) fn rubbish(&self, records: &[GameRecord]) -> Found {
        let is_open = |call: &Call| call.legal.is_none();
        let rubbish = rubbish();
        let mut accepted = Vec::new();
        let points = self.points(records, rubbish.len(), is_open)?;
        for point in &points {
            let mut taken = Vec::new();
            for reply in &rubbish {
                let record = self.tampered(point.game, point.at, Change::Reply(reply))?;
                if record
                    .ejections
                    .iter()
                    .all(|ejection| ejection.after > point.at)
                {
                    taken.push(reply);
                }
            }
            accepted = std::cmp::max_by_key(accepted, taken, Vec::len);
        }
        Ok(match points.len() {
            0 => (
                Status::Passed,
                "xadmin refuses whatever the game does not list".to_owned(),
            ),
            calls => judge_rubbish(&accepted, calls),
        })
    }

    pub(super) fn faults(&self, records: &[GameRecord]) -> Found {
        let points = self.points(records, 2, |_| true)?;
        for point in &points {
            for change in [Change::Fail, Change::AllFail] {
                self.tampered(point.game, point.at, change)?;
            }
        }
        let calls = count(points.len(), "call");
        Ok((
            Status::Passed,
            format!("players may fail at each of {calls}"),
        ))
    }

    /// Asks the game to draw the positions of these games.
    pub(super) fn drawings(&self, records: &[GameRecord]) -> Found {
        if self
            .game
            .rules
            .description()
            .is_some_and(|description| !description.draws)
        {
            return Ok((
                Status::Skipped,
                "it has no draw, so the observer shows views".to_owned(),
            ));
        }
        let mut positions = 0;
        // A game that a fault has cut short may end in the middle of a turn.
        let cut_short = self.tampered(1, 0, Change::Fail).ok();
        for record in cut_short.iter().chain(records) {
            let mut end = retrace(&self.game, record, |position, _| {
                positions += 1;
                position.frame().map(drop)
            })?;
            end.frame().map_err(|error| error.in_game(record.number))?;
            positions += 1;
            if positions > self.budget / 8 {
                break;
            }
        }
        Ok((Status::Passed, count(positions, "position")))
    }

    /// Tries to load the adapter. The adapter is loaded before a student's module, so an empty one
    /// will do for that.
    pub(super) fn adapter_loads(&self, loader: &Loader) -> Found {
        let empty = Arc::new(Strategy::python_source("empty.py", ""));
        let lineup = Lineup::new(loader, &self.game, &[empty], self.lineup.limits)?;
        let setup = Setup::new(&self.game, &self.table(1).options, 0);
        match lineup.hosted(0, &setup)?.failure() {
            Some(Failure::Error(error)) => Err(error.clone()),
            Some(Failure::Fault(fault)) if fault.reason.starts_with(BROKEN_ADAPTER) => {
                Ok((Status::Failed, fault.reason.clone()))
            }
            _ => Ok((Status::Passed, "it loads".to_owned())),
        }
    }

    /// Tries the house. Each house player has one game, in the first seat.
    pub(super) fn house_plays(&self) -> Found {
        for (index, (name, _)) in self.house.iter().enumerate() {
            let mut table = self.table(index as u64 + 1);
            table.players[0] = index;
            let record = self.play(&table)?;
            if let Some(ejection) = record.ejections.iter().find(|ejection| !ejection.forced) {
                let name = if ejection.seat == 0 {
                    name
                } else {
                    &self.house[0].0
                };
                return Ok((Status::Failed, self.house_fault(name, &ejection.fault)));
            }
        }
        let mut names: Vec<&str> = self.house.iter().map(|(name, _)| &**name).collect();
        names.sort_unstable();
        Ok((
            Status::Passed,
            format!("a game each without a fault: {}", names.join(", ")),
        ))
    }

    pub(super) fn house_fault(&self, name: &str, fault: &Fault) -> String {
        let reminder = match self.game.rules.description() {
            _ if fault.kind == FaultKind::Load => {
                "\nof the game's folder, a house player can read only itself and kit/"
            }
            Some(description) if !description.lists_moves => {
                "\nthe game has no `legal`, so its players get no list of moves"
            }
            _ => "",
        };
        format!(
            "the house player {name} {}{reminder}",
            describe_fault(fault)
        )
    }

    /// Returns all that can be tried of a game that nobody can play: its first call.
    pub(super) fn without_players(&self) -> Result<[CheckStep; 2]> {
        let first_call = || {
            let table = self.table(1);
            let rubbish = rubbish();
            let mut accepted = Vec::new();
            for reply in &rubbish {
                let mut position =
                    self.game
                        .start(&table.options, table.players.len(), table.seed)?;
                if position.answer(reply)?.is_accepted() {
                    accepted.push(reply);
                }
            }
            Ok(judge_rubbish(&accepted, 1))
        };
        let unplayed = "no game was played, since it lists no moves and has no house player\n\
                        give it a method `legal`, or put a player in its folder strategies/";
        Ok([
            CheckStep::new("games", Status::Warning, unplayed),
            judged("rubbish", first_call())?,
        ])
    }

    fn requests(&self, record: &GameRecord) -> Result<Vec<Request>> {
        let mut requests = Vec::new();
        retrace(&self.game, record, |_, step| {
            requests.push(step.request);
            Ok(())
        })?;
        Ok(requests)
    }

    /// Returns as many of the `wanted` calls as the budget allows, if each costs this many `games`.
    /// They come before any fault, and are spread over a game at each size of table.
    fn points(
        &self,
        records: &[GameRecord],
        games: usize,
        wanted: impl Fn(&Call) -> bool,
    ) -> Result<Vec<CallPoint>> {
        let mut points = Vec::new();
        let mut longest = LEAST_COST;
        for record in records.iter().take(self.game.rules.seats().count().max(3)) {
            let sound = record
                .ejections
                .first()
                .map_or(usize::MAX, |ejection| ejection.after + 1);
            let requests = self.requests(record)?.into_iter().take(sound).enumerate();
            let game = record.number;
            let requests = requests.filter(|(_, request)| wanted(&request.call));
            points.extend(requests.map(|(at, request)| CallPoint { game, at, request }));
            longest = longest.max(record.moves.len());
        }
        let affordable = (self.budget / (longest * games)).max(1);
        let chosen: BTreeSet<_> = places(points.len(), affordable).collect();
        let points = points
            .into_iter()
            .enumerate()
            .filter(|(place, _)| chosen.contains(place));
        Ok(points.map(|(_, point)| point).collect())
    }
}

fn judge_rubbish(accepted: &[&Value], calls: usize) -> (Status, String) {
    let types: BTreeSet<_> = accepted
        .iter()
        .map(|reply| text::json_type(reply))
        .collect();
    let shown = accepted
        .iter()
        .map(|reply| reply.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    match accepted {
        // Python takes True for 1, which does no harm.
        [] | [Value::Bool(_)] => (
            Status::Passed,
            format!("refused at {}", count(calls, "call")),
        ),
        _ if types.len() >= TOO_MANY_TYPES => (
            Status::Failed,
            format!("it accepts {shown} as moves; refuse what is no move with Illegal"),
        ),
        _ => (
            Status::Warning,
            format!("it accepts {shown} as a move; is that meant?"),
        ),
    }
}

/// Returns up to `most` of `items`, evenly from the first to the last.
fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    places(items.len(), most).map(|place| &items[place])
}

fn places(length: usize, most: usize) -> impl Iterator<Item = usize> {
    let count = length.min(most);
    (0..count).map(move |step| step * (length - 1) / (count - 1).max(1))
}
