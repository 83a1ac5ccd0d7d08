//! What the search needs to know about a game.

use arrayvec::ArrayVec;
use tetrarch_core::Score;

use crate::{Key, Selectivity};

/// No position has more moves.
pub const MAX_MOVES: usize = 128;
/// A [`Reducing`](Style::Reducing) search goes no further from its root.
pub const MAX_PLY: u8 = 127;

/// The moves of one position.
pub type MoveList<M> = ArrayVec<M, MAX_MOVES>;

/// How a search decides where to spend its effort.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For few moves and a steady evaluation. Moves are ordered by their values, and a node is
    /// skipped after a [`Probe`].
    Probing,
    /// For many moves and sudden wins. Moves are ordered by [`Tree::rate_moves`] and by their record
    /// so far, and the late ones get less depth or none, as far as the [`Selectivity`] allows.
    Reducing,
}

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
    /// What one thread keeps from node to node, such as the state of an incremental evaluation.
    type Scratch: Default + Send;

    /// The kind of search. The methods that name a style are called only by that one.
    const STYLE: Style;
    /// [`move_index`](Self::move_index) is below this, which is at most 65,535.
    const MOVE_INDICES: usize;
    /// Half the width of the first window round the previous iteration's score.
    const ASPIRATION: Score;

    /// Calls `body` with the instruction set that the other methods need.
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    /// Adds the legal moves to an empty list. There are none only when the game is over.
    fn moves(self, node: &Self::Node, list: &mut MoveList<Self::Move>);

    /// The position after a legal move.
    fn play(self, node: &Self::Node, legal_move: Self::Move) -> Self::Node;

    /// The static value of a position, which is the final score if the game is over and
    /// [`arrive`](Self::arrive) has not said so.
    fn evaluate(self, scratch: &mut Self::Scratch, node: &Self::Node) -> Score;

    /// The position's identity in the table.
    fn key(self, node: &Self::Node) -> Key;

    /// A number that no other move of the same position has.
    fn move_index(legal_move: Self::Move) -> usize;

    /// Probing: whether a move takes nothing from the remaining depth. Such moves cannot go on for ever.
    fn is_free(_legal_move: Self::Move) -> bool {
        false
    }

    /// Probing: how much later the move into `child` is tried than its value alone would suggest, because
    /// the tree below it is wide.
    fn breadth_penalty(self, _child: &Self::Node) -> Score {
        Score::ZERO
    }

    /// Probing: the probe that may stand in for a search of `depth` plies.
    fn probe(self, _node: &Self::Node, _depth: u8) -> Option<Probe> {
        None
    }

    /// Reducing: hears of each node below the root, in the order of the search, and gives its
    /// result if that is certain. A win counts its plies from the node.
    fn arrive(self, _scratch: &mut Self::Scratch, _node: &Self::Node, _ply: u8) -> Option<Score> {
        None
    }

    /// Reducing: what may be left out. With `None`, the search gives the value of plain minimax.
    fn selectivity(&self) -> Option<&Selectivity> {
        None
    }

    /// Reducing: whether the opponent threatens to win at once, so that no static value holds.
    fn is_threatened(self, _scratch: &mut Self::Scratch, _node: &Self::Node) -> bool {
        false
    }

    /// Reducing: replaces each zero in `ratings` with how likely that move is to be the best, as
    /// hundredths of a logarithm of odds.
    fn rate_moves(
        self,
        _scratch: &mut Self::Scratch,
        _node: &Self::Node,
        _moves: &[Self::Move],
        _ratings: &mut [i32],
    ) {
    }
}
