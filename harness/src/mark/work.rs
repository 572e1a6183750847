//! A hand-in while it is being marked: its copy, its build, and what staff have changed for it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::{Value, json};

use super::assignment::{Assignment, Part};
use super::overrides::Override;
use super::wanted::Wanted;
use crate::class::{HandIn, own_trouble};
use crate::error::{Error, Result};
use crate::loader::{Loader, Settings, Snapshot, Strategy};
use crate::process::Supervisor;

/// What starts a hand-in's code. One with an environment of its own has a host of its own.
#[derive(Clone)]
pub struct Host {
    pub loader: Loader,
    pub settings: Settings,
    /// What a graded program must not read.
    pub private: Vec<PathBuf>,
    /// When the budget for the whole run is used up.
    pub deadline: Option<Instant>,
    supervisor: Arc<OnceLock<Result<Supervisor>>>,
}

pub struct Work<'a> {
    pub hand_in: &'a HandIn,
    pub host: Host,
    pub changes: Override,
    pub wanted: Wanted,
    build: Option<String>,
    source: Result<Arc<Snapshot>, String>,
    /// Made only if something is left to run.
    built: OnceLock<Result<Arc<Snapshot>>>,
}

impl Host {
    pub fn new(
        loader: Loader,
        settings: Settings,
        private: Vec<PathBuf>,
        deadline: Option<Instant>,
    ) -> Host {
        Host {
            loader,
            settings,
            private,
            deadline,
            supervisor: Arc::default(),
        }
    }

    /// For graded programs.
    pub fn supervisor(&self) -> Result<&Supervisor> {
        let start = || Supervisor::start(!self.settings.no_sandbox, &self.settings.allowance);
        (self.supervisor.get_or_init(start).as_ref()).map_err(Clone::clone)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    /// The settings that can change a result.
    pub fn flags(&self) -> String {
        let secrets = Vec::new();
        format!(
            "{:?}",
            Settings {
                secrets,
                ..self.settings.clone()
            }
        )
    }

    fn with_environment(&self, more: &[(String, String)]) -> Host {
        if more.is_empty() {
            return self.clone();
        }
        let mut settings = self.settings.clone();
        settings.allowance.environment.extend_from_slice(more);
        Host::new(
            Loader::new(settings.clone()),
            settings,
            self.private.clone(),
            self.deadline,
        )
    }
}

impl<'a> Work<'a> {
    pub fn new(hand_in: &'a HandIn, assignment: &Assignment, host: &Host) -> Result<Work<'a>> {
        let changes = (hand_in.students.iter()).find_map(|it| assignment.overrides.get(&it.id));
        let changes = changes.cloned().unwrap_or_default();
        let host = host.with_environment(&changes.env);
        let build = changes.build.clone().or(assignment.build.clone());
        let build = build.filter(|command| !command.trim().is_empty());
        Ok(Work {
            source: own_trouble(hand_in.copy(&host.loader))?.map(Arc::new),
            built: OnceLock::new(),
            wanted: Wanted::new(&assignment.parts, &changes),
            hand_in,
            host,
            changes,
            build,
        })
    }

    /// Its files, built. An input error is the hand-in's own.
    pub fn files(&self) -> Result<Arc<Snapshot>> {
        let source = self.source.clone().map_err(Error::Input)?;
        let Some(command) = &self.build else {
            return Ok(source);
        };
        let build = || {
            source
                .build(self.host.loader.workspace(), command, self.host.deadline)
                .map(Arc::new)
        };
        self.built.get_or_init(build).clone()
    }

    /// What plays for it in a part. An input error is the hand-in's own.
    pub fn strategy(&self, part: &Part) -> Result<Arc<Strategy>> {
        let files = self.files()?;
        let entry = self
            .changes
            .entry(part)
            .map(|it| self.wanted.name_for(&files, it));
        Strategy::from_snapshot(files, entry.as_deref()).map(Arc::new)
    }

    /// All of the hand-in that its result in a part depends on.
    pub fn key(&self, part: &Part) -> Value {
        let (changes, hash) = (&self.changes, self.source.as_ref().map(|it| it.hash()));
        let (entry, command) = (changes.entry(part), changes.command(part));
        let replace = (!command.is_empty()).then_some(&changes.replace);
        // What a lone file stands in for depends on the other parts.
        let lone = self.source.as_deref().ok().and_then(HandIn::lone_file);
        let wanted = lone.map(|_| format!("{:?}", self.wanted));
        json!([
            hash,
            self.build,
            entry,
            command,
            changes.env,
            replace,
            wanted
        ])
    }

    pub fn has_failed_to_build(&self) -> bool {
        self.built.get().is_some_and(Result::is_err)
    }

    pub fn likeness(&self) -> Option<String> {
        HandIn::likeness(self.source.as_ref().ok()?)
    }

    pub fn notes(&self) -> Vec<String> {
        let links = self.source.iter().flat_map(|it| it.left_out()).take(3);
        let told = links.map(|it| {
            format!(
                "{} leads out of the hand-in, and was left out",
                it.display()
            )
        });
        self.hand_in.notes.iter().cloned().chain(told).collect()
    }

    /// With the paths of its files as the student knows them, and not as the copy has them.
    pub fn tidy(&self, text: &str) -> String {
        match self.files() {
            Ok(files) => files.shorten(text),
            Err(_) => text.to_owned(),
        }
    }
}
