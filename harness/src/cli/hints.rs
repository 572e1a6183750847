//! Notes for `xadmin run`, where the result or the refusal alone would leave a newcomer puzzled.

use std::path::{Path, PathBuf};

use crate::config;
use crate::record::{Conclusion, Header, Reader, Standing};
use crate::run::Run;
use crate::{report, text};

/// Gives a hint on why nobody played in a tournament. `json` is its configuration.
pub fn explain_why_nobody_played(run: &Run, conclusion: &Conclusion, json: &str) {
    let game = run.game.name();
    let players = run.plan.players.len();
    let fewest = *run.game.rules.seats().start();
    let have_all_forfeited = match conclusion {
        Conclusion::Ranking(ranking) => ranking.cheaters.len() == players,
        Conclusion::Standings(table) => {
            let are_lost = |row: &Standing| row.forfeits > 0 && row.forfeits == row.games;
            table.standings.iter().all(are_lost)
        }
    };
    if players < fewest {
        report::note(&format!(
            "no game was played: a table of {game} needs {fewest} players, and this has {players}"
        ));
    }
    if (players < fewest || have_all_forfeited) && matches!(config::game_named_in(json), Ok(None)) {
        report::note(&format!(
            "the game is {game}, because the configuration has no \"game\""
        ));
    }
}

/// Names the files that may have kept a record from being resumed. It has one hash for many files,
/// so this goes by their dates.
pub fn name_changed_files(record: &Path, header: &Header, run: &Run) {
    let date = |file: &Path| file.metadata().and_then(|found| found.modified()).ok();
    let (Ok(reader), Some(recorded)) = (Reader::open(record), date(record)) else {
        return;
    };
    let old = &reader.header;
    let home = &run.game.home;
    let mut files: Vec<PathBuf> = Vec::new();
    if old.game_hash != header.game_hash && home.bundled.is_none() {
        let folder = home
            .folder
            .as_deref()
            .or_else(|| home.private.first()?.parent());
        files.extend(
            folder
                .into_iter()
                .flat_map(|folder| home.files.iter().map(|file| folder.join(file))),
        );
    }
    for (player, strategy) in run.strategies.iter().enumerate() {
        let hashes = |header: &Header| {
            (
                header.hashes.get(player).cloned(),
                header
                    .helper_hashes
                    .get(player)
                    .cloned()
                    .unwrap_or_default(),
            )
        };
        if old.config == header.config && hashes(old) != hashes(header) {
            files.extend(
                strategy
                    .snapshot()
                    .into_iter()
                    .flat_map(|snapshot| snapshot.originals()),
            );
        }
    }
    files.retain(|file| date(file) > Some(recorded));
    let here = std::env::current_dir().unwrap_or_default();
    let shown = files
        .iter()
        .map(|file| file.strip_prefix(&here).unwrap_or(file).to_string_lossy());
    let mut shown: Vec<_> = shown.collect();
    shown.sort();
    shown.dedup();
    if !shown.is_empty() {
        let shown = text::clip(&shown.join(", "), 500);
        report::note(&format!("changed since the record was written: {shown}"));
    }
}
