//! An exchange of lines with a guest, under one deadline.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use tetrarch_core::{Forfeit, Reason, StopSignal, quoted};

use super::process::Process;

/// How often a wait looks for Ctrl-C, and for a guest that has ended with its pipes still open.
const SLICE: Duration = Duration::from_millis(20);

pub(super) struct Link<'a> {
    process: &'a mut Process,
    stop: &'a StopSignal,
    started: Instant,
    allowance: Duration,
    /// The flag that would allow longer.
    flag: &'static str,
    /// When, after the start, to look at the process next.
    next_look: Duration,
    /// Set when waiting on is hopeless. What is in the pipe already is still read.
    is_over: bool,
    last_ignored: Option<String>,
}

impl<'a> Link<'a> {
    pub fn new(
        process: &'a mut Process,
        (allowance, flag): (Duration, &'static str),
        stop: &'a StopSignal,
    ) -> Self {
        let (started, next_look) = (Instant::now(), SLICE);
        Self {
            process,
            stop,
            started,
            allowance,
            flag,
            next_look,
            is_over: false,
            last_ignored: None,
        }
    }

    /// Sends lines, each with its end.
    pub fn send(&mut self, lines: &str) -> Result<(), Forfeit> {
        let mut unsent = lines.as_bytes();
        while !unsent.is_empty() {
            let Some(patience) = self.patience() else {
                return Err(self.failure("did not read its input", String::new()));
            };
            match self.process.pipes.write(unsent, patience) {
                Ok(length) => unsent = &unsent[length..],
                Err(error) if error.kind() == ErrorKind::TimedOut => {}
                Err(_) => return Err(self.process.post_mortem("closed its input")),
            }
        }
        Ok(())
    }

    /// The next line. `awaited` names the one that is wanted in the end, for the report.
    pub fn receive(&mut self, awaited: &str) -> Result<String, Forfeit> {
        loop {
            if let Some(line) = self.process.lines.next_line() {
                return Ok(line);
            }
            let Some(patience) = self.patience() else {
                return Err(self.failure(&format!("sent no {awaited}"), self.advice()));
            };
            match self.process.pipes.read(patience) {
                Ok(bytes @ [_, ..]) => self.process.lines.push(bytes),
                Err(error) if error.kind() == ErrorKind::TimedOut => {}
                _ => return Err(self.process.post_mortem("closed its output")),
            }
        }
    }

    /// Logs every line up to `awaited`. After a question and its answer, nothing that is left over
    /// from an earlier turn can be taken for this one's.
    pub fn skip_to(&mut self, awaited: &str) -> Result<(), Forfeit> {
        loop {
            match self.receive(awaited)? {
                line if line.eq_ignore_ascii_case(awaited) => return Ok(()),
                line => self.ignore(line),
            }
        }
    }

    /// Logs a line that is no part of the protocol, or comes out of turn.
    pub fn ignore(&mut self, line: String) {
        if !line.is_empty() {
            self.process.chatter.push(line.as_bytes());
            self.process.chatter.push(b"\n");
            self.last_ignored = Some(line);
        }
    }

    /// How long the next wait may last, or `None` if there is to be none.
    fn patience(&mut self) -> Option<Duration> {
        if self.is_over {
            return None;
        }
        let elapsed = self.started.elapsed();
        self.is_over = elapsed >= self.allowance || self.stop.is_raised();
        if elapsed >= self.next_look {
            self.next_look = elapsed + SLICE;
            self.is_over |= self.process.exit_status().is_some();
        }
        Some(if self.is_over { Duration::ZERO } else { (self.allowance - elapsed).min(SLICE) })
    }

    fn failure(&self, lapse: &str, advice: String) -> Forfeit {
        if self.process.exit_status().is_some() {
            return self.process.post_mortem(lapse);
        }
        let (allowed, flag) = (self.allowance.as_secs_f64(), self.flag);
        Reason::Time.because(format!("{lapse} within {allowed:.3} s (see {flag}){advice}"))
    }

    fn advice(&self) -> String {
        let clue = match (self.process.lines.unfinished(), &self.last_ignored) {
            (unfinished, _) if !unfinished.is_empty() => {
                format!("; it left the line {} unfinished", quoted(&unfinished))
            }
            (_, Some(line)) => format!("; its last line was {}", quoted(line)),
            _ => String::new(),
        };
        format!("{clue}; does it flush its output after each line?")
    }
}
