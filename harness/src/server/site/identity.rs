//! Who is asking: by a token for the API, and by a cookie for the pages.

use axum::http::header::{HeaderName, SET_COOKIE};
use sha2::{Digest, Sha256};

use super::access::Admitted;
use super::visit::Visit;
use crate::error::Result;
use crate::http;
use crate::server::refusal::{Cause, Refusal};
use crate::server::register::Member;
use crate::server::team::TeamName;

impl Visit {
    pub fn cookie(&self) -> Option<&str> {
        let lists = self.headers.get_all("cookie").iter();
        let pairs = lists.flat_map(|list| list.as_bytes().split(|&byte| byte == b';'));
        let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
        let (_, value) = pairs.find(|(name, _)| *name == self.site.access.cookie)?;
        Some(value)
    }

    /// Returns the header that sets the cookie. It has no `Path`, so a browser sends it only to
    /// the folder that the pages are in.
    pub fn set_cookie(&self, value: &str) -> [(HeaderName, String); 1] {
        let origin = self.header("origin").unwrap_or_default();
        let is_https =
            origin.starts_with("https:") || self.header("x-forwarded-proto") == Some("https");
        let secure = if is_https { "; Secure" } else { "" };
        let name = &self.site.access.cookie;
        [(
            SET_COOKIE,
            format!("{name}={value}; HttpOnly; SameSite=Lax{secure}"),
        )]
    }

    pub fn form_key(&self) -> String {
        self.site.access.form_key(self.cookie().unwrap_or_default())
    }

    /// Returns whoever has signed in with this browser, if their token still holds.
    pub fn signed_in(&self) -> Result<Option<Member>> {
        let Some(cookie) = self.cookie() else {
            return Ok(None);
        };
        let digest = self.site.access.session_digest(cookie);
        let Some(session) = self.site.store().session(&digest)? else {
            return Ok(None);
        };
        let register = self.site.server.contest.register();
        Ok(match session.token_hash {
            Some(hash) => register.members.get(&hash).cloned(),
            None => self
                .check_needs_no_token()
                .ok()
                .map(|()| Member::team(session.name)),
        })
    }

    /// Returns whoever is reading a page, by either means. The public is `None`.
    pub fn reader(&self) -> Result<Option<Member>, Refusal> {
        if self.bearer().is_some() || self.parameter("team").is_some() {
            return self.api_member().map(Some);
        }
        Ok(self.signed_in()?)
    }

    /// Returns the member of staff who is reading a page, by either means.
    pub fn staff_reader(&self) -> Result<Member, Refusal> {
        let unidentified =
            || Cause::Unidentified.because("this is for staff; sign in with their token");
        require_staff(self.reader()?.ok_or_else(unidentified)?)
    }

    /// Refuses a form that did not come from one of our own pages.
    pub fn check_form(&self) -> Result<(), Refusal> {
        // Digests are compared, so that the time which that takes tells nothing.
        let wanted = self.cookie().map(|_| Sha256::digest(self.form_key()));
        let given = self.parameter("key").map(Sha256::digest);
        let source = self.header("sec-fetch-site").unwrap_or("same-origin");
        if wanted.is_some() && wanted == given && source == "same-origin" {
            return Ok(());
        }
        Err(Cause::Forbidden.because(
            "nothing was done, because this form is out of date or came from another site; \
             open the page again, with cookies allowed",
        ))
    }

    /// Returns whoever has sent one of our forms.
    pub fn form_member(&self) -> Result<Member, Refusal> {
        let unidentified =
            || Cause::Unidentified.because("nothing was done, because you are signed out");
        let member = self.signed_in()?.ok_or_else(unidentified)?;
        self.check_form()?;
        Ok(member)
    }

    pub fn form_team(&self) -> Result<TeamName, Refusal> {
        require_team(self.form_member()?)
    }

    /// Returns whoever is calling the API. Cookies count for nothing here, and no page may call.
    pub fn api_member(&self) -> Result<Member, Refusal> {
        if self.header("origin").is_some() {
            return Err(Cause::Forbidden.because("the API is for programs, and not for web pages"));
        }
        self.identify(self.bearer())
    }

    pub fn api_team(&self) -> Result<TeamName, Refusal> {
        require_team(self.api_member()?)
    }

    /// Returns the request's token. A proxy may pass on credentials of another kind.
    fn bearer(&self) -> Option<&str> {
        let (scheme, token) = self.header("authorization")?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(token)
    }

    /// Finds the holder of a token, or with no roster the team that the request names.
    pub fn identify(&self, token: Option<&str>) -> Result<Member, Refusal> {
        let server = &self.site.server;
        let noun = server.course().words().team;
        if self.site.access.admitted != Admitted::TokenHolders {
            self.check_needs_no_token()?;
            let nameless = || Cause::Malformed.because(format!("say which {noun} you are"));
            return self.named_team()?.map(Member::team).ok_or_else(nameless);
        }
        let missing =
            || Cause::Unidentified.because(format!("this server needs your {noun}'s token"));
        let holder =
            self.site
                .access
                .token_holder(server, token.ok_or_else(missing)?, self.address)?;
        // Staff name the team that they act on, and a team may name only itself.
        if !holder.is_staff
            && let Some(team) = self.named_team()?
        {
            server.require_same(&holder, &team)?;
        }
        Ok(holder)
    }

    pub fn named_team(&self) -> Result<Option<TeamName>, Refusal> {
        let course = self.site.server.course();
        let team = self.parameter("team").map(|written| course.team(written));
        team.transpose()
            .map_err(|why| Cause::Malformed.because(why))
    }

    /// Refuses a request that may not act as a team merely by naming it.
    fn check_needs_no_token(&self) -> Result<(), Refusal> {
        let why = match self.site.access.admitted {
            Admitted::Anyone => return Ok(()),
            Admitted::ThisMachine if http::is_forwarded(&self.headers) => {
                "this server has no roster, so no team may act through a proxy; its staff must give it one"
            }
            Admitted::ThisMachine if http::is_for_loopback(&self.headers) => return Ok(()),
            Admitted::ThisMachine => {
                "this server has no roster, so ask for it at 127.0.0.1 or localhost"
            }
            Admitted::TokenHolders => "this server needs a token",
            Admitted::Nobody => {
                "this server has no roster, so it takes players only on its port for submissions"
            }
        };
        Err(Cause::Forbidden.because(why))
    }
}

pub fn require_staff(member: Member) -> Result<Member, Refusal> {
    if member.is_staff {
        return Ok(member);
    }
    Err(Cause::Forbidden
        .because("this is only for staff, who have a row of their own on the roster"))
}

fn require_team(member: Member) -> Result<TeamName, Refusal> {
    if member.is_staff {
        return Err(Cause::Forbidden.because("staff have no players; use a team's token"));
    }
    Ok(member.name)
}
