//! `xadmin mark`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::mark_outputs::{CLASS_FILES, Outputs, PAGES, offer_adjustments};
use super::slurm;
use crate::args::{Exit, FindingArgs, HostingArgs, Jobs, Plugins, SheetOutput, seconds};
use crate::class::{Class, Columns, Gradebook, MarkColumn, ReadingHints, System};
use crate::error::{Blame, Error, Result};
use crate::loader::Loader;
use crate::mark::{
    self, Adjustments, Assignment, Feedback, MarkContext, Marker, MarkerSetup, Occasion, OutFolder,
};
use crate::process::{Isolation, os};
use crate::record::Shard;
use crate::tournament::seeds;
use crate::{cluster, grade, report, save, text};

const USUAL_OUT: &str = "marks";
/// A minute under the time after which Gradescope gives up, and gives no points at all.
const GRADESCOPE_SECONDS: f64 = 540.0;

#[derive(clap::Args, Debug)]
#[command(group = clap::ArgGroup::new("where").args(["slurm", "one"]))]
pub struct Args {
    /// The assignment file, which lists the parts and their points
    assignment: PathBuf,
    /// The class: a folder or zip, plain or as a course site exports it
    hand_ins: PathBuf,
    /// Where marks, feedback and the cache go [default: marks; nowhere with --one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Your sheet of groups, lateness, points and comments
    #[arg(long, value_name = "FILE", conflicts_with = "one")]
    adjustments: Option<PathBuf>,
    /// The seed of configurations that have none [default: a secret one, kept in --out]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// HAND_INS is a single hand-in; leagues and manual parts are left out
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
    /// Do only share I of N of the work, into the cache in --out; then mark without this flag
    #[arg(long, value_name = "I/N", conflicts_with = "one", value_parser = slurm::parse_shard)]
    shard: Option<Shard>,
    /// The file in which a shard notes its progress for --slurm
    #[arg(long, hide = true, requires = "shard")]
    progress: Option<PathBuf>,
    #[command(flatten)]
    cluster: slurm::Args,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: SheetOutput,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let start = Instant::now();
    let assignment = args.read_assignment()?;
    let (occasion, isolation) = match (args.one, &args.gradescope) {
        (false, _) => (Occasion::Class, Isolation::FromEveryone),
        (true, Some(_)) => (Occasion::Autograder, Isolation::FromStaff),
        (true, None) => (Occasion::OwnCheck, Isolation::IfPossible),
    };
    let staff_files = args.staff_files(&assignment);
    args.hosting.isolate(isolation, &staff_files)?;
    let class_path = (!args.one).then(|| args.hand_ins.clone());
    let loader = &args
        .hosting
        .loader(staff_files.into_iter().chain(class_path).collect())?;

    let gradebook = args.read_gradebook()?;
    let mut class = if args.one {
        Class::of_one(&args.hand_ins)?
    } else {
        let context = ReadingHints {
            except: &args.staff_files(&assignment),
            asked: &assignment.text,
            gradebook: gradebook.as_ref(),
        };
        Class::read(loader.workspace(), &args.hand_ins, context)?
    };
    let adjustments = args.read_adjustments(&assignment, &mut class)?;
    let column = gradebook
        .as_ref()
        .map(|gradebook| MarkColumn::find(gradebook, &class));
    let column = column.transpose()?;
    let setting = MarkerSetup {
        occasion,
        context: &args.context(loader, start)?,
        search: &FindingArgs::from(args.plugins.clone()).explicit_search(assignment.folder())?,
        jobs: args.jobs.count(),
    };
    let mut marker = Marker::new(&assignment, &class, setting)?;

    args.check_outputs()?;
    let temporary = tempfile::tempdir_in(loader.workspace().supervisor()?.folder());
    let temporary = temporary.blame_machine("cannot make a temporary folder")?;
    let cache = OutFolder::cache_in(&args.out().unwrap_or(temporary.path().into()))?;
    marker.seed_with(|| args.seed(&assignment))?;
    if let Some(shard) = args.shard {
        marker.fill(&cache, shard)?;
        return Ok(Exit::Done);
    }
    let open = |path: PathBuf| OutFolder::open(&path, &assignment, &args.hand_ins);
    let out = args.out().map(open).transpose()?;
    if let Some(shards) = args.cluster.shards() {
        args.fill_through_slurm(&assignment, shards)?;
    }
    let sheet = marker.mark(&cache, &adjustments)?;
    if occasion == Occasion::OwnCheck && sheet.had_nothing_to_run() {
        args.check_is_no_class(loader)?;
    }

    let notes = args.hosting.missing_guards();
    if let Some(mut out) = out {
        let outputs = Outputs {
            sheet: &sheet,
            notes: &notes,
        };
        let pages = outputs.write_pages(&mut out)?;
        if !args.one {
            out.set_other_pages_aside(PAGES, &pages)?;
            outputs.write_marks(column, &mut out)?;
            outputs.write_feedback_zip(&class, &mut out)?;
            outputs.write_reports(&args.assignment, &marker, &mut out)?;
            if args.adjustments.is_none() {
                offer_adjustments(&assignment, &class, &mut out)?;
            }
            let all = text::count(class.hand_ins.len(), "hand-in");
            let folder = out.path().display();
            report::tell(&format!("marked {all} into {folder}; {}", sheet.effort()));
        }
        out.close();
    }
    let alone = Feedback::of_class(&sheet).next().filter(|_| args.one);
    if let (Some(path), Some(feedback)) = (&args.gradescope, &alone) {
        save::write(
            path,
            &mark::gradescope_results(feedback, &notes, start.elapsed()),
        )?;
    }
    let table = |_: &_| alone.map_or_else(|| sheet.table(), |feedback| feedback.text());
    args.output.print(&sheet.json(), table, || sheet.csv())?;

    // These come last, where a long table cannot push them out of sight.
    for doubt in mark::doubts(&sheet) {
        report::note(&doubt);
    }
    if !args.one && class.system == System::Plain && sheet.had_nothing_to_run() {
        let path = args.hand_ins.display();
        report::note(&format!(
            "nobody had anything to run; if {path} is a single hand-in, add --one"
        ));
    }
    let holds = sheet.holds();
    for hold in &holds {
        report::note(hold);
    }
    Ok(Exit::of_check(holds.is_empty()))
}

impl Args {
    /// Has Slurm do the marking's work into its cache, from which it is then read.
    fn fill_through_slurm(&self, assignment: &Assignment, shards: u64) -> Result<()> {
        let command = cluster::Command::Mark([self.assignment.clone(), self.hand_ins.clone()]);
        let task = self.cluster.task::<Args>(command, self.jobs.jobs)?;
        let identity = format!(
            "{:?} {:?} {:?} {}",
            self.out(),
            self.hand_ins,
            self.seed,
            assignment.text
        );
        cluster::fill(&identity, shards, &task, &self.cluster.sbatch)
    }

    fn out(&self) -> Option<PathBuf> {
        self.out.clone().or((!self.one).then(|| USUAL_OUT.into()))
    }

    fn context(&self, loader: &Loader, start: Instant) -> Result<MarkContext> {
        let budget = self
            .budget
            .or(self.gradescope.as_ref().map(|_| GRADESCOPE_SECONDS));
        let progress = self
            .progress
            .as_deref()
            .map(os::open_private_file)
            .transpose();
        Ok(MarkContext {
            loader: loader.clone(),
            deadline: budget.map(|budget| start + Duration::from_secs_f64(budget)),
            progress: progress
                .blame_machine("cannot note the shard's progress")?
                .map(Arc::new),
        })
    }

    /// Returns what the command line names besides the class. None of it is a hand-in.
    fn own_files(&self) -> Vec<PathBuf> {
        let named = [&self.gradebook, &self.adjustments, &self.gradescope];
        let mut files: Vec<PathBuf> = named.into_iter().flatten().cloned().collect();
        files.extend(self.out());
        files.push(self.assignment.clone());
        files
    }

    /// Returns all of the staff's that no hand-in may read.
    fn staff_files(&self, assignment: &Assignment) -> Vec<PathBuf> {
        [self.own_files(), assignment.secrets()].concat()
    }

    /// Returns the marking's seed, which is secret. With a seed that anyone can guess, a hand-in
    /// could work out a game's secrets.
    fn seed(&self, assignment: &Assignment) -> Result<u64> {
        if let Some(seed) = self.seed {
            return Ok(seed);
        }
        let Some(out) = self.out() else {
            let seed = seeds::secret()?;
            report::note(&format!(
                "the secret seed is {seed}; give --seed {seed} to play the same games again"
            ));
            return Ok(seed);
        };
        let (seed, file) = OutFolder::seed_in(&out, assignment)?;
        let file = file.display();
        report::note(&format!(
            "the secret seed is {seed}, which {file} keeps for marking again"
        ));
        Ok(seed)
    }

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

    /// Fails if the one hand-in is an export of a class. Any other folder only may be a class, and
    /// gets a note.
    fn check_is_no_class(&self, loader: &Loader) -> Result<()> {
        let path = self.hand_ins.display();
        let class = Class::read(loader.workspace(), &self.hand_ins, ReadingHints::default());
        match class.map(|class| (class.system, class.hand_ins.len())) {
            Ok((System::Plain, 2..)) => {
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
        let path = self.gradebook.as_ref();
        path.map(|path| Gradebook::read(path, columns)).transpose()
    }

    /// Reads the sheet of adjustments. One that is not there is begun, but nothing is marked, since
    /// its name may be a slip.
    fn read_adjustments(&self, assignment: &Assignment, class: &mut Class) -> Result<Adjustments> {
        let Some(path) = &self.adjustments else {
            return Ok(Adjustments::default());
        };
        if path.symlink_metadata().is_ok() {
            return Adjustments::read(path, assignment, class);
        }
        save::check(path)?;
        save::write(path, &Adjustments::template(assignment, class)?)?;
        Err(Error::input(format!(
            "there was no {}, so an empty one is there now; fill it in, and mark again",
            path.display()
        )))
    }

    /// Refuses to write over an input, and tries the path of Gradescope's results, so that a long
    /// run does not end in a bad one.
    fn check_outputs(&self) -> Result<()> {
        let is_same = |one: &Path, other: &Path| {
            let real = one.canonicalize();
            real.is_ok_and(|real| other.canonicalize().ok() == Some(real))
        };
        let mut outputs = Vec::new();
        if let Some(out) = self.out() {
            if is_same(&out, &self.hand_ins) {
                return Err(Error::input("--out must not be the folder of the hand-ins"));
            }
            outputs.extend(CLASS_FILES.map(|name| out.join(name)));
        }
        outputs.extend(self.gradescope.clone());
        let sheets = self.gradebook.iter().chain(&self.adjustments);
        let inputs: Vec<&PathBuf> = sheets.chain([&self.assignment, &self.hand_ins]).collect();
        for path in outputs {
            if inputs.iter().any(|input| is_same(input, &path)) {
                let path = path.display();
                return Err(Error::input(format!(
                    "{path} would be replaced; move it, or write elsewhere"
                )));
            }
        }
        if let Some(path) = &self.gradescope {
            grade::check_replaces_no_test(path, [])?;
            save::prepare(path)?;
        }
        Ok(())
    }
}
