//! The one download with which a team puts a game's calls to its own copy of its player. It is a
//! Python zip application, whose program is `harness/python/repeat.py`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::bundled;
use crate::error::{Blame, Result};
use crate::game::{Game, Limits};
use crate::loader::{PYTHON_SOURCES, Setup, python_calls};
use crate::record::{GameRecord, retrace};
use crate::server::archive::ZipBuilder;
use crate::{source, text};

/// One player's part in a game.
pub struct Repeat<'a> {
    pub game: &'a Game,
    pub record: &'a GameRecord,
    pub seat: usize,
    pub limits: Limits,
    /// The file that plays in a hand-in, if the contest names one.
    pub entry: Option<&'a str>,
}

impl Repeat<'_> {
    /// Returns the zip. Of the game it has only what every player is given.
    pub fn zip(&self) -> Result<Vec<u8>> {
        let mut archive = ZipBuilder::new();
        for (path, bytes) in bundled::files_of(&PYTHON_SOURCES) {
            let is_program = path == Path::new("repeat.py");
            archive.add(
                if is_program {
                    "__main__.py".as_ref()
                } else {
                    path
                },
                bytes,
                false,
            )?;
        }
        if let Some(kit) = self.game.kit() {
            for file in source::files_in(&kit)? {
                let bytes = fs::read(kit.join(&file)).blame_machine("cannot read the kit")?;
                archive.add(&Path::new("kit").join(file), &bytes, false)?;
            }
        }
        if let Some(adapter) = &self.game.home.adapter {
            archive.add("game-adapter.py".as_ref(), adapter.as_bytes(), false)?;
        }
        archive.add(
            "game.json".as_ref(),
            self.facts()?.to_string().as_bytes(),
            false,
        )?;
        archive.finish()
    }

    fn facts(&self) -> Result<Value> {
        let Repeat {
            game,
            record,
            seat,
            limits,
            ..
        } = *self;
        let mut by_member = vec![Vec::new(); game.rules.team_size()];
        // On a side, the player that failed is the one that was called last.
        let mut member = 0;
        retrace(game, record, |_, step| {
            let call = &step.request.call;
            if step.request.seat != seat {
                return Ok(());
            }
            let mut told = json!({
                "turn": step.request.turn,
                "text": call.text(),
                "extra": {"seconds": limits.call_seconds + limits.bank_seconds, "objects": call.objects.as_deref()},
            });
            match step.result {
                Ok(reply) => told["reply"] = reply.clone(),
                Err(ejection) => {
                    told["reply"] = json!(ejection.reply);
                    told["legal"] = json!(call.legal.as_deref());
                    told["fault"] = text::describe_fault(&ejection.fault).into();
                }
            }
            member = step.request.member;
            by_member[member].push(told);
            Ok(())
        })?;
        let mut setup =
            Setup::new(game, &record.options, record.player_seeds[seat]).of_member(member);
        setup.kit = None;
        let mut setup = json!(setup);
        setup["limits"] = json!(limits);
        Ok(json!({
            "setup": setup,
            "entry": self.entry.or(game.rules.entry()),
            "methods": python_calls(&game.rules),
            "calls": by_member[member],
        }))
    }
}
