//! A `tests` part: its pairs, and a hand-in's go at them.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::assignment::{Assignment, Part, Tests};
use super::kits::Kits;
use super::outcome::{Outcome, Test};
use super::work::Work;
use super::{Occasion, cache};
use crate::class::{has_extension, own_trouble};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::grade::{self, Caps, Examinee, Graded, Grader, Oracle, Pair, Tolerance};
use crate::loader::Games;
use crate::{process, report, text};

/// An argument with one of these extensions is a file of the hand-in.
const SOURCES: &str = "py js mjs ts rkt rb jar java sh pl php lua";
const PYTHON: &str = "python3";
const PYTHON_PATH: &str = "PYTHONPATH";
/// As much as an expected output may hold.
const OUTPUT_MB: usize = 16;

pub struct Exam {
    /// Of all that staff have set, and that a result depends on.
    pub digest: String,
    pairs: Vec<Pair>,
    caps: Caps,
    tolerance: Tolerance,
    /// It tells the story of a failed test that is a tournament.
    oracle: Oracle,
    kits: Kits,
}

/// The places of the words of a command that name files of the hand-in.
pub fn files_named(command: &[String]) -> impl Iterator<Item = usize> {
    (0..command.len()).filter(|&at| {
        let word = &command[at];
        let is_file = if at == 0 {
            word.contains('/')
        } else {
            has_extension(word.as_ref(), SOURCES)
        };
        is_file && !word.starts_with(['/', '-']) && (at == 0 || !command[0].contains('/'))
    })
}

/// Whether `steps`, such as `hard` or `hard/3`, are whole steps of the test's name.
pub fn covers(steps: &str, test: &str) -> bool {
    let steps = steps.trim_start_matches("./").trim_end_matches("-in.json");
    Path::new(test).ancestors().any(|it| it.ends_with(steps))
}

impl Exam {
    pub fn new(
        assignment: &Assignment,
        part: &Part,
        tests: &Tests,
        occasion: Occasion,
        games: Games,
        kits: &Kits,
    ) -> Result<Exam> {
        let root = assignment.folder().join(&part.path);
        let mut found = grade::find_pairs(std::slice::from_ref(&root), false)?;
        (found.skipped.iter()).for_each(|file| report::note(&format!("skipped {file}")));
        if found.pairs.is_empty() {
            return Err(Error::input(format!(
                "no tests found in {}; a test is a pair such as 1-in.json and 1-out.json",
                root.display()
            )));
        }
        let mut contents = kits.hashes();
        for pair in &mut found.pairs {
            let broken = |why| Error::input(format!("the test {} is broken: {why}", pair.name));
            let texts = pair.texts().map_err(broken)?;
            // Students see these names, which must not depend on where xadmin was started.
            let folder = assignment.folder();
            let name =
                Path::new(&pair.name).strip_prefix(folder.strip_prefix(".").unwrap_or(folder));
            pair.name = name.map_or(pair.name.clone(), |it| it.to_string_lossy().into_owned());
            contents.push(cache::digest(&json!([pair.name, texts])));
        }
        let is_idle = |steps: &&String| !found.pairs.iter().any(|it| covers(steps, &it.name));
        for steps in tests.hidden.iter().filter(is_idle) {
            let known = found.pairs.iter().flat_map(|it| it.name.split('/'));
            let lack = format!("no test has {steps:?} in its path");
            let advice = text::suggestion(steps, known);
            // A misspelt name would quietly show a hidden test.
            if occasion != Occasion::OwnCheck {
                return Err(Error::input(format!("\"hidden\": {lack}{advice}")));
            }
            report::note(&format!(
                "the part {:?} has hidden tests, but {lack}. That is right in a student's copy; \
                 in the staff's, it would leave them on show{advice}",
                part.name
            ));
        }
        let changed = assignment
            .overrides
            .values()
            .filter_map(|it| it.run.get(&part.name));
        let changed = changed.filter(|_| occasion == Occasion::Class);
        changed
            .chain([&tests.run])
            .try_for_each(|it| check_program(it))?;

        let time = Duration::from_secs_f64(tests.timeout);
        Ok(Exam {
            digest: cache::digest(&json!([
                contents,
                tests.timeout,
                tests.memory_mb,
                tests.tolerance.0
            ])),
            tolerance: tests.tolerance,
            pairs: found.pairs,
            caps: Caps {
                time,
                output_mb: OUTPUT_MB,
                memory_mb: tests.memory_mb,
            },
            oracle: Oracle::new(games, Game::default().name(), games.search.clone(), time)?,
            kits: kits.clone(),
        })
    }

    pub fn sit(&self, part: &Part, work: &Work, jobs: usize) -> Result<Outcome> {
        let program = match own_trouble(self.program(part, work))? {
            Ok(program) => program,
            Err(why) => return Ok(Outcome::Absent(work.tidy(&why))),
        };
        let grader = Grader {
            oracle: &self.oracle,
            program: Some(&program),
            harness: None,
            deadline: work.host.deadline,
            tolerance: self.tolerance,
            bless: None,
        };
        let pairs = Vec::from_iter(
            self.pairs
                .iter()
                .map(|it| it.replacing(&work.changes.replace)),
        );
        let test = |Graded {
                        name, judgement, ..
                    }| match judgement.verdict {
            grade::Verdict::BrokenTest => Err(Error::input(format!(
                "the test {name} is broken for {}: {}",
                work.hand_in.id(),
                judgement.message
            ))),
            verdict => Ok(Test {
                name,
                failure: (!judgement.passed()).then(|| verdict.phrase().to_owned()),
                explanation: work.tidy(
                    &[vec![judgement.message], judgement.details]
                        .concat()
                        .join("\n"),
                ),
            }),
        };
        let graded = grader.run(&pairs, jobs, |_| Ok(()))?.tests;
        Ok(Outcome::Tested(
            graded.into_iter().map(test).collect::<Result<_>>()?,
        ))
    }

    /// An input error is the hand-in's own.
    fn program<'a>(&self, part: &Part, work: &'a Work) -> Result<Examinee<'a>> {
        let (files, written, host) = (work.files()?, work.changes.command(part), &work.host);
        let mut command = Vec::from_iter(written.iter().map(OsString::from));
        let mut folder = files.folder().to_owned();
        for at in files_named(written) {
            let file = files.file(&work.wanted.name_for(&files, &written[at]))?;
            if let (0, Some(parent)) = (at, file.parent()) {
                folder = parent.to_owned();
            }
            command[at] = file.into();
        }
        // The players' Python, which is found behind any shim: pyenv's costs more than most tests.
        if written[0] == PYTHON {
            command[0] = host.loader.python_executable()?.into();
        }
        let mut program = Examinee::new(host.supervisor()?, &command, &folder, self.caps)?;
        let mut granted = self.kits.folders();
        if !granted.is_empty() {
            let mut variables = host.settings.allowance.environment.iter();
            let chosen = variables.rfind(|(name, _)| name == PYTHON_PATH);
            let chosen = chosen.map(|(_, folders)| folders.into());
            let kits = granted.iter().map(|it| it.to_string_lossy());
            let folders = Vec::from_iter(chosen.into_iter().chain(kits));
            program.set_variable(PYTHON_PATH, folders.join(":"));
        }
        granted.extend_from_slice(&host.settings.allow_read);
        granted.push(files.folder().to_owned());
        Ok(program.confine(&command, &granted, grade::secrets(&host.private)))
    }
}

/// A program that is not the hand-in's own is the staff's to provide.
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
    let advice = match name.contains(' ') {
        true => "write each word as an item of its own".to_owned(),
        false => format!(
            "for a file of the hand-in, write \"./{}\"",
            name.trim_start_matches('/')
        ),
    };
    let name = text::clip(name, 100);
    Err(Error::input(format!(
        "\"run\": there is no program {name:?} on this machine; {advice}"
    )))
}
