//! The network in training: backpropagation, and Adam.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_nn::floats::{FloatKernel, Floats, adam_step, dot};

use crate::best::features::FeatureExtractor;
use crate::best::network::{EMBEDDING_WIDTH, Embedding, RaceNetwork, algebraic_sigmoid};
use crate::best::race::Race;
use crate::board::{MAX_KINDS, set_bits};

const WEIGHT_DECAY: f32 = 0.005;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RaceModel {
    pub network: RaceNetwork,
    first_moment: RaceNetwork,
    second_moment: RaceNetwork,
}

/// The gradients of one batch.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct RaceGradients {
    pub gradients: RaceNetwork,
    /// The two layers, transposed.
    kind_to_fruit: [Embedding; EMBEDDING_WIDTH],
    global_to_kind: [Embedding; 16],
}

/// ReLU passes on the gradients of the units that were active.
#[inline(always)]
fn relu_backward<const N: usize>(mut unit_gradients: [f32; N], activations: &[f32; N]) -> [f32; N] {
    for (gradient, &activations) in unit_gradients.iter_mut().zip(activations) {
        *gradient = if activations > 0.0 { *gradient } else { 0.0 };
    }
    unit_gradients
}

/// Adds one layer's gradients, and returns those of its inputs.
#[inline(always)]
fn linear_backward<const N: usize>(
    kernel: impl FloatKernel,
    gradients: &mut [[f32; N]; EMBEDDING_WIDTH],
    transposed: &[Embedding; N],
    inputs: &Embedding,
    unit_gradients: &[f32; N],
) -> Embedding {
    for (row, &input) in gradients.iter_mut().zip(inputs) {
        kernel.add_scaled(row, unit_gradients, input);
    }
    let mut input_gradients = [0.0; EMBEDDING_WIDTH];
    for (row, &gradient) in transposed.iter().zip(unit_gradients) {
        kernel.add_scaled(&mut input_gradients, row, gradient);
    }
    input_gradients
}

impl RaceModel {
    pub fn randomise(&mut self, random: &mut Random) {
        let network = &mut self.network;
        for (as_slice, bound) in [
            (network.fruit_rows.as_flattened_mut(), 0.05),
            (network.fruit_to_kind.as_flattened_mut(), 0.25),
            (network.kind_to_global.as_flattened_mut(), 0.2),
            (&mut network.output, 0.3),
        ] {
            as_slice.fill_with(|| random.random_range(-bound..bound));
        }
        network.global_rows.as_flattened_mut().fill(0.2);
    }

    /// A large second moment keeps the first steps small, in place of a warm-up.
    pub fn warm_up_second_moment(&mut self) {
        self.second_moment.as_mut_slice().fill(0.1);
    }

    #[inline(always)]
    pub fn begin_batch(&self, batch_gradients: &mut RaceGradients) {
        batch_gradients.kind_to_fruit =
            std::array::from_fn(|to| self.network.fruit_to_kind.map(|row| row[to]));
        batch_gradients.global_to_kind =
            std::array::from_fn(|to| self.network.kind_to_global.map(|row| row[to]));
    }

    /// Adds the gradients of half the squared error, and returns the error.
    #[inline(always)]
    pub fn backpropagate(
        &self,
        kernel: impl FloatKernel,
        extractor: &FeatureExtractor,
        race: &Race,
        label: f32,
        batch_gradients: &mut RaceGradients,
    ) -> f32 {
        let network = &self.network;
        let RaceGradients { gradients, kind_to_fruit, global_to_kind } = batch_gradients;
        let open = extractor.open_kinds(race);
        let global_row = extractor.global_row(race);
        let mut activations = [[[0.0; EMBEDDING_WIDTH]; 2]; MAX_KINDS];
        let mut kinds = [0.0; EMBEDDING_WIDTH];
        for kind in set_bits(open) {
            activations[kind] = network.embed_kind(kernel, extractor, race, kind, global_row);
            kernel.add_scaled(&mut kinds, &activations[kind][1], 1.0);
        }
        let global = network.global_layer(kernel, &kinds, global_row);
        let value = algebraic_sigmoid(dot(&network.output, &global));
        // The derivative of the algebraic sigmoid is (1 - value²) to the power 3/2.
        let one_minus_square = (1.0 - value * value).max(0.0);
        let gradient = (value - label) * one_minus_square * one_minus_square.sqrt();

        kernel.add_scaled(&mut gradients.output, &global, gradient);
        let unit_gradients: Floats =
            relu_backward(network.output.map(|weight| gradient * weight), &global);
        kernel.add_scaled(&mut gradients.global_rows[global_row], &unit_gradients, 1.0);
        let kind_gradients = linear_backward(
            kernel,
            &mut gradients.kind_to_global,
            global_to_kind,
            &kinds,
            &unit_gradients,
        );
        for kind in set_bits(open) {
            let fruit = &activations[kind][0];
            let unit_gradients = relu_backward(kind_gradients, &activations[kind][1]);
            kernel.add_scaled(
                &mut gradients.kind_rows[extractor.kind_row(race, kind)],
                &unit_gradients,
                1.0,
            );
            kernel.add_scaled(&mut gradients.context_rows[global_row], &unit_gradients, 1.0);
            let fruit_gradients = linear_backward(
                kernel,
                &mut gradients.fruit_to_kind,
                kind_to_fruit,
                fruit,
                &unit_gradients,
            );
            extractor.for_each_fruit(
                race,
                kind,
                #[inline(always)]
                |rows| {
                    let unit_gradients =
                        relu_backward(fruit_gradients, &network.embed_fruit(kernel, &rows));
                    for row in rows {
                        kernel.add_scaled(&mut gradients.fruit_rows[row], &unit_gradients, 1.0);
                    }
                },
            );
        }
        value - label
    }

    #[inline(always)]
    pub fn adam_step(&mut self, batch_gradients: &mut RaceGradients, learning_rate: f32) {
        let tensors = [
            &mut self.network,
            &mut batch_gradients.gradients,
            &mut self.first_moment,
            &mut self.second_moment,
        ];
        adam_step(tensors.map(RaceNetwork::as_mut_slice), learning_rate, WEIGHT_DECAY);
    }
}

#[test]
fn gradients_match_finite_differences() {
    use tetrarch_core::cpu::Portable;

    let position = &crate::samples::game(3)[20];
    let extractor = FeatureExtractor::new(&position.board);
    let race = Race::of(&crate::material::ReducedState::of(position));
    let mut model = bytemuck::zeroed_box::<RaceModel>();
    let mut batch_gradients = bytemuck::zeroed_box::<RaceGradients>();
    model.randomise(&mut tetrarch_core::Seed(1).random());
    model.begin_batch(&mut batch_gradients);
    model.backpropagate(Portable, &extractor, &race, 0.9, &mut batch_gradients);
    let gradients = batch_gradients.gradients.as_slice().to_vec();
    let steep: Vec<_> = (0..gradients.len()).filter(|&at| gradients[at].abs() > 0.01).collect();
    let agrees = |&&at: &&usize| {
        let mut loss = |change: f32| {
            model.network.as_mut_slice()[at] += change;
            model.backpropagate(Portable, &extractor, &race, 0.9, &mut batch_gradients).powi(2)
                / 2.0
        };
        let [above, below, _] = [2e-4, -4e-4, 2e-4].map(&mut loss);
        ((above - below) / 4e-4 / gradients[at] - 1.0).abs() < 0.1
    };
    // A few units sit right at ReLU's kink.
    assert!(steep.len() > 500 && 100 * steep.iter().filter(agrees).count() > 97 * steep.len());
}
