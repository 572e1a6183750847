//! Checks an assignment's parts, and then runs each hand-in through them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::adjustments::Adjustments;
use super::arena::{self, Arena};
use super::assignment::{Assignment, Occasion};
use super::cache::Cache;
use super::context::MarkContext;
use super::exam::Exam;
use super::gauntlet;
use super::league::LeagueMarking;
use super::marks::Scheme;
use super::outcome::PartOutcome;
use super::overrides::Override;
use super::part::{Part, PartKind};
use super::requirements::Requirements;
use super::sheet::{Effort, Examined, Sheet};
use super::work::Work;
use crate::class::{Class, HandIn};
use crate::error::{Error, Result};
use crate::loader::{Games, Search};
use crate::record::Shard;
use crate::report;
use crate::source::Snapshot;
use crate::tournament::Workers;

/// `--one` leaves a league out, but reads its configuration to learn the game. It pretends that
/// this many hand-ins join, so that the check for too few players passes.
const ENOUGH_FOR_A_TABLE: usize = 1000;

/// An assignment whose tests, games and house players have all been found sound.
pub struct Marker<'a> {
    requirements: Requirements<'a>,
    class: &'a Class,
    ready_parts: Vec<(&'a Part, ReadyPart<'a>)>,
    setting: MarkerSetup<'a>,
}

/// Where and how a marking runs.
pub struct MarkerSetup<'a> {
    pub occasion: Occasion,
    pub context: &'a MarkContext,
    pub search: &'a Search,
    pub jobs: usize,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each part")]
enum ReadyPart<'a> {
    Tests(Exam<'a>),
    Gauntlet(Arena),
    League(Arena),
    Manual,
}

impl<'a> Marker<'a> {
    /// Finds the staff's own mistakes, before any of them can cost a student.
    pub fn new(
        assignment: &'a Assignment,
        class: &'a Class,
        setting: MarkerSetup<'a>,
    ) -> Result<Marker<'a>> {
        let MarkerSetup {
            occasion,
            search,
            jobs,
            ..
        } = setting;
        let loader = &setting.context.loader;
        let copy = |folder: &Path| Snapshot::of_staff(loader.workspace(), folder).map(Arc::new);
        let mut requirements = Requirements {
            assignment,
            games: BTreeMap::new(),
            overlay: assignment.overlay.as_deref().map(copy).transpose()?,
        };
        if occasion == Occasion::Class {
            check_is_a_class(&requirements, class)?;
            assignment.check_overrides(class)?;
        }
        // Games come first, since a tested program gets their kits. That holds for a game that is
        // left out too, so that `--one` tests as the class's marking does.
        let mut arenas = BTreeMap::new();
        for part in assignment
            .parts
            .iter()
            .filter(|part| part.games().is_some())
        {
            let path = assignment.path_of(part);
            let search = &search.from(path.parent().unwrap_or(Path::new("")));
            let games = Games { loader, search };
            if assignment.why_left_out(part, occasion).is_some() {
                let config = arena::read_config(&path, games, ENOUGH_FOR_A_TABLE);
                requirements
                    .games
                    .extend(config.map(|config| (&*part.name, config.game)));
                continue;
            }
            let is_league = matches!(part.kind, PartKind::League(_));
            let joining = if is_league { class.hand_ins.len() } else { 1 };
            let config = arena::read_config(&path, games, joining);
            let arena = config.and_then(|config| Arena::open(config, games, joining, jobs));
            let arena = arena.map_err(|error| part.blame(error))?;
            requirements
                .games
                .insert(&part.name, arena.run.game.clone());
            arenas.insert(&part.name, arena);
        }

        let mut ready_parts = Vec::new();
        for part in &assignment.parts {
            if let Some(why) = assignment.why_left_out(part, occasion) {
                report::note(&format!("the part {:?} is left out: {why}", part.name));
                continue;
            }
            let task = match (&part.kind, arenas.remove(&part.name)) {
                (PartKind::Tests(tests), _) => {
                    let games = Games { loader, search };
                    let exam = Exam::new(&requirements, part, tests, occasion, games);
                    ReadyPart::Tests(exam.map_err(|error| part.blame(error))?)
                }
                (PartKind::Gauntlet(_), Some(arena)) => {
                    gauntlet::check(&arena, part)?;
                    ReadyPart::Gauntlet(arena)
                }
                (_, Some(arena)) => ReadyPart::League(arena),
                (_, None) => ReadyPart::Manual,
            };
            ready_parts.push((part, task));
        }
        if ready_parts.is_empty() {
            return Err(Error::input("no part is left to mark"));
        }
        Ok(Marker {
            requirements,
            class,
            ready_parts,
            setting,
        })
    }

    /// Gives one seed to every configuration that has none. `draw` is not called if all have their
    /// own.
    pub fn seed_with(&mut self, draw: impl FnOnce() -> Result<u64>) -> Result<()> {
        let mut unseeded = Vec::new();
        for (_, task) in &mut self.ready_parts {
            if let ReadyPart::Gauntlet(arena) | ReadyPart::League(arena) = task
                && !arena.has_seed
            {
                unseeded.push(&mut arena.run.plan.seed);
            }
        }
        if !unseeded.is_empty() {
            let drawn = draw()?;
            for seed in unseeded {
                *seed = drawn;
            }
        }
        Ok(())
    }

    /// Returns the names of each part's tests.
    pub fn test_names(&self) -> Vec<Vec<String>> {
        let names = |(_, task): &(_, ReadyPart)| match task {
            ReadyPart::Tests(exam) => exam.names(),
            _ => Vec::new(),
        };
        self.ready_parts.iter().map(names).collect()
    }

    /// Marks the class. Each result is kept in the folder `cache` as soon as it is known.
    pub fn mark(&'a self, cache: &Path, adjustments: &'a Adjustments) -> Result<Sheet<'a>> {
        let cache = &Cache::open(cache, self.setting.context)?;
        let (works, mut examined) = self.examine_each(cache, Shard::WHOLE)?;
        for (index, league) in self.leagues(&works, cache) {
            let outcomes = league.run().map_err(|error| league.part.blame(error))?;
            for (one, outcome) in examined.iter_mut().zip(outcomes) {
                one.outcomes.insert(index, outcome);
            }
        }
        let is_class = self.setting.occasion == Occasion::Class;
        let scheme = Scheme {
            parts: self.ready_parts.iter().map(|&(part, _)| part).collect(),
            late: self
                .requirements
                .assignment
                .late
                .as_ref()
                .filter(|_| is_class),
            adjustments,
            system: self.class.system,
        };
        Ok(Sheet::new(self.class, scheme, examined))
    }

    /// Does one share of the work into the folder `cache`, and marks nobody.
    pub fn fill(&'a self, cache: &Path, shard: Shard) -> Result<()> {
        let cache = &Cache::open(cache, self.setting.context)?;
        let (works, _) = self.examine_each(cache, shard)?;
        for (_, league) in self.leagues(&works, cache) {
            league
                .fill(shard)
                .map_err(|error| league.part.blame(error))?;
        }
        self.setting.context.finish();
        Ok(())
    }

    /// Examines the shard's hand-ins. If there is a league, it also returns the work of them all.
    fn examine_each(
        &'a self,
        cache: &Cache,
        shard: Shard,
    ) -> Result<(Vec<Work<'a>>, Vec<Examined>)> {
        let MarkerSetup { context, jobs, .. } = self.setting;
        let hand_ins = &self.class.hand_ins;
        // Each job takes one hand-in at a time, so one that hangs holds up only that job.
        let jobs_each = (jobs / hand_ins.len()).max(1);
        let workers = Workers {
            jobs,
            pinned: jobs_each == 1,
        };
        let has_league = self
            .ready_parts
            .iter()
            .any(|(_, task)| matches!(task, ReadyPart::League(_)));
        let bar = report::progress_bar(Some(hand_ins.len() as u64), "hand-ins");
        let examine = |(hand_in, number): (&'a HandIn, u64)| {
            let is_ours = number % shard.count == shard.index - 1;
            bar.inc(1);
            if !is_ours && !has_league {
                return Ok((None, None));
            }
            let work = Work::new(hand_in, &self.requirements, context);
            let one = is_ours
                .then(|| self.examine(&work, cache, jobs_each))
                .transpose()?;
            if one.as_ref().is_some_and(|one| one.effort == Effort::Run) {
                context.tick();
            }
            Ok((has_league.then_some(work), one))
        };
        let mut works = Vec::new();
        let mut examined = Vec::new();
        workers.run(hand_ins.iter().zip(0..), examine, |(work, one)| {
            works.extend(work);
            examined.extend(one);
            Ok(ControlFlow::Continue(()))
        })?;
        bar.finish_and_clear();
        Ok((works, examined))
    }

    /// Returns each league, with the index of its part.
    fn leagues<'w>(
        &'w self,
        works: &'w [Work<'w>],
        cache: &'w Cache,
    ) -> impl Iterator<Item = (usize, LeagueMarking<'w>)> {
        let jobs = self.setting.jobs;
        self.ready_parts
            .iter()
            .enumerate()
            .filter_map(move |(index, (part, task))| match task {
                ReadyPart::League(arena) => Some((
                    index,
                    LeagueMarking {
                        arena,
                        part,
                        works,
                        cache,
                        jobs,
                    },
                )),
                _ => None,
            })
    }

    /// Runs the parts that need no classmate.
    fn examine(&self, work: &Work, cache: &Cache, jobs: usize) -> Result<Examined> {
        let mut outcomes = Vec::new();
        let mut effort = Effort::Remembered;
        for (part, task) in &self.ready_parts {
            let (mut outcome, spent) = match task {
                ReadyPart::League(_) => continue,
                ReadyPart::Manual => (PartOutcome::Manual, Effort::Remembered),
                ReadyPart::Tests(exam) => {
                    let run = || exam.run(part, work, jobs);
                    recall_or_run(cache, part, work, &exam.digest, run)?
                }
                ReadyPart::Gauntlet(arena) => {
                    let run = || gauntlet::run(arena, part, work, cache, jobs);
                    recall_or_run(cache, part, work, &arena.digest(), run)?
                }
            };
            if let (ReadyPart::Tests(exam), PartOutcome::Tested(tested)) = (task, &mut outcome) {
                exam.add_inputs(tested, work);
            }
            effort = effort.max(spent);
            outcomes.push(outcome);
        }
        Ok(Examined {
            outcomes,
            code_hash: work.code_hash.clone(),
            notes: work.notes(),
            effort,
        })
    }
}

/// Returns one hand-in's outcome in one part, from the cache if it can, and the effort that took.
/// `digest` covers the settings that the outcome depends on, which leaves out the points.
fn recall_or_run(
    cache: &Cache,
    part: &Part,
    work: &Work,
    digest: &str,
    run: impl FnOnce() -> Result<PartOutcome>,
) -> Result<(PartOutcome, Effort)> {
    if let Some(reason) = &work.held {
        return Ok((PartOutcome::Held(reason.clone()), Effort::Remembered));
    }
    let slot = json!([part.name, work.hand_in.id()]);
    let key = json!([digest, work.key(part)]);
    let effort = match cache.get::<PartOutcome>(&slot, &key) {
        Some(kept) if !kept.is_worth_retrying() => return Ok((kept, Effort::Remembered)),
        Some(_) => Effort::Retried,
        None => Effort::Run,
    };
    let outcome = match run() {
        Ok(outcome) => outcome.or_held(),
        Err(error @ Error::Input(_)) => return Err(part.blame(error)),
        Err(error) => PartOutcome::held_by(&error),
    };
    if matches!(outcome, PartOutcome::Absent(_)) {
        return Ok((outcome, Effort::Remembered));
    }
    // What the budget has cut short is no result either.
    if !matches!(outcome, PartOutcome::Held(_)) && !work.context.is_out_of_time() {
        cache.put(&slot, &key, &outcome)?;
    }
    Ok((outcome, effort))
}

/// Refuses one student's folder that was given as a class. Each of its files would be marked as a
/// student.
fn check_is_a_class(requirements: &Requirements, class: &Class) -> Result<()> {
    let recipe = requirements.recipe(&Override::default());
    let (found, absent): (Vec<_>, Vec<_>) = recipe.names().partition(|name| class.has_file(name));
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
