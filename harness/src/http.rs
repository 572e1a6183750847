//! A small HTTP server for pages that only read. It is the only async code.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use crate::error::{Blame, Result};

/// Further clients wait in the listener's backlog.
pub const MAX_CONNECTIONS: usize = 256;
/// How many handlers run at once.
const MAX_HANDLERS: usize = 32;
const MAX_HEAD_BYTES: usize = 32 * 1024;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// A connection carries one request, so this ends only clients that stop reading.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(120);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);

/// A GET or HEAD request.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// As sent: not decoded, and without the query.
    pub path: String,
    /// Decoded, in the order sent.
    pub query: Vec<(String, String)>,
    /// The `Host` header, with its port.
    pub host: Option<String>,
}

impl Request {
    /// The first value that the query gives for `name`.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let (_, value) = self.query.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    fn of(request: &hyper::Request<Incoming>) -> Request {
        let query = request.uri().query().unwrap_or_default();
        let host = request.headers().get(header::HOST);
        Request {
            path: request.uri().path().to_owned(),
            query: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
            host: host.map(|host| String::from_utf8_lossy(host.as_bytes()).into_owned()),
        }
    }
}

/// Clones share their body, so a cached response is cheap to send again.
#[derive(Clone, Debug)]
pub struct Response(hyper::Response<Full<Bytes>>);

impl Response {
    pub fn html(page: impl Into<String>) -> Response {
        Response::of_type("text/html; charset=utf-8", page.into())
    }

    /// `text` is already JSON.
    pub fn json(text: impl Into<String>) -> Response {
        Response::of_type("application/json", text.into())
    }

    pub fn not_found() -> Response {
        Response::status(404, "There is no such page.")
    }

    /// One line of plain text.
    pub fn status(code: u16, message: &str) -> Response {
        Response::of_type("text/plain; charset=utf-8", format!("{message}\n")).with_status(code)
    }

    pub fn with_status(mut self, code: u16) -> Response {
        *self.0.status_mut() =
            StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        self
    }

    /// `name` is in lower case.
    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Response {
        self.0.headers_mut().insert(
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        );
        self
    }

    fn of_type(content_type: &'static str, body: String) -> Response {
        Response(hyper::Response::new(Full::from(body)))
            .with_header("content-type", content_type)
            .with_header("x-content-type-options", "nosniff")
            .with_header("cache-control", "no-cache")
    }
}

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Answers requests on threads of its own until the process ends. `handler` may block.
pub fn serve(
    listener: TcpListener,
    handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> Result<()> {
    start(listener, Arc::new(handler)).blame_machine("cannot start the web server")
}

fn start(listener: TcpListener, handler: Handler) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(MAX_HANDLERS)
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _inside = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    std::thread::Builder::new()
        .name("http".into())
        .spawn(move || runtime.block_on(accept(listener, handler)))?;
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, handler: Handler) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            continue;
        };
        let handler = handler.clone();
        let service = service_fn(move |request| answer(request, handler.clone()));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_HEAD_BYTES)
            .keep_alive(false)
            .half_close(true)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            // A broken connection concerns only its client.
            let _ = tokio::time::timeout(CONNECTION_TIMEOUT, connection).await;
            drop(place);
        });
    }
}

async fn answer(
    request: hyper::Request<Incoming>,
    handler: Handler,
) -> Result<hyper::Response<Full<Bytes>>, Infallible> {
    let response = if matches!(*request.method(), Method::GET | Method::HEAD) {
        let request = Request::of(&request);
        tokio::task::spawn_blocking(move || handler(&request))
            .await
            .unwrap_or_else(|_| Response::status(500, "The server could not make this page."))
    } else {
        Response::status(405, "Only GET and HEAD are served.").with_header("allow", "GET, HEAD")
    };
    Ok(response.0)
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    fn ask(request_line: &str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        serve(listener, |request| match request.path.as_str() {
            "/" => Response::html(format!("{:?} {:?}", request.parameter("q"), request.host)),
            _ => Response::not_found(),
        })
        .unwrap();
        let _stalled = TcpStream::connect(address).unwrap();
        let mut stream = TcpStream::connect(address).unwrap();
        let request = format!("{request_line} HTTP/1.1\r\nHost: here:1\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    #[test]
    fn the_handler_sees_the_decoded_query_and_the_host() {
        let answer = ask("GET /?q=a+%C3%A9");
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
        assert!(answer.contains("x-content-type-options: nosniff"));
        assert!(answer.ends_with(r#"Some("a é") Some("here:1")"#));
    }

    #[test]
    fn only_get_and_head_are_served() {
        assert!(ask("HEAD /").ends_with("\r\n\r\n"));
        assert!(ask("GET /other").starts_with("HTTP/1.1 404"));
        assert!(ask("POST /").starts_with("HTTP/1.1 405"));
    }
}
