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
    /// Its likely score for the side to move there, in discs: its parent's, until it is evaluated.
    pub estimate: i32,
    /// The lowest goes first. Until the child is evaluated, this is the least that can be hoped for.
    cost: i32,
    is_evaluated: bool,
}

pub(super) type Children = ArrayVec<Child, 62>;

impl Child {
    #[inline(always)]
    pub fn new(
        kernel: impl OthelloKernel,
        parent: OthelloBoard,
        square: OthelloSquare,
        estimate: i32,
    ) -> Self {
        let board = kernel.play(parent, square);
        let replies = kernel.moves(board);
        Self { board, replies, square, estimate, cost: 0, is_evaluated: false }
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
        estimate: i32,
        children: &mut Children,
    ) {
        while moves.any() {
            let batch =
                self.kernel.make_moves(board, moves, Bitboard::EMPTY, &self.config.deep_ordering);
            for (lane, square) in squares_of(moves).take(LANES).enumerate() {
                let board = board.after(square, batch.flips[lane]);
                let replies = batch.replies[lane];
                let cost = i32::from(batch.keys[lane]) / LANES as i32;
                children.push(Child {
                    board,
                    replies,
                    square,
                    estimate,
                    cost,
                    is_evaluated: false,
                });
                moves ^= square.bit();
            }
        }
    }

    /// Removes the next child to search. It evaluates only those that might be it, since one good
    /// move ends the node.
    #[inline(always)]
    pub(super) fn next_child(
        &mut self,
        children: &mut Children,
        pivot: i32,
    ) -> Result<Option<Child>, Halted> {
        while let Some(mut child) = pick_best(children) {
            let is_hopeless = child.estimate + pivot > self.config.hopeless_margin;
            if child.is_evaluated || children.is_empty() || is_hopeless {
                return Ok(Some(child));
            }
            self.evaluate_child(&mut child, pivot)?;
            children.push(child);
        }
        Ok(None)
    }

    /// Charges a child for the discs that it seems to lose, beside the best that can be hoped for.
    #[inline(always)]
    pub(super) fn evaluate_child(&mut self, child: &mut Child, pivot: i32) -> Result<(), Halted> {
        if child.is_evaluated {
            return Ok(());
        }
        let config = self.config;
        let depth = config.ordering_depths[child.board.empty_count() as usize + 1];
        let hoped = Score::from_units(child.estimate - config.hoped_gain);
        let highest = Score::from_units(-pivot) + HOPELESS;
        let mut value = self.midgame.static_eval(&child.board);
        self.thread.counter.count(1);
        if depth > 0 && value < highest {
            value = self.thread.value(&child.board, depth, -Score::INFINITY, highest)?;
        }
        child.cost += (value - hoped).hundredths() * config.disc_cost / 100;
        child.estimate = (value.hundredths() + 50).div_euclid(100);
        child.is_evaluated = true;
        Ok(())
    }
}
