//! A running guest, and the threads that watch it whoever is to move.

use std::io::{self, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tetrarch_core::{Forfeit, Reason};

use super::log::{Excerpt, LogPiece};
use super::streams::LineBuffer;
use super::system::{self, ErrorPipe, Pipes, ProcessGroup};
use super::watchdog::{ProcessLimits, Watchdog};
use crate::timing::{ClockReading, PauseMeter, SchedulerTimes};

const INSPECTION_INTERVAL: Duration = Duration::from_millis(50);
/// How long a guest that is ending gets to do so by itself.
const GRACE: Duration = Duration::from_millis(300);
/// How long a guest may go on getting ready for a game, after it has been told of it.
const SETTLING_TIME: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_micros(500);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a guest has printed since the last move.
struct Printed {
    pipe: ErrorPipe,
    piece: Mutex<LogPiece>,
    /// Whether it also goes to our standard error, at once.
    is_echoed: bool,
}

impl Printed {
    fn add(&self, excerpt: &mut Excerpt, bytes: &[u8]) {
        excerpt.push(bytes);
        if self.is_echoed {
            io::stderr().write_all(bytes).ok();
        }
    }

    /// Returns false at the pipe's end. It reads under the lock, so that no bytes are on their way
    /// while a move is closed.
    fn read_errors(&self) -> bool {
        let [_, errors] = &mut *lock(&self.piece);
        self.pipe.read_ready(|bytes| self.add(errors, bytes))
    }
}

pub(super) struct Process {
    pub pipes: Pipes,
    pub lines: LineBuffer,
    printed: Arc<Printed>,
    watchdog: Arc<Mutex<Watchdog>>,
    pauses: Arc<PauseMeter>,
    drain: JoinHandle<()>,
    /// Dropping it ends the watchdog's thread.
    _dismissal: mpsc::Sender<()>,
    cpu_charged: Duration,
}

impl Process {
    pub fn spawn(
        command: &mut Command,
        limits: ProcessLimits,
        is_echoed: bool,
    ) -> io::Result<Self> {
        let (process_group, pipes, pipe) = ProcessGroup::spawn(command)?;
        let watchdog = Arc::new(Mutex::new(Watchdog::new(process_group, limits)));
        let printed = Arc::new(Printed { pipe, piece: Mutex::default(), is_echoed });

        let drained = Arc::clone(&printed);
        let drain = thread::Builder::new().spawn(move || {
            while drained.read_errors() {
                drained.pipe.wait();
            }
        })?;
        let (dismissal, dismissed) = mpsc::channel();
        let inspector = Arc::clone(&watchdog);
        thread::Builder::new().spawn(move || {
            while dismissed.recv_timeout(INSPECTION_INTERVAL) == Err(RecvTimeoutError::Timeout)
                && lock(&inspector).inspect()
            {}
        })?;
        Ok(Self {
            pipes,
            lines: LineBuffer::default(),
            printed,
            watchdog,
            pauses: PauseMeter::shared(),
            drain,
            _dismissal: dismissal,
            cpu_charged: Duration::ZERO,
        })
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        lock(&self.watchdog).exit_status()
    }

    /// The guest cannot be heard while this thread waits for a core, so that is not its time either.
    fn reading(&self, guest: SchedulerTimes) -> ClockReading {
        let waiting = guest.waiting + SchedulerTimes::own_waiting();
        ClockReading {
            paused: self.pauses.paused(),
            at: Instant::now(),
            scheduled: SchedulerTimes { waiting, ..guest },
        }
    }

    /// Lets it run, and reads its clocks.
    pub fn begin_turn(&self) -> ClockReading {
        let times = lock(&self.watchdog).begin_turn();
        self.reading(times)
    }

    /// Reads its clocks, and stops it if it may not run now.
    pub fn end_turn(&self) -> ClockReading {
        let times = lock(&self.watchdog).end_turn();
        self.reading(times)
    }

    /// Reads its clocks, after a look for new threads.
    pub fn inspect(&self) -> ClockReading {
        let mut watchdog = lock(&self.watchdog);
        watchdog.inspect();
        self.reading(watchdog.times())
    }

    /// Whether it runs, or waits for a core.
    pub fn is_runnable(&self) -> bool {
        lock(&self.watchdog).is_runnable()
    }

    /// Waits until `is_done`, but gives the guest no more than `patience`.
    fn wait_until(&self, patience: Duration, is_done: impl Fn() -> bool) {
        if is_done() {
            return;
        }
        let read = || {
            let times = lock(&self.watchdog).times();
            self.reading(times)
        };
        let start = read();
        let mut deadline = start.at + patience;
        while !is_done() {
            if Instant::now() >= deadline {
                let left = patience.saturating_sub(read().charge_since(&start));
                if left.is_zero() {
                    return;
                }
                deadline = Instant::now() + left;
            }
            thread::sleep(POLL_INTERVAL.max(start.at.elapsed() / 20));
        }
    }

    /// Waits for the end of work that no answer marks, so that no move is charged with it.
    pub fn settle(&self) {
        self.wait_until(SETTLING_TIME, || !self.is_runnable());
    }

    /// Why the guest has gone. `symptom` is the answer if its process still runs.
    pub fn exit_forfeit(&self, symptom: &str) -> Forfeit {
        self.wait_until(GRACE, || self.exit_status().is_some());
        let mut watchdog = lock(&self.watchdog);
        match (watchdog.exit_status(), watchdog.breach()) {
            (_, Some(breach)) => breach.clone(),
            (Some(status), None) => Reason::Crash.because(format!("ended ({status})")),
            (None, None) => Reason::Crash.because(symptom),
        }
    }

    /// Whether it has ended by a signal that comes from outside, and that we did not send.
    pub fn was_killed(&self) -> bool {
        let mut watchdog = lock(&self.watchdog);
        watchdog.breach().is_none() && watchdog.exit_status().is_some_and(system::is_kill)
    }

    /// The CPU time used since the last call, where the system tells.
    pub fn take_cpu(&mut self) -> Option<Duration> {
        let mut watchdog = lock(&self.watchdog);
        watchdog.inspect();
        let total = watchdog.cpu()?;
        Some(total - std::mem::replace(&mut self.cpu_charged, total))
    }

    /// Logs a line of its output that is no part of the protocol.
    pub fn log_stray(&self, line: &str) {
        let [stdout, _] = &mut *lock(&self.printed.piece);
        self.printed.add(stdout, format!("{line}\n").as_bytes());
    }

    /// What it has printed since the last call.
    pub fn take_printed(&self) -> LogPiece {
        self.printed.read_errors();
        std::mem::take(&mut lock(&self.printed.piece))
    }

    /// Sends a last line and waits a little, so that the guest can end by itself.
    pub fn stop_gracefully(&mut self, quit_command: &str) {
        self.begin_turn();
        self.pipes.write(format!("{quit_command}\n").as_bytes(), Duration::ZERO).ok();
        self.pipes.close_input();
        self.wait_until(GRACE, || self.exit_status().is_some());
    }

    /// Kills the guest and all that it started, and collects its last words.
    pub fn kill(&mut self) {
        lock(&self.watchdog).end();
        self.wait_until(GRACE, || self.drain.is_finished());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        lock(&self.watchdog).end();
    }
}
