//! From yes-or-no searches to a score and a line: selective passes, then the exact one.

use tetrarch_core::{Certainty, Choice, Request, Score};
use tetrarch_search::{Budget, Halted, Search};

use super::bounds::{Bounds, Confidence};
use super::team::Team;
use super::{Tuning, Worker};
use crate::board::Board;
use crate::kernel::Kernel;
use crate::midgame::Midgame;
use crate::square::{Move, Square};

/// Smaller problems are over before a thread could start.
const TEAM_EMPTIES: u32 = 17;

/// What is to be proven.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Score,
    /// Every win counts as one by two discs.
    Outcome,
}

/// Improves `choice`, the midgame search's answer, pass by pass while the budget lasts.
pub(crate) fn solve<K: Kernel>(
    search: Search<Midgame<K>>,
    tuning: &Tuning,
    goal: Goal,
    board: Board,
    choice: &mut Choice<Move>,
    request: &Request<Move>,
) {
    let Search { budget, threads, .. } = search;
    if threads == 1 || board.empty_count() < TEAM_EMPTIES {
        Worker::new(search, tuning).run_passes(goal, board, budget, choice, request).ok();
        return;
    }
    let team = &Team::new(threads);
    let member = |thread| Worker { seat: Some(team.seat(thread)), ..Worker::new(search, tuning) };
    std::thread::scope(|scope| {
        for thread in 1..threads {
            // If the system has no more threads to give, the solve only gets slower.
            std::thread::Builder::new().spawn_scoped(scope, move || member(thread).help(team)).ok();
        }
        member(0).run_passes(goal, board, budget, choice, request).ok();
        team.dismiss();
    });
}

/// A score, and a move that attains it unless the mover has none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Verdict {
    pub score: i32,
    pub square: Option<Square>,
}

impl Verdict {
    /// A first guess: the even score nearest to `estimate`.
    pub fn near(estimate: Score, square: Option<Square>) -> Self {
        Self { score: ((estimate.hundredths() + 100).div_euclid(200) * 2).clamp(-64, 64), square }
    }
}

impl<K: Kernel> Worker<'_, K> {
    fn run_passes(
        &mut self,
        goal: Goal,
        board: Board,
        budget: &Budget,
        choice: &mut Choice<Move>,
        request: &Request<Move>,
    ) -> Result<(), Halted> {
        let (empties, tuning) = (board.empty_count(), self.tuning);
        let excluded = request.excluded.iter().filter_map(|step| step.square());
        self.excluded = excluded.fold(0, |squares, square| squares | square.bit());
        let mut verdict = Verdict::near(choice.score, choice.best_move().and_then(Move::square));
        for pass in Confidence::passes().filter(|&pass| tuning.runs_pass(pass, empties, budget)) {
            if !budget.allows_iteration() {
                break;
            }
            self.confidence = pass;
            let finished = self.converge(goal, board, &mut verdict);
            let first = verdict.square.map_or(Move::Pass, Move::Place);
            // A move that has just beaten the favourite counts even if the pass was cut short.
            if finished.is_ok() || choice.best_move() != Some(first) {
                choice.line = vec![first];
                choice.score = Score::from_units(verdict.score);
            }
            finished?;
            choice.depth = empties as u8;
            choice.certainty = pass.certainty();
            if goal == Goal::Outcome && verdict.score != 0 {
                choice.certainty = choice.certainty.min(Certainty::Proved);
            }
            if goal == Goal::Score {
                self.extend_line(board, verdict.score, &mut choice.line);
            }
            choice.nodes = self.searcher.meter.total();
            request.on_progress.inspect(|hear| hear(choice));
        }
        Ok(())
    }

    /// MTD(f): moves the pivot from the guess in `verdict` until it has been on both sides of
    /// the score.
    pub fn converge(
        &mut self,
        goal: Goal,
        board: Board,
        verdict: &mut Verdict,
    ) -> Result<(), Halted> {
        let moves = self.kernel.moves(board) & !self.excluded;
        let (mut lower, mut upper) = if goal == Goal::Score { (-64, 64) } else { (-2, 2) };
        let mut guess = verdict.score.clamp(lower, upper);
        verdict.square = verdict.square.or((moves != 0).then_some(Square::first_of(moves)));
        while lower < upper {
            let pivot = if guess == lower { guess + 1 } else { guess - 1 };
            let (score, square) = if moves == 0 {
                (self.search(board, moves, pivot)?, None)
            } else {
                let (score, square) = self.best_root_move(board, moves, pivot, verdict.square)?;
                (score, Some(square))
            };
            // Selective searches can contradict each other.
            guess = score.clamp(lower, upper);
            if score > pivot {
                lower = guess;
                *verdict = Verdict { score: guess, square };
            } else {
                upper = guess;
            }
        }
        verdict.score = lower;
        Ok(())
    }

    /// Continues a line of one move with moves that keep the `score`. Their proofs are mostly in
    /// the table still.
    fn extend_line(&mut self, mut board: Board, mut score: i32, line: &mut Vec<Move>) {
        while let Some(&step) = line.last() {
            board = self.kernel.make(board, step);
            score = -score;
            let moves = self.kernel.moves(board);
            if moves == 0 && self.kernel.moves(board.passed()) == 0 {
                return;
            } else if moves == 0 {
                line.push(Move::Pass);
                continue;
            }
            let hint = Bounds::load(self.table, Bounds::key(board)).map(|known| known.best);
            match self.best_root_move(board, moves, score - 1, hint) {
                Ok((bound, square)) if bound >= score => line.push(Move::Place(square)),
                _ => return,
            }
        }
    }

    fn best_root_move(
        &mut self,
        board: Board,
        moves: u64,
        pivot: i32,
        hint: Option<Square>,
    ) -> Result<(i32, Square), Halted> {
        self.searcher.meter.count(1);
        self.searcher.meter.poll()?;
        self.kernel.run(
            #[inline(always)]
            || self.best_move(board, moves, pivot, hint),
        )
    }
}
