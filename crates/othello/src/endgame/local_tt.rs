//! One thread's small transposition table, for exact results near the end, where a cache miss in
//! the shared one would cost more than it saves.

use std::hint::select_unpredictable;

use tetrarch_core::cpu::prefetch;

use crate::board::OthelloBoard;

/// Small enough to stay in the core's own cache.
const SLOT_BITS: u32 = 13;

/// The last bound found for a board.
#[derive(Debug, Clone, Copy)]
struct LocalTtEntry {
    board: OthelloBoard,
    lower: i32,
    upper: i32,
}

pub(super) struct LocalTt(Box<[LocalTtEntry; 1 << SLOT_BITS]>);

impl LocalTt {
    pub fn new() -> Self {
        let entries = vec![
            LocalTtEntry { board: OthelloBoard::default(), lower: -64, upper: 64 };
            1 << SLOT_BITS
        ];
        Self(entries.try_into().expect("the length is right"))
    }

    /// Where `board` belongs. Its entry starts to load.
    #[inline(always)]
    pub fn slot(&self, board: OthelloBoard) -> usize {
        let mixed = board.mover.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ board.opponent.0.wrapping_mul(0xd1b5_4a32_d192_ed03);
        let slot = (mixed >> (64 - SLOT_BITS)) as usize;
        prefetch(&self.0[slot]);
        slot
    }

    /// TT cutoff: the bound that answers a search at `pivot`, if there is one.
    #[inline(always)]
    pub fn cutoff(&self, slot: usize, board: OthelloBoard, pivot: i32) -> Option<i32> {
        let LocalTtEntry { board: stored, lower, upper } = self.0[slot];
        let bound = select_unpredictable(lower > pivot, lower, upper);
        (stored == board && (lower > pivot) | (upper < pivot)).then_some(bound)
    }

    #[inline(always)]
    pub fn put(&mut self, slot: usize, board: OthelloBoard, pivot: i32, bound: i32) {
        let (lower, upper) = select_unpredictable(bound > pivot, (bound, 64), (-64, bound));
        self.0[slot] = LocalTtEntry { board, lower, upper };
    }
}
