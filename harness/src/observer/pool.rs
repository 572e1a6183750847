//! JSON values with each distinct part stored once. `script/source.js` reads them back.

use std::collections::HashMap;

use serde_json::Value;

/// A part refers to earlier parts by their places.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Scalar(Value),
    /// Written `[null, item, …]`.
    Array(Vec<usize>),
    /// Written `[array of keys, value, …]`.
    Object(Vec<usize>),
}

/// The distinct parts of some values, each with its place.
#[derive(Default)]
pub struct ValuePool {
    places: HashMap<Part, usize>,
    written: Vec<Value>,
}

impl ValuePool {
    /// Returns the value's place.
    pub fn add(&mut self, value: Value) -> usize {
        let part = match value {
            Value::Array(items) => {
                Part::Array(items.into_iter().map(|item| self.add(item)).collect())
            }
            Value::Object(fields) => {
                let (keys, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
                let parts = [Value::from(keys)].into_iter().chain(values);
                Part::Object(parts.map(|part| self.add(part)).collect())
            }
            scalar => Part::Scalar(scalar),
        };
        *self.places.entry(part).or_insert_with_key(|part| {
            self.written.push(match part {
                Part::Scalar(scalar) => scalar.clone(),
                Part::Array(items) => [None]
                    .into_iter()
                    .chain(items.iter().copied().map(Some))
                    .collect(),
                Part::Object(parts) => parts.as_slice().into(),
            });
            self.written.len() - 1
        })
    }

    pub fn into_json(self) -> Value {
        self.written.into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_part_that_repeats_is_written_once() {
        let mut pool = ValuePool::default();
        assert_eq!(pool.add(json!([{"x": 7}, {"x": 7}, "x"])), 4);
        assert_eq!(pool.add(json!({"x": 7})), 3);
        assert_eq!(
            pool.into_json(),
            json!(["x", [null, 0], 7, [1, 2], [null, 3, 3, 0]])
        );
    }
}
