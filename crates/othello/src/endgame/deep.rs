//! Far from the end: the shared table, selective pruning, and moves that threads can share.

use tetrarch_core::Score;
use tetrarch_search::Halted;

use super::bounds::{Bounds, Confidence};
use super::ordering::{Child, Children, take_cheapest};
use super::{NO_SCORE, Worker, last_few};
use crate::board::Board;
use crate::kernel::Kernel;
use crate::square::Square;

/// Near the end of a node limit, the search stays in this layer, which can stop, down to here.
const INTERRUPTIBLE_EMPTIES: u32 = 6;

impl<K: Kernel> Worker<'_, K> {
    /// Searches the position after a move, for the side that made it.
    #[inline(always)]
    pub(super) fn try_child(&mut self, child: &Child, pivot: i32) -> Result<i32, Halted> {
        Ok(-self.search(child.board, child.replies, -pivot)?)
    }

    /// Searches any board whose `moves` are known.
    #[inline(always)]
    pub(super) fn search(&mut self, board: Board, moves: u64, pivot: i32) -> Result<i32, Halted> {
        let nearly_spent = self.searcher.meter.is_nearly_spent();
        let least = if nearly_spent { INTERRUPTIBLE_EMPTIES } else { self.tuning.deep_empties };
        if board.empty_count() < least {
            return Ok(self.shallow(board, moves, pivot, last_few::odd_quadrants(board.empty())));
        }
        self.kernel.run(
            #[inline(always)]
            || self.deep(board, moves, pivot),
        )
    }

    #[inline(always)]
    fn deep(&mut self, board: Board, moves: u64, pivot: i32) -> Result<i32, Halted> {
        let (table, key) = (self.table, Bounds::key(board));
        table.prefetch(key);
        self.searcher.meter.count(1);
        self.searcher.meter.poll()?;
        self.check_still_wanted()?;
        if let Some(ceiling) = self.stability_cut(board, pivot) {
            return Ok(ceiling);
        }
        if moves == 0 {
            return match self.kernel.moves(board.passed()) {
                0 => Ok(board.final_score()),
                replies => Ok(-self.search(board.passed(), replies, -pivot)?),
            };
        }
        let known = Bounds::load(table, key);
        if let Some(bound) = known.and_then(|known| known.settle(pivot, self.confidence)) {
            return Ok(bound);
        }
        if let Some(bound) = self.probcut(board, pivot)? {
            return Ok(bound);
        }
        let best = self.best_move(board, moves, pivot, known.map(|known| known.best))?;
        let empties = board.empty_count();
        let prunes = empties > self.tuning.probcut_empties;
        let confidence = if prunes { self.confidence } else { Confidence::EXACT };
        Bounds::learn(known, pivot, best, confidence).store(table, key, empties);
        Ok(best.0)
    }

    /// In a selective pass, the bound that a shallow search makes likely enough.
    #[inline(always)]
    fn probcut(&mut self, board: Board, pivot: i32) -> Result<Option<i32>, Halted> {
        let empties = board.empty_count();
        let deviations = self.confidence.margin();
        let Some(deviations) = deviations.filter(|_| empties >= self.tuning.probcut_empties) else {
            return Ok(None);
        };
        let centre = Score::from_units(pivot);
        let estimate = self.midgame.estimate(&board);
        let (depth, error) = self.tuning.probes[empties as usize];
        let margin = Score::from_fraction(deviations * error);
        let high = estimate > centre;
        let needed = if high { centre + margin } else { centre - margin };
        let value = match depth {
            0 => estimate,
            _ => self.searcher.value(&board, depth, needed, needed + Score::STEP)?,
        };
        Ok(((value > needed) == high).then_some(if high { pivot + 1 } else { pivot - 1 }))
    }

    /// Searches the moves, which are not none, starting with `hint` if that is one of them.
    #[inline(always)]
    pub(super) fn best_move(
        &mut self,
        board: Board,
        mut moves: u64,
        pivot: i32,
        hint: Option<Square>,
    ) -> Result<(i32, Square), Halted> {
        let (empties, tuning) = (board.empty_count(), self.tuning);
        let mut best = (NO_SCORE, Square::first_of(moves));
        let hint = hint.filter(|hint| moves & hint.bit() != 0);
        let mut children = Children::new();
        if let Some(square) = hint {
            best = (self.try_child(&Child::new(self.kernel, board, square), pivot)?, square);
            moves ^= square.bit();
            if best.0 > pivot {
                return Ok(best);
            }
        }
        self.expand(board, moves, &mut children);
        if empties >= tuning.lookahead_empties {
            self.settle_from_table(&mut children, pivot, &mut best);
            if best.0 > pivot {
                return Ok(best);
            }
        }
        self.appraise(&mut children, empties, pivot)?;

        let mut eldest_failed = hint.is_some();
        while best.0 < pivot {
            if eldest_failed
                && children.len() > 1
                && empties >= tuning.split_empties
                && self.seat.is_some()
            {
                return self.split(&children, empties, pivot, best);
            }
            let Some(child) = take_cheapest(&mut children) else { break };
            let score = self.try_child(&child, pivot)?;
            if score > best.0 {
                best = (score, child.square);
            }
            eldest_failed = true;
        }
        Ok(best)
    }

    /// Enhanced transposition cut-offs: takes out the children whose answer is in the table.
    #[inline(always)]
    fn settle_from_table(&self, children: &mut Children, pivot: i32, best: &mut (i32, Square)) {
        let table = self.table;
        for child in children.iter() {
            table.prefetch(Bounds::key(child.board));
        }
        for index in (0..children.len()).rev() {
            let known = Bounds::load(table, Bounds::key(children[index].board));
            if let Some(bound) = known.and_then(|known| known.settle(-pivot, self.confidence)) {
                let square = children.swap_remove(index).square;
                if -bound > best.0 {
                    *best = (-bound, square);
                }
            }
        }
    }
}
