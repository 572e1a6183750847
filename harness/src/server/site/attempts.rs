//! Uploads and practice games, which may take longer than a browser or a proxy would wait.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::Visit;
use super::rates::Rates;
use crate::error::Error;
use crate::server::league::PlayerId;
use crate::server::refusal::{Cause, Refusal};
use crate::server::store::Upload;
use crate::server::submissions::{Quotas, Server};
use crate::server::team::Team;
use crate::server::{secret, spawn};
use crate::sync::lock;
use crate::text;

const AT_ONCE_PER_TEAM: usize = 3;
/// How many finished attempts are remembered, of all teams together.
const REMEMBERED: usize = 2000;
const LONGEST_FILE_NAME: usize = 200;
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Upload,
    Practice,
}

pub struct Attempt {
    pub id: String,
    pub team: Team,
    pub kind: Kind,
    /// The player's.
    pub name: String,
    pub began: Timestamp,
    /// The id of the new player, or of the game's replay.
    pub outcome: OnceLock<Result<i64, Refusal>>,
}

pub struct Attempts {
    quotas: Quotas,
    state: Arc<Mutex<State>>,
}

struct State {
    /// A team for each attempt that is arriving, waiting or running.
    busy: Vec<Team>,
    rates: Rates<(Team, Kind)>,
    /// Oldest first.
    known: VecDeque<Arc<Attempt>>,
}

/// A team's leave to make one attempt. It is taken before an upload is read.
pub struct Permit {
    team: Team,
    kind: Kind,
    state: Arc<Mutex<State>>,
}

impl Attempts {
    pub fn new(quotas: Quotas) -> Attempts {
        let state = State {
            busy: Vec::new(),
            rates: Rates::new(quotas.per_hour, Duration::from_secs(3600)),
            known: VecDeque::new(),
        };
        Attempts {
            quotas,
            state: Arc::new(Mutex::new(state)),
        }
    }

    pub fn permit(&self, team: Team, kind: Kind) -> Result<Permit, Refusal> {
        let (mut state, now, key) = (lock(&self.state), Instant::now(), (team.clone(), kind));
        if let Some(wait) = state.rates.wait(&key, now) {
            let noun = match kind {
                Kind::Upload => "upload",
                Kind::Practice => "practice game",
            };
            return Err(Cause::TooOften.because(format!(
                "the limit is {} an hour; try again in {}",
                text::count(self.quotas.per_hour, noun),
                text::count(wait.as_secs() / 60 + 1, "minute")
            )));
        } else if state.busy.iter().filter(|&it| *it == team).count() >= AT_ONCE_PER_TEAM {
            return Err(Cause::TooOften.because(format!(
                "you have {AT_ONCE_PER_TEAM} uploads or practice games in progress; wait for them"
            )));
        } else if state.busy.len() >= self.quotas.queue + AT_ONCE_PER_TEAM {
            return Err(Cause::Busy.because("the server is busy; try again soon"));
        }
        state.rates.count(key, now);
        state.busy.push(team.clone());
        let state = self.state.clone();
        Ok(Permit { team, kind, state })
    }

    /// Latest first.
    pub fn of(&self, team: &Team) -> Vec<Arc<Attempt>> {
        let state = lock(&self.state);
        Vec::from_iter(
            state
                .known
                .iter()
                .rev()
                .filter(|it| it.team == *team)
                .cloned(),
        )
    }

    pub fn find(&self, team: &Team, id: &str) -> Result<Arc<Attempt>, Refusal> {
        let found = self.of(team).into_iter().find(|it| it.id == id);
        let advice = "there is no such attempt; if the server was restarted, look at your \
                      team's page, and send it again if it is not there";
        found.ok_or_else(|| Cause::Absent.because(advice))
    }
}

impl Permit {
    /// `file` is what its sender calls the upload.
    pub fn upload(
        self,
        visit: &Visit,
        name: &str,
        (file, bytes): (&str, Vec<u8>),
    ) -> Result<Arc<Attempt>, Refusal> {
        let file = Some(file_name(file)?);
        if bytes.is_empty() {
            return Err(Cause::Malformed.because("the upload is empty"));
        }
        let (address, receipt) = (visit.address, visit.site.server.receive());
        self.begin(visit, name, move |server, team, name| {
            let added = server.add((team, address), name, Upload { file, bytes }, receipt);
            added.map(i64::from)
        })
    }

    /// `rival` is a player's id, or else the house is played.
    pub fn practise(
        self,
        visit: &Visit,
        name: &str,
        rival: Option<&str>,
    ) -> Result<Arc<Attempt>, Refusal> {
        let rival = rival.map(str::parse::<PlayerId>).transpose();
        let rival =
            rival.map_err(|_| Cause::Malformed.because("the rival must be a player's id"))?;
        self.begin(visit, name, move |server, team, name| {
            server.practise(team, name, rival)
        })
    }

    fn begin(
        self,
        visit: &Visit,
        name: &str,
        work: impl FnOnce(&Server, &Team, &str) -> Result<i64, Refusal> + Send + 'static,
    ) -> Result<Arc<Attempt>, Refusal> {
        let attempt = Arc::new(Attempt {
            id: secret()?,
            team: self.team.clone(),
            kind: self.kind,
            name: text::clip(name, 200),
            began: Timestamp::now(),
            outcome: OnceLock::new(),
        });
        let (server, ours, state) = (
            visit.site.server.clone(),
            attempt.clone(),
            self.state.clone(),
        );
        spawn("attempt", move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&server, &ours.team, &ours.name)));
            drop(self);
            let panicked = |_| Err(Error::machine("an attempt panicked").into());
            ours.outcome
                .get_or_init(|| outcome.unwrap_or_else(panicked));
        })?;
        let known = &mut lock(&state).known;
        known.push_back(attempt.clone());
        if known.len() > REMEMBERED
            && let Some(at) = known.iter().position(|it| it.outcome.get().is_some())
        {
            known.remove(at);
        }
        Ok(attempt)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let busy = &mut lock(&self.state).busy;
        if let Some(at) = busy.iter().position(|it| *it == self.team) {
            busy.swap_remove(at);
        }
    }
}

impl Attempt {
    /// Returns as soon as it has an outcome.
    pub async fn wait(&self, patience: Duration) {
        let since = Instant::now();
        while self.outcome.get().is_none() && since.elapsed() < patience {
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }
}

/// The last part of a path, which is all that is kept of it.
fn file_name(sent: &str) -> Result<String, Refusal> {
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_plain = Path::new(name).file_name().is_some() && text::printable(name) == name;
    if is_plain && name.len() <= LONGEST_FILE_NAME && !name.starts_with('.') {
        return Ok(name.to_owned());
    }
    Err(Cause::Malformed.because(format!(
        "send a file whose name has 1 to {LONGEST_FILE_NAME} printable bytes and no dot at its \
         start, such as player.py or player.zip"
    )))
}
