//! How a game ended by its rules.

use crate::{Score, Side};

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// The final score for the first side.
    pub score: Score,
}

impl Outcome {
    /// A draw.
    pub const DRAW: Self = Self { winner: None, score: Score::ZERO };

    /// A win, in a game where winning has no margin.
    pub fn won_by(side: Side) -> Self {
        Self {
            winner: Some(side),
            score: if side == Side::First { Score::WIN } else { -Score::WIN },
        }
    }

    /// The final score for `side`.
    pub fn score_for(self, side: Side) -> Score {
        if side == Side::First { self.score } else { -self.score }
    }
}
