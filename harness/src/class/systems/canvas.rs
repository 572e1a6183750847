//! Canvas: `name[_LATE]_user_attachment_file`, or `[LATE_]anon_id_attachment_file`.
//! Typed text has `text.html` or `link.html` in place of the last two.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::uploads::{self, ExportEntry, SentFile, is_number};
use crate::class::folder::{DATA, has_extension};
use crate::class::gradebook::Gradebook;
use crate::class::hand_in::HandIn;
use crate::class::mentions::MentionedFiles;
use crate::class::student::{Lookup, Student, name_words};
use crate::class::time::Lateness;
use crate::class::work_digest::is_code;

const ANONYMOUS: &str = "anon";
const UUID_LENGTH: usize = 36;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Label {
    id: String,
    name: String,
    is_late: bool,
}

/// One way to read the name of an entry.
#[derive(Clone, Debug)]
struct Reading {
    label: Label,
    /// Canvas's number for the upload, which is greater for a later one.
    attachment: Option<u64>,
    file: String,
}

/// Returns whose hand-in an entry is part of.
pub fn owner(entry: &str) -> Option<String> {
    let Label { id, name, .. } = choose(readings(entry), |_| false)?.label;
    Some(format!("{name}_{id}"))
}

/// Takes the entries that fit the pattern, and returns their hand-ins.
pub fn take(
    entries: &mut Vec<ExportEntry>,
    asked: &str,
    gradebook: Option<&Gradebook>,
) -> Vec<HandIn> {
    let roster = gradebook.map(|gradebook| gradebook.names_by_id(false));
    let chosen = read_all(entries, &roster.unwrap_or_default());
    let mut last_uploads = HashMap::new();
    for reading in chosen.values() {
        let last = last_uploads.entry(reading.label.clone()).or_insert(None);
        *last = reading.attachment.max(*last);
    }
    let read = |entry: &str| {
        let reading = chosen.get(entry)?.clone();
        Some((reading.label, reading.file))
    };
    let asked = MentionedFiles::in_text(asked);
    let hand_in = |(label, uploads): (Label, Vec<SentFile>)| {
        let mut student = Student::new(&label.id, &label.name);
        if label.name == ANONYMOUS {
            student.lookup = Lookup::Never;
        }
        let late = if label.is_late {
            Lateness::Late(None)
        } else {
            Lateness::OnTime
        };
        HandIn {
            late,
            upload: last_uploads[&label],
            ..uploads::hand_in(vec![student], restore_names(uploads, &asked))
        }
    };
    uploads::take(entries, read)
        .into_iter()
        .map(hand_in)
        .collect()
}

/// Returns the reading of each entry that has one. `red_1_101_900_sums.py` could be the group
/// `red_1`'s `sums.py` or the student `red`'s `900_sums.py`, and the gradebook or the same
/// hand-in's other files usually settle which.
fn read_all(entries: &[ExportEntry], roster: &HashMap<String, String>) -> HashMap<String, Reading> {
    let all: Vec<_> = entries
        .iter()
        .map(|(name, _)| (name, readings(name)))
        .collect();
    let mut attachments = HashMap::<_, HashSet<_>>::new();
    for reading in all.iter().flat_map(|(_, readings)| readings) {
        let seen = attachments.entry(reading.label.clone()).or_default();
        seen.insert(reading.attachment);
    }
    let mut chosen = HashMap::new();
    for (entry, mut readings) in all {
        // The gradebook rules out a user that it lacks, and a student under another's name.
        let fits_roster = |(index, reading): &(usize, &Reading)| {
            let name = roster.get(&reading.label.id);
            name.is_some_and(|name| *index > 0 || is_short_for(&reading.label.name, name))
        };
        if let Some((index, _)) = readings.iter().enumerate().find(fits_roster) {
            readings = vec![readings.swap_remove(index)];
        }
        // Each upload has its own number, so a label with two numbers is a true one.
        let has_other_files = |reading: &Reading| attachments[&reading.label].len() > 1;
        chosen.extend(choose(readings, has_other_files).map(|reading| (entry.clone(), reading)));
    }
    chosen
}

/// Whether Canvas would write a gradebook's `Oak, Ash` as `short`.
fn is_short_for(short: &str, name: &str) -> bool {
    name_words(name).iter().all(|word| short.contains(word))
}

/// Returns the first reading that is known to be true. With none known, a number of one or two
/// digits before two longer ones is the end of a group's name.
fn choose(mut readings: Vec<Reading>, is_known: impl Fn(&Reading) -> bool) -> Option<Reading> {
    let is_a_group = match &readings[..] {
        [student, group] => {
            let upload = group.attachment.or(student.attachment);
            student.label.id.len() <= 2 && upload.is_some_and(|number| number >= 100)
        }
        _ => false,
    };
    let index = readings
        .iter()
        .position(is_known)
        .unwrap_or(is_a_group.into());
    (index < readings.len()).then(|| readings.swap_remove(index))
}

/// Returns the ways to read an entry: at most two, and the one with the shorter name first.
fn readings(entry: &str) -> Vec<Reading> {
    let words: Vec<_> = entry.split('_').collect();
    let reading = |name: &[&str], is_late, at: usize| {
        let (attachment, file) = match words.get(at + 1..)? {
            [typed @ ("text.html" | "link.html")] => (None, (*typed).to_owned()),
            [number, file @ ..] if is_number(number) => {
                (Some(number.parse().ok()?), file.join("_"))
            }
            _ => return None,
        };
        let label = Label {
            id: words[at].to_owned(),
            name: name.join("_"),
            is_late,
        };
        (!file.is_empty() && !label.id.is_empty()).then_some(Reading {
            label,
            attachment,
            file,
        })
    };
    let found = match words[..] {
        ["LATE", ANONYMOUS, ..] => vec![reading(&[ANONYMOUS], true, 2)],
        [ANONYMOUS, id, ..] if id != "LATE" => vec![reading(&[ANONYMOUS], false, 1)],
        _ => {
            // Canvas takes the underscores from around a number in the middle of a name, so the
            // first number is the user's or the name's last word.
            let first = (1..words.len()).find(|&at| is_number(words[at]));
            let Some(at) = first else {
                return Vec::new();
            };
            let is_late = |at: usize| at > 1 && words[at - 1].eq_ignore_ascii_case("LATE");
            let is_user = |at: usize| words.get(at).is_some_and(|word| is_number(word));
            if is_late(at) {
                vec![reading(&words[..at - 1], true, at)]
            } else if is_user(at + 2) && is_late(at + 2) {
                vec![reading(&words[..=at], true, at + 2)]
            } else if is_user(at + 1) {
                let group = reading(&words[..=at], false, at + 1);
                vec![reading(&words[..at], false, at), group]
            } else {
                vec![reading(&words[..at], false, at)]
            }
        }
    };
    found.into_iter().flatten().collect()
}

/// Gives back its name to each file that Canvas renamed because the student had used the name
/// before. Only the last attempt is exported, so no file is a version of another, and none is lost.
fn restore_names(uploads: Vec<SentFile>, asked: &MentionedFiles) -> Vec<SentFile> {
    let plain_names: Vec<_> = uploads
        .iter()
        .map(|upload| without_suffix(&upload.file))
        .collect();
    let is_renamed = plain_names.iter().any(Option::is_some);
    let code = uploads
        .iter()
        .filter(|upload| is_renamed && is_code(upload.file.as_ref()));
    let own = MentionedFiles::in_files(code.map(|upload| upload.path.as_path()));
    let mut claims = HashMap::<&str, usize>::new();
    let exported = uploads.iter().map(|upload| &upload.file);
    for name in exported.chain(plain_names.iter().flatten()) {
        *claims.entry(name).or_default() += 1;
    }
    let mut restored = Vec::new();
    for (upload, plain) in uploads.iter().zip(&plain_names) {
        let exported = upload.file.as_str();
        let names = match plain.as_deref().filter(|plain| claims[plain] == 1) {
            None => vec![exported],
            Some(_) if asked.has_stem_of(exported) => vec![exported],
            Some(plain) if asked.has(plain) => vec![plain],
            Some(_) if own.has_stem_of(exported) => vec![exported],
            // Code can put together a name such as `level-2.txt`, and a spare copy does no harm.
            Some(plain) if has_extension(Path::new(plain), DATA) => vec![plain, exported],
            Some(plain) => vec![plain],
        };
        restored.extend(names.into_iter().map(|name| SentFile {
            file: name.to_owned(),
            path: upload.path.clone(),
        }));
    }
    restored
}

/// Returns `player.py` for `player-2.py` or `player-UUID.py`, and `code.tar.gz` for
/// `code-1.tar.gz`. Older versions of Canvas counted past 7, and wrote `code.tar-1.gz`.
fn without_suffix(file: &str) -> Option<String> {
    let dots = file.rmatch_indices('.').map(|(at, _)| at);
    let mut splits = dots.chain((!file.contains('.')).then_some(file.len()));
    splits.find_map(|at| {
        let (stem, extension) = file.split_at(at);
        // In `lib-1.2.jar`, the `-1` begins a version number, and is no count of Canvas's.
        let after_dot = extension.strip_prefix('.').unwrap_or_default();
        let is_a_version = after_dot.starts_with(|letter: char| letter.is_ascii_digit())
            && after_dot.contains('.');
        let stem = without_uuid(stem).or(without_count(stem))?;
        (!stem.is_empty() && !is_a_version).then(|| format!("{stem}{extension}"))
    })
}

fn without_count(stem: &str) -> Option<&str> {
    let (rest, count) = stem.rsplit_once('-')?;
    (is_number(count) && count.len() <= 2 && !count.starts_with('0')).then_some(rest)
}

fn without_uuid(stem: &str) -> Option<&str> {
    let (rest, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let is_hex = uuid
        .chars()
        .all(|letter| letter == '-' || letter.is_ascii_hexdigit());
    let has_its_groups = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    rest.strip_suffix('-').filter(|_| is_hex && has_its_groups)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `id|name|late|file` for the first of these entries.
    fn read(names: &[&str], roster: &[(&str, &str)]) -> String {
        let entries: Vec<_> = names
            .iter()
            .map(|&name| (name.to_owned(), name.into()))
            .collect();
        let roster = roster
            .iter()
            .map(|&(id, name)| (id.to_owned(), name.to_owned()));
        let readings = read_all(&entries, &roster.collect());
        readings.get(names[0]).map_or(String::new(), |reading| {
            let Label { id, name, is_late } = &reading.label;
            format!("{id}|{name}|{is_late}|{}", reading.file)
        })
    }

    #[test]
    fn names_are_read() {
        for (entry, expected) in [
            ("oakash_12_900_my_bot.py", "12|oakash|false|my_bot.py"),
            ("oakash_12_900_1_2.py", "12|oakash|false|1_2.py"),
            ("oakash_5012_900_2031_a.py", "5012|oakash|false|2031_a.py"),
            ("oakash_LATE_12_900_901_2.py", "12|oakash|true|901_2.py"),
            ("night_owls_103_902_a.py", "103|night_owls|false|a.py"),
            ("red_1_101_900_a.py", "101|red_1|false|a.py"),
            ("red_1_LATE_101_900_a.py", "101|red_1|true|a.py"),
            ("red_1_101_text.html", "101|red_1|false|text.html"),
            ("7_101_900_a.py", "101|7|false|a.py"),
            ("LATE_anon_aB3xZ_900_a.py", "aB3xZ|anon|true|a.py"),
            ("anon_aB3xZ_900_a.py", "aB3xZ|anon|false|a.py"),
            ("oakash_12_link.html", "12|oakash|false|link.html"),
            ("team_1_player.py", ""),
            ("team_1_2", ""),
            ("anon_", ""),
        ] {
            assert_eq!(read(&[entry], &[]), expected);
        }
    }

    #[test]
    fn other_files_and_the_gradebook_settle_a_name_with_two_readings() {
        let group = "cs_2031_101_900_a.py";
        let right = "101|cs_2031|false|a.py";
        assert_eq!(read(&[group, "cs_2031_101_901_b.py"], &[]), right);
        assert_eq!(
            read(&[group], &[("101", "Oak, Ash"), ("2031", "Elm, Bo")]),
            right
        );
        let student = "oakash_12_900_2031_a.py";
        let right = "12|oakash|false|2031_a.py";
        assert_eq!(read(&[student, "oakash_12_901_b.py"], &[]), right);
        assert_eq!(
            read(&[student], &[("12", "Oak, Ash"), ("900", "Elm, Bo")]),
            right
        );
    }

    #[test]
    fn a_suffix_is_a_short_count_or_a_uuid() {
        for (exported, plain) in [
            ("my-bot-7.py", "my-bot.py"),
            ("part-1-1.py", "part-1.py"),
            ("Makefile-1", "Makefile"),
            ("code-2.tar.gz", "code.tar.gz"),
            ("code.tar-2.gz", "code.tar.gz"),
            ("é-3f0c1a52-9b7e-4d21-8a66-0c5e7d91b234.py", "é.py"),
        ] {
            assert_eq!(without_suffix(exported).as_deref(), Some(plain));
        }
        for file in [
            "bot-2024.py",
            "1-in.json",
            "-1.py",
            "hw-01.py",
            "lib-1.2.jar",
        ] {
            assert_eq!(without_suffix(file), None);
        }
    }
}
