//! `xadmin melburnia serve`.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use xadmin_game::Options;
use xadmin_melburnia::{Melburnia, RuleSet};

use super::handout::Handout;
use super::marks;
use super::socket::{self, ClientLimits, MAX_LINGERING};
use super::{DEFAULT_PORT, Data};
use crate::args::serving::{KEPT, LIMITS, ServingArgs, up_to};
use crate::args::{LimitArgs, seconds};
use crate::config::Config;
use crate::error::{Blame, Error, Result};
use crate::game::Game;
use crate::loader::Loader;
use crate::record::{Entrant, Plan};
use crate::run::Run;
use crate::server::{self, Claim, GameAndHouse, Store, Upload, log};

const HOUSE_NAME: &str = "seeker";
/// It is copied into the database, so that a new release does not change the house in mid-term.
const HOUSE_SOURCE: &str = include_str!("../../../../plugins/melburnia/strategies/seeker.py");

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
    /// Another address for the pages [default: as --bind]
    #[arg(long, value_name = "IP")]
    http_bind: Option<IpAddr>,
    #[command(flatten)]
    serving: ServingArgs,

    /// handout or 2018; it cannot change later [at first: handout]
    #[arg(long, value_name = "R", value_parser = rules, help_heading = KEPT)]
    rules: Option<RuleSet>,
    /// Each round is 98 games for every two rivals [at first: 1]
    #[arg(long, value_name = "N", help_heading = KEPT, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: Option<u32>,

    /// The size of a request
    #[arg(long, value_name = "KB", default_value_t = 1024, value_parser = up_to(16_384), help_heading = LIMITS)]
    max_request_kb: usize,
    /// A silence in mid-request; the whole request may take six times this
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = seconds, help_heading = LIMITS)]
    idle_seconds: f64,
    /// Clients being served at once
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = up_to(10_000), help_heading = LIMITS)]
    max_connections: usize,
    #[command(flatten, next_help_heading = LIMITS)]
    limiting: LimitArgs,
}

/// Runs the server. It returns only if the server cannot start.
pub fn run(args: Args) -> Result<()> {
    let claim = Claim::take(&args.data.data)?;
    let store = Store::create(&claim, &Handout)?;
    let plan = args.plan(store.terms()?.map(|terms| terms.plan))?;
    let house = store
        .house()?
        .pop()
        .map_or(HOUSE_SOURCE.to_owned(), |(_, _, source)| source);
    let open = move |_: &Loader| {
        Ok(GameAndHouse {
            public_rules: plan.rules.clone(),
            run: Run {
                plan: plan.clone(),
                game: Game::compiled(&Melburnia),
                strategies: vec![Upload::strategy(&house)],
            },
        })
    };
    let listener = server::bind((args.bind, args.port).into(), "--port")?;
    let address = listener
        .local_addr()
        .blame_machine("cannot tell our address")?;
    let pages = args.http_bind.unwrap_or(args.bind);
    let mut setup = args.serving.setup(&Handout, Box::new(open), pages)?;
    setup.address = args.bind;
    setup.site.export = |data, sink| marks::export(data, sink).map(drop);
    setup.sockets = args.max_connections + MAX_LINGERING;
    setup.site.socket_port = Some(address.port());
    let server = server::start(claim, store, setup)?;
    log(&format!("submissions at {address}"));
    let limits = ClientLimits {
        request_kb: args.max_request_kb,
        idle: Duration::from_secs_f64(args.idle_seconds),
        connections: args.max_connections,
    };
    socket::listen(&listener, server, limits)
}

impl Args {
    fn plan(&self, stored: Option<Plan>) -> Result<Plan> {
        let name = stored.as_ref().and_then(|plan| plan.options.get("rules"));
        let kept = name.and_then(|name| RuleSet::from_name(name.as_str()?));
        let rules = self.rules.or(kept).unwrap_or_default();
        if let Some(kept) = kept.filter(|&kept| kept != rules) {
            return Err(Error::input(format!(
                "the league in {} is played under the {} rules; --rules {} needs a new --data folder",
                self.data.data.display(),
                kept.name(),
                rules.name()
            )));
        }
        let given = Options::from_iter([("rules".to_owned(), rules.name().into())]);
        let house = vec![Entrant::new(HOUSE_NAME, HOUSE_NAME)];
        let plan = Config::league(Game::compiled(&Melburnia), &given, house)?.plan;
        Ok(Plan {
            rounds: self
                .rounds
                .or(stored.map(|stored| stored.rounds))
                .unwrap_or(plan.rounds),
            limits: self.limiting.limits(&Game::compiled(&Melburnia))?,
            ..plan
        })
    }
}

fn rules(name: &str) -> Result<RuleSet, &'static str> {
    RuleSet::from_name(name).ok_or("the rules are handout or 2018")
}
