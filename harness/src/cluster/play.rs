//! A whole league or marking through Slurm, from its first shard to its result.

use std::ffi::OsString;

use serde_json::json;

use super::array::Array;
use super::merge::Shards;
use super::task::Task;
use crate::error::{Error, Result};
use crate::record::{Conclusion, Header};
use crate::report;
use crate::run::Audience;

/// Plays a league through Slurm. `options` are the user's, for sbatch.
pub fn play(
    header: &Header,
    mut audience: Audience,
    shards: u64,
    task: &Task,
    options: &[OsString],
) -> Result<Conclusion> {
    if audience.is_finished() {
        return audience.attend(|_, _| Err(Error::machine("a finished league is not played")));
    }
    // The record is begun now, so that --resume can refuse a league that has changed since.
    if let Some(recorder) = &mut audience.recorder {
        recorder.begin(header)?;
    }

    let bar = report::progress_bar(header.games, "games");
    let show = |games| bar.set_position(games);
    let note = |note: &str| bar.suspend(|| report::note(note));
    let identity = json!([header.config, header.hashes, header.game_hash]).to_string();
    let mut array = Array::open(&identity, Some(header), shards, &show, &note)?;
    let records = match array.play(task, options) {
        // After a mistyped option, the mended command should start afresh.
        Err(error) if !array.was_ever_submitted() => {
            array.clear();
            if !audience.has_earlier_games()
                && let Some(recorder) = &mut audience.recorder
            {
                recorder.keep(0, 0)?;
            }
            return Err(error);
        }
        records => records?,
    };
    bar.finish_and_clear();

    let shards = Shards::gather(&records)?;
    let conclusion = audience.attend(|played, sink| shards.merge(played, sink))?;
    array.clear();
    Ok(conclusion)
}

/// Has Slurm run the shards of a marking, which fill its cache. `identity` tells it from any other.
pub fn fill(identity: &str, shards: u64, task: &Task, options: &[OsString]) -> Result<()> {
    let bar = report::progress_bar(None, "games and hand-ins");
    let show = |done| bar.set_position(done);
    let note = |note: &str| bar.suspend(|| report::note(note));
    let mut array = Array::open(identity, None, shards, &show, &note)?;
    let filled = array.play(task, options).map(drop);
    if filled.is_ok() || !array.was_ever_submitted() {
        array.clear();
    }
    filled
}
