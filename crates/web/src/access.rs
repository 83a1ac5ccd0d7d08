//! Who may use the server: whoever has its token.
//!
//! Every call goes over the socket, which takes nothing but the token. The page keeps that in its
//! storage, which no other port can read. A browser cannot add it to requests for the page's own
//! files, so those take a cookie too. Cookies are sent to every port of a host, and therefore this
//! one gives away nothing but those files, which are the same for everyone.

use axum::http::{HeaderMap, Uri, header};
use hmac::digest::CtOutput;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::secret::{Secret, hex};

const TOKEN_BYTES: usize = 24;
/// The longest that browsers allow.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

/// What a request has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Credential {
    Token,
    Cookie,
}

pub(crate) struct Access {
    token: String,
    cookie: String,
}

fn sign(key: &str, message: &str) -> CtOutput<Hmac<Sha256>> {
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("a key has any length");
    mac.chain_update(message).finalize()
}

/// Takes a time that does not tell how much of `given` is right.
fn is_equal(given: &str, expected: &str) -> bool {
    sign(expected, given) == sign(expected, expected)
}

/// The value of one parameter of an address.
pub(crate) fn parameter<'a>(address: &'a Uri, name: &str) -> Option<&'a str> {
    let mut parameters = address.query()?.split('&').filter_map(|it| it.split_once('='));
    parameters.find(|(key, _)| *key == name).map(|(_, value)| value)
}

impl Access {
    /// Each port has its own token, so that whoever takes over one port learns nothing of another.
    pub fn new(secret: &Secret, port: u16) -> Self {
        let token = hex(&sign(&secret.text, &format!("port {port}")).into_bytes()[..TOKEN_BYTES]);
        let cookie = hex(&sign(&token, "cookie").into_bytes()[..TOKEN_BYTES]);
        Self { token, cookie }
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn credential(&self, address: &Uri, headers: &HeaderMap) -> Option<Credential> {
        if parameter(address, "token").is_some_and(|token| is_equal(token, &self.token)) {
            return Some(Credential::Token);
        }
        // Other servers on this host set cookies too, and not always in ASCII.
        let has_cookie = headers.get_all(header::COOKIE).iter().any(|line| {
            let line = String::from_utf8_lossy(line.as_bytes());
            let mut cookies = line.split(';').filter_map(|cookie| cookie.split_once('='));
            cookies.any(|(_, value)| is_equal(value.trim(), &self.cookie))
        });
        has_cookie.then_some(Credential::Cookie)
    }

    /// The `Set-Cookie` for a browser that knows the server by `port`, which may be a forwarded one.
    pub fn set_cookie(&self, port: u16) -> String {
        let cookie = &self.cookie;
        format!(
            "tetrarch-{port}={cookie}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        )
    }

    /// Shows a tab that this server has the token, before the tab sends it.
    pub fn proof(&self, challenge: &str) -> String {
        hex(&sign(&self.token, &format!("proof {challenge}")).into_bytes())
    }
}
