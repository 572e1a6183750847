//! How far a number may be from the expected one.

use crate::json::{Json, Kind};

/// A share of the expected number, or of 1 if that is more. Zero is exact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance(pub f64);

impl Tolerance {
    /// The greatest share that a user may ask for.
    pub const MOST: f64 = 1.0;

    /// Returns `actual`, with the expected number in place of each that is near enough.
    pub(super) fn forgive(self, expected: &[Json], actual: &[Json]) -> Vec<Json> {
        let mut actual = actual.to_vec();
        if self.0 > 0.0 {
            self.mend_each(expected, &mut actual);
        }
        actual
    }

    pub(super) fn accepts(self, expected: &[Json], actual: &[Json]) -> bool {
        self.forgive(expected, actual) == expected
    }

    /// Whether two words are the same, or are numbers that are near enough.
    pub(super) fn accepts_word(self, expected: &str, actual: &str) -> bool {
        let number = |word: &str| word.parse().ok().filter(|near: &f64| near.is_finite());
        let is_near = || match (number(expected), number(actual)) {
            (Some(right), Some(given)) => self.covers(right, given),
            _ => false,
        };
        expected == actual || self.0 > 0.0 && is_near()
    }

    fn covers(self, right: f64, given: f64) -> bool {
        (right - given).abs() <= self.0 * right.abs().max(1.0)
    }

    fn mend_each(self, expected: &[Json], actual: &mut [Json]) {
        for (expected, actual) in expected.iter().zip(actual) {
            self.mend(expected, actual);
        }
    }

    fn mend(self, expected: &Json, actual: &mut Json) {
        if let (Some(right), Some(given)) = (expected.number(), actual.number())
            && self.covers(right, given)
        {
            actual.clone_from(expected);
        } else if let Kind::Array(items) = &mut actual.kind {
            self.mend_each(expected.items(), items);
        } else if let Kind::Object(members) = &mut actual.kind {
            for (key, member) in members {
                if let Some(expected) = expected.get(key) {
                    self.mend(expected, member);
                }
            }
        }
    }
}
