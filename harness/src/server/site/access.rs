//! Which team is asking: by its token for the API, and by a cookie for the pages.
//!
//! Every form carries a key that is derived from the visitor's cookie. Another site can make a
//! browser send the cookie, but cannot learn the key.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::header::{HeaderName, SET_COOKIE};
use sha2::{Digest, Sha256};

use super::rates::Rates;
use super::{SiteSetup, Visit};
use crate::error::Result;
use crate::http;
use crate::server::refusal::{Cause, Refusal};
use crate::server::secret;
use crate::server::submissions::Server;
use crate::server::team::Team;
use crate::sync::lock;

const SESSION_LIFE: Duration = Duration::from_secs(12 * 3600);
const SESSIONS_PER_TEAM: usize = 20;
const MOST_SESSIONS: usize = 20_000;
const WRONG_TOKENS_PER_MINUTE: usize = 30;

/// Who may act as a team.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Door {
    Roster,
    Anyone,
    /// Anyone who asks for the site by a name for loopback.
    Local,
    Shut,
}

pub struct Access {
    door: Door,
    /// Cookies ignore ports, so each contest has a name of its own.
    cookie: String,
    salt: String,
    /// Oldest first.
    sessions: Mutex<VecDeque<Session>>,
    wrong_tokens: Mutex<Rates<IpAddr>>,
}

struct Session {
    /// Of its cookie, so that the time a search takes tells nothing.
    digest: String,
    team: Team,
    began: Instant,
}

impl Access {
    pub fn new(server: &Server, setup: &SiteSetup, trusts_anyone: bool) -> Result<Access> {
        let door = match setup.socket_port {
            _ if server.has_roster() => Door::Roster,
            _ if trusts_anyone => Door::Anyone,
            Some(_) => Door::Shut,
            None => Door::Local,
        };
        let contest = Sha256::digest(format!("{}/cookie", server.contest.terms.seed));
        Ok(Access {
            door,
            cookie: format!("xadmin-{}", hex::encode(&contest[..4])),
            salt: secret()?,
            sessions: Mutex::default(),
            wrong_tokens: Mutex::new(Rates::new(WRONG_TOKENS_PER_MINUTE, Duration::from_secs(60))),
        })
    }

    pub fn admits_teams(&self) -> bool {
        self.door != Door::Shut
    }

    fn digest(&self, purpose: &str, cookie: &str) -> String {
        hex::encode(Sha256::digest(format!("{}/{purpose}/{cookie}", self.salt)))
    }

    pub fn form_key(&self, cookie: &str) -> String {
        self.digest("form", cookie)
    }

    /// Returns the cookie.
    pub fn begin_session(&self, team: Team) -> Result<String> {
        let (cookie, mut sessions) = (secret()?, lock(&self.sessions));
        if sessions.iter().filter(|it| it.team == team).count() >= SESSIONS_PER_TEAM {
            let oldest = sessions.iter().position(|it| it.team == team);
            sessions.remove(oldest.unwrap_or_default());
        } else if sessions.len() >= MOST_SESSIONS {
            sessions.pop_front();
        }
        sessions.push_back(Session {
            digest: self.digest("session", &cookie),
            team,
            began: Instant::now(),
        });
        Ok(cookie)
    }

    pub fn end_session(&self, cookie: &str) {
        let digest = self.digest("session", cookie);
        lock(&self.sessions).retain(|it| it.digest != digest);
    }
}

impl Visit {
    pub fn cookie(&self) -> Option<&str> {
        let lists = self.headers.get_all("cookie").iter();
        let pairs = lists.flat_map(|list| list.as_bytes().split(|&it| it == b';'));
        let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
        let (_, value) = pairs.find(|it| it.0 == self.site.access.cookie)?;
        Some(value)
    }

    /// With no `Path`, a browser sends it only to the folder that the pages are in.
    pub fn set_cookie(&self, value: &str) -> [(HeaderName, String); 1] {
        let origin = self.header("origin").unwrap_or_default();
        let is_https =
            origin.starts_with("https:") || self.header("x-forwarded-proto") == Some("https");
        let (name, secure) = (
            &self.site.access.cookie,
            if is_https { "; Secure" } else { "" },
        );
        [(
            SET_COOKIE,
            format!("{name}={value}; HttpOnly; SameSite=Lax{secure}"),
        )]
    }

    /// The team that has signed in with this browser.
    pub fn signed_in(&self) -> Option<Team> {
        let digest = self.site.access.digest("session", self.cookie()?);
        let sessions = lock(&self.site.access.sessions);
        let session = sessions.iter().find(|it| it.digest == digest)?;
        (session.began.elapsed() < SESSION_LIFE).then(|| session.team.clone())
    }

    /// The team that is reading a page, by either means.
    pub fn reader(&self) -> Result<Option<Team>, Refusal> {
        match self.bearer().or(self.parameter("team")) {
            Some(_) => self.api_team().map(Some),
            None => Ok(self.signed_in()),
        }
    }

    /// Refuses a form that did not come from one of our own pages.
    pub fn check_form(&self) -> Result<(), Refusal> {
        let access = &self.site.access;
        let key = self.cookie().map(|it| access.form_key(it));
        let keys = [key.as_deref(), self.parameter("key")];
        let [wanted, given] = keys.map(|key| key.map(Sha256::digest));
        let source = self.header("sec-fetch-site").unwrap_or("same-origin");
        if wanted.is_some() && wanted == given && source == "same-origin" {
            return Ok(());
        }
        Err(Cause::Forbidden.because(
            "nothing was done, because this form is out of date or came from another site; \
             open the page again, with cookies allowed",
        ))
    }

    /// The team that has sent one of our forms.
    pub fn form_team(&self) -> Result<Team, Refusal> {
        let stranger = || Cause::Stranger.because("nothing was done, because you are signed out");
        let team = self.signed_in().ok_or_else(stranger)?;
        self.check_form().map(|()| team)
    }

    /// Cookies count for nothing here, and no page may call the API.
    pub fn api_team(&self) -> Result<Team, Refusal> {
        if self.header("origin").is_some() {
            return Err(Cause::Forbidden.because("the API is for programs, and not for web pages"));
        }
        self.identify(self.parameter("team"), self.bearer())
    }

    /// A proxy may pass on credentials of its own, which are no token.
    fn bearer(&self) -> Option<&str> {
        let (scheme, token) = self.header("authorization")?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(token)
    }

    pub fn identify(&self, team: Option<&str>, token: Option<&str>) -> Result<Team, Refusal> {
        let (server, noun) = (&self.site.server, self.site.server.course().words().team);
        let team = team.map(|it| server.course().team(it)).transpose();
        let team = team.map_err(|why| Cause::Malformed.because(why))?;
        match self.site.access.door {
            Door::Roster => {
                let holder = self.token_holder(token)?;
                server.require_same(&holder, team.as_ref().unwrap_or(&holder))?;
                Ok(holder)
            }
            Door::Shut => Err(Cause::Forbidden.because(
                "this server has no roster, so it takes players only on its port for submissions",
            )),
            Door::Local if !http::is_for_loopback(&self.headers) => Err(Cause::Forbidden
                .because("this server has no roster, so ask for it at 127.0.0.1 or localhost")),
            _ => team.ok_or_else(|| Cause::Malformed.because(format!("say which {noun} you are"))),
        }
    }

    fn token_holder(&self, token: Option<&str>) -> Result<Team, Refusal> {
        let (server, now) = (&self.site.server, Instant::now());
        let Some(token) = token else {
            let noun = server.course().words().team;
            return Err(Cause::Stranger.because(format!("this server needs your {noun}'s token")));
        };
        let mut wrong_tokens = lock(&self.site.access.wrong_tokens);
        if let Some(wait) = wrong_tokens.wait(&self.address, now) {
            return Err(Cause::TooOften.because(format!(
                "your address has sent {WRONG_TOKENS_PER_MINUTE} wrong tokens in a minute; \
                 try again in {} s",
                wait.as_secs() + 1
            )));
        }
        (server.token_holder(token)).inspect_err(|_| wrong_tokens.count(self.address, now))
    }
}
