//! A record's page, as a file.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::selection::{Selection, Wanted};
use super::{Detail, Drawer, OPENING, TournamentSoFar, listing, playbacks};
use crate::error::{Error, Result};
use crate::record::{Event, Plan, Reader};
use crate::text;

/// Which of a record's games a page is to hold. An empty list leaves nothing out.
pub struct Choice<'a> {
    pub games: &'a [RangeInclusive<u64>],
    /// The page is the first one's own: of the others it has no path, traceback or output.
    pub players: &'a [String],
    pub max_games: Option<usize>,
}

/// A record's page, and what to tell the user of it.
pub struct RecordPage {
    pub html: String,
    /// Which games it holds, such as `12 games with "a"`.
    pub statement: String,
    pub is_finished: bool,
}

/// Returns a page to hand to one player's author, who does not have the record.
pub fn own_page(record: &Path, drawer: &Drawer, player: &str) -> Result<String> {
    let choice = Choice {
        games: &[],
        players: &[player.to_owned()],
        max_games: None,
    };
    Ok(make_page(
        None,
        Reader::open(record)?.with_move_data(),
        drawer,
        &choice,
    )?
    .html)
}

/// Returns the page of a record. If the `record` is named, the page gives the commands that get its
/// other games.
pub fn make_page(
    record: Option<&Path>,
    reader: Reader,
    drawer: &Drawer,
    choice: &Choice,
) -> Result<RecordPage> {
    let plan = reader.header.config.clone();
    let players = choice.players.iter().map(|name| player_index(&plan, name));
    let mut players = players.collect::<Result<Vec<_>>>()?;
    players.dedup();
    let wanted = Wanted {
        numbers: choice.games.to_vec(),
        players: players.clone(),
        limit: choice.max_games,
    };
    let mut summary = TournamentSoFar::new(reader.header.clone());
    let mut selection = Selection::new(&plan, wanted);
    let mut private_games = 0;
    for event in reader {
        match event? {
            Event::Game(game) if !players.is_empty() && plan.is_private(&game.options) => {
                private_games += u64::from(players.iter().all(|own| game.players.contains(own)));
                summary.add(&Event::Game(game.without_details()));
            }
            event => {
                summary.add(&event);
                if let Event::Game(game) = event {
                    selection.offer(game);
                }
            }
        }
    }
    // A player that had no game still has a page, which may say why.
    if selection.matched() + private_games == 0 && (!choice.games.is_empty() || players.len() > 1) {
        return Err(Error::input(format!(
            "no game matches --games and --player; the record has {}",
            text::count(summary.overview.played(), "game")
        )));
    }
    let mut statement = selection.statement();
    if private_games > 0 {
        let games = text::count(private_games, "game");
        statement += &format!(", and not its {games} of private variants");
    }
    let next_game = selection.next_number();
    let games = selection.into_games();
    let data = json!({
        "overview": summary.to_json(&players),
        "record": record.and_then(Path::file_name).map(|name| name.to_string_lossy()),
        "featured": players,
        "selection": statement,
        "nextGame": next_game,
        "listed": games.iter().map(listing).collect::<Value>(),
        "playbacks": playbacks(&plan, drawer, &games, Detail::for_first(&players))?,
    });
    Ok(RecordPage {
        html: super::html(super::compiled(&plan), &data),
        statement,
        is_finished: summary.overview.is_finished(),
    })
}

fn player_index(plan: &Plan, name: &str) -> Result<usize> {
    let names: Vec<_> = plan.players.iter().map(|player| &*player.name).collect();
    names
        .iter()
        .position(|&known| known == name)
        .ok_or_else(|| {
            let hint = text::advice(name, &names);
            let hint = text::clip(&hint, 300);
            Error::input(format!("the record has no player {name:?}{hint}"))
        })
}

/// Returns the file to write. `None` is standard output. Only an earlier page is replaced, or an
/// HTML file that the user names.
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
