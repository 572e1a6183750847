//! Limits on how many uploads and practice games a team may begin.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::rates::Rates;
use crate::server::attempt::AttemptKind;
use crate::server::refusal::{Cause, Refusal};
use crate::server::submissions::Quotas;
use crate::server::team::TeamName;
use crate::sync::lock;
use crate::text;

const AT_ONCE_PER_TEAM: usize = 3;

/// What gives each [`Permit`].
pub struct Permits {
    quotas: Quotas,
    usage: Arc<Mutex<PermitCounts>>,
}

struct PermitCounts {
    /// A team for each attempt that is arriving, waiting or running.
    busy: Vec<TeamName>,
    rates: Rates<(TeamName, AttemptKind)>,
}

/// A team's leave to make one attempt. It is taken before an upload is read.
pub struct Permit {
    pub team: TeamName,
    usage: Arc<Mutex<PermitCounts>>,
}

impl Permits {
    pub fn new(quotas: Quotas) -> Permits {
        let usage = PermitCounts {
            busy: Vec::new(),
            rates: Rates::new(quotas.per_hour, Duration::from_secs(3600)),
        };
        Permits {
            quotas,
            usage: Arc::new(Mutex::new(usage)),
        }
    }

    pub fn take(&self, team: TeamName, kind: AttemptKind) -> Result<Permit, Refusal> {
        let mut usage = lock(&self.usage);
        let now = Instant::now();
        let key = (team.clone(), kind);
        if let Some(wait) = usage.rates.wait(&key, now) {
            let noun = match kind {
                AttemptKind::Upload => "upload",
                AttemptKind::Practice => "practice game",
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
