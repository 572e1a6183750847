//! `xadmin serve` and `xadmin roster`.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};

use crate::args::serving::{KEPT, ServingArgs};
use crate::args::{Exit, FindingArgs};
use crate::author::project::Language;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::{Games, Loader};
use crate::run::Run;
use crate::server::{self, Claim, GameAndHouse, Plain, Store, TeamName, roster};
use crate::{report, text};

const MOST_TEAMS: u32 = 10_000;

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A league's configuration, whose players are the house
    config: PathBuf,
    #[command(flatten)]
    data: Data,
    /// The address to listen on; 0.0.0.0 is every one
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// The languages in which the site offers a template
    #[arg(
        long,
        value_name = "LANGUAGE,…",
        value_delimiter = ',',
        default_value = "python",
        ignore_case = true
    )]
    templates: Vec<Language>,
    #[command(flatten)]
    finding: FindingArgs,
    #[command(flatten)]
    serving: ServingArgs,
    /// The file to play in each upload; '' is its only one [at first: '']
    #[arg(long, value_name = "FILE", help_heading = KEPT)]
    entry: Option<String>,
    /// Run this in a copy of each upload first, in the sandbox; '' builds nothing [at first: '']
    #[arg(long, value_name = "COMMAND", help_heading = KEPT)]
    build: Option<String>,
}

#[derive(clap::Args, Debug)]
pub(super) struct Data {
    /// The folder that holds the contest's database
    #[arg(long, value_name = "DIR", default_value = "contest-data")]
    pub data: PathBuf,
}

#[derive(clap::Args, Debug)]
pub struct RosterArgs {
    /// The teams' names, or one number N for teams 1 to N
    #[arg(required = true, value_name = "TEAM")]
    teams: Vec<String>,
    /// Add a row for the staff, whose token opens /staff.html
    #[arg(long)]
    staff: bool,
}

/// Returns only if the server cannot start.
pub fn run(args: Args) -> Result<Exit> {
    let (json, origin) = text::read_input(&args.config)?;
    let mut search = args
        .finding
        .search(args.config.parent().unwrap_or(Path::new("")))?;
    let claim = Claim::take(&args.data.data)?;
    let store = Store::create(&claim, &Plain)?;
    if let Some(stored) = store.terms()? {
        search = search.continuing(&stored.plan.rules);
    }
    let open = move |loader: &Loader| {
        let search = &search;
        let config = Config::parse_contest(&json, &origin, Games { loader, search })?;
        if config.plan.seed != 0 {
            report::note("\"seed\" is not used: a contest draws a secret one");
        }
        Ok(GameAndHouse {
            public_rules: config.public_rules.clone(),
            run: Run::prepare(config, Games { loader, search })?,
        })
    };
    let mut setup = args.serving.setup(&Plain, Box::new(open), args.bind)?;
    setup.entry = args.entry;
    setup.build = args.build;
    setup.site.templates = args.templates;
    setup.hosting.secrets.push(args.config);
    server::start(claim, store, setup)?;
    loop {
        std::thread::park();
    }
}

pub fn roster(args: RosterArgs) -> Result<Exit> {
    let team = |name: &String| {
        TeamName::new(name).map_err(|rule| Error::input(format!("{name:?}: a team must be {rule}")))
    };
    let mut teams: Vec<TeamName> = args.teams.iter().map(team).collect::<Result<_>>()?;
    if let [only] = &teams[..]
        && let Some(count) = only.number()
    {
        if !(1..=MOST_TEAMS).contains(&count) {
            return Err(Error::input(format!(
                "a roster has 1 to {MOST_TEAMS} teams"
            )));
        }
        teams = (1..=count).map(TeamName::from).collect();
    }
    // Either is allowed, but is more often a list that was typed as one word.
    let is_doubtful =
        |name: &&String| name.contains(',') || teams.len() == 1 && teams[0].number().is_none();
    let doubtful = args.teams.iter().find(is_doubtful);
    report::print(&roster::generate(&Plain, teams, args.staff)?)?;
    if let Some(name) = doubtful {
        report::note(&format!(
            "{name:?} is taken as the name of one team; for several, put only spaces between \
             them, as in `xadmin roster Owls Foxes`"
        ));
    }
    Ok(Exit::Done)
}
