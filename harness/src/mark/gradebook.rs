//! The teacher's own sheet. Marks are spliced into its text, so every other byte stays as it was.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use crate::class::{Class, Layout};
use crate::error::{Blame, Error, Result};
use crate::text;

const USUAL_IDS: [&str; 2] = ["Identifier", "ID"];
const USUAL_MARK: &str = "Grade";
/// What Canvas has in place of a mark for a student who need not do the work.
const EXCUSED: &str = "EX";
const DELIMITERS: [u8; 3] = *b",;\t";

/// The headings that the user named, if any.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub id: Option<&'a str>,
    pub mark: Option<&'a str>,
}

pub struct Gradebook {
    text: String,
    has_byte_order_mark: bool,
    /// Each student's id, and where the cell for the mark is in the text.
    cells: Vec<(String, Range<usize>)>,
    /// What the sheet says that the assignment is worth.
    pub most_points: Option<f64>,
    /// The ids of hand-ins with no row, and of rows with no hand-in.
    pub without_row: Vec<String>,
    pub without_hand_in: Vec<String>,
    /// The ids of those who handed in though they are excused. They get no mark.
    pub excused: Vec<String>,
}

struct Row {
    start: usize,
    cells: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, columns: Columns, class: &Class) -> Result<Gradebook> {
        let origin = path.display().to_string();
        let file = File::open(path).blame_input(format_args!("cannot read {origin}"))?;
        let bytes = text::read_bytes(file, &origin)?;
        let at_line = |line: usize, cause: &str| Error::input(format!("{origin}:{line}: {cause}"));
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(at_line(1, "this is a workbook; save it as CSV"));
        }
        let text = text::decode(&bytes).map_err(|(line, cause)| at_line(line, cause))?;
        let at = |row: &Row, cause: &str| {
            at_line(text::line_after(&text.as_bytes()[..row.start]), cause)
        };

        let ids = columns.id.map_or(USUAL_IDS.to_vec(), |named| vec![named]);
        let (delimiter, rows, id_column) = table(&text, &ids).ok_or_else(|| {
            let ids = Vec::from_iter(ids.iter().map(|it| format!("{it:?}"))).join(" or ");
            at_line(
                1,
                &format!(
                    "no column is headed {ids}; name the one that holds the ids with --id-column"
                ),
            )
        })?;
        let header = &rows[0];
        let column = mark_column(&header.cells, columns.mark).map_err(|why| at(header, &why))?;
        if column == id_column {
            return Err(at(header, "the ids and the marks cannot share a column"));
        }

        let (mut cells, mut most_points) = (Vec::new(), None);
        let most_column = position(&header.cells, "Maximum grade");
        for row in &rows[1..] {
            let cell = |column: usize| row.cells.get(column).map_or("", |it| it.trim());
            let is_about_points = cell(0) == "Points Possible";
            if let Some(column) = is_about_points.then_some(column).or(most_column) {
                most_points = most_points.or(cell(column).replace(',', ".").parse().ok());
            }
            if cell(id_column).is_empty() || row.cells == header.cells {
                continue;
            }
            let span = span(&text, row.start, delimiter, column);
            let span = span.filter(|_| row.cells.len() <= header.cells.len());
            let span = span.ok_or_else(|| {
                let (found, wanted) = (text::count(row.cells.len(), "cell"), header.cells.len());
                at(
                    row,
                    &format!("this row has {found}, and the heading has {wanted}"),
                )
            })?;
            cells.push((id_in(cell(id_column), class.layout).to_owned(), span));
        }

        let rows = Vec::from_iter(cells.iter().map(|(id, _)| &**id));
        let students = Vec::from_iter(class.students().map(|(_, it)| &*it.id));
        let without_row = lacking(&students, &rows);
        if without_row.len() == students.len() {
            let (heading, example) = (&header.cells[id_column], students[0]);
            return Err(at(
                header,
                &format!(
                    "no hand-in's id, such as {example:?}, is in the column {heading:?}; name the right one with --id-column"
                ),
            ));
        }
        let is_excused = |(id, span): &mut (String, Range<usize>)| {
            students.contains(&&**id) && content(&text, span).eq_ignore_ascii_case(EXCUSED)
        };
        let without_hand_in = lacking(&rows, &students);
        let excused = Vec::from_iter(cells.extract_if(.., is_excused).map(|(id, _)| id));
        Ok(Gradebook {
            has_byte_order_mark: encoding_rs::Encoding::for_bom(&bytes).is_some(),
            without_hand_in,
            excused,
            without_row,
            most_points,
            cells,
            text,
        })
    }

    /// The ids of the rows that hold another mark than these.
    pub fn replaced(&self, marks: &HashMap<&str, String>) -> Vec<String> {
        let number = |mark: &str| mark.replace(',', ".").parse::<f64>().ok();
        let is_replaced = |(id, span): &&(String, Range<usize>)| {
            let old = content(&self.text, span);
            !old.is_empty()
                && marks
                    .get(&**id)
                    .is_some_and(|new| number(new) != number(old))
        };
        Vec::from_iter(
            self.cells
                .iter()
                .filter(is_replaced)
                .map(|(id, _)| id.clone()),
        )
    }

    /// The sheet with these marks, which are by id.
    pub fn filled(&self, marks: &HashMap<&str, String>) -> String {
        let mut sheet = String::from(if self.has_byte_order_mark {
            "\u{feff}"
        } else {
            ""
        });
        let mut copied = 0;
        for (id, span) in &self.cells {
            if let Some(mark) = marks.get(&**id) {
                sheet.extend([&self.text[copied..span.start], mark]);
                copied = span.end;
            }
        }
        sheet + &self.text[copied..]
    }
}

/// The delimiter, the rows from the heading on, and the column that one of `ids` heads.
fn table(text: &str, ids: &[&str]) -> Option<(u8, Vec<Row>, usize)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter);
        let records = reader.from_reader(text.as_bytes()).into_records().flatten();
        let rows = records.map(|record| {
            // A record's position is before any line breaks that lead up to it.
            let rest = &text[record.position().map_or(0, |it| it.byte() as usize)..];
            Row {
                start: text.len() - rest.trim_start_matches(['\r', '\n']).len(),
                cells: record.iter().map(str::to_owned).collect(),
            }
        });
        let id_column = |row: &Row| ids.iter().find_map(|id| position(&row.cells, id));
        let rows = Vec::from_iter(rows.skip_while(|row| id_column(row).is_none()));
        let column = id_column(rows.first()?)?;
        Some((delimiter, rows, column))
    })
}

fn position(headings: &[String], name: &str) -> Option<usize> {
    headings.iter().position(|it| is_same(it, name))
}

fn is_same(heading: &str, other: &str) -> bool {
    heading.trim().to_lowercase() == other.trim().to_lowercase()
}

/// Canvas heads each assignment's column `Title (number)`, and the title alone may name it.
fn mark_column(headings: &[String], named: Option<&str>) -> Result<usize, String> {
    let is_title = |heading: &str| {
        let parts = heading
            .trim()
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once(" ("));
        parts.is_some_and(|(title, number)| {
            number.parse::<u64>().is_ok() && named.is_none_or(|named| is_same(named, title))
        })
    };
    let all = 0..headings.len();
    let wanted = named.unwrap_or(USUAL_MARK);
    let mut found = Vec::from_iter((all.clone()).filter(|&it| is_same(&headings[it], wanted)));
    if found.is_empty() {
        found.extend(all.clone().filter(|&it| is_title(&headings[it])));
    }
    let (problem, choices) = match found[..] {
        [only] => return Ok(only),
        [] => (format!("no column is headed {wanted:?}"), all.collect()),
        _ => ("several columns could take the marks".to_owned(), found),
    };
    let choices = Vec::from_iter(choices.iter().map(|&it| format!("{:?}", headings[it])));
    let choices = text::clip(&choices.join(", "), 1000);
    Err(format!("{problem}; name one with --mark-column: {choices}"))
}

/// Where a cell of the row that begins at `start` is, with its quotes. The CSV reader does not say.
fn span(text: &str, start: usize, delimiter: u8, column: usize) -> Option<Range<usize>> {
    let (bytes, mut from) = (text.as_bytes(), start);
    let end_of = |from: usize| {
        let (has_quotes, mut is_inside) = (bytes.get(from) == Some(&b'"'), false);
        let length = bytes[from..].iter().position(|&byte| {
            is_inside ^= has_quotes && byte == b'"';
            !is_inside && [delimiter, b'\r', b'\n'].contains(&byte)
        });
        length.map_or(bytes.len(), |length| from + length)
    };
    for _ in 0..column {
        from = Some(end_of(from)).filter(|&end| bytes.get(end) == Some(&delimiter))? + 1;
    }
    Some(from..end_of(from))
}

fn content<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    text[span.clone()].trim_matches('"').trim()
}

/// Moodle writes `Participant 7`, in the site's language. A spreadsheet may write `7.0`.
fn id_in(cell: &str, layout: Layout) -> &str {
    let whole = cell
        .strip_suffix(".0")
        .filter(|it| it.parse::<u64>().is_ok());
    let cell = whole.unwrap_or(cell);
    let number = cell
        .split(|it: char| !it.is_ascii_digit())
        .rfind(|it| !it.is_empty());
    number.filter(|_| layout == Layout::Moodle).unwrap_or(cell)
}

fn lacking(these: &[&str], from: &[&str]) -> Vec<String> {
    let from: HashSet<_> = from.iter().collect();
    let lacking = these.iter().filter(|it| !from.contains(it));
    lacking.map(|&it| it.to_owned()).collect()
}
