//! A game with alternating turns, as far as it has been played.

use crate::{Game, Result, Side};

/// Room for the moves of most games, so that playing one allocates nothing.
const EXPECTED_MOVES: usize = 128;

/// The name of the last named position that some moves from `start` pass through.
pub fn opening_of<G: Game>(start: &G::Position, moves: &[G::Move]) -> Option<&'static str> {
    let mut name = G::opening_name(start);
    let mut position = start.clone();
    for &step in moves.iter().take(G::NAMED_PLIES) {
        position = G::play(&position, step);
        name = G::opening_name(&position).or(name);
    }
    name
}

/// A starting position, the legal moves made since, and where they have led.
pub struct History<G: Game> {
    start: G::Position,
    moves: Vec<G::Move>,
    position: G::Position,
    legal: Vec<G::Move>,
    pub(crate) is_capped: bool,
}

impl<G: Game> Default for History<G> {
    /// The standard start.
    fn default() -> Self {
        Self::new(G::start(), &[])
    }
}

impl<G: Game> Clone for History<G> {
    fn clone(&self) -> Self {
        let roomy = |moves: &[G::Move]| {
            let mut copy = Vec::with_capacity(moves.len() + EXPECTED_MOVES);
            copy.extend_from_slice(moves);
            copy
        };
        let start = self.start.clone();
        let position = self.position.clone();
        Self {
            start,
            moves: roomy(&self.moves),
            position,
            legal: roomy(&self.legal),
            is_capped: self.is_capped,
        }
    }
}

impl<G: Game> History<G> {
    /// The game after some legal moves, passes included.
    pub fn new(start: G::Position, moves: &[G::Move]) -> Self {
        let position = moves.iter().fold(start.clone(), |at, &step| G::play(&at, step));
        Self {
            start,
            moves: moves.to_vec(),
            legal: G::legal_moves(&position),
            position,
            is_capped: true,
        }
    }

    /// The game after a list of moves, in which forced passes may be left out.
    pub fn parse(start: G::Position, moves: &str) -> Result<Self> {
        let (_, moves) = G::play_moves(&start, moves)?;
        Ok(Self::new(start, &moves))
    }

    /// The position before the moves.
    pub fn start(&self) -> &G::Position {
        &self.start
    }

    /// That position as text, unless it is the standard start.
    pub fn unusual_start(&self) -> Option<String> {
        Some(self.start.to_string()).filter(|start| *start != G::start().to_string())
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The position now.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// The side to move.
    pub fn mover(&self) -> Side {
        G::mover(&self.position)
    }

    /// The side that made the move numbered `ply`, from 0.
    pub fn mover_at(&self, ply: usize) -> Side {
        let opener = G::mover(&self.start);
        if ply.is_multiple_of(2) { opener } else { opener.other() }
    }

    /// The number of moves at which a referee calls the game a draw.
    pub(crate) fn move_cap(&self) -> usize {
        if self.is_capped { G::MOVE_CAP } else { usize::MAX }
    }

    /// The legal moves now.
    pub fn legal_moves(&self) -> &[G::Move] {
        &self.legal
    }

    /// Whether a pass is the only move.
    pub fn must_pass(&self) -> bool {
        G::PASS.is_some_and(|pass| self.legal == [pass])
    }

    /// The last move that was no pass.
    pub fn last_move(&self) -> Option<G::Move> {
        self.moves.iter().rev().copied().find(|&step| Some(step) != G::PASS)
    }

    /// Plays a pass, if that is the only move.
    pub fn pass_if_forced(&mut self) {
        if self.must_pass() {
            self.play(self.legal[0]);
        }
    }

    /// Plays a legal move.
    #[inline]
    pub fn play(&mut self, legal_move: G::Move) {
        self.position = G::play(&self.position, legal_move);
        self.moves.push(legal_move);
        self.legal.clear();
        G::list_moves(&self.position, &mut self.legal);
    }

    /// Takes back all but the first `plies` moves.
    pub fn truncate(&mut self, plies: usize) {
        let kept = &self.moves[..plies.min(self.moves.len())];
        *self = Self { is_capped: self.is_capped, ..Self::new(self.start.clone(), kept) };
    }
}
