//! GTP's time controls, as limits.

use std::time::Duration;

use tetrarch_core::{Clock, Limit};

/// A period of overtime that runs out loses at once, so this much of a move's share is not used.
const OVERTIME_RESERVE: Duration = Duration::from_millis(50);

/// One side's main time, and the overtime in which it must make a number of moves.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct GtpClock {
    /// A whole period of overtime, and its moves.
    overtime: Option<(Duration, u32)>,
    /// The time left and the moves to make in it, which are none in the main time.
    left: Option<(Duration, u32)>,
}

impl GtpClock {
    /// The clock that `time_settings` sets. Overtime without moves means that there is no limit.
    pub fn new(main: Duration, period: Duration, moves: u32) -> Self {
        let overtime = (!period.is_zero() && moves > 0).then_some((period, moves));
        let is_limited = overtime.is_some() || (period.is_zero() && !main.is_zero());
        Self { overtime, left: is_limited.then_some((main, 0)) }
    }

    /// Takes what `time_left` says.
    pub fn set_left(&mut self, time: Duration, moves: u32) {
        self.left = Some((time, moves));
    }

    fn current(&self) -> Option<(Duration, u32)> {
        match self.left? {
            (Duration::ZERO, 0) => self.overtime.or(self.left),
            left => Some(left),
        }
    }

    pub fn limit(&self) -> Option<Limit> {
        let share =
            |(time, moves): (Duration, u32)| (time / moves).saturating_sub(OVERTIME_RESERVE);
        Some(match self.current()? {
            (remaining, 0) => match self.overtime.map(share) {
                Some(each) if remaining < 20 * each => Limit::Time(each),
                _ => Limit::Clock(Clock { remaining, increment: Duration::ZERO }),
            },
            period => Limit::Time(share(period)),
        })
    }

    /// Keeps the time for a host that never sends `time_left`.
    pub fn charge(&mut self, spent: Duration) {
        self.left = self.current().map(|(time, moves)| match moves {
            1 => (Duration::ZERO, 0),
            _ => (time.saturating_sub(spent), moves.saturating_sub(1)),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn main_time_runs_down_into_overtime_which_is_renewed() {
        let mut clock = GtpClock::new(seconds(600), seconds(4), 2);
        assert_eq!(clock.limit(), "600s".parse().ok().map(Limit::Clock));
        for (spent, share) in [(600, 2), (3, 1), (1, 2)] {
            clock.charge(seconds(spent));
            assert_eq!(clock.limit(), Some(Limit::Time(seconds(share) - OVERTIME_RESERVE)));
        }
    }

    #[test]
    fn overtime_without_moves_is_no_limit() {
        assert_eq!(GtpClock::new(seconds(0), seconds(1), 0).limit(), None);
        assert_eq!(GtpClock::new(seconds(0), seconds(0), 0).limit(), None);
    }
}
