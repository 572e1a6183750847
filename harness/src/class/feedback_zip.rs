//! The zip of feedback that Moodle's bulk upload reads.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::export::Class;
use super::student::Student;
use crate::error::{Blame, Result};

/// Returns the zip, or `None` for a class that is not Moodle's. `page` gives the page that some
/// students share, or none to leave them out: a newer Moodle takes one file for a whole group.
pub fn feedback_zip(
    class: &Class,
    mut page: impl FnMut(&[&Student]) -> Result<Option<String>>,
) -> Result<Option<Vec<u8>>> {
    if !class.system.is_moodle() {
        return Ok(None);
    }
    let mut readers = BTreeMap::<_, Vec<_>>::new();
    for (_, student) in class.students() {
        if let Some(prefix) = &student.moodle_prefix {
            readers.entry(prefix).or_default().push(student);
        }
    }
    let doing = "cannot write feedback.zip";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (prefix, students) in readers {
        if let Some(page) = page(&students)? {
            let name = format!("{prefix}_assignsubmission_file_feedback.html");
            // The default options have a fixed date, so the same pages give the same bytes.
            let options = SimpleFileOptions::DEFAULT;
            zip.start_file(name, options).blame_machine(doing)?;
            zip.write_all(page.as_bytes()).blame_machine(doing)?;
        }
    }
    Ok(Some(zip.finish().blame_machine(doing)?.into_inner()))
}
