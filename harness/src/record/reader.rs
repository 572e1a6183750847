//! Reads a record, which may be torn, damaged or still growing.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::event::{Event, GameRecord, Header, VERSION};
use super::move_file::MoveFile;
use crate::error::{Blame, Error, Result};
use crate::text;

const MAX_LINE_BYTES: u64 = 64 << 20;
const OPENING: &[u8] = br#"{"start":{"version":"#;

/// The events of a record after its header, each checked so that its indices can be trusted.
/// A last line without its line break was torn, and is left out, unless it is a whole `end`.
pub struct Reader {
    pub header: Header,
    lines: Lines,
    moves: Option<MoveFile>,
}

struct Lines {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    number: usize,
    offset: u64,
}

impl Lines {
    fn open(path: &Path) -> Result<Lines> {
        let file = File::open(path).blame_input(format_args!("cannot read {}", path.display()))?;
        Ok(Lines {
            path: path.to_owned(),
            file: BufReader::new(file),
            line: Vec::new(),
            number: 0,
            offset: 0,
        })
    }

    /// Whether there is another whole line.
    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        let read = (&mut self.file)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut self.line);
        let read = read.blame_input(format_args!("cannot read {}", self.path.display()))? as u64;
        if read == MAX_LINE_BYTES {
            return Err(self.error("the line is over the limit of 64 MB"));
        }
        let whole = self.line.ends_with(b"\n");
        self.offset += if whole { read } else { 0 };
        Ok(whole)
    }

    /// Whether the line just read, which is not whole, could be the start of a header.
    fn is_torn_header(&self) -> bool {
        let opens = self.line.starts_with(OPENING) || OPENING.starts_with(&self.line);
        // A whole record that was saved with bare carriage returns also reads as one line.
        opens && !self.line.contains(&b'\r')
    }

    fn error(&self, cause: &str) -> Error {
        Error::input(format!("{}:{}: {cause}", self.path.display(), self.number))
    }

    fn event(&self) -> Result<Event> {
        let line = self
            .line
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(&self.line);
        serde_json::from_slice(line).map_err(|cause| {
            self.error(&format!(
                "the record is damaged: {}",
                text::clip(&text::json_cause(&cause), 200)
            ))
        })
    }
}

impl Reader {
    /// Whether the run that began this file ended before it had written its first line.
    pub fn is_unstarted(path: &Path) -> Result<bool> {
        let mut lines = Lines::open(path)?;
        Ok(!lines.advance()? && lines.is_torn_header())
    }

    pub fn open(path: &Path) -> Result<Reader> {
        let mut lines = Lines::open(path)?;
        if !lines.advance()? && lines.is_torn_header() {
            return Err(lines.error("this is not a tournament record yet: it has no whole line"));
        }
        let (first, _) = text::decode_loosely(&lines.line);
        let first: Value = serde_json::from_str(&first).unwrap_or_default();
        // Offsets in a record are those of its bytes, so it is not decoded as other files are.
        if lines.line.iter().take(4).any(|&byte| byte == 0) {
            return Err(
                lines.error("a tournament record is UTF-8 and this is not; convert it back")
            );
        }
        match first["start"]["version"].as_u64() {
            None => {
                return Err(lines.error(
                    "this is not a tournament record; `xadmin run --record FILE` writes one",
                ));
            }
            Some(version) if version > u64::from(VERSION) => {
                return Err(lines.error(&format!(
                    "this record has version {version}, which needs a newer xadmin"
                )));
            }
            Some(_) => {}
        }
        match lines.event()? {
            Event::Start(header) if header.is_sound() => Ok(Reader {
                header,
                lines,
                moves: None,
            }),
            _ => Err(lines.error("the record is damaged: its header does not add up")),
        }
    }

    /// Makes each game come with its times and output, where the file beside the record has them.
    pub fn with_move_data(mut self) -> Reader {
        self.moves = MoveFile::beside(&self.lines.path);
        self
    }

    /// Returns where the next event starts: the length of all that has been read whole.
    pub fn offset(&self) -> u64 {
        self.lines.offset
    }

    /// Makes ready to read the events that are written later, once there are no more. A torn last
    /// line is then read again from its start.
    pub fn await_more(&mut self) -> Result<()> {
        let lines = &mut self.lines;
        lines.number -= 1;
        let moved = lines.file.seek(SeekFrom::Start(lines.offset)).map(drop);
        moved.blame_input(format_args!("cannot read {}", lines.path.display()))
    }

    /// Whether the latest event had its line break.
    pub(super) fn is_at_line_start(&self) -> bool {
        self.lines.line.ends_with(b"\n")
    }

    pub fn games(self) -> impl Iterator<Item = Result<GameRecord>> {
        self.filter_map(|event| match event {
            Ok(Event::Game(game)) => Some(Ok(game)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Returns the event of each game, whether it ended or broke.
    pub fn tables(self) -> impl Iterator<Item = Result<Event>> {
        self.filter(|event| !event.as_ref().is_ok_and(|event| event.table().is_none()))
    }

    fn read(&mut self) -> Result<Option<Event>> {
        while self.lines.advance()? {
            if self.lines.line.trim_ascii().is_empty() {
                continue;
            }
            let mut event = self.lines.event()?;
            if !event.fits(&self.header) {
                return Err(self
                    .lines
                    .error("the record is damaged: this event does not fit its tournament"));
            }
            if let Event::Game(game) = &mut event {
                game.find_forced(&self.header.config.rules);
                if let Some(moves) = &mut self.moves {
                    moves.fill_in(game);
                }
            }
            return Ok(Some(event));
        }
        // Editors and shells drop a file's last line break.
        let last = self.lines.event().ok();
        Ok(last.filter(|event| matches!(event, Event::End(_))))
    }
}

impl Iterator for Reader {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Result<Event>> {
        self.read().transpose()
    }
}
