//! Gradescope: a folder `submission_N` for each, and a list of who made each submission and when.
//!
//! The list is read as a stream of YAML's events, and never as a tree. It holds every
//! autograder's output, and a few aliases can stand for gigabytes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::uploads::ExportEntry;
use crate::class::hand_in::{Files, HandIn};
use crate::class::student::Student;
use crate::class::time::Time;
use crate::error::{Blame, Error, Result};
use crate::text;

pub const METADATA: &str = "submission_metadata.yml";
const MOST_MEGABYTES: u64 = 256;
const MOST_DEPTH: usize = 200;
const MOST_SUBMITTERS: usize = 50_000;
/// The longest name, id or time that is read.
const MOST_WORD_BYTES: usize = 1000;

#[derive(Default)]
struct Submission {
    folder: String,
    students: Vec<Student>,
    time: Option<Time>,
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// The words that have an anchor. Ruby writes an alias for one that it has written before.
    anchors: HashMap<usize, String>,
    line: usize,
    submitters: usize,
}

/// Takes the list and the folders that it names, and returns their hand-ins.
pub fn take(entries: &mut Vec<ExportEntry>) -> Result<Vec<HandIn>> {
    let lists: Vec<_> = entries
        .extract_if(.., |(name, _)| name == METADATA)
        .collect();
    let mut submissions = Vec::new();
    for (_, path) in lists {
        submissions.extend(read(&path)?);
    }
    // The latest comes first, and so keeps the id of a student who is on two.
    submissions.sort_by(|one, other| natord::compare(&other.folder, &one.folder));
    let mut hand_ins = Vec::new();
    for submission in submissions {
        // A submission that is one PDF is `submission_N.pdf`.
        let is_its = |(name, _): &ExportEntry| name.split('.').next() == Some(&submission.folder);
        let files = match entries.iter().position(is_its) {
            Some(at) => Files::Whole(entries.remove(at).1),
            None => Files::Loose(Vec::new()),
        };
        hand_ins.push(HandIn {
            time: submission.time,
            ..HandIn::new(submission.students, files)
        });
    }
    Ok(hand_ins)
}

fn read(path: &Path) -> Result<Vec<Submission>> {
    let doing = format!("cannot read {METADATA}");
    let found = path.metadata().blame_input(&doing)?;
    if !found.is_file() {
        return Err(Error::input(format!("{doing}: it is not a file")));
    }
    if found.len() > MOST_MEGABYTES << 20 {
        return Err(Error::input(format!(
            "{METADATA}: over the limit of {MOST_MEGABYTES} MB"
        )));
    }
    let (yaml, _) = text::decode_loosely(&fs::read(path).blame_input(&doing)?);
    let mut reader = Reader {
        parser: Parser::new_from_str(&yaml),
        anchors: HashMap::new(),
        line: 1,
        submitters: 0,
    };
    reader.submissions()
}

impl Reader<'_> {
    fn submissions(&mut self) -> Result<Vec<Submission>> {
        loop {
            match self.next()? {
                Event::StreamStart | Event::DocumentStart => {}
                Event::MappingStart(..) => break,
                _ => return Err(self.error("it lists no submissions")),
            }
        }
        let mut submissions = Vec::new();
        while let Some(folder) = self.key()? {
            match self.next()? {
                Event::MappingStart(..) => submissions.push(self.submission(folder)?),
                other => self.skip(&other)?,
            }
            submissions.pop_if(|submission| submission.students.is_empty());
        }
        Ok(submissions)
    }

    fn submission(&mut self, folder: String) -> Result<Submission> {
        let mut submission = Submission {
            folder,
            ..Submission::default()
        };
        while let Some(key) = self.key()? {
            match (key.as_str(), self.next()?) {
                (":submitters", Event::SequenceStart(..)) => {
                    submission.students = self.students()?
                }
                (":submitters", Event::Alias(_)) => {
                    return Err(self.error("an alias stands for students"));
                }
                (":created_at", value) => {
                    submission.time = self.word(value)?.and_then(|word| time(&word))
                }
                (_, other) => self.skip(&other)?,
            }
        }
        Ok(submission)
    }

    /// Reads a list of submitters. One with no `:sid` goes by email address.
    fn students(&mut self) -> Result<Vec<Student>> {
        let mut students = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(students),
                Event::MappingStart(..) => {}
                _ => return Err(self.error("a submitter has no :name, :sid or :email")),
            }
            self.submitters += 1;
            if self.submitters > MOST_SUBMITTERS {
                return Err(self.error("over the limit of 50,000 submitters"));
            }
            let [mut name, mut sid, mut email] = [None, None, None];
            while let Some(key) = self.key()? {
                let value = self.next()?;
                let word = self.word(value)?;
                match key.as_str() {
                    ":name" => name = word,
                    ":sid" => sid = word,
                    ":email" => email = word,
                    _ => {}
                }
            }
            if let Some(id) = sid.or(email.clone()).or(name.clone()) {
                let student = Student::new(&id, name.as_ref().unwrap_or(&id));
                students.push(Student { email, ..student });
            }
        }
    }

    /// Returns the next key of the open mapping, or `None` at its end.
    fn key(&mut self) -> Result<Option<String>> {
        match self.next()? {
            Event::MappingEnd => Ok(None),
            key => Ok(Some(self.word(key)?.unwrap_or_default())),
        }
    }

    /// Returns the text of the value that begins with `first`, unless it is null or no scalar.
    fn word(&mut self, first: Event) -> Result<Option<String>> {
        let word = match first {
            Event::Scalar(word, TScalarStyle::Plain, ..) if word == "~" || word == "null" => None,
            Event::Scalar(word, ..) => Some(word.trim().to_owned()),
            Event::Alias(anchor) => self.anchors.get(&anchor).cloned(),
            other => {
                self.skip(&other)?;
                None
            }
        };
        Ok(word.filter(|word| !word.is_empty() && word.len() <= MOST_WORD_BYTES))
    }

    /// Passes over the rest of the value that begins with `first`.
    fn skip(&mut self, first: &Event) -> Result<()> {
        let opens =
            |event: &Event| matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        let mut depth = usize::from(opens(first));
        while depth > 0 {
            match self.next()? {
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                event => depth += usize::from(opens(&event)),
            }
            if depth > MOST_DEPTH {
                return Err(self.error(&format!("values are nested more than {MOST_DEPTH} deep")));
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Event> {
        let (event, place) = self.parser.next_token().map_err(|error| {
            let line = error.marker().line();
            Error::input(format!("{METADATA}:{line}: {}", error.info()))
        })?;
        self.line = place.line();
        match &event {
            Event::StreamEnd => return Err(self.error("it lists no submissions")),
            Event::Scalar(word, _, anchor @ 1.., _) if word.len() <= MOST_WORD_BYTES => {
                self.anchors.insert(*anchor, word.trim().to_owned());
            }
            _ => {}
        }
        Ok(event)
    }

    fn error(&self, cause: &str) -> Error {
        Error::input(format!("{METADATA}:{}: {cause}", self.line))
    }
}

/// Reads `2031-03-04 14:22:05.123456000 Z`, or the same with an offset. A time with no zone is UTC,
/// as in YAML.
fn time(written: &str) -> Option<Time> {
    let joined = written.replacen(' ', "T", 1).replace(' ', "");
    let moment = joined.parse().or_else(|_| format!("{joined}Z").parse());
    moment.ok().map(Time::Exact)
}
