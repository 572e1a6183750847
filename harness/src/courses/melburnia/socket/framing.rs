//! Where a request ends, and how an answer is written.

use std::fmt::Write;

pub const END: &[u8] = b"EOM";

/// Follows JSON just far enough to tell the final `EOM` from one inside a string.
#[derive(Debug, Default)]
pub struct Framer {
    bytes: Vec<u8>,
    place: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Start,
    Outside,
    InString,
    AfterBackslash,
}

impl Framer {
    /// Takes more bytes, and returns the request without its `EOM` once that has come. What can no longer become a JSON object
    /// is returned at once, for the parser to say why.
    pub fn feed(&mut self, packet: &[u8]) -> Option<&[u8]> {
        for &byte in packet {
            let next = match (self.place, byte) {
                (Place::Start, b' ' | b'\t' | b'\r' | b'\n') => continue,
                // These may be a byte-order mark, which is for the decoder to tell.
                (Place::Start, 0x80..) if self.bytes.len() < 3 => Some(Place::Start),
                (Place::Start, b'{') | (Place::InString, b'"') => Some(Place::Outside),
                (Place::Start, _) | (Place::InString | Place::AfterBackslash, ..0x20) => None,
                (Place::InString, b'\\') => Some(Place::AfterBackslash),
                (Place::InString | Place::AfterBackslash, _) | (Place::Outside, b'"') => {
                    Some(Place::InString)
                }
                (Place::Outside, _) => {
                    let fits = byte.is_ascii_alphanumeric() || b"{}[]:,+-. \t\r\n".contains(&byte);
                    fits.then_some(Place::Outside)
                }
            };
            self.bytes.push(byte);
            match next {
                None => return Some(&self.bytes),
                Some(Place::Outside) if self.bytes.ends_with(END) => {
                    return self.bytes.strip_suffix(END);
                }
                Some(place) => self.place = place,
            }
        }
        None
    }

    /// Whether the last thing sent is an `EOM` inside a string. The packet may have ended there by
    /// chance, but more likely a closing quote is missing.
    pub fn seems_finished(&self) -> bool {
        self.bytes.ends_with(END)
    }
}

/// Returns `text` as one line of ASCII. JSON stays JSON, with the same value.
pub fn ascii_line(text: &str) -> String {
    // A traceback's row of carets points at nothing once the lines are joined.
    let says_something = |line: &&str| !line.chars().all(|letter| "^~".contains(letter));
    let lines = text.lines().map(str::trim).filter(says_something);
    let mut line = String::new();
    for unit in lines.collect::<Vec<_>>().join(" | ").encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => line.push(byte.into()),
            _ => drop(write!(line, "\\u{unit:04x}")),
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_may_end_anywhere() {
        let request = r#"{"data": "EOM \"}EOM\\", "é": [1E3, "}EOM"]} "#.as_bytes();
        let sent = [request, END].concat();
        for cut in 0..sent.len() {
            let mut framer = Framer::default();
            assert_eq!(framer.feed(&sent[..cut]), None);
            assert_eq!(framer.feed(&sent[cut..]), Some(request));
        }
    }

    #[test]
    fn what_cannot_be_json_is_not_waited_for() {
        for sent in ["GET /", "{'cmd': \"", "{\"data\": \"a\nb", "EOM"] {
            assert!(Framer::default().feed(sent.as_bytes()).is_some(), "{sent}");
        }
    }

    #[test]
    fn an_answer_is_one_ascii_line() {
        let line = ascii_line("é😀\x1b\r\n  x = 1\n  ^^~\n\nend\n");
        assert_eq!(line, "\\u00e9\\ud83d\\ude00\\u001b | x = 1 | end\n");
    }
}
