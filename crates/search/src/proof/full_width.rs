//! A game as full-width alpha-beta sees it when only forced results count.
//!
//! A fastest win never comes back to a position, so the search can ignore repetition within its
//! own line, unless the rules make that depend on the path.

use tetrarch_core::Score;

use super::ProofTree;
use crate::{GameTree, Key, LmrStyle, LmrTree, MAX_PLY, MoveList};

#[derive(Clone, Copy)]
pub(super) struct FullWidthTree<T> {
    pub base: T,
    /// A result that is further from the root counts as none.
    pub horizon: u8,
}

pub(super) struct FullWidthData<D> {
    base: D,
    repetition_keys: [u64; MAX_PLY as usize + 1],
}

impl<D: Default> Default for FullWidthData<D> {
    fn default() -> Self {
        Self { base: D::default(), repetition_keys: [0; _] }
    }
}

impl<T: ProofTree> GameTree for FullWidthTree<T> {
    type Node = T::Node;
    type Move = T::Move;
    type ThreadData = FullWidthData<T::ThreadData>;
    type Style = LmrStyle;

    const MOVE_INDICES: usize = T::MOVE_INDICES;
    const ASPIRATION: Score = Score::STEP;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.base.run(body)
    }

    #[inline(always)]
    fn moves(self, node: &T::Node, list: &mut MoveList<T::Move>) {
        self.base.moves(node, list);
    }

    #[inline(always)]
    fn play(self, node: &T::Node, legal_move: T::Move) -> T::Node {
        self.base.play(node, legal_move)
    }

    #[inline(always)]
    fn evaluate(self, _: &mut Self::ThreadData, _: &T::Node) -> Score {
        Score::ZERO
    }

    #[inline(always)]
    fn key(self, node: &T::Node) -> Key {
        self.base.key(node).in_domain(1)
    }

    #[inline(always)]
    fn move_index(legal_move: T::Move) -> usize {
        T::move_index(legal_move)
    }
}

impl<T: ProofTree> LmrTree for FullWidthTree<T> {
    #[inline(always)]
    fn terminal_score(self, data: &mut Self::ThreadData, node: &T::Node, ply: u8) -> Option<Score> {
        if self.base.has_path_in_keys() {
            let key = self.base.repetition_key(node, self.base.key(node));
            data.repetition_keys[usize::from(ply)] = key;
            if data.repetition_keys[1..usize::from(ply)].contains(&key) {
                return Some(Score::ZERO);
            }
        }
        let result = self.base.terminal_score(&mut data.base, node, ply)?;
        let is_near = |plies| u32::from(ply) + plies <= self.horizon.into();
        Some(if result.plies_to_end().is_some_and(is_near) { result } else { Score::ZERO })
    }

    #[inline(always)]
    fn policy_logits(
        self,
        data: &mut Self::ThreadData,
        node: &T::Node,
        moves: &[T::Move],
        logits: &mut [i32],
    ) {
        self.base.policy_logits(&mut data.base, node, moves, logits);
    }
}
