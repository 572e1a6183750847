//! A sheet as a spreadsheet saves it. Cells can be changed, and every other byte stays as it was.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Blame, Error, Result};
use crate::text;

const DELIMITERS: [u8; 3] = *b",;\t";
/// How many rows of titles may stand above the headings.
const MOST_TITLE_ROWS: usize = 100;
const MOST_ROWS: usize = 50_000;
const MOST_COLUMNS: usize = 5_000;

/// A sheet, with the text that it was read from.
pub struct SheetTable {
    origin: String,
    /// All of the file, with any byte-order mark.
    text: String,
    encoding: &'static Encoding,
    delimiter: u8,
    pub headings: SheetRow,
    /// The rows below the headings, without those that are blank or repeat them.
    pub rows: Vec<SheetRow>,
}

/// One row of a sheet.
pub struct SheetRow {
    /// Where it begins in the text.
    start: usize,
    cells: StringRecord,
}

impl SheetRow {
    /// Returns a cell without the spaces around it. One past the end of the row is blank.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }
}

impl SheetTable {
    /// Reads a sheet whose row of headings is the first that has one of `keys`.
    /// It returns `None` if no row has.
    pub fn read(path: &Path, keys: &[&str]) -> Result<Option<SheetTable>> {
        let origin = path.display().to_string();
        let file = File::open(path).blame_input(format_args!("cannot read {origin}"))?;
        let (text, encoding) = decode(&text::read_bytes(file, &origin)?)
            .map_err(|cause| Error::input(format!("{origin}:1: {cause}")))?;
        let is_headings = |row: &SheetRow| {
            let mut cells = row.cells().take(MOST_COLUMNS);
            cells.any(|cell| keys.iter().any(|key| is_same_heading(cell, key)))
        };
        let found = DELIMITERS.into_iter().find_map(|delimiter| {
            let mut rows = rows_of(&text, delimiter);
            let headings = rows.by_ref().take(MOST_TITLE_ROWS).find(is_headings)?;
            let is_filled = |row: &SheetRow| {
                row.cells != headings.cells && row.cells().any(|cell| !cell.is_empty())
            };
            let rows: Vec<_> = rows.filter(is_filled).take(MOST_ROWS + 1).collect();
            Some((delimiter, headings, rows))
        });
        let Some((delimiter, headings, rows)) = found else {
            return Ok(None);
        };
        let table = SheetTable {
            origin,
            text,
            encoding,
            delimiter,
            headings,
            rows,
        };
        if let Some(row) = table.rows.get(MOST_ROWS) {
            return Err(table.error(row, "over the limit of 50,000 rows"));
        }
        if table.headings.width() > MOST_COLUMNS {
            return Err(table.error(&table.headings, "over the limit of 5,000 columns"));
        }
        Ok(Some(table))
    }

    /// Returns the first column with this heading, whatever its case and spaces.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings
            .cells()
            .position(|own| is_same_heading(own, heading))
    }

    /// Returns an input error that names the row's line.
    pub fn error(&self, row: &SheetRow, cause: impl std::fmt::Display) -> Error {
        let line = text::line_after(&self.text.as_bytes()[..row.start]);
        Error::input(format!("{}:{line}: {cause}", self.origin))
    }

    /// Whether more of its numbers are written as `7,5` than as `7.5`.
    pub fn has_decimal_commas(&self) -> bool {
        let is_digits =
            |part: &str| !part.is_empty() && part.chars().all(|letter| letter.is_ascii_digit());
        let count = |separator| {
            let cells = self.rows.iter().flat_map(SheetRow::cells);
            let parts = cells.filter_map(|cell: &str| cell.split_once::<char>(separator));
            // `1,000` may well be a thousand.
            let is_decimal = |&(whole, fraction): &(&str, &str)| {
                is_digits(whole) && is_digits(fraction) && fraction.len() != 3
            };
            parts.filter(is_decimal).count()
        };
        count(',') > count('.')
    }

    /// Returns the file with new numbers in one column of some rows, which must be in order.
    pub fn with_numbers(&self, column: usize, numbers: &[(&SheetRow, String)]) -> Vec<u8> {
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (row, number) in numbers {
            let Some(span) = self.span(row, column) else {
                continue;
            };
            text += &self.text[copied..span.start];
            if number.as_bytes().contains(&self.delimiter) {
                text += &format!("\"{number}\"");
            } else {
                text += number;
            }
            copied = span.end;
        }
        text += &self.text[copied..];
        // The crate does not write UTF-16.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }

    /// Returns where a cell is in the text, with its quotes. The CSV reader does not say.
    fn span(&self, row: &SheetRow, column: usize) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        let end_of = |from: usize| {
            let has_quotes = bytes.get(from) == Some(&b'"');
            let mut is_inside = false;
            let length = bytes[from..].iter().position(|&byte| {
                is_inside ^= has_quotes && byte == b'"';
                !is_inside && [self.delimiter, b'\r', b'\n'].contains(&byte)
            });
            length.map_or(bytes.len(), |length| from + length)
        };
        let mut from = row.start;
        for _ in 0..column {
            let end = end_of(from);
            if bytes.get(end) != Some(&self.delimiter) {
                return None;
            }
            from = end + 1;
        }
        Some(from..end_of(from))
    }
}

pub fn is_same_heading(one: &str, other: &str) -> bool {
    fn letters(heading: &str) -> impl Iterator<Item = char> {
        let letters = heading.chars().filter(|letter| !letter.is_whitespace());
        letters.flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// Decodes a sheet. Excel on Windows saves CSV in the machine's code page. Windows-1252 gives every
/// byte a character of its own, so a sheet in any code page is written back as it came.
fn decode(bytes: &[u8]) -> Result<(String, &'static Encoding), &'static str> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook; save it as CSV");
    }
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => WINDOWS_1252,
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    match text.filter(|text| !text.contains('\0')) {
        Some(text) => Ok((text.into_owned(), encoding)),
        None => Err("this is not UTF-8 text; save it as CSV in UTF-8"),
    }
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    let body = text.trim_start_matches('\u{feff}');
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(body.as_bytes());
    reader.into_records().flatten().map(move |cells| {
        // A record's position is before any line breaks that lead up to it.
        let rest = &body[cells.position().map_or(0, |place| place.byte() as usize)..];
        SheetRow {
            start: text.len() - rest.trim_start_matches(['\r', '\n']).len(),
            cells,
        }
    })
}
