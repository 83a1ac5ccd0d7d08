//! The person's lines, read on a thread of their own so that Ctrl-C is heard while waiting.

use std::io::{BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use tetrarch_core::{Error, Result, StopSignal};

const MAX_LINE_BYTES: u64 = 4096;

pub(super) struct Input(Receiver<Result<String>>);

impl Input {
    pub fn from_standard_input() -> Self {
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            while let Some(line) = read_line(&mut std::io::stdin().lock()).transpose()
                && sender.send(line).is_ok()
            {}
        });
        Self(receiver)
    }

    /// The next line, trimmed. `None` at the end of the input, or once `stop` is raised.
    pub fn next_line(&self, stop: &StopSignal) -> Result<Option<String>> {
        while !stop.is_raised() {
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Ok(line) => return line.map(Some),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(None)
    }
}

fn read_line(source: &mut impl BufRead) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let length = (source.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes))
        .map_err(|error| Error::input(format!("standard input cannot be read: {error}")))?;
    if length as u64 > MAX_LINE_BYTES {
        return Err(Error::input(format!("standard input: a line is over {MAX_LINE_BYTES} bytes")));
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok((length > 0).then(|| line.trim_start_matches('\u{feff}').trim().to_owned()))
}
