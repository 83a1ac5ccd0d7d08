//! What the search needs to know about a game.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::Key;
use crate::thread::SearchStyle;

/// No position has more moves.
pub const MAX_MOVES: usize = 128;
/// The search of an [`LmrTree`](crate::LmrTree) goes no further from its root.
pub const MAX_PLY: u8 = 127;

/// The moves of one position.
pub type MoveList<M> = ArrayVec<M, MAX_MOVES>;

/// A game's rules and evaluation, as the search sees them. Scores are for the side to move.
///
/// A game also implements the trait of its [`Style`](Self::Style).
///
/// Mark the methods `#[inline(always)]`, so that they are compiled inside [`run`](Self::run).
pub trait GameTree: Copy + Send + Sync {
    /// A position. It is copied at every move, so keep it small.
    type Node: Copy + Send + Sync;
    /// A move or a pass.
    type Move: Copy + Eq + Send + Sync;
    /// What one thread keeps from node to node, such as an NNUE accumulator.
    type ThreadData: Default + Send;
    /// [`ProbCutStyle`](crate::ProbCutStyle) or [`LmrStyle`](crate::LmrStyle).
    type Style: SearchStyle<Self>;

    /// [`move_index`](Self::move_index) is below this, which is at most 65,535.
    const MOVE_INDICES: usize;
    /// Half the width of the first aspiration window round the previous iteration's score.
    const ASPIRATION: Score;

    /// Calls `body` with the instruction set that the other methods need.
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    /// How much higher a search of `depth` plies is likely to score than one of a ply less. The
    /// aspiration window moves by this.
    fn expected_rise(self, _node: &Self::Node, _depth: u8) -> Score {
        Score::ZERO
    }

    /// Adds the legal moves to an empty list. There are none only when the game is over.
    fn moves(self, node: &Self::Node, list: &mut MoveList<Self::Move>);

    /// The position after a legal move.
    fn play(self, node: &Self::Node, legal_move: Self::Move) -> Self::Node;

    /// The static evaluation. If the game is over it is the final score, unless
    /// [`terminal_score`](crate::LmrTree::terminal_score) gives that.
    fn evaluate(self, data: &mut Self::ThreadData, node: &Self::Node) -> Score;

    /// The position's identity in the transposition table.
    fn key(self, node: &Self::Node) -> Key;

    /// A number that no other move of the same position has.
    fn move_index(legal_move: Self::Move) -> usize;
}
