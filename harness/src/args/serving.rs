//! The arguments of every command that runs a contest.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

use super::{HostingArgs, Jobs};
use crate::author::project::Language;
use crate::error::Result;
use crate::server::{Admission, Course, Deadline, Opener, Quotas, ServerSetup, SiteSetup, export};

pub const KEPT: &str = "Kept in the database until given again";
pub const LIMITS: &str = "Limits";

#[derive(clap::Args, Debug)]
pub struct ServingArgs {
    /// The port for the pages; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    http_port: u16,
    /// Markdown that tells students about the game [default: the game's README.md]
    #[arg(long, value_name = "FILE")]
    about: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    pub hosting: HostingArgs,

    /// When submissions close, such as '2030-05-01T09:00[Australia/Melbourne]'
    #[arg(long, value_name = "TIME", help_heading = KEPT)]
    deadline: Option<Deadline>,
    /// Remove the deadline
    #[arg(long, conflicts_with = "deadline", help_heading = KEPT)]
    no_deadline: bool,
    /// Admit only the teams and tokens of this CSV file
    #[arg(long, value_name = "FILE", help_heading = KEPT)]
    roster: Option<PathBuf>,
    /// Drop any roster, and let anyone act as any team, even beyond loopback
    #[arg(long, conflicts_with = "roster", help_heading = KEPT)]
    no_roster: bool,

    /// Players that each team has at once
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_players: usize,
    /// Trials and practice games waiting to be played
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_queue: usize,
    /// The size of an upload, which may unpack to four times this
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = up_to(256), help_heading = LIMITS)]
    max_upload_mb: usize,
    /// A team's uploads in an hour, and its practice games
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = up_to(1_000_000), help_heading = LIMITS)]
    max_per_hour: usize,
}

impl ServingArgs {
    /// Returns the set-up for a contest that is only a site, at `bind`.
    pub fn setup(
        self,
        course: &'static dyn Course,
        open: Opener,
        bind: IpAddr,
    ) -> Result<ServerSetup> {
        let roster = self.roster.map(Admission::Roster);
        Ok(ServerSetup {
            course,
            open,
            address: bind,
            sockets: 0,
            site: SiteSetup {
                address: SocketAddr::new(bind, self.http_port),
                about: self.about,
                templates: vec![Language::Python],
                socket_port: None,
                export: |data, sink| export::export(data, sink).map(drop),
            },
            deadline: self.deadline.map(Some).or(self.no_deadline.then_some(None)),
            admission: roster.or(self.no_roster.then_some(Admission::Anyone)),
            entry: None,
            build: None,
            quotas: Quotas {
                players: self.max_players,
                queue: self.max_queue,
                upload_mb: self.max_upload_mb,
                per_hour: self.max_per_hour,
            },
            jobs: self.jobs.count(),
            hosting: self.hosting.settings()?,
        })
    }
}

pub fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}
