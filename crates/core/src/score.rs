//! Scores in fixed point, so that searches repeat exactly on any CPU.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// A value for the side to move, in hundredths of the game's unit (a disc in Othello).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    /// An even position.
    pub const ZERO: Self = Self(0);
    /// The least difference between two scores.
    pub const STEP: Self = Self(1);
    /// Above every real score, yet within 16 bits.
    pub const INFINITY: Self = Self(32_000);

    /// A whole number of the game's units.
    pub const fn from_units(units: i32) -> Self {
        Self(units * 100)
    }

    /// A number of hundredths of a unit.
    pub const fn from_hundredths(hundredths: i32) -> Self {
        Self(hundredths)
    }

    /// A fractional number of units, rounded towards zero.
    pub fn from_fraction(units: f32) -> Self {
        Self((units * 100.0) as i32)
    }

    /// The score in hundredths of a unit.
    pub const fn hundredths(self) -> i32 {
        self.0
    }

    /// The score in the game's units.
    pub fn units(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// The score in units, if that is a whole number.
    pub fn whole_units(self) -> Option<i32> {
        (self.0 % 100 == 0).then_some(self.0 / 100)
    }
}

impl From<Score> for serde_json::Value {
    /// In units. A whole score is a JSON integer.
    fn from(score: Score) -> Self {
        score.whole_units().map_or_else(|| score.units().into(), Self::from)
    }
}

impl Neg for Score {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add for Score {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Score {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole_units() {
            Some(units) => f.pad(&format!("{units:+}")),
            None => f.pad(&format!("{:+.2}", self.units())),
        }
    }
}
