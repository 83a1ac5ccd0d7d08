//! What the training pipeline needs of Fruitbots.

mod boards;
mod loss;
mod sample;
mod selfplay;

use sample::{OWN_TABLES, RaceSample};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Result, with_cpu};
use tetrarch_nn::{Column, Gradients, Network, Number, SelfPlay, Trainable, Weights, total_loss};
use tetrarch_search::TranspositionTable;

use crate::Fruitbots;
use crate::best::network::{self, RaceNetwork};
use crate::best::tensors::NETWORK;
use crate::board::{MAX_FRUIT, MAX_KINDS};

/// Games that a thread plays with one allocation of the TT.
const GAMES_PER_JOB: u32 = 50;
/// The live fruit up to which a position counts as a middle game, and as an endgame.
const PHASES: [usize; 2] = [14, 7];

impl Trainable for Fruitbots {
    type Sample = RaceSample;

    const COLUMNS: &'static [Column] = &[
        Column::new("label", Number::F32, &[]),
        Column::new("type_rows", Number::U16, &[MAX_KINDS]),
        Column::new("counts", Number::U8, &[MAX_KINDS]),
        Column::new("fruit_rows", Number::U8, &[MAX_FRUIT, OWN_TABLES]),
        Column::new("global_row", Number::U8, &[]),
    ];
    const NETWORK: &'static Network = &NETWORK;
    const BUILT_IN: &'static [u8] = network::BUILT_IN;
    const RECIPE: &'static str = include_str!("../../recipes/default.toml");
    const PARTS: &'static [&'static str] = &["opening", "middle", "end"];

    fn self_play(teacher: &[u8], play: SelfPlay) -> Result<Option<Vec<Vec<RaceSample>>>> {
        let (network, depth) = (&RaceNetwork::read(teacher)?, play.plan.depth);
        let prepare = |_| TranspositionTable::small();
        Ok(play.games(GAMES_PER_JOB, prepare, |table, seed| {
            with_cpu!(play.kernel, cpu => selfplay::play(cpu, network, table, depth, &mut seed.random()))
        }))
    }

    fn is_valid(sample: &RaceSample) -> bool {
        sample.is_valid()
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

    /// In percentage points of a game, which is two units of value.
    fn error(weights: &Weights, sample: &RaceSample) -> Option<(usize, f32)> {
        let part = PHASES.iter().filter(|&&most| sample.live_fruit() <= most).count();
        Some((part, 50.0 * (loss::forward(Portable, weights, sample).value - sample.label)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::best::features::FeatureExtractor;
    use crate::best::race::Race;
    use crate::material::ReducedState;

    #[test]
    fn gradients_match_finite_differences() {
        tetrarch_nn::check_gradients::<Fruitbots>();
    }

    #[test]
    fn the_player_computes_what_training_does() {
        let weights = Weights::read(&NETWORK, network::BUILT_IN).unwrap();
        for position in &crate::samples::game(3)[..20] {
            let (extractor, race) =
                (FeatureExtractor::new(&position.board), Race::of(&ReducedState::of(position)));
            let expected =
                loss::forward(Portable, &weights, &RaceSample::new(&extractor, &race, 0.0)).value;
            assert_eq!(RaceNetwork::built_in().value(Portable, &extractor, &race), expected);
        }
    }
}
