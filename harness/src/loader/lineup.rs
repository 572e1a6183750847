//! The strategies of one tournament, each with its launcher and what it may read.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Failure, Hosted, Kind, Loader, Player, Roster, Setup, Strategy};
use crate::error::Result;
use crate::process::{Child, Readable, Runtime, Secrets, current_core};
use crate::record::Limits;
use crate::sync::lock;

pub struct Lineup<'a> {
    pub(super) loader: &'a Loader,
    pub(super) limits: Limits,
    entries: Vec<Arc<Entry>>,
    /// How many processes may wait for another game.
    spare_limit: usize,
    /// Least recently used first.
    spares: Mutex<VecDeque<Spare>>,
}

pub(super) struct Entry {
    pub strategy: Arc<Strategy>,
    pub runtime: Runtime,
    pub readable: Readable,
}

struct Spare {
    index: usize,
    core: Option<usize>,
    child: Child,
}

impl<'a> Lineup<'a> {
    /// Starts whatever launchers are needed, so that a missing Python shows before the first game.
    pub fn new(
        loader: &'a Loader,
        strategies: &[Arc<Strategy>],
        limits: Limits,
    ) -> Result<Lineup<'a>> {
        let mut secrets = Secrets::default();
        let entrants = strategies.iter().filter_map(|strategy| strategy.path());
        entrants
            .chain(loader.settings.secrets.iter().map(AsRef::as_ref))
            .for_each(|path| secrets.add(path));

        let mut by_strategy = HashMap::new();
        let mut by_folder = HashMap::new();
        let mut entries = Vec::new();
        for strategy in strategies {
            if let Some(entry) = by_strategy.get(&Arc::as_ptr(strategy)) {
                entries.push(Arc::clone(entry));
                continue;
            }
            let place = (strategy.path().and_then(Path::parent), strategy.kind.name());
            let readable = by_folder
                .entry(place)
                .or_insert_with(|| shared_readable(loader, strategy.kind, place.0, &secrets));
            let entry = Arc::new(Entry::new(loader, strategy, readable.clone()?, &secrets)?);
            by_strategy.insert(Arc::as_ptr(strategy), entry.clone());
            entries.push(entry);
        }
        Ok(Lineup {
            loader,
            limits,
            entries,
            spare_limit: 0,
            spares: Mutex::default(),
        })
    }

    /// Lets up to `processes` wait between games, each to serve its own player again.
    pub fn reusing(mut self, processes: usize) -> Lineup<'a> {
        self.spare_limit = processes;
        self
    }

    /// As [`Roster::player`], with what more is known of a local strategy.
    pub fn hosted(&self, index: usize, setup: &Setup) -> Result<Hosted<'_>> {
        let mut spare = self.take_spare(index);
        loop {
            let reused = spare.is_some();
            let player = Hosted::start(self, index, setup, spare.take());
            match player.failure() {
                // What an earlier game left in the process, such as a leak, is not this one's fault.
                Some(_) if reused => {}
                Some(Failure::Error(error)) => return Err(error.clone()),
                _ => return Ok(player),
            }
        }
    }

    pub(super) fn entry(&self, index: usize) -> &Entry {
        &self.entries[index]
    }

    fn take_spare(&self, index: usize) -> Option<Child> {
        let mut spares = lock(&self.spares);
        let at = spares
            .iter()
            .rposition(|it| (it.index, it.core) == (index, current_core()))?;
        let mut child = spares.remove(at)?.child;
        child.log().clear();
        Some(child)
    }

    /// Takes back a healthy process, to keep or to end.
    pub(super) fn hand_back(&self, index: usize, child: Child) {
        // A program is given its set-up only when it starts.
        if self.spare_limit == 0 || self.entry(index).strategy.kind == Kind::Program {
            return;
        }
        let mut spares = lock(&self.spares);
        spares.push_back(Spare {
            index,
            core: current_core(),
            child,
        });
        let oldest = (spares.len() > self.spare_limit).then(|| spares.pop_front());
        drop(spares);
        drop(oldest);
    }
}

impl Roster for Lineup<'_> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(self.hosted(index, setup)?))
    }
}

impl Entry {
    fn new(
        loader: &Loader,
        strategy: &Arc<Strategy>,
        mut readable: Readable,
        secrets: &Secrets,
    ) -> Result<Entry> {
        let mut runtime = Runtime::Native;
        if strategy.kind == Kind::Python
            && let Ok(script) = strategy.script()
        {
            runtime = loader.python()?.runtime(script, secrets);
            loader.supervisor.warm_up(&runtime)?;
        }
        if let Some(path) = strategy.path() {
            readable.add_own(path);
            if strategy.kind == Kind::Program {
                readable.add_interpreters(path, secrets);
            }
        }
        Ok(Entry {
            strategy: strategy.clone(),
            runtime,
            readable,
        })
    }
}

/// What all strategies of one kind in one folder may read.
fn shared_readable(
    loader: &Loader,
    kind: Kind,
    folder: Option<&Path>,
    secrets: &Secrets,
) -> Result<Readable> {
    let mut readable = Readable::system(secrets);
    if kind == Kind::Python {
        loader.python()?.add_readable(&mut readable, secrets);
    }
    if let Some(folder) = folder {
        readable.add_beside(folder, secrets);
    }
    loader
        .settings
        .allow_read
        .iter()
        .for_each(|path| readable.add_tree(path, secrets));
    Ok(readable)
}
