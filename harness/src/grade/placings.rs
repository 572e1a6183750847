//! What matters most where two results of a tournament differ.

use std::collections::{BTreeMap, BTreeSet};

use crate::json::Json;
use crate::text;

const SHOWN_PLAYERS: usize = 8;
/// The rest of a league's figures follow from these.
const TELLING_COLUMNS: [&str; 4] = ["name", "forfeits", "score", "points"];

/// What the test expects and what was given. A side is `None` where it has no value.
type Sides<'a> = [Option<&'a Json>; 2];

/// Returns the most telling part in which two results differ, with its path. `None` if they are not
/// results.
pub fn weightiest(results: Sides) -> Option<(String, Sides)> {
    let mut parts = Vec::new();
    if let winners @ [Some(_), Some(_)] = member(results, "winners") {
        parts.extend([
            ("$.winners[0]".to_owned(), item(winners, 0)),
            ("$.cheaters".to_owned(), member(results, "cheaters")),
            ("$.winners".to_owned(), winners),
        ]);
    } else if let rows @ [Some(expected), Some(actual)] = member(results, "standings") {
        for column in TELLING_COLUMNS {
            let cells = |row| member(item(rows, row), column);
            let mut shared = 0..expected.items().len().min(actual.items().len());
            let row = shared.find(|&row| differ(cells(row)));
            parts.extend(row.map(|row| (format!("$.standings[{row}].{column}"), cells(row))));
        }
    }
    parts.into_iter().find(|&(_, sides)| differ(sides))
}

fn member<'a>(sides: Sides<'a>, key: &str) -> Sides<'a> {
    sides.map(|side| side?.get(key))
}

fn item(sides: Sides, index: usize) -> Sides {
    sides.map(|side| side?.items().get(index))
}

fn differ([expected, actual]: Sides) -> bool {
    expected != actual
}

/// The better come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Placing {
    Rank(usize),
    Cheater,
    Absent,
}

impl Placing {
    fn phrase(self) -> String {
        match self {
            Placing::Rank(rank) => format!("in rank {rank}"),
            Placing::Cheater => "a cheater".to_owned(),
            Placing::Absent => "unplaced".to_owned(),
        }
    }
}

/// Returns the players whom two results place differently, from the top. Nothing unless both are
/// results.
pub fn misplaced(expected: &Json, actual: &Json, who: &str) -> Vec<String> {
    let (Some(expected), Some(actual)) = (places(expected), places(actual)) else {
        return Vec::new();
    };
    let moved = |name| {
        let [expected, actual] =
            [&expected, &actual].map(|places| places.get(name).copied().unwrap_or(Placing::Absent));
        (expected != actual).then_some((expected.min(actual), expected, name, actual))
    };
    let moved: BTreeSet<_> = expected
        .keys()
        .chain(actual.keys())
        .filter_map(moved)
        .collect();
    let lines = moved.into_iter().map(|(_, expected, name, actual)| {
        let name = text::clip(name, 80);
        let expected = expected.phrase();
        let actual = actual.phrase();
        format!("{name} is {expected} for the test, but {actual} for {who}")
    });
    lines.take(SHOWN_PLAYERS).collect()
}

/// Returns each player's place, by name.
fn places(result: &Json) -> Option<BTreeMap<&str, Placing>> {
    let mut places = BTreeMap::new();
    if let Some(rows) = result.get("standings") {
        for row in rows.items() {
            let rank = row.get("rank")?.number()? as usize;
            places.insert(row.get("name")?.string()?, Placing::Rank(rank));
        }
        return Some(places);
    }
    let ranks = result
        .get("winners")?
        .items()
        .iter()
        .zip((1..).map(Placing::Rank));
    let cheaters = result
        .get("cheaters")
        .map(|names| (names, Placing::Cheater));
    for (names, place) in ranks.chain(cheaters) {
        for name in names.items() {
            places.insert(name.string()?, place);
        }
    }
    Some(places)
}
