//! Serves a router, with limits on connections that axum's own loop lacks.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::error::{Blame, Result};

/// How many clients are served at once. Further ones wait in the listener's backlog.
pub const MAX_CONNECTIONS: usize = 256;
/// How many pieces of blocking work run at once.
const MAX_HANDLERS: usize = 32;
const MAX_HEAD_BYTES: usize = 32 * 1024;
pub const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may last. It carries one request, so this ends only clients that are slow
/// to send or to read.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(120);
/// How long a client may go on sending after its answer.
const LINGER: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);

/// Answers requests on threads of its own until the process ends. Each request has its client's
/// `IpAddr` among its extensions.
pub fn serve(listener: TcpListener, router: Router) -> Result<()> {
    let router = router
        .fallback(async || (StatusCode::NOT_FOUND, "There is no such page.\n"))
        .layer(map_response(add_usual_headers));
    start(listener, router).blame_machine("cannot start the web server")
}

/// Does `work`, which may block, away from the thread that serves every connection.
pub async fn blocking<T: IntoResponse>(work: impl FnOnce() -> T + Send + 'static) -> Response {
    let done = tokio::task::spawn_blocking(|| work().into_response()).await;
    let failure = "The server could not make this page.\n";
    done.unwrap_or_else(|_| (StatusCode::INTERNAL_SERVER_ERROR, failure).into_response())
}

/// Returns a response whose `text` is JSON already.
pub fn json(text: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

/// Whether the request names a loopback host. Any other name is that of a web site that has pointed
/// its DNS here. The port is not checked, since it may be a tunnel's.
pub fn is_for_loopback(headers: &HeaderMap) -> bool {
    let host = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    let host = host.unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own))
}

/// Whether the request shows that it has come through a proxy, which may serve anyone anywhere.
pub fn is_forwarded(headers: &HeaderMap) -> bool {
    headers.keys().any(|name| {
        let name = name.as_str();
        name.starts_with("x-forwarded-") || ["forwarded", "via", "x-real-ip"].contains(&name)
    })
}

async fn add_usual_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

fn start(listener: TcpListener, router: Router) -> std::io::Result<()> {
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
        .spawn(move || runtime.block_on(accept(listener, router)))?;
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((mut stream, peer)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            continue;
        };
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(peer.ip().to_canonical());
            router.call(request)
        });
        tokio::spawn(async move {
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT)
                .max_buf_size(MAX_HEAD_BYTES)
                .keep_alive(false)
                .half_close(true)
                .serve_connection(TokioIo::new(&mut stream), service);
            // A broken connection concerns only its client.
            if let Ok(Ok(())) = timeout(CONNECTION_TIMEOUT, connection).await {
                let _ = timeout(LINGER, discard_input(&stream)).await;
            }
            drop(place);
        });
    }
}

/// Reads and drops what the client has still to send. Closing a socket with unread input resets it,
/// and a refused upload would lose its answer.
async fn discard_input(stream: &TcpStream) {
    let mut packet = vec![0; 64 << 10];
    while stream.readable().await.is_ok() {
        match stream.try_read(&mut packet) {
            Ok(1..) => tokio::task::yield_now().await,
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
            _ => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{IpAddr, TcpStream};

    use axum::Extension;
    use axum::routing::get;

    use super::*;

    fn ask(request_line: &str, body_bytes: usize) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let page = async |Extension(peer): Extension<IpAddr>| peer.to_string();
        serve(listener, Router::new().route("/", get(page))).unwrap();
        let _stalled = TcpStream::connect(address).unwrap();
        let mut stream = TcpStream::connect(address).unwrap();
        let head = format!("{request_line} HTTP/1.1\r\nContent-Length: {body_bytes}\r\n\r\n");
        stream
            .write_all((head + &"x".repeat(body_bytes)).as_bytes())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    #[test]
    fn a_stalled_client_holds_up_no_other() {
        let answer = ask("GET /", 0);
        assert!(answer.contains("x-content-type-options: nosniff"));
        assert!(answer.ends_with("127.0.0.1"), "{answer}");
        assert!(ask("GET /other", 0).starts_with("HTTP/1.1 404"));
    }

    #[test]
    fn a_body_that_is_not_read_does_not_cost_its_answer() {
        assert!(ask("POST /", 16 << 20).starts_with("HTTP/1.1 405"));
    }
}
