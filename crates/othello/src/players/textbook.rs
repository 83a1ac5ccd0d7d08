//! The two players that courses start with, which only count flips.

use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    Certainty, Choice, Evaluation, Feature, Game, Options, Parameter, Player, Random, Request,
    Result, Score, Seed,
};

use crate::board::Board;
use crate::kernel::Kernel;
use crate::square::{Move, Squares};
use crate::{Othello, Position};

pub(crate) struct Textbook {
    minds_the_reply: bool,
    random: Random,
}

/// A move, the discs that it flips, and those counted against it.
#[derive(Clone, Copy)]
struct Exchange {
    step: Move,
    gained: i32,
    lost: i32,
}

impl Exchange {
    fn net(self) -> i32 {
        self.gained - self.lost
    }
}

fn flip_count(board: Board, step: Move) -> i32 {
    step.square().map_or(0, |square| Portable.flips(board, square).count_ones() as i32)
}

fn most_flips(board: Board) -> i32 {
    let counts =
        Squares(Portable.moves(board)).map(|square| flip_count(board, Move::Place(square)));
    counts.max().unwrap_or(0)
}

impl Textbook {
    /// Plays the move that flips the most discs.
    pub fn greedy() -> Self {
        Self { minds_the_reply: false, random: Seed::default().random() }
    }

    /// Subtracts the most that the opponent can flip in reply.
    pub fn net_flips(options: &mut Options) -> Result<Self> {
        let reply =
            Parameter::switch("reply", true, ["off", "on"]).meaning("Without it, this is greedy.");
        Ok(Self { minds_the_reply: options.parameter(reply)? > 0.0, ..Self::greedy() })
    }

    fn exchanges(&self, position: &Position) -> Vec<Exchange> {
        let exchange = |step| Exchange {
            step,
            gained: flip_count(position.board, step),
            lost: if self.minds_the_reply { most_flips(position.play(step).board) } else { 0 },
        };
        Othello::legal_moves(position).into_iter().map(exchange).collect()
    }
}

impl Player<Othello> for Textbook {
    fn new_game(&mut self, seed: Seed) {
        self.random = seed.random();
    }

    fn choose(&mut self, position: &Position, _: &Request<Move>) -> Choice<Move> {
        let mut exchanges = self.exchanges(position);
        let nodes = 1 + exchanges.len() as u64;
        let best = exchanges.iter().map(|exchange| exchange.net()).max();
        exchanges.retain(|exchange| Some(exchange.net()) == best);
        Choice {
            line: exchanges.choose(&mut self.random).map(|best| best.step).into_iter().collect(),
            score: Score::from_units(best.unwrap_or_else(|| position.board.final_score())),
            certainty: if best.is_none() { Certainty::Exact } else { Certainty::Heuristic },
            depth: best.map_or(0, |_| 1 + u8::from(self.minds_the_reply)),
            nodes,
        }
    }

    fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        let best = self.exchanges(position).into_iter().max_by_key(|exchange| exchange.net());
        let (gained, lost) = best.map_or((0, 0), |best| (best.gained, best.lost));
        let flips = Feature::new("flips", gained.into(), lost.into(), 1.0);
        Some(Evaluation { features: vec![flips] })
    }
}
