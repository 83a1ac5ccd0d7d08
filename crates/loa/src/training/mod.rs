//! What the training pipeline needs of Lines of Action.

mod loss;
mod sample;
mod selfplay;

use rand::RngExt;
use sample::LoaSample;
use selfplay::{SelfPlayer, sigmoid};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Limit, Random, Result, with_cpu};
use tetrarch_nn::{Column, Gradients, Network, Number, SelfPlay, Trainable, Weights, total_loss};
use tetrarch_search::{SearchBudget, Selectivity, SelectivityParameters, TranspositionTable};

use crate::LinesOfAction;
use crate::nnue::tensors::{NETWORK, NnueLayers};
use crate::nnue::{self, NnueSet, PLANES};

/// Games that a thread plays with one allocation of the TT.
const GAMES_PER_JOB: u32 = 16;

impl Trainable for LinesOfAction {
    type Sample = LoaSample;

    const COLUMNS: &'static [Column] = &[
        Column::new("planes", Number::U64, &[PLANES]),
        Column::new("label", Number::F32, &[]),
        Column::new("score", Number::F32, &[]),
        Column::new("best", Number::U8, &[2]),
        Column::new("width", Number::U8, &[]),
    ];
    const NETWORK: &'static Network = &NETWORK;
    const BUILT_IN: &'static [u8] = nnue::BUILT_IN;
    const RECIPE: &'static str = include_str!("../../recipes/default.toml");
    const PARTS: &'static [&'static str] = &["8x8", "6x6"];

    fn self_play(teacher: &[u8], play: SelfPlay) -> Result<Option<Vec<Vec<LoaSample>>>> {
        let (networks, depth) = (&NnueSet::from_bytes(teacher)?, play.plan.depth);
        let selectivity = &Selectivity::new(&SelectivityParameters::default());
        let prepare = |_| TranspositionTable::small();
        Ok(play.games(GAMES_PER_JOB, prepare, |tt, seed| {
            let budget = &SearchBudget::new(Limit::None, 0, play.stop);
            with_cpu!(play.kernel, kernel => {
                SelfPlayer { kernel, networks, selectivity, budget, depth }.play(tt, &mut seed.random())
            })
        }))
    }

    fn is_valid(sample: &LoaSample) -> bool {
        sample.is_valid()
    }

    fn augment(sample: &mut LoaSample, random: &mut Random) {
        sample.transform(random.random());
    }

    fn backpropagate(
        kernel: InstructionSet,
        weights: &Weights,
        samples: &[Self::Sample],
        gradients: &mut Gradients,
    ) -> f64 {
        with_cpu!(kernel, kernel => total_loss(
            kernel,
            samples,
            #[inline(always)]
            |place, sample| loss::backpropagate(kernel, weights, gradients, sample, place),
        ))
    }

    /// In percentage points of the expected score.
    fn error(weights: &Weights, sample: &LoaSample) -> Option<(usize, f32)> {
        let (layers, (_, sides)) = (NnueLayers::of(sample.size()), sample.side_features(Portable));
        let expected = sigmoid(loss::forward(Portable, weights, layers, &sides).logit);
        Some((sample.size() as usize, 100.0 * (expected - sample.label)))
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Game;

    use super::*;
    use crate::nnue::NnueAccumulator;
    use crate::{LoaMove, LoaPosition};

    #[test]
    fn gradients_match_finite_differences() {
        tetrarch_nn::check_gradients::<LinesOfAction>();
    }

    #[test]
    fn the_player_computes_what_training_does() {
        let weights = Weights::read(&NETWORK, nnue::BUILT_IN).unwrap();
        for variant in LinesOfAction::VARIANTS {
            let mut position: LoaPosition = variant.start.parse().unwrap();
            for ply in 0..8 {
                position = position.play(crate::root::root_moves(&position)[ply].mv);
                let sample = LoaSample::new(Portable, &position.board, LoaMove::PASS, 0.5);
                let (size, (_, sides)) = (sample.size(), sample.side_features(Portable));
                let expected =
                    loss::forward(Portable, &weights, NnueLayers::of(size), &sides).logit;
                let last = &mut NnueAccumulator::default();
                let found = NnueSet::built_in().for_size(size).evaluate(Portable, last, &sides);
                assert!((found.units() as f32 - expected).abs() < 0.06, "{found:?} {expected}");
            }
        }
    }
}
