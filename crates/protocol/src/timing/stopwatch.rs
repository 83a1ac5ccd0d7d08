//! Timing the players that think on the job's own thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::{PauseMeter, SchedulerTimes};

/// Reading the CPU clock is a system call, and costs more than several random moves. A shorter lap
/// than this cannot have waited for anything, so its wall time is its CPU time.
const SHORT_LAP: Duration = Duration::from_micros(20);
/// A lap that was off its core for less than this is not worth asking why.
const SHORT_WAIT: Duration = Duration::from_micros(500);

/// The time from one [`Stopwatch::lap`] to the next.
#[derive(Debug, Clone, Copy)]
pub struct Lap {
    /// Its wall time, less that in which this thread could not run.
    pub charged: Duration,
    /// That of this thread.
    pub cpu: Duration,
}

/// Times the moves on one thread.
pub struct Stopwatch {
    pauses: Arc<PauseMeter>,
    last_lap: Instant,
    last_reading: ThreadTime,
    /// The lap at which the CPU clock was last read.
    read_at: Instant,
    /// The time in which this thread could not run, when that was last read.
    hindered: Duration,
}

fn hindered(pauses: &PauseMeter) -> Duration {
    pauses.paused() + SchedulerTimes::own_waiting()
}

impl Stopwatch {
    /// Begins the first lap, for the calling thread.
    pub fn start() -> Self {
        let pauses = PauseMeter::shared();
        let hindered = hindered(&pauses);
        let now = Instant::now();
        Self { pauses, last_lap: now, last_reading: ThreadTime::now(), read_at: now, hindered }
    }

    /// How often this process has stood still for long enough to spoil a timed move.
    pub fn long_pauses(&self) -> u64 {
        self.pauses.long_pauses()
    }

    /// Ends a lap, and begins the next.
    #[inline]
    pub fn lap(&mut self) -> Lap {
        let now = Instant::now();
        let started = std::mem::replace(&mut self.last_lap, now);
        let wall = now - started;
        if wall < SHORT_LAP {
            return Lap { charged: wall, cpu: wall };
        }
        let reading = ThreadTime::now();
        let cpu = reading.duration_since(self.last_reading).saturating_sub(started - self.read_at);
        let cpu = cpu.min(wall);
        self.last_reading = reading;
        self.read_at = now;
        if wall - cpu < SHORT_WAIT {
            return Lap { charged: wall, cpu };
        }
        let before = std::mem::replace(&mut self.hindered, hindered(&self.pauses));
        let excused = self.hindered.saturating_sub(before);
        Lap { charged: wall.saturating_sub(excused).max(cpu), cpu }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleeping_is_charged_but_takes_no_cpu_time() {
        let mut stopwatch = Stopwatch::start();
        std::thread::sleep(Duration::from_millis(400));
        let lap = stopwatch.lap();
        assert!(lap.cpu < lap.charged / 2, "{lap:?}");
    }
}
