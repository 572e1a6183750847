//! Cuts a stream of bytes into JSON values, wherever its packets end.

use std::fmt::{self, Display};

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use crate::text;

/// The most that a player's reply may hold.
pub const MAX_REPLY_BYTES: usize = 1 << 20;

/// The bytes that a child has written, and that have not yet been taken as a reply.
#[derive(Debug, Default)]
pub struct Inbox {
    bytes: Vec<u8>,
    /// Whether `bytes` is known to stop in the middle of a value.
    unfinished: bool,
}

/// Why some bytes can never become a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Garbage {
    NotJson { start: String, cause: String },
    TooLong { limit: usize },
}

impl Inbox {
    pub fn push(&mut self, bytes: &[u8]) {
        // Parsing a long string again for each piece of it would take quadratic time.
        let is_inside_long_string =
            bytes.len() > 1000 && bytes.iter().all(u8::is_ascii_alphanumeric);
        if !is_inside_long_string {
            self.unfinished = false;
        }
        self.bytes.extend_from_slice(bytes);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.trim_ascii().is_empty()
    }

    /// Returns the start of what has not been taken as a value.
    pub fn glimpse(&self) -> String {
        let rest = self.bytes.trim_ascii();
        let start = String::from_utf8_lossy(&rest[..rest.len().min(400)]);
        text::clip(start.lines().next().unwrap_or_default(), 80)
    }

    /// Returns all that has not been taken as a value.
    pub fn take_rest(&mut self) -> Vec<u8> {
        std::mem::take(self).bytes
    }

    /// Returns the next whole value, if one has arrived.
    pub fn take(&mut self, limit: usize) -> Result<Option<Value>, Garbage> {
        // Some runtimes begin their output, or each write, with a byte-order mark.
        let rest = self.bytes.trim_ascii_start();
        let may_become_a_mark = rest.len() < 3 && !rest.iter().any(u8::is_ascii);
        match Encoding::for_bom(rest) {
            Some((encoding, length)) if encoding == UTF_8 => {
                self.bytes.drain(..self.bytes.len() - rest.len() + length);
            }
            Some(_) => {
                return Err(Garbage::NotJson {
                    start: self.glimpse(),
                    cause: "it has the byte-order mark of UTF-16; write UTF-8".to_owned(),
                });
            }
            None if may_become_a_mark && self.bytes.len() <= limit => return Ok(None),
            None => {}
        }
        let mut values = serde_json::Deserializer::from_slice(&self.bytes).into_iter();
        match (!self.unfinished).then(|| values.next()).flatten() {
            // More of its digits may be on their way.
            Some(Ok(Value::Number(_)))
                if values.byte_offset() == self.bytes.len() && self.bytes.len() <= limit =>
            {
                Ok(None)
            }
            Some(Ok(value)) if values.byte_offset() <= limit => {
                let used = values.byte_offset();
                self.bytes.drain(..used);
                Ok(Some(value))
            }
            Some(Err(cause)) if !cause.is_eof() => Err(Garbage::NotJson {
                start: self.glimpse(),
                cause: text::json_cause(&cause),
            }),
            _ if self.bytes.len() > limit => Err(Garbage::TooLong { limit }),
            _ => {
                self.unfinished = true;
                Ok(None)
            }
        }
    }
}

impl Display for Garbage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Garbage::NotJson { start, cause } => {
                write!(f, "the reply `{start}` is not JSON: {cause}")
            }
            Garbage::TooLong { limit } => {
                write!(f, "the reply is over the limit of {} MB", limit >> 20)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn values_may_arrive_a_byte_at_a_time_with_any_separator() {
        let mut inbox = Inbox::default();
        let mut values = Vec::new();
        for byte in "\u{feff}\"vöid\"[1,\n -9.5e1] \u{feff}{\"a\":true}\n12 -3.5\n".bytes() {
            inbox.push(&[byte]);
            values.extend(inbox.take(100).unwrap());
        }
        assert_eq!(
            values,
            [
                json!("vöid"),
                json!([1, -95.0]),
                json!({"a": true}),
                json!(12),
                json!(-3.5)
            ]
        );
    }

    #[test]
    fn an_endless_value_is_refused() {
        let mut inbox = Inbox::default();
        inbox.push(b"\"aaaaaaaaaaaa");
        assert_eq!(inbox.take(10), Err(Garbage::TooLong { limit: 10 }));
    }
}
