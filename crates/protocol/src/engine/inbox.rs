//! Reading the host's lines during a search, so that it can be stopped.
//!
//! One thread reads and another obeys, in order. Each line has its own stop signal, so a `stop`
//! ends exactly the searches that were asked for before it, even one that has yet to begin.

use std::io::BufRead;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use tetrarch_core::{Error, Result, StopSignal};
use tetrarch_files as files;

use super::settings::EngineOutput;

const MAX_LINE_BYTES: u64 = 1 << 20;
const MAX_WAITING_LINES: usize = 256;

/// What a line means for a search that is under way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    /// It waits for its turn.
    Plain,
    /// It starts a search that ends by itself.
    Search,
    /// It starts one that must be stopped.
    EndlessSearch,
    /// It stops the searches before it.
    Stop,
    /// During a search, it gets this answer at once.
    Probe(&'static str),
    /// It is the last line, and stops the searches before it.
    Quit,
    /// It is the last line, and waits for them.
    QuitAfterwards,
}

/// The engine's side of a protocol.
pub(super) trait Responder {
    fn kind_of(line: &str) -> LineKind;

    fn obey(&mut self, line: &str, stop: &StopSignal);
}

pub(super) fn converse<R: Responder>(
    mut responder: R,
    input: impl BufRead + Send,
    output: EngineOutput,
) -> Result<()> {
    let (sender, lines) = sync_channel(MAX_WAITING_LINES);
    let kind_of = R::kind_of;
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new()
            .spawn_scoped(scope, move || read(input, kind_of, &sender, output))
            .map_err(|error| Error::Failure(format!("cannot start a thread: {error}")))?;
        for (line, stop) in lines {
            responder.obey(&line, &stop);
            // This tells the reader that the line is done with.
            stop.raise();
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read(
    mut input: impl BufRead,
    kind_of: fn(&str) -> LineKind,
    sender: &SyncSender<(String, StopSignal)>,
    output: EngineOutput,
) -> Result<()> {
    let mut searches: Vec<(LineKind, StopSignal)> = Vec::new();
    let ending = loop {
        let line = match files::read_line(&mut input, MAX_LINE_BYTES) {
            Ok(Some(line)) => line,
            other => break other.map(drop),
        };
        let kind = kind_of(&line);
        let stop = StopSignal::default();
        searches.retain(|(_, stop)| !stop.is_raised());
        match kind {
            LineKind::Search | LineKind::EndlessSearch => searches.push((kind, stop.clone())),
            LineKind::Stop | LineKind::Quit => {
                searches.iter().for_each(|(_, stop)| _ = stop.raise())
            }
            LineKind::Probe(answer) if !searches.is_empty() => {
                output(answer);
                continue;
            }
            _ => {}
        }
        if sender.send((line, stop)).is_err()
            || matches!(kind, LineKind::Quit | LineKind::QuitAfterwards)
        {
            break Ok(());
        }
    };
    // A script that is piped in gets its answers, but nobody is left to stop an endless search.
    for (_, stop) in searches.iter().filter(|(kind, _)| *kind == LineKind::EndlessSearch) {
        stop.raise();
    }
    ending
}

/// The first word in lower case, and the rest.
pub(super) fn first_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_lowercase(), rest.trim_start())
}

/// An endless search gives its answer only when asked, even if it has solved the game.
pub(super) fn wait_for(stop: &StopSignal) {
    while !stop.is_raised() {
        std::thread::sleep(Duration::from_millis(2));
    }
}
