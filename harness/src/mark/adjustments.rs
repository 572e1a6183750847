//! The staff's own sheet, of groups, lateness, points and comments. xadmin never changes it.

use std::collections::BTreeMap;
use std::path::Path;

use super::assignment::Assignment;
use super::part::Part;
use crate::class::{self, Class, SheetTable};
use crate::error::{Error, Result};
use crate::{report, text};

const MOST_DAYS: f64 = 10_000.0;

/// The sheet, once it has been read and checked.
#[derive(Default)]
pub struct Adjustments {
    /// The rows, by student id.
    pub rows: BTreeMap<String, Adjustment>,
}

/// What staff have typed for one student. A blank cell is `None`, or is left out.
#[derive(Default)]
pub struct Adjustment {
    group: Option<String>,
    pub days_late: Option<f64>,
    pub extension_days: Option<f64>,
    /// Points, by the name of the part.
    pub points: BTreeMap<String, f64>,
    pub comment: Option<String>,
}

#[derive(Clone, Copy)]
enum Column<'a> {
    Id,
    Name,
    Group,
    DaysLate,
    ExtensionDays,
    Comment,
    Points(&'a Part),
}

impl Adjustments {
    /// Reads the sheet, and joins each of its groups in the `class`.
    pub fn read(path: &Path, assignment: &Assignment, class: &mut Class) -> Result<Adjustments> {
        let no_ids = || Error::input(format!("{}:1: no column is headed \"id\"", path.display()));
        let table = SheetTable::read(path, &["id"])?.ok_or_else(no_ids)?;
        let columns = columns_of(&table.headings, assignment);
        let columns = columns.map_err(|why| table.error(&table.headings, why))?;
        let mut known: Vec<&str> = class.students().map(|(_, student)| &*student.id).collect();
        known.sort_unstable();

        let mut rows = BTreeMap::new();
        let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for cells in &table.rows {
            let (id, row) = row_of(cells, &columns).map_err(|why| table.error(cells, why))?;
            let id = as_in_class(id, &known);
            if let Some(group) = &row.group {
                groups.entry(group.to_lowercase()).or_default().push(id);
            } else if known.binary_search(&id).is_err() {
                let advice = text::suggestion(id, known.iter().copied());
                let id = text::clip(id, 60);
                let why = format!("no hand-in has the id {id:?}, and it has no group{advice}");
                return Err(table.error(cells, why));
            }
            if rows.insert(id.to_owned(), row).is_some() {
                return Err(table.error(cells, format_args!("the id {id:?} is used twice")));
            }
        }
        for (group, ids) in groups {
            if !class.join(&group, &ids) {
                report::note(&format!(
                    "nobody in the group {group:?} handed anything in, so it gets no marks"
                ));
            }
        }
        Ok(Adjustments { rows })
    }

    /// Returns an empty sheet, with a row for each student.
    pub fn template(assignment: &Assignment, class: &Class) -> Result<String> {
        let columns = every_column(assignment);
        let mut rows = vec![columns.iter().map(|&(heading, _)| heading).collect()];
        for (_, student) in class.students() {
            let mut row = vec![&*student.id, &student.name];
            row.resize(columns.len(), "");
            rows.push(row);
        }
        report::spreadsheet(rows)
    }
}

/// Returns the headings that a sheet may have, in the order of the template.
fn every_column(assignment: &Assignment) -> Vec<(&str, Column<'_>)> {
    let mut columns = vec![
        ("id", Column::Id),
        ("name", Column::Name),
        ("group", Column::Group),
        ("days_late", Column::DaysLate),
        ("extension_days", Column::ExtensionDays),
    ];
    let parts = assignment.parts.iter();
    columns.extend(parts.map(|part| (&*part.name, Column::Points(part))));
    columns.push(("comment", Column::Comment));
    columns
}

/// Returns what each of the `headings` means. A blank one is `None`.
fn columns_of<'a>(
    headings: &class::SheetRow,
    assignment: &'a Assignment,
) -> Result<Vec<Option<Column<'a>>>, String> {
    let known = every_column(assignment);
    let names: Vec<&str> = known.iter().map(|&(name, _)| name).collect();
    let mut places = Vec::new();
    for heading in headings.cells() {
        if heading.is_empty() {
            places.push(None);
            continue;
        }
        let exact = names.iter().position(|&name| name == heading);
        let loose = heading.trim_start_matches('\'').to_lowercase();
        let place = exact.or_else(|| names.iter().position(|name| name.to_lowercase() == loose));
        if place.is_none() {
            let advice = text::advice(heading, &names);
            return Err(format!(
                "unknown column {:?}{advice}",
                text::clip(heading, 60)
            ));
        }
        if places.contains(&place) {
            return Err(format!("the column {heading:?} is there twice"));
        }
        places.push(place);
    }
    Ok(places
        .iter()
        .map(|place| place.map(|at| known[at].1))
        .collect())
}

/// Returns a row's id, and the rest of it.
fn row_of<'a>(
    cells: &'a class::SheetRow,
    columns: &[Option<Column>],
) -> Result<(&'a str, Adjustment), String> {
    let mut id = None;
    let mut row = Adjustment::default();
    for (place, cell) in cells
        .cells()
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
    {
        let Some(column) = columns.get(place).copied().flatten() else {
            return Err(format!(
                "{:?} is under no heading; a cell that holds a comma needs quotes",
                text::clip(cell, 40)
            ));
        };
        match column {
            Column::Id => id = Some(cell),
            // It is there only to show staff whose row this is.
            Column::Name => {}
            Column::Group => row.group = Some(cell.to_owned()),
            Column::Comment => row.comment = Some(cell.to_owned()),
            Column::DaysLate => row.days_late = Some(number(cell, "days_late", MOST_DAYS)?),
            Column::ExtensionDays => {
                row.extension_days = Some(number(cell, "extension_days", MOST_DAYS)?);
            }
            Column::Points(part) => {
                let points = number(cell, &part.name, part.most_points())?;
                row.points.insert(part.name.clone(), points);
            }
        }
    }
    Ok((id.ok_or("this row has no id")?, row))
}

/// Returns a number with a decimal point or a decimal comma.
fn number(cell: &str, heading: &str, most: f64) -> Result<f64, String> {
    // In some languages `1,500` or `1.500` is fifteen hundred, and in others one and a half.
    let digits = cell.split_once([',', '.']).map(|(_, after)| after.len());
    if most >= 1000.0 && digits == Some(3) {
        return Err(format!(
            "{heading:?}: {cell:?} can be read in two ways; write it with at most two decimal places, and no mark between thousands"
        ));
    }
    match cell.replace(',', ".").parse() {
        Ok(number) if (0.0..=most).contains(&number) => Ok(number),
        _ => Err(format!(
            "{heading:?} must be a number from 0 to {most}, not {:?}",
            text::clip(cell, 40)
        )),
    }
}

/// Returns an id without what a spreadsheet adds to it, as in `'=ash` or `101.0`. `known` is
/// sorted.
fn as_in_class<'a>(id: &'a str, known: &[&str]) -> &'a str {
    let spellings = [Some(id), id.strip_prefix('\''), id.strip_suffix(".0")];
    let mut spellings = spellings.into_iter().flatten();
    let found = spellings.find(|spelling| known.binary_search(spelling).is_ok());
    found.unwrap_or(id)
}
