//! The style of search for few moves and a steady evaluation: Multi-ProbCut, with moves ordered by
//! their static evaluations and by what the TT knows of them.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::move_picker::{MovePicker, ScoredMove};
use crate::thread::SearchStyle;
use crate::tt_entry::TtEntry;
use crate::window::Window;
use crate::{GameTree, Halted, Key, MAX_MOVES, MoveList, SearchThread};

/// From this depth, a node looks its children up in the TT before it searches them.
const ETC_DEPTH: u8 = 5;
/// Late move reductions begin at this depth, and after this many moves.
const REDUCTION_DEPTH: u8 = 4;
const REDUCTION_MOVES: usize = 2;
/// Two plies, so that the same side moves last.
const REDUCTION: u8 = 2;

/// A shallow search whose result predicts that of a deep one: Buro's ProbCut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProbCut {
    /// The depth of the shallow search.
    pub depth: u8,
    /// How far outside the window its result must fall for the deep search to be skipped.
    pub search: ProbCutMargins,
    /// The same for the static evaluation, which is tried first.
    pub static_eval: ProbCutMargins,
    /// How far above beta a move's static evaluation must be to cut without a search.
    pub move_margin: Score,
    /// How far below alpha it must be for a late move to be reduced.
    pub reduction_margin: Score,
}

/// The two sides differ where a prediction is biased.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProbCutMargins {
    /// Above beta.
    pub high: Score,
    /// Below alpha.
    pub low: Score,
}

/// What Multi-ProbCut needs of a game. By default nothing is pruned.
pub trait ProbCutTree: GameTree<Style = ProbCutStyle> {
    /// Whether a move is a pass, which takes nothing from the remaining depth. Passes cannot go on
    /// for ever.
    fn is_pass(_legal_move: Self::Move) -> bool {
        false
    }

    /// How much later the move into `child` is tried than its score alone would suggest, because it
    /// allows many replies.
    fn mobility_penalty(self, _child: &Self::Node) -> Score {
        Score::ZERO
    }

    /// Starts to load what evaluating the position of `key` will need.
    fn prefetch_evaluation(self, _key: Key) {}

    /// The shallow search that may stand in for one of `depth` plies.
    fn probcut(self, _node: &Self::Node, _depth: u8) -> Option<ProbCut> {
        None
    }
}

/// The [`Style`](GameTree::Style) of a [`ProbCutTree`].
#[derive(Debug, Clone, Copy)]
pub struct ProbCutStyle;

impl<T: ProbCutTree> SearchStyle<T> for ProbCutStyle {
    #[inline(always)]
    fn search<const PV: bool>(
        thread: &mut SearchThread<T>,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        thread.search_with_probcut::<PV>(node, window)
    }

    #[inline(always)]
    fn depth_cost(mv: T::Move) -> u8 {
        u8::from(!T::is_pass(mv))
    }

    #[inline(always)]
    fn root_reduction(_: &T, _: u8, _: usize) -> u8 {
        0
    }

    #[inline(always)]
    fn first_ply_score(tree: T, data: &mut T::ThreadData, child: &T::Node) -> Score {
        tree.evaluate(data, child)
    }
}

impl<T: ProbCutTree> SearchThread<'_, T> {
    #[inline(always)]
    fn search_with_probcut<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        let tree = self.tree;
        if window.depth == 0
            && let Some(static_eval) = window.static_eval
        {
            return Ok(static_eval);
        }
        if !PV && let Some(bound) = self.static_probcut(node, window) {
            return Ok(bound);
        }
        match window.depth {
            0 => Ok(tree.run(
                #[inline(always)]
                || self.evaluate(node),
            )),
            1 if !PV => tree.run(
                #[inline(always)]
                || self.frontier_node(node, window),
            ),
            _ => tree.run(
                #[inline(always)]
                || self.interior_node::<PV>(node, window),
            ),
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &T::Node) -> Score {
        self.counter.count(1);
        self.tree.evaluate(&mut self.data, node)
    }

    /// A null-window search of one ply, too cheap for the TT. The history scores order its moves.
    #[inline(always)]
    fn frontier_node(&mut self, node: &T::Node, window: Window) -> Result<Score, Halted> {
        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        if moves.first().is_none_or(|&mv| T::is_pass(mv)) {
            return self.tree.run(
                #[inline(always)]
                || self.interior_node::<false>(node, window),
            );
        }
        self.counter.count(1);
        let mut picker = MovePicker::new();
        self.order_by_history(&moves, window.ply, &mut picker);
        let mut best = -Score::INFINITY;
        let mut next = self.prepare_child(node, &mut picker);
        while let Some((mv, child, _)) = next {
            next = self.prepare_child(node, &mut picker);
            let score = -self.evaluate(&child);
            self.history.update_average(T::move_index(mv), window.ply, score - window.beta);
            best = best.max(score);
            if best >= window.beta {
                break;
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn interior_node<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        self.counter.count(1);
        self.counter.poll()?;
        let key = self.tree.key(node);
        self.tt.prefetch(key);
        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        if moves.is_empty() {
            return Ok(self.tree.evaluate(&mut self.data, node));
        }

        let mut entry = TtEntry::load(self.tt, key);
        if !PV {
            if let Some(entry) = entry
                && entry.is_cutoff(window)
            {
                return Ok(entry.score);
            }
            if let Some(bound) = self.multi_probcut(node, window, entry)? {
                return Ok(bound);
            }
            // A shallow search that did not cut may still have found a good move.
            entry = entry.or(TtEntry::load(self.tt, key));
        }

        let tt_index = entry.and_then(|entry| {
            moves.iter().position(|&mv| T::move_index(mv) == usize::from(entry.best_move))
        });
        let tt_move = tt_index.map(|index| moves.swap_remove(index));
        let (score, best_move) = self.probcut_move_loop::<PV>(node, window, tt_move, &moves)?;
        // Failing low says little about which move is best.
        let best_move = if score > window.alpha { best_move } else { tt_move.or(best_move) };
        let best_move = best_move.map_or(0, T::move_index);
        TtEntry::new(score, window, best_move).store(self.tt, key);
        Ok(score)
    }

    /// ProbCut at depth 0: the bound that the static evaluation alone makes all but certain.
    #[inline(always)]
    fn static_probcut(&self, node: &T::Node, window: Window) -> Option<Score> {
        let static_eval = window.static_eval?;
        let ProbCutMargins { high, low } = self.tree.probcut(node, window.depth)?.static_eval;
        if static_eval - high >= window.beta {
            Some(static_eval - high)
        } else if static_eval + low <= window.alpha {
            Some(static_eval + low)
        } else {
            None
        }
    }

    /// Multi-ProbCut: the bound that a shallow search makes all but certain, if there is one.
    #[inline(always)]
    fn multi_probcut(
        &mut self,
        node: &T::Node,
        mut window: Window,
        entry: Option<TtEntry>,
    ) -> Result<Option<Score>, Halted> {
        let Some(probcut) = self.tree.probcut(node, window.depth) else { return Ok(None) };
        let static_eval = match window.static_eval {
            Some(static_eval) => static_eval,
            None => *window.static_eval.insert(self.tree.evaluate(&mut self.data, node)),
        };
        let bound = self.static_probcut(node, window);
        if bound.is_some() || probcut.depth == 0 {
            return Ok(bound);
        }
        // Only the side of the window that the best guess points to is worth a search.
        let guess = entry.map_or(static_eval, |entry| entry.refine(static_eval));
        let expects_fail_high = guess >= window.beta;
        let shift = if expects_fail_high { probcut.search.high } else { -probcut.search.low };
        let shallow = Window { depth: probcut.depth, ..window }.null_above(window.alpha + shift);
        let bound = self.search::<false>(node, shallow)? - shift;
        Ok(((bound >= window.beta) == expects_fail_high).then_some(bound))
    }

    /// Searches the TT move, and only if that does not cut, orders and searches the others.
    #[inline(always)]
    fn probcut_move_loop<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
        tt_move: Option<T::Move>,
        others: &[T::Move],
    ) -> Result<(Score, Option<T::Move>), Halted> {
        let mut picker = MovePicker::new();
        if let Some(mv) = tt_move {
            picker.push(ScoredMove::new(mv, Score::ZERO));
        }
        let mut deferred = ArrayVec::<(ScoredMove<T::Move>, usize), MAX_MOVES>::new();
        let mut best_score = -Score::INFINITY;
        let mut best_move = None;
        for attempt in 0.. {
            if attempt == usize::from(tt_move.is_some())
                && let Some((score, mv)) = self.score_moves::<PV>(node, window, others, &mut picker)
            {
                return Ok((score, Some(mv)));
            }
            let fresh = picker.take_best().map(|scored_move| (scored_move, attempt));
            let Some((scored_move, move_count)) = fresh.or_else(|| deferred.pop_at(0)) else {
                break;
            };
            let child = self.tree.play(node, scored_move.mv);
            if fresh.is_some() && move_count > 0 && self.should_defer(&child, window.depth) {
                deferred.push((scored_move, move_count));
                continue;
            }
            let reduction = self.reduction(node, window, scored_move, move_count);
            let score = self.pvs::<PV>(&child, scored_move, window, move_count, reduction)?;
            if score > best_score {
                best_score = score;
                best_move = Some(scored_move.mv);
                if score >= window.beta {
                    break;
                }
                window.alpha = window.alpha.max(score);
            }
        }
        Ok((best_score, best_move))
    }

    /// Late move reductions (LMR): the plies that a move loses for seeming poor.
    #[inline(always)]
    fn reduction(
        &self,
        node: &T::Node,
        window: Window,
        scored_move: ScoredMove<T::Move>,
        move_count: usize,
    ) -> u8 {
        if move_count >= REDUCTION_MOVES
            && window.depth >= REDUCTION_DEPTH
            && let Some(static_eval) = scored_move.static_eval
            && let Some(probcut) = self.tree.probcut(node, window.depth)
            && -static_eval < window.alpha - probcut.reduction_margin
        {
            REDUCTION
        } else {
            0
        }
    }

    /// Scores each move for the `picker`, unless one is found on the way that cuts without a search.
    #[inline(always)]
    fn score_moves<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
        moves: &[T::Move],
        picker: &mut MovePicker<T::Move>,
    ) -> Option<(Score, T::Move)> {
        let probcut = if PV { None } else { self.tree.probcut(node, window.depth) };
        let mut by_history = MovePicker::new();
        self.order_by_history(moves, window.ply, &mut by_history);
        let mut next = self.prepare_child(node, &mut by_history);
        while let Some((mv, child, key)) = next {
            next = self.prepare_child(node, &mut by_history);
            if window.depth > 2 {
                self.tt.prefetch(key);
            }
            let static_eval = self.evaluate(&child);
            if let Some(probcut) = probcut
                && -static_eval - probcut.move_margin >= window.beta
            {
                return Some((-static_eval - probcut.move_margin, mv));
            }
            let mut value = static_eval;
            if window.depth >= ETC_DEPTH
                && let Some(entry) = TtEntry::load(self.tt, key)
            {
                // An enhanced transposition cutoff (ETC).
                let child_window =
                    window.for_child(<ProbCutStyle as SearchStyle<T>>::depth_cost(mv), None);
                if !PV && entry.is_cutoff(child_window) && -entry.score >= window.beta {
                    return Some((-entry.score, mv));
                }
                value = entry.refine(value);
            }
            let priority = -value - self.tree.mobility_penalty(&child);
            picker.push(ScoredMove { mv, static_eval: Some(static_eval), priority });
        }
        None
    }

    /// Plays the next move. It is done a move ahead, so that memory loads during an evaluation.
    #[inline(always)]
    fn prepare_child(
        &self,
        node: &T::Node,
        picker: &mut MovePicker<T::Move>,
    ) -> Option<(T::Move, T::Node, Key)> {
        let mv = picker.take_best()?.mv;
        let child = self.tree.play(node, mv);
        let key = self.tree.key(&child);
        self.tree.prefetch_evaluation(key);
        Some((mv, child, key))
    }

    #[inline(always)]
    fn order_by_history(&self, moves: &[T::Move], ply: u8, picker: &mut MovePicker<T::Move>) {
        for &mv in moves {
            picker.push(ScoredMove::new(mv, self.history.score(T::move_index(mv), ply)));
        }
    }
}
