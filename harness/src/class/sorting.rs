//! Sorts the files of an export into hand-ins.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::gradescope::{self, METADATA};
use super::hand_in::Files;
use super::layout::{self, Label};
use super::{HandIn, Layout, Student, has_extension};
use crate::error::Result;

type Entries = Vec<(String, PathBuf)>;

/// Whatever does not fit the layout is a plain hand-in, so that staff can add one by hand.
pub fn into_hand_ins(mut entries: Entries) -> Result<(Layout, Vec<HandIn>)> {
    let is_moodle = entries
        .iter()
        .any(|(name, _)| layout::moodle(name).is_some());
    // Anyone might write a name such as Canvas's, so most must have one.
    let like_canvas = entries
        .iter()
        .filter(|(name, path)| layout::canvas(name).is_some() && !path.is_dir());
    let is_canvas = 2 * like_canvas.count() > entries.len();
    let metadata = entries.iter().position(|(name, _)| name == METADATA);
    let (layout, mut hand_ins) = if let Some(at) = metadata {
        let (_, metadata) = entries.remove(at);
        (Layout::Gradescope, listed(&metadata, &mut entries)?)
    } else if is_moodle {
        (Layout::Moodle, labelled(layout::moodle, &mut entries))
    } else if is_canvas {
        (Layout::Canvas, labelled(layout::canvas, &mut entries))
    } else {
        (Layout::Plain, Vec::new())
    };
    // Of `ash/` and `ash.zip`, the folder comes first, and so keeps the id.
    hand_ins.extend(
        entries
            .into_iter()
            .map(|(name, path)| HandIn::plain(&name, path)),
    );
    part_namesakes(&mut hand_ins);
    hand_ins.sort_by(|one, other| one.students[0].order(&other.students[0]));
    Ok((layout, hand_ins))
}

/// Takes the submissions that Gradescope lists out of `entries`, the latest first.
fn listed(metadata: &Path, entries: &mut Entries) -> Result<Vec<HandIn>> {
    let mut submissions = Vec::from_iter(gradescope::submitters(metadata)?);
    submissions.retain(|(_, students)| !students.is_empty());
    submissions.sort_by(|one, other| natord::compare(&other.0, &one.0));
    let hand_in = |(folder, students): (String, Vec<Student>)| {
        // A submission that is one PDF is `submission_N.pdf`.
        let is_it = |(name, _): &(String, _)| name.split('.').next() == Some(&folder);
        let files = match entries.iter().position(is_it) {
            Some(at) => Files::Whole(entries.remove(at).1),
            None => Files::Loose(Vec::new()),
        };
        HandIn::new(students, files)
    };
    Ok(submissions.into_iter().map(hand_in).collect())
}

/// Takes the entries whose names `read` understands out of `entries`.
fn labelled(read: fn(&str) -> Option<Label>, entries: &mut Entries) -> Vec<HandIn> {
    let mut by_student = BTreeMap::<_, Vec<_>>::new();
    entries.retain(|(name, path)| {
        let file = |label: Label| {
            let files = by_student.entry(label.id.clone()).or_default();
            files.push((label, path.clone()));
        };
        read(name).map(file).is_none()
    });
    by_student.into_values().map(of_one_student).collect()
}

fn of_one_student(mut uploads: Vec<(Label, PathBuf)>) -> HandIn {
    uploads.sort_by_key(|(label, _)| label.upload);
    let (first, mut notes) = (&uploads[0].0, Vec::new());
    let student = Student {
        id: first.id.clone(),
        name: first.name.clone(),
    };
    // Moodle's folder of files sorts before its folder of typed text.
    let files = match uploads.iter().find(|(_, path)| path.is_dir()) {
        Some((_, folder)) => Files::Whole(folder.clone()),
        None => Files::Loose(latest(&uploads, &mut notes)),
    };
    HandIn {
        late: uploads.iter().any(|(label, _)| label.late),
        notes,
        sources: uploads.into_iter().map(|(_, path)| path).collect(),
        ..HandIn::new(vec![student], files)
    }
}

/// The last upload of each file, under the name that the student gave it.
fn latest(uploads: &[(Label, PathBuf)], notes: &mut Vec<String>) -> Vec<(PathBuf, PathBuf)> {
    let mut files = BTreeMap::new();
    for (label, path) in uploads {
        let first = layout::first_name_of(&label.file).filter(|_| label.upload > 0);
        let is_code = has_extension(label.file.as_ref(), "py so zip");
        // `level-2.txt` may be what the student called it, so data is kept under both names.
        if first.is_some() && !is_code {
            files.insert(label.file.clone(), path);
        }
        let name = first.unwrap_or(label.file.clone());
        if files.insert(name.clone(), path).is_some() && is_code {
            notes.push(format!("{name} was sent again, and {} is used", label.file));
        }
    }
    let named = files.into_iter().filter(|(name, _)| !name.is_empty());
    Vec::from_iter(named.map(|(name, path)| (name.into(), path.clone())))
}

/// Gives each id to its first hand-in alone, so that no mark or page replaces another.
fn part_namesakes(hand_ins: &mut [HandIn]) {
    let mut owners = HashMap::new();
    for index in 0..hand_ins.len() {
        for member in 0..hand_ins[index].students.len() {
            let id = hand_ins[index].students[member].id.clone();
            let Some(&owner) = owners.get(&id) else {
                owners.insert(id, index);
                continue;
            };
            let mut others = (2..).map(|count| format!("{id} ({count})"));
            let other = others
                .find(|it| !owners.contains_key(it))
                .unwrap_or_default();
            let note = format!("{id} has more than one hand-in; see also the row {other:?}");
            hand_ins[owner].notes.push(note);
            hand_ins[index]
                .notes
                .push(format!("another hand-in of {id}"));
            hand_ins[index].students[member].id = other.clone();
            owners.insert(other, index);
        }
    }
}
