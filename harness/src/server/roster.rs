//! Who may submit: teams and their secret tokens.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::course::Course;
use super::register::Member;
use super::team::TeamName;
use super::token::{hash, new_token};
use crate::class::SheetTable;
use crate::error::{Blame, Error, Result};

const SHORTEST_TOKEN: usize = 8;
/// The role that makes a row one of the staff's, and the name of such a row that has none.
const STAFF: &str = "staff";
/// Either may head the column of teams.
const HEADINGS: [&str; 2] = ["team", "syndicate"];

/// A roster file, with its tokens in the clear.
pub struct RosterFile(HashMap<String, Member>);

impl RosterFile {
    /// Reads CSV with a column of teams and one of tokens, in any order and among any others.
    pub fn read(path: &Path, course: &'static dyn Course) -> Result<RosterFile> {
        let noun = course.words().team;
        let no_headings = || {
            Error::input(format!(
                "{}:1: the first line must be: {noun},token",
                path.display()
            ))
        };
        let table = SheetTable::read(path, &HEADINGS)?.ok_or_else(no_headings)?;
        let teams = [noun]
            .into_iter()
            .chain(HEADINGS)
            .find_map(|heading| table.column(heading));
        let (teams, tokens) = teams.zip(table.column("token")).ok_or_else(no_headings)?;
        let roles = table.column("role");

        let mut members = HashMap::new();
        let mut names = HashSet::new();
        for row in &table.rows {
            let refuse = |cause: String| table.error(row, cause);
            let is_staff = roles.is_some_and(|column| row.cell(column).eq_ignore_ascii_case(STAFF));
            let name = match row.cell(teams) {
                "" if is_staff => TeamName::new(STAFF),
                name if is_staff => {
                    TeamName::new(name).map_err(|rule| format!("a name must be {rule}"))
                }
                name => course.team(name),
            };
            let name = name.map_err(refuse)?;
            let token = row.cell(tokens);
            // Part of a name would otherwise become the token.
            let is_too_wide = row
                .cells()
                .skip(table.headings.width())
                .any(|cell| !cell.is_empty());
            if is_too_wide && !course.numbers_teams() {
                return Err(refuse(
                    "it has more cells than the heading; quote a name's comma".into(),
                ));
            } else if token.chars().count() < SHORTEST_TOKEN {
                return Err(refuse(format!(
                    "a token needs {SHORTEST_TOKEN} characters or more"
                )));
            } else if token.contains(['\r', '\n']) {
                return Err(refuse("a quote is not closed".into()));
            } else if !names.insert(name.lower_case()) {
                return Err(refuse(format!("{noun} {name} is on an earlier line too")));
            }
            if let Some(other) = members.insert(token.to_owned(), Member { name, is_staff }) {
                return Err(refuse(format!("{noun} {} has the same token", other.name)));
            }
        }
        if members.is_empty() {
            return Err(table.error(&table.headings, format!("the roster has no {noun}s")));
        }
        Ok(RosterFile(members))
    }

    pub fn hashed(&self, salt: u64) -> impl Iterator<Item = (Member, String)> {
        self.0
            .iter()
            .map(move |(token, member)| (member.clone(), hash(salt, token)))
    }
}

/// Returns a roster file without its last line break. `with_staff` adds a row for the staff.
pub fn generate(course: &dyn Course, teams: Vec<TeamName>, with_staff: bool) -> Result<String> {
    let noun = course.words().team;
    let mut members: Vec<Member> = teams.into_iter().map(Member::team).collect();
    if with_staff {
        members.push(Member {
            name: TeamName(STAFF.to_owned()),
            is_staff: true,
        });
    }
    let doing = "cannot write the roster";
    let columns = if with_staff { 3 } else { 2 };
    let mut file = csv::Writer::from_writer(Vec::new());
    file.write_record(&[noun, "token", "role"][..columns])
        .blame_machine(doing)?;
    let mut seen = HashSet::new();
    for Member { name, is_staff } in members {
        if !seen.insert(name.lower_case()) {
            return Err(Error::input(format!("{noun} {name} is named twice")));
        } else if name.0.starts_with(['=', '+', '-', '@']) {
            let cause = "a spreadsheet would take its name for a formula";
            return Err(Error::input(format!("{noun} {name}: {cause}")));
        }
        let role = if is_staff { STAFF } else { noun };
        file.write_record(&[&name.0, &new_token()?, role][..columns])
            .blame_machine(doing)?;
    }
    let file = file.into_inner().blame_machine(doing)?;
    Ok(String::from_utf8_lossy(&file).trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::Plain;

    fn read(text: &str) -> Result<RosterFile> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        RosterFile::read(file.path(), &Plain)
    }

    #[test]
    fn a_spreadsheets_export_is_read() {
        for (file, team) in [
            ("syndicate,token\n4,abcdefgh\n", "4"),
            (
                "sep=;\r\nNames;Token;Team\r\n\"a;b\"; abcdefgh ;04\r\n;;\r\n",
                "4",
            ),
            ("Team tokens\rteam\ttoken\r4.0\tabcdefgh", "4"),
            ("team,token\n\"Owls, 2.0 \",abcdefgh,", "Owls, 2.0"),
        ] {
            let tokens = read(file).unwrap().0;
            let expected = [(
                "abcdefgh".to_owned(),
                Member::team(TeamName(team.to_owned())),
            )];
            assert_eq!(tokens, HashMap::from(expected));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_without_the_token() {
        for (rows, line, cause) in [
            (
                "Owls,abcdefgh\nowls,abcdefgi",
                3,
                "team owls is on an earlier line",
            ),
            ("1,abcdefgh\n2,abcdefgh", 3, "team 1 has the same token"),
            (",abcdefgh", 2, "the team must be a string of 1 to 64"),
            ("Owls,Limited Company,abcdefgh", 2, "it has more cells"),
            ("1,\"abcdefgh\n2,abcdefgi", 2, "a quote is not closed"),
            ("1", 2, "a token needs 8 characters or more"),
            ("", 1, "the roster has no teams"),
        ] {
            let said = read(&format!("team,token\n{rows}"))
                .err()
                .unwrap()
                .to_string();
            assert!(said.contains(&format!(":{line}: {cause}")), "{said}");
            assert!(!said.contains("abcdefg"), "{said}");
        }
    }
}
