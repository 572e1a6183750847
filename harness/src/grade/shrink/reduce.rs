//! The search for a smaller stream of JSON values that still has some property. It knows no format.
//! `docs/design/shrinking.md` gives the method.

use std::iter;

use xadmin_game::Rng;

use crate::error::Result;
use crate::json::{Json, Kind};

/// How many selections of each length are drawn from a list that no single cut will shorten.
const DRAWS: usize = 32;
const LONGEST_DRAW: usize = 12;

/// Inputs to try. Each is a whole stream, as an array.
pub type Candidates<'a> = &'a mut (dyn Iterator<Item = Json> + Send);

/// The property that a smaller input must keep.
pub trait Property {
    /// Returns the first candidate that has the property.
    fn first(&mut self, candidates: Candidates) -> Result<Option<Json>>;

    fn is_out_of_time(&self) -> bool;
}

/// Shrinks the values. Every step makes `values` simpler, so this ends. The same property gives the
/// same result.
pub fn reduce(values: Vec<Json>, property: &mut impl Property) -> Result<Vec<Json>> {
    let mut search = Reduction {
        best: Kind::Array(values).into(),
        property,
        rng: Rng::new(0),
    };
    loop {
        let before = search.best.clone();
        // A level at a time, so that no work goes into a part that is then cut.
        let mut level = vec![Vec::new()];
        while !level.is_empty() {
            let mut below = Vec::new();
            for path in level {
                if search.property.is_out_of_time() {
                    return Ok(search.best.items().to_vec());
                }
                search.simplify(&path)?;
                let count = children(at(&search.best, &path)).count();
                below.extend((0..count).map(|child| [&path[..], &[child]].concat()));
            }
            level = below;
        }
        if search.best == before {
            return Ok(before.items().to_vec());
        }
    }
}

struct Reduction<'a, J> {
    best: Json,
    property: &'a mut J,
    rng: Rng,
}

impl<J: Property> Reduction<'_, J> {
    fn simplify(&mut self, path: &[usize]) -> Result<()> {
        let original = at(&self.best, path).clone();
        loop {
            let value = at(&self.best, path).clone();
            // The stream itself is no value, so nothing in it can take its place.
            let inner = children(&value).filter(|child| !path.is_empty() && is_like(child, &value));
            let simpler = cuts(&value)
                .chain(inner.cloned())
                .chain(nearer_zero(&value));
            let draws = draws(original.items(), value.items().len(), self.rng.next_u64());
            let best = &self.best;
            let bytes = value.to_string().len();
            let draws = draws.filter(|draw| draw.to_string().len() < bytes);
            let mut candidates = simpler.chain(draws).map(|new| replaced(best, path, new));
            match self.property.first(&mut candidates)? {
                Some(better) => self.best = better,
                None => return Ok(()),
            }
        }
    }
}

/// Returns an array or object without a run of its children: all, each half, each quarter, and so
/// on.
fn cuts(value: &Json) -> impl Iterator<Item = Json> + Send {
    let count = children(value).count();
    let halve = |&length: &usize| (length > 1).then(|| length.div_ceil(2));
    let lengths = iter::successors((count > 0).then_some(count), halve);
    let runs = lengths.flat_map(move |length| {
        (0..count)
            .step_by(length)
            .map(move |start| start..start + length)
    });
    runs.map(|run| {
        let mut cut = value.clone();
        let mut kept = (0..).map(|index| !run.contains(&index));
        match &mut cut.kind {
            Kind::Array(items) => items.retain(|_| kept.next() == Some(true)),
            Kind::Object(members) => members.retain(|_, _| kept.next() == Some(true)),
            _ => {}
        }
        cut
    })
}

/// Returns random selections of fewer than `below` items, in their order, the shortest first. Cuts
/// alone get stuck where an item's place matters, as a player's does in a tournament.
fn draws(items: &[Json], below: usize, seed: u64) -> impl Iterator<Item = Json> + Send {
    let mut rng = Rng::new(seed);
    let mut order: Vec<_> = (0..items.len()).collect();
    let lengths = 1..below.min(LONGEST_DRAW + 1).min(items.len());
    lengths
        .flat_map(|length| iter::repeat_n(length, DRAWS))
        .map(move |length| {
            rng.shuffle(&mut order);
            order[..length].sort();
            let drawn = order[..length].iter().map(|&place| items[place].clone());
            Kind::Array(drawn.collect()).into()
        })
}

/// Returns whole numbers from zero towards this one, in steps that halve. Strings are never
/// changed: an oracle may forgive a shortened name where a program, rightly, does not.
fn nearer_zero(value: &Json) -> impl Iterator<Item = Json> + Send {
    let number = value.number().filter(|number| *number != 0.0);
    // Beyond this, a float could round away from zero.
    let whole = number.map(|number| number.clamp(-9e15, 9e15) as i64);
    let steps = iter::successors(whole, |step| (*step != 0).then_some(step / 2));
    let simpler = steps.map(move |step| Kind::Number((whole.unwrap_or(0) - step).to_string()));
    simpler
        .map(Json::from)
        .filter(move |simpler| simpler != value)
}

fn is_like(one: &Json, other: &Json) -> bool {
    std::mem::discriminant(&one.kind) == std::mem::discriminant(&other.kind)
}

fn children(value: &Json) -> Box<dyn Iterator<Item = &Json> + Send + '_> {
    match &value.kind {
        Kind::Object(members) => Box::new(members.values()),
        _ => Box::new(value.items().iter()),
    }
}

/// Returns the value at a path, which is the place of each value on the way among its parent's
/// children.
fn at<'a>(root: &'a Json, path: &[usize]) -> &'a Json {
    let child = |value, &place| children(value).nth(place).expect("a path leads to a value");
    path.iter().fold(root, child)
}

fn replaced(root: &Json, path: &[usize], new: Json) -> Json {
    let mut copy = root.clone();
    let place = path
        .iter()
        .try_fold(&mut copy, |value, &place| match &mut value.kind {
            Kind::Array(items) => items.get_mut(place),
            Kind::Object(members) => members.values_mut().nth(place),
            _ => None,
        });
    *place.expect("a path leads to a value") = new;
    copy
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::document::{Document, Form};

    impl<F: Fn(&Json) -> bool> Property for F {
        fn first(&mut self, candidates: Candidates) -> Result<Option<Json>> {
            Ok(Iterator::find(&mut { candidates }, |candidate| {
                self(candidate)
            }))
        }

        fn is_out_of_time(&self) -> bool {
            false
        }
    }

    fn reduced(text: &str, mut property: impl Fn(&Json) -> bool) -> String {
        let values = Document::parse(text.to_owned()).unwrap().values;
        Document::of_parts(Form::Json, reduce(values, &mut property).unwrap()).text
    }

    fn holds_over_ten(value: &Json) -> bool {
        value.number().is_some_and(|number| number.abs() > 10.0)
            || children(value).any(holds_over_ten)
    }

    #[test]
    fn values_items_keys_nesting_and_numbers_all_shrink() {
        let text = r#"1 {"a": "x", "b": {"c": [[2, [3, -1e300]], 4]}} null"#;
        assert_eq!(reduced(text, holds_over_ten), "{\"c\": [-11]}\n");
        assert_eq!(reduced("10.5 0.5", holds_over_ten), "10.5\n");
    }

    #[test]
    fn draws_get_past_a_list_that_no_cut_shortens() {
        let fails = |stream: &Json| [3, 8].contains(&stream.items().len());
        assert_eq!(reduced(&"null ".repeat(8), fails), "null\n".repeat(3));
    }
}
