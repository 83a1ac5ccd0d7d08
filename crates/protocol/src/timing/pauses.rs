//! The time for which this whole process has stood still: after Ctrl-Z, or on a frozen machine.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_millis(10);
/// A longer gap between two heartbeats is a pause.
const SHORTEST_PAUSE: Duration = Duration::from_millis(60);
/// A player that watches the clock has lost its move's thinking to such a pause.
const LONG_PAUSE: Duration = Duration::from_secs(1);

static SHARED: Mutex<Option<Arc<PauseMeter>>> = Mutex::new(None);

struct Heartbeat {
    last: Instant,
    paused: Duration,
}

pub(crate) struct PauseMeter {
    heartbeat: Mutex<Heartbeat>,
    long_pauses: AtomicU64,
}

impl PauseMeter {
    /// The process's one meter. Its thread ends when nobody holds it.
    pub fn shared() -> Arc<Self> {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let meter = shared.get_or_insert_with(|| {
            let heartbeat = Heartbeat { last: Instant::now(), paused: Duration::ZERO };
            thread::spawn(beat_while_needed);
            Arc::new(Self { heartbeat: Mutex::new(heartbeat), long_pauses: AtomicU64::new(0) })
        });
        Arc::clone(meter)
    }

    /// All pauses so far. A call is a heartbeat too, so a pause is seen by whoever wakes first.
    pub fn paused(&self) -> Duration {
        let mut heartbeat = self.heartbeat.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let gap = now - heartbeat.last;
        heartbeat.last = now;
        if gap >= SHORTEST_PAUSE {
            heartbeat.paused += gap;
        }
        if gap >= LONG_PAUSE {
            self.long_pauses.fetch_add(1, Ordering::Relaxed);
        }
        heartbeat.paused
    }

    /// How many of them were long.
    pub fn long_pauses(&self) -> u64 {
        self.long_pauses.load(Ordering::Relaxed)
    }
}

fn beat_while_needed() {
    loop {
        thread::sleep(HEARTBEAT);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.take_if(|meter| Arc::strong_count(meter) == 1);
        let Some(meter) = &*shared else { return };
        meter.paused();
    }
}
