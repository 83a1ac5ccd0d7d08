//! A running guest, and the threads that watch it whoever is to move.

use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tetrarch_core::{Forfeit, Reason};

use super::streams::{Lines, Tail};
use super::system::{self, Family, Pipes, Usage};

const KEPT_ERROR_BYTES: usize = 16 << 10;
const KEPT_CHATTER_BYTES: usize = 4 << 10;
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How long a guest that is ending gets to do so by itself.
const GRACE: Duration = Duration::from_millis(300);

/// The most that a guest's processes may have together.
#[derive(Clone, Copy)]
pub(super) struct Allowed {
    pub megabytes: u64,
    pub threads: u64,
}

/// What the watching threads share with the one that plays.
struct Watch {
    family: Mutex<Family>,
    errors: Mutex<Tail>,
    /// Set if the guest was killed for its memory or its threads.
    excess: OnceLock<Forfeit>,
    /// The most CPU time that the guest was seen to have used.
    cpu: Mutex<Option<Duration>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    fn measure(&self) -> Option<Usage> {
        let mut family = lock(&self.family);
        let usage = system::usage(family.id()).filter(|_| family.exit_status().is_none())?;
        let mut cpu = lock(&self.cpu);
        *cpu = cpu.max(Some(usage.cpu));
        Some(usage)
    }

    fn police(&self, Allowed { megabytes, threads }: Allowed, dismissal: &mpsc::Receiver<()>) {
        while dismissal.recv_timeout(MEMORY_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout)
            && let Some(usage) = self.measure()
        {
            let held = usage.resident_bytes >> 20;
            let detail = if held > megabytes {
                format!("held {held} MB of memory, and --memory allows {megabytes}")
            } else if usage.threads > threads {
                "ran more processes and threads than the sandbox allows".to_owned()
            } else {
                continue;
            };
            self.excess.get_or_init(|| Reason::Memory.because(detail));
            lock(&self.family).end();
        }
    }
}

pub(super) struct Process {
    pub pipes: Pipes,
    pub lines: Lines,
    pub chatter: Tail,
    watch: Arc<Watch>,
    drain: JoinHandle<()>,
    /// Dropping it ends the thread that watches memory.
    _dismissal: mpsc::Sender<()>,
    cpu_charged: Duration,
}

/// Waits until `is_done`, but no longer than `patience`.
fn wait_until(patience: Duration, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < patience {
        thread::sleep(Duration::from_micros(500));
    }
}

impl Process {
    pub fn spawn(command: &mut Command, allowed: Allowed) -> io::Result<Self> {
        let (family, pipes, mut errors) = Family::spawn(command)?;
        let watch = Arc::new(Watch {
            family: Mutex::new(family),
            errors: Mutex::new(Tail::new(KEPT_ERROR_BYTES)),
            excess: OnceLock::new(),
            cpu: Mutex::new(None),
        });
        let (dismissal, dismissed) = mpsc::channel();
        let (warden, listener) = (Arc::clone(&watch), Arc::clone(&watch));
        let drain = move || {
            let mut chunk = vec![0; 1 << 16];
            while let Ok(length @ 1..) = errors.read(&mut chunk) {
                lock(&listener.errors).push(&chunk[..length]);
            }
        };
        thread::Builder::new().spawn(move || warden.police(allowed, &dismissed))?;
        Ok(Self {
            pipes,
            lines: Lines::default(),
            chatter: Tail::new(KEPT_CHATTER_BYTES),
            watch,
            drain: thread::Builder::new().spawn(drain)?,
            _dismissal: dismissal,
            cpu_charged: Duration::ZERO,
        })
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        lock(&self.watch.family).exit_status()
    }

    pub fn set_suspended(&self, suspended: bool) {
        lock(&self.watch.family).set_suspended(suspended);
    }

    /// Why the guest has gone. `symptom` is the answer if its process still runs.
    pub fn post_mortem(&self, symptom: &str) -> Forfeit {
        wait_until(GRACE, || self.exit_status().is_some());
        match (self.watch.excess.get(), self.exit_status()) {
            (Some(excess), _) => excess.clone(),
            (None, Some(status)) => Reason::Crash.because(format!("ended ({status})")),
            (None, None) => Reason::Crash.because(symptom),
        }
    }

    /// The CPU time used since the last call, where the system tells.
    pub fn take_cpu(&mut self) -> Option<Duration> {
        self.watch.measure();
        let total = (*lock(&self.watch.cpu))?;
        Some(total - std::mem::replace(&mut self.cpu_charged, total))
    }

    /// Its standard error and its chatter since the last call.
    pub fn take_logs(&mut self) -> (String, String) {
        wait_until(GRACE / 10, || !self.pipes.has_unread_errors());
        (lock(&self.watch.errors).take(), self.chatter.take())
    }

    /// Sends a last line and waits a little, so that the guest can end by itself.
    pub fn dismiss(&mut self, farewell: &str) {
        self.set_suspended(false);
        self.pipes.write(format!("{farewell}\n").as_bytes(), Duration::ZERO).ok();
        self.pipes.close_input();
        wait_until(GRACE, || self.exit_status().is_some());
    }

    /// Kills the guest and all that it started, and collects its last words.
    pub fn kill(&mut self) {
        lock(&self.watch.family).end();
        wait_until(GRACE, || self.drain.is_finished());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        lock(&self.watch.family).end();
    }
}
