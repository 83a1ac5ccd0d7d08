//! The person's lines, read on a thread of their own so that Ctrl-C is heard while waiting.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use tetrarch_core::{Result, StopSignal};
use tetrarch_files as files;

const MAX_LINE_BYTES: u64 = 4096;

pub(crate) struct Input(Receiver<Result<String>>);

impl Input {
    pub fn from_standard_input() -> Self {
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            while let Some(line) =
                files::read_line(&mut std::io::stdin().lock(), MAX_LINE_BYTES).transpose()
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
