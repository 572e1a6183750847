//! Finds each student's cell in a gradebook, and fills in the marks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ptr;

use super::export::Class;
use super::gradebook::{Gradebook, SheetRow, parse_number};
use super::student::{Lookup, Student, name_words};
use super::systems::System;
use crate::error::{Error, Result};
use crate::text;

/// What Blackboard has in a cell that is waiting for its mark.
const WAITING: [&str; 2] = ["Needs Grading", "In Progress"];
/// How many characters of ids a note lists.
const SHOWN_IDS: usize = 2000;

/// The column of a gradebook that takes the marks of one class.
pub struct MarkColumn<'a> {
    gradebook: &'a Gradebook,
    class: &'a Class,
    column: usize,
    /// The rows of students, in the sheet's order.
    rows: Vec<MatchedRow<'a>>,
}

/// One row of the gradebook, and the student whom it was matched with.
struct MatchedRow<'a> {
    row: &'a SheetRow,
    /// What the sheet calls the student.
    id: String,
    student: Option<&'a Student>,
    is_by_name: bool,
}

/// The gradebook with the marks in it, and what staff should know before they upload it.
pub struct Filled {
    pub bytes: Vec<u8>,
    pub notes: Vec<String>,
}

/// What is told of some students, in the order of the notes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RowRemark {
    NoRow,
    NoHandIn,
    ByName,
    Excused,
    NotAssigned,
    Locked,
    Scale,
    OverMaximum,
    Replaced,
}

impl<'a> MarkColumn<'a> {
    /// Matches the rows with the class. It fails if no mark could be entered, or a row is broken.
    pub fn find(gradebook: &'a Gradebook, class: &'a Class) -> Result<MarkColumn<'a>> {
        let table = gradebook.table();
        let column = gradebook.mark_column(class.title.as_deref())?;
        let id_column = id_column(gradebook, class);
        if id_column == Some(column) {
            let cause = "the ids and the marks cannot share a column";
            return Err(table.error(&table.headings, cause));
        }
        let mut rows = match_by_id(gradebook, class, id_column);
        match_by_name(gradebook, class, &mut rows);
        rows.retain(|listed| !listed.id.is_empty());
        let width = table.headings.width();
        let is_broken = |row: &&SheetRow| {
            row.width() <= column || row.cells().skip(width).any(|cell| !cell.is_empty())
        };
        if let Some(row) = rows.iter().map(|listed| listed.row).find(is_broken) {
            let found = text::count(row.width(), "cell");
            let cause = format!("this row has {found}, and the heading has {width}");
            return Err(table.error(row, cause));
        }
        if rows.iter().all(|listed| listed.student.is_none()) {
            return Err(no_match(gradebook, class, id_column));
        }
        Ok(MarkColumn {
            gradebook,
            class,
            column,
            rows,
        })
    }

    /// Enters these totals, which are by id. The cell of a student who has none is left as it was.
    /// `most_points` is what the assignment is worth.
    pub fn fill(&self, totals: &HashMap<&str, String>, most_points: f64) -> Filled {
        let table = self.gradebook.table();
        let theirs = self.gradebook.most_points(self.column);
        let has_decimal_commas = table.has_decimal_commas();
        let mut remarks = BTreeMap::<_, Vec<String>>::new();
        let mut remark =
            |remark, whose: &str| remarks.entry(remark).or_default().push(whose.to_owned());
        let mut numbers = Vec::new();
        let locks = LockColumns::of(self);
        for listed in &self.rows {
            let Some(student) = listed.student else {
                remark(RowRemark::NoHandIn, &listed.id);
                continue;
            };
            if listed.is_by_name {
                remark(
                    RowRemark::ByName,
                    &format!("{} as {}", student.name, listed.id),
                );
            }
            let Some(total) = totals.get(student.id.as_str()) else {
                continue;
            };
            if let Some(bar) = locks.against(listed.row) {
                remark(bar, &listed.id);
                continue;
            }
            let old = listed.row.cell(self.column);
            let had_a_mark =
                !["", "-"].contains(&old) && !WAITING.iter().any(|word| old.starts_with(word));
            if had_a_mark && parse_number(old) != parse_number(total) {
                remark(RowRemark::Replaced, &listed.id);
            }
            if self.class.system.is_moodle() && theirs.is_some() && parse_number(total) > theirs {
                remark(RowRemark::OverMaximum, &listed.id);
            }
            let separator = if has_decimal_commas { "," } else { "." };
            numbers.push((listed.row, total.replace('.', separator)));
        }
        let matched = self.rows.iter().filter_map(|listed| listed.student);
        let matched: HashSet<_> = matched.map(|student| &student.id).collect();
        for (_, student) in self.class.students() {
            if !matched.contains(&student.id) {
                remark(RowRemark::NoRow, &student.id);
            }
        }

        let told = |(remark, ids): (&RowRemark, &Vec<String>)| {
            format!(
                "{}: {}",
                remark.words(),
                text::clip(&ids.join(", "), SHOWN_IDS)
            )
        };
        let mut notes: Vec<_> = remarks.iter().map(told).collect();
        notes.extend(self.advice(&remarks));
        let ours = (most_points * 100.0).round() / 100.0;
        if let Some(theirs) = theirs.filter(|theirs| (theirs - ours).abs() >= 0.005) {
            notes.push(format!(
                "the gradebook's column is out of {theirs}, and the marks are out of {ours}"
            ));
        }
        Filled {
            bytes: table.with_numbers(self.column, &numbers),
            notes,
        }
    }

    /// Returns what to do about the remarks, where that depends on the system.
    fn advice(&self, remarks: &BTreeMap<RowRemark, Vec<String>>) -> Vec<String> {
        let has = |remark| remarks.contains_key(&remark);
        let system = self.class.system;
        let mut advice = Vec::new();
        if has(RowRemark::NoHandIn) && self.has_a_group_of_one() {
            advice.push(format!(
                "{system:?} exports a group's work under one member; \
                 list the partners in the column \"group\" of --adjustments"
            ));
        }
        if system == System::Brightspace && has(RowRemark::NoRow) {
            advice.push(
                "a name that two students share matches no row; add a column of the \
                 export's numbers to the gradebook, and name it with --id-column"
                    .to_owned(),
            );
        }
        if system == System::Moodle && has(RowRemark::NoRow) {
            advice.push(
                "a group is found by its name, in the worksheet's column \"Group\"".to_owned(),
            );
        }
        if system == System::Moodle && has(RowRemark::Replaced) {
            advice.push(
                "Moodle skips a row that was graded after the worksheet was downloaded, \
                 unless you tick the upload's box that allows it"
                    .to_owned(),
            );
        }
        advice
    }

    /// Whether a hand-in with one student seems to be a group's. This only words a hint.
    fn has_a_group_of_one(&self) -> bool {
        let alone = self
            .class
            .hand_ins
            .iter()
            .filter(|hand_in| hand_in.students.len() == 1);
        if self.class.system != System::Canvas {
            return !self.class.system.is_moodle()
                && alone.clone().any(|hand_in| hand_in.group.is_some());
        }
        let names = self.gradebook.names_by_id(false);
        alone.map(|hand_in| &hand_in.students[0]).any(|student| {
            let words = names.get(&student.id).map(|name| name_words(name));
            words.is_some_and(|words| !words.iter().any(|word| student.name.contains(word)))
        })
    }
}

/// The columns that say whether a row takes a mark.
struct LockColumns {
    marks: usize,
    can_change: Option<usize>,
    scale: Option<usize>,
}

impl LockColumns {
    fn of(column: &MarkColumn) -> LockColumns {
        let table = column.gradebook.table();
        LockColumns {
            marks: column.column,
            can_change: table.column("Grade can be changed"),
            scale: table.column("Scale"),
        }
    }

    /// Returns why a row takes no mark, if it does not.
    fn against(&self, row: &SheetRow) -> Option<RowRemark> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        match row.cell(self.marks).to_uppercase().as_str() {
            "EX" | "EXEMPT" => Some(RowRemark::Excused),
            "N/A" => Some(RowRemark::NotAssigned),
            _ if !cell(self.scale).is_empty() => Some(RowRemark::Scale),
            _ if cell(self.can_change) == "No" => Some(RowRemark::Locked),
            _ => None,
        }
    }
}

impl RowRemark {
    fn words(self) -> &'static str {
        match self {
            RowRemark::NoRow => "hand-ins with no row in the gradebook",
            RowRemark::NoHandIn => "rows with no hand-in, left as they were",
            RowRemark::ByName => "rows matched by name, and not by id",
            RowRemark::Excused => "excused in the gradebook, and left so",
            RowRemark::NotAssigned => "not given this assignment (N/A), and left so",
            RowRemark::Locked => "locked in Moodle, which would skip them, and left as they were",
            RowRemark::Scale => {
                "graded on a scale, for which Moodle takes no number, and left as they were"
            }
            RowRemark::OverMaximum => "over the maximum grade, so Moodle will skip them",
            RowRemark::Replaced => "rows whose earlier mark was replaced",
        }
    }
}

/// Returns the column of ids. Canvas and Moodle export their own numbers, which mean nothing in
/// another column. For any other class it is the column that has the most of its ids.
fn id_column(gradebook: &Gradebook, class: &Class) -> Option<usize> {
    if matches!(class.system, System::Canvas | System::Moodle) {
        return gradebook.own_id_column();
    }
    let students = students_by_id(gradebook, class);
    let matches = |column: &usize| {
        let ids = gradebook.ids(*column, false);
        ids.filter(|(id, _)| students.contains_key(id)).count()
    };
    // Of equals, `max_by_key` takes the last, and the likelier headings come first.
    gradebook.id_columns().into_iter().rev().max_by_key(matches)
}

fn students_by_id<'a>(gradebook: &Gradebook, class: &'a Class) -> HashMap<&'a str, &'a Student> {
    let is_staffs_column = class.system == System::Brightspace && gradebook.has_named_ids();
    let mut by_id = HashMap::new();
    for (_, student) in class.students() {
        if student.lookup == Lookup::ById || is_staffs_column && student.lookup == Lookup::ByName {
            by_id.extend(student.email.as_deref().map(|email| (email, student)));
            by_id.insert(student.id.as_str(), student);
        }
    }
    by_id
}

/// Returns every row of the sheet, with the student whose id it has.
fn match_by_id<'a>(
    gradebook: &'a Gradebook,
    class: &'a Class,
    column: Option<usize>,
) -> Vec<MatchedRow<'a>> {
    let students = students_by_id(gradebook, class);
    let is_moodle = class.system.is_moodle();
    let ids = column
        .into_iter()
        .flat_map(|column| gradebook.ids(column, is_moodle));
    let mut ids = ids.peekable();
    let mut rows = Vec::new();
    for row in &gradebook.table().rows {
        let id = ids
            .next_if(|(_, own)| ptr::eq(*own, row))
            .map_or("", |(id, _)| id);
        rows.push(MatchedRow {
            row,
            id: id.to_owned(),
            student: students.get(id).copied(),
            is_by_name: false,
        });
    }
    rows
}

/// Matches those who have no id that a gradebook knows. A name must be the only one of its kind,
/// both in the class and in the sheet.
fn match_by_name<'a>(gradebook: &Gradebook, class: &'a Class, rows: &mut [MatchedRow<'a>]) {
    let mut students = HashMap::<_, Vec<_>>::new();
    for (_, student) in class.students() {
        students
            .entry(name_words(&student.name))
            .or_default()
            .push(student);
    }
    let matched: HashSet<_> = rows
        .iter()
        .filter_map(|listed| Some(&listed.student?.id))
        .collect();
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for listed in rows {
        if let Some(name) = gradebook.name(listed.row) {
            namesakes.entry(name_words(&name)).or_default().push(listed);
        }
    }
    for (name, mut rows) in namesakes {
        if let ([listed], Some([student])) = (&mut rows[..], students.get(&name).map(Vec::as_slice))
            && student.lookup == Lookup::ByName
            && listed.student.is_none()
            && !matched.contains(&student.id)
        {
            listed.student = Some(student);
            listed.is_by_name = true;
            if listed.id.is_empty() {
                listed.id = gradebook.name(listed.row).unwrap_or_default();
            }
        }
    }
}

/// Says why no student has a row.
fn no_match(gradebook: &Gradebook, class: &Class, id_column: Option<usize>) -> Error {
    let table = gradebook.table();
    let Student {
        id, name, lookup, ..
    } = &class.hand_ins[0].students[0];
    let cause = match (class.system, lookup, id_column) {
        (System::Canvas, Lookup::Never, _) => {
            "the export is anonymous, and its ids are in no gradebook; \
             download it again once the names are shown"
                .to_owned()
        }
        (System::Moodle, Lookup::ByName | Lookup::Never, _) => format!(
            "no row has both the number and the name of a hand-in, such as {id} and {name:?}; \
             give the assignment's grading worksheet, whose column \"Group\" has any groups"
        ),
        (System::Brightspace, Lookup::ByName, _) => format!(
            "no row has the name of a hand-in, such as {name:?}; Brightspace's files carry no id \
             of the gradebook's, so export it with First Name and Last Name"
        ),
        (.., Some(column)) => format!(
            "no hand-in's id, such as {id:?}, is in the column {:?}; \
             name the right one with --id-column",
            table.headings.cell(column)
        ),
        (.., None) => {
            "no column is headed \"ID\"; name the one that holds the ids with --id-column"
                .to_owned()
        }
    };
    table.error(&table.headings, cause)
}
