//! `xadmin mark`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::args::{Exit, Finding, Hosting, Jobs, Plugins, SheetOutput};
use crate::class::Class;
use crate::error::{Blame, Error, Result};
use crate::loader::{Loader, Settings};
use crate::mark::{Assignment, Columns, Gradebook, Marker, Means, Occasion, Sheet, figure};
use crate::{grade, report, save, text};

const USUAL_OUT: &str = "marks";
const MARKS: &str = "marks.csv";
const GRADEBOOK: &str = "gradebook.csv";

#[derive(clap::Args, Debug)]
pub struct Args {
    /// The assignment file, which lists the parts and their points
    assignment: PathBuf,
    /// The class: a folder or zip, plain or as Canvas, Moodle or Gradescope exports it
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
    /// Fill in a copy of this sheet from Canvas or Moodle, as gradebook.csv
    #[arg(long, value_name = "FILE", conflicts_with = "one")]
    gradebook: Option<PathBuf>,
    /// The heading of the gradebook's ids [default: Identifier, else ID]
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
    let assignment = Assignment::read(&args.assignment)?;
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
    let (class, occasion) = match (args.one, &args.gradescope) {
        (false, _) => (Class::read(loader, &args.hand_ins, &own)?, Occasion::Class),
        (true, Some(_)) => (Class::of_one(&args.hand_ins)?, Occasion::Autograder),
        (true, None) => (Class::of_one(&args.hand_ins)?, Occasion::OwnCheck),
    };
    let gradebook = args.read_gradebook(&class)?;
    let means = Means {
        loader,
        settings,
        search: &Finding::from(args.plugins.clone()).explicit_search(assignment.folder())?,
        private: [own, vec![args.hand_ins.clone()]].concat(),
        jobs: args.jobs.count(),
    };
    let marker = Marker::new(&assignment, &class, occasion, means)?;
    args.prepare(out.as_deref())?;

    let temporary = tempfile::tempdir().blame_machine("cannot make a temporary folder")?;
    let cache = out
        .as_ref()
        .map_or(temporary.path().into(), |it| it.join("cache"));
    let sheet = marker.mark(&class, &cache)?;
    let notes = args.hosting.missing_guards();
    if let Some(out) = &out {
        write_pages(&sheet, &out.join("feedback"), &notes)?;
    }
    if let (Some(out), false) = (&out, args.one) {
        save::write(&out.join(MARKS), &sheet.csv()?)?;
        if let Some(gradebook) = gradebook {
            let totals = sheet.totals();
            save::write(&out.join(GRADEBOOK), &gradebook.filled(&totals))?;
            tell_of_mismatches(
                &gradebook,
                &gradebook.replaced(&totals),
                marker.most_points(),
            );
        }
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
    Ok(Exit::Done)
}

impl Args {
    fn read_gradebook(&self, class: &Class) -> Result<Option<Gradebook>> {
        let columns = Columns {
            id: self.id_column.as_deref(),
            mark: self.mark_column.as_deref(),
        };
        (self
            .gradebook
            .as_ref()
            .map(|it| Gradebook::read(it, columns, class)))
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
        if !fs::read(&path).is_ok_and(|old| old == page.as_bytes()) {
            save::write(&path, &page)?;
        }
    }
    Ok(())
}

fn tell_of_mismatches(gradebook: &Gradebook, replaced: &[String], most_points: f64) {
    for (what, ids) in [
        (
            "hand-ins with no row in the gradebook",
            &gradebook.without_row[..],
        ),
        (
            "rows with no hand-in, left as they were",
            &gradebook.without_hand_in,
        ),
        ("excused in the gradebook, and left so", &gradebook.excused),
        ("rows whose earlier mark was replaced", replaced),
    ] {
        if !ids.is_empty() {
            report::note(&format!("{what}: {}", ids.join(", ")));
        }
    }
    let (theirs, ours) = (gradebook.most_points.map(figure), figure(most_points));
    if let Some(theirs) = theirs.filter(|it| *it != ours) {
        report::note(&format!(
            "the gradebook's column is out of {theirs}, and the marks are out of {ours}"
        ));
    }
}
