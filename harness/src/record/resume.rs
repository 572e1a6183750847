//! Going on with a record that an earlier run began.

use std::path::Path;

use xadmin_game::Format;

use super::{Conclusion, Event, Header, Reader, Recorder, Shard};
use crate::error::{Error, Result};
use crate::game::Game;

/// What an earlier run has left to do.
pub enum Resumed {
    /// Nothing is left to play.
    Finished(Conclusion),
    /// The recorder is ready for the whole run's events. `played` holds games not to play again.
    Unfinished {
        recorder: Recorder,
        played: Option<Box<Reader>>,
    },
}

/// Resumes a record. A missing record is simply begun. One that is damaged, or of another
/// tournament, is refused, and left as it is.
pub fn resume(path: &Path, header: &Header, game: &Game) -> Result<Resumed> {
    let mut recorder = Recorder::open(path)?;
    if recorder.is_unstarted()? {
        recorder.keep(0, 0)?;
        return Ok(Resumed::Unfinished {
            recorder,
            played: None,
        });
    }
    let mut reader = Reader::open(path)?;
    let shards = (reader.header.shard != header.shard).then(|| {
        let [theirs, ours] = [&reader.header, header].map(|header| match header.shard {
            Some(Shard { index, count }) => format!("shard {index}/{count}"),
            None => "the whole league".to_owned(),
        });
        format!("it is of {theirs}, not {ours}")
    });
    if let Some(difference) = reader.header.difference(header).or(shards) {
        return Err(Error::input(format!(
            "cannot resume {}: {difference}",
            path.display()
        )));
    }
    let header_bytes = reader.offset();
    let mut events = 1;
    while let Some(event) = reader.next() {
        match event? {
            // An `end` without its line break is written again, so that the file gets that byte.
            Event::End(_) if !reader.is_at_line_start() => {}
            Event::End(conclusion) => return Ok(Resumed::Finished(conclusion)),
            Event::Game(played) => {
                let verified = played.verify(&header.config.rules, Some(game));
                verified.map_err(|error| match error {
                    Error::Input(why) => {
                        Error::input(format!("cannot resume {}: {why}", path.display()))
                    }
                    other => other,
                })?;
                events += 1;
            }
            _ => events += 1,
        }
    }
    if header.config.format != Format::League {
        // A knockout's players remember earlier games, so it is played again from the start.
        recorder.keep(1, header_bytes)?;
        return Ok(Resumed::Unfinished {
            recorder,
            played: None,
        });
    }
    recorder.keep(events, reader.offset())?;
    Ok(Resumed::Unfinished {
        recorder,
        played: Some(Box::new(Reader::open(path)?.with_move_data())),
    })
}
