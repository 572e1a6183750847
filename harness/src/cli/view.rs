//! `xadmin view`.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::args::{Exit, watch};
use crate::error::{Blame, Error, Result};
use crate::observer::{self, Selection, Wanted};
use crate::observer::{Observer, Summary};
use crate::record::{Event, Plan, Reader};
use crate::{report, text};

const USUAL_GAMES: usize = 100;
const MOST_GAMES: usize = 2000;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A record that `run --record` or `merge` wrote, finished or not
    record: PathBuf,
    /// The page to write, or - for standard output [default: the record's name with .html]
    #[arg(long, short, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Hold these games, such as 7,20-30, 900- or all
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    games: Vec<RangeInclusive<u64>>,
    /// Hold only games with this player; give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Hold no more games than this [default: 100, or the limit of 2000 with --games]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(0..=MOST_GAMES as u64))]
    max_games: Option<usize>,
    /// Write no page, but serve one on loopback that opens any game
    #[arg(long, conflicts_with_all = ["output", "games", "player", "max_games"])]
    serve: bool,
    /// The port for --serve [default: any free one]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.serve {
        watch::serve(&Observer::of_record(&args.record)?, args.port)?;
        watch::wait("the page is served until Ctrl-C", Duration::MAX);
        return Ok(Exit::Done);
    }
    let reader = Reader::open(&args.record)?;
    let destination = destination(&args)?;
    let (page, statement) = make_page(&args, reader)?;
    match destination {
        None => report::print(page.trim_end())?,
        Some(path) => {
            let doing = format!("cannot write {}", path.display());
            let mut file = File::create(&path).blame_input(&doing)?;
            file.write_all(page.as_bytes()).blame_machine(&doing)?;
            report::tell(&format!(
                "wrote {}, which holds {statement}",
                path.display()
            ));
        }
    }
    Ok(Exit::Done)
}

/// The page, and which games it holds.
fn make_page(args: &Args, reader: Reader) -> Result<(String, String)> {
    let plan = reader.header.config.clone();
    let players = args.player.iter().map(|name| player_index(&plan, name));
    let players = players.collect::<Result<Vec<_>>>()?;
    let usual = if args.games.is_empty() {
        USUAL_GAMES
    } else {
        MOST_GAMES
    };
    let wanted = Wanted {
        numbers: args.games.clone(),
        players: players.clone(),
        limit: args.max_games.unwrap_or(usual),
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
    if selection.matched() == 0 && !(args.games.is_empty() && players.is_empty()) {
        return Err(Error::input(format!(
            "no game matches --games and --player; the record has {}",
            text::count(summary.overview.played(), "game")
        )));
    }
    if !summary.overview.is_finished() {
        report::note("the record is unfinished, so the page shows the tournament so far");
    }
    let name = args
        .record
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let statement = selection.statement();
    let page = observer::recorded(&plan, summary.to_json(&players), selection, &name)?;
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
fn destination(args: &Args) -> Result<Option<PathBuf>> {
    let path = match &args.output {
        Some(path) if path == Path::new("-") => return Ok(None),
        Some(path) => path.clone(),
        None if args.record.is_file() && args.record != Path::new("/dev/stdin") => {
            args.record.with_extension("html")
        }
        None => {
            return Err(Error::input(
                "the record is a stream; name the page with -o",
            ));
        }
    };
    let named_html = args.output.is_some()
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
    let mut opening = [0; observer::OPENING.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut opening))
            .is_ok()
        && opening == observer::OPENING.as_bytes()
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let ends = match text.trim().split_once('-') {
        None if text == "all" => Some((1, u64::MAX)),
        None => number(text).zip(number(text)),
        Some((first, "")) => number(first).zip(Some(u64::MAX)),
        Some((first, last)) => number(first).zip(number(last)),
    };
    match ends {
        Some((first, last)) if (1..=last).contains(&first) => Ok(first..=last),
        _ => Err("write game numbers from 1, such as 7,20-30, 900- or all"),
    }
}
