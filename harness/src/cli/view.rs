//! `xadmin view`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::args::{Exit, FindingArgs, HostingArgs, Plugins, watch};
use crate::error::Result;
use crate::loader::Games;
use crate::observer::{self, Choice, Drawer, MOST_GAMES, Observer};
use crate::record::Reader;
use crate::{report, run, save};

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
    /// Make this player's own page, without others' paths or tracebacks; give it twice for its games with one rival
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Hold no more games than this [default: 100 to 500, or the limit of 2000 with --games]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(0..=MOST_GAMES as u64))]
    max_games: Option<usize>,
    /// Write no page, but serve one on loopback that opens any game and follows the record
    #[arg(long, conflicts_with_all = ["output", "games", "player", "max_games"])]
    serve: bool,
    /// The port for --serve [default: any free one]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
    /// Where the record's plugin game is now, to draw it
    #[arg(long, value_name = "GAME")]
    rules: Option<String>,
    #[command(flatten)]
    plugins: Plugins,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let reader = Reader::open(&args.record)?.with_move_data();
    let games = Games {
        loader: &args.hosting.game_loader()?,
        search: &FindingArgs::from(args.plugins).search(Path::new(""))?,
    };
    let game = match run::recorded_game(&args.record, &reader.header, args.rules.as_deref(), games)
    {
        Err(error) if args.rules.is_some() => return Err(error),
        game => game,
    };
    if args.serve {
        watch::serve(&Observer::of_record(&args.record, reader, game)?, args.port)?;
        watch::wait("the page is served until Ctrl-C", Duration::MAX);
        return Ok(Exit::Done);
    }
    let destination = observer::destination(&args.record, args.output.as_deref())?;
    let choice = Choice {
        games: &args.games,
        players: &args.player,
        max_games: args.max_games,
    };
    let page = observer::make_page(Some(&args.record), reader, &Drawer::new(game), &choice)?;
    if !page.is_finished {
        report::note("the record is unfinished, so the page shows the tournament so far");
    }
    match destination {
        None => report::print(page.html.trim_end())?,
        Some(path) => {
            save::check(&path)?;
            save::write(&path, &page.html)?;
            report::tell(&format!(
                "wrote {}, which holds {}",
                path.display(),
                page.statement
            ));
        }
    }
    Ok(Exit::Done)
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
