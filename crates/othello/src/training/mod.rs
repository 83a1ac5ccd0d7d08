//! What the training pipeline needs of Othello.

mod loss;
mod selfplay;

use selfplay::{ALWAYS_SOLVED, OthelloSample};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Limit, Result, with_cpu};
use tetrarch_nn::{Column, Gradients, Network, Number, SelfPlay, Trainable, Weights, total_loss};
use tetrarch_search::{IterativeDeepening, SearchBudget, TranspositionTable};

use crate::Othello;
use crate::endgame::{EndgameConfig, EndgameParameters};
use crate::kernel::OthelloKernel;
use crate::midgame::{MidgameConfig, MidgameParameters, MidgameTree};
use crate::network::tensors::{DISCS_PER_UNIT, NETWORK};
use crate::network::{self, EvalCache, PatternNetwork};

/// Games that a thread plays with one allocation of the TT.
const GAMES_PER_JOB: u32 = 16;

fn play_games(
    kernel: impl OthelloKernel,
    network: &PatternNetwork,
    play: SelfPlay,
) -> Option<Vec<Vec<OthelloSample>>> {
    let midgame_config = &MidgameConfig::new(&MidgameParameters::default());
    let endgame_config = &EndgameConfig::new(&EndgameParameters::default());
    let prepare = |_| (TranspositionTable::small(), EvalCache::new());
    play.games(GAMES_PER_JOB, prepare, |(tt, cache), seed| {
        tt.clear();
        let tree = MidgameTree { kernel, network, cache, config: midgame_config };
        let budget = &SearchBudget::new(Limit::None, 0, play.stop);
        let search = IterativeDeepening { tree, tt, budget, threads: 1 };
        let samples = kernel.run(
            #[inline(always)]
            || selfplay::play(search, endgame_config, play.plan.depth, &mut seed.random()),
        );
        samples.unwrap_or_default()
    })
}

impl Trainable for Othello {
    type Sample = OthelloSample;

    const COLUMNS: &'static [Column] = &[
        Column::new("bitboards", Number::U64, &[4]),
        Column::new("label", Number::F32, &[]),
        Column::new("score", Number::F32, &[]),
    ];
    const NETWORK: &'static Network = &NETWORK;
    const BUILT_IN: &'static [u8] = network::BUILT_IN;
    const RECIPE: &'static str = include_str!("../../recipes/default.toml");
    const PARTS: &'static [&'static str] = &["opening", "middle", "solved"];

    fn self_play(teacher: &[u8], play: SelfPlay) -> Result<Option<Vec<Vec<OthelloSample>>>> {
        let network = PatternNetwork::from_bytes(teacher)?;
        Ok(with_cpu!(play.kernel, kernel => play_games(kernel, &network, play)))
    }

    fn is_valid(sample: &OthelloSample) -> bool {
        let [mover, opponent, moves, replies] = sample.bitboards;
        (mover & opponent | (mover | opponent) & (moves | replies)).is_empty()
            && sample.label.abs() <= 64.0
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

    fn error(weights: &Weights, sample: &OthelloSample) -> Option<(usize, f32)> {
        let empties = sample.inputs().board.empty_count();
        let part = usize::from(empties < 40) + usize::from(empties <= ALWAYS_SOLVED);
        let output = loss::forward(Portable, weights, sample.inputs()).output;
        Some((part, DISCS_PER_UNIT * output - sample.label))
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Seed;

    use super::*;
    use crate::kernel::reference;
    use crate::network::PatternInputs;

    #[test]
    fn gradients_match_finite_differences() {
        tetrarch_nn::check_gradients::<Othello>();
    }

    #[test]
    fn the_player_computes_what_training_does() {
        let weights = Weights::read(&NETWORK, network::BUILT_IN).unwrap();
        let (network, mut random) = (PatternNetwork::built_in(), Seed(1).random());
        for empties in 0..=60 {
            let inputs = PatternInputs::new(Portable, reference::any_board(empties, &mut random));
            let expected = DISCS_PER_UNIT * loss::forward(Portable, &weights, inputs).output;
            assert!((network.forward(inputs) as f32 / 100.0 - expected).abs() < 0.5, "{empties}");
        }
    }
}
