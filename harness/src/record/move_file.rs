//! The file beside a record that holds its games' times and output, a game to a line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::event::GameRecord;
use super::move_data::MoveData;

/// What is added to a record's name.
pub const MOVES_EXTENSION: &str = "moves";

/// A reader of the file, which may still be growing.
pub struct MoveFile {
    file: File,
    /// How much of it has been indexed.
    length: u64,
    /// The bytes of each game's line, by its number. Of a game that was played twice, the later
    /// stands.
    lines: HashMap<u64, Range<u64>>,
}

impl MoveFile {
    pub fn path_for(record: &Path) -> PathBuf {
        record.with_added_extension(MOVES_EXTENSION)
    }

    /// Returns `None` if the record has no such file, which is no error.
    pub fn beside(record: &Path) -> Option<MoveFile> {
        let path = Some(MoveFile::path_for(record)).filter(|path| path.is_file())?;
        Some(MoveFile {
            file: File::open(path).ok()?,
            length: 0,
            lines: HashMap::new(),
        })
    }

    pub(super) fn line(game: &GameRecord) -> Vec<u8> {
        let mut line = serde_json::to_vec(&(game.number, game.seed, &game.move_data))
            .expect("it is plain data");
        line.push(b'\n');
        line
    }

    /// Gives a game its times and output, if the file has a sound line for it.
    pub fn fill_in(&mut self, game: &mut GameRecord) {
        if let Ok(Some(data)) = self.read(game) {
            game.move_data = data;
        }
    }

    fn read(&mut self, game: &GameRecord) -> io::Result<Option<MoveData>> {
        self.index()?;
        let Some(bytes) = self.lines.get(&game.number) else {
            return Ok(None);
        };
        let mut line = vec![0; (bytes.end - bytes.start) as usize];
        self.file.seek(SeekFrom::Start(bytes.start))?;
        self.file.read_exact(&mut line)?;
        let (_, seed, data): (u64, u64, MoveData) = serde_json::from_slice(&line)?;
        // Output that was taken for another seat's could be shown to the wrong student.
        Ok((seed == game.seed && data.calls() == game.seats_called().len()).then_some(data))
    }

    fn index(&mut self) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(self.length))?;
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let end = self.length + line.len() as u64;
            let digits = line[1..]
                .split(|&byte| byte == b',')
                .next()
                .unwrap_or_default();
            if let Ok(number) = String::from_utf8_lossy(digits).parse() {
                self.lines.insert(number, self.length..end);
            }
            self.length = end;
            line.clear();
        }
        Ok(())
    }
}
