//! Move ordering: handing out the moves of a node by selection sort, most promising first.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::MAX_MOVES;

#[derive(Debug, Clone, Copy)]
pub(crate) struct ScoredMove<M> {
    pub mv: M,
    /// The static evaluation of the position after the move, if that is known.
    pub static_eval: Option<Score>,
    /// The highest goes first.
    pub priority: Score,
}

impl<M> ScoredMove<M> {
    /// A move of which nothing is known.
    #[inline(always)]
    pub fn new(mv: M, priority: Score) -> Self {
        Self { mv, static_eval: None, priority }
    }
}

/// Moves that are sorted only as far as they are taken, since most nodes end after one or two.
pub(crate) struct MovePicker<M>(ArrayVec<ScoredMove<M>, MAX_MOVES>);

impl<M: Copy> MovePicker<M> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, scored_move: ScoredMove<M>) {
        self.0.push(scored_move);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<ScoredMove<M>> {
        // With the index in the low bits, finding the maximum needs no branch.
        let mut best = i32::MIN;
        for (index, scored_move) in self.0.iter().enumerate() {
            best = best.max(scored_move.priority.hundredths() * MAX_MOVES as i32 + index as i32);
        }
        self.0.swap_pop(best as usize % MAX_MOVES)
    }
}

/// The same for many moves of which only a priority is known, in a form that vectorises.
pub(crate) struct IndexPicker {
    /// A priority above the move's index in its list.
    keys: [i32; MAX_MOVES],
    length: usize,
}

impl IndexPicker {
    /// Keys are scanned in blocks of this many, and one is nearly always enough.
    const BLOCK: usize = 64;
    const TAKEN: i32 = i32::MIN;

    #[inline(always)]
    pub fn new() -> Self {
        Self { keys: [Self::TAKEN; MAX_MOVES], length: 0 }
    }

    /// Adds the next move of the list.
    #[inline(always)]
    pub fn push(&mut self, priority: i32) {
        self.keys[self.length % MAX_MOVES] = priority * MAX_MOVES as i32 + self.length as i32;
        self.length += 1;
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.keys[index] = Self::TAKEN;
    }

    /// The index and priority of the best move that is left.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<(usize, i32)> {
        let keys = &self.keys[..self.length.next_multiple_of(Self::BLOCK).min(MAX_MOVES)];
        let best = keys.iter().fold(Self::TAKEN, |best, &key| best.max(key));
        let index = best.rem_euclid(MAX_MOVES as i32) as usize;
        if best == Self::TAKEN {
            return None;
        }
        self.remove(index);
        Some((index, best.div_euclid(MAX_MOVES as i32)))
    }
}
