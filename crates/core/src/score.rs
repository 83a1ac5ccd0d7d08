//! Scores in fixed point, so that searches repeat exactly on any CPU.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value for the side to move, in hundredths of the game's unit (a disc in Othello), or a
/// forced win or loss with its distance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    /// An even position.
    pub const ZERO: Self = Self(0);
    /// The least difference between two scores.
    pub const STEP: Self = Self(1);
    /// No estimate is higher. Only wins are.
    pub const MAX_ESTIMATE: Self = Self(900_000);
    /// A game that has been won, where winning has no margin.
    pub const WIN: Self = Self(1_000_000);
    /// Above every real score.
    pub const INFINITY: Self = Self(2_000_000);
    /// Between estimates and wins, with room for any margin or bonus.
    const DECISIVE: i32 = Self::WIN.0 - 1000;

    /// A forced win that takes `plies` moves of both sides together.
    pub const fn win_in(plies: u8) -> Self {
        Self(Self::WIN.0 - plies as i32)
    }

    /// Whether this is a forced win.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::DECISIVE
    }

    /// Whether this is a forced loss.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::DECISIVE
    }

    /// Whether this is a forced win or loss.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::DECISIVE
    }

    /// How far off a forced win or loss is.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_decisive().then(|| Self::WIN.0.abs_diff(self.0.abs()))
    }

    /// A win or loss that is `plies` further off. An estimate stays as it is.
    #[inline(always)]
    #[must_use]
    pub const fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// The value of the move that led here, for the side that played it.
    #[must_use]
    pub fn before_the_move(self) -> Self {
        -self.delayed(1)
    }

    /// An estimate with `amount` added. A win or loss stays as it is.
    #[inline(always)]
    #[must_use]
    pub const fn shifted(self, amount: Self) -> Self {
        if self.is_decisive() { self } else { Self(self.0 + amount.0) }
    }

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

    /// The nearest score to a number of units.
    pub fn rounded(units: f64) -> Self {
        Self((units * 100.0).round() as i32)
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

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::Value::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::rounded)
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
        let result = if self.is_win() { "win" } else { "loss" };
        match (self.plies_to_end(), self.whole_units()) {
            (Some(0), _) => f.pad(result),
            (Some(plies), _) => f.pad(&format!("{result} in {plies}")),
            (None, Some(units)) => f.pad(&format!("{units:+}")),
            (None, None) => f.pad(&format!("{:+.2}", self.units())),
        }
    }
}

/// A number as JSON, which has no infinities: those are the strings `+inf` and `-inf`.
pub fn number_json(number: f64) -> serde_json::Value {
    if number.is_infinite() { format!("{number:+}").into() } else { number.into() }
}
