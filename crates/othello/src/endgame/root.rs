//! From null-window searches to a score and a principal variation:  selective passes, then the
//! exact one.

use tetrarch_core::{Bitboard, Certainty, Choice, Request, Score};
use tetrarch_search::{Halted, IterativeDeepening, SearchBudget};

use super::selectivity::SelectivityLevel;
use super::tt_entry::EndgameEntry;
use super::ybwc::SplitPool;
use super::{BestMove, EndgameConfig, EndgameThread};
use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::midgame::MidgameTree;
use crate::square::{OthelloMove, OthelloSquare};

/// Smaller problems are over before a thread could start.
const PARALLEL_EMPTIES: u32 = 17;

/// What is to be proven.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SolveMode {
    Exact,
    /// Win, loss or draw (WLD). Every win counts as one by two discs.
    WinLossDraw,
}

/// Improves `choice`, the midgame search's answer, pass by pass while the budget lasts.
pub(crate) fn solve<K: OthelloKernel>(
    search: IterativeDeepening<MidgameTree<K>>,
    config: &EndgameConfig,
    mode: SolveMode,
    board: OthelloBoard,
    choice: &mut Choice<OthelloMove>,
    request: &Request<OthelloMove>,
) {
    let IterativeDeepening { budget, threads, .. } = search;
    if threads == 1 || board.empty_count() < PARALLEL_EMPTIES {
        EndgameThread::new(search, config).run_passes(mode, board, budget, choice, request).ok();
        return;
    }
    let pool = &SplitPool::new(threads);
    let make_thread = |thread| EndgameThread {
        handle: Some(pool.handle(thread)),
        ..EndgameThread::new(search, config)
    };
    std::thread::scope(|scope| {
        for thread in 1..threads {
            // If the system has no more threads to give, the solve only gets slower.
            std::thread::Builder::new()
                .spawn_scoped(scope, move || make_thread(thread).help(pool))
                .ok();
        }
        make_thread(0).run_passes(mode, board, budget, choice, request).ok();
        pool.stop();
    });
}

/// A score, and a move that attains it unless the mover has none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RootResult {
    pub score: i32,
    pub square: Option<OthelloSquare>,
}

impl RootResult {
    /// A first guess: the even score nearest to `estimate`.
    pub fn near(estimate: Score, square: Option<OthelloSquare>) -> Self {
        Self { score: ((estimate.hundredths() + 100).div_euclid(200) * 2).clamp(-64, 64), square }
    }
}

impl<K: OthelloKernel> EndgameThread<'_, K> {
    fn run_passes(
        &mut self,
        mode: SolveMode,
        board: OthelloBoard,
        budget: &SearchBudget,
        choice: &mut Choice<OthelloMove>,
        request: &Request<OthelloMove>,
    ) -> Result<(), Halted> {
        let empties = board.empty_count();
        let config = self.config;
        let excluded = request.excluded.iter().filter_map(|mv| mv.square());
        self.excluded = excluded.map(OthelloSquare::index).collect();
        let mut result =
            RootResult::near(choice.score, choice.best_move().and_then(OthelloMove::square));
        for pass in
            SelectivityLevel::passes().filter(|&pass| config.runs_pass(pass, empties, budget))
        {
            if !budget.allows_iteration() {
                break;
            }
            self.selectivity = pass;
            let finished = self.mtdf(mode, board, &mut result);
            let first = result.square.map_or(OthelloMove::Pass, OthelloMove::Place);
            // A move that has just beaten the best one counts even if the pass was cut short.
            if finished.is_ok() || choice.best_move() != Some(first) {
                choice.line = vec![first];
                choice.score = Score::from_units(result.score);
            }
            finished?;
            choice.depth = empties as u8;
            choice.certainty = pass.certainty();
            if mode == SolveMode::WinLossDraw && result.score != 0 {
                choice.certainty = choice.certainty.min(Certainty::Proved);
            }
            if mode == SolveMode::Exact {
                self.extend_pv(board, result.score, &mut choice.line);
            }
            choice.nodes = self.thread.counter.total();
            if let Some(listener) = request.on_progress {
                listener(choice);
            }
        }
        Ok(())
    }

    /// MTD(f): moves the pivot from the guess in `result` until it has been on both sides of
    /// the score.
    pub fn mtdf(
        &mut self,
        mode: SolveMode,
        board: OthelloBoard,
        result: &mut RootResult,
    ) -> Result<(), Halted> {
        let moves = self.kernel.moves(board) & !self.excluded;
        let (mut lower, mut upper) = if mode == SolveMode::Exact { (-64, 64) } else { (-2, 2) };
        let mut guess = result.score.clamp(lower, upper);
        result.square = result.square.or(moves.any().then_some(OthelloSquare::first_of(moves)));
        while lower < upper {
            let pivot = if guess == lower { guess + 1 } else { guess - 1 };
            let (score, square) = if moves.is_empty() {
                (self.search(board, moves, pivot, pivot)?, None)
            } else {
                let best = self.best_root_move(board, moves, pivot, result.square)?;
                (best.score, Some(best.square))
            };
            // Selective searches can contradict each other.
            guess = score.clamp(lower, upper);
            if score > pivot {
                lower = guess;
                *result = RootResult { score: guess, square };
            } else {
                upper = guess;
            }
        }
        result.score = lower;
        Ok(())
    }

    /// Continues a line of one move with moves that keep the `score`. Their proofs are mostly in
    /// the TT still.
    fn extend_pv(&mut self, mut board: OthelloBoard, mut score: i32, line: &mut Vec<OthelloMove>) {
        while let Some(&mv) = line.last() {
            board = self.kernel.make(board, mv);
            score = -score;
            let moves = self.kernel.moves(board);
            if moves.is_empty() && self.kernel.moves(board.passed()).is_empty() {
                return;
            } else if moves.is_empty() {
                line.push(OthelloMove::Pass);
                continue;
            }
            let tt_move =
                EndgameEntry::load(self.tt, EndgameEntry::key(board)).map(|entry| entry.best_move);
            match self.best_root_move(board, moves, score - 1, tt_move) {
                Ok(best) if best.score >= score => line.push(OthelloMove::Place(best.square)),
                _ => return,
            }
        }
    }

    fn best_root_move(
        &mut self,
        board: OthelloBoard,
        moves: Bitboard,
        pivot: i32,
        tt_move: Option<OthelloSquare>,
    ) -> Result<BestMove, Halted> {
        self.thread.counter.count(1);
        self.thread.counter.poll()?;
        self.kernel.run(
            #[inline(always)]
            || self.best_move(board, moves, pivot, pivot, tt_move),
        )
    }
}
