//! Far from the end: the shared TT, ProbCut, and moves that threads can share.

use tetrarch_core::{Bitboard, Score};
use tetrarch_search::Halted;

use super::ordering::{Child, Children};
use super::parameters::ProbCutModel;
use super::selectivity::SelectivityLevel;
use super::tt_entry::EndgameEntry;
use super::{BestMove, EndgameThread, NO_SCORE, last_few};
use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::square::OthelloSquare;

/// Near the end of a node limit, the search stays in this layer, which can stop, down to here.
const INTERRUPTIBLE_EMPTIES: u32 = 6;

impl<K: OthelloKernel> EndgameThread<'_, K> {
    /// Searches the position after a move, for the side that made it.
    #[inline(always)]
    pub(super) fn try_child(&mut self, child: &Child, pivot: i32) -> Result<i32, Halted> {
        Ok(-self.search(child.board, child.replies, -pivot, child.estimate)?)
    }

    /// Searches any board whose `moves` are known. `estimate` is its likely score.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        board: OthelloBoard,
        moves: Bitboard,
        pivot: i32,
        estimate: i32,
    ) -> Result<i32, Halted> {
        let nearly_spent = self.thread.counter.is_nearly_spent();
        let least = if nearly_spent { INTERRUPTIBLE_EMPTIES } else { self.config.deep_empties };
        if board.empty_count() < least {
            return Ok(self.shallow(board, moves, pivot, last_few::odd_quadrants(board.empty())));
        }
        self.kernel.run(
            #[inline(always)]
            || self.deep(board, moves, pivot, estimate),
        )
    }

    #[inline(always)]
    fn deep(
        &mut self,
        board: OthelloBoard,
        moves: Bitboard,
        pivot: i32,
        estimate: i32,
    ) -> Result<i32, Halted> {
        let tt = self.tt;
        let key = EndgameEntry::key(board);
        tt.prefetch(key);
        self.thread.counter.count(1);
        self.thread.counter.poll()?;
        self.check_aborted()?;
        if let Some(upper_bound) = self.stability_cutoff(board, pivot) {
            return Ok(upper_bound);
        }
        if moves.is_empty() {
            let replies = self.kernel.moves(board.passed());
            if replies.is_empty() {
                return Ok(board.final_score());
            }
            return Ok(-self.search(board.passed(), replies, -pivot, -estimate)?);
        }
        let entry = EndgameEntry::load(tt, key);
        if let Some(bound) = entry.and_then(|entry| entry.cutoff(pivot, self.selectivity)) {
            return Ok(bound);
        }
        if let Some(bound) = self.probcut(board, pivot)? {
            return Ok(bound);
        }
        let best =
            self.best_move(board, moves, pivot, estimate, entry.map(|entry| entry.best_move))?;
        let empties = board.empty_count();
        let prunes = empties > self.config.probcut_empties;
        let selectivity = if prunes { self.selectivity } else { SelectivityLevel::EXACT };
        EndgameEntry::updated(entry, pivot, best, selectivity).store(tt, key, empties);
        Ok(best.score)
    }

    /// ProbCut: in a selective pass, the bound that a shallow search makes likely enough.
    #[inline(always)]
    fn probcut(&mut self, board: OthelloBoard, pivot: i32) -> Result<Option<i32>, Halted> {
        let empties = board.empty_count();
        let deviations = self.selectivity.margin();
        let Some(deviations) = deviations.filter(|_| empties >= self.config.probcut_empties) else {
            return Ok(None);
        };
        let ProbCutModel { depth, error } = self.config.probcuts[empties as usize];
        let expects_fail_high = self.midgame.static_eval(&board) > Score::from_units(pivot);
        let side = if expects_fail_high { 1 } else { -1 };
        let margin = side as f32 * deviations * error.sigma - error.mean;
        let threshold = Score::from_units(pivot) + Score::from_fraction(margin);
        let value = self.thread.value(&board, depth, threshold, threshold + Score::STEP)?;
        Ok(((value > threshold) == expects_fail_high).then_some(pivot + side))
    }

    /// Searches the moves, which are not none, starting with `tt_move` if that is one of them.
    #[inline(always)]
    pub(super) fn best_move(
        &mut self,
        board: OthelloBoard,
        mut moves: Bitboard,
        pivot: i32,
        estimate: i32,
        tt_move: Option<OthelloSquare>,
    ) -> Result<BestMove, Halted> {
        let empties = board.empty_count();
        let config = self.config;
        let mut best = BestMove { score: NO_SCORE, square: OthelloSquare::first_of(moves) };
        let tt_move = tt_move.filter(|tt_move| moves.intersects(tt_move.bit()));
        let mut children = Children::new();
        if let Some(square) = tt_move {
            let score =
                self.try_child(&Child::new(self.kernel, board, square, -estimate), pivot)?;
            best = BestMove { score, square };
            moves ^= square.bit();
            if best.score > pivot {
                return Ok(best);
            }
        }
        self.make_children(board, moves, -estimate, &mut children);
        if empties >= config.lookahead_empties {
            self.enhanced_transposition_cutoff(&mut children, pivot, &mut best);
            if best.score > pivot {
                return Ok(best);
            }
        }

        let mut eldest_brother_searched = tt_move.is_some();
        while best.score < pivot {
            if eldest_brother_searched
                && children.len() > 1
                && empties >= config.split_empties
                && self.handle.is_some()
            {
                for child in &mut children {
                    self.evaluate_child(child, pivot)?;
                }
                return self.split(&children, empties, pivot, best);
            }
            let Some(child) = self.next_child(&mut children, pivot)? else { break };
            let score = self.try_child(&child, pivot)?;
            if score > best.score {
                best = BestMove { score, square: child.square };
            }
            eldest_brother_searched = true;
        }
        Ok(best)
    }

    /// Enhanced transposition cutoffs (ETC): takes out the children whose answer is in the TT.
    #[inline(always)]
    fn enhanced_transposition_cutoff(
        &self,
        children: &mut Children,
        pivot: i32,
        best: &mut BestMove,
    ) {
        let tt = self.tt;
        for child in children.iter() {
            tt.prefetch(EndgameEntry::key(child.board));
        }
        for index in (0..children.len()).rev() {
            let entry = EndgameEntry::load(tt, EndgameEntry::key(children[index].board));
            if let Some(bound) = entry.and_then(|entry| entry.cutoff(-pivot, self.selectivity)) {
                let square = children.swap_remove(index).square;
                if -bound > best.score {
                    *best = BestMove { score: -bound, square };
                }
            }
        }
    }
}
