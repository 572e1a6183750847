//! A `tests` part: a copy of its tests, and the running of them on a hand-in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::assignment::{Assignment, Occasion};
use super::cache;
use super::outcome::{PartOutcome, TestResult, TestResults};
use super::part::{Part, TestsPart};
use super::requirements::{Requirements, files_named};
use super::work::Work;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::grade::{
    self, Checker, Graded, GradedProgram, Grader, Oracle, Pair, RunLimits, Tolerance, Verdict,
};
use crate::loader::{Games, Loader};
use crate::source::Snapshot;
use crate::{process, report, text};

const PYTHON: &str = "python3";
/// The most that a program may print, which is as much as an expected output may hold.
const OUTPUT_MB: usize = 16;
/// A page shows this many characters of a failed test's input.
const SHOWN_INPUT: usize = 20_000;

/// The tests of one part, ready to be run on each hand-in.
pub struct Exam<'a> {
    /// A digest of all that staff have set, and that a result depends on.
    pub digest: String,
    pairs: Vec<Pair>,
    /// The start of each pair's input.
    inputs: Vec<Arc<str>>,
    /// The pairs' files are in this copy, so an edit in mid-run changes nothing.
    _copy: Snapshot,
    caps: RunLimits,
    tolerance: Tolerance,
    /// It tells the story of a failed test that is a tournament.
    oracle: Oracle,
    checker: Option<Checker<'a>>,
    /// The kits of the assignment's games, which the program may import.
    kits: Vec<PathBuf>,
}

/// Whether an item of `hidden`, such as `hard` or `hard/3`, matches whole names in the test's path.
pub fn covers(steps: &str, test: &str) -> bool {
    let steps = steps.trim_start_matches("./");
    let steps = steps.trim_end_matches("-in.json").trim_end_matches(".in");
    Path::new(test)
        .ancestors()
        .any(|path| path.ends_with(steps))
}

impl<'a> Exam<'a> {
    pub fn new(
        wanted: &Requirements,
        part: &Part,
        tests: &TestsPart,
        occasion: Occasion,
        games: Games<'a>,
    ) -> Result<Exam<'a>> {
        let assignment = wanted.assignment;
        let mut pairs = find_pairs(assignment, part)?;
        let copy = move_to_a_copy(&mut pairs, games.loader)?;
        let mut inputs = Vec::new();
        for pair in &pairs {
            let [input, _] = texts(pair)?;
            inputs.push(text::clip(&input, SHOWN_INPUT).into());
        }
        check_hidden(part, &tests.hidden, &pairs, occasion)?;
        check_program(&tests.run)?;
        if occasion == Occasion::Class {
            let overrides = assignment.overrides.values();
            let commands = overrides.filter_map(|changes| changes.run.get(&part.name));
            for command in commands {
                check_program(command)?;
            }
        }

        let command: Vec<OsString> = tests.checker.iter().map(OsString::from).collect();
        let open = || Checker::new(games.loader.workspace(), &command, assignment.folder());
        let checker = (!command.is_empty()).then(open).transpose()?;
        let with_kits = wanted.games_with_kits();
        let kit_hashes: Vec<&String> = with_kits.iter().map(|game| &game.home.hash).collect();
        let names: Vec<&str> = pairs.iter().map(|pair| &*pair.name).collect();
        let limits = json!([
            tests.timeout,
            tests.memory_mb,
            tests.tolerance.0,
            checker.as_ref().map(Checker::identity)
        ]);
        let time = Duration::from_secs_f64(tests.timeout);
        Ok(Exam {
            digest: cache::digest(&json!([names, copy.hash(), kit_hashes, limits])),
            pairs,
            inputs,
            _copy: copy,
            caps: RunLimits {
                time,
                output_mb: OUTPUT_MB,
                memory_mb: tests.memory_mb,
            },
            tolerance: tests.tolerance,
            oracle: Oracle::new(games, Game::default().name(), games.search.clone(), time)?,
            checker,
            kits: with_kits.iter().filter_map(|game| game.kit()).collect(),
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.pairs.iter().map(|pair| pair.name.clone()).collect()
    }

    pub fn run(&self, part: &Part, work: &Work, jobs: usize) -> Result<PartOutcome> {
        let program = match self.program(part, work) {
            Ok(program) => program,
            Err(Error::Input(why)) => return Ok(PartOutcome::Absent(why)),
            Err(error) => return Err(error),
        };
        let grader = Grader {
            deadline: work.context.deadline,
            tolerance: self.tolerance,
            checker: self.checker.as_ref(),
            ..Grader::new(&self.oracle, Some(&program))
        };
        let replace = |pair: &Pair| pair.replacing(&work.changes.replace);
        let pairs: Vec<Pair> = self.pairs.iter().map(replace).collect();
        let mut tests = Vec::new();
        for Graded {
            name, judgement, ..
        } in grader.run(&pairs, jobs, |_| Ok(()))?.tests
        {
            if judgement.verdict == Verdict::BrokenTest {
                let why = [vec![judgement.message.clone()], judgement.staff_lines()]
                    .concat()
                    .join("\n");
                return Ok(PartOutcome::Held(format!(
                    "mend the test {name}, which is broken for it: {why}"
                )));
            }
            let lines = [std::slice::from_ref(&judgement.message), &judgement.details].concat();
            tests.push(TestResult {
                name,
                failure: (!judgement.passed()).then(|| judgement.verdict.phrase().to_owned()),
                cause: text::clip(judgement.cause.as_ref().unwrap_or(&judgement.message), 200),
                explanation: lines.join("\n"),
                for_staff: judgement.for_staff,
                input: Arc::default(),
            });
        }
        let command = shell_command(work.changes.command(part));
        Ok(PartOutcome::Tested(TestResults { command, tests }))
    }

    /// Gives each test the input that this hand-in had, which the cache does not keep.
    pub fn add_inputs(&self, tested: &mut TestResults, work: &Work) {
        for (test, input) in tested.tests.iter_mut().zip(&self.inputs) {
            test.input = input.clone();
            for (from, to) in &work.changes.replace {
                test.input = test.input.replace(from, to).into();
            }
        }
    }

    /// Returns the hand-in's program for this part. An input error is the hand-in's own.
    fn program<'w>(&self, part: &Part, work: &'w Work) -> Result<GradedProgram<'w>> {
        let files = work.files()?;
        let loader = &work.context.loader;
        let written = work.changes.command(part);
        let mut command: Vec<OsString> = written.iter().map(OsString::from).collect();
        for place in files_named(written) {
            // What a build makes, such as a virtual environment's Python, may be a link to
            // anywhere.
            if !files.folder().join(&written[place]).exists() {
                let file = files.file(&written[place])?;
                let within = file.strip_prefix(files.folder()).unwrap_or(&file);
                command[place] = Path::new(".").join(within).into();
            }
        }
        // This is the players' Python, found behind any shim: pyenv's costs more than most tests.
        if written[0] == PYTHON {
            command[0] = loader.python_executable()?.into();
        }
        let program = GradedProgram::of_snapshot(loader.workspace(), files, &command, self.caps)?;
        Ok(program.with_python_path(&self.kits))
    }
}

/// Refuses a command whose program is neither the hand-in's own nor on this machine, since that is
/// the staff's to provide.
fn check_program(command: &[String]) -> Result<()> {
    let name = &command[0];
    if files_named(command).next() == Some(0)
        || name == PYTHON
        || process::find_on_path(name).is_some()
    {
        // One word with a space in it is likelier a whole command than a file's name.
        if !name.contains(' ') || command.len() > 1 || name.starts_with(['.', '/']) {
            return Ok(());
        }
    }
    let advice = if name.contains(' ') {
        "write each word as an item of its own".to_owned()
    } else {
        format!(
            "for a file of the hand-in, write \"./{}\"",
            name.trim_start_matches('/')
        )
    };
    let name = text::clip(name, 100);
    Err(Error::input(format!(
        "\"run\": there is no program {name:?} on this machine; {advice}"
    )))
}

/// Returns a part's tests, with names that do not depend on where xadmin was started.
fn find_pairs(assignment: &Assignment, part: &Part) -> Result<Vec<Pair>> {
    let root = assignment.path_of(part);
    let mut found = grade::find_pairs(std::slice::from_ref(&root), false)?;
    for file in &found.skipped {
        report::note(&format!("skipped {file}"));
    }
    if found.pairs.is_empty() {
        return Err(Error::input(format!(
            "no tests found in {}; {}",
            root.display(),
            grade::WHAT_A_TEST_IS
        )));
    }
    let folder = assignment.folder();
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    for pair in &mut found.pairs {
        texts(pair)?;
        if let Ok(name) = Path::new(&pair.name).strip_prefix(folder) {
            pair.name = name.to_string_lossy().into_owned();
        }
    }
    Ok(found.pairs)
}

/// Copies the files of the `pairs`, and has them read the copy from now on.
fn move_to_a_copy(pairs: &mut [Pair], loader: &Loader) -> Result<Snapshot> {
    let mut files = Vec::new();
    for (number, pair) in pairs.iter_mut().enumerate() {
        for file in [&mut pair.input, &mut pair.expected] {
            let mut name = OsString::from(format!("{number}."));
            name.push(file.file_name().unwrap_or_default());
            let original = std::mem::replace(file, PathBuf::from(&name));
            files.push((PathBuf::from(name), original));
        }
    }
    let copy = Snapshot::gather(loader.workspace(), &files)?;
    for pair in pairs {
        pair.input = copy.folder().join(&pair.input);
        pair.expected = copy.folder().join(&pair.expected);
    }
    Ok(copy)
}

fn texts(pair: &Pair) -> Result<[String; 2]> {
    let broken = |why| Error::input(format!("the test {} is broken: {why}", pair.name));
    pair.texts().map_err(broken)
}

/// Refuses a name in `hidden` that fits no test, since a misspelt one would leave tests on show.
fn check_hidden(part: &Part, hidden: &[String], pairs: &[Pair], occasion: Occasion) -> Result<()> {
    for steps in hidden {
        if pairs.iter().any(|pair| covers(steps, &pair.name)) {
            continue;
        }
        let known = pairs.iter().flat_map(|pair| pair.name.split('/'));
        let lack = format!("no test has {steps:?} in its path");
        let advice = text::suggestion(steps, known);
        if occasion != Occasion::OwnCheck {
            return Err(Error::input(format!("\"hidden\": {lack}{advice}")));
        }
        report::note(&format!(
            "the part {:?} has hidden tests, but {lack}. That is right in a student's copy; \
             in the staff's, it would leave them on show{advice}",
            part.name
        ));
    }
    Ok(())
}

/// Returns a command as its student would type it at the top of the hand-in.
fn shell_command(words: &[String]) -> String {
    let join = |words: &[&str]| shlex::try_join(words.iter().copied()).unwrap_or_default();
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[0].trim_start_matches("./").rsplit_once('/') {
        // The student's own program starts in its own folder.
        Some((folder, name)) if !words[0].starts_with('/') => {
            let program = format!("./{name}");
            words[0] = &program;
            format!("(cd {} && {})", join(&[folder]), join(&words))
        }
        _ => join(&words),
    }
}
