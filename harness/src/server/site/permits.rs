//! Limits on how many uploads and practice games a team may begin.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::rates::Rates;
use crate::server::attempt::Kind;
use crate::server::refusal::{Cause, Refusal};
use crate::server::submissions::Quotas;
use crate::server::team::Team;
use crate::sync::lock;
use crate::text;

const AT_ONCE_PER_TEAM: usize = 3;

/// What gives each [`Permit`].
pub struct Permits {
    quotas: Quotas,
    usage: Arc<Mutex<Tally>>,
}

struct Tally {
    /// A team for each attempt that is arriving, waiting or running.
    busy: Vec<Team>,
    rates: Rates<(Team, Kind)>,
}

/// A team's leave to make one attempt. It is taken before an upload is read.
pub struct Permit {
    pub team: Team,
    usage: Arc<Mutex<Tally>>,
}

impl Permits {
    pub fn new(quotas: Quotas) -> Permits {
        let usage = Tally {
            busy: Vec::new(),
            rates: Rates::new(quotas.per_hour, Duration::from_secs(3600)),
        };
        Permits {
            quotas,
            usage: Arc::new(Mutex::new(usage)),
        }
    }

    pub fn take(&self, team: Team, kind: Kind) -> Result<Permit, Refusal> {
        let mut usage = lock(&self.usage);
        let now = Instant::now();
        let key = (team.clone(), kind);
        if let Some(wait) = usage.rates.wait(&key, now) {
            let noun = match kind {
                Kind::Upload => "upload",
                Kind::Practice => "practice game",
            };
            return Err(Cause::TooOften.because(format!(
                "the limit is {} an hour; try again in {}",
                text::count(self.quotas.per_hour, noun),
                text::count(wait.as_secs() / 60 + 1, "minute")
            )));
        }
        if usage.busy.iter().filter(|&busy| *busy == team).count() >= AT_ONCE_PER_TEAM {
            return Err(Cause::TooOften.because(format!(
                "you have {AT_ONCE_PER_TEAM} uploads or practice games in progress; wait for them"
            )));
        }
        if usage.busy.len() >= self.quotas.queue + AT_ONCE_PER_TEAM {
            return Err(Cause::Busy.because("the server is busy; try again soon"));
        }
        usage.rates.count(key, now);
        usage.busy.push(team.clone());
        Ok(Permit {
            team,
            usage: self.usage.clone(),
        })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let busy = &mut lock(&self.usage).busy;
        if let Some(at) = busy.iter().position(|team| *team == self.team) {
            busy.swap_remove(at);
        }
    }
}
