//! A record's page, as a file.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{Drawer, OPENING, Selection, Summary, Wanted};
use crate::error::{Error, Result};
use crate::record::{Event, Plan, Reader};
use crate::{report, text};

pub const MOST_GAMES: usize = 2000;
const USUAL_GAMES: usize = 100;

/// Which of a record's games a page is to hold. An empty list leaves nothing out.
pub struct Choice<'a> {
    pub games: &'a [RangeInclusive<u64>],
    pub players: &'a [String],
    pub max_games: Option<usize>,
}

/// The page, and which games it holds.
pub fn make_page(
    record: &Path,
    reader: Reader,
    drawer: &Drawer,
    choice: Choice,
) -> Result<(String, String)> {
    let plan = reader.header.config.clone();
    let players = choice.players.iter().map(|name| player_index(&plan, name));
    let players = players.collect::<Result<Vec<_>>>()?;
    let usual = if choice.games.is_empty() {
        USUAL_GAMES
    } else {
        MOST_GAMES
    };
    let wanted = Wanted {
        numbers: choice.games.to_vec(),
        players: players.clone(),
        limit: choice.max_games.unwrap_or(usual),
    };
    let mut summary = Summary::new(reader.header.clone());
    let mut selection = Selection::new(&plan, wanted);
    for event in reader {
        let event = event?;
        summary.add(&event);
        if let Event::Game(game) = event {
            selection.offer(game);
        }
    }
    if selection.matched() == 0 && !(choice.games.is_empty() && players.is_empty()) {
        return Err(Error::input(format!(
            "no game matches --games and --player; the record has {}",
            text::count(summary.overview.played(), "game")
        )));
    }
    if !summary.overview.is_finished() {
        report::note("the record is unfinished, so the page shows the tournament so far");
    }
    let name = record.file_name().unwrap_or_default().to_string_lossy();
    let statement = selection.statement();
    let page = super::recorded(&plan, drawer, summary.to_json(&players), selection, &name)?;
    Ok((page, statement))
}

fn player_index(plan: &Plan, name: &str) -> Result<usize> {
    let names = || plan.players.iter().map(|player| &*player.name);
    names().position(|it| it == name).ok_or_else(|| {
        let hint = text::suggestion(name, names());
        Error::input(format!("the record has no player {name:?}{hint}"))
    })
}

/// `None` is standard output. Only an earlier page is replaced, or an HTML file that the user names.
pub fn destination(record: &Path, named: Option<&Path>) -> Result<Option<PathBuf>> {
    let path = match named {
        Some(path) if path == Path::new("-") => return Ok(None),
        Some(path) => path.to_owned(),
        None if record.is_file() && record != Path::new("/dev/stdin") => {
            record.with_extension("html")
        }
        None => {
            return Err(Error::input(
                "the record is a stream; name the page with -o",
            ));
        }
    };
    let named_html = named.is_some()
        && path
            .extension()
            .is_some_and(|end| end == "html" || end == "htm");
    let has_content = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0);
    let what = if path.is_file() && Reader::open(&path).is_ok() {
        "is a record"
    } else if has_content && !named_html && !is_page(&path) {
        "exists, and `view` did not write it"
    } else {
        return Ok(Some(path));
    };
    Err(Error::input(format!(
        "{} {what}; choose another name with -o",
        path.display()
    )))
}

fn is_page(path: &Path) -> bool {
    let mut opening = [0; OPENING.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut opening))
            .is_ok()
        && opening == OPENING.as_bytes()
}
