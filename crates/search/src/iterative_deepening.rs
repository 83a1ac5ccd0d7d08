//! Iterative deepening at the root, with aspiration windows and helper threads.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::RngExt;
use tetrarch_core::{Certainty, Choice, Listener, Random, Score};

use crate::abdada::AbdadaTable;
use crate::move_picker::ScoredMove;
use crate::thread::SearchStyle;
use crate::tt_entry::TtEntry;
use crate::window::Window;
use crate::{
    GameTree, Halted, MoveList, NodeCounter, SearchBudget, SearchThread, TranspositionTable,
};

/// Shallower searches end before a thread could start.
const HELPER_DEPTH: u8 = 7;
const ASPIRATION_DEPTH: u8 = 4;

/// A move that the search may choose.
#[derive(Debug, Clone, Copy)]
pub struct RootMove<M> {
    /// The move.
    pub mv: M,
    /// Added to its score when moves are compared. Random bonuses make a player vary or err.
    pub bonus: Score,
}

impl<M> RootMove<M> {
    /// A move with no bonus.
    pub fn new(mv: M) -> Self {
        Self { mv, bonus: Score::ZERO }
    }
}

/// A [`bonus`](RootMove::bonus) that makes a move *e* times less likely for each `temperature`
/// units that it seems to lose. Taking the best after adding Gumbel noise samples the softmax.
pub fn gumbel_noise(temperature: f32, random: &mut Random) -> Score {
    let uniform: f64 = random.random_range(1e-3..1.0 - 1e-3);
    Score::from_fraction(temperature * -libm::log(-libm::log(uniform)) as f32)
}

/// Iterative deepening with aspiration windows. Threads share the TT, and divide the work by
/// ABDADA.
#[derive(Clone, Copy)]
pub struct IterativeDeepening<'a, T> {
    /// The game.
    pub tree: T,
    /// The transposition table.
    pub tt: &'a TranspositionTable,
    /// When to stop.
    pub budget: &'a SearchBudget,
    /// How many threads to use, this one included.
    pub threads: usize,
}

impl<T: GameTree> IterativeDeepening<'_, T> {
    /// Searches deeper and deeper, until `max_depth` or the end of the budget.
    ///
    /// The first ply is always searched in full, so there is a move if `moves` holds one. Among
    /// equal moves the earliest wins. `on_progress` hears the result of each iteration.
    pub fn deepen(
        self,
        node: &T::Node,
        moves: &[RootMove<T::Move>],
        max_depth: u8,
        on_progress: Listener<T::Move>,
    ) -> Choice<T::Move> {
        let Self { tree, tt, budget, threads } = self;
        let mut thread = SearchThread::new(tree, tt, NodeCounter::new(budget));
        let mut root = RootState::after_first_ply(&mut thread, *node, moves);

        if moves.is_empty() {
            return root.choice(&thread);
        }
        let solo_depth = if threads > 1 { max_depth.min(HELPER_DEPTH - 1) } else { max_depth };
        root.run_main_thread(&mut thread, budget, solo_depth, on_progress);

        if root.depth < max_depth && !root.is_mate_confirmed() && budget.allows_iteration() {
            let abdada = &AbdadaTable::new();
            let stop_helpers = &AtomicBool::new(false);
            let with_abdada = |counter| {
                let mut thread = SearchThread::new(tree, tt, counter);
                thread.abdada = Some(abdada);
                thread
            };
            std::thread::scope(|scope| {
                let _guard = HelperStopGuard(stop_helpers);
                for _ in 1..threads {
                    let mut root = root.clone();
                    let mut helper = with_abdada(NodeCounter::for_helper(budget, stop_helpers));
                    let help = move || {
                        while root.depth < max_depth && root.iterate(&mut helper).is_ok() {}
                    };
                    // If the system has no more threads to give, the search only gets slower.
                    std::thread::Builder::new().spawn_scoped(scope, help).ok();
                }
                let mut main = with_abdada(NodeCounter::new(budget));
                root.run_main_thread(&mut main, budget, max_depth, on_progress);
            });
        }
        root.choice(&thread)
    }
}

/// Ends the helpers when the main thread is done, also if it panics.
struct HelperStopGuard<'a>(&'a AtomicBool);

impl Drop for HelperStopGuard<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[derive(Clone)]
struct RootState<T: GameTree> {
    node: T::Node,
    /// The best move first, then the best moves of earlier iterations.
    moves: MoveList<RootMove<T::Move>>,
    /// The first move's score with its bonus.
    score: Score,
    /// The last depth that was searched in full.
    depth: u8,
    /// The depth at which the best move last changed.
    best_move_changed_at: u8,
}

impl<T: GameTree> RootState<T> {
    fn after_first_ply(
        thread: &mut SearchThread<T>,
        node: T::Node,
        moves: &[RootMove<T::Move>],
    ) -> Self {
        let tree = thread.tree;
        let data = &mut thread.data;
        let mut scored = MoveList::new();
        let score = tree.run(
            #[inline(always)]
            || {
                for &root_move in moves {
                    let child = tree.play(&node, root_move.mv);
                    let value = T::Style::first_ply_score(tree, data, &child);
                    scored.push(((-value).shifted(root_move.bonus), root_move));
                }
                scored.sort_by_key(|&(score, _)| -score);
                scored.first().map_or_else(|| tree.evaluate(data, &node), |best| best.0)
            },
        );
        thread.counter.count(1 + moves.len() as u64);
        let moves = scored.iter().map(|&(_, root_move)| root_move).collect();
        Self { node, moves, score, depth: u8::from(!scored.is_empty()), best_move_changed_at: 1 }
    }

    /// Iterates up to `last_depth`. Unlike a helper, it manages the time and reports its progress.
    fn run_main_thread(
        &mut self,
        thread: &mut SearchThread<T>,
        budget: &SearchBudget,
        last_depth: u8,
        on_progress: Listener<T::Move>,
    ) {
        while self.depth < last_depth && !self.is_mate_confirmed() {
            let stability = self.depth.saturating_sub(self.best_move_changed_at);
            if !budget.allows_iteration_after(stability) || self.iterate(thread).is_err() {
                break;
            }
            if let Some(listener) = on_progress {
                listener(&self.choice(thread));
            }
        }
    }

    /// Whether a forced result has been found, and the search has gone far enough beyond it to
    /// see a quicker one even among the moves that it reduces.
    fn is_mate_confirmed(&self) -> bool {
        self.score.plies_to_end().is_some_and(|plies| u32::from(self.depth) + 2 >= 3 * plies)
    }

    /// Searches one ply deeper. If it is halted, a better move that it has found still counts.
    fn iterate(&mut self, thread: &mut SearchThread<T>) -> Result<(), Halted> {
        let before = self.score;
        let result = self.aspiration_search(thread);
        // The moves that were searched before the halt lose, but a later one may not.
        if result.is_err() && self.score.is_loss() {
            self.score = self.score.max(before);
        }
        result
    }

    /// Widens the aspiration window until the score falls within it.
    fn aspiration_search(&mut self, thread: &mut SearchThread<T>) -> Result<(), Halted> {
        let depth = self.depth + 1;
        thread.root_depth = depth;
        let mut margin = if depth < ASPIRATION_DEPTH { Score::INFINITY } else { T::ASPIRATION };
        let expected = self.score + thread.tree.expected_rise(&self.node, depth);
        let (mut alpha, mut beta) = (expected - margin, expected + margin);
        loop {
            alpha = alpha.max(-Score::INFINITY);
            beta = beta.min(Score::INFINITY);
            let score = thread.tree.run(
                #[inline(always)]
                || self.search_moves(thread, Window::at_root(alpha, beta, depth)),
            )?;
            margin = margin + margin;
            if score <= alpha {
                alpha = score - margin;
            } else if score >= beta {
                beta = score + margin;
            } else {
                self.depth = depth;
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        thread: &mut SearchThread<T>,
        mut window: Window,
    ) -> Result<Score, Halted> {
        let mut best = -Score::INFINITY;
        let mut waiting = self.moves.clone();
        for move_count in 0..self.moves.len() {
            let mut index = 0;
            while move_count > 0
                && index + 1 < waiting.len()
                && thread
                    .should_defer(&thread.tree.play(&self.node, waiting[index].mv), window.depth)
            {
                index += 1;
            }
            let RootMove { mv, bonus } = waiting.remove(index);
            let child = thread.tree.play(&self.node, mv);
            let scored_move = ScoredMove::new(mv, Score::ZERO);
            let reduction = T::Style::root_reduction(&thread.tree, window.depth, move_count);
            let score = thread.pvs::<true>(
                &child,
                scored_move,
                window.without_bonus(bonus),
                move_count,
                reduction,
            )?;
            let score = score.shifted(bonus);
            best = best.max(score);
            if score > window.alpha {
                let old_index = self.moves.iter().position(|other| other.mv == mv).unwrap_or(0);
                if old_index > 0 {
                    self.best_move_changed_at = window.depth;
                }
                self.moves[..=old_index].rotate_right(1);
                self.score = score;
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The best move, with the principal variation as the TT has it.
    fn choice(&self, thread: &SearchThread<T>) -> Choice<T::Move> {
        let SearchThread { tree, tt, .. } = *thread;
        let best = self.moves.first();
        let mut line = Vec::new();
        let mut node = self.node;
        let mut next = best.map(|best| best.mv);
        while let Some(mv) = next.filter(|_| line.len() < usize::from(self.depth)) {
            line.push(mv);
            let mut moves = MoveList::new();
            tree.run(
                #[inline(always)]
                || {
                    node = tree.play(&node, mv);
                    tree.moves(&node, &mut moves);
                },
            );
            next = TtEntry::load(tt, tree.key(&node)).and_then(|entry| {
                moves.into_iter().find(|&mv| T::move_index(mv) == usize::from(entry.best_move))
            });
        }
        let score = self.score.shifted(best.map_or(Score::ZERO, |best| -best.bonus));
        // No defence is ever pruned, but a quicker win may be.
        let certainty = if score.is_decisive() { Certainty::Proved } else { Certainty::Heuristic };
        Choice { line, score, certainty, depth: self.depth, nodes: thread.counter.total() }
    }
}
