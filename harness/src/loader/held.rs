//! Takes hold of a strategy's bytes as a run begins. A folder has been copied by then. Of a lone
//! file, what can be kept is kept, and the rest is watched.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::beside::{Companions, LIBRARIES, Survey, files_under, is_code, is_copy_for_tests};
use super::watch::{Group, Watch};
use super::{Kind, Loader, Origin, Strategy};
use crate::error::Result;
use crate::game::Game;
use crate::process::{Secrets, sealed_file};
use crate::source::{Layout, defines_player};

/// How many libraries of one run are kept in memory, each of which takes a descriptor.
const KEPT_LIBRARIES: usize = 32;

#[derive(Debug, Default)]
pub struct Held {
    /// What its working directory starts with.
    pub layout: Layout,
    /// The names of its own Python modules.
    pub modules: Vec<String>,
    /// The folder of libraries beside a lone file.
    pub libraries: Option<PathBuf>,
    /// A lone library that plays as well from a copy.
    pub library: Option<File>,
    pub watch: Watch,
    /// The hash of the code that goes with a lone file. Empty if there are none.
    pub helper_hash: String,
}

impl Loader {
    /// Holds those that are not held yet, and returns what they must not read.
    pub fn hold(&self, game: &Game, strategies: &[Arc<Strategy>]) -> Result<Secrets> {
        let entrants = strategies.iter().filter_map(|strategy| strategy.path());
        let secrets = self.secrets(entrants.chain(game.home.private.iter().map(AsRef::as_ref)))?;
        let foreign = with_our_output(&secrets);
        let settings = self.settings();
        let mut survey = Survey::new(&foreign, !settings.no_sandbox);
        let (scratch_mb, mut room) = (settings.allowance.scratch_mb, KEPT_LIBRARIES);
        for strategy in strategies {
            strategy.held.get_or_init(|| match &strategy.origin {
                Origin::File(file) => {
                    let companions = survey.companions(file);
                    let mut held = Held::of_file(strategy, file, &companions, &mut room);
                    // With no sandbox it starts where we did.
                    if !settings.no_sandbox {
                        held.layout = Layout::of(companions.opened.into_iter(), scratch_mb);
                    }
                    held
                }
                Origin::Folder { snapshot, entry } => Held {
                    layout: Layout::of(paths_in(snapshot.folder()), scratch_mb),
                    modules: modules_beside(&snapshot.folder().join(entry)),
                    ..Held::default()
                },
                _ => Held::default(),
            });
        }
        Ok(secrets)
    }

    /// The same for a game's rules, which need `more` than they name.
    pub(super) fn hold_game<'a>(
        &self,
        rules: &Strategy,
        more: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Secrets> {
        let secrets = self.secrets(std::iter::empty())?;
        let (foreign, file) = (
            with_our_output(&secrets),
            rules.path().unwrap_or("".as_ref()),
        );
        let survey = Survey::new(&foreign, !self.settings().no_sandbox);
        let companions = survey.opening_folders().companions(file);
        let mut held = Held::of_file(rules, file, &companions, &mut 0);
        (held.watch.0).extend(more.map(|path| Group::new(files_under(path, &foreign))));
        // A record's hash of the rules is taken from the disk, and must be that of those played.
        held.watch.0.push(Group::new([file.to_owned()]));
        rules.held.get_or_init(|| held);
        Ok(secrets)
    }
}

/// Our output grows during the run, and may be going to a file beside a strategy.
fn with_our_output(secrets: &Secrets) -> Secrets {
    let mut foreign = secrets.clone();
    for stream in ["/dev/stdout", "/dev/stderr"] {
        foreign.add(stream.as_ref());
    }
    foreign
}

impl Strategy {
    pub(super) fn held(&self) -> &Held {
        self.held.get_or_init(Held::default)
    }
}

impl Held {
    /// `room` is how many more libraries may be kept.
    fn of_file(strategy: &Strategy, file: &Path, beside: &Companions, room: &mut usize) -> Held {
        let mut watch = beside.watch.clone();
        let is_movable = strategy.kind == Kind::Library && !beside.finds_itself && *room > 0;
        let keep = || sealed_file("strategy", &fs::read(file).ok()?).ok();
        let library = is_movable.then(keep).flatten();
        *room -= usize::from(library.is_some());
        let is_kept_script = strategy.kind == Kind::Python && strategy.script().is_ok();
        if library.is_none() && !is_kept_script {
            watch.0.push(Group::new([file.to_owned()]));
        }
        Held {
            layout: Layout::default(),
            modules: module_names(beside.imported.iter().cloned()),
            libraries: beside
                .opened
                .iter()
                .find(|it| it.ends_with(LIBRARIES))
                .cloned(),
            library,
            watch,
            helper_hash: beside.watch.hash(is_code),
        }
    }
}

fn modules_beside(entry: &Path) -> Vec<String> {
    module_names(paths_in(entry.parent().unwrap_or(entry)).filter(|it| it != entry))
}

pub fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    (entries.map(|entry| entry.path())).filter(|path| !is_copy_for_tests(path))
}

/// Another strategy is no helper: one called `random.py` must not hide the library.
pub fn module_names(paths: impl Iterator<Item = PathBuf>) -> Vec<String> {
    let is_module = |path: &PathBuf| match Kind::by_extension(path) {
        Some(Kind::Python) => path.is_file() && !defines_player(path),
        _ => path.join("__init__.py").is_file(),
    };
    let name = |path: PathBuf| Some(path.file_stem()?.to_str()?.to_owned());
    paths.filter(is_module).filter_map(name).collect()
}
