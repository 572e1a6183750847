//! A program under test: what it may read, and the fresh copy in which it runs. `grade`, `fest`
//! and `mark` all confine their programs, oracles and checkers through this.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::answer::Answer;
use super::document::Document;
use super::failure::{self, MEMORY_SETTING};
use super::libraries::{self, Libraries};
use super::verdict::Judgement;
use super::{names, project};
use crate::error::{Error, Result};
use crate::process::{self, BatchRun, Ending, Finished, Program, Readable, RunEnd, Secrets};
use crate::source::{Mirror, PrivateFolder, Snapshot, Workspace};

/// What one run of a program may use.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    pub time: Duration,
    pub output_mb: usize,
    /// This holds only in the sandbox.
    pub memory_mb: u64,
}

/// A program that is ready to be run on any number of inputs.
pub struct GradedProgram<'a> {
    workspace: &'a Workspace,
    /// Its paths are those of the originals.
    program: Program,
    /// The original of the folder in which it starts.
    start: PathBuf,
    readable: Readable,
    /// Without one, it runs among the originals.
    mirror: Option<Mirror>,
    caps: RunLimits,
    /// Keeps the originals, if they are a snapshot's.
    snapshot: Option<Arc<Snapshot>>,
}

impl<'a> GradedProgram<'a> {
    /// Finds `command` as a shell in the user's folder `start` would. It may read its own folders,
    /// and all of `start` if that `is_its_own`, but no secret and no expected output.
    pub fn in_folder(
        workspace: &'a Workspace,
        command: &[OsString],
        start: &Path,
        is_its_own: bool,
        caps: RunLimits,
    ) -> Result<GradedProgram<'a>> {
        let mut program = GradedProgram::find(workspace, command, start, caps)?;
        if workspace.policy().no_sandbox {
            return Ok(program);
        }
        let mut own = project::own_folders(command, start);
        own.extend(is_its_own.then(|| start.to_owned()));
        own.sort();
        own.dedup();
        let listed = libraries::listed(start);
        let mut secrets = workspace.secrets()?;
        let trees = own.iter().chain(listed.iter().flat_map(|list| &list.paths));
        for tree in trees.filter(|tree| !process::is_personal(tree)) {
            hide_outputs(tree, &mut secrets);
        }
        program.confine(&mut secrets);
        for folder in &own {
            if process::is_personal(folder) {
                program.readable.add_beside(folder, &secrets);
            } else {
                program.readable.add_tree(folder, &secrets);
            }
        }
        for list in listed.into_iter().chain(libraries::users_packages()) {
            program.add_libraries(list, &secrets);
        }
        own.retain(|folder| project::is_neighbour(folder, command, start));
        program.mirror = Some(Mirror::of_folder(
            workspace,
            start,
            &own,
            &program.readable,
        )?);
        Ok(program)
    }

    /// Finds `command` from the top of a hand-in's files, and it may name what their build made.
    /// An [`Error::Input`] is the hand-in's own fault.
    pub fn of_snapshot(
        workspace: &'a Workspace,
        snapshot: Arc<Snapshot>,
        command: &[OsString],
        caps: RunLimits,
    ) -> Result<GradedProgram<'a>> {
        let top = snapshot.folder();
        let mut program = GradedProgram::find(workspace, command, top, caps)?;
        program.start = project::start_within(top, command);
        let mut secrets = workspace.secrets()?;
        program.confine(&mut secrets);
        // The snapshot lies among the secrets, so it is granted apart from them.
        let mut outputs = Secrets::default();
        hide_outputs(top, &mut outputs);
        program.readable.add_tree(snapshot.home(), &outputs);
        if !snapshot.home().join(".local/lib").exists()
            && let Some(packages) = libraries::users_packages()
        {
            program.add_libraries(packages, &secrets);
        }
        let mut own = project::own_folders(command, top);
        own.retain(|folder| folder.starts_with(top));
        own.extend([top.to_owned(), program.start.clone()]);
        let mirror = Mirror::of_snapshot(workspace, &snapshot, &own, &program.readable)?;
        program.mirror = Some(mirror);
        program.snapshot = Some(snapshot);
        Ok(program)
    }

    /// Lets it read these folders, and import Python's modules from them.
    pub fn with_python_path(mut self, folders: &[PathBuf]) -> GradedProgram<'a> {
        const NAME: &str = "PYTHONPATH";
        if folders.is_empty() {
            return self;
        }
        let mut list: Vec<_> = self.chosen(NAME).into_iter().collect();
        for folder in folders {
            self.readable.add_tree(folder, &Secrets::default());
            list.push(folder.to_string_lossy().into_owned());
        }
        self.program
            .environment
            .push((NAME.to_owned(), list.join(":")));
        self
    }

    fn find(
        workspace: &'a Workspace,
        command: &[OsString],
        start: &Path,
        caps: RunLimits,
    ) -> Result<GradedProgram<'a>> {
        let Some((name, arguments)) = command.split_first() else {
            return Err(Error::input("name a program"));
        };
        let is_path = name.as_encoded_bytes().contains(&b'/');
        let beside = start.join(name);
        let shown = name.display();
        let sought = if is_path { beside.as_os_str() } else { name };
        let found = process::find_for_child(sought, !workspace.policy().no_sandbox);
        let found = found.ok_or_else(|| {
            Error::input(match (is_path, beside.is_file()) {
                (true, true) => format!("{shown} is not executable (chmod +x)"),
                (true, false) => format!("there is no program {shown}"),
                (false, true) => format!("{shown} is not on PATH; did you mean ./{shown}?"),
                (false, false) => format!("there is no program {shown} on PATH"),
            })
        })?;
        let resolved = project::named_paths(&command[..1], start).pop().flatten();
        Ok(GradedProgram {
            workspace,
            program: Program {
                arguments: arguments.to_vec(),
                ..Program::new(resolved.unwrap_or(found))
            },
            start: start.to_owned(),
            readable: Readable::default(),
            mirror: None,
            caps,
            snapshot: None,
        })
    }

    /// Lets it read the system, what the user has granted, and its interpreters.
    fn confine(&mut self, secrets: &mut Secrets) {
        for tree in &self.workspace.policy().allow_read {
            hide_outputs(tree, secrets);
        }
        let path = Path::new(&self.program.path);
        self.readable = self.workspace.readable(secrets);
        self.readable.add_interpreters(path, secrets);
        let variables = self.workspace.equip(&mut self.readable, secrets);
        self.program.environment.extend(variables);
        if path.parent().is_some_and(|parent| parent.ends_with("bin")) {
            self.readable.add_installation(path, secrets);
        }
        // A link that was handed in may lead anywhere, so only one that the user chose is followed.
        if !path.starts_with(&self.start) {
            self.readable.add_tree(path, secrets);
        }
    }

    /// Passes on the user's libraries, unless `--env` has chosen others.
    fn add_libraries(&mut self, libraries: Libraries, secrets: &Secrets) {
        if self.chosen(&libraries.variable.0).is_none() {
            for path in &libraries.paths {
                self.readable.add_tree(path, secrets);
            }
            self.program.environment.push(libraries.variable);
        }
    }

    /// Returns the value that `--env` gave a variable.
    fn chosen(&self, name: &str) -> Option<String> {
        let mut chosen = self.workspace.policy().allowance.environment.iter();
        let (_, value) = chosen.rfind(|(other, _)| other == name)?;
        Some(value.clone())
    }

    /// Runs it on `input`, and reads its output in the same form.
    pub fn answer(&self, input: &Document, deadline: Option<Instant>) -> Result<Answer> {
        let no_arguments = |_: &Path| Ok(Vec::new());
        let finished = &self.run(input.text.as_bytes(), deadline, no_arguments, |_| ())?;
        let mut background = Vec::new();
        let output = if finished.end == RunEnd::Ended(Ending::Exited(0)) {
            background.push("the program exited with status 0".to_owned());
            failure::read_output(input.form, &finished.output)
        } else {
            background.extend(failure::start_of_output(finished));
            Err(self.failure(finished))
        };
        background.extend(self.background(finished));
        Ok(Answer {
            background,
            ..Answer::plain(output)
        })
    }

    /// Runs it once in a fresh copy. `prepare` may add files to its home, and returns more
    /// arguments. `collect` may read what it has left there. The home goes at once, since it may
    /// fill the disk.
    pub(super) fn run(
        &self,
        input: &[u8],
        deadline: Option<Instant>,
        prepare: impl Fn(&Path) -> Result<Vec<OsString>>,
        collect: impl Fn(&Path),
    ) -> Result<Finished> {
        let supervisor = self.workspace.supervisor()?;
        Finished::soundly(|| {
            let home = PrivateFolder::new(supervisor)?;
            let mut program = self.program.clone();
            program.folder = Some(self.start.clone().into());
            if let Some(mirror) = &self.mirror {
                mirror.furnish(&home)?;
                let words = program.arguments.iter_mut().chain(&mut program.folder);
                for word in words.chain([&mut program.path]) {
                    if let Some(copy) = mirror.copy_of(Path::new(word), &home) {
                        *word = copy.into();
                    }
                }
            }
            program.arguments.extend(prepare(home.path())?);
            let job = self.job(program, input, deadline);
            let mut finished = supervisor.run_once(&job, Some(home.path()))?;
            finished.log = self.shorten(&finished.log, &home);
            collect(home.path());
            Ok(finished)
        })
    }

    fn job<'j>(
        &'j self,
        program: Program,
        input: &'j [u8],
        deadline: Option<Instant>,
    ) -> BatchRun<'j> {
        BatchRun {
            program,
            input,
            limit: self.caps.time,
            deadline,
            max_output_bytes: self.caps.output_mb << 20,
            readable: &self.readable,
            memory_mb: self.caps.memory_mb,
            is_build: false,
        }
    }

    /// Returns a log with the paths of its files as their author knows them.
    fn shorten(&self, log: &str, home: &PrivateFolder) -> String {
        match (&self.mirror, &self.snapshot) {
            (Some(mirror), Some(files)) => {
                files.shorten(&mirror.shorten(log, files.folder(), home))
            }
            (Some(mirror), None) => mirror.shorten(log, &self.start, home),
            (None, _) => log.to_owned(),
        }
    }

    fn failure(&self, finished: &Finished) -> Judgement {
        let mut judgement = failure::of(finished, "the program", self.caps.output_mb);
        if !self.workspace.policy().no_sandbox
            && let Some(lack) = process::hindrance(failure::complaint(finished))
        {
            judgement.is_hindered = true;
            judgement.cause = Some(lack);
        }
        judgement
    }

    /// Returns the end of a run's standard error, and what the sandbox had to do with its failure.
    pub(super) fn background(&self, finished: &Finished) -> Vec<String> {
        let mut lines = failure::end_of_log(finished);
        if !self.workspace.policy().no_sandbox {
            let job = self.job(Program::default(), &[], None);
            let said = failure::complaint(finished);
            lines.extend(
                job.permissions()
                    .advice(said, &self.start, true, MEMORY_SETTING),
            );
        }
        lines
    }
}

/// Hides every expected output under `folder`, even those of tests that are not being run.
fn hide_outputs(folder: &Path, secrets: &mut Secrets) {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file() && names::is_expected(entry.path()) {
            secrets.add(entry.path());
        }
    }
}
