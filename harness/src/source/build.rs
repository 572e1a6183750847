//! Runs an entrant's own build command.

use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use super::layout::Layout;
use super::private_folder::PrivateFolder;
use super::snapshot::Snapshot;
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::process::{BatchRun, Ending, Finished, Program, RunEnd};
use crate::text;

/// No setting lifts a build's memory cap, so its advice reads "nothing raises that".
const NO_MEMORY_SETTING: &str = "nothing";

const LIMIT: Duration = Duration::from_secs(300);
const MEMORY_MB: u64 = 4096;
const SHELL: &str = "/bin/sh";
const SHOWN_LINES: usize = 20;

impl Snapshot {
    /// Returns a copy in which the shell has run `command`, in the sandbox. The folder `programs`
    /// comes first on its `PATH`, and it is stopped at the `deadline`.
    pub fn build(
        &self,
        workspace: &Workspace,
        command: &str,
        programs: Option<&Path>,
        deadline: Option<Instant>,
    ) -> Result<Snapshot> {
        let secrets = &workspace.secrets()?;
        // The copy stays where it was built, because a build may write its own path into a file.
        let holder = PrivateFolder::new(workspace.supervisor()?)?;
        let folder = holder.path().join("files");
        Layout::whole(&self.folder, "files".as_ref()).furnish(&holder)?;

        let mut readable = workspace.readable(secrets);
        readable.add_interpreters(SHELL.as_ref(), secrets);
        let mut environment = workspace.equip(&mut readable, secrets);
        if let Some(programs) = programs {
            readable.add_installation(&programs.join("python3"), secrets);
            let mut chosen = workspace.policy().allowance.environment.iter();
            let chosen = chosen.rfind(|(name, _)| name == "PATH");
            let path = chosen.map_or_else(|| env::var("PATH"), |(_, path)| Ok(path.clone()));
            let path = format!("{}:{}", programs.display(), path.unwrap_or_default());
            environment.push(("PATH".to_owned(), path));
        }
        // All that it prints goes to the log, which keeps the end.
        let script = format!("exec >&2; {command}");
        let job = BatchRun {
            program: Program {
                arguments: vec!["-c".into(), script.into()],
                folder: Some(folder.clone().into()),
                environment,
                ..Program::new(SHELL)
            },
            input: &[],
            limit: LIMIT,
            deadline,
            max_output_bytes: 0,
            readable: &readable,
            memory_mb: MEMORY_MB,
            is_build: true,
        };
        let supervisor = workspace.supervisor()?;
        let finished = supervisor.run_in(&job, Some(holder.path()))?;
        let built = Snapshot {
            holder,
            folder,
            facts: self.facts.clone(),
        };
        let Some(mut why) = failure(&finished, &built.folder) else {
            return Ok(built);
        };
        let advice =
            job.permissions()
                .advice(&finished.log, &built.folder, true, NO_MEMORY_SETTING);
        why.extend(
            advice
                .filter(|_| supervisor.is_sandboxed())
                .map(|advice| format!("\n{advice}")),
        );
        Err(Error::Input(
            built.shorten(&why).replace("$TMPDIR/files/", ""),
        ))
    }
}

fn failure(finished: &Finished, folder: &Path) -> Option<String> {
    let is_intact = folder.symlink_metadata().is_ok_and(|found| found.is_dir());
    let how = match &finished.end {
        RunEnd::Ended(Ending::Exited(0)) if is_intact => return None,
        RunEnd::Ended(Ending::Exited(0)) => "it removed its own folder".to_owned(),
        RunEnd::Ended(ending) => ending.to_string(),
        RunEnd::Overran(overrun) => format!("it went {overrun}"),
        RunEnd::Exceeded(excess) => excess.to_string(),
        RunEnd::Unstarted(why) => why.clone(),
        RunEnd::Flooded => "it was stopped".to_owned(),
        RunEnd::Cancelled => "the budget for the whole run was used up".to_owned(),
    };
    let log = text::printable_lines(&finished.log);
    let lines: Vec<&str> = log.lines().collect();
    let end = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
    let end = end
        .map(|line| text::clip(line, 300))
        .collect::<Vec<_>>()
        .join("\n");
    Some(
        format!("its build failed: {how}\n{end}")
            .trim_end()
            .to_owned(),
    )
}
