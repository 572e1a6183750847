//! xadmin's own answer to a test, worked out in this process.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use xadmin_rules::{Call, FaultKind};

use super::json::{Document, Json};
use super::small::{self, Stream};
use super::story::Story;
use super::verdict::Answer;
use super::{Harness, Pair, Verdict};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::{
    self, Failure, Finder, Lineup, Loader, Player, Roster, Search, Settings, Setup, Strategy,
};
use crate::process::{FILES_PER_CHILD, reserve_open_files};
use crate::record::{Event, Limits, Plan};
use crate::tournament::{self, Runner, Workers};

/// A whole tournament has no fair clock, so it gets the most wall time that the clock would allow.
const WALL_FACTOR: u32 = 4;
const COURSE_STRATEGIES: [&str; 3] = ["first-s", "second-s", "third-s"];

pub struct Oracle {
    settings: Settings,
    search: Search,
    limit: Duration,
    /// Whether tests come from teams, and so may ask only for what the course's contract has.
    strict: bool,
    loader: OnceLock<Result<Loader>>,
}

impl Oracle {
    /// `limit` is that of one test.
    pub fn new(settings: Settings, search: Search, limit: Duration) -> Oracle {
        Oracle {
            settings,
            search,
            limit,
            strict: false,
            loader: OnceLock::new(),
        }
    }

    pub fn for_fest(self) -> Oracle {
        Oracle {
            strict: true,
            ..self
        }
    }

    /// A test that it refuses is an answer too. Only the machine's failure is an error.
    pub(super) fn answer(
        &self,
        harness: Harness,
        pair: &Pair,
        input: &Document,
        deadline: Option<Instant>,
    ) -> Result<Answer> {
        let answer = match harness {
            Harness::Tournament => self.tournament(pair, input, deadline),
            Harness::Tiles => small_answer(small::tiles, pair, input),
            Harness::Board => small_answer(small::board, pair, input),
            Harness::Rules => small_answer(small::rules, pair, input),
        };
        match answer {
            Err(Error::Input(cause)) => {
                let (harness, what) = (harness.name(), refused(&pair.input_name(), &cause));
                let why = format!("the {harness} harness refuses {what}");
                Ok(Answer::plain(Err(Verdict::BrokenTest.because(why))))
            }
            other => other,
        }
    }

    fn tournament(&self, pair: &Pair, input: &Document, budget: Option<Instant>) -> Result<Answer> {
        let config = Config::parse(&input.text, &pair.input_name())?;
        let strategies = if self.strict {
            config.check_names()?;
            let refuse = |cause| Error::input(format!("{}: {cause}", pair.input_name()));
            self.approved(&config.plan, input).map_err(refuse)?
        } else {
            let search = Search {
                folder: pair.folder().to_owned(),
                ..self.search.clone()
            };
            config.entrants(&search)?.strategies
        };
        let own = Instant::now() + self.limit * WALL_FACTOR;
        let deadline = budget.map_or(own, |budget| budget.min(own));
        let answer = self.play(&config.plan, &strategies, deadline);
        if Instant::now() < deadline {
            return answer;
        }
        Ok(Answer::plain(Err(Verdict::TimedOut.because(
            if deadline == own {
                let seconds = (self.limit * WALL_FACTOR).as_secs_f64();
                format!("the tournament was stopped after {seconds} s; see --timeout")
            } else {
                super::program::CUT_SHORT.to_owned()
            },
        ))))
    }

    /// Every path counts by its name alone, so that no file of a team's choosing is ever run.
    fn approved(&self, plan: &Plan, input: &Document) -> Result<Vec<Arc<Strategy>>, String> {
        if !matches!(input.values[..], [Json::Array(_)]) {
            return Err(
                "a test in a fest is an array of players, with no other settings".to_owned(),
            );
        }
        let offered = self
            .search
            .plugins
            .iter()
            .flat_map(|it| loader::plugin_files(it));
        let offered: Vec<_> = offered.filter_map(|it| it.canonicalize().ok()).collect();
        let is_approved = |strategy: &Arc<Strategy>| match &strategy.origin {
            loader::Origin::Bundled(bundled) => COURSE_STRATEGIES.contains(&bundled.name),
            _ => offered.iter().any(|it| Some(&**it) == strategy.path()),
        };
        let mut finder = Finder::new(&self.search, &plan.game);
        let find = |written: &str| {
            let name = loader::stem(Path::new(&written.replace('\\', "/")));
            let found = finder.find(&name).ok().map(|found| found.strategy);
            found.filter(is_approved).ok_or_else(|| {
                let known = COURSE_STRATEGIES.join(", ");
                format!("{written:?} is not one of the fest's strategies, such as {known}")
            })
        };
        plan.players
            .iter()
            .map(|it| &*it.strategy)
            .map(find)
            .collect()
    }

    fn play(&self, plan: &Plan, strategies: &[Arc<Strategy>], deadline: Instant) -> Result<Answer> {
        let start = || Loader::start(self.settings.clone());
        let loader = self
            .loader
            .get_or_init(start)
            .as_ref()
            .map_err(Clone::clone)?;
        reserve_open_files(plan.players.len() * FILES_PER_CHILD, "a test")?;
        // No single call may outlast the test.
        let left = deadline
            .saturating_duration_since(Instant::now())
            .as_secs_f64();
        let limits = Limits {
            call_seconds: plan.limits.call_seconds.min(left),
            load_seconds: plan.limits.load_seconds.min(left),
            ..plan.limits
        };
        let runner = Runner {
            plan,
            roster: &Until(Lineup::new(loader, strategies, limits)?, deadline),
            workers: Workers {
                jobs: 1,
                pinned: false,
            },
        };
        let (mut story, mut doubt) = (Story::default(), None);
        let mut listen = |event: &Event| {
            doubt = doubt.take().or_else(|| doubt_in(plan, event));
            story.add(plan, event)
        };
        let conclusion = runner.run(&tournament::header(plan)?, std::iter::empty(), &mut listen)?;
        Ok(Answer {
            output: Ok(Document::parse(format!("{}\n", json!(conclusion))).map_err(Error::Machine)?),
            background: story.into_lines(),
            doubt,
        })
    }
}

/// `cause` reworded to start with the file, and to have a problem and not a heading on its first line.
fn refused(file: &str, cause: &str) -> String {
    match cause.lines().collect::<Vec<_>>()[..] {
        _ if cause.starts_with(file) => cause.to_owned(),
        [_heading, first, ref rest @ ..] if first.starts_with(file) => {
            let more = crate::text::count(rest.len(), "more problem");
            format!("{first} (and {more})\n{}", rest.join("\n"))
        }
        _ => format!("{file}: {cause}"),
    }
}

/// A fault that tells of this machine, and not of how the strategy plays.
fn doubt_in(plan: &Plan, event: &Event) -> Option<String> {
    let faults = match event {
        Event::Game(game) => (game.ejections.iter())
            .map(|it| (game.players[it.seat], &it.fault))
            .collect(),
        Event::Farewell { player, fault } => vec![(*player, fault)],
        _ => Vec::new(),
    };
    let (player, fault) = (faults.into_iter())
        .find(|(_, fault)| matches!(fault.kind, FaultKind::Load | FaultKind::Killed))?;
    let (name, what) = (plan.name(player), fault.kind.phrase());
    Some(format!("the strategy of {name:?} {what}: {}", fault.reason))
}

fn small_answer(harness: small::Small, pair: &Pair, input: &Document) -> Result<Answer> {
    let mut output = String::new();
    Stream::new(input.text.as_bytes())
        .and_then(|stream| harness(stream, &mut |value| output += &format!("{value}\n")))
        .map_err(|refusal| refusal.in_file(&pair.input_name()))?;
    Ok(Answer::plain(Ok(
        Document::parse(output).map_err(Error::Machine)?
    )))
}

/// A roster or a player that stops the tournament at a deadline.
struct Until<T>(T, Instant);

impl Roster for Until<Lineup<'_>> {
    fn player(&self, index: usize, setup: &Setup) -> Result<Box<dyn Player + '_>> {
        self.check()?;
        Ok(Box::new(Until(self.0.player(index, setup)?, self.1)))
    }
}

impl Player for Until<Box<dyn Player + '_>> {
    fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        self.check()?;
        self.0.call(call)
    }

    fn log(&mut self) -> String {
        self.0.log()
    }
}

impl<T> Until<T> {
    fn check(&self) -> Result<()> {
        if Instant::now() >= self.1 {
            return Err(Error::machine("the test's time is up"));
        }
        Ok(())
    }
}
