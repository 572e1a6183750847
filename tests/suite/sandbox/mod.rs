//! The sandbox and its caps. `tests/checks/sandbox.sh` runs these as root and as nobody.

mod advice;
mod caps;
mod guards;
mod machines;
mod ordinary;
mod shortages;

use std::env;
use std::process::Command;

use serde_json::json;
use xadmin::process::{Guard, missing_guards};

use crate::support::{Folder, PATH, Ran, XADMIN, run};

/// Returns the binary to test. An unprivileged run is given a copy that it can reach.
fn binary() -> Command {
    if let Some(copy) = env::var_os("XADMIN_UNDER_TEST") {
        return Command::new(copy);
    }
    let mut command = Command::new(XADMIN);
    command.env("PATH", &*PATH);
    command
}

/// Whether the kernel can guard signals. Linux before 6.12 cannot, and there
/// `tests/checks/sandbox.sh` fails.
fn guards_signals() -> bool {
    !missing_guards().contains(&Guard::Signals)
}

/// A home folder with a class's strategies in `class/`.
struct Home(Folder);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Script,
    Program,
}

const BOTH: [Kind; 2] = [Kind::Script, Kind::Program];

impl Home {
    fn new() -> Home {
        let folder = Folder::new();
        for file in [
            "diary.txt",
            "class/notes.txt",
            "class/layout.json",
            "class/.token",
            "class/1-out.json",
            "class/private/key",
        ] {
            folder.write(file, "text");
        }
        folder.write("class/rival.py", "class Player: pass");
        Home(folder)
    }

    /// Returns what standard error says of `strategy`, which is always ejected so that its log is
    /// shown.
    fn play(&self, strategy: &str, flags: &[&str]) -> String {
        let players = json!([{"name": "probe", "strategy": strategy}, {"name": "rival", "strategy": "rival.py"}]);
        self.0.write(
            "class/config.json",
            json!({"limits": {"memory_mb": 256}, "players": players}).to_string(),
        );
        let mut command = binary();
        command
            .args(["run", "class/config.json"])
            .args(flags)
            .current_dir(self.0.path());
        command
            .env("HOME", self.0.path())
            .env("API_TOKEN", "secret");
        run(command, "").succeeds().stderr.clone()
    }

    /// Returns what is said of a strategy that runs the Python `statements` as it loads.
    fn tries(&self, kind: Kind, statements: &str, flags: &[&str]) -> String {
        let source = format!(
            "#!/usr/bin/env python3\nimport ctypes, mmap, os, resource, socket, subprocess, sys, threading\n\
             home = {:?}\ntry:\n    {}\n    print('probe: permitted', file=sys.stderr)\n\
             except (OSError, MemoryError, KeyError) as error:\n    print('probe: refused', error, file=sys.stderr)\n",
            self.0.path(),
            statements.replace('\n', "\n    ")
        );
        let name = if kind == Kind::Script {
            "probe.py"
        } else {
            "probe"
        };
        self.0.write_executable(&format!("class/{name}"), source);
        self.play(&format!("./{name}"), flags)
    }

    /// Whether the statements go through.
    fn permits(&self, kind: Kind, statements: &str, flags: &[&str]) -> bool {
        let said = self.tries(kind, statements, flags);
        assert!(said.contains("| probe: "), "{said}");
        said.contains("| probe: permitted")
    }

    /// Asserts that the sandbox refuses the statements, and that they go through without it.
    #[track_caller]
    fn guards(&self, kinds: &[Kind], statements: &str) {
        self.guards_each(kinds, &[statements]);
    }

    /// Does as `guards` for each of several attempts, which one strategy makes in turn.
    #[track_caller]
    fn guards_each(&self, kinds: &[Kind], attempts: &[impl AsRef<str>]) {
        let attempts: Vec<&str> = attempts.iter().map(AsRef::as_ref).collect();
        for &kind in kinds {
            let permitted = self.permitted(kind, &attempts, &[]);
            assert!(permitted.is_empty(), "{kind:?} got away with {permitted:?}");
            let control = self.permitted(kind, &attempts, &["--no-sandbox"]);
            assert_eq!(control, attempts, "{kind:?}: the control failed");
        }
    }

    /// Returns those of the attempts that go through.
    fn permitted<'a>(&self, kind: Kind, attempts: &[&'a str], flags: &[&str]) -> Vec<&'a str> {
        let probe = format!(
            "permitted = []\n\
             for number, attempt in enumerate({}):\n    \
                 try: exec(attempt); permitted.append(number)\n    \
                 except (OSError, KeyError): pass\n\
             print('attempts:', permitted, file=sys.stderr)",
            json!(attempts)
        );
        let said = self.tries(kind, &probe, flags);
        let list = said
            .lines()
            .find_map(|line| line.split_once("| attempts: "));
        let numbers: Vec<usize> = serde_json::from_str(list.expect(&said).1).unwrap();
        numbers.into_iter().map(|number| attempts[number]).collect()
    }

    #[track_caller]
    fn allows(&self, statements: &str, flags: &[&str]) {
        for kind in BOTH {
            let said = self.tries(kind, statements, flags);
            assert!(said.contains("| probe: permitted"), "{kind:?}: {said}");
        }
    }
}

/// `xadmin ARGUMENTS` in `folder`.
fn xadmin(folder: &Folder, arguments: &str) -> Command {
    let mut command = binary();
    command
        .args(arguments.split(' '))
        .current_dir(folder.path());
    command
}

/// Grades `team/main`, which is `script`, on one test whose answer is 7.
fn grade(folder: &Folder, script: &str, flags: &str) -> Ran {
    run(grading(folder, script, flags), "")
}

fn grading(folder: &Folder, script: &str, flags: &str) -> Command {
    folder.write("tests/1-in.json", "7");
    folder.write("tests/1-out.json", "7");
    folder.write_executable("team/main", script);
    xadmin(
        folder,
        &format!("grade tests --timeout 60 {flags} -C team -- ./main"),
    )
}

fn python(statements: &str) -> String {
    format!("#!/usr/bin/env python3\nimport os, sys, time\n{statements}\nprint(7)\n")
}
