//! A game as numbers, for programs that learn.

use crate::{Action, Observation};

/// Turns a seat's observation into planes, and gives each action one number for all positions.
/// Trained models depend on both, so neither may ever change.
pub trait Encoding {
    /// The seats of both sides together.
    const SEATS: usize = 2;
    /// The numbers run up to this one, without it.
    const ACTIONS: usize;

    /// The rows, columns and planes.
    fn shape(observation: &dyn Observation) -> [usize; 3];

    /// Writes values from 0 to 1 into zeros of that shape, in which the planes vary fastest.
    fn encode(observation: &dyn Observation, values: &mut [f32]);

    /// The number of a legal action.
    fn number(observation: &dyn Observation, action: Action) -> usize;
}
