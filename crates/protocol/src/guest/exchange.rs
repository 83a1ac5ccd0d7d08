//! An exchange of lines with a guest, under one deadline.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use tetrarch_core::{Forfeit, Reason, StopSignal, quoted};

use super::process::Process;
use crate::timing::ClockReading;

/// How often a wait looks for Ctrl-C, and for a guest that has ended with its pipes still open.
const SLICE: Duration = Duration::from_millis(20);
/// How often it looks at a guest whose time is nearly or just up.
const SHORT_SLICE: Duration = Duration::from_millis(2);

/// How long an exchange may take.
#[derive(Debug, Clone, Copy)]
pub(super) struct Allowance {
    pub time: Duration,
    /// The flag that would allow longer.
    pub flag: &'static str,
}

/// What an exchange has taken.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ExchangeTime {
    pub wall: Duration,
    /// Less the time in which the guest could not run.
    pub charged: Duration,
    /// Whether that passed its allowance.
    pub has_expired: bool,
}

pub(super) struct Exchange<'a> {
    /// By how much the host of a contest's bot should stretch its alarms, which count wall time.
    pub alarm_scale: f64,
    process: &'a mut Process,
    stop: &'a StopSignal,
    start: ClockReading,
    allowance: Allowance,
    /// When to look at the process next.
    next_look: Instant,
    /// Its CPU time at the last look, if its time seemed to be up then.
    overdue_at: Option<Duration>,
    has_expired: bool,
    /// Set when waiting on is hopeless. What is in the pipe already is still read.
    is_over: bool,
    last_ignored: Option<String>,
}

impl<'a> Exchange<'a> {
    /// Begins the guest's turn.
    pub fn open(process: &'a mut Process, allowance: Allowance, stop: &'a StopSignal) -> Self {
        let start = process.begin_turn();
        Self {
            alarm_scale: 1.0,
            process,
            stop,
            start,
            allowance,
            next_look: start.at + allowance.time.min(SLICE),
            overdue_at: None,
            has_expired: false,
            is_over: false,
            last_ignored: None,
        }
    }

    /// Ends it.
    pub fn close(self) -> ExchangeTime {
        let end = self.process.end_turn();
        ExchangeTime {
            wall: end.at - self.start.at,
            charged: end.charge_since(&self.start),
            has_expired: self.has_expired,
        }
    }

    /// Lets the guest finish work that no answer marks.
    pub fn settle(&self) {
        self.process.settle();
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
                Err(_) => return Err(self.process.exit_forfeit("closed its input")),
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
                _ => return Err(self.process.exit_forfeit("closed its output")),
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
            self.process.log_stray(&line);
            self.last_ignored = Some(line);
        }
    }

    /// How long the next wait may last, or `None` if there is to be none.
    fn patience(&mut self) -> Option<Duration> {
        if self.is_over {
            return None;
        }
        if Instant::now() >= self.next_look {
            self.look();
        }
        self.is_over |= self.stop.is_raised();
        let until_next_look = self.next_look.saturating_duration_since(Instant::now());
        Some(if self.is_over { Duration::ZERO } else { until_next_look })
    }

    fn look(&mut self) {
        let was_runnable = self.overdue_at.is_none() || self.process.is_runnable();
        let now = self.process.inspect();
        let left = self.allowance.time.saturating_sub(now.charge_since(&self.start));
        let cpu = now.scheduled.running;
        // A wait for a core is counted only when it ends, so a guest that may be in one gets another look.
        self.has_expired =
            left.is_zero() && self.overdue_at.is_some_and(|before| !was_runnable || cpu > before);
        self.overdue_at = left.is_zero().then_some(cpu);
        self.next_look = now.at + left.clamp(SHORT_SLICE, SLICE);
        self.is_over = self.has_expired
            || self.process.exit_status().is_some()
            || self.process.pipes.is_input_closed();
    }

    fn failure(&self, failure: &str, advice: String) -> Forfeit {
        if self.process.exit_status().is_some() || self.process.pipes.is_input_closed() {
            return self.process.exit_forfeit("closed its input");
        }
        let allowed = self.allowance.time.as_secs_f64();
        let flag = self.allowance.flag;
        Reason::Time.because(format!("{failure} within {allowed:.3} s (see {flag}){advice}"))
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
