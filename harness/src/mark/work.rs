//! A hand-in while it is being marked: its copy, its build, and what staff have changed for it.

use std::fs;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::context::MarkContext;
use super::overrides::Override;
use super::part::Part;
use super::requirements::Requirements;
use crate::class::{HandIn, has_extension};
use crate::error::{Error, Result};
use crate::loader::Strategy;
use crate::source::Snapshot;

/// One hand-in, opened.
pub struct Work<'a> {
    pub hand_in: &'a HandIn,
    pub changes: Override,
    /// The reason to hold all its marks, if there is one.
    pub held: Option<String>,
    /// A digest of its code alone, which no README or report changes.
    pub code_hash: Option<String>,
    requirements: &'a Requirements<'a>,
    build: Option<String>,
    copy: Result<Arc<Snapshot>, String>,
    /// It is made only if something is left to run.
    built: OnceLock<Result<Arc<Snapshot>>>,
    pub context: MarkContext,
}

impl<'a> Work<'a> {
    pub fn new(
        hand_in: &'a HandIn,
        requirements: &'a Requirements,
        context: &MarkContext,
    ) -> Work<'a> {
        let changes = requirements.changes_for(hand_in);
        let context = context.with_environment(&changes.env);
        let recipe = requirements.recipe(&changes);
        let copy = hand_in
            .source()
            .and_then(|source| context.loader.open(&source, &recipe));
        let mut held = hand_in.held.clone();
        if let Err(error @ (Error::Machine(_) | Error::Game(_))) = &copy {
            held = Some(format!("this machine could not copy it: {error}"));
        }
        Work {
            code_hash: copy.as_ref().ok().and_then(HandIn::work_digest),
            copy: copy.map(Arc::new).map_err(|error| error.to_string()),
            held,
            built: OnceLock::new(),
            build: recipe.build,
            requirements,
            hand_in,
            context,
            changes,
        }
    }

    /// Returns its files, built. An input error is the hand-in's own.
    pub fn files(&self) -> Result<Arc<Snapshot>> {
        let copy = self.copy.clone().map_err(Error::Input)?;
        let Some(command) = &self.build else {
            return Ok(copy);
        };
        let build = || {
            self.context
                .loader
                .build(&copy, command, self.context.deadline)
        };
        self.built.get_or_init(|| build().map(Arc::new)).clone()
    }

    /// Returns what plays for it in a part. An input error is the hand-in's own.
    pub fn strategy(&self, part: &Part) -> Result<Arc<Strategy>> {
        let recipe = self.requirements.player(part, &self.changes);
        Strategy::from_snapshot(&self.context.loader, self.files()?, &recipe).map(Arc::new)
    }

    /// Returns all of the hand-in that its result in a part depends on.
    pub fn key(&self, part: &Part) -> Value {
        let changes = &self.changes;
        let hash = self.copy.as_ref().map(|copy| copy.hash());
        let command = changes.command(part);
        let replace = (!command.is_empty()).then_some(&changes.replace);
        json!([
            hash,
            self.build,
            changes.entry(part),
            command,
            changes.env,
            replace
        ])
    }

    pub fn notes(&self) -> Vec<String> {
        let omissions = self.copy.iter().flat_map(|copy| copy.omissions());
        let notes = self.hand_in.notes.iter().cloned().chain(omissions);
        notes.chain(self.note_on_own_engine()).collect()
    }

    /// Says so if its tests would import its own, different copy of a course's engine. The kit
    /// cannot win there as it does in games, since the engine may be what is being tested.
    fn note_on_own_engine(&self) -> Option<String> {
        let mut parts = self.requirements.assignment.parts.iter();
        parts.find(|part| !self.changes.command(part).is_empty())?;
        let kit = self.requirements.recipe(&self.changes).kit?;
        let top = self.copy.as_ref().ok()?.folder();
        let walk = WalkDir::new(&kit).sort_by_file_name().into_iter().flatten();
        let mut modules = walk.filter(|entry| has_extension(entry.path(), "py"));
        modules.find_map(|module| {
            let name = module.path().strip_prefix(&kit).ok()?;
            let differs = fs::read(top.join(name)).ok()? != fs::read(module.path()).ok()?;
            differs.then(|| format!(
                "its tests use its own {}, which is not the kit's; to use yours, put it in the overlay",
                name.display()
            ))
        })
    }
}
