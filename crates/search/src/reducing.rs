//! A node of the [`Reducing`](crate::Style::Reducing) search.
//!
//! A forced result is never a guess: no move is skipped until one has been found that does not
//! lose.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::entry::Entry;
use crate::ordering::{Candidate, Queue};
use crate::searcher::Window;
use crate::{Halted, MAX_MOVES, MAX_PLY, MoveList, Searcher, Tree};

/// What a perfect record adds to a move's rating in a search that leaves nothing out.
const PLAIN_HISTORY_WEIGHT: i32 = 400;

impl<T: Tree> Searcher<'_, T> {
    #[inline(always)]
    pub(crate) fn search_reducing<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        // Copying the window whole, just after its bytes were written one by one, would stall.
        let Window { alpha, beta, depth, ply, .. } = window;
        self.tree.run(
            #[inline(always)]
            move || self.visit::<PV>(node, Window { alpha, beta, depth, ply, estimate: None }),
        )
    }

    /// The plies that a move at the root loses.
    #[inline(always)]
    pub(crate) fn root_reduction(&self, window: Window, rank: usize) -> u8 {
        let selectivity = self.tree.selectivity();
        selectivity.map_or(0, |it| it.reduction::<true>(window.depth, rank, 0))
    }

    /// A plain search of the last ply costs less than waiting for the table.
    #[inline(always)]
    fn uses_table(&self, window: Window) -> bool {
        window.depth > u8::from(self.tree.selectivity().is_none() && window.is_null())
    }

    /// Settles the node without its moves, if it can.
    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
    ) -> Result<Score, Halted> {
        let (tree, ply) = (self.tree, window.ply);
        self.meter.count(1);
        if self.uses_table(window) {
            self.table.prefetch(tree.key(node));
        }
        if let Some(result) = tree.arrive(&mut self.scratch, node, ply) {
            return Ok(result.delayed(ply.into()));
        } else if ply >= MAX_PLY {
            return Ok(tree.evaluate(&mut self.scratch, node));
        }
        let soonest_win = Score::win_in(ply + 1);
        if soonest_win <= window.alpha {
            return Ok(soonest_win);
        } else if -soonest_win >= window.beta {
            return Ok(-soonest_win);
        }
        let selectivity = tree.selectivity();
        if let Some(selectivity) = selectivity
            && selectivity.threat_depth > 0
            && tree.is_threatened(&mut self.scratch, node)
        {
            window.depth = window.depth.max(selectivity.threat_depth);
        } else if window.depth == 0 {
            return Ok(tree.evaluate(&mut self.scratch, node));
        } else if let Some(selectivity) = selectivity.filter(|_| !PV && !window.beta.is_decisive())
        {
            let (estimate, margins) =
                (tree.evaluate(&mut self.scratch, node), selectivity.at(window.depth));
            if estimate - margins.static_margin >= window.beta {
                return Ok(estimate - margins.static_margin);
            } else if estimate + margins.razor_margin <= window.alpha {
                return Ok(estimate + margins.razor_margin);
            }
        }
        let Window { alpha, beta, depth, .. } = window;
        tree.run(
            #[inline(always)]
            move || self.expand::<PV>(node, Window { alpha, beta, depth, ply, estimate: None }),
        )
    }

    #[inline(always)]
    fn expand<const PV: bool>(&mut self, node: &T::Node, window: Window) -> Result<Score, Halted> {
        self.meter.poll()?;
        let (key, ply) = (self.tree.key(node), i32::from(window.ply));
        let entry = if self.uses_table(window) { Entry::load(self.table, key) } else { None };
        let entry = entry.map(|entry| Entry { score: entry.score.delayed(ply), ..entry });
        if !PV
            && let Some(entry) = entry
            && entry.settles(window.depth, window.alpha, window.beta)
        {
            return Ok(entry.score);
        }

        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        // Good ratings make a better guess than the last refutation at this ply does.
        let killer = self.tree.selectivity().is_none().then(|| self.history.killer(window.ply));
        let favourite = entry.map(|entry| entry.best).or(killer).and_then(|index| {
            moves.iter().position(|&step| T::move_index(step) == usize::from(index))
        });
        let Some((score, best)) = self.try_moves::<PV>(node, window, &moves, favourite)? else {
            return Ok(self.tree.evaluate(&mut self.scratch, node));
        };
        let (at_least, at_most) = (score > window.alpha, score < window.beta);
        let best = T::move_index(moves[favourite.filter(|_| !at_least).unwrap_or(best)]) as u16;
        if self.uses_table(window) {
            Entry { score: score.delayed(-ply), at_least, at_most, depth: window.depth, best }
                .store(self.table, key);
        }
        Ok(score)
    }

    /// The best score, and the place of its move. The others are rated only if the
    /// `favourite` does not cut.
    #[inline(always)]
    fn try_moves<const PV: bool>(
        &mut self,
        node: &T::Node,
        mut window: Window,
        moves: &[T::Move],
        favourite: Option<usize>,
    ) -> Result<Option<(Score, usize)>, Halted> {
        let tree = self.tree;
        let selectivity = tree.selectivity();
        let (mut queue, mut top_priority) = (Queue::new(), None);
        let mut deferred = ArrayVec::<(u8, u8), MAX_MOVES>::new();
        let mut tried = ArrayVec::<u16, MAX_MOVES>::new();
        // Moves that lose outright take no rank, so a lone defence is searched in full.
        let (mut best, mut rank) = (None::<(Score, usize)>, 0);
        for turn in 0.. {
            if turn == usize::from(favourite.is_some()) {
                self.fill(&mut queue, node, moves, window.ply);
                favourite.inspect(|&place| queue.remove(place));
            }
            let next = match favourite.filter(|_| turn == 0) {
                Some(place) => Some((place, 0)),
                None => queue.take_best().map(|(place, priority)| {
                    (place, *top_priority.get_or_insert(priority) - priority)
                }),
            };
            let lateness = if rank == 0 { 0 } else { rank + deferred.len() };
            let fresh = next.and_then(|(place, gap)| match selectivity {
                Some(it) if !PV && it.skips(window.depth, lateness, gap) => None,
                Some(it) => Some((place, it.reduction::<PV>(window.depth, lateness, gap))),
                None => Some((place, 0)),
            });
            let waiting = || deferred.pop_at(0).map(|(place, plies)| (place.into(), plies));
            let Some((place, reduction)) = fresh.or_else(waiting) else { break };
            let (step, child) = (moves[place], tree.play(node, moves[place]));
            if fresh.is_some() && turn > 0 && self.is_taken(&child, window.depth) {
                deferred.push((place as u8, reduction));
                continue;
            }
            let candidate = Candidate::new(step, Score::ZERO);
            let score = self.try_move::<PV>(&child, candidate, window, turn, reduction)?;
            rank += usize::from(!score.is_loss());
            if best.is_none_or(|(best, _)| score > best) {
                best = Some((score, place));
                if score >= window.beta {
                    self.note_refutation(T::move_index(step), &tried, window);
                    break;
                }
                window.alpha = window.alpha.max(score);
            }
            tried.push(T::move_index(step) as u16);
        }
        Ok(best)
    }

    #[inline(always)]
    fn fill(&mut self, queue: &mut Queue, node: &T::Node, moves: &[T::Move], ply: u8) {
        let ratings = &mut [0; MAX_MOVES][..moves.len()];
        self.tree.rate_moves(&mut self.scratch, node, moves, ratings);
        let weight = self.tree.selectivity().map_or(PLAIN_HISTORY_WEIGHT, |it| it.history_weight);
        for (&step, &rating) in moves.iter().zip(&*ratings) {
            let merit = self.history.merit(T::move_index(step), ply).hundredths();
            queue.push(rating + ((merit * weight) >> 10));
        }
    }

    #[inline(always)]
    fn note_refutation(&mut self, index: usize, failures: &[u16], window: Window) {
        let pull = (64 * (i32::from(window.depth) + 1)).min(512);
        self.history.set_killer(window.ply, index as u16);
        self.history.reward(index, window.ply, pull);
        for &failure in failures {
            self.history.reward(failure.into(), window.ply, -pull / 2);
        }
    }
}
