//! What a player is asked, and what it answers.

use std::fmt::Display;

use rand::seq::IndexedRandom;

use crate::{Certainty, Evaluation, Game, Limit, Notes, Random, Score, Seed, StopSignal};

/// Hears each better-founded answer as a search goes on.
pub type Listener<'a, M> = Option<&'a dyn Fn(&Choice<M>)>;

/// What is asked of one search.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a, M> {
    /// What the move may cost.
    pub limit: Limit,
    /// The most plies to search, whatever else the limit allows.
    pub max_depth: u8,
    /// Ends the search early. The answer is then the best so far.
    pub stop: &'a StopSignal,
    /// Moves that the search leaves out at its root. They are never all the legal ones.
    pub excluded: &'a [M],
    /// Whether a player that can prove a win may spend more on that, where one looks near.
    pub seeks_proof: bool,
    /// Who is told how the search goes.
    pub on_progress: Listener<'a, M>,
}

impl<'a, M> Request<'a, M> {
    /// A request that reports no progress.
    pub fn new(limit: Limit, stop: &'a StopSignal) -> Self {
        let max_depth = if let Limit::Depth(depth) = limit { depth } else { u8::MAX };
        Self { limit, max_depth, stop, excluded: &[], seeks_proof: false, on_progress: None }
    }

    /// The same, with at most `depth` plies.
    #[must_use]
    pub fn within(self, depth: u8) -> Self {
        Self { max_depth: self.max_depth.min(depth), ..self }
    }

    /// The same, for the best move that is none of `moves`.
    #[must_use]
    pub fn excluding(self, moves: &'a [M]) -> Self {
        Self { excluded: moves, ..self }
    }

    /// The same, for a person who studies the position, and would rather have a proof than an estimate.
    #[must_use]
    pub fn seeking_proof(self) -> Self {
        Self { seeks_proof: true, ..self }
    }

    /// The same, with a listener.
    #[must_use]
    pub fn reporting(self, listener: &'a dyn Fn(&Choice<M>)) -> Self {
        Self { on_progress: Some(listener), ..self }
    }
}

/// A player's answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice<M> {
    /// The expected line, which starts with the move to play. Empty when the game is over.
    pub line: Vec<M>,
    /// The value for the side to move, in the player's own units.
    pub score: Score,
    /// What stands behind the score.
    pub certainty: Certainty,
    /// The plies searched.
    pub depth: u8,
    /// The positions visited. For a move from an opening book there are none.
    pub nodes: u64,
}

impl<M: Display> Choice<M> {
    /// The same with the names of its moves.
    pub fn named(&self) -> Choice<String> {
        Choice {
            line: self.line.iter().map(ToString::to_string).collect(),
            score: self.score,
            certainty: self.certainty,
            depth: self.depth,
            nodes: self.nodes,
        }
    }

    /// The answer as notes on its move.
    pub fn notes(&self) -> Notes {
        let mut notes = Notes::new();
        notes.insert("score".into(), self.score.into());
        notes.extend(self.certainty.notes());
        notes.insert("depth".into(), self.depth.into());
        notes.insert("nodes".into(), self.nodes.into());
        notes.insert("line".into(), self.line.iter().map(ToString::to_string).collect());
        notes
    }
}

impl<M: Copy> Choice<M> {
    /// The answer in a game that is over.
    pub fn at_end(score: Score) -> Self {
        Self { line: Vec::new(), score, certainty: Certainty::Exact, depth: 0, nodes: 1 }
    }

    /// The same as an answer for the position before, in which `step` was played.
    #[must_use]
    pub fn after(self, step: M) -> Self {
        let line = [step].into_iter().chain(self.line).collect();
        let score = self.score.before_the_move();
        Self { line, score, depth: self.depth.saturating_add(1), ..self }
    }

    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<M> {
        self.line.first().copied()
    }
}

/// Something that chooses moves.
pub trait Player<G: Game>: Send {
    /// Its [`Agent::fingerprint`](crate::Agent::fingerprint).
    fn fingerprint(&self) -> String {
        String::new()
    }

    /// Forgets everything, so that a game depends only on its own moves and on `seed`.
    fn new_game(&mut self, seed: Seed);

    /// Chooses a legal move, or none if the game is over.
    fn choose(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move>;

    /// The player's static view of a position, if it has one.
    fn evaluate(&self, _position: &G::Position) -> Option<Evaluation> {
        None
    }

    /// Its [`Agent::settings_file`](crate::Agent::settings_file).
    fn settings_file(&self) -> Option<String> {
        None
    }
}

/// Plays any legal move, in any game.
#[derive(Debug)]
pub struct RandomPlayer(Random);

impl Default for RandomPlayer {
    fn default() -> Self {
        Self(Seed::default().random())
    }
}

impl<G: Game> Player<G> for RandomPlayer {
    fn new_game(&mut self, seed: Seed) {
        self.0 = seed.random();
    }

    fn choose(&mut self, position: &G::Position, _: &Request<G::Move>) -> Choice<G::Move> {
        let line = G::legal_moves(position).choose(&mut self.0).copied().into_iter().collect();
        let result = G::outcome(position).map(|outcome| outcome.score_for(G::mover(position)));
        let certainty = if result.is_some() { Certainty::Exact } else { Certainty::Heuristic };
        Choice { line, score: result.unwrap_or_default(), certainty, depth: 0, nodes: 1 }
    }
}
