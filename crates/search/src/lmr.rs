//! The style of search for many moves and sudden wins: late move reductions (LMR), late move
//! pruning (LMP), reverse futility pruning (RFP) and razoring, with moves ordered by a policy and
//! by their history scores.
//!
//! A forced result is never a guess: no move is pruned until one has been found that does not lose.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::move_picker::{IndexPicker, ScoredMove};
use crate::thread::SearchStyle;
use crate::tt_entry::TtEntry;
use crate::window::Window;
use crate::{Estimate, GameTree, Halted, MAX_MOVES, MAX_PLY, MoveList, SearchThread, Selectivity};

/// What the greatest history score adds to a move's logit in a full-width search.
const FULL_WIDTH_HISTORY_WEIGHT: i32 = 400;

/// What the search with late move reductions needs of a game. By default nothing is pruned.
pub trait LmrTree: GameTree<Style = LmrStyle> {
    /// The node's result, if that is certain. A win counts its plies from the node.
    ///
    /// It is called once for each node below the root, in the order of the search, so it can keep a
    /// stack of positions and detect repetitions.
    fn terminal_score(
        self,
        _data: &mut Self::ThreadData,
        _node: &Self::Node,
        _ply: u8,
    ) -> Option<Score> {
        None
    }

    /// What may be pruned or reduced. With `None` the search is full-width, and equals minimax.
    fn selectivity(&self) -> Option<&Selectivity> {
        None
    }

    /// The static evaluation with its uncertainty, which scales the margins of pruning.
    #[inline(always)]
    fn estimate(self, data: &mut Self::ThreadData, node: &Self::Node) -> Estimate {
        Estimate { score: self.evaluate(data, node), uncertainty: 0 }
    }

    /// Whether the opponent threatens to win at once, so that no static evaluation holds.
    fn is_threatened(self, _data: &mut Self::ThreadData, _node: &Self::Node) -> bool {
        false
    }

    /// It may take out moves that lose at once, as long as a best move is left.
    #[inline(always)]
    fn drop_losing_moves(
        self,
        _data: &mut Self::ThreadData,
        _node: &Self::Node,
        _ply: u8,
        _moves: &mut MoveList<Self::Move>,
    ) {
    }

    /// Replaces each zero in `logits` with the policy's logit for that move, in hundredths.
    fn policy_logits(
        self,
        _data: &mut Self::ThreadData,
        _node: &Self::Node,
        _moves: &[Self::Move],
        _logits: &mut [i32],
    ) {
    }
}

/// The [`Style`](GameTree::Style) of an [`LmrTree`].
#[derive(Debug, Clone, Copy)]
pub struct LmrStyle;

impl<T: LmrTree> SearchStyle<T> for LmrStyle {
    #[inline(always)]
    fn search<const PV: bool>(
        thread: &mut SearchThread<T>,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        // Copying the window whole, just after its bytes were written one by one, would stall.
        let Window { alpha, beta, depth, ply, .. } = window;
        thread.tree.run(
            #[inline(always)]
            move || {
                let window = Window { alpha, beta, depth, ply, static_eval: None };
                thread.search_with_lmr::<PV>(node, window)
            },
        )
    }

    #[inline(always)]
    fn depth_cost(_: T::Move) -> u8 {
        1
    }

    #[inline(always)]
    fn root_reduction(tree: &T, depth: u8, move_count: usize) -> u8 {
        match tree.selectivity() {
            Some(selectivity) => selectivity.late_move_reduction::<true>(depth, move_count, 0, 0),
            None => 0,
        }
    }

    #[inline(always)]
    fn first_ply_score(tree: T, data: &mut T::ThreadData, child: &T::Node) -> Score {
        match tree.terminal_score(data, child, 1) {
            Some(result) => result.delayed(1),
            None => tree.evaluate(data, child),
        }
    }
}

/// Mate distance pruning: a bound, if even a win or a loss at the next ply lies outside the window.
#[inline(always)]
fn mate_distance_pruning(window: Window) -> Option<Score> {
    let soonest_win = Score::win_in(window.ply + 1);
    if soonest_win <= window.alpha {
        Some(soonest_win)
    } else if -soonest_win >= window.beta {
        Some(-soonest_win)
    } else {
        None
    }
}

impl<T: LmrTree> SearchThread<'_, T> {
    /// At the last ply of a full-width search, a TT probe costs more than it saves.
    #[inline(always)]
    fn uses_tt(&self, window: Window) -> bool {
        window.depth > u8::from(self.tree.selectivity().is_none() && window.is_null())
    }

    /// Everything that can end a node before its moves are generated.
    #[inline(always)]
    fn search_with_lmr<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
    ) -> Result<Score, Halted> {
        let tree = self.tree;
        self.counter.count(1);
        if self.uses_tt(window) {
            self.tt.prefetch(tree.key(node));
        }
        if let Some(result) = tree.terminal_score(&mut self.data, node, window.ply) {
            return Ok(result.delayed(window.ply.into()));
        }
        if window.ply >= MAX_PLY {
            return Ok(tree.evaluate(&mut self.data, node));
        }
        if let Some(bound) = mate_distance_pruning(window) {
            return Ok(bound);
        }

        let mut deficit = 0;
        if let Some(depth) = self.threat_extension(node, window.depth) {
            window.depth = depth;
        } else if window.depth == 0 {
            return Ok(tree.evaluate(&mut self.data, node));
        } else if !PV
            && !window.beta.is_decisive()
            && let Some(selectivity) = tree.selectivity()
        {
            let estimate = tree.estimate(&mut self.data, node);
            if let Some(bound) =
                selectivity.reverse_futility_pruning(estimate, window.depth, window.beta)
            {
                return Ok(bound);
            }
            if let Some(bound) = selectivity.razoring(estimate, window.depth, window.alpha) {
                return Ok(bound);
            }
            deficit = selectivity.deficit(estimate, window.beta);
        }

        // Most nodes have ended by now, and are spared the large stack frame of the rest.
        let Window { alpha, beta, depth, ply, .. } = window;
        tree.run(
            #[inline(always)]
            move || {
                self.expand::<PV>(
                    node,
                    Window { alpha, beta, depth, ply, static_eval: None },
                    deficit,
                )
            },
        )
    }

    /// Threat extension: the depth to search, if the opponent threatens to win at once.
    #[inline(always)]
    fn threat_extension(&mut self, node: &T::Node, depth: u8) -> Option<u8> {
        let tree = self.tree;
        let threat_depth = tree.selectivity()?.threat_depth;
        if threat_depth > 0 && tree.is_threatened(&mut self.data, node) {
            Some(depth.max(threat_depth))
        } else {
            None
        }
    }

    /// The depth after internal iterative reductions and the forced-move extension. `defences` are
    /// the moves that are left, if some were dropped.
    #[inline(always)]
    fn adjusted_depth(&self, window: Window, is_in_tt: bool, defences: Option<usize>) -> u8 {
        let Some(selectivity) = self.tree.selectivity() else { return window.depth };
        let reduction =
            if is_in_tt { 0 } else { selectivity.internal_iterative_reduction(window.depth) };
        // Without a bound, a run of threats need never end.
        let is_extended = defences.is_some_and(|count| count <= selectivity.forced_moves)
            && window.ply / 2 < self.root_depth;
        window.depth - reduction + u8::from(is_extended)
    }

    /// Probes the TT, searches the moves, and stores the result.
    #[inline(always)]
    fn expand<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
        deficit: i32,
    ) -> Result<Score, Halted> {
        self.counter.poll()?;
        let key = self.tree.key(node);
        let ply = i32::from(window.ply);
        let entry = if self.uses_tt(window) { TtEntry::load(self.tt, key) } else { None };
        let entry = entry.map(|entry| entry.delayed(ply));
        if !PV
            && let Some(entry) = entry
            && entry.is_cutoff(window)
        {
            return Ok(entry.score);
        }

        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        let legal_moves = moves.len();
        self.tree.drop_losing_moves(&mut self.data, node, window.ply, &mut moves);
        let defences = (moves.len() < legal_moves).then_some(moves.len());
        let depth = self.adjusted_depth(window, entry.is_some(), defences);
        // A selective search has a policy, which guesses better than the killer move does.
        let killer = self.tree.selectivity().is_none().then(|| self.history.killer(window.ply));
        let tt_move = entry.map(|entry| entry.best_move);
        let first = tt_move.or(killer).and_then(|move_index| {
            moves.iter().position(|&mv| T::move_index(mv) == usize::from(move_index))
        });
        let Some((score, best)) =
            self.lmr_move_loop::<PV>(node, Window { depth, ..window }, &moves, first, deficit)?
        else {
            return Ok(self.tree.evaluate(&mut self.data, node));
        };
        // Failing low says little about which move is best.
        let best = if score > window.alpha { best } else { first.unwrap_or(best) };
        let best_move = T::move_index(moves[best]);
        if self.uses_tt(window) {
            TtEntry::new(score, window, best_move).delayed(-ply).store(self.tt, key);
        }
        Ok(score)
    }

    /// The best score, and the index of its move in `moves`. `first` is that of the TT move or the
    /// killer, and the others are scored only if it does not cut.
    #[inline(always)]
    fn lmr_move_loop<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
        moves: &[T::Move],
        first: Option<usize>,
        deficit: i32,
    ) -> Result<Option<(Score, usize)>, Halted> {
        let tree = self.tree;
        let selectivity = tree.selectivity();
        let mut picker = IndexPicker::new();
        let mut top_priority = None;
        // ABDADA: the index and the reduction of each move that another thread was searching.
        let mut deferred = ArrayVec::<(u8, u8), MAX_MOVES>::new();
        let mut tried = ArrayVec::<u16, MAX_MOVES>::new();
        let mut best: Option<(Score, usize)> = None;
        // Moves that lose outright are not counted, so a lone defence is searched in full.
        let mut viable_moves = 0;
        for attempt in 0.. {
            if attempt == usize::from(first.is_some()) {
                self.score_by_policy_and_history(&mut picker, node, moves, window.ply);
                if let Some(index) = first {
                    picker.remove(index);
                }
            }
            // The next move, and how far its priority lies below the best one's.
            let next = match first {
                Some(index) if attempt == 0 => Some((index, 0)),
                _ => picker.take_best().map(|(index, priority)| {
                    (index, *top_priority.get_or_insert(priority) - priority)
                }),
            };
            let move_count = if viable_moves == 0 { 0 } else { viable_moves + deferred.len() };
            let fresh = next.and_then(|(index, gap)| {
                let Some(selectivity) = selectivity else { return Some((index, 0)) };
                if !PV && selectivity.late_move_pruning(window.depth, move_count, gap) {
                    return None;
                }
                Some((
                    index,
                    selectivity.late_move_reduction::<PV>(window.depth, move_count, gap, deficit),
                ))
            });
            let next_deferred = || deferred.pop_at(0).map(|(index, plies)| (index.into(), plies));
            let Some((index, reduction)) = fresh.or_else(next_deferred) else { break };
            let mv = moves[index];
            let child = tree.play(node, mv);
            if fresh.is_some() && attempt > 0 && self.should_defer(&child, window.depth) {
                deferred.push((index as u8, reduction));
                continue;
            }
            let score = self.pvs::<PV>(
                &child,
                ScoredMove::new(mv, Score::ZERO),
                window,
                attempt,
                reduction,
            )?;
            viable_moves += usize::from(!score.is_loss());
            if best.is_none_or(|(best_score, _)| score > best_score) {
                best = Some((score, index));
                if score >= window.beta {
                    self.update_history(T::move_index(mv), &tried, window);
                    break;
                }
                window.alpha = window.alpha.max(score);
            }
            tried.push(T::move_index(mv) as u16);
        }
        Ok(best)
    }

    #[inline(always)]
    fn score_by_policy_and_history(
        &mut self,
        picker: &mut IndexPicker,
        node: &T::Node,
        moves: &[T::Move],
        ply: u8,
    ) {
        let logits = &mut [0; MAX_MOVES][..moves.len()];
        if moves.len() > 1 {
            self.tree.policy_logits(&mut self.data, node, moves, logits);
        }
        let weight = match self.tree.selectivity() {
            Some(selectivity) => selectivity.history_weight,
            None => FULL_WIDTH_HISTORY_WEIGHT,
        };
        for (&mv, &logit) in moves.iter().zip(&*logits) {
            let history_score = self.history.score(T::move_index(mv), ply).hundredths();
            picker.push(logit + ((history_score * weight) >> 10));
        }
    }

    /// After a beta cutoff: a bonus for its move, and a malus for those that were `tried` before.
    #[inline(always)]
    fn update_history(&mut self, cutoff_move: usize, tried: &[u16], window: Window) {
        let bonus = (64 * (i32::from(window.depth) + 1)).min(512);
        self.history.set_killer(window.ply, cutoff_move as u16);
        self.history.apply_bonus(cutoff_move, window.ply, bonus);
        for &move_index in tried {
            self.history.apply_bonus(move_index.into(), window.ply, -bonus / 2);
        }
    }
}
