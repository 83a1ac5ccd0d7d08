//! Weaker versions of the engine, for people to play against.
//!
//! A level has a depth limit, and samples its move from a softmax of the scores. So it often makes
//! a small mistake and seldom a wild one.

use tetrarch_core::{Random, Score};
use tetrarch_search::gumbel_noise;

/// Until this many squares are left, even the top levels vary among nearly equal moves.
const OPENING_EMPTIES: u32 = 50;
const OPENING_TEMPERATURE: f32 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(super) struct OthelloLevel {
    pub max_depth: u8,
    /// From this many empties on, it plays perfectly.
    pub solving_empties: u32,
    /// A move that loses this many discs more is `e` times less likely.
    temperature: f32,
}

const fn level(max_depth: u8, solving_empties: u32, temperature: f32) -> OthelloLevel {
    OthelloLevel { max_depth, solving_empties, temperature }
}

pub(super) const LEVELS: [OthelloLevel; 10] = [
    level(1, 0, 18.0),
    level(1, 2, 8.0),
    level(1, 4, 4.2),
    level(2, 6, 3.0),
    level(2, 8, 1.5),
    level(3, 10, 0.8),
    level(5, 12, 0.5),
    level(7, 14, 0.2),
    level(11, 18, 0.0),
    level(u8::MAX, 64, 0.0),
];

impl OthelloLevel {
    /// A bonus for one move.
    pub fn bonus(self, empties: u32, random: &mut Random) -> Score {
        let least = if empties > OPENING_EMPTIES { OPENING_TEMPERATURE } else { 0.0 };
        gumbel_noise(self.temperature.max(least), random)
    }
}
