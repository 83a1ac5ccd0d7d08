//! Finding the fastest win, or the longest defence.
//!
//! Proof-number search finds some win and then shorter ones, which bounds the distance from above.
//! Full-width alpha-beta with iterative deepening bounds it from below, until the two meet.

use tetrarch_core::{Certainty, Choice, Limit, Request};

use super::children::defence;
use super::entry::Status;
use super::full_width::FullWidthTree;
use super::prover::Attempts;
use super::table::Goal;
use super::{ProofSearch, ProofTree};
use crate::{IterativeDeepening, RootMove};

/// Proof-number search gets one node for so many of alpha-beta's: before it has a proof, and after
/// that or under a limit of depth.
const FIRST_PROOF_SHARE: u64 = 2;
const LATER_SHARE: u64 = 32;
const LEAST_SLICE: u64 = 256;

fn plies<M>(choice: &Choice<M>) -> u8 {
    choice.score.plies_to_end().unwrap_or(0) as u8
}

fn exact<M>(choice: Choice<M>) -> Choice<M> {
    Choice { certainty: Certainty::Exact, ..choice }
}

impl<T: ProofTree> ProofSearch<'_, T> {
    /// The result of perfect play. If the limit comes first, the answer may still be a proved
    /// bound. Its depth is that of the last full-width search.
    pub fn fastest_result(&mut self, request: &Request<T::Move>) -> Choice<T::Move> {
        let choice = self.narrow_bounds(request);
        Choice { nodes: self.budget.nodes(), ..choice }
    }

    fn narrow_bounds(&mut self, request: &Request<T::Move>) -> Choice<T::Move> {
        let max_depth = request.max_depth.min(Limit::MAX_DEPTH);
        let moves: Vec<_> = self.moves.iter().copied().map(RootMove::new).collect();
        let mut attempts = Attempts::new(self.estimate.score);
        let mut proof = None::<Choice<T::Move>>;
        let mut answer = Choice { depth: 0, ..self.estimate.clone() };
        for depth in 1..=max_depth {
            // The TT grows with the search, so that an easy problem touches little memory.
            self.tt.start_search(self.budget.nodes().saturating_mul(256));
            let before = self.budget.nodes();
            let horizon = proof.as_ref().map_or(u8::MAX, |proof| plies(proof) - 1);
            let tree = FullWidthTree { base: self.tree, horizon };
            let Self { budget, threads, .. } = *self;
            let search = IterativeDeepening { tree, tt: self.tt, budget, threads };
            let choice = search.deepen(&self.root, &moves, depth, None);
            // A search that was cut short may have seen only the moves that lose.
            if choice.depth < depth && !budget.allows_iteration() {
                break;
            }
            // Every result that is sooner than this one lay within the depth searched.
            if choice.score.is_decisive() && plies(&choice) <= choice.depth + 1 {
                return exact(choice);
            }
            if let Some(proof) = proof.take_if(|_| depth >= horizon) {
                return exact(Choice { depth, ..with_defence(proof, choice.best_move()) });
            }

            let is_first = proof.is_none() && request.max_depth > Limit::MAX_DEPTH;
            let share = if is_first { FIRST_PROOF_SHARE } else { LATER_SHARE };
            let last_node = budget.nodes() + (budget.nodes() - before) / share + LEAST_SLICE;
            while let Some(nodes) = last_node.checked_sub(budget.nodes()).filter(|&it| it > 0)
                && budget.allows_iteration()
            {
                let nodes = nodes.div_ceil(threads as u64);
                let found = match &proof {
                    Some(proof) => self.shorten(proof, nodes),
                    None => attempts.advance(self.prover(), nodes),
                };
                match found {
                    // A line might come back to the root, and then take a move that was left out.
                    Some(it) if !it.score.is_decisive() && !request.excluded.is_empty() => break,
                    Some(it) if it.certainty.is_exact() => return Choice { depth, ..it },
                    _ => proof = found.or(proof),
                }
            }
            let is_better =
                |it: &&Choice<_>| !answer.certainty.settles_outcome() || plies(it) < plies(&answer);
            answer =
                Choice { depth, ..proof.as_ref().filter(is_better).unwrap_or(&answer).clone() };
            answer.nodes = budget.nodes();
            if let Some(listener) = request.on_progress {
                listener(&answer);
            }
        }
        answer
    }

    /// A shorter proof, or the same one made exact, if about `nodes` are enough.
    pub(super) fn shorten(&self, proof: &Choice<T::Move>, nodes: u64) -> Option<Choice<T::Move>> {
        let goal = Goal { mover_attacks: proof.score.is_win(), horizon: Some(plies(proof) - 1) };
        let (status, children) = self.prover().search(goal, nodes);
        match status {
            Status::Proved { plies, .. } => Some(self.prover().proved(goal, plies, &children)),
            Status::Open(_) => None,
            Status::Disproved { .. } => {
                Some(exact(with_defence(proof.clone(), defence(&children))))
            }
        }
    }
}

/// A proof that cannot be shortened. If it is of a loss, `defence` is a move that lasts as long.
fn with_defence<M: Copy + Eq>(proof: Choice<M>, defence: Option<M>) -> Choice<M> {
    match defence {
        Some(mv) if proof.score.is_loss() && defence != proof.best_move() => {
            Choice { line: vec![mv], ..proof }
        }
        _ => proof,
    }
}
