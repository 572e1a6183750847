//! Who may submit: teams and their secret tokens.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::course::Course;
use super::register::Member;
use super::team::Team;
use super::token::{hash, new_token};
use crate::error::{Blame, Error, Result};
use crate::text;

const SHORTEST_TOKEN: usize = 8;
/// The role that makes a row one of the staff's, and the name of such a row that has none.
const STAFF: &str = "staff";
const DELIMITERS: [u8; 3] = *b",;\t";
/// Either may head the column of teams.
const HEADINGS: [&str; 2] = ["team", "syndicate"];

/// A roster file, with its tokens in the clear.
pub struct Roster(HashMap<String, Member>);

impl Roster {
    /// CSV with a column of teams and one of tokens, in any order and among any others.
    pub fn read(path: &Path, course: &'static dyn Course) -> Result<Roster> {
        Roster::parse(&text::read_file(path)?, course)
            .map_err(|(line, cause)| Error::input(format!("{}:{line}: {cause}", path.display())))
    }

    fn parse(file: &str, course: &'static dyn Course) -> Result<Roster, (usize, String)> {
        let noun = course.words().team;
        let file = file.replace("\r\n", "\n").replace('\r', "\n");
        let is_heading = |line: &str| {
            let line = line.to_lowercase();
            let has_teams = HEADINGS.iter().any(|it| line.contains(it));
            let has_columns = |&it: &u8| find_columns(&line, it, noun).is_some();
            has_teams && !line.starts_with('#') && DELIMITERS.iter().any(has_columns)
        };
        let heading = file.lines().position(is_heading);
        let no_heading = || (1, format!("the first line must be: {noun},token"));
        let skipped = heading.ok_or_else(no_heading)?;
        let table = Vec::from_iter(file.lines().skip(skipped)).join("\n");
        let (mut rows, columns) = (DELIMITERS.iter())
            .find_map(|&delimiter| find_columns(&table, delimiter, noun))
            .ok_or_else(no_heading)?;
        let headings = rows.headers().cloned().unwrap_or_default();
        let width = headings.len();
        let roles = headings
            .iter()
            .position(|heading| heading.eq_ignore_ascii_case("role"));

        let mut tokens = HashMap::new();
        let mut lines = HashMap::new();
        for row in rows.records() {
            let row = row.map_err(|cause| (skipped + 1, cause.to_string()))?;
            let line = skipped + row.position().map_or(0, |it| it.line() as usize);
            if row.iter().all(str::is_empty) {
                continue;
            }
            let [team, token] = columns.map(|column| row.get(column).unwrap_or_default());
            let refuse = |cause: String| Err((line, cause));
            let role = roles.and_then(|column| row.get(column));
            let is_staff = role.is_some_and(|role| role.eq_ignore_ascii_case(STAFF));
            let team = if is_staff {
                let name = if team.is_empty() { STAFF } else { team };
                Team::new(name).map_err(|rule| format!("a name must be {rule}"))
            } else {
                course.team(team)
            };
            let team = team.map_err(|cause| (line, cause))?;
            // Part of a name would otherwise become the token.
            if row.iter().skip(width).any(|it| !it.is_empty()) && !course.numbers_teams() {
                return refuse("it has more cells than the heading; quote a name's comma".into());
            } else if token.chars().count() < SHORTEST_TOKEN {
                return refuse(format!("a token needs {SHORTEST_TOKEN} characters or more"));
            } else if token.contains('\n') {
                return refuse("a quote is not closed".into());
            } else if let Some(first) = lines.insert(team.likeness(), line) {
                return refuse(format!("{noun} {team} is on line {first} too"));
            } else if let Some(other) = tokens.insert(
                token.to_owned(),
                Member {
                    name: team,
                    is_staff,
                },
            ) {
                return refuse(format!("{noun} {} has the same token", other.name));
            }
        }
        if tokens.is_empty() {
            return Err((skipped + 1, format!("the roster has no {noun}s")));
        }
        Ok(Roster(tokens))
    }

    pub fn hashed(&self, salt: u64) -> impl Iterator<Item = (Member, String)> {
        self.0
            .iter()
            .map(move |(token, member)| (member.clone(), hash(salt, token)))
    }
}

fn find_columns<'a>(
    table: &'a str,
    delimiter: u8,
    noun: &str,
) -> Option<(csv::Reader<&'a [u8]>, [usize; 2])> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let headings = reader.headers().ok()?;
    let column = |name: &str| headings.iter().position(|it| it.eq_ignore_ascii_case(name));
    let teams = column(noun).or_else(|| HEADINGS.into_iter().find_map(column));
    let columns = [teams?, column("token")?];
    Some((reader, columns))
}

/// Returns a roster file without its last line break. `with_staff` adds a row for the staff.
pub fn generate(course: &dyn Course, teams: Vec<Team>, with_staff: bool) -> Result<String> {
    let noun = course.words().team;
    let mut members: Vec<Member> = teams.into_iter().map(Member::team).collect();
    if with_staff {
        members.push(Member {
            name: Team(STAFF.to_owned()),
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
        if !seen.insert(name.likeness()) {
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
            let tokens = Roster::parse(file, &Plain).unwrap().0;
            let expected = [("abcdefgh".to_owned(), Member::team(Team(team.to_owned())))];
            assert_eq!(tokens, HashMap::from(expected));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_without_the_token() {
        for (rows, line, cause) in [
            ("Owls,abcdefgh\nowls,abcdefgi", 3, "team owls is on line 2"),
            ("1,abcdefgh\n2,abcdefgh", 3, "team 1 has the same token"),
            (",abcdefgh", 2, "the team must be a string of 1 to 64"),
            ("Owls,Limited Company,abcdefgh", 2, "it has more cells"),
            ("1,\"abcdefgh\n2,abcdefgi", 2, "a quote is not closed"),
            ("1", 2, "a token needs 8 characters or more"),
            ("", 1, "the roster has no teams"),
        ] {
            let refusal = Roster::parse(&format!("team,token\n{rows}"), &Plain).err();
            let (at, said) = refusal.unwrap();
            assert!(at == line && said.starts_with(cause), "{at}: {said}");
        }
    }
}
