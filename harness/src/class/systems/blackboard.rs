//! Blackboard: `TITLE_USERNAME_attempt_YYYY-MM-DD-HH-MM-SS_FILE`. Each attempt has a receipt,
//! which has `.txt` in place of `_FILE` and says whose it is. A group's name stands for a username.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jiff::civil::DateTime;

use super::uploads::{self, ExportEntry, SentFile};
use crate::class::hand_in::HandIn;
use crate::class::student::Student;
use crate::class::time::Time;
use crate::text;

const STAMP_FORMAT: &str = "%Y-%m-%d-%H-%M-%S";
const STAMP_LENGTH: usize = "2031-03-04-14-22-05".len();
/// What stands for the name of a receipt's file. No upload's name has a slash.
const RECEIPT: &str = "/receipt";
const MOST_HEADER_BYTES: u64 = 16 << 10;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    /// `TITLE_USERNAME`. Either may have underscores of its own.
    stem: String,
    time: DateTime,
}

/// Returns whose attempt an entry is part of.
pub fn owner(entry: &str) -> Option<String> {
    let (Label { stem, time }, _) = read(entry)?;
    Some(format!("{stem} {time}"))
}

/// Returns the assignment's title, from the first receipt that says where the username begins.
pub fn title(entries: &[ExportEntry]) -> Option<String> {
    entries.iter().find_map(|(name, path)| {
        let (label, _) = read(name).filter(|(_, file)| file == RECEIPT)?;
        let title = |student: &Student| label.stem.strip_suffix(&student.id)?.strip_suffix('_');
        students_on(path).iter().find_map(title).map(str::to_owned)
    })
}

/// Takes the entries that fit the pattern, and returns the latest attempt of each student or group.
pub fn take(entries: &mut Vec<ExportEntry>, title: Option<&str>) -> Vec<HandIn> {
    let attempt = |(label, mut uploads): (Label, Vec<SentFile>)| {
        let receipts: Vec<_> = uploads
            .extract_if(.., |upload| upload.file == RECEIPT)
            .collect();
        let listed = receipts.first().map(|receipt| students_on(&receipt.path));
        let mut students = listed.unwrap_or_default();
        let after_title = title.and_then(|title| label.stem.strip_prefix(title)?.strip_prefix('_'));
        let sender = after_title
            .or(label.stem.rsplit('_').next())
            .unwrap_or_default();
        if students.is_empty() {
            students.push(Student::new(sender, sender));
        }
        let is_a_group = students.len() > 1 || !label.stem.ends_with(&students[0].id);
        let hand_in = HandIn {
            group: is_a_group.then(|| sender.to_owned()),
            time: Some(Time::Local(label.time)),
            ..uploads::hand_in(students, uploads)
        };
        (label.stem.clone(), hand_in)
    };
    uploads::latest_attempts(uploads::take(entries, read).into_iter().map(attempt))
}

/// Returns an entry's label and its file's name. It goes by the first time in the name, since the
/// word `attempt` is in the site's language.
fn read(entry: &str) -> Option<(Label, String)> {
    entry.match_indices('_').find_map(|(at, _)| {
        let (stamp, rest) = entry[at + 1..].split_at_checked(STAMP_LENGTH)?;
        let time = DateTime::strptime(STAMP_FORMAT, stamp).ok()?;
        let (stem, attempt) = entry[..at].rsplit_once('_')?;
        let file = match rest {
            ".txt" => RECEIPT,
            _ => rest.strip_prefix('_').filter(|file| !file.is_empty())?,
        };
        let fits = stem.contains('_') && attempt.chars().all(char::is_alphabetic);
        let stem = stem.to_owned();
        fits.then(|| (Label { stem, time }, file.to_owned()))
    })
}

/// Returns the students of a receipt's lines `Name: Full Name (username)`. Only the lines before
/// the first blank one are read, because the rest is what the student typed.
fn students_on(receipt: &Path) -> Vec<Student> {
    let mut bytes = Vec::new();
    if receipt.is_file() {
        let file = File::open(receipt);
        let _ = file.and_then(|file| file.take(MOST_HEADER_BYTES).read_to_end(&mut bytes));
    }
    let (receipt, _) = text::decode_loosely(&bytes);
    let header = receipt.lines().take_while(|line| !line.trim().is_empty());
    let fields: Vec<_> = header.filter_map(|line| line.split_once(':')).collect();
    // In another language the names are under whichever key comes first.
    let mut keys = fields.iter().map(|&(key, _)| key);
    let key = keys.clone().find(|&key| key == "Name").or(keys.next());
    let student = |&(_, value): &(&str, &str)| {
        let (name, username) = value.trim().strip_suffix(')')?.rsplit_once('(')?;
        (!username.is_empty()).then(|| Student::new(username, name.trim()))
    };
    let names = fields.iter().filter(|(own, _)| Some(*own) == key);
    names.filter_map(student).collect()
}
