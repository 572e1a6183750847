//! What a Python file imports, defines and names, as Python's own parser reads it.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::error::Result;

/// Reads Python files without running them.
pub trait Outliner: Sync {
    /// Returns a file's outline. An error is the machine's. A file that cannot be read or parsed
    /// has an [`Outline::error`].
    fn outline(&self, file: &Path) -> Result<Arc<Outline>>;
}

/// The outline of one file, which `xadmin_host/outline.py` makes. No comment shows in it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The dotted names that it imports, anywhere. A relative one begins with its dots.
    /// `from a import b` gives both `a` and `a.b`, though `b` may be no module.
    pub imports: Vec<String>,
    /// Its string constants that could name a file. Docstrings are left out.
    pub strings: Vec<String>,
    /// Why it could not be parsed, such as `SyntaxError: expected ':' (line 3)`.
    pub error: Option<String>,
    /// Whether it may set a variable of the environment, which a package could read as it loads.
    pub changes_environment: bool,
    /// Whether it may open a file, print, make a random generator or compute an import.
    pub has_effects: bool,
    defined: Vec<String>,
    imported: Vec<String>,
}

impl Outline {
    /// Returns the outline of a file of which nothing is known.
    pub fn failed(error: String) -> Outline {
        Outline {
            error: Some(error),
            ..Outline::default()
        }
    }

    /// Whether its top level has a class, a function or a variable of this name. An enumeration
    /// does not count. A file with a syntax error defines the classes that it begins.
    pub fn defines(&self, name: &str) -> bool {
        self.defined.iter().any(|defined| defined == name)
    }

    /// Whether its top level takes this name from another module.
    pub fn imports_name(&self, name: &str) -> bool {
        self.imported.iter().any(|imported| imported == name)
    }
}
