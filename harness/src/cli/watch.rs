//! `--watch`: the observer, live on loopback.

use crate::error::{Error, Result};
use crate::record::{Event, Sink};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "watching")]
pub struct Args {
    /// Serve the observer on loopback while the tournament runs
    #[arg(long)]
    watch: bool,
}

pub struct Watcher;

impl Args {
    pub fn is_wanted(&self) -> bool {
        self.watch
    }

    pub fn start(&self) -> Result<Option<Watcher>> {
        if self.watch {
            Err(Error::input("--watch is not built yet"))
        } else {
            Ok(None)
        }
    }
}

impl Watcher {
    /// Called once the result is printed.
    pub fn linger(self) -> Result<()> {
        Ok(())
    }
}

impl Sink for Watcher {
    fn event(&mut self, _: &Event) -> Result<()> {
        Ok(())
    }
}
