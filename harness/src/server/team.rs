//! What teams and players may be called.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use crate::text;

const LONGEST_NAME: usize = 64;

/// A name or a number. Teams sort as people would sort them: 9 before 10.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct TeamName(pub(super) String);

impl TeamName {
    /// Reads a team as someone has written it. The error says what a team must be.
    pub fn new(written: &str) -> Result<TeamName, String> {
        let written = written.trim();
        check_name(written)?;
        // A number that has been through a spreadsheet may be written 04 or 4.0.
        let (whole, fraction) = written.split_once('.').unwrap_or((written, "0"));
        let is_whole = whole.bytes().all(|byte| byte.is_ascii_digit())
            && fraction.bytes().all(|byte| byte == b'0');
        Ok(match whole.parse::<u32>() {
            Ok(number) if is_whole => number.into(),
            _ => TeamName(written.to_owned()),
        })
    }

    pub fn number(&self) -> Option<u32> {
        self.0.parse().ok().filter(|_| !self.0.starts_with('+'))
    }

    /// Returns a key that two teams share if people would take them for each other.
    pub fn lower_case(&self) -> String {
        self.0.to_lowercase()
    }
}

impl From<u32> for TeamName {
    fn from(number: u32) -> TeamName {
        TeamName(number.to_string())
    }
}

impl Ord for TeamName {
    fn cmp(&self, other: &TeamName) -> Ordering {
        natord::compare(&self.0, &other.0).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for TeamName {
    fn partial_cmp(&self, other: &TeamName) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for TeamName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Refuses a name that cannot be shown. The error says what a name must be.
pub fn check_name(name: &str) -> Result<(), String> {
    // `escape_debug` spells out what has no shape, such as a zero-width space.
    let is_visible = |letter: char| !letter.is_whitespace() && letter.escape_debug().len() <= 2;
    let fits = name.chars().any(is_visible) && name.chars().count() <= LONGEST_NAME;
    if fits && text::printable(name) == name {
        return Ok(());
    }
    Err(format!(
        "a string of 1 to {LONGEST_NAME} printable characters"
    ))
}
