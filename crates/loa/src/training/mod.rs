//! What the training pipeline needs of Lines of Action.

mod loss;
mod policy_loss;
mod sample;
mod selfplay;

use rand::RngExt;
use sample::LoaSample;
use selfplay::{SelfPlayer, sigmoid};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Limit, Random, Result, with_cpu};
use tetrarch_nn::{Column, Gradients, Network, Number, SelfPlay, Trainable, Weights, total_loss};
use tetrarch_search::{
    EvalCache, SearchBudget, Selectivity, SelectivityParameters, TranspositionTable,
};

use crate::LinesOfAction;
use crate::best::SMALL_CACHE_BITS;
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
        let prepare = |_| (TranspositionTable::small(), EvalCache::new(SMALL_CACHE_BITS));
        Ok(play.games(GAMES_PER_JOB, prepare, |(tt, cache), seed| {
            let budget = &SearchBudget::new(Limit::None, 0, play.stop);
            with_cpu!(play.kernel, kernel => {
                SelfPlayer { kernel, networks, cache, selectivity, budget, depth }.play(tt, &mut seed.random())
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
            |_, sample| loss::backpropagate(kernel, weights, gradients, sample),
        ))
    }

    /// In percentage points of the expected score.
    fn error(weights: &Weights, sample: &LoaSample) -> Option<(usize, f32)> {
        let (layers, (_, sides)) = (NnueLayers::of(sample.size()), sample.side_features(Portable));
        let expected = sigmoid(loss::forward(Portable, weights, layers, &sides).logit);
        Some((sample.size().weights_index(), 100.0 * (expected - sample.label)))
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Game;
    use tetrarch_search::{Estimate, MoveList};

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
        let networks = NnueSet::built_in();
        // On the boards that it is not trained on, the policy's bytes may saturate.
        for variant in &LinesOfAction::VARIANTS[..3] {
            let mut position: LoaPosition = variant.start.parse().unwrap();
            for ply in 0..8 {
                position = position.play(crate::root::root_moves(&position)[ply].mv);
                let sample = LoaSample::new(Portable, &position.board, LoaMove::PASS, 0.5);
                let (size, (_, sides)) = (sample.size(), sample.side_features(Portable));
                let network = networks.for_size(size);
                let loss::Activations { logit, log_error, .. } =
                    loss::forward(Portable, &weights, NnueLayers::of(size), &sides);
                let found = network.evaluate(Portable, &mut NnueAccumulator::default(), &sides);
                assert!((found.score.units() as f32 - logit).abs() < 0.06, "{found:?} {logit}");
                let uncertainty = f32::from(found.uncertainty) / Estimate::STEPS as f32;
                assert!((uncertainty - log_error).abs() < 0.06, "{found:?} {log_error}");

                let (board, moves) = (&position.board, position.legal_moves());
                let (mut expected, mut logits) = (MoveList::new(), vec![0; moves.len()]);
                policy_loss::forward(Portable, &weights, (board, &sides), &moves, &mut expected);
                network.policy.logits(Portable, board, &sides, &moves, &mut logits);
                for (expected, found) in expected.iter().map(|it| it.logit).zip(logits) {
                    assert!((found as f32 / 100.0 - expected).abs() < 0.15, "{found} {expected}");
                }
            }
        }
    }
}
