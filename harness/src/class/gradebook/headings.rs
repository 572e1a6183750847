//! How each system heads the column of an assignment.

use super::table::{SheetTable, is_same_heading};
use crate::text;

/// The headings of the marks in a sheet for one assignment, as Moodle's worksheet and Gradescope's
/// scores are.
const LONE_MARKS: [&str; 2] = ["Grade", "Total Score"];

/// What the heading of an assignment's column says.
struct Heading<'a> {
    title: &'a str,
    most_points: Option<f64>,
}

fn read(heading: &str) -> Option<Heading<'_>> {
    let number = |rest: &str| parse_number(rest.split([' ', ']', '>']).next()?);
    // Blackboard: `Title [Total Pts: 100 Score] |123456`. A column that it adds up has `up to`.
    if let Some((title, rest)) = heading.rsplit_once(" [Total Pts: ") {
        let most_points = Some(number(rest)?);
        return Some(Heading { title, most_points });
    }
    // Brightspace: `Title Points Grade <Numeric MaxPoints:100 Weight:10>`.
    if let Some((title, rest)) = heading.rsplit_once(" Points Grade") {
        let most_points = rest
            .split_once("MaxPoints:")
            .and_then(|(_, rest)| number(rest));
        return Some(Heading { title, most_points });
    }
    // Canvas: `Title (4471)`. Moodle's whole gradebook: `Assignment: Title (Real)`.
    let (title, last) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    let title = match last {
        "Real" => title.split_once(": ")?.1,
        _ => last.parse::<u64>().ok().map(|_| title)?,
    };
    let most_points = None;
    Some(Heading { title, most_points })
}

/// Returns the column for the marks, or what is wrong. `named` is the user's heading or title for
/// it, and `exported` is the title that the export has.
pub fn mark_column(
    table: &SheetTable,
    named: Option<&str>,
    exported: Option<&str>,
) -> Result<usize, String> {
    let headings: Vec<_> = table.headings.cells().collect();
    let columns = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len())
            .filter(|&column| fits(headings[column]))
            .collect()
    };
    let headed = |wanted: &str| columns(&|heading| is_same_heading(heading, wanted));
    let titled = |wanted: &str| {
        columns(&|heading| read(heading).is_some_and(|read| is_same_heading(read.title, wanted)))
    };
    let searches = match named {
        Some(named) => vec![headed(named), titled(named)],
        None => vec![
            headed(LONE_MARKS[0]),
            headed(LONE_MARKS[1]),
            exported.map(titled).unwrap_or_default(),
            columns(&|heading| read(heading).is_some()),
        ],
    };
    let (problem, choices) = match searches.into_iter().find(|found| !found.is_empty()) {
        Some(found) if found.len() == 1 => return Ok(found[0]),
        Some(found) => ("several columns could take the marks".to_owned(), found),
        None => {
            let wanted = named.unwrap_or(LONE_MARKS[0]);
            (
                format!("no column is headed {wanted:?}"),
                columns(&|_| true),
            )
        }
    };
    let choices: Vec<_> = choices
        .iter()
        .map(|&column| format!("{:?}", headings[column]))
        .collect();
    let choices = text::clip(&choices.join(", "), 1000);
    Err(format!("{problem}; name one with --mark-column: {choices}"))
}

/// Returns what the sheet says that the assignment in this column is worth.
pub fn most_points(table: &SheetTable, column: usize) -> Option<f64> {
    let in_heading = read(table.headings.cell(column)).and_then(|heading| heading.most_points);
    let in_a_row = || {
        let row = table
            .rows
            .iter()
            .find(|row| row.cell(0) == "Points Possible")?;
        parse_number(row.cell(column))
    };
    let in_a_column = || {
        let most = table
            .column("Maximum grade")
            .or(table.column("Max Points"))?;
        table
            .rows
            .iter()
            .find_map(|row| parse_number(row.cell(most)))
    };
    in_heading.or_else(in_a_row).or_else(in_a_column)
}

/// Reads a number with a decimal point or a decimal comma.
pub fn parse_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}
