//! One request, as far as its head, and the form that its answer takes.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;
use std::sync::Arc;

use axum::Form;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;

use super::state::Site;
use crate::error::Blame;
use crate::http;
use crate::server::refusal::{Cause, Refusal};

/// The most that a form without a file may hold, and that may surround the file in one with.
pub const FORM_BYTES: usize = 16 << 10;
pub const TEAM_PAGE: &str = "team.html";
pub const STAFF_PAGE: &str = "staff.html";

pub type Reply = Result<Response, Refusal>;

/// One request to the site, without its body.
#[derive(Clone)]
pub struct Visit {
    pub site: Arc<Site>,
    pub headers: HeaderMap,
    /// The client's address, as a proxy on this machine reports it.
    pub address: IpAddr,
    path: String,
    /// Those of the address, and the fields of a form once it has been read.
    parameters: HashMap<String, String>,
}

impl FromRequestParts<Arc<Site>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Visit, Response> {
        let Query(query) = Query::try_from_uri(&parts.uri).map_err(IntoResponse::into_response)?;
        let peer = parts.extensions.get().copied();
        let peer: IpAddr = peer.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        // Only the last address is the proxy's own word.
        let mut lists = parts.headers.get_all("x-forwarded-for").iter();
        let forwarded = lists
            .next_back()
            .filter(|_| peer.is_loopback())
            .and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Visit {
            site: site.clone(),
            headers: parts.headers.clone(),
            address: forwarded.unwrap_or(peer),
            path: parts.uri.path().to_owned(),
            parameters: query,
        })
    }
}

impl Visit {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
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

    /// Reads a form that has no file, and adds its fields to the parameters.
    pub async fn with_fields(mut self, request: Request) -> Result<Visit, Refusal> {
        let form = Form::<HashMap<String, String>>::from_request(request, &());
        let waited = tokio::time::timeout(http::HEADER_TIMEOUT, form).await;
        let form =
            waited.map_err(|_| Cause::TooSlow.because("the form took too long to arrive"))?;
        let Form(fields) = form.map_err(|error| Cause::Malformed.because(error.body_text()))?;
        self.parameters.extend(fields);
        Ok(self)
    }

    /// Does `work`, which may block, away from the thread that serves every connection.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Visit) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let visit = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&visit)).await;
        done.blame_machine("a handler failed")?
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
            let content =
                json!({"message": message, "is_unidentified": cause == Cause::Unidentified});
            let page = self.site.pages.render("refusal.html", &content);
            page.map_or_else(|_| message.into_response(), IntoResponse::into_response)
        };
        let challenge =
            (cause == Cause::Unidentified).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status_of(cause), challenge, body).into_response()
    }
}

pub fn status_of(cause: Cause) -> StatusCode {
    match cause {
        Cause::Malformed => StatusCode::BAD_REQUEST,
        Cause::Unidentified => StatusCode::UNAUTHORIZED,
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

pub fn as_json(content: &impl Serialize) -> Reply {
    Ok(http::json(
        serde_json::to_string(content).blame_machine("cannot write JSON")?,
    ))
}

/// Makes an answer that a browser saves, and never shows or runs.
pub fn download(name: &str, bytes: impl Into<Bytes>) -> Response {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let name = name.replace(|letter| !is_plain(letter), "_");
    let kind = if name.ends_with(".zip") {
        "application/zip"
    } else {
        "application/octet-stream"
    };
    let headers = [
        (header::CONTENT_TYPE, kind.to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ];
    (headers, bytes.into()).into_response()
}
