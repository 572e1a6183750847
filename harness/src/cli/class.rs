//! `xadmin class`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::args::{Exit, HostingArgs, SheetOutput};
use crate::class::{Class, Columns, Gradebook, HandIn, ReadingHints};
use crate::error::{Blame, Checked, Error, Result};
use crate::process::os;
use crate::report::{self, Align, Grid};
use crate::source::Recipe;
use crate::{save, text};

const HEADINGS: [&str; 7] = ["id", "name", "group", "time", "late", "files", "note"];
/// A table names this many files of a hand-in, and counts the rest.
const SHOWN_FILES: usize = 4;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A folder or zip: your own, or from Canvas, Moodle, Gradescope, Blackboard or Brightspace
    export: PathBuf,
    /// Write a clean folder for each hand-in into this new or empty folder
    #[arg(long, value_name = "DIR")]
    unpack: Option<PathBuf>,
    /// The site's gradebook. Moodle's worksheet says who is in each group, and who was late
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The heading of the gradebook's ids [default: the system's own]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    id_column: Option<String>,
    #[command(flatten)]
    output: SheetOutput,
}

/// A hand-in, with what came of opening it.
struct Opened<'a> {
    hand_in: &'a HandIn,
    files: Vec<String>,
    notes: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let loader = HostingArgs::default().game_loader()?;
    let columns = Columns {
        id: args.id_column.as_deref(),
        mark: None,
    };
    let gradebook = args.gradebook.as_ref();
    let gradebook = gradebook
        .map(|path| Gradebook::read(path, columns))
        .transpose()?;
    let own: Vec<_> = args.gradebook.iter().chain(&args.unpack).cloned().collect();
    let context = ReadingHints {
        except: &own,
        asked: "",
        gradebook: gradebook.as_ref(),
    };
    let class = Class::read(loader.workspace(), &args.export, context)?;
    if let Some(folder) = &args.unpack {
        make_empty_folder(folder)?;
    }

    let mut all = Vec::new();
    for hand_in in &class.hand_ins {
        let mut notes: Vec<_> = hand_in.held.iter().chain(&hand_in.notes).cloned().collect();
        let mut files = Vec::new();
        match Checked::of(
            hand_in
                .source()
                .and_then(|source| loader.open(&source, &Recipe::default())),
        )? {
            Checked::Sound(copy) => {
                files = files_in(copy.folder());
                if let Some(folder) = &args.unpack {
                    copy_folder(copy.folder(), &folder.join(folder_name(hand_in.id())))?;
                }
            }
            Checked::Unfit(why) => notes.push(why),
        }
        all.push(Opened {
            hand_in,
            files,
            notes,
        });
    }

    let system = format!("{:?}", class.system).to_lowercase();
    let hand_ins: Vec<_> = all.iter().map(Opened::json).collect();
    let result = json!({"system": system, "hand_ins": hand_ins});
    args.output
        .print(&result, |_| table(&all), || sheet(&all))?;
    let hand_ins = text::count(all.len(), "hand-in");
    let students = text::count(class.students().count(), "student");
    let mut summary = format!("{:?} class: {hand_ins}, from {students}", class.system);
    if let Some(folder) = &args.unpack {
        summary += &format!(", unpacked into {}", folder.display());
    }
    report::tell(&summary);
    Ok(Exit::Done)
}

impl Opened<'_> {
    fn json(&self) -> Value {
        let students = self.hand_in.students.iter();
        let students = students.map(|student| json!({"id": student.id, "name": student.name}));
        json!({
            "students": students.collect::<Vec<_>>(),
            "group": self.hand_in.group,
            "time": self.hand_in.time.map(|time| time.to_string()),
            "late": self.hand_in.lateness(None).is_late(),
            "files": self.files,
            "notes": self.notes,
        })
    }

    /// Returns a row for each of its students, which names at most `most_files` files.
    fn rows(&self, most_files: usize) -> impl Iterator<Item = [String; 7]> {
        let (shown, rest) = self.files.split_at(self.files.len().min(most_files));
        let mut files = shown.join(", ");
        if !rest.is_empty() {
            files += &format!(" and {} more", rest.len());
        }
        let hand_in = self.hand_in;
        hand_in.students.iter().map(move |student| {
            [
                student.id.clone(),
                student.name.clone(),
                hand_in.group.clone().unwrap_or_default(),
                hand_in
                    .time
                    .map(|time| time.to_string())
                    .unwrap_or_default(),
                hand_in.lateness(None).word().to_owned(),
                files.clone(),
                self.notes.join(" | "),
            ]
        })
    }
}

fn table(all: &[Opened]) -> String {
    let mut grid = Grid::new(HEADINGS.map(|heading| (heading, Align::Left)));
    for row in all.iter().flat_map(|opened| opened.rows(SHOWN_FILES)) {
        grid.row(row);
    }
    grid.render()
}

fn sheet(all: &[Opened]) -> Result<String> {
    let rows = all.iter().flat_map(|opened| opened.rows(usize::MAX));
    let rows = rows.map(|row| row.map(|cell| text::printable(&cell)));
    report::spreadsheet([HEADINGS.map(str::to_owned)].into_iter().chain(rows))
}

fn files_in(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    let name = |path: &Path| {
        let within = path.strip_prefix(folder).unwrap_or(path);
        text::name_of(within.as_os_str().as_encoded_bytes())
    };
    files.map(|file| name(file.path())).collect()
}

/// Refuses a folder that holds anything, so that nobody's notes are written over.
fn make_empty_folder(folder: &Path) -> Result<()> {
    let doing = format!("cannot unpack into {}", folder.display());
    fs::create_dir_all(folder).blame_input(&doing)?;
    if folder.read_dir().blame_input(&doing)?.next().is_some() {
        return Err(Error::input(format!("{doing}: it is not empty")));
    }
    Ok(())
}

/// Returns the id, unless no folder can be called so or it would be hidden.
fn folder_name(id: &str) -> String {
    let file = save::file_name(id, "");
    let name = file.strip_suffix('.').unwrap_or(&file);
    if name.is_empty() || name.starts_with('.') {
        format!("_{name}")
    } else {
        name.to_owned()
    }
}

/// Copies a snapshot, whose links all stay inside it.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry.blame_machine(format_args!("cannot write {}", to.display()))?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        let copied = if entry.file_type().is_dir() {
            fs::create_dir(&target)
        } else if entry.file_type().is_symlink() {
            fs::read_link(entry.path()).and_then(|link| os::symlink(&link, &target))
        } else {
            fs::copy(entry.path(), &target).map(drop)
        };
        copied.blame_machine(format_args!("cannot write {}", target.display()))?;
    }
    Ok(())
}
