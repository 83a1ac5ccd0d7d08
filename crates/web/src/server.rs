//! HTTP: the page's files and its socket, for this machine's own pages alone.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use tetrarch_core::{Error, Result, StopSignal};

use crate::{Hall, assets, socket};

const LOCAL_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(50);

/// A port on the loopback interface that is ready to serve.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
}

fn failure(error: std::io::Error) -> Error {
    Error::Failure(format!("the server cannot run: {error}"))
}

impl Server {
    /// Takes that port, or for 0 any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => "is in use, perhaps by another tetrarch serve".to_owned(),
                _ => format!("cannot be used: {error}"),
            };
            Error::Failure(format!(
                "port {port} {cause}; choose another with --port, or any free one with --port 0"
            ))
        })?;
        Ok(Self { port: listener.local_addr().map_err(failure)?.port(), listener })
    }

    /// The port that it has.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Serves until `stop` is raised, and then ends every search, match and guest.
    pub fn run(self, hall: Hall, stop: &StopSignal) -> Result<()> {
        let hall = Arc::new(hall);
        let router = Router::new()
            .route("/socket", get(connect))
            .fallback(get(file))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::clone(&hall));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.map_err(failure)?.block_on(async {
            self.listener.set_nonblocking(true)?;
            // Otherwise an answer that closely follows another would wait 40 ms.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            let stopped = async {
                while !stop.is_raised() {
                    tokio::time::sleep(TICK).await;
                }
            };
            tokio::select! {
                served = axum::serve(listener, router) => served,
                () = stopped => Ok(()),
            }
        });
        // The sockets went with the runtime, and that has stopped their calls.
        while Arc::strong_count(&hall) > 1 {
            std::thread::sleep(TICK);
        }
        served.map_err(failure)
    }
}

/// Another site's name can be made to resolve to this machine, and any site may open a socket.
fn is_from_here(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    // Any port will do, so that it can be forwarded.
    let name =
        host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    let own_origin = format!("http://{host}");
    LOCAL_NAMES.iter().any(|local| local.eq_ignore_ascii_case(name))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == *own_origin)
}

async fn guard(request: Request, next: Next) -> Response {
    if !is_from_here(request.headers()) {
        let refusal = "This server answers only its own page, at 127.0.0.1 or localhost.\n";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn file(address: Uri) -> Response {
    let path = address.path().strip_prefix('/').unwrap_or_default();
    match assets::find(if path.is_empty() { "index.html" } else { path }) {
        Some((kind, bytes)) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn connect(State(hall): State<Arc<Hall>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade
        .max_message_size(socket::MAX_MESSAGE_BYTES)
        .max_frame_size(socket::MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| socket::attend(socket, hall))
}
