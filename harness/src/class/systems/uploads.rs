//! What the systems have in common: files with a label in their name, and attempts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::class::hand_in::{Files, HandIn};
use crate::class::student::Student;
use crate::class::work_digest::is_code;
use crate::text;

/// The name and path of a file or folder at the top of an export.
pub type ExportEntry = (String, PathBuf);

/// One file or folder that a student sent.
pub struct SentFile {
    /// What the student called the file. It is empty for a folder of the student's files.
    pub file: String,
    pub path: PathBuf,
}

/// Takes the entries that `read` understands out of `entries`, and gathers those with one label.
/// `read` gives an entry's label, and what the student called the file.
pub fn take<Label: Ord>(
    entries: &mut Vec<ExportEntry>,
    read: impl Fn(&str) -> Option<(Label, String)>,
) -> BTreeMap<Label, Vec<SentFile>> {
    let mut labelled = BTreeMap::<_, Vec<_>>::new();
    entries.retain(|(name, path)| {
        let Some((label, file)) = read(name) else {
            return true;
        };
        let path = path.clone();
        labelled
            .entry(label)
            .or_default()
            .push(SentFile { file, path });
        false
    });
    labelled
}

/// Returns the hand-in that these uploads make up. Of several folders it is the first.
pub fn hand_in(students: Vec<Student>, uploads: Vec<SentFile>) -> HandIn {
    let sources = uploads.iter().map(|upload| upload.path.clone()).collect();
    let files = match uploads.iter().find(|upload| upload.file.is_empty()) {
        Some(folder) => Files::Whole(folder.path.clone()),
        None => {
            let named = uploads
                .into_iter()
                .map(|upload| (upload.file.into(), upload.path));
            Files::Loose(named.collect())
        }
    };
    HandIn {
        sources,
        ..HandIn::new(students, files)
    }
}

/// Keeps the latest attempt of each student or group. An attempt that has only documents, such as
/// a report that was sent afterwards, does not replace one that has code.
pub fn latest_attempts(attempts: impl IntoIterator<Item = (String, HandIn)>) -> Vec<HandIn> {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for (owner, attempt) in attempts {
        by_owner.entry(owner).or_default().push(attempt);
    }
    by_owner.into_values().map(latest).collect()
}

fn latest(mut attempts: Vec<HandIn>) -> HandIn {
    let count = attempts.len();
    attempts.sort_by_key(|attempt| attempt.time);
    let is_undated = attempts[0].time.is_none();
    let with_code = attempts
        .iter()
        .rposition(|attempt| attempt.files.has_code());
    let index = with_code.unwrap_or(count - 1);
    let mut chosen = attempts.remove(index);
    let all = text::count(count, "attempt");
    if count > 1 && is_undated {
        chosen.held = Some(format!(
            "the dates of its {all} cannot be read; leave only the one that counts in the class"
        ));
    } else if index + 1 < count {
        let note = format!("of {all}, the latest that has more than documents counts");
        chosen.notes.push(note);
    } else if let Some(name) = dropped_code(&attempts, &chosen) {
        let name = name.display();
        chosen.notes.push(format!(
            "of {all}, only the latest counts, and it lacks the earlier {name}"
        ));
    }
    chosen
}

/// Returns a file of code that an earlier attempt has, and the chosen one lacks.
fn dropped_code(earlier: &[HandIn], chosen: &HandIn) -> Option<PathBuf> {
    let kept = chosen.files.list();
    let mut names = earlier
        .iter()
        .flat_map(|attempt| attempt.files.list())
        .map(|(name, _)| name);
    names.find(|name| is_code(name) && kept.iter().all(|(other, _)| other != name))
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
