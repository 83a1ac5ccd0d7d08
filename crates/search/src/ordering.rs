//! Handing out the moves of a node, most promising first.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::tree::MAX_MOVES;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate<M> {
    pub step: M,
    /// The static value of the position after the move, if that is known.
    pub estimate: Option<Score>,
    /// The highest goes first.
    pub priority: Score,
}

impl<M> Candidate<M> {
    /// A move of which nothing is known.
    #[inline(always)]
    pub fn new(step: M, priority: Score) -> Self {
        Self { step, estimate: None, priority }
    }
}

/// Moves that are sorted only as far as they are taken, since most nodes end after one or two.
pub(crate) struct Candidates<M>(ArrayVec<Candidate<M>, MAX_MOVES>);

impl<M: Copy> Candidates<M> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate<M>) {
        self.0.push(candidate);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Candidate<M>> {
        // With the index in the low bits, finding the maximum needs no branch.
        let mut best = i32::MIN;
        for (index, candidate) in self.0.iter().enumerate() {
            best = best.max(candidate.priority.hundredths() * MAX_MOVES as i32 + index as i32);
        }
        self.0.swap_pop(best as usize % MAX_MOVES)
    }
}

/// How well each move has lately done as a refutation, for each side. It orders the moves of the
/// last ply, where evaluating them first would cost as much as searching them.
pub(crate) struct History(Vec<[i32; 2]>);

impl History {
    pub fn new(move_indices: usize) -> Self {
        Self(vec![[0; 2]; move_indices])
    }

    #[inline(always)]
    pub fn merit(&self, index: usize, ply: u8) -> Score {
        Score::from_hundredths(self.0[index][usize::from(ply & 1)])
    }

    /// Blends in how far the move's latest value stood above what was needed.
    #[inline(always)]
    pub fn record(&mut self, index: usize, ply: u8, surplus: Score) {
        let merit = &mut self.0[index][usize::from(ply & 1)];
        *merit += (surplus.hundredths() - *merit) >> 2;
    }
}
