//! One request, as far as its head, and the form that its answer takes.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::attempts::{Kind, Permit};
use super::{Reply, Site};
use crate::error::{Blame, Result};
use crate::http;
use crate::server::refusal::{Cause, Refusal};
use crate::server::team::Team;

#[derive(Clone)]
pub struct Visit {
    pub(super) site: Arc<Site>,
    pub headers: HeaderMap,
    /// The client's, as a proxy on this machine reports it.
    pub address: IpAddr,
    path: String,
    query: HashMap<String, String>,
}

impl FromRequestParts<Arc<Site>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Visit, Response> {
        let Query(query) = Query::try_from_uri(&parts.uri).map_err(IntoResponse::into_response)?;
        let peer = parts.extensions.get().copied();
        let peer: IpAddr = peer.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        // Only the last address is the proxy's own word.
        let mut lists = parts.headers.get_all("x-forwarded-for").iter();
        let forwarded = (lists.next_back().filter(|_| peer.is_loopback()))
            .and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Visit {
            site: site.clone(),
            headers: parts.headers.clone(),
            address: forwarded.unwrap_or(peer),
            path: parts.uri.path().to_owned(),
            query,
        })
    }
}

impl Visit {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        let missing = || Cause::Malformed.because(format!("the parameter {name:?} is missing"));
        self.parameter(name).ok_or_else(missing)
    }

    pub fn id<T: FromStr>(&self) -> Result<T, Refusal> {
        let id = self.parameter("id").and_then(|id| id.parse().ok());
        id.ok_or_else(|| Cause::Absent.because("There is no such page."))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// Refuses what it can before any of the body is read. `slack` is what may surround the file.
    pub fn permit_upload(&self, team: Team, slack: usize) -> Result<Permit, Refusal> {
        self.site.server.contest.check_open(Timestamp::now())?;
        let length = self.header("content-length").and_then(|it| it.parse().ok());
        if length.unwrap_or(0usize) > self.upload_bytes() + slack {
            return Err(self.too_large());
        }
        self.site.attempts.permit(team, Kind::Upload)
    }

    pub fn upload_bytes(&self) -> usize {
        self.site.server.quotas.upload_mb << 20
    }

    pub fn too_large(&self) -> Refusal {
        let most = self.site.server.quotas.upload_mb;
        Cause::TooLarge.because(format!("the upload is over the limit of {most} MB"))
    }

    pub fn finish(&self, reply: Reply) -> Response {
        let mut response = reply.unwrap_or_else(|refusal| self.refuse(refusal));
        let is_public = ["/", "/lb.html", "/lb.json"].contains(&&*self.path);
        if !is_public {
            let never = HeaderValue::from_static("no-store");
            response.headers_mut().insert(header::CACHE_CONTROL, never);
        }
        response
    }

    fn refuse(&self, Refusal { cause, message }: Refusal) -> Response {
        let body = if self.path.starts_with("/api/") {
            http::json(json!({"error": message}).to_string())
        } else if self.path.contains(".json") {
            format!("{message}\n").into_response()
        } else {
            let content = json!({"message": message, "is_stranger": cause == Cause::Stranger});
            let page = self.site.pages.render("refusal.html", &content);
            page.map_or_else(|_| message.into_response(), IntoResponse::into_response)
        };
        let challenge =
            (cause == Cause::Stranger).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status_of(cause), challenge, body).into_response()
    }
}

pub fn status_of(cause: Cause) -> StatusCode {
    match cause {
        Cause::Malformed => StatusCode::BAD_REQUEST,
        Cause::Stranger => StatusCode::UNAUTHORIZED,
        Cause::Forbidden => StatusCode::FORBIDDEN,
        Cause::Absent => StatusCode::NOT_FOUND,
        Cause::Conflict => StatusCode::CONFLICT,
        Cause::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Cause::TooSlow => StatusCode::REQUEST_TIMEOUT,
        Cause::Broken => StatusCode::UNPROCESSABLE_ENTITY,
        Cause::TooOften => StatusCode::TOO_MANY_REQUESTS,
        Cause::Busy => StatusCode::SERVICE_UNAVAILABLE,
        Cause::Failed => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub fn json_text(content: &impl Serialize) -> Result<String> {
    serde_json::to_string(content).blame_machine("cannot write JSON")
}

pub fn as_json(content: &impl Serialize) -> Reply {
    Ok(http::json(json_text(content)?))
}
