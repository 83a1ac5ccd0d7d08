//! One side's game clock.

use std::time::Duration;

use tetrarch_core::Limit;

/// One side's limit during a game.
#[derive(Debug, Clone, Copy)]
pub struct GameClock {
    /// What the player is told.
    pub limit: Limit,
    /// Time taken from the margin. It is owed, so that the margin is not there for every move.
    overdraft: Duration,
}

impl GameClock {
    /// As a game begins.
    pub fn new(limit: Limit) -> Self {
        Self { limit, overdraft: Duration::ZERO }
    }

    /// Takes a move's time off the clock, if there is one. The error is the time that was lacking,
    /// if that is more than `margin`.
    #[inline]
    pub fn charge(&mut self, spent: Duration, margin: Duration) -> Result<(), Duration> {
        let Limit::Clock(clock) = &mut self.limit else { return Ok(()) };
        let owed = spent + self.overdraft;
        if owed > clock.remaining + margin {
            return Err(owed - clock.remaining);
        }
        let credit = clock.remaining + clock.increment;
        clock.remaining = credit.saturating_sub(owed);
        self.overdraft = owed.saturating_sub(credit);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn account(clock: &str) -> GameClock {
        GameClock::new(Limit::Clock(clock.parse().unwrap()))
    }

    #[test]
    fn the_increment_comes_only_after_the_move() {
        let mut clock = account("1s+2s");
        assert_eq!(clock.charge(millis(400), Duration::ZERO), Ok(()));
        assert_eq!(clock.limit, account("2.6s+2s").limit);
        assert_eq!(clock.charge(millis(3000), Duration::ZERO), Err(millis(400)));
    }

    #[test]
    fn the_margin_is_given_once_and_not_for_each_move() {
        let mut clock = account("1s+10ms");
        assert_eq!(clock.charge(millis(1060), millis(100)), Ok(()));
        assert_eq!(clock.charge(millis(50), millis(100)), Ok(()));
        assert_eq!(clock.charge(millis(20), millis(100)), Err(millis(110)));
    }
}
