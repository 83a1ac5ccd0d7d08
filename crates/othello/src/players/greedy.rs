//! The two players that courses start with, which only count flips.

use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    Certainty, Choice, Evaluation, Feature, Game, Options, Parameter, Player, Random, Request,
    Result, Score, Seed,
};

use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::square::{OthelloMove, squares_of};
use crate::{Othello, OthelloPosition};

pub(crate) struct GreedyPlayer {
    subtracts_reply: bool,
    random: Random,
}

/// A move, the discs that it flips, and those counted against it.
#[derive(Clone, Copy)]
struct FlipCount {
    mv: OthelloMove,
    gained: i32,
    lost: i32,
}

impl FlipCount {
    fn net(self) -> i32 {
        self.gained - self.lost
    }
}

fn flip_count(board: OthelloBoard, mv: OthelloMove) -> i32 {
    mv.square().map_or(0, |square| Portable.flips(board, square).count() as i32)
}

fn most_flips(board: OthelloBoard) -> i32 {
    let counts = squares_of(Portable.moves(board))
        .map(|square| flip_count(board, OthelloMove::Place(square)));
    counts.max().unwrap_or(0)
}

impl GreedyPlayer {
    /// Plays the move that flips the most discs.
    pub fn greedy() -> Self {
        Self { subtracts_reply: false, random: Seed::default().random() }
    }

    /// Subtracts the most that the opponent can flip in reply.
    pub fn net_flips(options: &mut Options) -> Result<Self> {
        let reply =
            Parameter::switch("reply", true, ["off", "on"]).meaning("Without it, this is greedy.");
        Ok(Self { subtracts_reply: options.parameter(reply)? > 0.0, ..Self::greedy() })
    }

    fn counts(&self, position: &OthelloPosition) -> Vec<FlipCount> {
        let count = |mv| FlipCount {
            mv,
            gained: flip_count(position.board, mv),
            lost: if self.subtracts_reply { most_flips(position.play(mv).board) } else { 0 },
        };
        Othello::legal_moves(position).into_iter().map(count).collect()
    }
}

impl Player<Othello> for GreedyPlayer {
    fn new_game(&mut self, seed: Seed) {
        self.random = seed.random();
    }

    fn choose(
        &mut self,
        position: &OthelloPosition,
        _: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        let mut counts = self.counts(position);
        let nodes = 1 + counts.len() as u64;
        let best = counts.iter().map(|count| count.net()).max();
        counts.retain(|count| Some(count.net()) == best);
        Choice {
            line: counts.choose(&mut self.random).map(|best| best.mv).into_iter().collect(),
            score: Score::from_units(best.unwrap_or_else(|| position.board.final_score())),
            certainty: if best.is_none() { Certainty::Exact } else { Certainty::Heuristic },
            depth: best.map_or(0, |_| 1 + u8::from(self.subtracts_reply)),
            nodes,
        }
    }

    fn evaluate(&self, position: &OthelloPosition) -> Option<Evaluation> {
        let best = self.counts(position).into_iter().max_by_key(|count| count.net());
        let (gained, lost) = best.map_or((0, 0), |best| (best.gained, best.lost));
        let flips = Feature::new("flips", gained.into(), lost.into(), 1.0);
        Some(Evaluation { features: vec![flips] })
    }
}
