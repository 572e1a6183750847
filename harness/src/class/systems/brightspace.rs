//! Brightspace: `USERID-ASSIGNMENTID - Name - Mar 4, 2031 905 AM`, as a folder or before ` - FILE`.
//! There is one for each upload, and an `index.html` that is nobody's.

use super::uploads::{self, ExportEntry, SentFile, is_number};
use crate::class::hand_in::HandIn;
use crate::class::student::{Lookup, Student};
use crate::class::time::Time;

const INDEX: &str = "index.html";
const SEPARATOR: &str = " - ";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    id: String,
    /// It stands before the name, if a group handed in.
    group: Option<String>,
    name: String,
    date: String,
}

/// Returns whose attempt an entry is part of.
pub fn owner(entry: &str) -> Option<String> {
    let (Label { id, date, .. }, _) = read(entry)?;
    Some(format!("{id} {date}"))
}

/// Takes the entries that fit the pattern, and returns the latest attempt of each student.
pub fn take(entries: &mut Vec<ExportEntry>) -> Vec<HandIn> {
    entries.retain(|(name, _)| name != INDEX);
    let attempt = |(label, uploads): (Label, Vec<SentFile>)| {
        let student = Student {
            lookup: Lookup::ByName,
            ..Student::new(&label.id, &label.name)
        };
        let hand_in = HandIn {
            group: label.group,
            time: Time::from_words(&label.date),
            ..uploads::hand_in(vec![student], uploads)
        };
        (label.id, hand_in)
    };
    uploads::latest_attempts(uploads::take(entries, read).into_iter().map(attempt))
}

fn read(entry: &str) -> Option<(Label, String)> {
    let parts: Vec<_> = entry.split(SEPARATOR).collect();
    let (id, assignment) = parts[0].split_once('-')?;
    if !is_number(id) || !is_number(assignment) {
        return None;
    }
    let at = (2..parts.len()).find(|&at| is_a_date(parts[at]))?;
    let label = Label {
        id: id.to_owned(),
        group: (at > 2).then(|| parts[1..at - 1].join(SEPARATOR)),
        name: parts[at - 1].to_owned(),
        date: parts[at].to_owned(),
    };
    Some((label, parts[at + 1..].join(SEPARATOR)))
}

/// Whether this has a day, a year and a time, in any language.
fn is_a_date(part: &str) -> bool {
    let numbers = part.split(|letter: char| !letter.is_ascii_digit());
    let numbers: Vec<_> = numbers.filter(|number| !number.is_empty()).collect();
    numbers.len() >= 3 && numbers.iter().any(|number| number.len() == 4)
}
