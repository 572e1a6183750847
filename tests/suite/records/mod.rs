//! Records: going on with them, replaying them, and reading those of earlier releases.

mod doubts;
mod fixtures;
mod replay;
mod resume;

use serde_json::{Value, json};

use crate::support::{Folder, PATH, Ran, XADMIN, players, run};

/// A Tsuro league of four games a round, in which chance plays a part.
pub fn league(rounds: u32) -> Value {
    json!({
        "format": "league",
        "rounds": rounds,
        "options": {"table_size": 3},
        "players": players(&["first-s", "second-s", "third-s", "random"]),
    })
}

/// What a run that nothing disturbs prints and records.
pub struct Unbroken {
    pub stdout: String,
    pub record: String,
}

impl Unbroken {
    /// Leaves `config.json` and `whole.jsonl` in the folder.
    pub fn play(folder: &Folder, config: &Value, flags: &[&str]) -> Unbroken {
        let ran = folder.play(config, &[&["--record", "whole.jsonl"], flags].concat());
        Unbroken {
            stdout: ran.succeeds().stdout.clone(),
            record: folder.read("whole.jsonl"),
        }
    }

    #[track_caller]
    pub fn is_matched_by(&self, ran: &Ran, folder: &Folder, record: &str) {
        assert_eq!(ran.succeeds().stdout, self.stdout);
        assert!(folder.read(record) == self.record, "{record} differs");
    }
}

/// Runs xadmin after a shell command such as `ulimit -f 8`.
pub fn limited(folder: &Folder, limit: &str, arguments: &[&str]) -> Ran {
    let mut shell = std::process::Command::new("sh");
    let script = format!(r#"{limit} && exec "$@""#);
    shell.args(["-c", &script, "sh", XADMIN]).args(arguments);
    shell.current_dir(folder.path()).env("PATH", &*PATH);
    run(shell, "")
}
