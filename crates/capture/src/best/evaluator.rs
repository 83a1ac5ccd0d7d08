//! Scoring sketches of one maze.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::features::{INPUTS, Inputs};
use super::network::{Accumulator, Head, Networks, SHARPNESS, standing, verdict};
use super::roster::{Roster, Sketch};
use crate::kernel::Kernel;

/// The instinct's scores mean something only beside each other, so an ending needs a wide berth.
const ENDING_BERTH: f32 = 10.0;

/// The chances of moves with those appeals.
pub(crate) fn chances(appeals: &[f32]) -> ArrayVec<f32, 5> {
    let top = appeals.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let odds: ArrayVec<_, 5> =
        appeals.iter().map(|appeal| libm::expf((appeal - top).max(-30.0))).collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

pub(crate) struct Evaluator {
    pub roster: Roster,
    /// By side. See [`Roster::features`].
    pub weakness: [u8; 2],
    /// Those of the last sketch that was not over.
    pub inputs: Inputs,
    networks: Arc<Networks>,
    /// By head and by mover, since states with the same mover have most features in common.
    accumulators: Box<[[Accumulator; 4]; 2]>,
}

impl Evaluator {
    pub fn new(roster: Roster, networks: Arc<Networks>) -> Self {
        let accumulators = Box::new(Zeroable::zeroed());
        Self { roster, weakness: [0; 2], inputs: [0; INPUTS], networks, accumulators }
    }

    /// The value for the mover's team.
    #[inline(always)]
    pub fn value(&mut self, kernel: impl Kernel, sketch: &Sketch) -> f32 {
        let pieces = &sketch.pieces;
        standing(pieces)
            + if pieces.is_over {
                verdict(pieces)
            } else {
                self.run(kernel, Head::Judgement, sketch)
            }
    }

    /// How much the move that led here appeals to its team: the logarithm of its odds.
    #[inline(always)]
    pub fn appeal(&mut self, kernel: impl Kernel, sketch: &Sketch) -> f32 {
        let pieces = &sketch.pieces;
        let rest = if pieces.is_over {
            ENDING_BERTH * verdict(pieces)
        } else {
            self.run(kernel, Head::Instinct, sketch)
        };
        -SHARPNESS * (standing(pieces) + rest)
    }

    #[inline(never)]
    fn run(&mut self, kernel: impl Kernel, head: Head, sketch: &Sketch) -> f32 {
        kernel.run(
            #[inline(always)]
            || {
                self.roster.features(kernel, sketch, self.weakness, &mut self.inputs);
                let last = &mut self.accumulators[head as usize][sketch.pieces.mover()];
                self.networks.output(kernel, head, last, &self.inputs)
            },
        )
    }
}
