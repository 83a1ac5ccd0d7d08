//! Handing out the moves of a node, most promising first.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::MAX_MOVES;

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

/// The same for many moves of which only a priority is known, in a form that vectorises.
pub(crate) struct Queue {
    /// A priority above the move's place in its list.
    keys: [i32; MAX_MOVES],
    length: usize,
}

impl Queue {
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
    pub fn remove(&mut self, place: usize) {
        self.keys[place] = Self::TAKEN;
    }

    /// The place and priority of the best move that is left.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<(usize, i32)> {
        let keys = &self.keys[..self.length.next_multiple_of(Self::BLOCK).min(MAX_MOVES)];
        let best = keys.iter().fold(Self::TAKEN, |best, &key| best.max(key));
        let place = best.rem_euclid(MAX_MOVES as i32) as usize;
        (best != Self::TAKEN).then(|| {
            self.remove(place);
            (place, best.div_euclid(MAX_MOVES as i32))
        })
    }
}

/// How well each move has lately done as a refutation, for each side. It orders moves where
/// evaluating them first would cost as much as searching them.
pub(crate) struct History {
    merits: Vec<[i32; 2]>,
    /// The last refutation at each ply.
    killers: [u16; 256],
}

impl History {
    pub fn new(move_indices: usize) -> Self {
        Self { merits: vec![[0; 2]; move_indices], killers: [0; _] }
    }

    #[inline(always)]
    pub fn killer(&self, ply: u8) -> u16 {
        self.killers[usize::from(ply)]
    }

    #[inline(always)]
    pub fn set_killer(&mut self, ply: u8, index: u16) {
        self.killers[usize::from(ply)] = index;
    }

    #[inline(always)]
    pub fn merit(&self, index: usize, ply: u8) -> Score {
        Score::from_hundredths(self.merits[index][usize::from(ply & 1)])
    }

    /// Blends in how far the move's latest value stood above what was needed.
    #[inline(always)]
    pub fn record(&mut self, index: usize, ply: u8, surplus: Score) {
        let merit = &mut self.merits[index][usize::from(ply & 1)];
        *merit += (surplus.hundredths() - *merit) >> 2;
    }

    /// Moves the merit `pull` thousandths of the way towards 1,024, or if negative, its opposite.
    #[inline(always)]
    pub fn reward(&mut self, index: usize, ply: u8, pull: i32) {
        let merit = &mut self.merits[index][usize::from(ply & 1)];
        *merit += pull - *merit * pull.abs() / 1024;
    }
}
