//! xadmin's own answer to a test, worked out in this process.

use std::time::{Duration, Instant};

use serde_json::json;
use xadmin_game::FaultKind;

use super::answer::Answer;
use super::approval::{approve_settings, approve_strategies};
use super::document::Document;
use super::harness::Harness;
use super::moves::Moves;
use super::pairs::Pair;
use super::story::{self, Story};
use super::stream;
use super::verdict::{CUT_SHORT, Verdict};
use crate::config::{Config, Problems};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::loader::{Games, Loader, Search};
use crate::record::{Event, Limits, Plan};
use crate::run::Run;
use crate::text;
use crate::tournament::{self, Workers};

/// How many times a test's limit a whole tournament may take. It has no fair clock, so it gets the
/// most wall time that the clock would allow.
const WALL_FACTOR: u32 = 4;

/// What the oracle is asked.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub harness: &'a Harness,
    /// The test, which gives the input a name and a folder.
    pub pair: &'a Pair,
    pub input: &'a Document,
    /// When the budget for the whole run is used up.
    pub deadline: Option<Instant>,
    pub wants_moves: bool,
}

impl<'a> Question<'a> {
    pub fn new(harness: &'a Harness, pair: &'a Pair, input: &'a Document) -> Question<'a> {
        Question {
            harness,
            pair,
            input,
            deadline: None,
            wants_moves: false,
        }
    }
}

/// xadmin as the program under test, or as the source of the right answer.
pub struct Oracle {
    /// The game whose harnesses it has, and which a tournament plays unless it names another.
    pub game: Game,
    loader: Loader,
    /// Where games are looked for.
    games: Search,
    /// Where strategies are looked for.
    search: Search,
    limit: Duration,
    /// Whether tests come from teams, and so may name only what a fest approves.
    strict: bool,
}

impl Oracle {
    /// Returns an oracle. `limit` is that of one test.
    pub fn new(games: Games, game: &str, search: Search, limit: Duration) -> Result<Oracle> {
        Ok(Oracle {
            game: games.load(game, Limits::default())?,
            loader: games.loader.clone(),
            games: games.search.clone(),
            search,
            limit,
            strict: false,
        })
    }

    pub fn for_fest(self) -> Oracle {
        Oracle {
            strict: true,
            ..self
        }
    }

    /// Answers a question. A test that it refuses is an answer too, and only the machine's failure
    /// is an error.
    pub fn answer(&self, question: Question) -> Result<Answer> {
        let Question {
            harness,
            pair,
            input,
            ..
        } = question;
        let answer = match harness {
            Harness::Tournament => self.tournament(question),
            Harness::Own(name) => self.harness(name, pair, input),
        };
        let why = match answer {
            Err(Error::Input(cause)) => format!("the {} harness refuses {cause}", harness.name()),
            // The game may fail on this test alone, and the other tests are still worth running.
            Err(bug @ Error::Game(_)) => bug.to_string(),
            other => return other,
        };
        Ok(Answer::plain(Err(Verdict::BrokenTest.because(why))))
    }

    /// Whether the test is a tournament whose story would help to explain a failure.
    pub(super) fn has_story(&self, pair: &Pair, input: &Document) -> bool {
        self.config(pair, input)
            .is_ok_and(|config| story::can_be_told(&config.plan))
    }

    fn harness(&self, name: &str, pair: &Pair, input: &Document) -> Result<Answer> {
        let mut output = String::new();
        let mut keep = |value| output += &format!("{value}\n");
        let source = input.text.as_bytes();
        let origin = pair.input_name();
        stream::run_harness(&self.game, name, source, &origin, self.limit, &mut keep)?;
        let output = Document::parse(output).map_err(Error::Machine)?;
        Ok(Answer::plain(Ok(output)))
    }

    fn config(&self, pair: &Pair, input: &Document) -> Result<Config> {
        let games = Games {
            loader: &self.loader,
            search: &self.games.from(pair.folder()),
        };
        Config::parse(&input.text, &pair.input_name(), games, &self.game)
    }

    fn tournament(&self, question: Question) -> Result<Answer> {
        let pair = question.pair;
        let input = question.input;
        let budget = question.deadline;
        let refuse = |cause| Error::input(format!("{}: {cause}", pair.input_name()));
        if self.strict {
            approve_settings(input, &self.game).map_err(refuse)?;
        }
        let config = self.config(pair, input)?;
        let loader = &self.loader;
        let strategies = if self.strict {
            config.check_names().map_err(first_problem_first)?;
            approve_strategies(
                &config,
                Games {
                    loader,
                    search: &self.search,
                },
            )
            .map_err(refuse)?
        } else {
            let search = &self.search.from(pair.folder());
            let entrants = config.entrants(Games { loader, search })?;
            entrants.require(first_problem_first)?.strategies
        };
        let own = Instant::now() + self.limit * WALL_FACTOR;
        let deadline = budget.map_or(own, |budget| budget.min(own));
        let answer = self.play(Run::new(config, strategies), deadline, question.wants_moves);
        if Instant::now() < deadline {
            return answer.map_err(|error| match error {
                Error::Input(cause) => refuse(cause),
                other => other,
            });
        }
        Ok(Answer::plain(Err(Verdict::TimedOut.because(
            if deadline == own {
                let seconds = (self.limit * WALL_FACTOR).as_secs_f64();
                format!("the tournament was stopped after {seconds} s; see --timeout")
            } else {
                CUT_SHORT.to_owned()
            },
        ))))
    }

    fn play(&self, mut run: Run, deadline: Instant, wants_moves: bool) -> Result<Answer> {
        // The referee ends a call at the deadline, but loading has a limit of its own.
        let left = deadline.saturating_duration_since(Instant::now());
        let limits = &mut run.plan.limits;
        limits.load_seconds = limits.load_seconds.min(left.as_secs_f64());
        let plan = &run.plan;
        let lineup = run.lineup(&self.loader, 1, false)?;
        let mut runner = run.runner(&lineup, Workers::unpinned(1));
        runner.referee = runner.referee.until(Some(deadline));
        let mut story = Story::default();
        let mut doubt = None;
        let mut moves = wants_moves.then(Moves::default);
        let mut listen = |event: &Event| {
            doubt = doubt.take().or_else(|| doubt_in(plan, event));
            story.add(plan, &run.game, event);
            moves
                .iter_mut()
                .try_for_each(|moves| moves.add(plan, &run.game, event))
        };
        let conclusion = runner.run(
            &tournament::header(plan)?,
            &mut std::iter::empty(),
            &mut listen,
        )?;
        let output = Document::parse(format!("{}\n", json!(conclusion))).map_err(Error::Machine)?;
        Ok(Answer {
            background: story.into_lines(),
            doubt,
            moves,
            ..Answer::plain(Ok(output))
        })
    }
}

/// Returns the problems as an error that begins with the first of them, since a summary shows only
/// one line.
fn first_problem_first(Problems(mut lines): Problems) -> Error {
    if let [first, rest @ ..] = &mut lines[..]
        && !rest.is_empty()
    {
        *first += &format!(" (and {})", text::count(rest.len(), "more problem"));
    }
    Error::input(lines.join("\n"))
}

/// Returns any fault in the event that tells of this machine, and not of how the strategy plays.
fn doubt_in(plan: &Plan, event: &Event) -> Option<String> {
    let faults = match event {
        Event::Game(game) => game
            .ejections
            .iter()
            .map(|ejection| (game.players[ejection.seat], &ejection.fault))
            .collect(),
        Event::Greeting { player, fault } | Event::Farewell { player, fault } => {
            vec![(*player, fault)]
        }
        _ => Vec::new(),
    };
    let (player, fault) = faults
        .into_iter()
        .find(|(_, fault)| matches!(fault.kind, FaultKind::Load | FaultKind::Killed))?;
    let name = plan.name(player);
    let what = fault.kind.phrase();
    Some(format!("the strategy of {name:?} {what}: {}", fault.reason))
}
