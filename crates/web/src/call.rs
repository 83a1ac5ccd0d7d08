//! One request from a tab, while it runs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tetrarch_core::{Error, Result, StopSignal, quoted, to_json};
use tetrarch_files as files;
use tokio::sync::mpsc;

pub(crate) const MAX_FILE_MEGABYTES: usize = 16;
const MAX_UNPACKED_MEGABYTES: u64 = 64;

/// A message for the tab.
pub(crate) struct Answer {
    pub text: String,
    /// The call whose last it is.
    pub ends: Option<u64>,
}

pub(crate) struct Call {
    id: u64,
    out: mpsc::Sender<Answer>,
    /// Raised when the tab cancels the call, or goes.
    pub stop: StopSignal,
}

impl Call {
    pub fn new(id: u64, out: mpsc::Sender<Answer>) -> Self {
        Self { id, out, stop: StopSignal::default() }
    }

    fn send(&self, key: &str, value: &Value, ends: Option<u64>) {
        let text = format!("{{\"id\":{},\"{key}\":{value}}}", self.id);
        // A tab that has gone has raised `stop` too.
        self.out.blocking_send(Answer { text, ends }).ok();
    }

    pub fn update(&self, value: &impl Serialize) {
        self.send("update", &to_json(value), None);
    }

    pub fn finish(&self, result: Result<Value>) {
        match result {
            Ok(value) => self.send("result", &value, Some(self.id)),
            Err(error) => self.send("error", &error.to_string().into(), Some(self.id)),
        }
    }

    /// Lets this call's thread, and those that it starts, yield to all that someone is waiting for.
    pub fn step_back(&self) {
        // Elsewhere the whole process would be affected.
        #[cfg(target_os = "linux")]
        rustix::process::nice(15).ok();
    }
}

pub(crate) fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments)
        .map_err(|error| Error::input(format!("a bad request: {:.200}", error.to_string())))
}

pub(crate) fn unknown(name: &str) -> Error {
    Error::input(format!("there is no call {}", quoted(name)))
}

/// The contents of a file that the page has sent in Base64.
pub(crate) fn upload(encoded: &str) -> Result<Vec<u8>> {
    let bytes = BASE64_STANDARD.decode(encoded).map_err(|_| Error::input("it is not Base64"))?;
    if bytes.len() > MAX_FILE_MEGABYTES << 20 {
        return Err(Error::input(format!("the page opens files of up to {MAX_FILE_MEGABYTES} MB")));
    } else if bytes.starts_with(b"SQLite format 3") {
        return Err(Error::input("this is a database; open it with tetrarch serve --db FILE"));
    }
    files::unpacked(bytes, MAX_UNPACKED_MEGABYTES)
}

/// A file that came with another, such as WTHOR's list of players.
#[derive(serde::Deserialize)]
pub(crate) struct BesideFile {
    name: String,
    bytes: String,
}

/// Such files as [`ReadOptions::beside`](tetrarch_app::ReadOptions::beside) takes them.
pub(crate) fn upload_beside(files: &[BesideFile]) -> Result<Vec<(String, Vec<u8>)>> {
    const MOST: usize = 4;
    files.iter().take(MOST).map(|file| Ok((file.name.clone(), upload(&file.bytes)?))).collect()
}
