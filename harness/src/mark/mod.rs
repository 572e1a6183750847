//! Marks a class against an assignment file. `docs/reference/marking.md` is the manual.

mod arena;
mod assignment;
mod budget;
mod cache;
mod exam;
mod experience;
mod feedback;
mod kits;
mod league;
mod outcome;
mod overrides;
mod sheet;
mod wanted;
mod work;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

pub use assignment::Assignment;
pub use feedback::Feedback;
pub use sheet::{Sheet, figure};

use crate::class::{Class, HandIn};
use crate::error::{Error, Result};
use crate::loader::{Games, Loader, Search, Settings, rule_files};
use crate::report;
use crate::tournament::Workers;
use arena::Arena;
use assignment::{Kind, Part};
use cache::Cache;
use exam::Exam;
use kits::Kits;
use outcome::Outcome;
use overrides::Override;
use wanted::Wanted;
use work::{Host, Work};

/// Whose marking this is, which decides the parts that are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Class,
    /// One hand-in, with no league.
    Autograder,
    /// The same, on a machine that need not have what is hidden from students.
    OwnCheck,
}

/// An assignment whose tests, games and house players have all been found sound.
pub struct Marker<'a> {
    assignment: &'a Assignment,
    tasks: Vec<(&'a Part, Task)>,
    host: Host,
    jobs: usize,
}

enum Task {
    Tests(Exam),
    Gauntlet(Arena),
    League(Arena),
}

/// What came of one hand-in.
struct Marked {
    /// By task.
    outcomes: Vec<Outcome>,
    /// Equal for hand-ins with the same files.
    likeness: Option<String>,
    notes: Vec<String>,
}

/// What a marking is done with.
pub struct Means<'a> {
    pub loader: &'a Loader,
    /// Those of the loader.
    pub settings: &'a Settings,
    pub search: &'a Search,
    /// What a graded program must not read, even where `--allow-read` reaches.
    pub private: Vec<PathBuf>,
    pub jobs: usize,
    /// When the budget for the whole run is used up. Leagues take no notice of it.
    pub deadline: Option<Instant>,
}

impl<'a> Marker<'a> {
    /// Finds the staff's own mistakes, before any of them can cost a student.
    pub fn new(
        assignment: &'a Assignment,
        class: &Class,
        occasion: Occasion,
        means: Means,
    ) -> Result<Marker<'a>> {
        if occasion == Occasion::Class {
            check_is_a_class(assignment, class)?;
            overrides::check_ids(assignment, class)?;
        }
        let (folder, mut tasks) = (assignment.folder(), Vec::new());
        let games = Games {
            loader: means.loader,
            search: means.search,
        };
        let kits = Kits::of(assignment, games);
        for part in &assignment.parts {
            let path = folder.join(&part.path);
            let left_out = match part.kind {
                Kind::League(_) if occasion != Occasion::Class => {
                    "it needs the whole class".to_owned()
                }
                _ if occasion == Occasion::OwnCheck && part.is_hidden && !path.exists() => {
                    format!("it is hidden, and {:?} is not here", part.path)
                }
                _ => String::new(),
            };
            if !left_out.is_empty() {
                report::note(&format!("the part {:?} is left out: {left_out}", part.name));
                continue;
            }
            let arena = |joining| Arena::open(&path, games, joining, means.jobs);
            let task = match &part.kind {
                Kind::Tests(tests) => {
                    Exam::new(assignment, part, tests, occasion, games, &kits).map(Task::Tests)
                }
                Kind::Gauntlet(_) => arena(1).map(Task::Gauntlet),
                Kind::League(_) => arena(class.hand_ins.len()).map(Task::League),
            };
            tasks.push((part, task.map_err(|error| blame(part, error))?));
        }
        if tasks.is_empty() {
            return Err(Error::input("no part is left to mark"));
        }
        let mut private = means.private;
        private.extend(assignment.parts.iter().map(|it| folder.join(&it.path)));
        Ok(Marker {
            assignment,
            tasks,
            host: Host::new(
                means.loader.clone(),
                means.settings.clone(),
                private,
                means.deadline,
            ),
            jobs: means.jobs,
        })
    }

    pub fn most_points(&self) -> f64 {
        self.tasks.iter().map(|(part, _)| part.most_points()).sum()
    }

    /// Whether `path` lies in a game's folder, and what is there counts among the rules.
    pub fn is_part_of_a_game(&self, path: &Path) -> bool {
        let roots = self.tasks.iter().flat_map(|(_, task)| match task {
            Task::Gauntlet(arena) | Task::League(arena) => &arena.run.game.home.private[..],
            Task::Tests(_) => &[],
        });
        let Ok(path) = path.canonicalize() else {
            return false;
        };
        (roots.flat_map(|it| it.canonicalize())).any(|root| {
            path.starts_with(&root) && rule_files(&root).any(|it| it.starts_with(&path))
        })
    }

    /// Each result is kept in the folder `cache` as soon as it is known.
    pub fn mark<'c>(&'c self, class: &'c Class, cache: &Path) -> Result<Sheet<'c>> {
        let cache = &Cache::open(cache, &self.host.flags())?;
        // Each job takes one hand-in at a time, so one that hangs holds up only that job.
        let jobs_each = (self.jobs / class.hand_ins.len()).max(1);
        let workers = Workers {
            jobs: self.jobs,
            pinned: jobs_each == 1,
        };
        let has_league = self.tasks.iter().any(|it| matches!(it.1, Task::League(_)));
        let (mut works, mut marked, mut played) = (Vec::new(), Vec::new(), 0);
        let bar = report::progress_bar(Some(class.hand_ins.len() as u64), "hand-ins");
        let mark = |hand_in: &'c HandIn| {
            let work = Work::new(hand_in, self.assignment, &self.host)?;
            let (marked, is_fresh) = self.mark_alone(&work, cache, jobs_each)?;
            bar.inc(1);
            Ok((has_league.then_some(work), marked, is_fresh))
        };
        workers.run(class.hand_ins.iter(), mark, |(work, one, is_fresh)| {
            works.extend(work);
            marked.push(one);
            played += usize::from(is_fresh);
            Ok(ControlFlow::Continue(()))
        })?;
        bar.finish_and_clear();

        for (index, (part, task)) in self.tasks.iter().enumerate() {
            if let Task::League(arena) = task {
                let outcomes = arena.league(part, class, &works, cache, self.jobs);
                for (one, outcome) in marked
                    .iter_mut()
                    .zip(outcomes.map_err(|it| blame(part, it))?)
                {
                    one.outcomes.insert(index, outcome);
                }
            }
        }
        Ok(Sheet::new(class, &self.tasks, marked, played))
    }

    /// The parts that need no classmate, and whether any had to be run.
    fn mark_alone(&self, work: &Work, cache: &Cache, jobs: usize) -> Result<(Marked, bool)> {
        let (mut outcomes, mut is_fresh) = (Vec::new(), false);
        for (part, task) in &self.tasks {
            let (digest, run): (_, &dyn Fn() -> Result<Outcome>) = match task {
                Task::Tests(exam) => (&exam.digest, &move || exam.sit(part, work, jobs)),
                Task::Gauntlet(arena) => (&arena.digest, &move || arena.gauntlet(part, work, jobs)),
                Task::League(_) => continue,
            };
            let slot = json!([part.name, work.hand_in.id()]);
            let key = json!([digest, work.key(part)]);
            if let Some(kept) = cache.get(&slot, &key) {
                outcomes.push(kept);
                continue;
            }
            let outcome = run().map_err(|error| blame(part, error))?;
            // A build is tried again, since what it lacked may have been installed. So is
            // what the budget has cut short.
            if !matches!(outcome, Outcome::Absent(_)) && !work.host.is_out_of_time() {
                cache.put(&slot, &key, &outcome)?;
                is_fresh = true;
            }
            outcomes.push(outcome);
        }
        let marked = Marked {
            outcomes,
            likeness: work.likeness(),
            notes: work.notes(),
        };
        Ok((marked, is_fresh))
    }
}

/// Each file of one student's folder would otherwise be marked as a student.
fn check_is_a_class(assignment: &Assignment, class: &Class) -> Result<()> {
    let wanted = Wanted::new(&assignment.parts, &Override::default());
    let (found, absent): (Vec<_>, Vec<_>) = wanted.names().partition(|it| class.has_file(it));
    let Some(file) = found.first() else {
        return Ok(());
    };
    let doubt =
        format!("the class has {file} at its top, as a single hand-in would; for one, add --one");
    if absent.is_empty() {
        return Err(Error::input(format!(
            "{doubt}\nif it is a class, name that file after its student, or move it out"
        )));
    }
    report::note(&doubt);
    Ok(())
}

fn blame(part: &Part, error: Error) -> Error {
    match error {
        Error::Input(cause) => part.error(cause),
        other => other,
    }
}
