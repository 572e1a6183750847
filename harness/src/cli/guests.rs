//! `xadmin run --class`: a class's hand-ins join a configuration's players, as its *guests*.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use crate::class::{Class, HandIn, ReadingHints};
use crate::error::{Checked, Result};
use crate::loader::{Loader, Strategy, recipe_for};
use crate::process::{Isolation, require_sandbox};
use crate::record::Entrant;
use crate::report;
use crate::run::Run;
use crate::tournament::Workers;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "guests")]
pub struct Args {
    /// Add each hand-in of this folder or zip to the players
    #[arg(long, value_name = "HAND_INS")]
    pub class: Option<PathBuf>,
    /// The file that plays, within each hand-in [default: its only one]
    #[arg(long, value_name = "FILE", requires = "class")]
    entry: Option<String>,
    /// Build each hand-in first, with this shell command
    #[arg(long, value_name = "COMMAND", requires = "class")]
    build: Option<String>,
}

impl Args {
    /// Reads the class, if one is named. The files in `except` are the run's own, and may lie among
    /// the hand-ins.
    pub fn read(&self, loader: &Loader, except: &[PathBuf]) -> Result<Option<Class>> {
        let Some(path) = &self.class else {
            return Ok(None);
        };
        if !loader.workspace().policy().no_sandbox {
            require_sandbox(Isolation::FromEveryone, &[])?;
        }
        let context = ReadingHints {
            except,
            asked: &format!("{:?} {:?}", self.entry, self.build),
            gradebook: None,
        };
        Class::read(loader.workspace(), path, context).map(Some)
    }

    /// Adds each hand-in to the run. One with nothing to play is entered too, and forfeits its
    /// games.
    pub fn enter(&self, class: &Class, run: &mut Run, loader: &Loader, jobs: usize) -> Result<()> {
        let names = class.names(run.plan.players.iter().map(|player| &*player.name));
        let bar = report::progress_bar(Some(names.len() as u64), "hand-ins");
        let recipe = recipe_for(&run.game, self.entry.as_deref(), self.build.as_deref());
        let prepare = |(hand_in, name): (&HandIn, String)| {
            let opened = hand_in
                .source()
                .and_then(|source| Strategy::open(loader, &source, &recipe));
            let strategy = match Checked::of(opened)? {
                Checked::Sound(strategy) => strategy,
                Checked::Unfit(why) => Strategy::unloadable(&why),
            };
            let trouble = strategy.load_failure().and_then(|why| why.lines().next());
            let notes = hand_in.notes.iter().map(String::as_str).chain(trouble);
            let notes: Vec<String> = notes.map(|note| format!("{name}: {note}")).collect();
            let path = hand_in
                .path()
                .and_then(|path| Some(self.class.as_ref()?.join(path.file_name()?)));
            let entrant = Entrant {
                strategy: path.map_or(hand_in.id().to_owned(), |path| {
                    path.to_string_lossy().into_owned()
                }),
                entry: self.entry.clone(),
                build: self.build.clone(),
                name,
                ..Entrant::default()
            };
            Ok((entrant, strategy, notes))
        };
        let hand_ins = class.hand_ins.iter().zip(names);
        Workers::unpinned(jobs).run(hand_ins, prepare, |(entrant, strategy, notes)| {
            bar.inc(1);
            bar.suspend(|| notes.iter().for_each(|note| report::note(note)));
            run.plan.players.push(entrant);
            run.strategies.push(Arc::new(strategy));
            Ok(ControlFlow::Continue(()))
        })
    }
}
