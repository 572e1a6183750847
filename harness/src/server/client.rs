//! The other end of the site's API.

use std::fs;
use std::net::IpAddr;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body, Proxy, RequestBuilder};
use walkdir::{DirEntry, WalkDir};

use super::archive::ZipBuilder;
use crate::error::{Blame, Checked, Error, Result};
use crate::process::is_executable;
use crate::source::Bounds;
use crate::{bundled, report, text};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const REQUEST_LIMIT: Duration = Duration::from_secs(150);
const BETWEEN_POLLS: Duration = Duration::from_secs(1);
/// How long a server may be away in mid-trial, as when it is restarted.
const LONGEST_ABSENCE: Duration = Duration::from_secs(60);

/// A team's connection to a contest, for `xadmin submit`.
pub struct Client {
    agent: Agent,
    /// The site's address, which ends with a slash.
    site: String,
    team: Option<String>,
    token: Option<String>,
}

impl Client {
    /// Returns a client. `url` is the site's address, or that of one of its pages.
    pub fn new(url: &str, team: Option<String>, token: Option<String>) -> Result<Client> {
        let mut site = url.trim().split(['?', '#']).next().unwrap_or_default();
        if let Some((folder, page)) = site.rsplit_once('/')
            && page.ends_with(".html")
        {
            site = folder;
        }
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        let Some(uri) = site.parse().ok().filter(is_web) else {
            let advice = "give the address of the contest's page, with its http:// or https://";
            return Err(Error::input(format!("--url {url}: {advice}")));
        };
        let token = token.map(|token| token.trim().to_owned());
        if token.iter().any(|token| token.contains(char::is_control)) {
            return Err(Error::input("the token has a line break in it"));
        }
        #[allow(
            deprecated,
            reason = "the provider that replaces it takes minutes to build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            // A proxy would take the token to its own machine's loopback, and not to ours.
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&uri)))
            .tls_config(TlsConfig::builder().root_certs(authorities()?).build())
            .timeout_connect(Some(CONNECT_LIMIT))
            .timeout_global(Some(REQUEST_LIMIT));
        Ok(Client {
            agent: config.build().into(),
            site: format!("{}/", site.trim_end_matches('/')),
            team,
            token: token.filter(|token| !token.is_empty()),
        })
    }

    pub fn page_of(&self, player: &Value) -> String {
        format!("{}player.html?id={}", self.site, player["id"])
    }

    /// Sends a file, a zip or a folder, and waits for its trial.
    pub fn add(&self, name: &str, path: &Path) -> Result<Checked<Value>> {
        let (file, bytes) = pack(path)?;
        let request = self.signed(self.agent.put(self.route("players")));
        // A refusal then comes before the upload is sent.
        let request = request.header(header::EXPECT, "100-continue");
        let sent = request.query("name", name).query("file", file).send(&bytes);
        let (mut status, mut answer) = self.read(sent)?;
        if status == StatusCode::ACCEPTED {
            report::note("the server is still trying the player");
        }
        while status == StatusCode::ACCEPTED {
            (status, answer) = self.poll(answer["attempt"].as_str().unwrap_or_default())?;
        }
        let mut answer = self.judge(status, answer)?;
        // Before the deadline, a conflict means that the team is full.
        if let Checked::Unfit(cause) = &mut answer
            && status == StatusCode::CONFLICT
            && self.is_open()
        {
            *cause += "\nto withdraw a player, use: xadmin submit --withdraw --name NAME";
        }
        Ok(answer)
    }

    /// Asks how an attempt stands, after a pause.
    fn poll(&self, attempt: &str) -> Result<(StatusCode, Value)> {
        let began = Instant::now();
        loop {
            thread::sleep(BETWEEN_POLLS);
            let request = self.signed(self.agent.get(self.route("attempts")));
            match self.read(request.query("id", attempt).call()) {
                Err(Error::Machine(_)) if began.elapsed() < LONGEST_ABSENCE => {}
                answered => return answered,
            }
        }
    }

    fn is_open(&self) -> bool {
        let request = self.signed(self.agent.get(self.route("team")));
        self.read(request.call())
            .is_ok_and(|(_, team)| team["closed"] == false && team["excluded"].is_null())
    }

    pub fn withdraw(&self, name: &str) -> Result<Checked<Value>> {
        let request = self.signed(self.agent.delete(self.route("players")));
        let (status, answer) = self.read(request.query("name", name).call())?;
        self.judge(status, answer)
    }

    fn route(&self, name: &str) -> String {
        format!("{}api/{name}", self.site)
    }

    fn signed<B>(&self, mut request: RequestBuilder<B>) -> RequestBuilder<B> {
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        request.query_pairs(self.team.iter().map(|team| ("team", team)))
    }

    fn read(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<(StatusCode, Value)> {
        let site = &self.site;
        let mut response = sent.blame_machine(format_args!("no answer from {site}"))?;
        let status = response.status();
        if let Some(place) = response.headers().get(header::LOCATION) {
            let place = String::from_utf8_lossy(place.as_bytes());
            let place = place.split("api/").next().unwrap_or_default();
            return Err(Error::input(format!(
                "{site} leads on to {place}; if you trust that address, give it as --url"
            )));
        }
        let body = response.body_mut().read_to_vec().unwrap_or_default();
        match serde_json::from_slice(&body) {
            Ok(answer @ Value::Object(_)) => Ok((status, answer)),
            _ if status == StatusCode::PAYLOAD_TOO_LARGE => {
                let cause = "the upload is too large for the server's proxy";
                Ok((status, json!({"error": cause})))
            }
            _ => Err(self.not_a_contest(status)),
        }
    }

    fn judge(&self, status: StatusCode, answer: Value) -> Result<Checked<Value>> {
        match answer["error"].as_str() {
            Some(cause) if status == StatusCode::INTERNAL_SERVER_ERROR => {
                Err(Error::machine(cause))
            }
            Some(cause) if status == StatusCode::UNAUTHORIZED && self.token.is_none() => {
                Ok(Checked::Unfit(format!("{cause}; give it with --token")))
            }
            Some(cause) => Ok(Checked::Unfit(cause.to_owned())),
            None if status.is_success() && answer["name"].is_string() => Ok(Checked::Sound(answer)),
            None => Err(self.not_a_contest(status)),
        }
    }

    fn not_a_contest(&self, status: StatusCode) -> Error {
        let site = &self.site;
        Error::machine(format!(
            "no contest is running at {site}: the answer was {status}"
        ))
    }
}

fn is_loopback(site: &Uri) -> bool {
    let host = site.host().unwrap_or_default().trim_matches(['[', ']']);
    let address = host.parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// Returns the authorities that browsers trust, unless the user names others as OpenSSL would have
/// it.
fn authorities() -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let pem = fs::read(path).blame_input("cannot read $SSL_CERT_FILE")?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(certificates.into())
}

/// Returns the name and the bytes to send. A folder becomes a zip, without what is hidden or was
/// built.
fn pack(path: &Path) -> Result<(String, Vec<u8>)> {
    let most = Bounds::default().megabytes;
    let mut room = most << 20;
    let mut read = |file: &Path| {
        let doing = format!("cannot read {}", file.display());
        let found = file.metadata().blame_input(&doing)?;
        if !found.is_file() {
            return Err("it is not a file or a folder").blame_input(doing);
        }
        let too_large = || Error::input(format!("{} is over {most} MB", path.display()));
        room = room.checked_sub(found.len()).ok_or_else(too_large)?;
        fs::read(file).blame_input(doing)
    };
    if !path.is_dir() {
        let name = path.file_name().unwrap_or_default();
        return Ok((text::name_of(name.as_encoded_bytes()), read(path)?));
    }
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name();
        let is_litter = name.as_encoded_bytes().starts_with(b".")
            || entry.file_type().is_dir() && bundled::is_leftover(Some(name));
        entry.depth() == 0 || !is_litter
    };
    let mut archive = ZipBuilder::new();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            Ok(_) => continue,
            // A link to what has not been built yet.
            Err(cause)
                if cause
                    .path()
                    .is_some_and(|path| path.is_symlink() && !path.exists()) =>
            {
                continue;
            }
            Err(cause) => return Err(cause).blame_input("cannot read the folder"),
        };
        let file = entry.path();
        let within = entry.path().strip_prefix(path);
        let name = Path::new("player").join(within.unwrap_or(file));
        archive.add(&name, &read(file)?, is_executable(file))?;
    }
    Ok(("player.zip".to_owned(), archive.finish()?))
}
