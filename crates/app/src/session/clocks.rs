//! The two clocks of a game against a person.

use std::time::{Duration, Instant};

use tetrarch_core::{BySide, Side};

/// A Fischer clock for each side, on wall time.
#[derive(Debug, Clone, Copy)]
pub struct Clocks {
    remaining: BySide<Duration>,
    increment: Duration,
    running: Option<(Side, Instant)>,
}

impl Clocks {
    /// Each side has `time` for the game, and gains `increment` with each move.
    pub fn new(time: Duration, increment: Duration) -> Self {
        Self { remaining: BySide([time; 2]), increment, running: None }
    }

    /// What a side has left now.
    pub fn left(&self, side: Side) -> Duration {
        match self.running {
            Some((running, since)) if running == side => {
                self.remaining[side].saturating_sub(since.elapsed())
            }
            _ => self.remaining[side],
        }
    }

    /// Whose clock runs.
    pub fn running(&self) -> Option<Side> {
        self.running.map(|(side, _)| side)
    }

    /// The same clocks, stopped at these times.
    pub(super) fn set_to(self, remaining: BySide<Duration>) -> Self {
        Self { remaining, running: None, ..self }
    }

    /// Lets that side's clock run, or neither.
    pub(super) fn run(&mut self, side: Option<Side>) {
        self.remaining = BySide::from_fn(|side| self.left(side));
        self.running = side.map(|side| (side, Instant::now()));
    }

    /// Ends a side's move. Time that has run out is not given back.
    pub(super) fn press(&mut self, side: Side) {
        self.run(None);
        if !self.remaining[side].is_zero() {
            self.remaining[side] += self.increment;
        }
    }
}
