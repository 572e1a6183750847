//! Feeds a stream of JSON values to one of a game's harnesses.

use std::io::{self, BufRead, Cursor, Read};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::game::{Game, HarnessJob};
use crate::record::Limits;
use crate::{report, text};

/// Passes on each answer as soon as the harness has it. Input that it refuses is an error, with
/// `origin` and the line.
pub fn run_harness(
    game: &Game,
    name: &str,
    source: impl BufRead,
    origin: &str,
    limit: Duration,
    answer: &mut dyn FnMut(String),
) -> Result<()> {
    let mut stream = Stream::new(source, origin)?;
    let input = &mut stream;
    let ran = game.run_harness(HarnessJob {
        name,
        input,
        answer,
        limit,
    });
    if let Some((line, cause)) = stream.failure {
        return Err(Error::input(format!("{origin}:{line}: {cause}")));
    }
    // A plugin reads all of the values before it answers any.
    let is_placed = game.rules.rulebook().is_some() || stream.values <= 1;
    ran?.require(|cause| {
        if is_placed {
            Error::input(format!("{origin}:{}: {cause}", stream.latest_line))
        } else {
            Error::input(format!("{origin}: {cause}"))
        }
    })
}

/// JSON values, each read only when it is asked for.
struct Stream<'a> {
    source: Box<dyn BufRead + 'a>,
    line: usize,
    bytes: u64,
    values: usize,
    /// The line on which the latest value began.
    latest_line: usize,
    /// Why it ended early, and on which line.
    failure: Option<(usize, String)>,
}

impl<'a> Stream<'a> {
    fn new(mut source: impl BufRead + 'a, origin: &str) -> Result<Stream<'a>> {
        let source: Box<dyn BufRead> = match source.fill_buf() {
            // What does not begin with ASCII is a saved file, which may as well be read whole.
            Ok([0 | 0x80.., ..] | [_, 0, ..]) => Box::new(Cursor::new(text::read(source, origin)?)),
            _ => Box::new(source),
        };
        Ok(Stream {
            source,
            line: 1,
            bytes: 0,
            values: 0,
            latest_line: 1,
            failure: None,
        })
    }

    fn value(&mut self) -> Result<Option<Box<RawValue>>, (usize, String)> {
        if !self
            .has_more()
            .map_err(|cause| (self.line, cause.to_string()))?
        {
            return Ok(None);
        }
        let line = self.line;
        self.latest_line = line;
        self.values += 1;
        let read = match self.source.fill_buf() {
            Ok([b'-' | b'0'..=b'9', ..]) => self.number(),
            _ => Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(self)),
        };
        // Raw text is not held to the limits of depth and of range.
        match read.and_then(|raw| serde_json::from_str::<Value>(raw.get()).map(|_| raw)) {
            Ok(raw) => Ok(Some(raw)),
            Err(error) if error.is_io() => Err((line, io::Error::from(error).to_string())),
            Err(error) => Err((
                line + error.line().saturating_sub(1),
                format!("this is not JSON: {}", text::json_cause(&error)),
            )),
        }
    }

    /// Reads a number. serde_json would take the byte after it too, which may begin the next value.
    fn number(&mut self) -> serde_json::Result<Box<RawValue>> {
        let mut number = String::new();
        while let Some(&byte) = self
            .source
            .fill_buf()
            .map_err(serde_json::Error::io)?
            .first()
            && (byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        {
            self.read_exact(&mut [0]).map_err(serde_json::Error::io)?;
            number.push(byte.into());
        }
        RawValue::from_string(number)
    }

    fn has_more(&mut self) -> io::Result<bool> {
        while let Some(byte) = self.source.fill_buf()?.first() {
            if !b" \t\r\n".contains(byte) {
                return Ok(true);
            }
            self.read_exact(&mut [0])?;
        }
        Ok(false)
    }
}

impl Iterator for Stream<'_> {
    type Item = Box<RawValue>;

    fn next(&mut self) -> Option<Box<RawValue>> {
        if self.failure.is_some() {
            return None;
        }
        let value = self.value();
        value.map_err(|failure| self.failure = Some(failure)).ok()?
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.line += text::line_after(&buffer[..count]) - 1;
        self.bytes += count as u64;
        if self.bytes > text::MAX_INPUT_BYTES {
            return Err(io::Error::other("the input is over the limit of 16 MB"));
        }
        Ok(count)
    }
}

/// Runs a harness from standard input to standard output, with no limit on time.
pub fn serve_harness(game: &Game, name: &str) -> Result<()> {
    let mut written = Ok(());
    let mut print = |answer: String| {
        if written.is_ok() {
            written = report::print(&answer);
        }
    };
    let limit = Duration::from_secs_f64(Limits::MAX_SECONDS);
    run_harness(game, name, io::stdin().lock(), "<stdin>", limit, &mut print)?;
    written
}
