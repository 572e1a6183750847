//! Tells which system wrote an export, and sorts its files into hand-ins. Each system has a file.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod uploads;

use std::collections::HashMap;

use super::gradebook::Gradebook;
use super::hand_in::HandIn;
use super::student::Lookup;
use crate::error::Result;
pub use moodle::prefix as moodle_prefix;
use uploads::ExportEntry;

/// The system that wrote an export. A folder with one entry for each student is plain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Plain,
    Canvas,
    Moodle,
    Gradescope,
    Blackboard,
    Brightspace,
}

/// How to tell one system's export by its names.
struct Pattern {
    system: System,
    /// Returns whose attempt an entry is part of, if its name fits.
    owner: fn(&str) -> Option<String>,
    /// Whether an entry may be a folder of one student's files.
    has_folders: bool,
    /// Whether anyone might write such a name by chance, so that most entries must have one.
    needs_majority: bool,
}

/// The systems that are told by their names. Of two that fit as many, the later is meant: its
/// pattern is the less likely to be met by chance.
const PATTERNS: [Pattern; 4] = [
    Pattern {
        system: System::Canvas,
        owner: canvas::owner,
        has_folders: false,
        needs_majority: true,
    },
    Pattern {
        system: System::Moodle,
        owner: moodle::owner,
        has_folders: true,
        needs_majority: false,
    },
    Pattern {
        system: System::Blackboard,
        owner: blackboard::owner,
        has_folders: false,
        needs_majority: false,
    },
    Pattern {
        system: System::Brightspace,
        owner: brightspace::owner,
        has_folders: true,
        needs_majority: false,
    },
];

impl Pattern {
    /// Returns how many of the entries speak for this system.
    fn support(&self, entries: &[ExportEntry]) -> usize {
        let fitting = entries
            .iter()
            .filter(|(name, _)| (self.owner)(name).is_some());
        if !self.needs_majority {
            return fitting.count();
        }
        let count = fitting
            .filter(|(_, path)| self.has_folders || !path.is_dir())
            .count();
        if 2 * count > entries.len() { count } else { 0 }
    }
}

/// The entries of an export, sorted into hand-ins.
pub struct Sorted {
    pub system: System,
    pub hand_ins: Vec<HandIn>,
    /// The assignment's title, if the export has it.
    pub title: Option<String>,
}

impl System {
    pub fn is_moodle(self) -> bool {
        self == System::Moodle
    }

    /// Whether the class came from a course site, which knows who was late.
    pub fn is_course_site(self) -> bool {
        self != System::Plain
    }
}

/// Returns the system whose pattern the most names fit. Every name of an export fits its own
/// system's, whatever a student called a file, so no student can tip the count.
pub fn system_of(entries: &[ExportEntry]) -> System {
    if entries.iter().any(|(name, _)| name == gradescope::METADATA) {
        return System::Gradescope;
    }
    let counts = PATTERNS
        .iter()
        .map(|pattern| (pattern.system, pattern.support(entries)));
    match counts.max_by_key(|&(_, count)| count) {
        Some((system, 1..)) => system,
        _ => System::Plain,
    }
}

/// Returns whose work a file of an export's archive is, as far as its path can tell.
pub fn owner_of(path: &std::path::Path) -> String {
    let top = path.iter().next().unwrap_or_default().to_string_lossy();
    let mut owners = PATTERNS
        .iter()
        .rev()
        .filter_map(|pattern| (pattern.owner)(&top));
    owners.next().unwrap_or_else(|| top.to_string())
}

/// Whether a system gives a folder of this name to one student.
pub fn is_a_students_folder(name: &str) -> bool {
    PATTERNS
        .iter()
        .any(|pattern| pattern.has_folders && (pattern.owner)(name).is_some())
}

/// Sorts the entries at the top of an export. One that does not fit the system's pattern is a
/// plain hand-in, so that staff can add one by hand.
pub fn sort(
    mut entries: Vec<ExportEntry>,
    asked: &str,
    gradebook: Option<&Gradebook>,
) -> Result<Sorted> {
    let system = system_of(&entries);
    let mut title = None;
    let mut hand_ins = match system {
        System::Plain => Vec::new(),
        System::Canvas => canvas::take(&mut entries, asked, gradebook),
        System::Moodle => moodle::take(&mut entries, gradebook),
        System::Gradescope => gradescope::take(&mut entries)?,
        System::Brightspace => brightspace::take(&mut entries),
        System::Blackboard => {
            title = blackboard::title(&entries);
            blackboard::take(&mut entries, title.as_deref())
        }
    };
    // The first of a name keeps the id. That is `ash/` before `ash.zip`, and either before `ash.pdf`.
    let plain = entries
        .into_iter()
        .map(|(name, path)| HandIn::plain(&name, path));
    let mut plain: Vec<HandIn> = plain.collect();
    plain.sort_by_cached_key(|hand_in| !hand_in.files.has_code());
    for mut hand_in in plain {
        if system.is_moodle() && uploads::is_number(hand_in.id()) {
            hand_in.students[0].moodle_prefix = Some(moodle_prefix("Participant", hand_in.id()));
        }
        hand_ins.push(hand_in);
    }
    separate_namesakes(&mut hand_ins);
    hand_ins.sort_by(HandIn::order);
    Ok(Sorted {
        system,
        hand_ins,
        title,
    })
}

/// Gives each id to its first hand-in alone, so that no mark or page replaces another.
fn separate_namesakes(hand_ins: &mut [HandIn]) {
    let mut owners = HashMap::new();
    for index in 0..hand_ins.len() {
        for member in 0..hand_ins[index].students.len() {
            let id = hand_ins[index].students[member].id.clone();
            let Some(&owner) = owners.get(&id) else {
                owners.insert(id, index);
                continue;
            };
            let mut spare_ids = (2..).map(|count| format!("{id} ({count})"));
            let spare = spare_ids.find(|spare| !owners.contains_key(spare));
            let spare = spare.unwrap_or_default();
            let note = format!("{id} has more than one hand-in; see also the row {spare:?}");
            hand_ins[owner].notes.push(note);
            hand_ins[index]
                .notes
                .push(format!("another hand-in of {id}"));
            let namesake = &mut hand_ins[index].students[member];
            namesake.id = spare.clone();
            // A number that is only the export's own may equal another student's id by chance.
            if namesake.lookup == Lookup::ById {
                namesake.lookup = Lookup::Never;
                namesake.moodle_prefix = None;
            }
            owners.insert(spare, index);
        }
    }
}
