//! `xadmin tsuro clients`.

use std::iter;
use std::net::{SocketAddr, ToSocketAddrs};
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::relay::{Parting, relay};
use super::server::{parse_wait, read_config};
use super::{DEFAULT_HOST, DEFAULT_PORT};
use crate::args::Exit;
use crate::args::{FindingArgs, HostingArgs};
use crate::error::{Blame, Error, Result};
use crate::loader::{Games, Lineup, Player, Roster, Setup};
use crate::process::{FILES_PER_CHILD, available_cores, reserve_open_files};
use crate::record::Plan;
use crate::referee::Referee;
use crate::remote::Connection;
use crate::remote::{connect, connect_when_up};
use crate::run::Run;
use crate::tournament::{Workers, seeds};
use crate::{report, text};

/// What a thread holds open while it starts a strategy.
const FILES_PER_LOAD: usize = 10;

#[derive(clap::Args, Debug)]
#[command(after_help = "The configuration is on standard input. The server prints the result.")]
pub struct Args {
    /// The server's name or address
    #[arg(default_value = DEFAULT_HOST)]
    host: String,
    /// The server's port
    #[arg(default_value_t = DEFAULT_PORT, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// Keep trying for this long if the server is not up yet
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_wait)]
    wait: Duration,
    /// Use this seed instead of the configuration's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    finding: FindingArgs,
    #[command(flatten)]
    hosting: HostingArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let addresses = resolve(&args.host, args.port)?;
    let config = read_config(args.seed)?;
    // The configuration gives away the seed, if standard input is a file that lies beside them.
    let loader = &args.hosting.loader(vec!["/dev/stdin".into()])?;
    let search = &args.finding.search(Path::new(""))?;
    let run = Run::prepare(config, Games { loader, search })?;
    let plan = &run.plan;
    let count = run.plan.players.len();
    let jobs = available_cores().min(count);
    reserve_open_files(
        count * (FILES_PER_CHILD + 1) + jobs * FILES_PER_LOAD,
        &format!("connecting {}", text::count(count, "player")),
    )?;

    let lineup = Lineup::new(loader, &run.game, &run.strategies, plan.limits)?;
    // A server allows no time for loading, so it is done first.
    let players = load(&run, &lineup, jobs)?;
    let referee = run.referee();
    let broken = thread::scope(|scope| {
        // Every thread is ready before the first connection: starting them during play is slow
        // enough, in a big field, for the last players to miss their first call.
        let mut senders = Vec::new();
        let mut threads = Vec::new();
        for (entrant, player) in plan.players.iter().zip(players) {
            let (sender, arrival) = mpsc::channel();
            let work = move || {
                arrival.recv().map_or(Ok(false), |stream| {
                    serve(&entrant.name, player, stream, referee)
                })
            };
            let thread = thread::Builder::new().spawn_scoped(scope, work);
            threads.push(thread.blame_machine("cannot start a thread")?);
            senders.push(sender);
        }
        for (sender, connection) in senders
            .into_iter()
            .zip(connect_in_order(plan, &addresses, args.wait)?)
        {
            let _ = sender.send(connection);
        }
        let ends = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        ends.map(|is_broken| is_broken.map(usize::from))
            .sum::<Result<usize>>()
    })?;
    if broken > 0 {
        return Err(Error::input(format!(
            "the server broke the protocol on {}",
            text::count(broken, "connection")
        )));
    }
    Ok(Exit::Done)
}

/// Plays until the connection ends. Returns whether the server broke the protocol.
fn serve(
    name: &str,
    mut player: Box<dyn Player + '_>,
    mut connection: Connection,
    referee: Referee,
) -> Result<bool> {
    let parting = relay(&mut connection, &mut *player, referee)?;
    tell_parting(name, &parting);
    Ok(matches!(parting, Parting::BadServer(_)))
}

fn resolve(host: &str, port: u16) -> Result<Vec<SocketAddr>> {
    // A bare number would be taken for an IPv4 address.
    if host.parse::<u32>().is_ok() || host.matches(':').count() == 1 {
        return Err(Error::input(format!(
            "{host:?} is not a host; write HOST PORT, as in `{DEFAULT_HOST} {DEFAULT_PORT}`"
        )));
    }
    let addresses = (host.trim_matches(['[', ']']), port).to_socket_addrs();
    Ok(addresses
        .blame_input(format_args!("cannot find the host {host:?}"))?
        .collect())
}

/// Returns each player, with the set-up that it would get in a local tournament.
fn load<'a>(run: &Run, lineup: &'a Lineup, jobs: usize) -> Result<Vec<Box<dyn Player + 'a>>> {
    let plan = &run.plan;
    let create = |index| {
        let seed = seeds::lifelong(plan, index);
        lineup.player(index, &Setup::new(&run.game, &plan.options, seed))
    };
    let mut players = Vec::new();
    let workers = Workers {
        jobs,
        pinned: false,
    };
    workers.run(0..plan.players.len(), create, |player| {
        players.push(player);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(players)
}

/// Connects the clients. One at a time, because the server gives out names in order of connection.
fn connect_in_order(
    plan: &Plan,
    addresses: &[SocketAddr],
    wait: Duration,
) -> Result<impl Iterator<Item = Connection>> {
    let (first, server) = connect_when_up(addresses, wait)?;
    // After a failure, those who are in must still be served: the server may have started.
    let rest = plan.players[1..].iter().map_while(move |player| {
        let note = |cause| {
            report::note(&format!(
                "{:?} and any later players do not play: cannot connect to {server}: {cause}",
                player.name
            ));
        };
        connect(server).map_err(note).ok()
    });
    Ok(iter::once(first).chain(rest))
}

fn tell_parting(name: &str, parting: &Parting) {
    match parting {
        Parting::Closed {
            last_call: Some("end-of-tournament"),
        } => {}
        Parting::Closed {
            last_call: Some(call),
        } => report::note(&format!(
            "{name:?} was disconnected after {call}: it was ejected, or the server stopped"
        )),
        Parting::Closed { last_call: None } => report::note(&format!(
            "{name:?} was disconnected before any call: the server had started, or it stopped"
        )),
        Parting::Fault { call, fault } => report::tell(&format!(
            "withdrawn: {name:?}, call {call}: {}",
            text::describe_fault(fault)
        )),
        Parting::BadServer(why) => report::tell(&format!(
            "withdrawn: {name:?}, because the server broke the protocol: {}",
            text::printable(why)
        )),
    }
}
