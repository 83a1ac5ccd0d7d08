//! The moves of the game in progress, and the positions between them.

use tetrarch_core::{Game, Side};

pub(super) struct Record<G: Game> {
    pub start: G::Position,
    pub moves: Vec<G::Move>,
    /// The position after each move.
    positions: Vec<G::Position>,
}

impl<G: Game> Record<G> {
    pub fn new(start: G::Position, moves: &[G::Move]) -> Self {
        let mut record = Self { start, moves: Vec::new(), positions: Vec::new() };
        moves.iter().for_each(|&step| record.play(step));
        record
    }

    pub fn position(&self) -> &G::Position {
        self.before(self.moves.len())
    }

    fn before(&self, ply: usize) -> &G::Position {
        ply.checked_sub(1).map_or(&self.start, |previous| &self.positions[previous])
    }

    /// The last move that put something on the board.
    pub fn last_move(&self) -> Option<G::Move> {
        self.moves.iter().rev().copied().find(|&step| step != G::PASS)
    }

    pub fn play(&mut self, legal_move: G::Move) {
        self.positions.push(G::play(self.position(), legal_move));
        self.moves.push(legal_move);
    }

    /// Goes back to the last choice that `side` had, and returns the move that it made.
    pub fn undo(&mut self, side: Side) -> Option<G::Move> {
        let was_choice =
            |&ply: &usize| self.moves[ply] != G::PASS && G::mover(self.before(ply)) == side;
        let ply = (0..self.moves.len()).rev().find(was_choice)?;
        self.positions.truncate(ply);
        self.moves.drain(ply..).next()
    }
}
