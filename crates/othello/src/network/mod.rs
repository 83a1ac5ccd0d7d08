//! The learned evaluation: a small integer network on top of pattern tables.
//!
//! Each input looks up a row of 32 numbers. For each of the eight views, the rows are summed and
//! rectified: those of twelve patterns, and of the numbers of empties and of each side's moves. The
//! eight results are added, and a head of one hidden layer, chosen by the phase, gives the score.

mod cache;
mod file;
pub(crate) mod patterns;
mod words;

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
pub(crate) use cache::Cache;
pub(crate) use file::{BUILT_IN, SharedNetwork};
use patterns::{PATTERN_ROWS, PATTERN_STARTS, PATTERNS, VIEWS};
use tetrarch_core::Score;
pub(crate) use words::{PlainWords, Words};

use crate::board::Board;
use crate::kernel::Kernel;

pub(crate) const WIDTH: usize = 32;
/// A head serves the odd or the even counts of empties within a span of six.
pub(crate) const HEADS: usize = 22;
pub(crate) const HIDDEN_SHIFT: i32 = 8;
pub(crate) const OUTPUT_SHIFT: i32 = 8;

const MOBILITIES: usize = 24;
const EMPTIES_START: usize = PATTERN_ROWS;
const MOVES_START: usize = EMPTIES_START + 65;
const REPLIES_START: usize = MOVES_START + MOBILITIES;
pub(crate) const ROWS: usize = REPLIES_START + MOBILITIES;
/// Any 16-bit index of a pattern is then in bounds, so the compiler checks none. The padding is
/// never touched.
const PADDED_ROWS: usize = (PATTERN_STARTS[PATTERNS - 1] + (1 << 16)).next_multiple_of(2);

/// An estimate stays just short of a wipe-out, so that a real one is preferred.
const MAX_ESTIMATE: i32 = 6399;

/// What the network sees of a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Inputs {
    pub board: Board,
    pub moves: u64,
    /// The moves that the opponent would have.
    pub replies: u64,
}

impl Inputs {
    #[inline(always)]
    pub fn new(kernel: impl Kernel, board: Board) -> Self {
        Self { board, moves: kernel.moves(board), replies: kernel.moves(board.passed()) }
    }

    #[inline(always)]
    pub fn sets(self) -> [u64; 4] {
        [self.board.mover, self.board.opponent, self.moves, self.replies]
    }

    /// The rows that every view adds.
    #[inline(always)]
    pub fn context_rows(self) -> [usize; 3] {
        [
            EMPTIES_START + self.board.empty_count() as usize,
            MOVES_START + (self.moves.count_ones() as usize).min(MOBILITIES - 1),
            REPLIES_START + (self.replies.count_ones() as usize).min(MOBILITIES - 1),
        ]
    }

    #[inline(always)]
    pub fn head(self) -> usize {
        let empties = self.board.empty_count() as usize;
        empties / 6 * 2 + empties % 2
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    /// By pair of inputs, then hidden unit: the layout that multiply-add instructions want.
    pub weights: [[[i16; 2]; WIDTH]; WIDTH / 2],
    pub biases: [i32; WIDTH],
    pub outputs: [i32; WIDTH],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    pub rows: [[i8; WIDTH]; PADDED_ROWS],
    pub heads: [Head; HEADS],
}

impl Network {
    /// The value of any position for the mover: the final score if the game is over.
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl Kernel, board: Board) -> Score {
        let mut inputs = Inputs::new(kernel, board);
        let mut sign = 1;
        if inputs.moves == 0 {
            if inputs.replies == 0 {
                return Score::from_units(board.final_score());
            }
            (inputs, sign) =
                (Inputs { board: board.passed(), moves: inputs.replies, replies: 0 }, -1);
        }
        let estimate = kernel.forward(self, inputs).clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        Score::from_hundredths(sign * estimate)
    }

    #[inline(always)]
    pub fn head(&self, inputs: Inputs) -> &Head {
        &self.heads[inputs.head()]
    }

    /// The first layer, summed in whatever `zero` is.
    #[inline(always)]
    pub fn pool<W: Words>(&self, zero: W, inputs: Inputs) -> [u16; WIDTH] {
        let indices = zero.indices(inputs);
        let mut context = zero;
        for row in inputs.context_rows() {
            context.add_row(&self.rows[row]);
        }
        let mut pooled = zero;
        // Loading the indices back from memory is quicker than extracting them from a vector.
        let indices = black_box(&indices);
        for view in 0..VIEWS {
            let mut sum = zero;
            for (pattern, by_view) in indices.iter().enumerate() {
                sum.add_row(&self.rows[PATTERN_STARTS[pattern] + usize::from(by_view[view])]);
            }
            pooled.add_rectified(sum, context);
        }
        pooled.to_array()
    }

    /// The portable forward pass. Sums wrap as vector sums do, so that all kernels agree on any
    /// weights.
    #[inline(always)]
    pub fn forward(&self, inputs: Inputs) -> i32 {
        let head = self.head(inputs);
        let mut sums = head.biases;
        for (pair, weights) in
            self.pool(PlainWords::ZERO, inputs).as_chunks::<2>().0.iter().zip(&head.weights)
        {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let first = i32::from(pair[0] as i16) * i32::from(weights[0]);
                *sum = sum.wrapping_add(first + i32::from(pair[1] as i16) * i32::from(weights[1]));
            }
        }
        let mut total = 0i32;
        for (sum, weight) in sums.into_iter().zip(head.outputs) {
            total = total.wrapping_add((sum.max(0) >> HIDDEN_SHIFT).wrapping_mul(weight));
        }
        total >> OUTPUT_SHIFT
    }
}
