//! Aligned columns for a terminal.

use console::{Alignment, measure_text_width, pad_str};

use crate::text;

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A table. Its cells are made printable, so they may hold anyone's text.
#[derive(Debug)]
pub struct Grid {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Grid {
        let (headings, aligns) = columns
            .into_iter()
            .map(|(heading, align)| (text::printable(heading), align))
            .unzip();
        Grid {
            aligns,
            rows: vec![headings],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| text::printable(cell.as_ref()))
                .collect(),
        );
    }

    /// Returns the table, without a final line break.
    pub fn render(&self) -> String {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| measure_text_width(cell))
                .max()
        };
        let widths: Vec<_> = (0..self.aligns.len())
            .map(|column| width(column).unwrap_or(0))
            .collect();
        let line = |row: &Vec<String>| {
            let cells =
                row.iter()
                    .zip(widths.iter().zip(&self.aligns))
                    .map(|(cell, (&width, align))| {
                        let alignment = if *align == Align::Left {
                            Alignment::Left
                        } else {
                            Alignment::Right
                        };
                        pad_str(cell, width, alignment, None).into_owned()
                    });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        self.rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}
