//! One self-play game, as positions that are labelled by TD(λ).

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Game, Random, Score};
use tetrarch_search::{
    EvalCache, IterativeDeepening, SearchBudget, Selectivity, TranspositionTable,
};

use super::sample::LoaSample;
use crate::best::NnueTree;
use crate::draws::DrawDetector;
use crate::kernel::LoaKernel;
use crate::nnue::NnueSet;
use crate::root::root_moves;
use crate::{LinesOfAction, LoaPosition};

/// For each of ten games, its place among the variants.
const VARIANTS: [usize; 10] = [0, 0, 0, 0, 0, 0, 1, 1, 2, 2];
const MAX_RANDOM_PLIES: u16 = 10;
/// So that it also learns what careless play leads to.
const BLUNDER_CHANCE: f64 = 0.04;
/// A network that knows nothing yet would wander for ever.
const MAX_PLIES: u16 = 160;
/// The λ of TD(λ): the share of a label that comes from the next position's.
const TD_LAMBDA: f32 = 0.7;

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

fn expected_score(score: Score) -> f32 {
    sigmoid(score.units().clamp(-20.0, 20.0) as f32)
}

pub(super) struct SelfPlayer<'a, K> {
    pub kernel: K,
    pub networks: &'a NnueSet,
    pub cache: &'a EvalCache,
    pub selectivity: &'a Selectivity,
    pub budget: &'a SearchBudget,
    pub depth: u8,
}

impl<K: LoaKernel> SelfPlayer<'_, K> {
    pub fn play(&self, tt: &mut TranspositionTable, random: &mut Random) -> Vec<LoaSample> {
        let start = LinesOfAction::VARIANTS[VARIANTS[random.random_range(0..VARIANTS.len())]].start;
        let mut position: LoaPosition = start.parse().expect("the start is a position");
        let size = position.board.size;
        let random_plies = random.random_range(2..=MAX_RANDOM_PLIES);
        let mut turns = Vec::new();
        tt.clear();
        while position.plies < MAX_PLIES
            && let moves = root_moves(&position)
            && let Some(any) = moves.choose(random)
        {
            let mut mv = any.mv;
            if position.plies >= random_plies {
                let Self { kernel, cache, selectivity, budget, .. } = *self;
                let network = self.networks.for_size(size);
                let draws = &DrawDetector::new(&position);
                let tree = NnueTree { kernel, network, cache, draws, selectivity };
                let board = &position.board;
                let depth = (self.depth - random.random_range(0..2)).max(1);
                let choice = IterativeDeepening { tree, tt, budget, threads: 1 }
                    .deepen(board, &moves, depth, None);
                // The search sees such a win without asking the network.
                if choice.score == Score::win_in(1) {
                    break;
                }
                let best = choice.line[0];
                let label = expected_score(choice.score);
                if !random.random_bool(BLUNDER_CHANCE) {
                    mv = best;
                }
                let sample = LoaSample::new(kernel, board, best, label);
                turns.push(TracedSample { sample, is_on_policy: mv == best });
            }
            position = position.play(mv);
        }
        td_lambda_returns(turns)
    }
}

struct TracedSample {
    sample: LoaSample,
    /// Whether the game went on with the best move. Any other cuts the trace.
    is_on_policy: bool,
}

/// Turns the labels into λ-returns, backwards from the end.
fn td_lambda_returns(mut turns: Vec<TracedSample>) -> Vec<LoaSample> {
    let mut next_label = None::<f32>;
    for TracedSample { sample, is_on_policy } in turns.iter_mut().rev() {
        if *is_on_policy && let Some(next) = next_label {
            sample.label += TD_LAMBDA * (1.0 - next - sample.label);
        }
        next_label = Some(sample.label);
    }
    turns.into_iter().map(|turn| turn.sample).collect()
}
