//! `xadmin mark`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::args::{Exit, Finding, Hosting, Jobs, Plugins, SheetOutput, seconds};
use crate::class::{Class, Columns, Context, Gradebook, Layout, MarkColumn};
use crate::error::{Blame, Error, Result};
use crate::loader::{Loader, Settings};
use crate::mark::{Assignment, Marker, Means, Occasion, Sheet};
use crate::{grade, report, save, text};

const USUAL_OUT: &str = "marks";
const MARKS: &str = "marks.csv";
const GRADEBOOK: &str = "gradebook.csv";
const OLD_GRADEBOOK: &str = "gradebook.outdated.csv";
/// A minute under the time after which Gradescope gives up, and gives no points at all.
const GRADESCOPE_SECONDS: f64 = 540.0;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The assignment file, which lists the parts and their points
    assignment: PathBuf,
    /// The class: a folder or zip, plain or as a course site exports it
    hand_ins: PathBuf,
    /// Where marks, feedback and the cache go [default: marks; nowhere with --one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// HAND_INS is a single hand-in; leagues are left out
    #[arg(long)]
    one: bool,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE", requires = "one")]
    gradescope: Option<PathBuf>,
    /// Stop after this long in all, and fail what is left [default: 540 with --gradescope]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "one")]
    budget: Option<f64>,
    /// Fill in a copy of this sheet from the course site, as gradebook.csv
    #[arg(long, value_name = "FILE", conflicts_with = "one")]
    gradebook: Option<PathBuf>,
    /// The heading of the gradebook's ids [default: the system's own]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    id_column: Option<String>,
    /// The heading of the column to fill in [default: Grade, else the only assignment]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    mark_column: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: SheetOutput,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    hosting: Hosting,
}

pub fn run(args: Args) -> Result<Exit> {
    let start = Instant::now();
    let assignment = args.read_assignment()?;
    let out = (args.out.clone()).or((!args.one).then(|| USUAL_OUT.into()));
    let mut own = vec![args.assignment.clone()];
    own.extend(
        [&out, &args.gradebook, &args.gradescope]
            .into_iter()
            .flatten()
            .cloned(),
    );
    let classmates = Vec::from_iter((!args.one).then(|| args.hand_ins.clone()));
    let settings = &Settings {
        secrets: [own.clone(), classmates].concat(),
        ..args.hosting.settings()?
    };
    let loader = &Loader::new(settings.clone());
    let gradebook = args.read_gradebook()?;
    let context = Context {
        except: &own,
        asked: &text::read_file(&args.assignment)?,
        gradebook: gradebook.as_ref(),
    };
    let (class, occasion) = match (args.one, &args.gradescope) {
        (false, _) => (
            Class::read(loader.workspace(), &args.hand_ins, context)?,
            Occasion::Class,
        ),
        (true, Some(_)) => (Class::of_one(&args.hand_ins)?, Occasion::Autograder),
        (true, None) => (Class::of_one(&args.hand_ins)?, Occasion::OwnCheck),
    };
    let column = gradebook
        .as_ref()
        .map(|gradebook| MarkColumn::find(gradebook, &class));
    let column = column.transpose()?;
    let budget = (args.budget).or(args.gradescope.as_ref().map(|_| GRADESCOPE_SECONDS));
    let means = Means {
        loader,
        settings,
        search: &Finding::from(args.plugins.clone()).explicit_search(assignment.folder())?,
        private: [own, vec![args.hand_ins.clone()]].concat(),
        jobs: args.jobs.count(),
        deadline: budget.map(|it| start + Duration::from_secs_f64(it)),
    };
    let marker = Marker::new(&assignment, &class, occasion, means)?;
    args.prepare(out.as_deref())?;

    let temporary = tempfile::tempdir().blame_machine("cannot make a temporary folder")?;
    let cache = out
        .as_ref()
        .map_or(temporary.path().into(), |it| it.join("cache"));
    let sheet = marker.mark(&class, &cache)?;
    if occasion == Occasion::OwnCheck && sheet.had_nothing_to_run() {
        args.check_is_no_class(loader)?;
    }
    let notes = args.hosting.missing_guards();
    if let Some(out) = &out {
        write_pages(&sheet, &out.join("feedback"), &notes)?;
    }
    if let (Some(out), false) = (&out, args.one) {
        let marks = sheet.csv()?;
        if gradebook.is_none() && !holds(&out.join(MARKS), &marks) {
            set_gradebook_aside(out)?;
        }
        save::write(&out.join(MARKS), &marks)?;
        if let Some(column) = column {
            let filled = column.fill(&sheet.totals(), marker.most_points());
            save::write(&out.join(GRADEBOOK), &filled.bytes)?;
            filled.notes.iter().for_each(|note| report::note(note));
        }
        tell_of_other_pages(&sheet, &out.join("feedback"));
        let all = text::count(class.hand_ins.len(), "hand-in");
        let (played, out) = (sheet.played, out.display());
        report::tell(&format!(
            "marked {all} into {out}; {played} had tests or a gauntlet to run"
        ));
    }
    let alone = sheet.feedback().next().filter(|_| args.one);
    if let (Some(path), Some(feedback)) = (&args.gradescope, &alone) {
        save::write(path, &feedback.gradescope(&notes, start.elapsed()))?;
    }
    let table = |_: &_| alone.map_or_else(|| sheet.table(), |it| it.text());
    args.output.print(&sheet.json(), table, || sheet.csv())?;
    // These come last, where a long table cannot push them out of sight.
    let doubts = [sheet.common_failures(), sheet.unsettled_leagues()].concat();
    doubts.iter().for_each(|it| report::note(it));
    if let Some(out) = &out {
        tell_of_files_in_a_game(&marker, [&args.assignment, &args.hand_ins, out]);
    }
    if !args.one && class.layout == Layout::Plain && sheet.had_nothing_to_run() {
        let path = args.hand_ins.display();
        report::note(&format!(
            "nobody had anything to run; if {path} is a single hand-in, add --one"
        ));
    }
    Ok(Exit::Done)
}

impl Args {
    fn read_assignment(&self) -> Result<Assignment> {
        Assignment::read(&self.assignment).map_err(|error| match Assignment::read(&self.hand_ins) {
            Ok(_) => Error::input(format!(
                "the assignment file comes first: xadmin mark {} {}",
                self.hand_ins.display(),
                self.assignment.display()
            )),
            Err(_) => error,
        })
    }

    /// An export is surely a class. Any other folder only may be.
    fn check_is_no_class(&self, loader: &Loader) -> Result<()> {
        let (path, class) = (
            self.hand_ins.display(),
            Class::read(loader.workspace(), &self.hand_ins, Context::default()),
        );
        match class.map(|it| (it.layout, it.hand_ins.len())) {
            Ok((Layout::Plain, 2..)) => {
                report::note(&format!("if {path} is a whole class, leave out --one"));
            }
            Ok((layout, count @ 2..)) => {
                return Err(Error::input(format!(
                    "{path} is a class of {count} hand-ins from {layout:?}; leave out --one"
                )));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_gradebook(&self) -> Result<Option<Gradebook>> {
        let columns = Columns {
            id: self.id_column.as_deref(),
            mark: self.mark_column.as_deref(),
        };
        (self
            .gradebook
            .as_ref()
            .map(|it| Gradebook::read(it, columns)))
        .transpose()
    }

    /// Tries each place that is to be written, so that a long run does not end in a bad path.
    fn prepare(&self, out: Option<&Path>) -> Result<()> {
        let is_same = |one: &Path, other: &Path| {
            one.canonicalize()
                .is_ok_and(|it| other.canonicalize().ok() == Some(it))
        };
        if out.is_some_and(|out| is_same(out, &self.hand_ins)) {
            return Err(Error::input("--out must not be the folder of the hand-ins"));
        }
        let sheets = out
            .into_iter()
            .flat_map(|it| [it.join(MARKS), it.join(GRADEBOOK)]);
        for path in sheets.chain(self.gradescope.clone()) {
            let mut inputs = self
                .gradebook
                .iter()
                .chain([&self.assignment, &self.hand_ins]);
            if inputs.any(|input| is_same(input, &path)) {
                let path = path.display();
                return Err(Error::input(format!(
                    "{path} would be replaced; move it, or write elsewhere"
                )));
            }
            grade::spare_tests(&path, [])?;
            save::prepare(&path)?;
        }
        Ok(())
    }
}

/// A page that has not changed is left alone, so its date says whose feedback is new.
fn write_pages(sheet: &Sheet, folder: &Path, notes: &[String]) -> Result<()> {
    fs::create_dir_all(folder).blame_machine(format_args!("cannot write {}", folder.display()))?;
    for feedback in sheet.feedback() {
        let (path, page) = (folder.join(feedback.file_name()), feedback.page(notes)?);
        if !holds(&path, &page) {
            save::write(&path, &page)?;
        }
    }
    Ok(())
}

fn holds(file: &Path, text: &str) -> bool {
    fs::read(file).is_ok_and(|it| it == text.as_bytes())
}

/// One that an earlier run filled in must not be uploaded once the marks have changed.
fn set_gradebook_aside(out: &Path) -> Result<()> {
    let (path, aside) = (out.join(GRADEBOOK), out.join(OLD_GRADEBOOK));
    if path.is_file() {
        let (from, to) = (path.display(), aside.display());
        fs::rename(&path, &aside).blame_machine(format_args!("cannot move {from}"))?;
        report::note(&format!(
            "{from} was from an earlier marking, and is now {to}; give --gradebook for a new one"
        ));
    }
    Ok(())
}

fn tell_of_files_in_a_game(marker: &Marker, paths: [&Path; 3]) {
    let within = paths.into_iter().filter(|it| marker.is_part_of_a_game(it));
    let within = Vec::from_iter(within.map(Path::to_string_lossy));
    if !within.is_empty() {
        report::note(&format!(
            "keep {} outside the game's folder: any change there counts as new rules, \
             so marking again plays every game again",
            within.join(" and ")
        ));
    }
}

fn tell_of_other_pages(sheet: &Sheet, folder: &Path) {
    let current = HashSet::<_>::from_iter(sheet.feedback().map(|it| it.file_name()));
    let files = folder.read_dir().into_iter().flatten().flatten();
    let mut others = Vec::from_iter(files.map(|it| it.file_name().to_string_lossy().into_owned()));
    others.retain(|name| name.ends_with(".html") && !current.contains(name));
    others.sort();
    if !others.is_empty() {
        let (folder, others) = (folder.display(), text::clip(&others.join(", "), 500));
        report::note(&format!(
            "{folder} also has pages from an earlier marking: {others}"
        ));
    }
}
