//! The policy in floating point: its forward and backward pass, on the cross-entropy of the best
//! move.

use std::ops::Range;

use tetrarch_nn::floats::{FloatKernel, relu, relu_backward};
use tetrarch_nn::{Gradients, Weights, active};
use tetrarch_search::MoveList;

use super::sample::LoaSample;
use crate::LoaMove;
use crate::board::LoaBoard;
use crate::kernel::{LANES, LoaKernel};
use crate::nnue::move_features::{EMBEDDED, LINEAR, MOVE_FEATURES, MoveFeatures};
use crate::nnue::policy::UNITS;
use crate::nnue::tensors::NnueLayers;
use crate::nnue::{SideFeatures, count_features};

/// It keeps the gradient of a rare row below Adam's epsilon, so that one sample cannot throw it far.
const POLICY_WEIGHT: f32 = 0.05;

pub(super) struct MoveActivations {
    rows: [u16; MOVE_FEATURES],
    /// After the ReLU.
    units: [f32; UNITS],
    pub logit: f32,
}

#[inline(always)]
fn chosen(
    rows: &[u16; MOVE_FEATURES],
    features: Range<usize>,
) -> impl Iterator<Item = (usize, f32)> {
    active(rows[features].iter().map(|&row| usize::from(row)))
}

/// Fills an empty list for the `moves`, and returns the gates.
#[inline(always)]
pub(super) fn forward(
    kernel: impl LoaKernel + FloatKernel,
    weights: &Weights,
    (board, sides): (&LoaBoard, &[SideFeatures; 2]),
    moves: &[LoaMove],
    activations: &mut MoveList<MoveActivations>,
) -> [f32; UNITS] {
    let (layers, features) = (NnueLayers::of(board.size), MoveFeatures::new(kernel, board, sides));
    let gates = layers.gates.forward(kernel, weights, active(count_features(sides)), [0.0; UNITS]);
    for moves in moves.chunks(LANES) {
        let lanes = features.rows(kernel, moves);
        for lane in 0..moves.len() {
            let rows = std::array::from_fn(|feature| lanes[feature].0[lane]);
            let units =
                layers.embeddings.forward(kernel, weights, chosen(&rows, EMBEDDED), [0.0; _]);
            let units = relu(units);
            let [mut logit] = layers.policy.forward(kernel, weights, chosen(&rows, LINEAR), [0.0]);
            for (units, gates) in units.as_chunks().0.iter().zip(gates.as_chunks().0) {
                logit += kernel.dot(units, gates);
            }
            activations.push(MoveActivations { rows, units, logit });
        }
    }
    gates
}

/// Adds the gradient of one sample's loss, and returns that loss.
#[inline(always)]
pub(super) fn backpropagate(
    kernel: impl LoaKernel + FloatKernel,
    (weights, gradients): (&Weights, &mut Gradients),
    (board, sides): (&LoaBoard, &[SideFeatures; 2]),
    sample: &LoaSample,
) -> f32 {
    let (layers, mut moves) = (NnueLayers::of(board.size), MoveList::new());
    board.list_moves(kernel, &mut moves);
    let Some(best) = moves.iter().position(|&mv| mv == sample.best()) else { return 0.0 };
    let mut activations = MoveList::new();
    let gates = forward(kernel, weights, (board, sides), &moves, &mut activations);
    let highest = activations.iter().fold(f32::MIN, |highest, it| highest.max(it.logit));
    let odds: MoveList<f32> = activations.iter().map(|it| libm::expf(it.logit - highest)).collect();
    let total: f32 = odds.iter().sum();

    let mut of_gates = [0.0; UNITS];
    for (at, MoveActivations { rows, units, .. }) in activations.iter().enumerate() {
        // The gradient of softmax cross-entropy: each probability, less one for the best move.
        let gradient = POLICY_WEIGHT * (odds[at] / total - f32::from(at == best));
        layers.policy.backward(kernel, gradients, chosen(rows, LINEAR), &[gradient]);
        kernel.add_scaled(&mut of_gates, units, gradient);
        let mut of_units = [0.0; UNITS];
        kernel.add_scaled(&mut of_units, &gates, gradient);
        let of_units = &relu_backward(of_units, units);
        layers.embeddings.backward(kernel, gradients, chosen(rows, EMBEDDED), of_units);
    }
    layers.gates.backward(kernel, gradients, active(count_features(sides)), &of_gates);
    POLICY_WEIGHT * (libm::logf(total) + highest - activations[best].logit)
}
