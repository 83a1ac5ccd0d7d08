//! Move ordering far from the end, where a good first move is worth a search of its own.

use arrayvec::ArrayVec;
use tetrarch_core::Score;
use tetrarch_search::Halted;

use super::Worker;
use crate::board::Board;
use crate::kernel::{Kernel, LANES};
use crate::square::{Square, Squares};

/// Moves that look this far below the pivot need no finer ordering among themselves.
const HOPELESS: Score = Score::from_units(12);

/// A move that has been made.
#[derive(Debug, Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub replies: u64,
    pub square: Square,
    /// The lowest goes first.
    cost: i32,
}

pub(super) type Children = ArrayVec<Child, 62>;

impl Child {
    #[inline(always)]
    pub fn new(kernel: impl Kernel, parent: Board, square: Square) -> Self {
        let board = kernel.play(parent, square);
        Self { board, replies: kernel.moves(board), square, cost: 0 }
    }
}

/// Removes the most promising child.
#[inline(always)]
pub(super) fn take_cheapest(children: &mut Children) -> Option<Child> {
    let mut least = i32::MAX;
    for (index, child) in children.iter().enumerate() {
        least = least.min(child.cost << 6 | index as i32);
    }
    children.swap_pop(least as usize % 64)
}

impl<K: Kernel> Worker<'_, K> {
    /// Makes the `moves`, and charges each for the width of its tree.
    #[inline(always)]
    pub(super) fn expand(&self, board: Board, mut moves: u64, children: &mut Children) {
        while moves != 0 {
            let batch = self.kernel.expand(board, moves, 0, &self.tuning.deep_breadth);
            for (lane, square) in Squares(moves).take(LANES).enumerate() {
                let board = board.after(square, batch.flips[lane]);
                let (replies, cost) =
                    (batch.replies[lane], i32::from(batch.keys[lane]) / LANES as i32);
                children.push(Child { board, replies, square, cost });
                moves ^= square.bit();
            }
        }
    }

    /// Charges each child for the discs that it seems to lose.
    #[inline(always)]
    pub(super) fn appraise(
        &mut self,
        children: &mut Children,
        empties: u32,
        pivot: i32,
    ) -> Result<(), Halted> {
        if children.len() < 2 {
            return Ok(());
        }
        let tuning = self.tuning;
        let depth = tuning.ordering_depths[empties as usize];
        let highest = Score::from_units(-pivot) + HOPELESS;
        for child in children {
            let mut value = self.midgame.estimate(&child.board);
            self.searcher.meter.count(1);
            if depth > 0 && value < highest {
                value = self.searcher.value(&child.board, depth, -Score::INFINITY, highest)?;
            }
            child.cost += value.hundredths() * tuning.disc_cost / 100;
        }
        Ok(())
    }
}
