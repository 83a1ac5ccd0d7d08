//! The evaluation: a quantised NNUE-style network whose features are patterns (n-tuples).
//!
//! The feature transformer has a row of 32 weights for each feature. For each of the board's eight
//! symmetries, an accumulator sums the rows of twelve patterns, and those of the numbers of empties
//! and of each side's moves. The eight are pooled by adding their ReLUs. A layer stack with one
//! hidden layer, chosen by the phase, gives the score. Accumulators are computed afresh, not
//! updated incrementally.

mod cache;
mod file;
pub(crate) mod patterns;
mod simd;
pub(crate) mod tensors;

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
pub(crate) use cache::EvalCache;
pub(crate) use file::{BUILT_IN, SharedNetwork};
use patterns::{PATTERN_FEATURES, PATTERN_STARTS, PATTERNS, SYMMETRIES};
use simd::I16x32;
use tetrarch_core::{Bitboard, Score};

use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;

pub(crate) const WIDTH: usize = 32;
/// A layer stack serves the odd or the even counts of empties within a span of six.
pub(crate) const LAYER_STACKS: usize = 22;
pub(crate) const HIDDEN_SHIFT: i32 = 8;
pub(crate) const OUTPUT_SHIFT: i32 = 8;

const MOBILITIES: usize = 24;
const EMPTIES_START: usize = PATTERN_FEATURES;
const MOVES_START: usize = EMPTIES_START + 65;
const REPLIES_START: usize = MOVES_START + MOBILITIES;
pub(crate) const FEATURES: usize = REPLIES_START + MOBILITIES;
/// Any 16-bit index of a pattern is then in bounds, so the compiler checks none. The padding is
/// never touched.
const PADDED_FEATURES: usize = (PATTERN_STARTS[PATTERNS - 1] + (1 << 16)).next_multiple_of(2);

/// An estimate stays just short of a wipe-out, so that a real one is preferred.
const MAX_ESTIMATE: i32 = 6399;

/// What the network sees of a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PatternInputs {
    pub board: OthelloBoard,
    pub moves: Bitboard,
    /// The moves that the opponent would have.
    pub replies: Bitboard,
}

impl PatternInputs {
    #[inline(always)]
    pub fn new(kernel: impl OthelloKernel, board: OthelloBoard) -> Self {
        Self { board, moves: kernel.moves(board), replies: kernel.moves(board.passed()) }
    }

    #[inline(always)]
    pub fn sets(self) -> [Bitboard; 4] {
        [self.board.mover, self.board.opponent, self.moves, self.replies]
    }

    /// The rows that every symmetry's accumulator adds.
    #[inline(always)]
    pub fn context_features(self) -> [usize; 3] {
        [
            EMPTIES_START + self.board.empty_count() as usize,
            MOVES_START + (self.moves.count() as usize).min(MOBILITIES - 1),
            REPLIES_START + (self.replies.count() as usize).min(MOBILITIES - 1),
        ]
    }

    #[inline(always)]
    pub fn layer_stack(self) -> usize {
        let empties = self.board.empty_count() as usize;
        empties / 6 * 2 + empties % 2
    }
}

/// The dense layers for one phase of the game.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct LayerStack {
    /// By pair of inputs, then hidden unit: the layout that multiply-add instructions want.
    pub weights: [[[i16; 2]; WIDTH]; WIDTH / 2],
    pub biases: [i32; WIDTH],
    pub outputs: [i32; WIDTH],
}

impl LayerStack {
    /// The network's output, from the hidden layer's sums without their biases.
    #[inline(always)]
    pub fn output(&self, sums: [i32; WIDTH]) -> i32 {
        let mut total = 0i32;
        for (unit, sum) in sums.into_iter().enumerate() {
            let active = sum.wrapping_add(self.biases[unit]).max(0) >> HIDDEN_SHIFT;
            total = total.wrapping_add(active.wrapping_mul(self.outputs[unit]));
        }
        total >> OUTPUT_SHIFT
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct PatternNetwork {
    pub feature_weights: [[i8; WIDTH]; PADDED_FEATURES],
    pub layer_stacks: [LayerStack; LAYER_STACKS],
}

impl PatternNetwork {
    /// The value of any position for the mover: the final score if the game is over.
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl OthelloKernel, board: OthelloBoard) -> Score {
        let mut inputs = PatternInputs::new(kernel, board);
        let mut sign = 1;
        if inputs.moves.is_empty() {
            if inputs.replies.is_empty() {
                return Score::from_units(board.final_score());
            }
            inputs = PatternInputs {
                board: board.passed(),
                moves: inputs.replies,
                replies: Bitboard::EMPTY,
            };
            sign = -1;
        }
        let output = kernel.forward(self, inputs).clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        Score::from_hundredths(sign * output)
    }

    #[inline(always)]
    pub fn layer_stack(&self, inputs: PatternInputs) -> &LayerStack {
        &self.layer_stacks[inputs.layer_stack()]
    }

    /// The feature transformer: the pooled accumulators.
    #[inline(always)]
    fn transform_features(&self, inputs: PatternInputs) -> [u16; WIDTH] {
        let (zero, indices) = (I16x32::ZERO, patterns::indices(inputs));
        let mut context = zero;
        for row in inputs.context_features() {
            context.add_row(&self.feature_weights[row]);
        }
        let mut pooled = zero;
        // Loading the indices back from memory is quicker than extracting them from a vector.
        let indices = black_box(&indices);
        for symmetry in 0..SYMMETRIES {
            let mut sum = zero;
            for (pattern, by_symmetry) in indices.iter().enumerate() {
                sum.add_row(
                    &self.feature_weights
                        [PATTERN_STARTS[pattern] + usize::from(by_symmetry[symmetry])],
                );
            }
            pooled.add_relu(sum, context);
        }
        pooled.to_array()
    }

    /// The portable forward pass. Sums wrap as vector sums do, so that all kernels agree on any
    /// weights.
    #[inline(always)]
    pub fn forward(&self, inputs: PatternInputs) -> i32 {
        let layer_stack = self.layer_stack(inputs);
        let mut sums = [0i32; WIDTH];
        for (pair, weights) in
            self.transform_features(inputs).as_chunks::<2>().0.iter().zip(&layer_stack.weights)
        {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let first = i32::from(pair[0] as i16) * i32::from(weights[0]);
                *sum = sum.wrapping_add(first + i32::from(pair[1] as i16) * i32::from(weights[1]));
            }
        }
        layer_stack.output(sums)
    }
}
