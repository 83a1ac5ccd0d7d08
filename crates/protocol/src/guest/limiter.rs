//! Deciding when a guest takes CPU time that belongs to other players.
//!
//! A guest may use its job's cores on its turn, and next to nothing otherwise. Most never pass
//! either limit, and are left alone.

use std::time::{Duration, Instant};

/// In cores: enough for a collector or a timer between turns.
const OFF_TURN_RATE: f64 = 0.25;
/// Over its cores, for the coarseness of the counters.
const ON_TURN_SLACK: f64 = 1.2;
/// The excess after which a guest is restrained.
const TOLERANCE: Duration = Duration::from_millis(25);
/// The excess that a restrained guest can gather only by undoing its restraint.
const EVASION: Duration = Duration::from_secs(1);

/// A guest's CPU time so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct CpuTime {
    /// That of the threads that were seen at work, which is known at once.
    pub seen: Duration,
    /// With those that came and went between two looks, which is known late.
    pub total: Duration,
}

/// One limit on a guest's use of CPU time, as a leaky bucket.
#[derive(Debug, Default)]
struct CpuBudget {
    excess: Duration,
    is_enforced: bool,
}

impl CpuBudget {
    fn spend(&mut self, used: CpuTime, allowed: Duration) {
        // What is known late may be from another phase, and is no ground for a forfeit.
        let used = if self.is_enforced { used.seen } else { used.total };
        self.excess = (self.excess + used).saturating_sub(allowed);
        if !self.is_enforced && self.excess > TOLERANCE {
            *self = Self { excess: Duration::ZERO, is_enforced: true };
        }
    }
}

#[derive(Debug)]
pub(super) struct CpuLimiter {
    cores: usize,
    observed_at: Instant,
    observed: CpuTime,
    on_turn: CpuBudget,
    off_turn: CpuBudget,
}

impl CpuLimiter {
    pub fn new(cores: usize, now: Instant) -> Self {
        Self {
            cores,
            observed_at: now,
            observed: CpuTime::default(),
            on_turn: CpuBudget::default(),
            off_turn: CpuBudget::default(),
        }
    }

    /// Takes in the time since the last call, all of which was on its turn or off it.
    pub fn observe(&mut self, now: Instant, cpu: CpuTime, is_on_turn: bool) {
        let wall = now.saturating_duration_since(self.observed_at);
        let used = CpuTime {
            seen: cpu.seen.saturating_sub(self.observed.seen),
            total: cpu.total.saturating_sub(self.observed.total),
        };
        self.observed_at = now;
        self.observed = cpu;
        if is_on_turn {
            self.on_turn.spend(used, wall.mul_f64(self.cores as f64 * ON_TURN_SLACK));
        } else {
            self.off_turn.spend(used, wall.mul_f64(OFF_TURN_RATE));
        }
    }

    /// Whether it must be kept on its job's cores.
    pub fn confines(&self) -> bool {
        self.on_turn.is_enforced
    }

    /// Whether it must be stopped between its turns.
    pub fn suspends(&self) -> bool {
        self.off_turn.is_enforced
    }

    /// Whether it goes on in spite of that.
    pub fn is_evaded(&self) -> bool {
        self.on_turn.excess.max(self.off_turn.excess) > EVASION
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A guest with one core, after turns and waits of 50 ms in which it keeps so many cores busy.
    fn after(turns: u32, on_turn: f64, off_turn: f64) -> CpuLimiter {
        let step = Duration::from_millis(50);
        let mut now = Instant::now();
        let mut cpu = Duration::ZERO;
        let mut limiter = CpuLimiter::new(1, now);
        for _ in 0..turns {
            for (cores, is_on_turn) in [(on_turn, true), (off_turn, false)] {
                now += step;
                cpu += step.mul_f64(cores);
                limiter.observe(now, CpuTime { seen: cpu, total: cpu }, is_on_turn);
            }
        }
        limiter
    }

    #[test]
    fn each_excess_gets_its_own_restraint_and_only_a_lasting_one_is_evasion() {
        let verdict = |it: CpuLimiter| [it.confines(), it.suspends(), it.is_evaded()];
        assert_eq!(verdict(after(1000, 1.1, 0.1)), [false, false, false]);
        assert_eq!(verdict(after(1, 2.0, 0.0)), [true, false, false]);
        assert_eq!(verdict(after(1, 1.0, 1.0)), [false, true, false]);
        assert_eq!(verdict(after(100, 2.0, 0.0)), [true, false, true]);
        assert_eq!(verdict(after(100, 1.0, 1.0)), [false, true, true]);
    }
}
