//! Who may submit: syndicates and their secret tokens.

use std::collections::HashMap;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::league::{Syndicate, syndicate_from};
use crate::error::{Blame, Error, Result};
use crate::text;

const SHORTEST_TOKEN: usize = 8;
const NEW_TOKEN_BYTES: usize = 12;

/// A roster file, with its tokens in the clear.
pub struct Roster(HashMap<String, Syndicate>);

impl Roster {
    /// CSV with the columns `syndicate` and `token`, in any order and among any others.
    pub fn read(path: &Path) -> Result<Roster> {
        Roster::parse(&text::read_file(path)?)
            .map_err(|(line, cause)| Error::input(format!("{}:{line}: {cause}", path.display())))
    }

    fn parse(file: &str) -> Result<Roster, (usize, String)> {
        let file = file.replace("\r\n", "\n").replace('\r', "\n");
        let heading = file.lines().position(|line| {
            let line = line.to_lowercase();
            line.contains("syndicate") && line.contains("token") && !line.starts_with('#')
        });
        let no_heading = || (1, "the first line must be: syndicate,token".to_owned());
        let skipped = heading.ok_or_else(no_heading)?;
        let table = Vec::from_iter(file.lines().skip(skipped)).join("\n");
        let (mut rows, columns) = (b",;\t".iter())
            .find_map(|&delimiter| find_columns(&table, delimiter))
            .ok_or_else(no_heading)?;

        let mut tokens = HashMap::new();
        let mut lines = HashMap::new();
        for row in rows.records() {
            let row = row.map_err(|cause| (skipped + 1, cause.to_string()))?;
            let line = skipped + row.position().map_or(0, |it| it.line() as usize);
            if row.iter().all(str::is_empty) {
                continue;
            }
            let [syndicate, token] = columns.map(|column| row.get(column).unwrap_or_default());
            let refuse = |cause: String| Err((line, cause));
            let Some(syndicate) = syndicate.parse().ok().and_then(syndicate_from) else {
                return refuse("the syndicate must be a whole number".into());
            };
            if token.chars().count() < SHORTEST_TOKEN {
                return refuse(format!("a token needs {SHORTEST_TOKEN} characters or more"));
            } else if let Some(first) = lines.insert(syndicate, line) {
                return refuse(format!("syndicate {syndicate} is on line {first} too"));
            } else if let Some(other) = tokens.insert(token.to_owned(), syndicate) {
                return refuse(format!("syndicate {other} has the same token"));
            }
        }
        if tokens.is_empty() {
            return Err((skipped + 1, "the roster has no syndicates".into()));
        }
        Ok(Roster(tokens))
    }

    pub fn hashed(&self, salt: u64) -> impl Iterator<Item = (Syndicate, String)> {
        (self.0.iter()).map(move |(token, &syndicate)| (syndicate, hash(salt, token)))
    }
}

fn find_columns(table: &str, delimiter: u8) -> Option<(csv::Reader<&[u8]>, [usize; 2])> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let headings = reader.headers().ok()?;
    let column = |name| headings.iter().position(|it| it.eq_ignore_ascii_case(name));
    let columns = [column("syndicate")?, column("token")?];
    Some((reader, columns))
}

/// The form in which a token is stored.
pub fn hash(salt: u64, token: &str) -> String {
    hex::encode(Sha256::digest(format!("{salt}/token/{token}")))
}

/// A roster file for syndicates 1 to `count`, without its last line break.
pub fn generate(count: Syndicate) -> Result<String> {
    let mut file = "syndicate,token".to_owned();
    for syndicate in 1..=count {
        let mut secret = [0; NEW_TOKEN_BYTES];
        getrandom::fill(&mut secret).blame_machine("cannot draw a token")?;
        // The letter keeps a spreadsheet from taking it for a number.
        file += &format!("\n{syndicate},t{}", hex::encode(secret));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_export_is_read() {
        for file in [
            "syndicate,token\n4,abcdefgh\n",
            "sep=;\r\nNames;Token;Syndicate\r\n\"a;b\"; abcdefgh ;04\r\n;;\r\n",
            "syndicate\ttoken\r4.0\tabcdefgh",
        ] {
            let tokens = Roster::parse(file).unwrap().0;
            assert_eq!(tokens, HashMap::from([("abcdefgh".to_owned(), 4)]));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_without_the_token() {
        for (rows, line, cause) in [
            ("1,abcdefgh\n1,abcdefgi", 3, "syndicate 1 is on line 2 too"),
            (
                "1,abcdefgh\n2,abcdefgh",
                3,
                "syndicate 1 has the same token",
            ),
            ("abcdefgh,1", 2, "the syndicate must be a whole number"),
            ("1", 2, "a token needs 8 characters or more"),
            ("", 1, "the roster has no syndicates"),
        ] {
            let refusal = Roster::parse(&format!("syndicate,token\n{rows}")).err();
            assert_eq!(refusal, Some((line, cause.to_owned())));
        }
    }
}
