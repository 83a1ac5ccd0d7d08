//! Iterative deepening at the root, with aspiration windows and helper threads.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rand::RngExt;
use tetrarch_core::{Certainty, Choice, Listener, Random, Score};

use crate::busy::BusySet;
use crate::entry::Entry;
use crate::ordering::Candidate;
use crate::searcher::Window;
use crate::{Budget, Halted, Meter, MoveList, Searcher, Table, Tree};

/// Shallower searches end before a thread could start.
const HELPER_DEPTH: u8 = 7;
const ASPIRATION_DEPTH: u8 = 4;

/// A move that the search may choose.
#[derive(Debug, Clone, Copy)]
pub struct RootMove<M> {
    /// The move.
    pub step: M,
    /// Added to its score when moves are compared. Random bonuses make a player vary or err.
    pub bonus: Score,
}

/// A [`bonus`](RootMove::bonus) that makes a move *e* times less likely for each `temperature`
/// units that it seems to lose. Taking the best after adding Gumbel noise samples the softmax.
pub fn random_bonus(temperature: f32, random: &mut Random) -> Score {
    let uniform: f64 = random.random_range(1e-3..1.0 - 1e-3);
    Score::from_fraction(temperature * -libm::log(-libm::log(uniform)) as f32)
}

/// What one search works with.
#[derive(Clone, Copy)]
pub struct Search<'a, T> {
    /// The game.
    pub tree: T,
    /// Where results are remembered.
    pub table: &'a Table,
    /// When to stop.
    pub budget: &'a Budget,
    /// How many threads to use, this one included.
    pub threads: usize,
}

impl<T: Tree> Search<'_, T> {
    /// Searches deeper and deeper, until `max_depth` or the end of the budget.
    ///
    /// The first ply is always searched in full, so there is a move if `moves` holds one. Among equal
    /// moves the earliest wins. `on_progress` hears the result of each iteration.
    pub fn deepen(
        self,
        node: &T::Node,
        moves: &[RootMove<T::Move>],
        max_depth: u8,
        on_progress: Listener<T::Move>,
    ) -> Choice<T::Move> {
        let Self { tree, table, budget, threads } = self;
        let mut searcher = Searcher::new(tree, table, Meter::new(budget));
        let mut root = Root::after_first_ply(&mut searcher, *node, moves);
        let lead = |searcher: &mut Searcher<T>, root: &mut Root<T>, last_depth: u8| {
            while root.depth < last_depth
                && !root.is_settled()
                && budget.allows_iteration_after(root.depth.saturating_sub(root.chosen_at))
                && root.iterate(searcher).is_ok()
            {
                on_progress.inspect(|hear| hear(&root.choice(searcher)));
            }
        };
        if moves.is_empty() {
            return root.choice(&searcher);
        }
        let solo_depth = if threads > 1 { max_depth.min(HELPER_DEPTH - 1) } else { max_depth };
        lead(&mut searcher, &mut root, solo_depth);

        if root.depth < max_depth && !root.is_settled() && budget.allows_iteration() {
            let (busy, dismissed) = (&BusySet::new(), &AtomicBool::new(false));
            let sharing = |meter| {
                let mut searcher = Searcher::new(tree, table, meter);
                searcher.busy = Some(busy);
                searcher
            };
            std::thread::scope(|scope| {
                let _dismissal = Dismissal(dismissed);
                for _ in 1..threads {
                    let mut root = root.clone();
                    let mut helper = sharing(Meter::for_helper(budget, dismissed));
                    let help = move || {
                        while root.depth < max_depth && root.iterate(&mut helper).is_ok() {}
                    };
                    // If the system has no more threads to give, the search only gets slower.
                    std::thread::Builder::new().spawn_scoped(scope, help).ok();
                }
                lead(&mut sharing(Meter::new(budget)), &mut root, max_depth);
            });
        }
        root.choice(&searcher)
    }
}

/// Ends the helpers when the leading thread is done, also if it panics.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[derive(Clone)]
struct Root<T: Tree> {
    node: T::Node,
    /// The best move first, then earlier favourites.
    moves: MoveList<RootMove<T::Move>>,
    /// The first move's score with its bonus.
    score: Score,
    /// The last depth that was searched in full.
    depth: u8,
    /// The depth at which the best move last changed.
    chosen_at: u8,
}

impl<T: Tree> Root<T> {
    fn after_first_ply(
        searcher: &mut Searcher<T>,
        node: T::Node,
        moves: &[RootMove<T::Move>],
    ) -> Self {
        let (tree, scratch) = (searcher.tree, &mut searcher.scratch);
        let mut scored = MoveList::new();
        let score = tree.run(
            #[inline(always)]
            || {
                for &root_move in moves {
                    let child = tree.play(&node, root_move.step);
                    let value = match tree.arrive(scratch, &child, 1) {
                        Some(result) => result.delayed(1),
                        None => tree.evaluate(scratch, &child),
                    };
                    scored.push(((-value).shifted(root_move.bonus), root_move));
                }
                scored.sort_by_key(|&(score, _)| -score);
                scored.first().map_or_else(|| tree.evaluate(scratch, &node), |best| best.0)
            },
        );
        searcher.meter.count(1 + moves.len() as u64);
        let moves = scored.iter().map(|&(_, root_move)| root_move).collect();
        Self { node, moves, score, depth: u8::from(!scored.is_empty()), chosen_at: 1 }
    }

    /// Whether a forced result has been found, and the search has gone far enough beyond it to
    /// see a quicker one even among the moves that it reduces.
    fn is_settled(&self) -> bool {
        self.score.plies_to_end().is_some_and(|plies| u32::from(self.depth) + 2 >= 3 * plies)
    }

    /// Searches one ply deeper. If it is halted, a better move that it has found still counts.
    fn iterate(&mut self, searcher: &mut Searcher<T>) -> Result<(), Halted> {
        let before = self.score;
        let result = self.search_windows(searcher);
        // The moves that were searched before the halt lose, but a later one may not.
        if result.is_err() && self.score.is_loss() {
            self.score = self.score.max(before);
        }
        result
    }

    /// Widens the aspiration window until the score falls within it.
    fn search_windows(&mut self, searcher: &mut Searcher<T>) -> Result<(), Halted> {
        let depth = self.depth + 1;
        let mut margin = if depth < ASPIRATION_DEPTH { Score::INFINITY } else { T::ASPIRATION };
        let (mut alpha, mut beta) = (self.score - margin, self.score + margin);
        loop {
            (alpha, beta) = (alpha.max(-Score::INFINITY), beta.min(Score::INFINITY));
            let score = searcher.tree.run(
                #[inline(always)]
                || self.search_moves(searcher, Window::at_root(alpha, beta, depth)),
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
        searcher: &mut Searcher<T>,
        mut window: Window,
    ) -> Result<Score, Halted> {
        let mut best = -Score::INFINITY;
        let mut waiting = self.moves.clone();
        for rank in 0..self.moves.len() {
            let mut index = 0;
            while rank > 0
                && index + 1 < waiting.len()
                && searcher
                    .is_taken(&searcher.tree.play(&self.node, waiting[index].step), window.depth)
            {
                index += 1;
            }
            let RootMove { step, bonus } = waiting.remove(index);
            let child = searcher.tree.play(&self.node, step);
            let candidate = Candidate::new(step, Score::ZERO);
            let reduction = searcher.root_reduction(window, rank);
            let score = searcher.try_move::<true>(
                &child,
                candidate,
                window.less(bonus),
                rank,
                reduction,
            )?;
            let score = score.shifted(bonus);
            best = best.max(score);
            if score > window.alpha {
                let place = self.moves.iter().position(|other| other.step == step).unwrap_or(0);
                if place > 0 {
                    self.chosen_at = window.depth;
                }
                self.moves[..=place].rotate_right(1);
                (self.score, window.alpha) = (score, score);
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    fn choice(&self, searcher: &Searcher<T>) -> Choice<T::Move> {
        let Searcher { tree, table, .. } = *searcher;
        let best = self.moves.first();
        let mut line = Vec::new();
        let (mut node, mut next) = (self.node, best.map(|best| best.step));
        while let Some(step) = next.filter(|_| line.len() < usize::from(self.depth)) {
            line.push(step);
            let mut moves = MoveList::new();
            tree.run(
                #[inline(always)]
                || {
                    node = tree.play(&node, step);
                    tree.moves(&node, &mut moves);
                },
            );
            next = Entry::load(table, tree.key(&node)).and_then(|entry| {
                moves.into_iter().find(|&step| T::move_index(step) == usize::from(entry.best))
            });
        }
        let score = self.score.shifted(best.map_or(Score::ZERO, |best| -best.bonus));
        // No defence is ever pruned, but a quicker win may be.
        let certainty = if score.is_decisive() { Certainty::Proved } else { Certainty::Heuristic };
        Choice { line, score, certainty, depth: self.depth, nodes: searcher.meter.total() }
    }
}
