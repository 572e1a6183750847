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
pub enum Layout {
    Plain,
    Canvas,
    Moodle,
    Gradescope,
    Blackboard,
    Brightspace,
}

/// Returns whose attempt an entry of an export is part of, if its name fits the system's pattern.
type Owner = fn(&str) -> Option<String>;

/// The systems that are told by their names. Of two that fit as many, the later is meant: its
/// pattern is the less likely to be met by chance.
const NAMED: [(Layout, Owner); 4] = [
    (Layout::Canvas, canvas::owner),
    (Layout::Moodle, moodle::owner),
    (Layout::Blackboard, blackboard::owner),
    (Layout::Brightspace, brightspace::owner),
];

/// The entries of an export, sorted into hand-ins.
pub struct Sorted {
    pub layout: Layout,
    pub hand_ins: Vec<HandIn>,
    /// The assignment's title, if the export has it.
    pub title: Option<String>,
}

impl Layout {
    pub fn is_moodle(self) -> bool {
        self == Layout::Moodle
    }
}

/// Returns the system whose pattern the most names fit. Every name of an export fits its own
/// system's, whatever a student called a file, so no student can tip the count.
pub fn layout_of(entries: &[ExportEntry]) -> Layout {
    if entries.iter().any(|(name, _)| name == gradescope::METADATA) {
        return Layout::Gradescope;
    }
    let fitting = |(layout, owner): (Layout, Owner)| {
        let fit = entries.iter().filter(|(name, _)| owner(name).is_some());
        let count = if layout == Layout::Canvas {
            // Anyone might write a name such as Canvas's, so most must have one.
            let files = fit.filter(|(_, path)| !path.is_dir()).count();
            if 2 * files > entries.len() { files } else { 0 }
        } else {
            fit.count()
        };
        (count > 0).then_some((layout, count))
    };
    let best = NAMED
        .into_iter()
        .filter_map(fitting)
        .max_by_key(|&(_, count)| count);
    best.map_or(Layout::Plain, |(layout, _)| layout)
}

/// Returns whose work a file of an export's archive is, as far as its path can tell.
pub fn owner_of(path: &std::path::Path) -> String {
    let top = path.iter().next().unwrap_or_default().to_string_lossy();
    let mut owners = NAMED.iter().rev().filter_map(|(_, owner)| owner(&top));
    owners.next().unwrap_or_else(|| top.to_string())
}

/// Whether a system gives a folder of this name to one student.
pub fn is_a_students_folder(name: &str) -> bool {
    moodle::owner(name).is_some() || brightspace::owner(name).is_some()
}

/// Sorts the entries at the top of an export. One that does not fit the system's pattern is a
/// plain hand-in, so that staff can add one by hand.
pub fn sort(
    mut entries: Vec<ExportEntry>,
    asked: &str,
    gradebook: Option<&Gradebook>,
) -> Result<Sorted> {
    let layout = layout_of(&entries);
    let mut title = None;
    let mut hand_ins = match layout {
        Layout::Plain => Vec::new(),
        Layout::Canvas => canvas::take(&mut entries, asked, gradebook),
        Layout::Moodle => moodle::take(&mut entries, gradebook),
        Layout::Gradescope => gradescope::take(&mut entries)?,
        Layout::Brightspace => brightspace::take(&mut entries),
        Layout::Blackboard => {
            title = blackboard::title(&entries);
            blackboard::take(&mut entries, title.as_deref())
        }
    };
    // Of `ash/` and `ash.zip`, the folder comes first, and so keeps the id.
    for (name, path) in entries {
        let mut hand_in = HandIn::plain(&name, path);
        if layout.is_moodle() && uploads::is_number(hand_in.id()) {
            hand_in.students[0].moodle_prefix = Some(moodle_prefix("Participant", hand_in.id()));
        }
        hand_ins.push(hand_in);
    }
    separate_namesakes(&mut hand_ins);
    hand_ins.sort_by(HandIn::order);
    Ok(Sorted {
        layout,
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
