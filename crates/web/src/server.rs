//! HTTP: the page's files and its socket, for its owner's own pages alone.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ws::Message;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use serde::Serialize;
use tempfile::TempPath;
use tetrarch_core::{Error, Result, StopSignal, to_json};

use crate::access::{Access, Credential, parameter};
use crate::secret::random_text;
use crate::{AppState, Secret, assets, launcher, socket};

const LOCAL_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const SOCKET_PATH: &str = "/socket";
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(50);
/// How long a browser has to read the file that leads it here.
const LAUNCH_TIME: Duration = Duration::from_secs(60);

/// A port on the loopback interface that is ready to serve.
pub struct Server {
    listener: TcpListener,
    port: u16,
    access: Arc<Access>,
    launcher: Option<TempPath>,
}

fn failure(error: io::Error) -> Error {
    Error::Failure(format!("the server cannot run: {error}"))
}

impl Server {
    /// Takes that port, or for 0 any free one.
    pub fn bind(port: u16, secret: &Secret) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => "is in use, perhaps by another tetrarch serve".to_owned(),
                _ => format!("cannot be used: {error}"),
            };
            Error::Failure(format!(
                "port {port} {cause}; choose another with --port, or any free one with --port 0"
            ))
        })?;
        let port = listener.local_addr().map_err(failure)?.port();
        Ok(Self { listener, port, access: Arc::new(Access::new(secret, port)), launcher: None })
    }

    /// The port that it has.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address, with the token. Whoever has it can use the server.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.access.token())
    }

    /// Writes a private page that leads to that address, for a browser's command line. It lasts for
    /// the first minute of the run.
    pub fn write_launcher(&mut self) -> io::Result<&Path> {
        Ok(self.launcher.insert(launcher::write(&self.address())?))
    }

    /// Serves until `stop` is raised, and then ends every search, match and guest.
    pub fn run(mut self, app: AppState, stop: &StopSignal) -> Result<()> {
        let app = Arc::new(app);
        let router = Router::new()
            .route(SOCKET_PATH, get(connect))
            .route("/proof", get(prove).with_state(Arc::clone(&self.access)))
            .fallback(get(file))
            .layer(middleware::from_fn_with_state(self.access, guard))
            .with_state(Arc::clone(&app));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.map_err(failure)?.block_on(async {
            self.listener.set_nonblocking(true)?;
            // Otherwise an answer that closely follows another would wait 40 ms.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            let stopped = async {
                let started = Instant::now();
                while !stop.is_raised() {
                    if started.elapsed() > LAUNCH_TIME {
                        self.launcher = None;
                    }
                    tokio::time::sleep(TICK).await;
                }
            };
            tokio::select! {
                served = axum::serve(listener, router) => served,
                () = stopped => Ok(()),
            }
        });
        // The sockets went with the runtime, and that has stopped their calls.
        while Arc::strong_count(&app) > 1 {
            std::thread::sleep(TICK);
        }
        served.map_err(failure)
    }
}

/// The port by which the browser knows the server, unless the request is another site's. Its name
/// can be made to resolve to this machine, and any site may open a socket.
fn local_port(headers: &HeaderMap) -> Option<u16> {
    let host = headers.get(header::HOST)?.to_str().ok()?;
    // Any port will do, so that it can be forwarded.
    let with_port = host.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
    let (name, port) = with_port.unwrap_or((host, 80));
    let own_origin = format!("http://{host}");
    let is_local = LOCAL_NAMES.iter().any(|local| local.eq_ignore_ascii_case(name))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == *own_origin);
    is_local.then_some(port)
}

async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let Some(port) = local_port(request.headers()) else {
        let refusal = "This server answers only its own page, at 127.0.0.1 or localhost.\n";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    };
    let mut response = match access.credential(request.uri(), request.headers()) {
        Some(Credential::Token) => {
            let cookie = [(header::SET_COOKIE, access.set_cookie(port))];
            (cookie, next.run(request).await).into_response()
        }
        Some(Credential::Cookie) if request.uri().path() != SOCKET_PATH => next.run(request).await,
        _ => locked(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn locked() -> Response {
    let nonce = random_text();
    let policy =
        format!("{POLICY}; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:");
    let page = Html(assets::locked_page(&nonce));
    (StatusCode::FORBIDDEN, [(header::CONTENT_SECURITY_POLICY, policy)], page).into_response()
}

async fn prove(
    State(access): State<Arc<Access>>,
    address: Uri,
    upgrade: WebSocketUpgrade,
) -> Response {
    let proof = access.proof(parameter(&address, "challenge").unwrap_or_default());
    upgrade.on_upgrade(|mut socket| async move {
        socket.send(Message::Text(to_json(&ServerProof { proof }).to_string().into())).await.ok();
        socket.send(Message::Close(None)).await.ok();
    })
}

#[derive(Serialize)]
struct ServerProof {
    proof: String,
}

async fn file(address: Uri) -> Response {
    let path = address.path().strip_prefix('/').unwrap_or_default();
    match assets::find(if path.is_empty() { "index.html" } else { path }) {
        Some((kind, bytes)) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn connect(State(app): State<Arc<AppState>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade
        .max_message_size(socket::MAX_MESSAGE_BYTES)
        .max_frame_size(socket::MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| socket::attend(socket, app))
}
