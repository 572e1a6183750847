//! The files that `xadmin mark` writes into its `--out` folder.

use std::collections::HashSet;
use std::path::Path;

use crate::class::{self, Class, MarkColumn, Student};
use crate::error::Result;
use crate::mark::{self, Adjustments, Assignment, Feedback, Marker, OutFolder, Sheet};
use crate::report;

const MARKS: &str = "marks.csv";
const GRADEBOOK: &str = "gradebook.csv";
const TESTS: &str = "tests.csv";
const REPORT: &str = "report.html";
const ADJUSTMENTS: &str = "adjustments.csv";
const ZIP: &str = "feedback.zip";
pub const PAGES: &str = "feedback";

/// The files that each marking of a class replaces.
pub const CLASS_FILES: [&str; 5] = [MARKS, GRADEBOOK, TESTS, REPORT, ZIP];

/// What the files are made from.
pub struct Outputs<'a> {
    pub sheet: &'a Sheet<'a>,
    /// The guards that this machine lacks, which every page states.
    pub notes: &'a [String],
}

impl Outputs<'_> {
    /// Writes a page of feedback for each student, and returns the pages' names.
    pub fn write_pages(&self, out: &mut OutFolder) -> Result<HashSet<String>> {
        let mut names = HashSet::new();
        for feedback in Feedback::of_class(self.sheet) {
            let name = feedback.file_name();
            out.write(
                &format!("{PAGES}/{name}"),
                feedback.page(self.notes)?.as_bytes(),
            )?;
            names.insert(name);
        }
        Ok(names)
    }

    /// Writes the sheet of marks, and the gradebook if there is a `column` to fill in.
    pub fn write_marks(&self, column: Option<MarkColumn>, out: &mut OutFolder) -> Result<()> {
        let marks = self.sheet.csv()?;
        match column {
            Some(column) => {
                let filled = column.fill(&self.sheet.totals(), self.sheet.most_points());
                out.write(GRADEBOOK, &filled.bytes)?;
                for note in &filled.notes {
                    report::note(note);
                }
            }
            // One that an earlier run filled in must not be uploaded once the marks have changed.
            None if !out.has_contents(MARKS, marks.as_bytes()) => out.set_aside(GRADEBOOK)?,
            None => {}
        }
        out.write(MARKS, marks.as_bytes())
    }

    /// Writes the zip of pages that Moodle takes, if the class came from Moodle.
    pub fn write_feedback_zip(&self, class: &Class, out: &mut OutFolder) -> Result<()> {
        match class::feedback_zip(class, |students| self.shared_page(students))? {
            Some(zip) => out.write(ZIP, &zip),
            None => out.set_aside(ZIP),
        }
    }

    /// Writes the staff's report, and the sheet of tests if the assignment has any.
    pub fn write_reports(
        &self,
        assignment: &Path,
        marker: &Marker,
        out: &mut OutFolder,
    ) -> Result<()> {
        let title = assignment.file_name().unwrap_or_default().to_string_lossy();
        let report = mark::staff_report(self.sheet, &title, self.notes)?;
        out.write(REPORT, report.as_bytes())?;
        match self.sheet.tests_csv(&marker.test_names())? {
            Some(tests) => out.write(TESTS, tests.as_bytes()),
            None => out.set_aside(TESTS),
        }
    }

    /// Returns the one page that Moodle gives to all these students.
    fn shared_page(&self, students: &[&Student]) -> Result<Option<String>> {
        let Some(feedback) = Feedback::shared_by(self.sheet, students) else {
            let ids: Vec<&str> = students.iter().map(|student| &*student.id).collect();
            report::note(&format!(
                "{ZIP} leaves out the group of {}, whose marks or comments differ; send each their page",
                ids.join(", ")
            ));
            return Ok(None);
        };
        feedback.page(self.notes).map(Some)
    }
}

/// Writes an empty sheet of adjustments, unless staff have begun to fill one in.
pub fn offer_adjustments(
    assignment: &Assignment,
    class: &Class,
    out: &mut OutFolder,
) -> Result<()> {
    let empty = Adjustments::template(assignment, class)?;
    if out.is_foreign(ADJUSTMENTS) && !out.has_contents(ADJUSTMENTS, empty.as_bytes()) {
        let path = out.path().join(ADJUSTMENTS);
        report::note(&format!(
            "these marks take no account of {0}; to use it, give --adjustments {0}",
            path.display()
        ));
        return Ok(());
    }
    out.write(ADJUSTMENTS, empty.as_bytes())
}
