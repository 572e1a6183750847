//! Games on disk, so that any can be opened while memory holds only where each one is.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::places::Places;
use crate::process::os;
use crate::record::{Event, GameRecord, MoveData, MoveFile};

/// The size at which a temporary file starts again, which bounds the index too.
const MAX_BYTES: u64 = 1 << 30;

/// The games of a tournament in a file, with an index.
pub struct StoredGames {
    file: File,
    /// The record that the file is, if it is one. Otherwise each game's times lie with the game.
    record: Option<PathBuf>,
    moves: Option<MoveFile>,
    /// In the order of play.
    entries: Vec<Line>,
}

struct Line {
    number: u64,
    places: Places,
    /// Whether each ejection was forced, which the file does not hold.
    forced: Box<[bool]>,
    bytes: Range<u64>,
}

impl StoredGames {
    /// Returns an empty index. `file` is the `record` at this path, or else an empty file for
    /// [`StoredGames::append`].
    pub fn new(file: File, record: Option<&Path>) -> StoredGames {
        StoredGames {
            record: record.map(Path::to_owned),
            moves: None,
            file,
            entries: Vec::new(),
        }
    }

    /// Notes where the file has this game's event.
    pub fn index(&mut self, game: &GameRecord, bytes: Range<u64>) {
        self.entries.push(Line {
            number: game.number,
            places: Places::of(game),
            forced: game
                .ejections
                .iter()
                .map(|ejection| ejection.forced)
                .collect(),
            bytes,
        });
    }

    /// Writes a game to the temporary file. A full disk costs the observer its earlier games, and
    /// never stops the tournament.
    pub fn append(&mut self, event: &Event) {
        let Event::Game(game) = event else {
            return;
        };
        let line = serde_json::to_vec(&(event, &game.move_data)).unwrap_or_default();
        let start = self.entries.last().map_or(0, |entry| entry.bytes.end);
        let end = start + line.len() as u64;
        if end <= MAX_BYTES && os::write_at(&self.file, &line, start).is_ok() {
            self.index(game, start..end);
        } else if start > 0 {
            self.entries = Vec::new();
            let _ = self.file.set_len(0);
            self.append(event);
        }
    }

    /// Returns a game with its times and output.
    pub fn game(&mut self, number: u64) -> io::Result<Option<GameRecord>> {
        let Some(entry) = self.entries.iter().rfind(|entry| entry.number == number) else {
            return Ok(None);
        };
        let mut game = self.read(entry)?;
        if self.moves.is_none() {
            self.moves = self.record.as_deref().and_then(MoveFile::beside);
        }
        if let Some(moves) = &mut self.moves {
            moves.fill_in(&mut game);
        }
        Ok(Some(game))
    }

    /// Returns up to `limit` games whose numbers and places are wanted, the latest first.
    pub fn latest(
        &self,
        limit: usize,
        is_wanted: impl Fn(u64, &Places) -> bool,
    ) -> io::Result<Vec<GameRecord>> {
        let found = self
            .entries
            .iter()
            .rev()
            .filter(|stored| is_wanted(stored.number, &stored.places));
        found.take(limit).map(|entry| self.read(entry)).collect()
    }

    fn read(&self, entry: &Line) -> io::Result<GameRecord> {
        let mut line = vec![0; (entry.bytes.end - entry.bytes.start) as usize];
        os::read_at(&self.file, &mut line, entry.bytes.start)?;
        let read = match self.record {
            Some(_) => serde_json::from_slice(&line).map(|event| (event, MoveData::default())),
            None => serde_json::from_slice(&line),
        };
        match read {
            Ok((Event::Game(mut game), move_data)) if game.number == entry.number => {
                game.move_data = move_data;
                for (ejection, &forced) in game.ejections.iter_mut().zip(&entry.forced) {
                    ejection.forced = forced;
                }
                Ok(game)
            }
            _ => Err(io::Error::other("the file has changed")),
        }
    }
}
