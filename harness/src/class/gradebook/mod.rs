//! A course site's gradebook, and who is in it.

mod headings;
mod table;

use std::collections::HashMap;
use std::path::Path;

use crate::error::{Error, Result};
pub use headings::parse_number;
pub use table::{SheetRow, SheetTable};

/// The headings of the numbers that Moodle and Canvas write into their exports.
const OWN_IDS: [&str; 2] = ["Identifier", "ID"];
/// The headings of the ids that a student has at the university.
const OTHER_IDS: [&str; 9] = [
    "Username",
    "OrgDefinedId",
    "SID",
    "SIS User ID",
    "Student ID",
    "ID number",
    "SIS Login ID",
    "Email",
    "Email address",
];
/// The columns that make up a name. The first set that a sheet has is used.
const NAMES: [&[&str]; 5] = [
    &["Full name"],
    &["First name", "Last name"],
    &["First name", "Surname"],
    &["Student"],
    &["Name"],
];

/// The headings that the user named, if any.
#[derive(Clone, Copy, Default)]
pub struct Columns<'a> {
    pub id: Option<&'a str>,
    pub mark: Option<&'a str>,
}

/// A sheet with a row for each student, and what its columns are.
pub struct Gradebook {
    table: SheetTable,
    named_id: Option<usize>,
    named_mark: Option<String>,
    name_columns: Vec<usize>,
}

impl Gradebook {
    pub fn read(path: &Path, columns: Columns) -> Result<Gradebook> {
        let keys = match columns.id {
            Some(named) => vec![named],
            None => [&OWN_IDS[..], &OTHER_IDS].concat(),
        };
        let Some(table) = SheetTable::read(path, &keys)? else {
            let usual = r#""Identifier", "ID", "Username" or "OrgDefinedId""#.to_owned();
            return Err(Error::input(format!(
                "{}:1: no column is headed {}; name the one that holds the ids with --id-column",
                path.display(),
                columns.id.map_or(usual, |named| format!("{named:?}"))
            )));
        };
        let columns_of = |headings: &&[&str]| -> Option<Vec<usize>> {
            headings
                .iter()
                .map(|heading| table.column(heading))
                .collect()
        };
        let mut gradebook = Gradebook {
            named_id: columns.id.and_then(|named| table.column(named)),
            named_mark: columns.mark.map(str::to_owned),
            name_columns: NAMES.iter().find_map(columns_of).unwrap_or_default(),
            table,
        };
        // In any language, a worksheet of Moodle's has the names after the participants.
        let is_foreign =
            gradebook.table.column(OWN_IDS[0]).is_none() && gradebook.has_participants(0);
        let has_room = gradebook.mark_column(None).is_ok_and(|column| column > 1);
        if gradebook.name_columns.is_empty() && is_foreign && has_room {
            gradebook.name_columns.push(1);
        }
        Ok(gradebook)
    }

    pub(super) fn table(&self) -> &SheetTable {
        &self.table
    }

    /// Whether the user said which column has the ids.
    pub(super) fn has_named_ids(&self) -> bool {
        self.named_id.is_some()
    }

    /// Returns the column of the numbers that Canvas or Moodle exports, or the one that was named.
    pub(super) fn own_id_column(&self) -> Option<usize> {
        let usual = || {
            OWN_IDS
                .iter()
                .find_map(|heading| self.table.column(heading))
        };
        self.named_id.or_else(usual)
    }

    /// Returns every column that may have ids, or the one that was named.
    pub(super) fn id_columns(&self) -> Vec<usize> {
        if let Some(named) = self.named_id {
            return vec![named];
        }
        let headings = OTHER_IDS.iter().chain(&OWN_IDS);
        headings
            .filter_map(|heading| self.table.column(heading))
            .collect()
    }

    /// Returns each id of a column with its row. Brightspace writes `#7`, a spreadsheet may write
    /// `7.0`, and Moodle writes `Participant 7` in the site's language.
    pub(super) fn ids(
        &self,
        column: usize,
        is_moodle: bool,
    ) -> impl Iterator<Item = (&str, &SheetRow)> {
        let is_worksheet =
            self.table.column(OWN_IDS[0]) == Some(column) || is_moodle && column == 0;
        let has_participants = is_worksheet && self.has_participants(column);
        self.table.rows.iter().filter_map(move |row| {
            let cell = row.cell(column);
            let cell = cell.strip_prefix('#').unwrap_or(cell);
            let whole = cell
                .strip_suffix(".0")
                .filter(|whole| whole.parse::<u64>().is_ok());
            let id = if has_participants {
                split_participant(cell).1
            } else {
                whole.unwrap_or(cell)
            };
            (!id.is_empty()).then_some((id, row))
        })
    }

    /// Returns the same as [`Gradebook::ids`], for [`Gradebook::own_id_column`].
    pub(super) fn own_ids(&self, is_moodle: bool) -> impl Iterator<Item = (&str, &SheetRow)> {
        let column = self.own_id_column().into_iter();
        column.flat_map(move |column| self.ids(column, is_moodle))
    }

    pub(super) fn name(&self, row: &SheetRow) -> Option<String> {
        let parts: Vec<_> = self
            .name_columns
            .iter()
            .map(|&column| row.cell(column))
            .collect();
        Some(parts.join(" ").trim().to_owned()).filter(|name| !name.is_empty())
    }

    /// Returns the name for each id. A sheet with the system's own ids gives only those.
    pub(super) fn names_by_id(&self, is_moodle: bool) -> HashMap<String, String> {
        let columns = self
            .own_id_column()
            .map_or_else(|| self.id_columns(), |own| vec![own]);
        let ids = columns
            .into_iter()
            .flat_map(|column| self.ids(column, is_moodle));
        let named = ids.filter_map(|(id, row)| Some((id.to_owned(), self.name(row)?)));
        named.collect()
    }

    /// Returns the column for the marks. `title` is the assignment's, if the export has it.
    pub(super) fn mark_column(&self, title: Option<&str>) -> Result<usize> {
        headings::mark_column(&self.table, self.named_mark.as_deref(), title)
            .map_err(|cause| self.table.error(&self.table.headings, cause))
    }

    pub(super) fn most_points(&self, column: usize) -> Option<f64> {
        headings::most_points(&self.table, column)
    }

    /// Whether a column is one word and a number in each row, as `Participant 7` is. Usernames
    /// such as `s7`, `student7` and `AB7` are not.
    fn has_participants(&self, column: usize) -> bool {
        let cells = self.table.rows.iter().map(|row| row.cell(column));
        let parts = cells
            .map(split_participant)
            .filter(|(_, number)| !number.is_empty());
        let mut words = parts.map(|(word, _)| word.trim_end());
        let Some(first) = words.next() else {
            return false;
        };
        let is_a_word = !first
            .starts_with(|letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit())
            && first
                .chars()
                .any(|letter| letter.is_alphabetic() && !letter.is_ascii_uppercase());
        is_a_word && words.all(|word| word == first)
    }
}

/// Splits a cell before the number that it ends in.
fn split_participant(cell: &str) -> (&str, &str) {
    cell.split_at(
        cell.trim_end_matches(|letter: char| letter.is_ascii_digit())
            .len(),
    )
}
