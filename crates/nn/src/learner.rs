//! Games that learn their evaluation by self-play, one round at a time.

use std::fmt;

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Result, Seed};

use crate::SelfPlay;

/// Everything that decides the outcome of a training run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrainingPlan {
    /// Rounds of playing and fitting.
    pub rounds: u32,
    /// Games in each round.
    pub games: u32,
    /// The depth of the searches that choose and score their moves.
    pub depth: u8,
    /// The learning rate of the first round, as a share of the full one.
    pub rate: f32,
    /// The origin of every random choice.
    pub seed: Seed,
}

impl fmt::Display for TrainingPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rounds, games, depth, rate, seed: Seed(seed) } = self;
        write!(f, "{rounds} rounds of {games} games at depth {depth}, rate {rate}, seed {seed}")
    }
}

/// What one round did.
#[derive(Debug, Clone, PartialEq)]
pub struct RoundReport {
    /// The positions that it fitted to.
    pub positions: u64,
    /// The root-mean-square error on games that are never fitted to, for each part of the game.
    pub held_out_errors: Vec<(&'static str, f64)>,
}

/// An evaluation in training.
pub trait Learner: Send {
    /// Plays and fits the round numbered `round`, from 0, on rayon's threads. Returns `None`, with
    /// nothing changed, if the games were stopped.
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport>;

    /// All that the next round depends on, to be saved, or overwritten with what was saved.
    fn state(&mut self) -> &mut [u8];

    /// The contents of a weights file that players can load.
    fn weights(&self) -> Vec<u8>;
}

/// A game with a learned evaluation.
pub trait Trainable {
    /// The plan for a run that is given no other.
    const DEFAULT_PLAN: TrainingPlan;
    /// The contents of the built-in weights file.
    const BUILT_IN: &'static [u8];

    /// Makes a learner that starts from the contents of a weights file, or from nothing.
    /// Its results depend neither on the number of threads nor on `kernel`.
    fn learner(
        plan: TrainingPlan,
        weights: Option<&[u8]>,
        kernel: InstructionSet,
    ) -> Result<Box<dyn Learner>>;
}
