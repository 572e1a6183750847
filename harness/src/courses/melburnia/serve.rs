//! `xadmin melburnia serve`.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use xadmin_rules::melburnia::RuleSet;

use super::{DEFAULT_PORT, Data};
use crate::args::{Hosting, Jobs, Limiting, seconds};
use crate::courses::melburnia::server::{self, Admission, ClientLimits, Deadline, Setup};
use crate::error::Result;

const KEPT: &str = "Kept in the database until given again";
const LIMITS: &str = "Limits";

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    data: Data,
    /// The address to listen on; 0.0.0.0 is every one
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// The port for submissions; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Another address for the leaderboard [default: as --bind]
    #[arg(long, value_name = "IP")]
    http_bind: Option<IpAddr>,
    /// The port for the leaderboard; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    http_port: u16,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    hosting: Hosting,

    /// handout or 2018; it cannot change later [at first: handout]
    #[arg(long, value_name = "R", value_parser = rules, help_heading = KEPT)]
    rules: Option<RuleSet>,
    /// Each round is 98 games for every two rivals [at first: 1]
    #[arg(long, value_name = "N", help_heading = KEPT, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: Option<u32>,
    /// When ADD and DEL close, such as '2030-05-01T09:00[Australia/Melbourne]'
    #[arg(long, value_name = "TIME", help_heading = KEPT)]
    deadline: Option<Deadline>,
    /// Remove the deadline
    #[arg(long, conflicts_with = "deadline", help_heading = KEPT)]
    no_deadline: bool,
    /// Admit only the syndicates and tokens of this CSV file
    #[arg(long, value_name = "FILE", help_heading = KEPT)]
    roster: Option<PathBuf>,
    /// Drop any roster, and let anyone act as any syndicate, even beyond loopback
    #[arg(long, conflicts_with = "roster", help_heading = KEPT)]
    no_roster: bool,

    /// The size of a request
    #[arg(long, value_name = "KB", default_value_t = 1024, value_parser = up_to(16_384), help_heading = LIMITS)]
    max_request_kb: usize,
    /// A silence in mid-request; the whole request may take six times this
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = seconds, help_heading = LIMITS)]
    idle_seconds: f64,
    /// Clients being served at once
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_connections: usize,
    /// Players that each syndicate has at once
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_players: usize,
    /// TESTs and ADDs waiting to be played
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_queue: usize,
    #[command(flatten, next_help_heading = LIMITS)]
    limiting: Limiting,
}

pub fn run(args: Args) -> Result<()> {
    let roster = args.roster.map(Admission::Roster);
    server::serve(Setup {
        data: args.data.data,
        submissions: (args.bind, args.port).into(),
        pages: (args.http_bind.unwrap_or(args.bind), args.http_port).into(),
        rules: args.rules,
        rounds: args.rounds,
        deadline: args.deadline.map(Some).or(args.no_deadline.then_some(None)),
        admission: roster.or(args.no_roster.then_some(Admission::Anyone)),
        clients: ClientLimits {
            request_kb: args.max_request_kb,
            idle: Duration::from_secs_f64(args.idle_seconds),
            connections: args.max_connections,
        },
        max_players: args.max_players,
        max_queue: args.max_queue,
        jobs: args.jobs.count(),
        limits: args.limiting.limits(),
        hosting: args.hosting.settings()?,
    })
}

fn rules(name: &str) -> Result<RuleSet, &'static str> {
    RuleSet::from_name(name).ok_or("the rules are handout or 2018")
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}
