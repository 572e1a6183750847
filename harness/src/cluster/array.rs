//! Sees a league's shards through Slurm: submits them, and again those that are lost.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::progress::ShardProgress;
use super::ranges::ranges;
use super::slurm::{self, SlurmJob};
use super::task::{ShardFolder, Task};
use crate::error::{Blame, Error, Result};
use crate::process::on_interrupt;
use crate::record::Header;
use crate::sync::lock;

/// How many submissions in a row may add no game to a shard before it is given up.
const FRUITLESS_TRIES: u32 = 3;
/// The least and the most time between two looks at the records. Looks grow rarer as the job grows
/// older, to spare the file server.
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(10)];
/// The same for `squeue`. Its controller serves the whole cluster, so it is asked more rarely
/// still.
const QUESTION_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];
/// How long squeue may keep failing, as it does while a controller restarts.
const SILENCE: Duration = Duration::from_secs(300);
/// The reasons for a task's waiting that are not worth a note.
const ORDINARY_WAITS: [&str; 5] = [
    "None",
    "Priority",
    "Resources",
    "Prolog",
    "JobArrayTaskLimit",
];
const INPUT_ERROR_STATUS: u8 = 2;

/// The shards of one league or one marking, as tasks of a Slurm job array.
pub struct Array<'a> {
    /// What each shard's record must be of. A marking's shards have no records.
    league: Option<&'a Header>,
    folder: ShardFolder,
    shards: Vec<ShardProgress>,
    /// What Ctrl-C or an error must cancel.
    job: Arc<Mutex<Option<SlurmJob>>>,
    /// Shows how many games have been played.
    show: &'a dyn Fn(u64),
    note: &'a dyn Fn(&str),
    /// Each guard that some node lacked, with the shards that were played without it.
    missing_guards: BTreeMap<String, BTreeSet<u64>>,
    _lock: File,
}

impl<'a> Array<'a> {
    pub fn check_installed() -> Result<()> {
        slurm::check_installed()
    }

    /// Makes the folder of shards in the working directory, or takes over an earlier run's.
    pub fn open(
        identity: &str,
        league: Option<&'a Header>,
        count: u64,
        show: &'a dyn Fn(u64),
        note: &'a dyn Fn(&str),
    ) -> Result<Array<'a>> {
        let count = count.min(league.and_then(|league| league.games).unwrap_or(count));
        let folder = ShardFolder::new(identity, count);
        let name = &folder.name;
        let file = fs::create_dir_all(name).and_then(|()| File::create(folder.join("lock")));
        let file = file.blame_machine(format_args!("cannot write in the folder {name}"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(format!(
                "another run is already playing this league in {name}"
            )));
        }
        let job = Arc::new(Mutex::new(None::<SlurmJob>));
        let interrupted = job.clone();
        on_interrupt(move || {
            let job = lock(&interrupted);
            let _ = job.as_ref().map(SlurmJob::cancel);
            // The job stays locked, so that nothing more is submitted before the process ends.
            mem::forget(job);
        });
        let shards = (1..=count).map(|index| ShardProgress::new(index, folder.record(index)));
        Ok(Array {
            league,
            shards: shards.collect(),
            folder,
            job,
            show,
            note,
            missing_guards: BTreeMap::new(),
            _lock: file,
        })
    }

    /// Returns the shards' records once all are finished. `options` are the user's, for sbatch.
    pub fn play(&mut self, task: &Task, options: &[OsString]) -> Result<Vec<PathBuf>> {
        let played = self.see_through(task, options);
        self.gather_missing_guards();
        for (guard, shards) in &self.missing_guards {
            let plural = if shards.len() > 1 { "s" } else { "" };
            let shards = ranges(shards.iter().map(|&shard| (shard, shard)));
            (self.note)(&format!(
                "in shard{plural} {shards}, the node's kernel lacks {guard}"
            ));
        }
        played
    }

    /// Notes the guards that the shards' logs say are missing. A log lasts only until its shard is
    /// submitted again.
    fn gather_missing_guards(&mut self) {
        for shard in &self.shards {
            for guard in self.folder.missing_guards(shard.index) {
                self.missing_guards
                    .entry(guard)
                    .or_default()
                    .insert(shard.index);
            }
        }
    }

    fn see_through(&mut self, task: &Task, options: &[OsString]) -> Result<Vec<PathBuf>> {
        let script = task.write(&self.folder, self.shards.len() as u64)?;
        self.await_earlier_job()?;
        let mut fruitless = vec![0; self.shards.len()];
        let mut verb = "submitted";
        while self.unfinished().next().is_some() {
            let before: Vec<_> = self.shards.iter().map(|shard| shard.games).collect();
            self.gather_missing_guards();
            let job = self.submit(&script, task, options, verb)?;
            self.follow(&job, true)?;
            for shard in self.unfinished() {
                let at = shard.index as usize - 1;
                let is_stuck = shard.games == before[at];
                fruitless[at] = if is_stuck { fruitless[at] + 1 } else { 0 };
                if fruitless[at] == FRUITLESS_TRIES {
                    return Err(Error::machine(format!(
                        "shard {} played no game in {FRUITLESS_TRIES} tries: {}\n\
                         the games so far are kept in {}",
                        shard.index,
                        self.folder.failure_message(shard.index),
                        self.folder.name
                    )));
                }
            }
            verb = "resubmitted lost";
        }
        Ok(self.shards.iter().map(|shard| shard.path.clone()).collect())
    }

    /// Whether this run or an earlier one submitted a job. Until then the folder holds nothing of
    /// value.
    pub fn was_ever_submitted(&self) -> bool {
        self.folder.join("job").exists() || self.shards.iter().any(|shard| shard.games > 0)
    }

    /// Removes the folder of shards.
    pub fn clear(self) {
        let name = self.folder.name.clone();
        // An open file would keep the folder in being on NFS.
        drop(self);
        let _ = fs::remove_dir_all(name);
    }

    fn unfinished(&self) -> impl Iterator<Item = &ShardProgress> {
        self.shards.iter().filter(|shard| !shard.is_finished)
    }

    /// Waits for the job of an earlier run. A run that was killed could not cancel it, so it may
    /// still be writing.
    fn await_earlier_job(&mut self) -> Result<()> {
        let games = self.update()?;
        let earlier = fs::read_to_string(self.folder.join("job")).unwrap_or_default();
        let Some(job) = SlurmJob::parse(&earlier) else {
            return Ok(());
        };
        let games = crate::text::count(games, "game");
        let name = &self.folder.name;
        (self.note)(&format!("going on from job {}: {name} has {games}", job.id));
        // The id alone could by now be another job's.
        if job.live_tasks(name)?.is_empty() {
            return self.update().map(drop);
        }
        *lock(&self.job) = Some(job.clone());
        self.follow(&job, false)
    }

    fn submit(
        &self,
        script: &Path,
        task: &Task,
        given: &[OsString],
        verb: &str,
    ) -> Result<SlurmJob> {
        let name = &self.folder.name;
        let indices = ranges(self.unfinished().map(|shard| (shard.index, shard.index)));
        for shard in self.unfinished() {
            self.folder.forget_failure(shard.index);
        }
        // The last of two options wins: defaults, then the user's, then what must be so.
        let mut options: Vec<OsString> = vec![
            format!("--output={}", self.folder.slurm_log()).into(),
            "--no-requeue".into(),
        ];
        options.extend(
            task.jobs
                .map(|jobs| format!("--cpus-per-task={jobs}").into()),
        );
        options.extend_from_slice(given);
        options
            .extend([format!("--job-name={name}"), format!("--array={indices}")].map(Into::into));

        let mut current = lock(&self.job);
        let job = current.insert(SlurmJob::submit(&options, script)?).clone();
        self.folder.write("job", job.to_string())?;
        drop(current);
        let plural = if self.unfinished().count() > 1 {
            "s"
        } else {
            ""
        };
        (self.note)(&format!(
            "{verb} shard{plural} {indices} as job {}, in {name}",
            job.id
        ));
        Ok(job)
    }

    /// Waits until the job has ended or every shard is finished.
    fn follow(&mut self, job: &SlurmJob, is_ours: bool) -> Result<()> {
        let began = Instant::now();
        let mut heard = Instant::now();
        let mut told = BTreeSet::from(ORDINARY_WAITS.map(str::to_owned));
        let mut next_question = began;
        loop {
            thread::sleep((began.elapsed() / 10).clamp(PAUSES[0], PAUSES[1]));
            // Slurm is asked first, so that the files are read after the last task has ended.
            let tasks = (Instant::now() >= next_question).then(|| {
                let [least, most] = QUESTION_PAUSES;
                next_question = Instant::now() + began.elapsed().clamp(least, most);
                job.live_tasks(&self.folder.name)
            });
            self.update()?;
            // An earlier run's input may have been mended since.
            if is_ours {
                self.check_input()?;
            }
            let has_ended = matches!(&tasks, Some(Ok(tasks)) if tasks.is_empty());
            if self.unfinished().next().is_none() || has_ended {
                *lock(&self.job) = None;
                return Ok(());
            }
            let Some(tasks) = tasks else { continue };
            let news = match tasks {
                Ok(reasons) => {
                    heard = Instant::now();
                    reasons
                }
                Err(error) if heard.elapsed() > SILENCE => return Err(error),
                Err(error) => vec![error.to_string()],
            };
            for reason in news
                .into_iter()
                .filter(|reason| told.insert(reason.clone()))
            {
                (self.note)(&format!("waiting for job {}: {reason}", job.id));
            }
        }
    }

    /// Returns how many games have been played.
    fn update(&mut self) -> Result<u64> {
        for shard in &mut self.shards {
            shard.update(self.league)?;
        }
        let games = self.shards.iter().map(|shard| shard.games).sum();
        (self.show)(games);
        Ok(games)
    }

    /// Fails if a shard met bad input, which no resubmission can mend.
    fn check_input(&self) -> Result<()> {
        let mut indices = self.unfinished().map(|shard| shard.index);
        match indices.find(|&index| self.folder.status(index) == Some(INPUT_ERROR_STATUS)) {
            None => Ok(()),
            Some(index) => Err(Error::input(format!(
                "shard {index}: {}",
                self.folder.failure_message(index)
            ))),
        }
    }
}

impl Drop for Array<'_> {
    fn drop(&mut self) {
        if let Some(job) = lock(&self.job).take()
            && let Err(error) = job.cancel()
        {
            (self.note)(&format!("job {} may still be running: {error}", job.id));
        }
    }
}
