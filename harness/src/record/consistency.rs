//! Whether events that were read from files agree with themselves and with each other.

use serde_json::{Value, json};
use xadmin_game::Format;

use super::{Event, GameRecord, Header};
use crate::text;

impl Header {
    pub(super) fn is_sound(&self) -> bool {
        self.hashes.len() == self.config.players.len()
            && self
                .shard
                .is_none_or(|shard| (1..=shard.count).contains(&shard.index))
    }

    /// Returns why `other` is not of the same tournament, if it is not. Their shards are not
    /// compared.
    pub fn difference(&self, other: &Header) -> Option<String> {
        if self.has_former_hashes() != other.has_former_hashes() {
            return Some(
                "an earlier release wrote one of them, and hashed the players in another way"
                    .to_owned(),
            );
        }
        let rules = [self, other].map(|header| &header.config.rules);
        if rules[0].written() == rules[1].written() {
            if self.game_hash != other.game_hash {
                return Some(format!(
                    "the rules of {} have changed: one of its files was edited, added or removed, \
                     so undo that or begin a new record",
                    rules[0].written()
                ));
            }
            let [ours, theirs] =
                rules.map(|rules| rules.description().map(|description| &description.variants));
            if ours != theirs && self.config.options == other.config.options {
                return Some("the configuration differs in \"variants\"".to_owned());
            }
        }
        let ours = json!(self.config);
        let theirs = json!(other.config);
        let mut keys = [&ours, &theirs]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|object| object.keys())
            // A description differs only if the hash or the variants do, which are checked above.
            .filter(|&key| key != "description");
        if let Some(key) = keys.find(|&key| ours[key] != theirs[key]) {
            let [ours, theirs] = [&ours[key], &theirs[key]].map(Value::to_string);
            let values = if ours.len() + theirs.len() < 200 {
                format!(" ({ours} against {theirs})")
            } else {
                String::new()
            };
            return Some(format!("the configuration differs in {key:?}{values}"));
        }
        let is_changed = |player: usize| {
            let helpers = [self, other].map(|header| header.helper_hashes.get(player));
            self.hashes[player] != other.hashes[player]
                || matches!(helpers, [Some(ours), Some(theirs)] if ours != theirs)
        };
        let players = self.config.players.iter().enumerate();
        let changed: Vec<_> = players
            .filter(|&(player, _)| is_changed(player))
            .map(|(_, entrant)| format!("{:?} ({})", entrant.name, entrant.strategy))
            .collect();
        (!changed.is_empty()).then(|| {
            format!(
                "the strategy has changed for {}",
                text::clip(&changed.join(", "), 500)
            )
        })
    }
}

impl Event {
    pub(super) fn fits(&self, header: &Header) -> bool {
        let known = |player: &usize| *player < header.config.players.len();
        let is_league = header.config.format == Format::League;
        match self {
            Event::Start(_) => false,
            Event::Round { tables, .. } => !is_league && tables.iter().flatten().all(known),
            Event::Game(game) => game.players.iter().all(known) && game.is_sound(header),
            Event::Broken(game) => {
                let is_seated = |player: &usize| game.players.contains(player);
                game.players.iter().all(known) && game.held.iter().all(is_seated)
            }
            Event::Greeting { player, .. } | Event::Farewell { player, .. } => {
                !is_league && known(player)
            }
            Event::End(_) => true,
        }
    }
}

impl GameRecord {
    fn is_sound(&self, header: &Header) -> bool {
        let seats = self.players.len();
        let mut accounted: Vec<_> = self.outcome.ranks.iter().flatten().copied().collect();
        accounted.extend(self.ejections.iter().map(|ejection| ejection.seat));
        accounted.sort_unstable();
        header.config.rules.seats().contains(&seats)
            && (1..seats).all(|seat| !self.players[..seat].contains(&self.players[seat]))
            && self.outcome.ranks.iter().all(|rank| !rank.is_empty())
            && accounted.into_iter().eq(0..seats)
            && self.player_seeds.len() == seats
            && [0, seats].contains(&self.outcome.goals.len())
            && [0, seats].contains(&self.outcome.scores.len())
            && self.moves.iter().all(|&(seat, _)| seat < seats)
    }
}
