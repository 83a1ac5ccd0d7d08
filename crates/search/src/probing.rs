//! A node of the [`Probing`](crate::Style::Probing) search.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::entry::Entry;
use crate::ordering::{Candidate, Candidates};
use crate::searcher::Window;
use crate::{Halted, MAX_MOVES, MoveList, Searcher, Tree};

/// From this depth, moves are ordered by shallow searches instead of static values.
const ORDERING_SEARCH_DEPTH: u8 = 10;

impl<T: Tree> Searcher<'_, T> {
    #[inline(always)]
    pub(crate) fn search_probing<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        let tree = self.tree;
        if let (0, Some(estimate)) = (window.depth, window.estimate) {
            return Ok(estimate);
        } else if !PV && let Some(bound) = self.static_cut(node, window) {
            return Ok(bound);
        }
        match window.depth {
            0 => Ok(tree.run(
                #[inline(always)]
                || self.evaluate(node),
            )),
            1 if !PV => tree.run(
                #[inline(always)]
                || self.last_ply(node, window),
            ),
            _ => tree.run(
                #[inline(always)]
                || self.interior::<PV>(node, window),
            ),
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &T::Node) -> Score {
        self.meter.count(1);
        self.tree.evaluate(&mut self.scratch, node)
    }

    /// A null-window search of one ply, too cheap for the table.
    #[inline(always)]
    fn last_ply(&mut self, node: &T::Node, window: Window) -> Result<Score, Halted> {
        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        if moves.first().is_none_or(|&step| T::is_free(step)) {
            return self.tree.run(
                #[inline(always)]
                || self.interior::<false>(node, window),
            );
        }
        self.meter.count(1);
        let mut candidates = Candidates::new();
        for &step in &moves {
            let priority = self.history.merit(T::move_index(step), window.ply);
            candidates.push(Candidate::new(step, priority));
        }
        let mut best = -Score::INFINITY;
        while let Some(Candidate { step, .. }) = candidates.take_best() {
            let score = -self.evaluate(&self.tree.play(node, step));
            self.history.record(T::move_index(step), window.ply, score - window.beta);
            best = best.max(score);
            if best >= window.beta {
                break;
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn interior<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        self.meter.count(1);
        self.meter.poll()?;
        let key = self.tree.key(node);
        self.table.prefetch(key);
        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        if moves.is_empty() {
            return Ok(self.tree.evaluate(&mut self.scratch, node));
        }

        let mut entry = Entry::load(self.table, key);
        if !PV {
            if let Some(entry) = entry
                && entry.settles(window.depth, window.alpha, window.beta)
            {
                return Ok(entry.score);
            }
            if let Some(bound) = self.probcut(node, window)? {
                return Ok(bound);
            }
            // A probe that failed may still have found a good move.
            entry = entry.or(Entry::load(self.table, key));
        }

        let table_move = entry.and_then(|entry| {
            moves.iter().position(|&step| T::move_index(step) == usize::from(entry.best))
        });
        let table_move = table_move.map(|index| moves.swap_remove(index));
        let (score, best) = self.best_of::<PV>(node, window, table_move, &moves)?;
        let (at_least, at_most) = (score > window.alpha, score < window.beta);
        let best = table_move.filter(|_| !at_least).or(best).map_or(0, T::move_index) as u16;
        Entry { score, at_least, at_most, depth: window.depth, best }.store(self.table, key);
        Ok(score)
    }

    /// The bound that the static value alone makes all but certain, if there is one.
    #[inline(always)]
    fn static_cut(&self, node: &T::Node, window: Window) -> Option<Score> {
        let (estimate, probe) = (window.estimate?, self.tree.probe(node, window.depth)?);
        if estimate >= window.beta + probe.static_margin {
            Some(window.beta)
        } else {
            (estimate <= window.alpha - probe.static_margin).then_some(window.alpha)
        }
    }

    /// Multi-ProbCut: the bound that a shallow search makes all but certain, if there is one.
    #[inline(always)]
    fn probcut(&mut self, node: &T::Node, mut window: Window) -> Result<Option<Score>, Halted> {
        let Some(probe) = self.tree.probe(node, window.depth) else { return Ok(None) };
        let estimate = match window.estimate {
            Some(estimate) => estimate,
            None => *window.estimate.insert(self.tree.evaluate(&mut self.scratch, node)),
        };
        let bound = self.static_cut(node, window);
        if bound.is_some() || probe.depth == 0 {
            return Ok(bound);
        }
        // Only the side of the window that the static value points to is worth a probe.
        let high = estimate >= window.beta;
        let needed = if high { window.alpha + probe.margin } else { window.alpha - probe.margin };
        let value =
            self.search::<false>(node, Window { depth: probe.depth, ..window }.above(needed))?;
        Ok(((value > needed) == high).then_some(if high { window.beta } else { window.alpha }))
    }

    /// Searches the table's move, and only if that does not cut, orders and searches the others.
    #[inline(always)]
    fn best_of<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
        table_move: Option<T::Move>,
        others: &[T::Move],
    ) -> Result<(Score, Option<T::Move>), Halted> {
        let mut candidates = Candidates::new();
        let mut unordered = others;
        if let Some(step) = table_move {
            candidates.push(Candidate::new(step, Score::ZERO));
        }
        let mut deferred = ArrayVec::<(Candidate<T::Move>, usize), MAX_MOVES>::new();
        let mut best = (-Score::INFINITY, None);
        for turn in 0.. {
            if turn == usize::from(table_move.is_some()) {
                self.order(node, window, std::mem::take(&mut unordered), &mut candidates)?;
            }
            let fresh = candidates.take_best().map(|candidate| (candidate, turn));
            let Some((candidate, rank)) = fresh.or_else(|| deferred.pop_at(0)) else { break };
            let child = self.tree.play(node, candidate.step);
            if fresh.is_some() && rank > 0 && self.is_taken(&child, window.depth) {
                deferred.push((candidate, rank));
                continue;
            }
            let score = self.try_move::<PV>(&child, candidate, window, rank, 0)?;
            if score > best.0 {
                best = (score, Some(candidate.step));
                if score >= window.beta {
                    break;
                }
                window.alpha = window.alpha.max(score);
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn order(
        &mut self,
        node: &T::Node,
        window: Window,
        moves: &[T::Move],
        candidates: &mut Candidates<T::Move>,
    ) -> Result<(), Halted> {
        for &step in moves {
            let child = self.tree.play(node, step);
            if window.depth > 2 {
                self.table.prefetch(self.tree.key(&child));
            }
            let estimate = self.evaluate(&child);
            let value = match window.depth.checked_sub(ORDERING_SEARCH_DEPTH) {
                Some(beyond) => {
                    self.value(&child, beyond / 3 + 1, -Score::INFINITY, Score::INFINITY)?
                }
                None => estimate,
            };
            let priority = -value - self.tree.breadth_penalty(&child);
            candidates.push(Candidate { step, estimate: Some(estimate), priority });
        }
        Ok(())
    }
}
