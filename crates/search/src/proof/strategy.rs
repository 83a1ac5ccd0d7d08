//! Walking through a whole proof, for a certificate.

use tetrarch_core::Score;

use super::children::principal;
use super::dfpn::Dfpn;
use super::entry::{ProofEntry, Status};
use super::table::{Goal, ProofTable};
use super::{ProofSearch, ProofTree};
use crate::{Halted, MoveList, NodeCounter, SearchBudget};

/// One of the winner's moves in a proof.
#[derive(Debug, Clone, Copy)]
pub struct StrategyMove<M> {
    /// The move.
    pub mv: M,
    /// Whether the position after it has been walked through already, and so is left out.
    pub is_transposition: bool,
}

struct Walk<'a, T: ProofTree> {
    thread: Dfpn<'a, T>,
    may_transpose: &'a dyn Fn(&T::Node, u8) -> bool,
    on_move: &'a mut dyn FnMut(StrategyMove<T::Move>),
}

impl<T: ProofTree> ProofSearch<'_, T> {
    /// Gives the winner's moves in the proof that was just found, depth first. The loser's moves
    /// are taken in the order of their indices. A node that has a `terminal_score` gets no move.
    ///
    /// What the table has lost is proved again, within `budget`. `may_transpose` tells whether a
    /// node may be left out that has been seen to take at most so many plies.
    pub fn strategy(
        &self,
        proved: Score,
        budget: &SearchBudget,
        may_transpose: &dyn Fn(&T::Node, u8) -> bool,
        on_move: &mut dyn FnMut(StrategyMove<T::Move>),
    ) -> Result<(), Halted> {
        let plies = proved.plies_to_end().expect("a proof is of a win or a loss") as u8;
        let goal = Goal { mover_attacks: proved.is_win(), horizon: Some(plies) };
        let table = ProofTable { tt: self.tt, goal };
        let thread = Dfpn::new(self.tree, table, NodeCounter::new(budget), u64::MAX);
        Walk { thread, may_transpose, on_move }.node(&self.root, 0, plies)
    }
}

impl<T: ProofTree> Walk<'_, T> {
    /// Walks a node that is won within `plies`. Since they only fall, the walk ends even where the
    /// table's proofs lead round in a circle.
    fn node(&mut self, node: &T::Node, ply: u8, plies: u8) -> Result<(), Halted> {
        let tree = self.thread.tree;
        tree.run(
            #[inline(always)]
            || {
                self.thread.count_node(ply);
                if self.thread.is_halted {
                    return Err(Halted);
                }
                if tree.terminal_score(&mut self.thread.data, node, ply).is_some() {
                    Ok(())
                } else if self.thread.table.goal.attacks_at(ply) {
                    self.winners_turn(node, ply, plies)
                } else {
                    self.thread.enter(node, tree.proof_key(node), ply);
                    let mut moves = MoveList::new();
                    tree.moves(node, &mut moves);
                    moves.sort_unstable_by_key(|&mv| T::move_index(mv));
                    for mv in moves {
                        self.node(&tree.play(node, mv), ply + 1, plies - 1)?;
                    }
                    Ok(())
                }
            },
        )
    }

    #[inline(always)]
    fn winners_turn(&mut self, node: &T::Node, ply: u8, plies: u8) -> Result<(), Halted> {
        let thread = &mut self.thread;
        thread.table.goal.horizon = Some(ply + plies);
        // The win that is promised may pass through an earlier position of the walk.
        thread.first_ply = if thread.tree.has_path_in_keys() { 0 } else { ply };
        let moves = thread.moves(node, ply);
        let (_, children) = thread.solve(node, ply, &moves);
        if thread.is_halted {
            return Err(Halted);
        }
        let child = *principal(&children, true).expect("what was proved once can be proved again");
        let Status::Proved { plies, is_written } = child.entry.status else { unreachable!() };
        let next = thread.tree.play(node, child.mv);
        let is_transposition = is_written && (self.may_transpose)(&next, plies);
        (self.on_move)(StrategyMove { mv: child.mv, is_transposition });
        if !is_transposition && plies > 0 {
            self.node(&next, ply + 1, plies)?;
            let status = Status::Proved { plies, is_written: true };
            self.thread.table.store(child.key, ply + 1, ProofEntry { status, ..child.entry });
        }
        Ok(())
    }
}
