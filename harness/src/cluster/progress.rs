//! Follows a shard's record while another machine writes it.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::record::{Header, Reader};

/// How far one shard has got.
pub(super) struct ShardProgress {
    pub index: u64,
    pub path: PathBuf,
    pub games: u64,
    pub is_finished: bool,
    /// The length of the whole lines seen so far, which a resumed run never takes back.
    offset: u64,
}

impl ShardProgress {
    pub fn new(index: u64, path: PathBuf) -> ShardProgress {
        ShardProgress {
            index,
            path,
            games: 0,
            is_finished: false,
            offset: 0,
        }
    }

    /// Counts the new lines. What cannot be read now is left for the next look.
    pub fn update(&mut self, league: Option<&Header>) -> Result<()> {
        if self.is_finished {
            return Ok(());
        }
        let Ok(mut file) = File::open(&self.path).map(BufReader::new) else {
            return Ok(());
        };
        if file.seek(SeekFrom::Start(self.offset)).is_err() {
            return Ok(());
        }
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            if let (0, Some(league)) = (self.offset, league) {
                self.check_header(league)?;
            }
            self.offset += line.len() as u64;
            self.games += u64::from(line.starts_with(br#"{"game":"#));
            self.is_finished |= line.starts_with(br#"{"end":"#);
            line.clear();
        }
        Ok(())
    }

    /// Fails if the shard's record is of another league. A task reads the files when it starts,
    /// which may be long after they were submitted.
    fn check_header(&self, league: &Header) -> Result<()> {
        match Reader::open(&self.path)?.header.difference(league) {
            None => Ok(()),
            Some(difference) => Err(Error::input(format!(
                "shard {} is not of this league: {difference}; undo the change and remove {}",
                self.index,
                self.path.display()
            ))),
        }
    }
}
