//! What the search needs to know about a game.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::Key;

pub(crate) const MAX_MOVES: usize = 128;

/// The moves of one position.
pub type MoveList<M> = ArrayVec<M, MAX_MOVES>;

/// A shallow search whose result predicts that of a deep one: Buro's ProbCut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Probe {
    /// The depth of the shallow search.
    pub depth: u8,
    /// How far outside the window its result must fall for the deep search to be skipped.
    pub margin: Score,
    /// The same for the static evaluation, which is tried first.
    pub static_margin: Score,
}

/// A game's rules and evaluation, as the search sees them. Scores are for the side to move.
///
/// Mark the methods `#[inline(always)]`, so that they are compiled inside [`run`](Self::run).
pub trait Tree: Copy + Send + Sync {
    /// A position. It is copied at every move, so keep it small.
    type Node: Copy + Send + Sync;
    /// A move or a pass.
    type Move: Copy + Eq + Send + Sync;

    /// [`move_index`](Self::move_index) is below this, which is at most 65,535.
    const MOVE_INDICES: usize;
    /// Half the width of the first window round the previous iteration's score.
    const ASPIRATION: Score;

    /// Calls `body` with the instruction set that the other methods need.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    /// Adds the legal moves to an empty list. There are none only when the game is over.
    fn moves(self, node: &Self::Node, list: &mut MoveList<Self::Move>);

    /// The position after a legal move.
    fn play(self, node: &Self::Node, legal_move: Self::Move) -> Self::Node;

    /// The static value of a position, which is the final score if the game is over.
    fn evaluate(self, node: &Self::Node) -> Score;

    /// The position's identity in the table.
    fn key(self, node: &Self::Node) -> Key;

    /// A number that no other move of the same position has.
    fn move_index(legal_move: Self::Move) -> usize;

    /// Whether a move takes nothing from the remaining depth. Such moves cannot go on for ever.
    fn is_free(_legal_move: Self::Move) -> bool {
        false
    }

    /// How much later the move into `child` is tried than its value alone would suggest, because
    /// the tree below it is wide.
    fn breadth_penalty(self, _child: &Self::Node) -> Score {
        Score::ZERO
    }

    /// The probe that may stand in for a search of `depth` plies.
    fn probe(self, _node: &Self::Node, _depth: u8) -> Option<Probe> {
        None
    }
}
