//! Weaker versions of the engine, for people to play against.
//!
//! A level has a depth limit, and samples its move from a softmax of the scores.

/// For this many plies, even the top levels vary among nearly equal moves.
const OPENING_PLIES: u16 = 6;
const OPENING_TEMPERATURE: f32 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(super) struct LoaLevel {
    pub max_depth: u8,
    /// A move that loses this much more is `e` times less likely.
    temperature: f32,
}

const fn level(max_depth: u8, temperature: f32) -> LoaLevel {
    LoaLevel { max_depth, temperature }
}

pub(super) const LEVELS: [LoaLevel; 10] = [
    level(1, 1.5),
    level(1, 0.8),
    level(1, 0.45),
    level(2, 0.48),
    level(2, 0.25),
    level(3, 0.14),
    level(4, 0.06),
    level(6, 0.03),
    level(9, 0.0),
    level(u8::MAX, 0.0),
];

impl LoaLevel {
    pub fn temperature(self, plies: u16) -> f32 {
        self.temperature.max(if plies < OPENING_PLIES { OPENING_TEMPERATURE } else { 0.0 })
    }
}
