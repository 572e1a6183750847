//! The site's rules for who may act as a team, and its limit on guessing tokens.

use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::rates::Rates;
use super::setup::SiteSetup;
use crate::server::refusal::{Cause, Refusal};
use crate::server::register::Member;
use crate::server::submissions::Server;
use crate::server::token;
use crate::sync::lock;

const WRONG_TOKENS_PER_MINUTE: usize = 30;

/// Who may act as a team.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Admitted {
    TokenHolders,
    Anyone,
    /// Anyone who reaches the site directly, from this machine.
    ThisMachine,
    Nobody,
}

/// What the site needs in order to tell who is asking.
pub struct Access {
    pub admitted: Admitted,
    /// The cookie's name. Cookies ignore ports, so each contest has a name of its own.
    pub cookie: String,
    seed: u64,
    wrong_tokens: Mutex<Rates<IpAddr>>,
}

impl Access {
    pub fn new(server: &Server, setup: &SiteSetup, trusts_anyone: bool) -> Access {
        let admitted = if server.has_roster() {
            Admitted::TokenHolders
        } else if trusts_anyone {
            Admitted::Anyone
        } else if setup.socket_port.is_some() {
            Admitted::Nobody
        } else {
            Admitted::ThisMachine
        };
        let seed = server.contest.terms.seed;
        Access {
            admitted,
            cookie: format!("xadmin-{}", &token::digest(seed, "cookie", "")[..8]),
            seed,
            wrong_tokens: Mutex::new(Rates::new(WRONG_TOKENS_PER_MINUTE, Duration::from_secs(60))),
        }
    }

    pub fn admits_teams(&self) -> bool {
        self.admitted != Admitted::Nobody
    }

    /// Returns the key that each form of this cookie's browser carries. Another site can make the
    /// browser send the cookie, but cannot learn the key. It is the same after a restart.
    pub fn form_key(&self, cookie: &str) -> String {
        token::digest(self.seed, "form", cookie)
    }

    /// Returns the form in which a session's cookie is stored.
    pub fn session_digest(&self, cookie: &str) -> String {
        token::digest(self.seed, "session", cookie)
    }

    /// Finds whose token this is, unless its sender has lately sent too many wrong ones.
    pub fn token_holder(
        &self,
        server: &Server,
        token: &str,
        sender: IpAddr,
    ) -> Result<Member, Refusal> {
        let now = Instant::now();
        let mut wrong_tokens = lock(&self.wrong_tokens);
        if let Some(wait) = wrong_tokens.wait(&sender, now) {
            return Err(Cause::TooOften.because(format!(
                "your address has sent {WRONG_TOKENS_PER_MINUTE} wrong tokens in a minute; \
                 try again in {} s",
                wait.as_secs() + 1
            )));
        }
        server
            .token_holder(token)
            .inspect_err(|_| wrong_tokens.count(sender, now))
    }
}
