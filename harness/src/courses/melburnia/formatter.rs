//! Runs students' source through whichever Python formatter is installed.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::process::{find_on_path, os};

/// Each rewrites the file that is named last. The first that is installed is used.
const FORMATTERS: [(&str, &[&str]); 3] = [
    ("ruff", &["format", "--isolated", "--no-cache"]),
    ("black", &["--quiet"]),
    ("yapf", &["--in-place"]),
];
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A formatter that is installed.
pub struct Formatter {
    pub name: &'static str,
    program: PathBuf,
    arguments: &'static [&'static str],
}

impl Formatter {
    pub fn find() -> Option<Formatter> {
        FORMATTERS.into_iter().find_map(|(name, arguments)| {
            Some(Formatter {
                name,
                program: std::path::absolute(find_on_path(name)?).ok()?,
                arguments,
            })
        })
    }

    pub fn format(&self, source: &str) -> Result<String, Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("player.py");
        fs::write(&file, source)?;
        let mut child = os::shield_from_interrupts(&mut Command::new(&self.program))
            .args(self.arguments)
            .arg(&file)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        match child.wait_timeout(TIME_LIMIT)? {
            Some(status) if status.success() => Ok(fs::read_to_string(file)?),
            Some(status) => Err(status.to_string().into()),
            None => {
                child.kill()?;
                child.wait()?;
                Err("it took too long".into())
            }
        }
    }
}
