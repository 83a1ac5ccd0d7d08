//! Move ordering far from the end, where a good first move is worth a search of its own.

use arrayvec::ArrayVec;
use tetrarch_core::{Bitboard, Score};
use tetrarch_search::Halted;

use super::EndgameThread;
use crate::board::OthelloBoard;
use crate::kernel::{LANES, OthelloKernel};
use crate::square::{OthelloSquare, squares_of};

/// Moves that look this far below the pivot need no finer ordering among themselves.
const HOPELESS: Score = Score::from_units(12);

/// A move that has been made.
#[derive(Debug, Clone, Copy)]
pub(super) struct Child {
    pub board: OthelloBoard,
    pub replies: Bitboard,
    pub square: OthelloSquare,
    /// The lowest goes first.
    cost: i32,
}

pub(super) type Children = ArrayVec<Child, 62>;

impl Child {
    #[inline(always)]
    pub fn new(kernel: impl OthelloKernel, parent: OthelloBoard, square: OthelloSquare) -> Self {
        let board = kernel.play(parent, square);
        Self { board, replies: kernel.moves(board), square, cost: 0 }
    }
}

/// Removes the most promising child.
#[inline(always)]
pub(super) fn pick_best(children: &mut Children) -> Option<Child> {
    let mut least = i32::MAX;
    for (index, child) in children.iter().enumerate() {
        least = least.min(child.cost << 6 | index as i32);
    }
    children.swap_pop(least as usize % 64)
}

impl<K: OthelloKernel> EndgameThread<'_, K> {
    /// Makes the `moves`, and charges each for the opponent's mobility.
    #[inline(always)]
    pub(super) fn make_children(
        &self,
        board: OthelloBoard,
        mut moves: Bitboard,
        children: &mut Children,
    ) {
        while moves.any() {
            let batch =
                self.kernel.make_moves(board, moves, Bitboard::EMPTY, &self.config.deep_ordering);
            for (lane, square) in squares_of(moves).take(LANES).enumerate() {
                let board = board.after(square, batch.flips[lane]);
                let replies = batch.replies[lane];
                let cost = i32::from(batch.keys[lane]) / LANES as i32;
                children.push(Child { board, replies, square, cost });
                moves ^= square.bit();
            }
        }
    }

    /// Charges each child for the discs that it seems to lose.
    #[inline(always)]
    pub(super) fn score_children(
        &mut self,
        children: &mut Children,
        empties: u32,
        pivot: i32,
    ) -> Result<(), Halted> {
        if children.len() < 2 {
            return Ok(());
        }
        let config = self.config;
        let depth = config.ordering_depths[empties as usize];
        let highest = Score::from_units(-pivot) + HOPELESS;
        for child in children {
            let mut value = self.midgame.static_eval(&child.board);
            self.thread.counter.count(1);
            if depth > 0 && value < highest {
                value = self.thread.value(&child.board, depth, -Score::INFINITY, highest)?;
            }
            child.cost += value.hundredths() * config.disc_cost / 100;
        }
        Ok(())
    }
}
