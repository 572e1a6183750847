//! What each task of the job array runs, and the files that it leaves.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::{env, io};

use sha2::{Digest, Sha256};

use crate::error::{Blame, Result};
use crate::text;

/// The variables that reach the tasks even where sbatch is told to export nothing.
const VARIABLES: [&str; 2] = ["XADMIN_PLUGINS", "XADMIN_PYTHON"];
const SHOWN_LOG_LINES: usize = 12;

/// The command line of each task of a job array.
pub struct Task {
    pub command: Command,
    /// The command's flags, besides the shard, its file and the jobs.
    pub flags: Vec<OsString>,
    /// By default, one for each core that Slurm grants.
    pub jobs: Option<usize>,
}

/// What a task does, and to which files.
pub enum Command {
    /// `xadmin run`, with this configuration.
    Run(PathBuf),
    /// The same, with one that came from a stream, which a task cannot read again.
    RunText(String),
    /// `xadmin mark`, with an assignment and its hand-ins.
    Mark([PathBuf; 2]),
}

/// The folder that holds the shards until they are merged. Its name comes from the work, so that
/// the same command finds it again, and is safe in a script and in Slurm's file patterns.
pub(super) struct ShardFolder {
    pub name: String,
}

impl ShardFolder {
    /// Names the folder of some shards. `identity` tells this work from any other.
    pub fn new(identity: &str, shards: u64) -> ShardFolder {
        let digest = Sha256::digest(format!("{identity} {shards}"));
        ShardFolder {
            name: format!("xadmin-shards-{}", hex::encode(&digest[..6])),
        }
    }

    pub fn join(&self, file: &str) -> PathBuf {
        Path::new(&self.name).join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.join(file);
        fs::write(&path, contents)
            .blame_machine(format_args!("cannot write {}", path.display()))?;
        Ok(path)
    }

    pub fn record(&self, shard: u64) -> PathBuf {
        self.join(&format!("{shard}.jsonl"))
    }

    /// Returns where Slurm writes. It reads the working directory as part of this pattern, and
    /// cannot start a task whose pattern leads nowhere.
    pub fn slurm_log(&self) -> String {
        let here = env::current_dir().unwrap_or_default();
        if here.to_string_lossy().contains(['%', '\\']) {
            return "/dev/null".to_owned();
        }
        format!("{}/%a.slurm", self.name)
    }

    /// Returns the exit status of the shard's latest run, if that failed and the task lived to say
    /// so.
    pub fn status(&self, shard: u64) -> Option<u8> {
        let status = fs::read_to_string(self.join(&format!("{shard}.status")));
        status.ok()?.trim().parse().ok()
    }

    pub fn forget_failure(&self, shard: u64) {
        for kind in ["status", "log"] {
            let _ = fs::remove_file(self.join(&format!("{shard}.{kind}")));
        }
    }

    /// Returns what the shard said of the guards that its node lacks.
    pub fn missing_guards(&self, shard: u64) -> Vec<String> {
        let log = fs::read(self.join(&format!("{shard}.log"))).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let notes = log
            .lines()
            .filter_map(|line| line.strip_prefix("note: this kernel lacks "));
        notes.map(str::to_owned).collect()
    }

    /// Returns the shard's own error, or else the end of what it and Slurm wrote.
    pub fn failure_message(&self, shard: u64) -> String {
        let read = |kind: &str| -> io::Result<String> {
            let bytes = fs::read(self.join(&format!("{shard}.{kind}")))?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        let log = ["log", "slurm"].map(|kind| read(kind).unwrap_or_default());
        let log = format!("\n{}", log.concat());
        if let Some((_, error)) = log.rsplit_once("\nerror: ") {
            return text::clip(error.trim(), 4000);
        }
        let lines: Vec<_> = log.trim().lines().collect();
        match &lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..] {
            [] => "it left no message; the nodes must see this folder at the same path".to_owned(),
            last => last.join("\n"),
        }
    }
}

impl Task {
    /// Writes the batch script, and returns its path.
    pub(super) fn write(&self, folder: &ShardFolder, shards: u64) -> Result<PathBuf> {
        let program = env::current_exe().blame_machine("cannot find xadmin's own path")?;
        let here = env::current_dir().blame_machine("cannot find the working directory")?;
        let mut script = b"#!/bin/sh\ncd ".to_vec();
        script.extend(quoted(here));
        script.extend(b" || exit\n");
        for name in VARIABLES {
            if let Some(value) = env::var_os(name) {
                script.extend(format!("export {name}=").bytes());
                script.extend(quoted(value));
                script.push(b'\n');
            }
        }
        script.extend(format!("shard={}/$SLURM_ARRAY_TASK_ID\n", folder.name).bytes());
        script.extend(quoted(program));
        let (name, own_file) = match self.command {
            Command::Run(_) | Command::RunText(_) => ("run", "--resume --record"),
            Command::Mark(_) => ("mark", "--progress"),
        };
        script.extend(format!(" {name}").bytes());
        for flag in &self.flags {
            script.push(b' ');
            script.extend(quoted(flag));
        }
        let jobs = self.jobs.map(|jobs| jobs.to_string());
        let jobs = jobs.as_deref().unwrap_or("${SLURM_CPUS_ON_NODE:-1}");
        let shard = format!("$SLURM_ARRAY_TASK_ID/{shards}");
        script.extend(
            format!(r#" --jobs "{jobs}" --shard "{shard}" {own_file} "$shard.jsonl" -- "#).bytes(),
        );
        match &self.command {
            Command::Run(path) => script.extend(quoted(path)),
            Command::Mark(paths) => script.extend(paths.each_ref().map(quoted).join(&b' ')),
            Command::RunText(json) => {
                script.extend(b"- <");
                script.extend(quoted(folder.write("config.json", json)?));
            }
        }
        script.extend(
            br#" >/dev/null 2>"$shard.log" && exit
status=$?
echo $status >"$shard.status"
exit $status
"#,
        );
        folder.write("task.sh", script)
    }
}

/// Returns one word for `sh`, whatever bytes it holds.
fn quoted(word: impl AsRef<OsStr>) -> Vec<u8> {
    let mut quoted = vec![b'\''];
    for &byte in word.as_ref().as_encoded_bytes() {
        match byte {
            b'\'' => quoted.extend(br"'\''"),
            // sbatch refuses a script in which this comes before a line break.
            b'\r' => quoted.extend(b"\r''"),
            _ => quoted.push(byte),
        }
    }
    quoted.push(b'\'');
    quoted
}
