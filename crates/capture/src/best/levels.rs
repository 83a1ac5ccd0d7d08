//! Weaker versions of the team, for people and their bots to play against.
//!
//! Most levels sample the policy network at a temperature, with no search.

#[derive(Debug, Clone, Copy)]
pub(super) struct CaptureLevel {
    /// Of simulations. With none, the policy's move is played.
    pub max_rounds: u32,
    /// The scale of Gumbel noise that is added to the policy's logits.
    pub temperature: f32,
}

const fn level(max_rounds: u32, temperature: f32) -> CaptureLevel {
    CaptureLevel { max_rounds, temperature }
}

pub(crate) const TOP_LEVEL: u8 = 10;

pub(super) const LEVELS: [CaptureLevel; TOP_LEVEL as usize] = [
    level(0, 21.5),
    level(0, 15.2),
    level(0, 11.5),
    level(0, 8.6),
    level(0, 6.05),
    level(0, 4.25),
    level(0, 2.7),
    level(0, 0.0),
    level(1, 3.0),
    level(u32::MAX, 0.0),
];
