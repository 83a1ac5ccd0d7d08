//! The two clocks of a game against a person.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tetrarch_core::{Error, Result, Side};

const MAX_SECONDS: u64 = 3 * 3600;

#[derive(Debug, Clone, Copy)]
pub(super) struct Clocks {
    remaining: [Duration; 2],
    increment: Duration,
    running: Option<(Side, Instant)>,
}

impl Clocks {
    pub fn new([seconds, increment]: [u64; 2]) -> Result<Self> {
        if !(1..=MAX_SECONDS).contains(&seconds) || increment > MAX_SECONDS {
            return Err(Error::input("a clock runs from a second to three hours"));
        }
        let remaining = [Duration::from_secs(seconds); 2];
        Ok(Self { remaining, increment: Duration::from_secs(increment), running: None })
    }

    pub fn left(&self, side: Side) -> Duration {
        let spent = self.running.filter(|it| it.0 == side).map(|it| it.1.elapsed());
        self.remaining[side.index()].saturating_sub(spent.unwrap_or_default())
    }

    /// Lets that side's clock run, or neither.
    pub fn run(&mut self, side: Option<Side>) {
        self.remaining = Side::BOTH.map(|side| self.left(side));
        self.running = side.map(|side| (side, Instant::now()));
    }

    /// Ends a side's move. Time that has run out is not given back.
    pub fn press(&mut self, side: Side) {
        self.run(None);
        let left = &mut self.remaining[side.index()];
        *left += if left.is_zero() { Duration::ZERO } else { self.increment };
    }

    pub fn to_json(self) -> Value {
        json!({
            "left": Side::BOTH.map(|side| self.left(side).as_secs_f64()),
            "running": self.running.map(|(side, _)| side.index()),
        })
    }
}
