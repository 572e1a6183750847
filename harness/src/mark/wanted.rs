//! The files that an assignment asks of a hand-in.

use std::path::Path;
use std::sync::Arc;

use super::assignment::Part;
use super::exam::files_named;
use super::overrides::Override;
use crate::class::HandIn;
use crate::loader::{Kind, Snapshot, Strategy};

#[derive(Debug)]
pub struct Wanted {
    /// Those that are tested.
    programs: Vec<String>,
    /// `None` is for a part that takes whichever file is a player.
    players: Vec<Option<String>>,
}

impl Wanted {
    pub fn new(parts: &[Part], changes: &Override) -> Wanted {
        let (mut programs, mut players) = (Vec::new(), Vec::new());
        for part in parts {
            match changes.command(part) {
                [] => players.push(changes.entry(part).map(str::to_owned)),
                command => programs.extend(files_named(command).map(|at| command[at].clone())),
            }
        }
        Wanted { programs, players }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let all = self.programs.iter().chain(self.players.iter().flatten());
        all.map(String::as_str)
    }

    /// What a copy calls the file that staff have `written`. A lone file stands in for it only if
    /// it cannot be meant as another.
    pub fn name_for(&self, copy: &Arc<Snapshot>, written: &str) -> String {
        let lone = HandIn::name_for(copy, written);
        if lone.eq_ignore_ascii_case(written) {
            return lone;
        }
        let (own, asked) = (Path::new(&lone), Path::new(written));
        let is_alike = |name: &&str| Path::new(name).extension() == own.extension();
        let programs = Vec::from_iter(self.programs.iter().map(|it| &**it).filter(is_alike));
        let players = self.players.iter().map(|it| it.as_deref());
        let players = Vec::from_iter(players.filter(|it| it.as_ref().is_none_or(is_alike)));
        // Any script with a #! line could be a program that plays, so that proves nothing.
        let is_player =
            || Strategy::from_snapshot(copy.clone(), None).is_ok_and(|it| it.kind != Kind::Program);
        let is_namesake = |name: &&str| {
            Path::new(name)
                .file_name()
                .is_some_and(|it| it.eq_ignore_ascii_case(own))
        };
        let mut meant = Vec::from_iter(self.names().filter(is_namesake));
        if meant.is_empty() {
            meant = match programs.is_empty() || !players.is_empty() && is_player() {
                true => players.into_iter().flatten().collect(),
                false => programs,
            };
        }
        let is_asked = |name: &&str| Path::new(name).file_name() == asked.file_name();
        match !meant.is_empty() && meant.iter().all(is_asked) {
            true => lone,
            false => written.to_owned(),
        }
    }
}
