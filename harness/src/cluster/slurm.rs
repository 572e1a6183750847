//! Slurm's three commands. None of them needs the accounting database.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fmt};

use crate::error::{Blame, Error, Result};
use crate::process::find_on_path;
use crate::process::os;
use crate::text;

/// A job array, as `sbatch --parsable` names it: `12`, or `12;cluster`.
#[derive(Clone, Debug)]
pub(super) struct SlurmJob {
    pub id: u64,
    cluster: Option<String>,
}

pub(super) fn check_installed() -> Result<()> {
    let is_missing = |name: &&str| find_on_path(name).is_none();
    match ["sbatch", "squeue", "scancel"].into_iter().find(is_missing) {
        None => Ok(()),
        Some(name) => Err(Error::machine(format!(
            "--slurm needs Slurm's {name}, which is not on PATH; run this on a cluster's \
             login node, or play shards yourself with --shard and `xadmin merge`"
        ))),
    }
}

impl SlurmJob {
    pub fn submit(options: &[OsString], script: &Path) -> Result<SlurmJob> {
        let mut sbatch = Command::new("sbatch");
        let options = options.iter().filter_map(without_quiet);
        let said = output(sbatch.args(options).arg("--parsable").arg(script))?;
        said.lines().rev().find_map(SlurmJob::parse).ok_or_else(|| {
            let said = text::clip(said.trim(), 200);
            Error::machine(format!("sbatch gave no job id, but {said:?}"))
        })
    }

    pub fn parse(text: &str) -> Option<SlurmJob> {
        let mut parts = text.trim().split(';');
        Some(SlurmJob {
            id: parts.next()?.parse().ok()?,
            cluster: parts.next().map(str::to_owned),
        })
    }

    /// Returns, for each task that has not ended, why it waits. Asks by name, because asking for
    /// the id of a job that Slurm has forgotten fails just as a lost connection does.
    pub fn live_tasks(&self, name: &str) -> Result<Vec<String>> {
        let mut squeue = self.command("squeue");
        let name = format!("--name={name}");
        let user = format!("--user={}", os::user_id());
        let queue = output(squeue.args(["--noheader", "--all", "--format=%F %r", &user, &name]))?;
        let id = format!("{} ", self.id);
        let reasons = queue.lines().filter_map(|line| line.strip_prefix(&id));
        Ok(reasons.map(str::to_owned).collect())
    }

    pub fn cancel(&self) -> Result<()> {
        output(self.command("scancel").arg(self.id.to_string())).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // A user's defaults, such as SQUEUE_STATES, would hide tasks.
        let prefix = format!("{}_", program.to_uppercase());
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(prefix.as_bytes()) {
                command.env_remove(name);
            }
        }
        command.args(
            self.cluster
                .iter()
                .map(|cluster| format!("--clusters={cluster}")),
        );
        command
    }
}

impl fmt::Display for SlurmJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)?;
        self.cluster
            .iter()
            .try_for_each(|cluster| write!(f, ";{cluster}"))
    }
}

/// Returns an option without any `--quiet` in it, since a quiet sbatch keeps the job's id to
/// itself.
fn without_quiet(option: &OsString) -> Option<OsString> {
    let Some(word) = option.to_str() else {
        return Some(option.clone());
    };
    // A long option may be cut short, and short ones that take no value may be run together.
    let is_long = word.starts_with("--qu") && "--quiet".starts_with(word);
    let rest = word[1..].trim_start_matches(['H', 'O', 'Q', 's', 'v', 'W']);
    let kept = word[..word.len() - rest.len()].replace('Q', "") + rest;
    (!is_long && kept != "-").then(|| kept.into())
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    // Ctrl-C must not reach it: an sbatch that is cut short may leave a job that nobody knows of.
    let ran = os::shield_from_interrupts(command)
        .stdin(Stdio::null())
        .output();
    let ran = ran.blame_machine(format_args!("cannot run {program}"))?;
    if !ran.status.success() {
        let said = text::clip(String::from_utf8_lossy(&ran.stderr).trim(), 2000);
        return Err(Error::machine(format!(
            "{program} failed ({}): {said}",
            ran.status
        )));
    }
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
}
