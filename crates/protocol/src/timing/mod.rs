//! Measuring moves, and charging them to clocks.
//!
//! A player is charged wall time, less the time in which it could not run: while it waited for a
//! core, or while this process was stopped.

mod game_clock;
mod pauses;
mod scheduler;
mod stopwatch;

use std::time::{Duration, Instant};

pub use game_clock::GameClock;
pub(crate) use pauses::PauseMeter;
pub(crate) use scheduler::SchedulerTimes;
pub use stopwatch::{Lap, Stopwatch};

/// All the clocks that bear on a player, at one moment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClockReading {
    pub at: Instant,
    pub paused: Duration,
    pub scheduled: SchedulerTimes,
}

impl ClockReading {
    /// The time to charge since `start`. It is never less than the CPU time, so a player whose
    /// threads wait for each other gains nothing.
    pub fn charge_since(&self, start: &Self) -> Duration {
        let paused = self.paused - start.paused;
        let wall = (self.at - start.at).saturating_sub(paused);
        let SchedulerTimes { running, waiting } = self.scheduled.since(start.scheduled);
        wall.saturating_sub(waiting).max(running.min(wall))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_in_which_a_player_could_not_run_is_free() {
        let millis = Duration::from_millis;
        let start = ClockReading {
            at: Instant::now(),
            paused: Duration::ZERO,
            scheduled: SchedulerTimes::default(),
        };
        for (what, paused, running, waiting, charged) in [
            ("thinking", 0, 1000, 0, 1000),
            ("sleeping", 0, 0, 0, 1000),
            ("on a busy machine", 0, 200, 700, 300),
            ("with eight threads on two cores", 0, 2000, 6000, 1000),
            ("while we were stopped", 900, 1000, 0, 100),
        ] {
            let end = ClockReading {
                at: start.at + millis(1000),
                paused: millis(paused),
                scheduled: SchedulerTimes { running: millis(running), waiting: millis(waiting) },
            };
            assert_eq!(end.charge_since(&start), millis(charged), "{what}");
        }
    }
}
