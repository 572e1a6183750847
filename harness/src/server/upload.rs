//! What a team sends, and how that becomes a player.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use super::team::TeamName;
use crate::loader::Strategy;

/// How an upload becomes a player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UploadRecipe {
    pub entry: Option<String>,
    pub build: Option<String>,
}

/// The bytes that a team sent.
#[derive(Clone, PartialEq, Eq)]
pub struct Upload {
    /// A plain name. With none, the bytes are Python source, which has nothing beside it.
    pub file: Option<String>,
    pub bytes: Vec<u8>,
}

/// A team's request to enter a player.
pub struct Submission {
    pub team: TeamName,
    pub name: String,
    pub upload: Upload,
    /// Where it came from, for the log.
    pub peer: IpAddr,
    /// Whether it may take the place of the team's player of the same name.
    pub may_replace: bool,
}

impl Upload {
    /// What tracebacks and exports call source that came with no name.
    pub const SOURCE_FILE: &str = "player.py";

    pub fn source(source: String) -> Upload {
        Upload {
            file: None,
            bytes: source.into_bytes(),
        }
    }

    pub fn file_name(&self) -> &str {
        self.file.as_deref().unwrap_or(Upload::SOURCE_FILE)
    }

    /// Gives a lone file the entry's name, if both have the same extension, since builds and
    /// markers look for that name. An entry with a `*` is a pattern, and no name.
    pub fn named_for(mut self, recipe: &UploadRecipe) -> Upload {
        let entry = recipe.entry.as_ref().map(Path::new);
        if let (Some(file), Some(entry)) = (&mut self.file, entry)
            && Path::new(file).extension() == entry.extension()
            && let Some(name) = entry.file_name()
            && !name.as_encoded_bytes().contains(&b'*')
        {
            *file = name.to_string_lossy().into_owned();
        }
        self
    }

    pub fn strategy(source: &str) -> Arc<Strategy> {
        Arc::new(Strategy::python_source(Upload::SOURCE_FILE, source))
    }
}
