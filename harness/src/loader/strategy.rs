//! A strategy that has been opened. Nothing can change it any more, and it has one identity.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use xadmin_game::Options;

use super::bundled::Bundled;
use super::context::Loader;
use super::python::Script;
use crate::error::{Blame, Error, Result};
use crate::game::Game;
use crate::process::sealed_file;
use crate::source::{FormerHashes, Kind, Recipe, Snapshot, Source, hash_of};
use crate::text;

/// The code of one player, with its settings.
#[derive(Debug)]
pub struct Strategy {
    pub kind: Kind,
    /// Its files. Code that is in the binary or in a database cannot change, and needs no copy.
    snapshot: Option<Arc<Snapshot>>,
    /// The path within the snapshot of the file that plays.
    entry: PathBuf,
    hash: String,
    /// What reaches this player alone, in its set-up.
    pub(super) settings: Options,
    /// Whether it has a class `Player` of its own, in a game that has an adapter.
    has_own_player: bool,
    script: Option<Script>,
    load_failure: Option<String>,
    bundled: Option<&'static Bundled>,
    /// A bundled library, as a file in memory.
    library: OnceLock<Result<File>>,
}

impl Strategy {
    /// Copies a source, builds it, and finds the entry of the recipe's first player. An input error
    /// is the source's own. A build that fails is no error, but a [`Strategy::load_failure`].
    pub fn open(loader: &Loader, source: &Source, recipe: &Recipe) -> Result<Strategy> {
        let copy = loader.open(source, recipe)?;
        let Some(command) = &recipe.build else {
            return Strategy::from_snapshot(loader, Arc::new(copy), recipe);
        };
        let mut strategy = match loader.build(&copy, command, None) {
            Ok(built) => Strategy::from_snapshot(loader, Arc::new(built), recipe)?,
            Err(Error::Input(why)) => Strategy {
                hash: copy.hash(),
                snapshot: Some(Arc::new(copy)),
                ..Strategy::unloadable(&why)
            },
            Err(other) => return Err(other),
        };
        strategy.hash = hash_of([&strategy.hash, command]);
        Ok(strategy)
    }

    /// Makes the last step of [`Strategy::open`]. Its entry is that of the recipe's first player.
    pub fn from_snapshot(
        loader: &Loader,
        snapshot: Arc<Snapshot>,
        recipe: &Recipe,
    ) -> Result<Strategy> {
        let named = recipe.players.first().and_then(Option::as_deref);
        let (entry, mut kind) = snapshot.entry(named, loader)?;
        // A script with a #! line and no `Player` is a program, unless an adapter supplies that.
        if recipe.is_adapted && Kind::by_extension(&entry) == Some(Kind::Python) {
            kind = Kind::Python;
        }
        Ok(Strategy::with_entry(snapshot, entry, kind))
    }

    pub(super) fn with_entry(snapshot: Arc<Snapshot>, entry: PathBuf, kind: Kind) -> Strategy {
        // A file that is all alone is known by its own SHA-256, whatever it is called.
        let hash = match snapshot.files().next() {
            Some((_, digest)) if snapshot.is_one_file() => digest,
            _ => hash_of([&snapshot.hash(), &*entry.to_string_lossy()]),
        };
        let mut strategy = Strategy::new(kind, hash);
        if kind == Kind::Python {
            match read_script(&snapshot.folder().join(&entry)) {
                Ok(script) => strategy.script = Some(script),
                Err(error) => strategy.load_failure = Some(error.to_string()),
            }
        }
        Strategy {
            snapshot: Some(snapshot),
            entry,
            ..strategy
        }
    }

    pub fn bundled(bundled: &'static Bundled) -> Strategy {
        let source = bundled.source.to_owned() + &bundled.modules.concat();
        let script = || Script::new(&format!("{}.py", bundled.name), bundled.bytes);
        Strategy {
            script: (bundled.kind == Kind::Python).then(script),
            bundled: Some(bundled),
            ..Strategy::new(bundled.kind, sha256(&source))
        }
    }

    /// Returns a strategy whose source is in memory. `name` is the file name that tracebacks show.
    pub fn python_source(name: &str, source: &str) -> Strategy {
        Strategy {
            script: Some(Script::new(name, source.as_bytes())),
            ..Strategy::new(Kind::Python, sha256(source))
        }
    }

    /// Returns the `random` of a game that lists its moves.
    pub(super) fn random() -> Strategy {
        Strategy::new(Kind::BuiltIn, sha256(""))
    }

    /// Returns one that fails to load, for this reason, in every game.
    pub fn unloadable(why: &str) -> Strategy {
        Strategy {
            load_failure: Some(why.to_owned()),
            ..Strategy::new(Kind::Program, String::new())
        }
    }

    fn new(kind: Kind, hash: String) -> Strategy {
        Strategy {
            kind,
            snapshot: None,
            entry: PathBuf::new(),
            hash,
            settings: Options::new(),
            has_own_player: false,
            script: None,
            load_failure: None,
            bundled: None,
            library: OnceLock::new(),
        }
    }

    /// Gives it what its entrant has said of it.
    pub(super) fn entered_with(self, settings: &Options, has_own_player: bool) -> Strategy {
        Strategy {
            settings: settings.clone(),
            has_own_player,
            ..self
        }
    }

    /// Whether it plays through its game's adapter, if there is one.
    pub fn takes_adapter(&self) -> bool {
        self.kind == Kind::Python && !self.has_own_player
    }

    pub fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        self.snapshot.as_ref()
    }

    pub fn entry(&self) -> &Path {
        &self.entry
    }

    /// Returns the user's own file, folder or archive.
    pub fn path(&self) -> Option<&Path> {
        self.snapshot.as_ref()?.source()
    }

    /// Returns its identity: a SHA-256 that covers its code, its data, its entry and its build.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Returns what records and databases of versions 1 and 2 know it by.
    pub fn former_hashes(&self, loader: &Loader) -> Result<FormerHashes> {
        if let Some(snapshot) = &self.snapshot {
            return Ok(snapshot.former_hashes(&loader.workspace().secrets()?));
        }
        Ok(match self.bundled {
            Some(bundled) if !bundled.modules.is_empty() => FormerHashes {
                own: sha256(bundled.source),
                helpers: sha256(&bundled.modules.join("\0")),
            },
            _ => FormerHashes {
                own: self.hash.clone(),
                helpers: String::new(),
            },
        })
    }

    pub fn is_bundled(&self) -> bool {
        self.bundled.is_some()
    }

    /// Returns why it fails to load in every game, if that is known without running it.
    pub fn load_failure(&self) -> Option<&str> {
        self.load_failure.as_deref()
    }

    /// Returns the source of its entry, if that is in Python.
    pub fn python_text(&self) -> Option<&str> {
        Some(&self.script.as_ref()?.source)
    }

    pub(super) fn script(&self) -> Option<&Script> {
        self.script.as_ref()
    }

    /// Returns a bundled library as a file that a child can open.
    pub(super) fn bundled_library(&self) -> Result<Option<&File>> {
        let Some(bundled) = self.bundled else {
            return Ok(None);
        };
        let seal = || {
            sealed_file(bundled.name, bundled.bytes)
                .blame_machine("cannot unpack a bundled strategy")
        };
        let sealed = self.library.get_or_init(seal);
        sealed.as_ref().map(Some).map_err(Clone::clone)
    }
}

/// Returns how to open one player of a game. An `entry` that is named wins over the game's own.
pub fn recipe_for(game: &Game, entry: Option<&str>, build: Option<&str>) -> Recipe {
    let is_adapted = game.home.adapter.is_some();
    // No file of an adapted hand-in defines `Player`, so a module must be asked for.
    let usual = game.rules.entry().or(is_adapted.then_some("player"));
    Recipe {
        is_adapted,
        kit: game.kit().filter(|_| is_adapted),
        ..Recipe::of_player(entry.or(usual), build)
    }
}

fn read_script(file: &Path) -> Result<Script> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let opened = File::open(file).blame_input(format_args!("cannot read {name}"))?;
    Ok(Script::new(&name, &text::read_bytes(opened, &name)?))
}

fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
