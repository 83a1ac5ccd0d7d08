//! Principal-variation search on one thread.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::busy::BusySet;
use crate::entry::Entry;
use crate::ordering::{Candidate, Candidates, History};
use crate::tree::MAX_MOVES;
use crate::{Halted, Meter, MoveList, Table, Tree};

/// Below this depth a subtree is too small for threads to share it out.
const SHARING_DEPTH: u8 = 5;
/// From this depth, moves are ordered by shallow searches instead of static values.
const ORDERING_SEARCH_DEPTH: u8 = 10;

/// The scores that matter at a node, and how far it is from the leaves and the root.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub alpha: Score,
    pub beta: Score,
    pub depth: u8,
    ply: u8,
    /// The node's static value, if that is known already.
    estimate: Option<Score>,
}

impl Window {
    #[inline(always)]
    pub fn at_root(alpha: Score, beta: Score, depth: u8) -> Self {
        Self { alpha, beta, depth, ply: 0, estimate: None }
    }

    /// The window for a move whose score will have `bonus` added.
    #[inline(always)]
    pub fn less(self, bonus: Score) -> Self {
        Self { alpha: self.alpha - bonus, beta: self.beta - bonus, ..self }
    }

    /// The window that only asks whether the score is above `alpha`.
    #[inline(always)]
    fn above(self, alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score::STEP, ..self }
    }

    #[inline(always)]
    fn for_child(self, plies: u8, estimate: Option<Score>) -> Self {
        let (depth, ply) = (self.depth.saturating_sub(plies), self.ply.wrapping_add(1));
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply, estimate }
    }
}

/// One thread's search of a [`Tree`].
pub struct Searcher<'a, T: Tree> {
    pub(crate) tree: T,
    pub(crate) table: &'a Table,
    pub(crate) busy: Option<&'a BusySet>,
    /// Counts the nodes, and tells when to stop.
    pub meter: Meter<'a>,
    history: History,
}

impl<'a, T: Tree> Searcher<'a, T> {
    /// A searcher that keeps what it learns in `table`.
    pub fn new(tree: T, table: &'a Table, meter: Meter<'a>) -> Self {
        Self { tree, table, busy: None, meter, history: History::new(T::MOVE_INDICES) }
    }

    /// The value of `node` after `depth` plies. Outside `alpha..beta` it is only a bound.
    #[inline(always)]
    pub fn value(
        &mut self,
        node: &T::Node,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halted> {
        let window = Window::at_root(alpha, beta, depth);
        if beta - alpha > Score::STEP {
            self.search::<true>(node, window)
        } else {
            self.search::<false>(node, window)
        }
    }

    /// `PV` is whether the window is open, which makes the node part of the expected line.
    #[inline(always)]
    fn search<const PV: bool>(&mut self, node: &T::Node, window: Window) -> Result<Score, Halted> {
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
        self.tree.evaluate(node)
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
            return Ok(self.tree.evaluate(node));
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
            None => *window.estimate.insert(self.tree.evaluate(node)),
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
            let score = self.try_move::<PV>(&child, candidate, window, rank)?;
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

    /// Whether another thread is searching `child` now.
    #[inline(always)]
    pub(crate) fn is_taken(&self, child: &T::Node, depth: u8) -> bool {
        match self.busy {
            Some(busy) if depth >= SHARING_DEPTH => busy.contains(self.tree.key(child)),
            _ => false,
        }
    }

    /// The value of the move that leads to `child`. All but the first move of a node must pass
    /// a null-window test before they get the open window.
    #[inline(always)]
    pub(crate) fn try_move<const PV: bool>(
        &mut self,
        child: &T::Node,
        Candidate { step, estimate, .. }: Candidate<T::Move>,
        window: Window,
        rank: usize,
    ) -> Result<Score, Halted> {
        let plies = u8::from(!T::is_free(step));
        if PV && rank == 0 {
            return Ok(-self.search::<PV>(child, window.for_child(plies, estimate))?);
        }
        let busy = self.busy.filter(|_| rank > 0 && window.depth >= SHARING_DEPTH);
        if let Some(busy) = busy {
            busy.insert(self.tree.key(child));
        }
        let test = window.above(window.alpha);
        let mut score = -self.search::<false>(child, test.for_child(plies, estimate))?;
        if let Some(busy) = busy {
            busy.remove(self.tree.key(child));
        }
        if PV && window.alpha < score && score < window.beta {
            score = -self.search::<PV>(child, window.for_child(plies, estimate))?;
        }
        Ok(score)
    }
}
