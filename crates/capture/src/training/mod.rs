//! What the training pipeline needs of Capture the Flag, whose training is actor-critic.

mod loss;
mod mazes;
mod openings;
mod rollout;
mod sample;

use std::sync::Arc;

use rollout::RolloutActors;
use sample::{CaptureSample, MAX_CHOICES, kind};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Result, Seed, with_cpu};
use tetrarch_nn::{Column, Gradients, Network, Number, SelfPlay, Trainable, Weights, total_loss};

use crate::Capture;
use crate::best::features::INPUTS;
use crate::best::network::{self, PolicyValueNetworks};
use crate::best::tables::MazeTables;
use crate::best::tensors::{NETWORK, NetworkRole};

impl Trainable for Capture {
    type Sample = CaptureSample;

    const COLUMNS: &'static [Column] = &[
        Column::new("label", Number::F32, &[]),
        Column::new("probability", Number::F32, &[]),
        Column::new("logit_offsets", Number::F32, &[MAX_CHOICES]),
        Column::new("inputs", Number::U8, &[MAX_CHOICES, INPUTS]),
        Column::new("kind", Number::U8, &[]),
        Column::new("count", Number::U8, &[]),
        Column::new("chosen", Number::U8, &[]),
    ];
    const NETWORK: &'static Network = &NETWORK;
    const BUILT_IN: &'static [u8] = network::BUILT_IN;
    const RECIPE: &'static str = include_str!("../../recipes/default.toml");
    const PARTS: &'static [&'static str] = &["gain"];
    /// A maze's tables cost about as much as a game.
    const GAMES_PER_GROUP: u32 = 6;
    const MAX_DEPTH: u8 = 1;
    const HAS_LEAGUE: bool = true;

    fn self_play(teacher: &[u8], play: SelfPlay) -> Result<Option<Vec<Vec<CaptureSample>>>> {
        let league: Result<Vec<_>> =
            play.league.iter().map(|it| PolicyValueNetworks::read(it)).collect();
        let actors = RolloutActors {
            league: &league?,
            league_share: play.plan.league_share,
            networks: &PolicyValueNetworks::read(teacher)?,
            warm_up: play.plan.warm_up,
        };
        let draw_maze =
            |seed: Seed| Arc::new(MazeTables::new(Arc::new(mazes::draw(&mut seed.random()))));
        Ok(play.games(Self::GAMES_PER_GROUP, draw_maze, |tables, seed| {
            with_cpu!(play.kernel, kernel => actors.play(kernel, tables, &mut seed.random()))
        }))
    }

    fn is_valid(sample: &CaptureSample) -> bool {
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

    /// The value network's, in hundredths.
    fn error(weights: &Weights, sample: &CaptureSample) -> Option<(usize, f32)> {
        let value =
            || loss::forward(Portable, weights, NetworkRole::Value.layers(), &sample.inputs[0]);
        (sample.kind != kind::POLICY).then(|| (0, 100.0 * (value().output - sample.label)))
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use rand::RngExt;

    use super::*;
    use crate::best::features::ONE;

    #[test]
    fn gradients_match_finite_differences() {
        tetrarch_nn::check_gradients::<Capture>();
    }

    #[test]
    fn the_player_computes_what_training_does() {
        let weights = Weights::read(&NETWORK, network::BUILT_IN).unwrap();
        let mut random = Seed(1).random();
        for role in NetworkRole::BOTH.repeat(20) {
            let inputs = std::array::from_fn(|_| random.random_range(0..ONE / 2));
            let expected = loss::forward(Portable, &weights, role.layers(), &inputs).output;
            let networks = PolicyValueNetworks::built_in();
            let found = networks.output(Portable, role, &mut Zeroable::zeroed(), &inputs);
            assert!((found - expected).abs() < 0.002, "{found} {expected}");
        }
    }
}
