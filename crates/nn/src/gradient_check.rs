//! The test that every network passes.

use rand::seq::IndexedRandom;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Seed, StopSignal};

use crate::samples::Column;
use crate::selfplay::{SelfPlay, ShardPlan};
use crate::trainable::Trainable;
use crate::weights::{Gradients, Weights};

const GAMES: u32 = 12;
const SAMPLES: usize = 48;
const WEIGHTS_PER_TENSOR: usize = 40;
/// A large step crosses the kink of a ReLU, and a small one drowns in rounding.
const STEPS: [f32; 7] = [1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5];
const TOLERANCE: f32 = 0.03;
/// A gradient below this share of the network's steepest is mostly rounding, as is that of a bias
/// which shifts every logit of a softmax alike.
const NEGLIGIBLE: f32 = 0.003;

fn steepest(gradients: &[f32]) -> f32 {
    gradients.iter().fold(0.0, |most, gradient| most.max(gradient.abs()))
}

/// Plays a few games with the built-in weights, and checks on their samples that every kernel gives
/// the same gradient, and that it matches central differences of the loss in every tensor.
///
/// # Panics
/// If it does not.
pub fn check_gradients<G: Trainable>() {
    let (random, kernel) = (&mut Seed(1).random(), InstructionSet::fastest());
    let plan = ShardPlan { seed: 1, games: GAMES, depth: 1, warm_up: 0.0, league_share: 0.0 };
    let play =
        SelfPlay { plan, league: &[], kernel, stop: &StopSignal::default(), on_game: &|| {} };
    let all = G::self_play(G::BUILT_IN, play).ok().flatten().expect("it plays").concat();
    assert!(all.iter().all(G::is_valid));
    let declared: usize = G::COLUMNS.iter().map(Column::bytes).sum();
    assert_eq!(declared.next_multiple_of(size_of::<u64>()), size_of::<G::Sample>());

    let samples: Vec<_> = all.sample(random, SAMPLES).copied().collect();
    let mut weights = Weights::read(G::NETWORK, G::BUILT_IN).expect("the built-in file is whole");
    let [mut gradients, mut scratch] = [G::NETWORK; 2].map(Gradients::new);
    G::backpropagate(kernel, &weights, &samples, &mut gradients);
    for other in InstructionSet::available() {
        let mut found = Gradients::new(G::NETWORK);
        G::backpropagate(other, &weights, &samples, &mut found);
        let is_same = |index| found.sums.tensor(index) == gradients.sums.tensor(index);
        assert!((0..G::NETWORK.tensors.len()).all(is_same), "{other} differs");
    }

    let by_tensor = (0..G::NETWORK.tensors.len()).map(|at| steepest(gradients.sums.tensor(at)));
    let negligible = NEGLIGIBLE * by_tensor.fold(0.0, f32::max);
    for (index, tensor) in G::NETWORK.tensors.iter().enumerate() {
        let (name, sums) = (tensor.name, gradients.sums.tensor(index));
        let is_marked = |at: usize| gradients.touched[index][at / tensor.width()] == 1;
        assert!((0..sums.len()).all(|at| sums[at] == 0.0 || is_marked(at)), "{name}");
        let least = steepest(sums) / 8.0;
        let steep: Vec<_> = (0..sums.len()).filter(|&at| sums[at].abs() > least).collect();
        let chosen: Vec<_> = steep.sample(random, WEIGHTS_PER_TENSOR).copied().collect();
        let agrees = |&&at: &&usize| {
            let original = weights.tensor(index)[at];
            STEPS.into_iter().any(|step| {
                let [above, below] = [original + step, original - step].map(|weight| {
                    weights.tensor_mut(index)[at] = weight;
                    G::backpropagate(kernel, &weights, &samples, &mut scratch)
                });
                weights.tensor_mut(index)[at] = original;
                let slope = (above - below) as f32 / (2.0 * step);
                (slope - sums[at]).abs() < TOLERANCE * sums[at].abs().max(negligible)
            })
        };
        let (agreed, checked) = (chosen.iter().filter(agrees).count(), chosen.len());
        // A few units sit right at a kink.
        assert!(checked > 0 && 10 * agreed >= 9 * checked, "{name}: {agreed} of {checked} agree");
    }
}
