//! Writes a record: JSON Lines, only ever appended to, so that a crash can tear only the last line.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::event::{Event, Header, Sink};
use super::move_file::MoveFile;
use super::reader::Reader;
use crate::error::{Blame, Error, Result};

/// Appends each event to a file as it happens.
pub struct Recorder {
    path: PathBuf,
    file: File,
    /// The file of times and output, once it has been opened.
    moves: Option<File>,
    /// How many of the coming events the file has already.
    known: u64,
    remedy: &'static str,
}

impl Recorder {
    /// Refuses a file that holds anything.
    pub fn create(path: &Path) -> Result<Recorder> {
        let recorder = Recorder::open(path)?;
        if !recorder.is_empty() {
            return Err(Error::input(format!(
                "{} already exists; go on with it (--resume), remove it, or choose another name",
                path.display()
            )));
        }
        Ok(recorder)
    }

    /// Opens or creates the file, and keeps other runs out of it.
    pub fn open(path: &Path) -> Result<Recorder> {
        let file = OpenOptions::new().append(true).create(true).open(path);
        let file = file.blame_input(format_args!("cannot write {}", path.display()))?;
        // Some cluster file systems have no locks, and the record is still wanted there.
        if is_regular(&file) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::input(format!(
                "{} is being written by another run",
                path.display()
            )));
        }
        Ok(Recorder {
            path: path.to_owned(),
            file,
            moves: None,
            known: 0,
            remedy: "--resume goes on from here",
        })
    }

    /// Sets what an error says to do once the disk is mended.
    pub fn with_remedy(self, remedy: &'static str) -> Recorder {
        Recorder { remedy, ..self }
    }

    fn write_move_data(&mut self, event: &Event) -> io::Result<()> {
        let path = || MoveFile::path_for(&self.path);
        match event {
            // Those of an earlier record of this name must not be taken for this one's.
            Event::Start(_) if self.can_have_move_file() && path().is_file() => {
                fs::remove_file(path())
            }
            Event::Game(game) if !game.move_data.is_empty() => {
                if self.moves.is_none() && self.can_have_move_file() {
                    let mut file = OpenOptions::new().append(true).create(true).open(path())?;
                    file.set_permissions(self.file.metadata()?.permissions())?;
                    // An interruption may have left half a line.
                    if file.metadata()?.len() > 0 {
                        file.write_all(b"\n")?;
                    }
                    self.moves = Some(file);
                }
                self.moves
                    .iter_mut()
                    .try_for_each(|file| file.write_all(&MoveFile::line(game)))
            }
            _ => Ok(()),
        }
    }

    /// Whether it is an ordinary file, and not one that is reached as `/dev/stdout` is.
    fn can_have_move_file(&self) -> bool {
        is_regular(&self.file) && !self.path.starts_with("/dev") && !self.path.starts_with("/proc")
    }

    fn is_empty(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() == 0)
    }

    pub fn is_unstarted(&self) -> Result<bool> {
        Ok(self.is_empty() || Reader::is_unstarted(&self.path)?)
    }

    /// Writes the run's first event ahead of time, unless the file has it.
    pub fn begin(&mut self, header: &Header) -> Result<()> {
        if self.known == 0 {
            self.event(&Event::Start(header.clone()))?;
            self.known = 1;
        }
        Ok(())
    }

    /// Keeps the first `bytes` of the file, which hold the first `events` that are to come.
    pub fn keep(&mut self, events: u64, bytes: u64) -> Result<()> {
        self.known = events;
        if self.is_empty() {
            return Ok(());
        }
        self.file
            .set_len(bytes)
            .blame_machine(format_args!("cannot write {}", self.path.display()))
    }
}

/// Whether it is an ordinary file. A device or a pipe can be neither kept to one run nor
/// synchronised.
fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|file| file.is_file())
}

impl Sink for Recorder {
    fn event(&mut self, event: &Event) -> Result<()> {
        if self.known > 0 {
            self.known -= 1;
            return Ok(());
        }
        // A game's times come first, so that whoever reads the game finds them.
        let mut written = self.write_move_data(event);
        if written.is_ok() {
            written = self.file.write_all(event.line()?.as_bytes());
        }
        if matches!(event, Event::End(_)) && is_regular(&self.file) {
            written = written.and_then(|()| self.file.sync_data());
        }
        written.map_err(|cause| {
            let path = self.path.display();
            let remedy = self.remedy;
            Error::machine(format!(
                "cannot write {path}: {cause}; once that is mended, {remedy}"
            ))
        })
    }
}
