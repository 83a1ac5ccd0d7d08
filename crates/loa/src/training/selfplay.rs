//! One game of the network against itself, as positions to learn from.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Game, Random, Score};
use tetrarch_search::{Budget, Search, Selectivity, Table};

use crate::best::Selective;
use crate::judge::Judge;
use crate::kernel::Kernel;
use crate::network::Networks;
use crate::root::root_moves;
use crate::square::Size;
use crate::{LinesOfAction, Move, Position};

/// For each of ten games, its place among the variants.
const VARIANTS: [usize; 10] = [0, 0, 0, 0, 0, 0, 1, 1, 2, 2];
const MAX_RANDOM_PLIES: u16 = 10;
/// So that it also learns what careless play leads to.
const BLUNDER_CHANCE: f64 = 0.04;
/// A network that knows nothing yet would wander for ever.
const MAX_PLIES: u16 = 160;
/// The share of a label that comes from the next position's.
const HINDSIGHT: f32 = 0.7;

#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub own: u64,
    pub other: u64,
    pub size: Size,
    pub best: Move,
    /// The mover's expected score, from 0 to 1.
    pub label: f32,
}

pub(super) fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

fn expected_score(score: Score) -> f32 {
    chance(score.units().clamp(-20.0, 20.0) as f32)
}

pub(super) struct Players<'a, K> {
    pub kernel: K,
    pub networks: &'a Networks,
    pub selectivity: &'a Selectivity,
    pub budget: &'a Budget,
    pub depth: u8,
}

impl<K: Kernel> Players<'_, K> {
    pub fn play(&self, table: &mut Table, random: &mut Random) -> Vec<Sample> {
        let start = LinesOfAction::VARIANTS[VARIANTS[random.random_range(0..VARIANTS.len())]].start;
        let mut position: Position = start.parse().expect("the start is a position");
        let (size, random_plies) = (position.board.size, random.random_range(2..=MAX_RANDOM_PLIES));
        // Each with whether the game went on with its best move.
        let mut turns = Vec::new();
        table.clear();
        while position.plies < MAX_PLIES
            && let moves = root_moves(&position)
            && let Some(any) = moves.choose(random)
        {
            let mut step = any.step;
            if position.plies >= random_plies {
                let Self { kernel, selectivity, budget, .. } = *self;
                let (network, judge) = (self.networks.for_size(size), &Judge::new(&position));
                let tree = Selective { kernel, network, judge, selectivity };
                let (board, depth) =
                    (&position.board, (self.depth - random.random_range(0..2)).max(1));
                let choice =
                    Search { tree, table, budget, threads: 1 }.deepen(board, &moves, depth, None);
                // The search sees such a win without asking the network.
                if choice.score == Score::win_in(1) {
                    break;
                }
                let (best, label) = (choice.line[0], expected_score(choice.score));
                step = if random.random_bool(BLUNDER_CHANCE) { step } else { best };
                turns.push((
                    Sample { own: board.own, other: board.other, size, best, label },
                    step == best,
                ));
            }
            position = position.play(step);
        }
        with_hindsight(turns)
    }
}

fn with_hindsight(mut turns: Vec<(Sample, bool)>) -> Vec<Sample> {
    let mut next_label = None::<f32>;
    for (sample, followed) in turns.iter_mut().rev() {
        if let Some(next) = next_label.filter(|_| *followed) {
            sample.label += HINDSIGHT * (1.0 - next - sample.label);
        }
        next_label = Some(sample.label);
    }
    turns.into_iter().map(|(sample, _)| sample).collect()
}
