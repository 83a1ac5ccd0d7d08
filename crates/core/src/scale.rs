//! What a game's scores mean to a player.

use serde::{Deserialize, Serialize};

use crate::{Certainty, Score};

/// The unit of a game's scores, and how much of it matters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The name of their unit, in the plural.
    pub unit: &'static str,
    /// The loss of a move that is called a mistake. Half as much is an advantage.
    pub mistake: f64,
    /// No lead counts for more than this, not even a forced win.
    pub greatest: f64,
}

impl Scale {
    /// For scores that are the logarithm of the odds of winning.
    pub const LOG_ODDS: Self = Self { unit: "log-odds", mistake: 1.0, greatest: 6.0 };

    /// A score in units, within the greatest.
    pub fn measure(self, score: Score) -> f64 {
        score.units().clamp(-self.greatest, self.greatest)
    }

    /// How a side with this score stands.
    pub fn advantage(self, score: Score, certainty: Certainty) -> Advantage {
        let least = if certainty.settles_outcome() { 0.0 } else { self.mistake / 2.0 };
        match score.units() {
            lead if lead > least => Advantage::Ahead,
            lead if lead < -least => Advantage::Behind,
            _ => Advantage::Level,
        }
    }
}

/// How a side stands. Where the outcome is certain, that is a loss, a draw or a win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Advantage {
    /// Clearly worse.
    Behind,
    /// Neither.
    Level,
    /// Clearly better.
    Ahead,
}
