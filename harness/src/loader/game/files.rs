//! The snapshots of a plugin game: its rules, and the module that its argument names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::find::{ADAPTER, GameFile};
use crate::bundled;
use crate::error::{Error, Result};
use crate::game::{Description, Home};
use crate::loader::context::Loader;
use crate::loader::strategy::Strategy;
use crate::source::{Neighbourhood, Snapshot, hash_of, is_beside_rules};
use crate::text;

/// The copies of one game's files, which nothing can change any more.
pub struct GameFiles {
    pub file: GameFile,
    pub rules: Arc<Snapshot>,
    /// What follows the colon in its name.
    pub argument: Option<String>,
    /// The copy of the file or folder that the argument names.
    pub local: Option<Snapshot>,
    /// The source of its `adapter.py`.
    pub adapter: Option<Arc<str>>,
    bundled: Option<&'static str>,
}

impl GameFiles {
    pub fn copy(loader: &Loader, file: GameFile) -> Result<GameFiles> {
        let rules = match &file.folder {
            Some(folder) => Snapshot::of_game(loader.workspace(), folder, loader)?,
            None => copy_lone(loader, &file.rules)?,
        };
        GameFiles::new(file, rules, None)
    }

    /// Writes a bundled game out, since a process can only be given files.
    pub fn unpack(loader: &Loader, name: &'static str) -> Result<GameFiles> {
        let mut files = bundled::files(name);
        files.retain(|(path, _)| !path.iter().take(1).any(|top| is_beside_rules(top.as_ref())));
        let rules = Snapshot::of_bytes(loader.workspace(), &files)?;
        let mut file = GameFile::at(rules.folder()).map_err(Error::Machine)?;
        file.name = name.to_owned();
        file.shown = Path::new(name).join(file.rules.file_name().unwrap_or_default());
        GameFiles::new(file, rules, Some(name))
    }

    fn new(file: GameFile, rules: Snapshot, bundled: Option<&'static str>) -> Result<GameFiles> {
        let adapter = Some(rules.folder().join(ADAPTER));
        let adapter = adapter.filter(|adapter| file.folder.is_some() && adapter.is_file());
        let adapter = adapter
            .map(|adapter| text::read_file(&adapter))
            .transpose()?;
        Ok(GameFiles {
            adapter: adapter.map(Into::into),
            file,
            rules: Arc::new(rules),
            argument: None,
            local: None,
            bundled,
        })
    }

    /// Copies the file or folder at `path`, which the argument names.
    pub fn add_local(&mut self, loader: &Loader, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().as_ref();
        self.local = Some(if path.is_dir() {
            Snapshot::of_staff_under(loader.workspace(), path, name)?
        } else {
            copy_lone(loader, path)?
        });
        Ok(())
    }

    /// Returns the path of the copy of what the argument names.
    pub fn local_path(&self) -> Option<PathBuf> {
        let local = self.local.as_ref()?;
        Some(local.folder().join(local.source()?.file_name()?))
    }

    pub fn kit(&self) -> Option<PathBuf> {
        let kit = self.rules.folder().join("kit");
        (self.file.folder.is_some() && kit.is_dir()).then_some(kit)
    }

    /// Returns the rules as something that a child can load.
    pub fn as_strategy(&self) -> Strategy {
        // In a folder, the file may be a link to one of another name.
        let named = if self.rules.is_lone() {
            &self.file.rules
        } else {
            &self.file.shown
        };
        let entry = named.file_name().unwrap_or_default();
        Strategy::with_entry(self.rules.clone(), entry.into(), self.file.kind)
    }

    pub fn home(&self, description: &Arc<Description>) -> Home {
        let rules = self.file.folder.iter().chain([&self.file.rules]).cloned();
        let local = self.local.iter().filter_map(Snapshot::source);
        let snapshots = [&*self.rules].into_iter().chain(&self.local);
        Home {
            bundled: self.bundled,
            argument: self.argument.clone(),
            folder: self.file.folder.clone(),
            private: rules.chain(local.map(Path::to_owned)).collect(),
            copy: self.rules.folder().to_owned(),
            files: self
                .rules
                .files()
                .map(|(path, _)| path.to_owned())
                .collect(),
            description: Some(description.clone()),
            kit: self.kit(),
            adapter: self.adapter.clone(),
            hash: hash_of(snapshots.map(Snapshot::hash)),
        }
    }
}

fn copy_lone(loader: &Loader, file: &Path) -> Result<Snapshot> {
    let workspace = loader.workspace();
    let secrets = workspace.uncopied_and([].iter())?;
    let folder = file.parent().unwrap_or(file);
    Neighbourhood::of(workspace, folder, &secrets).copy(workspace, file, loader)
}
