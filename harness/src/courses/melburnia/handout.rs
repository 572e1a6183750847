//! Where the handout's contest differs from any other.

use serde_json::Value;
use xadmin_game::{Options, Seat};
use xadmin_melburnia::CONDITIONS;

use crate::class::has_extension;
use crate::server::{Axes, Course, PlayerPair, Upload, Words};
use crate::text;

/// The contest as the handout describes it.
pub struct Handout;

/// Returns each seat's condition, as its index in `CONDITIONS`.
pub fn conditions_of(variant: usize) -> [usize; 2] {
    [variant / CONDITIONS.len(), variant % CONDITIONS.len()]
}

impl Course for Handout {
    fn words(&self) -> Words {
        Words {
            database: "melburnia.db",
            title: Some("Analytica Melburnia"),
            team: "syndicate",
            withdraw: "DEL",
            roster: "xadmin melburnia roster",
        }
    }

    fn migration(&self) -> Option<&'static str> {
        Some(include_str!("version-1.sql"))
    }

    fn numbers_teams(&self) -> bool {
        true
    }

    /// Takes only one file of Python, since the rubric marks one file's source.
    fn accept(&self, upload: Upload) -> Result<Upload, String> {
        match &upload.file {
            None => Ok(upload),
            Some(name) if has_extension(name.as_ref(), "py") => text::decode(&upload.bytes)
                .map(Upload::source)
                .map_err(|(line, cause)| format!("{name}:{line}: {cause}")),
            Some(name) => Err(format!("send one Python file (.py), and not {name}")),
        }
    }

    /// Orders a pair's games as a Latin square, so that in every 14 games each holds each condition
    /// in each seat. Pairs start at different places in it, which balances a newcomer sooner still.
    fn variant(&self, pair: PlayerPair, number: u32) -> Option<usize> {
        let [older, newer] = pair.map(|id| id as usize);
        let step = number as usize / 2;
        let mut conditions = [
            step + older + newer,
            step + step / 7 + 2 * older + 3 * newer,
        ];
        conditions.rotate_left(number as usize % 2);
        Some(conditions[0] % 7 * 7 + conditions[1] % 7)
    }

    fn axes(&self, _private: &[bool], _seats: usize) -> Axes {
        Axes {
            heading: "Score by victory condition",
            explanation: "A row is this player's condition, and a column its opponent's.",
            rows: CONDITIONS.map(str::to_owned).into(),
            columns: CONDITIONS.map(str::to_owned).into(),
        }
    }

    fn cell(&self, variant: usize, seat: Seat) -> [usize; 2] {
        let conditions = conditions_of(variant);
        [conditions[seat], conditions[1 - seat]]
    }

    fn occasion(&self, options: &Options, seat: Seat) -> String {
        let condition = options
            .get("conditions")
            .and_then(|conditions| conditions[seat].as_str());
        format!(", playing for {}", condition.unwrap_or_default())
    }

    fn facts(&self, options: &Options) -> Options {
        let rules = options.get("rules").cloned().unwrap_or(Value::Null);
        Options::from_iter([("rules".to_owned(), rules)])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_round_has_every_two_conditions_and_fourteen_games_have_each_in_each_seat() {
        let held = |number: u32| {
            let variant = Handout.variant([3, 8], number).unwrap();
            (number % 2, Handout.cell(variant, number as usize % 2))
        };
        assert_eq!((0..98).map(held).collect::<HashSet<_>>().len(), 98);
        for (first, side) in (0..98)
            .step_by(14)
            .flat_map(|first| [(first, 0), (first, 1)])
        {
            let games = (first..first + 14)
                .map(held)
                .map(|(seat, cell)| (seat, cell[side]));
            assert_eq!(games.collect::<HashSet<_>>().len(), 14);
        }
    }
}
