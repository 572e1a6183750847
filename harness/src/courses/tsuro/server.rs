//! `xadmin tsuro server`.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use xadmin_game::Format;

use super::{DEFAULT_HOST, DEFAULT_PORT, check_plan};
use crate::args::SheetOutput;
use crate::args::{Exit, watch};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Loader, Search, Settings};
use crate::process::reserve_open_files;
use crate::record::{Limits, Plan};
use crate::referee::Referee;
use crate::remote::{Lobby, Proxies, WaitWarning};
use crate::report;
use crate::run::Audience;
use crate::text;
use crate::tournament::{self, Runner, Workers};

/// The note that is given once the first player has waited this long for the rest.
const LONG_WAIT: WaitWarning = WaitWarning {
    after: Duration::from_secs(5),
    text: "the first player has waited 5 s for the rest. The course's own clients give up after 10 s of \
     silence, or 30 s in all, and would then be ejected as cheaters. For those, start the clients \
     together, and give a --wait that ends within 10 s of the first",
};
const SHOWN_ABSENTEES: usize = 20;

#[derive(clap::Args, Debug)]
#[command(after_help = "The configuration is on standard input. Its strategies are not used.")]
pub struct Args {
    /// The port to listen on, or 0 for any free one
    #[arg(default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in anyone who can reach this machine
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_HOST)]
    listen: IpAddr,
    /// Start without those who have not connected after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_wait)]
    wait: Duration,
    /// How many tables to play at once [default: all of a round's]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// Use this seed instead of the configuration's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    output: SheetOutput,
    /// Write every game to this file, for view and replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    watching: watch::Args,
}

pub fn run(args: Args) -> Result<Exit> {
    let config = read_config(args.seed)?;
    config.check_names()?;
    let Config { mut plan, game, .. } = config;
    // The record must not credit a remote player's moves to a strategy of ours.
    for player in &mut plan.players {
        player.strategy.clear();
    }
    let expected = text::count(plan.players.len(), "player");
    reserve_open_files(plan.players.len(), &format!("a server for {expected}"))?;

    // Whatever can be refused is refused before anyone has waited.
    let lobby = Lobby::open(SocketAddr::new(args.listen, args.port))?;
    let audience = Audience::recording(args.record.as_deref())?;
    let mut watcher = args.watching.start(&game)?;
    report::tell(&format!(
        "listening on {} for {expected}, for up to {} s",
        lobby.address,
        args.wait.as_secs_f64()
    ));
    let connections = lobby.admit(&plan.players, args.wait, LONG_WAIT)?;
    leave_out_absentees(&mut plan, connections.len())?;

    let runner = Runner {
        plan: &plan,
        referee: Referee::new(&game, plan.limits),
        roster: &Proxies::new(connections),
        // A table waits on the network, not on a core.
        workers: Workers {
            jobs: args.jobs.map_or(plan.players.len(), usize::from),
            pinned: false,
        },
    };
    let header = tournament::header(&plan)?;
    let audience = audience.watched_by(watcher.as_mut());
    let conclusion = audience.attend(|played, sink| runner.run(&header, played, sink))?;
    args.output.print_conclusion(&conclusion, &plan)?;
    watcher.map_or(Ok(()), watch::Watcher::linger)?;
    Ok(Exit::Done)
}

/// Takes those who never connected out of the plan. A name that was never given out belongs to
/// nobody, so it takes no seat and is no cheater.
fn leave_out_absentees(plan: &mut Plan, present: usize) -> Result<()> {
    if present == 0 {
        return Err(Error::input(
            "nobody connected, so no game was played; --wait allows more time",
        ));
    }
    let fewest = *plan.rules.seats().start();
    if plan.format == Format::Single && present < fewest {
        return Err(Error::input(format!(
            "a single game needs {fewest} players, and only {present} connected"
        )));
    }
    let absent = plan.players.split_off(present);
    if !absent.is_empty() {
        let shown = absent.iter().take(SHOWN_ABSENTEES);
        let mut names: Vec<_> = shown
            .map(|absentee| format!("{:?}", absentee.name))
            .collect();
        if absent.len() > names.len() {
            names.push(format!("and {} more", absent.len() - names.len()));
        }
        report::note(&format!(
            "only {present} of {} players connected; left out of the tournament and its result: {}",
            present + absent.len(),
            names.join(", ")
        ));
    }
    Ok(())
}

/// Returns the configuration on standard input, if it can be played over TCP.
pub(super) fn read_config(seed: Option<u64>) -> Result<Config> {
    if io::stdin().is_terminal() {
        return Err(Error::input(
            "give the configuration on standard input: add `< players.json`",
        ));
    }
    let (json, origin) = text::read_input(Path::new("-"))?;
    let games = Games {
        loader: &Loader::new(Settings::default()),
        search: &Search::default(),
    };
    let mut config = Config::parse(&json, &origin, games, &Game::default())?;
    check_plan(&config.plan)?;
    config.plan.seed = seed.unwrap_or(config.plan.seed);
    Ok(config)
}

pub(super) fn parse_wait(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok();
    seconds
        .filter(|seconds| (0.0..=Limits::MAX_SECONDS).contains(seconds))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds from 0 to 86400")
}
