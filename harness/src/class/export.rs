//! Reads a class from a folder or a zip.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::{entries, entries_with};
use super::gradebook::Gradebook;
use super::groups;
use super::hand_in::HandIn;
use super::student::Student;
use super::systems::{self, System};
use crate::error::{Blame, Error, Result};
use crate::source::{Bounds, Snapshot, Workspace, is_archive};
use crate::{report, text};

/// The folder of hand-ins within a contest's export, and the sheet beside it.
pub const CLASS: &str = "class";
pub const STANDINGS: &str = "standings.csv";
/// The limits on a class's zip. They are wide, so that one large hand-in meets its own limit and
/// not the class's.
const BOUNDS: Bounds = Bounds {
    megabytes: 32_768,
    files: 2_000_000,
};

/// What a command knows that bears on how a class is read.
#[derive(Clone, Copy, Default)]
pub struct ReadingHints<'a> {
    /// What is at these paths is nobody's hand-in.
    pub except: &'a [PathBuf],
    /// Any text that names the files which staff ask for, such as the assignment.
    pub asked: &'a str,
    /// It has the groups and the lateness of a Moodle class.
    pub gradebook: Option<&'a Gradebook>,
}

/// All the hand-ins for one assignment.
pub struct Class {
    pub system: System,
    /// In the natural order of their ids, no two of which are the same.
    pub hand_ins: Vec<HandIn>,
    /// The assignment's title, if the export has it.
    pub(super) title: Option<String>,
    /// The gradebook's name for each id.
    roster: HashMap<String, String>,
    /// Holds the hand-ins, if the class came as a zip.
    _unpacked: Option<Snapshot>,
}

impl Class {
    /// Reads the class in the folder or zip at `path`.
    pub fn read(workspace: &Workspace, path: &Path, context: ReadingHints) -> Result<Class> {
        let unpacked = unpack(workspace, path)?;
        let root = unpacked.as_ref().map_or(path, Snapshot::folder);
        check_is_no_contest(root, path)?;
        let damaged: Vec<_> = unpacked
            .iter()
            .flat_map(Snapshot::damaged)
            .map(|(file, why)| (root.join(file), why.as_str()))
            .collect();
        // Unpacking passes over a folder that stands alone, even the only student's.
        let wrapper = unpacked.as_ref().and_then(|zip| zip.wrapper()?.to_str());
        let mut found = match wrapper.filter(|name| systems::is_a_students_folder(name)) {
            Some(name) => vec![(name.to_owned(), root.to_owned())],
            None => entries_with(&top_of(root)?, damaged.iter().map(|(file, _)| &**file))?,
        };
        let except: Vec<_> = context
            .except
            .iter()
            .flat_map(|own| own.canonicalize())
            .collect();
        found.retain(|(_, path)| !path.canonicalize().is_ok_and(|real| except.contains(&real)));

        let mut sorted = systems::sort(found, context.asked, context.gradebook)?;
        if sorted.hand_ins.is_empty() {
            let shown = path.display();
            return Err(Error::input(format!("there are no hand-ins in {shown}")));
        }
        charge_losses(&mut sorted.hand_ins, &damaged);
        let roster = context
            .gradebook
            .map(|gradebook| gradebook.names_by_id(sorted.system.is_moodle()));
        Ok(Class {
            system: sorted.system,
            hand_ins: sorted.hand_ins,
            title: sorted.title,
            roster: roster.unwrap_or_default(),
            _unpacked: unpacked,
        })
    }

    /// Returns a class of the one hand-in that is this file, folder or zip.
    pub fn of_one(path: &Path) -> Result<Class> {
        let real = path.canonicalize();
        let real = real.blame_input(format_args!("cannot read {}", path.display()))?;
        let name = path.file_name().or(real.file_name());
        let name = name.map_or("hand-in".into(), |name| name.to_string_lossy());
        Ok(Class {
            system: System::Plain,
            hand_ins: vec![HandIn::plain(&name, path.to_owned())],
            title: None,
            roster: HashMap::new(),
            _unpacked: None,
        })
    }

    /// Makes these students share one hand-in, and adds those who have none of their own.
    /// It returns false, and changes nothing, if none of them has a hand-in.
    pub fn join(&mut self, group: &str, ids: &[&str]) -> bool {
        let is_theirs = |hand_in: &mut HandIn| ids.iter().any(|id| hand_in.is_by(id));
        let theirs = self.hand_ins.extract_if(.., is_theirs).collect();
        let Some(mut shared) = groups::merge(group, theirs) else {
            return false;
        };
        for id in ids {
            if !shared.is_by(id) {
                let name = self.roster.get(*id).map_or(*id, String::as_str);
                let mut partner = Student::new(id, name);
                if self.system.is_moodle() {
                    partner.moodle_prefix = Some(systems::moodle_prefix(name, id));
                }
                shared.students.push(partner);
            }
        }
        self.hand_ins.push(shared);
        self.hand_ins.sort_by(HandIn::order);
        true
    }

    /// Whether the folder of a plain class has a file at this path, which suggests that it is one
    /// hand-in and not a class.
    pub fn has_file(&self, written: &str) -> bool {
        let mut paths = self.hand_ins.iter().filter_map(HandIn::path);
        let top = paths.find_map(Path::parent);
        self.system == System::Plain && top.is_some_and(|top| top.join(written).is_file())
    }

    /// Returns each student with the index of their hand-in, in the natural order of their ids.
    pub fn students(&self) -> impl Iterator<Item = (usize, &Student)> {
        let mut all = Vec::new();
        for (index, hand_in) in self.hand_ins.iter().enumerate() {
            all.extend(hand_in.students.iter().map(|student| (index, student)));
        }
        all.sort_by(|(_, one), (_, other)| one.order(other));
        all.into_iter()
    }

    /// Returns what to call each hand-in in a table. No two are alike, and none is `taken`.
    pub fn names<'a>(&self, taken: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut taken: HashSet<String> = taken.into_iter().map(str::to_owned).collect();
        let usual_name = |hand_in: &HandIn| match self.system {
            System::Plain => hand_in.id().to_owned(),
            _ => hand_in.name(),
        };
        let usual: Vec<_> = self.hand_ins.iter().map(usual_name).collect();
        let distinct = |(hand_in, name): (&HandIn, &String)| {
            let mut chosen = name.clone();
            let is_shared = usual.iter().filter(|&other| other == name).count() > 1;
            if is_shared {
                chosen = format!("{chosen} ({})", hand_in.id());
            }
            while !taken.insert(chosen.clone()) {
                chosen = format!("{chosen} ({})", hand_in.id());
            }
            chosen
        };
        self.hand_ins.iter().zip(&usual).map(distinct).collect()
    }
}

/// Returns the contents of a zip, or `None` for a folder.
fn unpack(workspace: &Workspace, path: &Path) -> Result<Option<Snapshot>> {
    let shown = path.display();
    let found = path.metadata();
    if found
        .blame_input(format_args!("cannot read {shown}"))?
        .is_dir()
    {
        return Ok(None);
    }
    if !is_archive(path) {
        return Err(Error::input(format!(
            "{shown} is neither a folder of hand-ins nor a zip of them"
        )));
    }
    match Snapshot::take_tolerantly(workspace, path, BOUNDS, &systems::owner_of) {
        Err(Error::Input(why)) => Err(Error::input(format!("cannot read {shown}: {why}"))),
        other => other.map(Some),
    }
}

fn check_is_no_contest(root: &Path, given: &Path) -> Result<()> {
    if !root.join(CLASS).is_dir() || !root.join(STANDINGS).is_file() {
        return Ok(());
    }
    let advice = if given.is_dir() {
        format!("give {}", given.join(CLASS).display())
    } else {
        format!("unpack it, and give its folder {CLASS}")
    };
    Err(Error::input(format!(
        "{} is a contest's whole export; for its hand-ins, {advice}",
        given.display()
    )))
}

/// Returns the folder that holds the hand-ins. An export may have been unpacked into a folder of
/// its own, and Gradescope's always has one.
fn top_of(root: &Path) -> Result<PathBuf> {
    if let [(name, only)] = &entries(root)?[..]
        && only.is_dir()
        && !systems::is_a_students_folder(name)
        && systems::system_of(&entries(only)?) != System::Plain
    {
        return Ok(only.clone());
    }
    Ok(root.to_owned())
}

/// Takes each file that could not be unpacked out of its own hand-in.
fn charge_losses(hand_ins: &mut [HandIn], damaged: &[(PathBuf, &str)]) {
    let mut owners = HashMap::new();
    for (index, hand_in) in hand_ins.iter().enumerate() {
        owners.extend(hand_in.sources.iter().map(|own| (own.clone(), index)));
    }
    let mut losses = HashMap::<_, Vec<_>>::new();
    for (file, why) in damaged {
        let owner = file.ancestors().find_map(|path| owners.get(path).copied());
        losses.entry(owner).or_default().push((file, why));
    }
    for (owner, lost) in losses {
        let (file, why) = lost[0];
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut what = text::clip(&name, 200);
        if lost.len() > 1 {
            what += &format!(" and {} more", lost.len() - 1);
        }
        let note = format!("{what} could not be unpacked from the class's zip ({why})");
        match owner {
            Some(index) => hand_ins[index].lose_absent_files(note),
            None => report::note(&note),
        }
    }
}
