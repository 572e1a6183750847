//! Moodle: `Name_NUMBER_assignsubmission_PLUGIN`, as a folder or before `_FILE`.
//!
//! The number is a participant's, except that from Moodle 4.1 a group's name has the group's own.
//! Before that each member had a copy, as `Group-Full Name_participant`. Only the grading
//! worksheet says who is in a group, and who was late.

use std::collections::{BTreeMap, HashMap};

use jiff::SignedDuration;

use super::uploads::{self, ExportEntry, SentFile, is_number};
use crate::class::gradebook::{Gradebook, SheetRow};
use crate::class::groups;
use crate::class::hand_in::HandIn;
use crate::class::student::{Lookup, Student, name_words};
use crate::class::time::{Lateness, Time};
use crate::class::work_digest::work_digest;

/// The heading of the worksheet's groups, in some of Moodle's languages.
const GROUP_HEADINGS: [&str; 8] = [
    "Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grupa",
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    name: String,
    /// Those who are in no group hand in as the default group, which has no number.
    number: Option<String>,
}

/// The grading worksheet.
struct Worksheet<'a> {
    gradebook: &'a Gradebook,
    participants: HashMap<&'a str, &'a SheetRow>,
    /// The members of each group, by its name as the export writes it.
    groups: HashMap<String, Vec<(&'a str, &'a SheetRow)>>,
    group_column: Option<usize>,
}

/// Returns whose hand-in an entry is part of.
pub fn owner(entry: &str) -> Option<String> {
    let (label, _) = read(entry)?;
    Some(label.prefix().unwrap_or(label.name))
}

/// Returns how the name of a participant's file must begin for Moodle to take it back.
pub fn prefix(name: &str, number: &str) -> String {
    format!(
        "{}_{number}",
        as_exported(name).trim_start_matches(['.', '~'])
    )
}

/// Takes the entries that fit the pattern, and returns their hand-ins.
pub fn take(entries: &mut Vec<ExportEntry>, gradebook: Option<&Gradebook>) -> Vec<HandIn> {
    let worksheet = gradebook.map(Worksheet::new);
    let mut hand_ins = Vec::new();
    for (label, mut uploads) in uploads::take(entries, read) {
        // The folder of files counts, and not that of typed text or comments.
        let is_of_files = |upload: &SentFile| {
            let name = upload.path.file_name().unwrap_or_default();
            name.to_string_lossy().contains("_assignsubmission_file")
        };
        uploads.sort_by_key(|upload| !is_of_files(upload));
        let mut student = Student::new(label.number.as_ref().unwrap_or(&label.name), &label.name);
        student.moodle_prefix = label.prefix();
        let mut hand_in = uploads::hand_in(vec![student], uploads);
        if let Some(worksheet) = &worksheet {
            worksheet.identify(&mut hand_in, &label);
        }
        hand_ins.push(hand_in);
    }
    if worksheet.is_none_or(|worksheet| worksheet.group_column.is_none()) {
        find_groups_by_copies(&mut hand_ins);
    }
    let mut by_group = BTreeMap::<_, Vec<_>>::new();
    for copy in hand_ins.extract_if(.., |hand_in| hand_in.group.is_some()) {
        let group = copy.group.clone().unwrap_or_default();
        by_group.entry(group).or_default().push(copy);
    }
    for (group, copies) in by_group {
        hand_ins.extend(groups::merge(&group, copies));
    }
    // A number that the worksheet does not bear out must not take the id from one that it does.
    hand_ins.sort_by_key(|hand_in| hand_in.students[0].lookup != Lookup::ById);
    hand_ins
}

fn read(entry: &str) -> Option<(Label, String)> {
    let (who, rest) = entry.split_once("_assignsubmission_")?;
    let (name, number) = match who.rsplit_once('_') {
        Some((name, number)) if is_number(number) => (name, Some(number.to_owned())),
        Some(_) => return None,
        None => (who, None),
    };
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    let name = name.to_owned();
    Some((Label { name, number }, file.to_owned()))
}

impl Label {
    fn prefix(&self) -> Option<String> {
        Some(prefix(&self.name, self.number.as_ref()?))
    }
}

/// Returns a name as Moodle writes it into the name of a file.
fn as_exported(name: &str) -> String {
    let name = name
        .replace("&amp;", "&")
        .replace("amp;", "")
        .replace('_', " ");
    let name = name.replace(
        |letter: char| letter.is_control() || "&<>\"`|':\\/*?".contains(letter),
        "",
    );
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds an older Moodle's groups with no worksheet. There every name is `Group-Full Name`, and
/// the members of one group have the same files.
fn find_groups_by_copies(hand_ins: &mut [HandIn]) {
    if !hand_ins
        .iter()
        .all(|hand_in| hand_in.students[0].name.contains('-'))
    {
        return;
    }
    let mut alike = HashMap::<_, Vec<_>>::new();
    for hand_in in hand_ins {
        if let Some(work) = work_digest(&hand_in.files.list()) {
            alike.entry(work).or_default().push(hand_in);
        }
    }
    for mut copies in alike.into_values() {
        let names: Vec<_> = copies
            .iter()
            .map(|copy| copy.students[0].name.clone())
            .collect();
        // A hyphen may be in the group's name or in a member's, so try the last one of each.
        let starts = names
            .iter()
            .filter_map(|name| Some(&name[..=name.rfind('-')?]));
        let is_shared =
            |start: &&str| names.iter().filter(|name| name.starts_with(start)).count() > 1;
        let starts: Vec<_> = starts.filter(is_shared).collect();
        for (copy, name) in copies.iter_mut().zip(&names) {
            let own = starts.iter().filter(|start| name.starts_with(**start));
            if let Some(start) = own.min_by_key(|start| start.len()) {
                copy.group = Some(start.trim_end_matches('-').to_owned());
                copy.students[0].name = name[start.len()..].to_owned();
            }
        }
    }
}

impl<'a> Worksheet<'a> {
    fn new(gradebook: &'a Gradebook) -> Worksheet<'a> {
        let table = gradebook.table();
        let group_column = GROUP_HEADINGS
            .iter()
            .find_map(|heading| table.column(heading));
        let mut participants = HashMap::new();
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (number, row) in gradebook.own_ids(true) {
            let is_new = participants.insert(number, row).is_none();
            if let Some(column) = group_column.filter(|_| is_new) {
                let group = as_exported(row.cell(column));
                groups.entry(group).or_default().push((number, row));
            }
        }
        groups.remove("");
        Worksheet {
            gradebook,
            participants,
            groups,
            group_column,
        }
    }

    /// Says whose a hand-in is. Its number is taken for a participant's only if that row bears
    /// out its name, since a group's number is often some other student's too.
    fn identify(&self, hand_in: &mut HandIn, label: &Label) {
        let name = as_exported(&label.name);
        if let Some(members) = self.groups.get(&name) {
            return self.identify_group(hand_in, label, members);
        }
        let number = label.number.as_deref().unwrap_or_default();
        let row = self.participants.get(number).copied();
        let group = row.map_or("", |row| self.group_of(row));
        let is_a_copy = !group.is_empty() && name.starts_with(&format!("{}-", as_exported(group)));
        let Some(row) = row.filter(|row| is_a_copy || self.bears_out(row, &label.name)) else {
            hand_in.students[0].lookup = Lookup::ByName;
            return;
        };
        if is_a_copy {
            hand_in.group = Some(group.to_owned());
            let own = self.gradebook.name(row);
            hand_in.students[0].name = own.unwrap_or(label.name.clone());
        }
        self.add_time(hand_in, row);
    }

    fn identify_group(&self, hand_in: &mut HandIn, label: &Label, members: &[(&str, &SheetRow)]) {
        let (_, first) = members[0];
        let group = self.group_of(first);
        if let Some((_, other)) = members.iter().find(|(_, row)| self.group_of(row) != group) {
            hand_in.students[0].lookup = Lookup::Never;
            hand_in.held = Some(format!(
                "the export writes the groups {group:?} and {:?} alike; rename one in Moodle",
                self.group_of(other)
            ));
            return;
        }
        let member = |&(number, row): &(&str, &SheetRow)| {
            let name = self.gradebook.name(row);
            Student {
                moodle_prefix: label.prefix(),
                ..Student::new(number, name.as_deref().unwrap_or(group))
            }
        };
        hand_in.students = members.iter().map(member).collect();
        hand_in.group = Some(group.to_owned());
        // One member's extension is the whole group's.
        let mut rows = members.iter().map(|&(_, row)| row);
        let extended = rows.find(|row| self.has_extension_granted(row));
        self.add_time(hand_in, extended.unwrap_or(first));
    }

    fn group_of(&self, row: &'a SheetRow) -> &'a str {
        self.group_column.map_or("", |column| row.cell(column))
    }

    /// Whether a row could be that of the student with this name.
    fn bears_out(&self, row: &SheetRow, name: &str) -> bool {
        let Some(listed) = self.gradebook.name(row) else {
            // Anonymous marking has no names, and calls everyone what the first column does.
            return self.group_column.is_none() || row.cell(0).starts_with(name);
        };
        let listed = name_words(&listed);
        let own = name_words(name);
        // A letter outside ASCII may be lost in a sheet, or spelt otherwise in a file's name.
        let is_among = |words: &[String], others: &[String]| {
            let mut plain = words.iter().filter(|word| word.is_ascii());
            plain.all(|word| others.contains(word))
        };
        let is_comparable = |words: &[String]| words.iter().any(|word| word.is_ascii());
        row.cell(0).starts_with(name)
            || listed == own
            || is_comparable(&own) && is_among(&own, &listed)
            || is_comparable(&listed) && is_among(&listed, &own)
    }

    fn add_time(&self, hand_in: &mut HandIn, row: &SheetRow) {
        let table = self.gradebook.table();
        let cell = |heading| table.column(heading).map_or("", |column| row.cell(column));
        let status = cell("Status");
        hand_in.late = lateness(status);
        hand_in.time = Time::from_words(cell("Last modified (submission)"));
        hand_in.has_own_deadline = self.has_extension_granted(row);
    }

    fn has_extension_granted(&self, row: &SheetRow) -> bool {
        let status = self.gradebook.table().column("Status");
        status.is_some_and(|column| row.cell(column).contains("Extension granted"))
    }
}

/// Reads a status such as `Submitted for grading - 2 days 3 hours late - Graded`.
fn lateness(status: &str) -> Lateness {
    let Some((before, _)) = status.split_once(" late") else {
        let is_understood = status.starts_with("Submitted") || status.starts_with("Draft");
        return if is_understood {
            Lateness::OnTime
        } else {
            Lateness::Unknown
        };
    };
    let words: Vec<_> = before.split_whitespace().collect();
    let seconds = |pair: &[&str]| {
        let unit = match pair[1].trim_end_matches('s') {
            "sec" => 1,
            "min" => 60,
            "hour" => 3600,
            "day" => 86_400,
            "year" => 365 * 86_400,
            _ => return None,
        };
        let count = pair[0].trim_start_matches(|letter: char| !letter.is_ascii_digit());
        Some(unit * i64::from(count.parse::<u16>().ok()?))
    };
    let total: i64 = words.rchunks_exact(2).map_while(seconds).sum();
    Lateness::Late((total > 0).then(|| SignedDuration::from_secs(total)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read() {
        for (entry, expected) in [
            ("Zoë O_Ak_7_assignsubmission_file", "Zoë O Ak_7|"),
            ("Ash_7_assignsubmission_file_", "Ash_7|"),
            ("Ash_7_assignsubmission_file_a_b.py", "Ash_7|a_b.py"),
            ("Default group_assignsubmission_file", "Default group|"),
        ] {
            let (_, file) = read(entry).unwrap();
            assert_eq!(format!("{}|{file}", owner(entry).unwrap()), expected);
        }
        assert_eq!(owner("ash_oak_assignsubmission_file"), None);
    }

    #[test]
    fn a_status_says_how_late() {
        let late = |seconds| Lateness::Late(Some(SignedDuration::from_secs(seconds)));
        for (status, expected) in [
            (
                "Submitted for grading - 2 days 3 hours late - Graded",
                late(183_600),
            ),
            ("Submitted for grading1 min 5 secs late", late(65)),
            ("Submitted for grading - very late", Lateness::Late(None)),
            ("Submitted for grading -  - ", Lateness::OnTime),
            ("Zur Bewertung abgegeben", Lateness::Unknown),
        ] {
            assert_eq!(lateness(status), expected);
        }
    }
}
