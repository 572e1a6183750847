//! Every game of a marking, each kept under the key of all that it depends on as soon as it ends.
//!
//! Each run appends to a file of its own, and no file is ever changed again. So any number of
//! machines can fill one store, on a file system that has no locks.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::{Blame, Result};
use crate::process::{self, os};
use crate::record::{GameRecord, MoveData};
use crate::sync::lock;

pub type Key = u128;
/// A line is its key in this many hexadecimal digits, and then its game.
const KEY_DIGITS: usize = 32;

/// The files of a store, with an index of the games in them.
pub struct GameStore {
    /// The last of them is this run's own, which is made when its first game ends.
    files: Vec<PathBuf>,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    /// Of two games with one key, the later stands.
    places: HashMap<Key, LinePlace>,
    own: Option<File>,
    own_length: u64,
}

#[derive(Clone, Copy)]
struct LinePlace {
    file: usize,
    start: u64,
    length: usize,
}

impl GameStore {
    /// Opens the store in this folder. It passes over any line that an interruption has torn.
    pub fn open(folder: &Path) -> Result<GameStore> {
        let doing = format!("cannot use {}", folder.display());
        os::make_private_folder(folder).blame_machine(&doing)?;
        let mut files = crate::source::paths_in(folder);
        let mut index = Index::default();
        for (number, path) in files.iter().enumerate() {
            index.read(number, path).blame_machine(&doing)?;
        }
        let random = getrandom::u64().blame_machine(&doing)?;
        let now = jiff::Timestamp::now().as_millisecond();
        files.push(folder.join(format!("{now:016}-{random:016x}")));
        Ok(GameStore {
            files,
            index: Mutex::new(index),
        })
    }

    /// Returns the game with this key. One that is damaged counts as none.
    pub fn get(&self, key: Key) -> Option<GameRecord> {
        let place = *lock(&self.index).places.get(&key)?;
        let mut line = vec![0; place.length];
        let file = File::open(&self.files[place.file]).ok()?;
        os::read_at(&file, &mut line, place.start).ok()?;
        let (game, move_data): (GameRecord, MoveData) =
            serde_json::from_slice(&line[KEY_DIGITS..]).ok()?;
        Some(GameRecord { move_data, ..game })
    }

    pub fn put(&self, key: Key, game: &GameRecord) -> Result<()> {
        // An interruption ends players, and that is no fault of theirs.
        process::wait_if_interrupted();
        let json = serde_json::to_string(&(game, &game.move_data));
        let line = format!(
            "{key:032x}{}\n",
            json.blame_machine("cannot encode a game")?
        );
        let file = self.files.len() - 1;
        let path = &self.files[file];
        let mut index = lock(&self.index);
        let written = index.append(path, line.as_bytes());
        let start = written.blame_machine(format_args!("cannot write {}", path.display()))?;
        index.places.insert(
            key,
            LinePlace {
                file,
                start,
                length: line.len(),
            },
        );
        Ok(())
    }
}

impl Index {
    fn read(&mut self, file: usize, path: &Path) -> io::Result<()> {
        let mut reader = BufReader::new(File::open(path)?);
        let mut line = Vec::new();
        let mut start = 0;
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let digits = line
                .get(..KEY_DIGITS)
                .and_then(|digits| str::from_utf8(digits).ok());
            if let Some(key) = digits.and_then(|digits| Key::from_str_radix(digits, 16).ok()) {
                self.places.insert(
                    key,
                    LinePlace {
                        file,
                        start,
                        length: line.len(),
                    },
                );
            }
            start += line.len() as u64;
            line.clear();
        }
        Ok(())
    }

    /// Returns where the line begins.
    fn append(&mut self, path: &Path, line: &[u8]) -> io::Result<u64> {
        let file = match &mut self.own {
            Some(file) => file,
            none => none.insert(os::open_private_file(path)?),
        };
        file.write_all(line)?;
        self.own_length += line.len() as u64;
        Ok(self.own_length - line.len() as u64)
    }
}
