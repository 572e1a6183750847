//! One hand-in's games, summed up as they come: its faults, its results against each rival, and
//! the games that cost it most. Nothing here plays a game.

use std::collections::{BTreeMap, BTreeSet};

use xadmin_game::{FaultKind, Seat};

use super::outcome::{ExplainedFault, GameResults, ShownGame, WinsAndLosses};
use crate::error::Result;
use crate::observer::{self, Drawer};
use crate::record::{Ejection, GameRecord, Plan, RankBy, Standing};
use crate::text;

/// This many costly games are shown, besides the first with each kind of fault.
const SHOWN_GAMES: usize = 3;
/// A transcript has this many of a game's last moves.
const SHOWN_MOVES: usize = 200;
/// A gauntlet gives up after this many games, if in each the hand-in timed out or failed to load
/// before any move.
const PATIENCE: u64 = 10;

/// The sums of one hand-in's games so far.
pub struct Scorecard<'a> {
    plan: &'a Plan,
    player: usize,
    /// The players before this one are the house's.
    house_size: usize,
    games: u64,
    private_games: u64,
    rivals_forfeits: u64,
    has_moved: bool,
    has_negative_scores: bool,
    /// The games in which it ran out of time, or did not load, before any move.
    stalls: u64,
    stalled_seats: BTreeSet<Seat>,
    /// Its results against each house player, and last against any classmate.
    rivals: Vec<WinsAndLosses>,
    first_fault: Option<Ejection>,
    faults: BTreeMap<FaultKind, Faults>,
    /// The games that it did worst in, each with what it made of the game.
    costly: Vec<(f64, GameRecord)>,
}

/// The forfeits of one kind.
#[derive(Default)]
struct Faults {
    count: u64,
    /// The first that a student may be shown.
    example: Option<(Ejection, GameRecord)>,
}

impl<'a> Scorecard<'a> {
    pub fn new(plan: &'a Plan, player: usize, house_players: usize) -> Scorecard<'a> {
        Scorecard {
            plan,
            player,
            house_size: house_players,
            games: 0,
            private_games: 0,
            rivals_forfeits: 0,
            has_moved: false,
            has_negative_scores: false,
            stalls: 0,
            stalled_seats: BTreeSet::new(),
            rivals: vec![WinsAndLosses::default(); house_players + 1],
            first_fault: None,
            faults: BTreeMap::new(),
            costly: Vec::new(),
        }
    }

    /// Counts a game, if the player was in it.
    pub fn add(&mut self, game: &GameRecord) {
        let Some(seat) = self.seat_in(game) else {
            return;
        };
        let is_private = self.plan.is_private(&game.options);
        let mut replies = game.moves.iter().filter(|(mover, _)| *mover == seat);
        let mut scores = game
            .outcome
            .scores
            .iter()
            .filter_map(|score| score.as_f64());
        self.games += 1;
        self.private_games += u64::from(is_private);
        let is_ranked = game.outcome.place(seat).is_some();
        let has_fault = game.ejections.iter().any(|ejection| !ejection.forced);
        self.rivals_forfeits += u64::from(is_ranked && has_fault);
        self.has_moved |= replies.any(|(_, reply)| self.plan.rules.is_move(reply));
        self.has_negative_scores |= scores.any(|score| score < 0.0);
        let share = self.add_rivals(game, seat);

        // With no legal move, any player would have lost there, so that is a loss and no fault.
        let is_own_fault = |ejection: &&Ejection| ejection.seat == seat && !ejection.forced;
        if let Some(ejection) = game.ejections.iter().find(is_own_fault) {
            self.add_fault(ejection, Some(game).filter(|_| !is_private));
            return;
        }
        let made = match self.plan.rank_by {
            RankBy::Points => game.outcome.scores.get(seat).and_then(|own| own.as_f64()),
            RankBy::Score => Some(share).filter(|&share| share < 1.0),
        };
        if let Some(made) = made.filter(|_| !is_private) {
            self.offer(made, game);
        }
    }

    /// Whether it has done nothing but stall, and in more than one seat.
    pub fn is_hopeless(&self) -> bool {
        self.stalls == self.games && self.games >= PATIENCE && self.stalled_seats.len() > 1
    }

    /// Whether it has forfeited, and has never made a legal move.
    pub fn never_moved(&self) -> bool {
        !self.has_moved && !self.faults.is_empty()
    }

    pub fn finish(self, standing: &Standing, drawer: &Drawer) -> Result<GameResults> {
        let seen = self.plan_as_seen();
        let mut games: Vec<GameRecord> = self.costly.iter().map(|(_, game)| game.clone()).collect();
        let mut explanations = Vec::new();
        for (kind, faults) in &self.faults {
            let text = match &faults.example {
                Some((ejection, game)) => {
                    games.extend((*kind != FaultKind::Load).then(|| game.clone()));
                    let call = text::printable(&ejection.call);
                    let cause = cause_of(ejection);
                    format!("In game {}, call {call}:\n{cause}", game.number)
                }
                None => "This happened only in private variants, which are not shown.".to_owned(),
            };
            let title = format!(
                "It {} in {}",
                kind.phrase(),
                text::count(faults.count, "game")
            );
            explanations.push(ExplainedFault { title, text });
        }
        games.sort_by_key(|game| game.number);
        let page =
            (!games.is_empty()).then(|| observer::own_games(&seen, drawer, &games, self.player));

        let names = (0..self.house_size)
            .map(|house_player| seen.name(house_player))
            .chain(["classmates"]);
        let rivals = names.map(str::to_owned).zip(self.rivals.iter().copied());
        let never_loaded = !self.has_moved && self.faults.keys().eq([&FaultKind::Load]);
        let first_fault = self.first_fault.as_ref().map(cause_of);
        Ok(GameResults {
            score: standing.score,
            is_by_points: self.plan.rank_by == RankBy::Points,
            mean_points: standing.points.flatten(),
            has_negative_scores: self.has_negative_scores,
            results: WinsAndLosses {
                wins: standing.wins,
                draws: standing.draws,
                losses: standing.losses,
            },
            forfeits: self.faults.values().map(|faults| faults.count).sum(),
            rivals_forfeits: self.rivals_forfeits,
            has_moved: self.has_moved,
            has_timed_out: self.faults.contains_key(&FaultKind::Timeout),
            load_failure: first_fault.clone().filter(|_| never_loaded),
            first_fault,
            rivals: rivals.filter(|(_, results)| results.games() > 0).collect(),
            private_games: self.private_games,
            faults: explanations,
            games: games.iter().map(|game| self.shown(&seen, game)).collect(),
            page: page.transpose()?,
            ..GameResults::default()
        })
    }

    fn seat_in(&self, game: &GameRecord) -> Option<Seat> {
        game.players
            .iter()
            .position(|&player| player == self.player)
    }

    /// Counts the result against each rival, and returns the share of them that it beat.
    fn add_rivals(&mut self, game: &GameRecord, own: Seat) -> f64 {
        let mut beaten = 0.0;
        for (seat, &rival) in game.players.iter().enumerate() {
            let results = &mut self.rivals[rival.min(self.house_size)];
            match (game.outcome.place(own), game.outcome.place(seat)) {
                _ if seat == own => {}
                (None, _) => results.losses += 1,
                (Some(place), Some(other)) if place > other => results.losses += 1,
                (Some(place), Some(other)) if place == other => {
                    results.draws += 1;
                    beaten += 0.5;
                }
                _ => {
                    results.wins += 1;
                    beaten += 1.0;
                }
            }
        }
        beaten / (game.players.len() - 1).max(1) as f64
    }

    /// Notes a fault. `game` is left out if a student may not see it.
    fn add_fault(&mut self, ejection: &Ejection, game: Option<&GameRecord>) {
        let kind = ejection.fault.kind;
        if [FaultKind::Timeout, FaultKind::Load].contains(&kind) && !self.has_moved {
            self.stalls += 1;
            self.stalled_seats.insert(ejection.seat);
        }
        self.first_fault.get_or_insert_with(|| ejection.clone());
        let faults = self.faults.entry(kind).or_default();
        faults.count += 1;
        if faults.example.is_none() {
            faults.example = game.map(|game| (ejection.clone(), game.clone()));
        }
    }

    /// Keeps the worst games, but prefers new rivals to a second game with the same ones.
    fn offer(&mut self, made: f64, game: &GameRecord) {
        let kept = &mut self.costly;
        let place = kept.partition_point(|(other, _)| *other <= made);
        kept.insert(place, (made, game.clone()));
        if kept.len() > SHOWN_GAMES {
            let is_repeat = |at: &usize| {
                let players = &kept[*at].1.players;
                let mut earlier = kept[..*at].iter().map(|(_, game)| &game.players);
                earlier.any(|others| players.iter().all(|player| others.contains(player)))
            };
            let dropped = (0..kept.len()).rfind(is_repeat);
            kept.remove(dropped.unwrap_or(SHOWN_GAMES));
        }
    }

    /// Returns the plan with no name of any hand-in, since a name may be an id.
    fn plan_as_seen(&self) -> Plan {
        let mut plan = self.plan.clone();
        for entrant in &mut plan.players[self.house_size..] {
            entrant.name = "a classmate".to_owned();
        }
        plan.players[self.player].name = "your player".to_owned();
        plan
    }

    fn shown(&self, seen: &Plan, game: &GameRecord) -> ShownGame {
        let seat = self.seat_in(game).unwrap_or_default();
        let fault = game.ejections.iter().find(|fault| fault.seat == seat);
        let how = match (fault, game.outcome.place(seat)) {
            (Some(fault), _) if !fault.forced => "forfeited",
            (_, Some(0)) if game.outcome.ranks[0].len() > 1 => "drawn",
            (_, Some(0)) => "won",
            _ => "lost",
        };
        let mut result = format!("{how} against {}", self.rivals_in(game));
        if let (RankBy::Points, Some(points)) = (seen.rank_by, game.outcome.scores.get(seat)) {
            result += &format!(", scoring {points}");
        }
        let mut address = format!("game={}", game.number);
        if let Some(fault) = fault {
            address += &format!("&turn={}&seat={}", fault.turn, seat + 1);
        }
        ShownGame {
            number: game.number,
            result,
            address,
            transcript: transcript(seen, game),
        }
    }

    /// Returns a text such as `easy and 2 classmates`.
    fn rivals_in(&self, game: &GameRecord) -> String {
        let house_players = game
            .players
            .iter()
            .filter(|&&player| player < self.house_size);
        let mut names: Vec<String> = house_players
            .map(|&house_player| self.plan.name(house_player).into())
            .collect();
        match game.players.len() - names.len() - 1 {
            0 => {}
            1 => names.push("a classmate".to_owned()),
            count => names.push(text::count(count, "classmate")),
        }
        names.join(" and ")
    }
}

fn cause_of(ejection: &Ejection) -> String {
    text::describe_cause(&ejection.fault).replace("\n    ", "\n")
}

/// Returns a line for each move, and for each fault. Of a fault it gives only the kind.
fn transcript(seen: &Plan, game: &GameRecord) -> String {
    let who = |seat: Seat| format!("{} (seat {})", seen.name(game.players[seat]), seat + 1);
    let mut lines = Vec::new();
    for place in 0..=game.moves.len() {
        for ejection in game.ejections.iter().filter(|fault| fault.after == place) {
            lines.push(format!(
                "{} {}",
                who(ejection.seat),
                ejection.fault.kind.phrase()
            ));
        }
        if let Some((seat, reply)) = game.moves.get(place)
            && seen.rules.is_move(reply)
        {
            lines.push(format!("{}: {}", who(*seat), text::show(reply)));
        }
    }
    if lines.len() > SHOWN_MOVES {
        let skipped = lines.len() - SHOWN_MOVES;
        lines.splice(
            ..skipped,
            [format!("… after {}", text::count(skipped, "move"))],
        );
    }
    text::printable_lines(&lines.join("\n"))
}
