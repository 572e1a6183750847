//! A tournament's faults: for each player and kind, how many there were, and the first.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind};

use super::playback::{self, Detail};
use crate::game::Call;
use crate::record::GameRecord;
use crate::text;

/// How much of a reason is kept here. The game's own playback has all of it.
const REASON_CHARACTERS: usize = 500;

/// A tournament's faults, by player, kind and whether they were forced. A forced loss then hides no
/// real fault.
#[derive(Clone, Default)]
pub struct Faults(BTreeMap<(usize, FaultKind, bool), Repeated>);

#[derive(Clone)]
struct Repeated {
    /// What anyone may know of the first.
    public: Value,
    /// The first, with what its player wrote.
    full: Value,
    count: u64,
    /// By rival: the count of those in games with it, and the first one's game, turn and seat.
    against: BTreeMap<usize, [u64; 4]>,
}

impl Faults {
    pub fn add_game(&mut self, game: &GameRecord) {
        for ejection in &game.ejections {
            let player = game.players[ejection.seat];
            let turn = u64::from(ejection.turn);
            let seat = ejection.seat as u64 + 1;
            let key = (player, ejection.fault.kind, ejection.forced);
            let repeated = self.0.entry(key).or_insert_with(|| {
                let mut public = playback::ejection(ejection, Detail::Public);
                public["at"] = json!({"game": game.number, "turn": turn, "seat": seat});
                let mut full = public.clone();
                full["reason"] = text::clip(&ejection.fault.reason, REASON_CHARACTERS).into();
                Repeated::new(public, full)
            });
            repeated.count += 1;
            for &rival in game.players.iter().filter(|&&other| other != player) {
                let uncounted = [0, game.number, turn, seat];
                let [count, ..] = repeated.against.entry(rival).or_insert(uncounted);
                *count += 1;
            }
        }
    }

    /// Adds a fault in the call that opens or closes a knockout.
    pub fn add_outside(&mut self, player: usize, fault: &Fault, call: Option<Call>, opening: bool) {
        let [public, full] = [Detail::Public, Detail::Full].map(|detail| {
            let mut shown = playback::fault(fault, call.as_ref().map_or("", Call::name), detail);
            shown["opening"] = opening.into();
            shown
        });
        let entry = self.0.entry((player, fault.kind, false));
        entry.or_insert(Repeated::new(public, full)).count += 1;
    }

    /// Returns the faults as the page reads them. To bound the size, counts by rival are given only
    /// where `is_compared(player, rival)`.
    pub fn to_json(&self, detail: Detail, is_compared: impl Fn(usize, usize) -> bool) -> Value {
        let entry = |(&(player, ..), reported): (&(usize, _, _), &Repeated)| {
            let first = match detail.about(player) {
                Detail::Full => &reported.full,
                _ => &reported.public,
            };
            let against = reported
                .against
                .iter()
                .filter(|&(&rival, _)| is_compared(player, rival))
                .map(|(rival, [count, game, turn, seat])| json!([rival, count, game, turn, seat]));
            let against: Value = against.collect();
            json!({"player": player, "count": reported.count, "first": first, "against": against})
        };
        self.0.iter().map(entry).collect()
    }
}

impl Repeated {
    fn new(public: Value, full: Value) -> Repeated {
        Repeated {
            public,
            full,
            count: 0,
            against: BTreeMap::new(),
        }
    }
}
