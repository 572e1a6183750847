//! What starts a hand-in's code, and the terms of the whole marking.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use crate::loader::Loader;

/// What runs hand-ins' code, and for how long. A hand-in whose override has `env` gets a copy with
/// a loader of its own.
#[derive(Clone)]
pub struct MarkContext {
    pub loader: Loader,
    /// When the budget for the whole run is used up.
    pub deadline: Option<Instant>,
    /// The file by which a cluster's login node follows a shard.
    pub progress: Option<Arc<File>>,
}

impl MarkContext {
    pub fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns the settings that can change a result, with what tells this xadmin from another.
    pub fn circumstances(&self) -> String {
        let mut settings = self.loader.settings().clone();
        settings.secrets.clear();
        format!("{} {settings:?}", env!("XADMIN_SOURCE_HASH"))
    }

    /// Notes in a shard's progress that a game or a hand-in is done.
    pub fn tick(&self) {
        self.note_progress("game");
    }

    /// Notes that the whole shard is done.
    pub fn finish(&self) {
        self.note_progress("end");
    }

    fn note_progress(&self, event: &str) {
        if let Some(mut file) = self.progress.as_deref() {
            // A line that is lost can only have the shard submitted again, which is harmless.
            let _ = file.write_all(format!("{{\"{event}\":null}}\n").as_bytes());
        }
    }

    pub(super) fn with_environment(&self, more: &[(String, String)]) -> MarkContext {
        if more.is_empty() {
            return self.clone();
        }
        let mut settings = self.loader.settings().clone();
        settings.allowance.environment.extend_from_slice(more);
        MarkContext {
            loader: Loader::new(settings),
            ..self.clone()
        }
    }
}
