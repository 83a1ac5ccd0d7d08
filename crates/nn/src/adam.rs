//! The optimiser: Adam with decoupled weight decay (AdamW). It is lazy: a step leaves alone the
//! rows that had no gradient, so it costs no more for a table of a million rows.

use tetrarch_core::cpu::{Cpu, InstructionSet};
use tetrarch_core::with_cpu;

use crate::network::Network;
use crate::weights::{Gradients, Weights};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.995;
/// Keeps the moments of an idle weight from decaying into subnormal numbers, which are slow.
const SUBNORMAL_GUARD: f32 = 1e-15;

/// The sizes of a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AdamSettings {
    /// The learning rate of the first layers.
    pub sparse_rate: f32,
    /// That of the others.
    pub dense_rate: f32,
    /// A weight whose gradient, summed over a batch, is well below this moves as by plain SGD.
    pub epsilon: f32,
    /// The share of each weight that a learning rate of one would take away.
    pub weight_decay: f32,
}

/// What Adam remembers.
pub struct Adam {
    /// The moving average of each weight's gradient.
    pub(crate) first_moments: Weights,
    /// That of its square.
    pub(crate) second_moments: Weights,
    pub(crate) steps: u64,
}

impl Adam {
    /// Before its first step.
    pub fn new(network: &'static Network) -> Self {
        let [first_moments, second_moments] = [network; 2].map(Weights::zeroed);
        Self { first_moments, second_moments, steps: 0 }
    }

    /// Descends the sum of both gradients, and clears them.
    pub(crate) fn step(
        &mut self,
        kernel: InstructionSet,
        weights: &mut Weights,
        [left, right]: &mut [Gradients; 2],
        settings: AdamSettings,
    ) {
        self.steps += 1;
        let unbiased = |beta: f32| 1.0 - libm::powf(beta, self.steps as f32);
        let correction = unbiased(BETA2).sqrt() / unbiased(BETA1);
        for (index, tensor) in weights.network.tensors.iter().enumerate() {
            let rate = if tensor.is_sparse { settings.sparse_rate } else { settings.dense_rate };
            let rate = rate * tensor.rate_scale;
            let step = Step {
                size: rate * correction,
                kept: 1.0 - rate * settings.weight_decay,
                epsilon: settings.epsilon,
                limit: tensor.limit,
            };
            let mut arrays = [
                weights.tensor_mut(index),
                self.first_moments.tensor_mut(index),
                self.second_moments.tensor_mut(index),
                left.sums.tensor_mut(index),
                right.sums.tensor_mut(index),
            ];
            let rows = take_touched([&mut left.touched[index], &mut right.touched[index]]);
            with_cpu!(kernel, cpu => cpu.run(
                #[inline(always)]
                || step.update_rows(&mut arrays, &rows, tensor.width()),
            ));
        }
    }
}

/// The rows that either part has touched, in order.
fn take_touched([left, right]: [&mut [u8]; 2]) -> Vec<u32> {
    let mut rows = vec![0; left.len() + 1];
    let mut count = 0;
    for (row, (left, right)) in left.iter().zip(&*right).enumerate() {
        rows[count] = row as u32;
        count += usize::from(left | right);
    }
    left.fill(0);
    right.fill(0);
    rows.truncate(count);
    rows
}

#[derive(Clone, Copy)]
struct Step {
    size: f32,
    /// What weight decay leaves of a weight.
    kept: f32,
    epsilon: f32,
    limit: f32,
}

impl Step {
    /// `arrays` are the weights, both moments, and both gradients.
    #[inline(always)]
    fn update_rows(self, arrays: &mut [&mut [f32]; 5], rows: &[u32], width: usize) {
        const ROWS_AHEAD: usize = 6;
        for (at, &row) in rows.iter().enumerate() {
            let (start, end) = (row as usize * width, (row as usize + 1) * width);
            if width < 16 {
                (start..end).for_each(|start| self.update::<1>(arrays, start));
                continue;
            }
            if let Some(&later) = rows.get(at + ROWS_AHEAD) {
                for array in &*arrays {
                    tetrarch_core::cpu::prefetch(&array[later as usize * width]);
                    tetrarch_core::cpu::prefetch(&array[(later as usize + 1) * width - 1]);
                }
            }
            for start in (start..end).step_by(16) {
                self.update::<16>(arrays, start);
            }
        }
    }

    #[inline(always)]
    fn update<const N: usize>(self, arrays: &mut [&mut [f32]; 5], start: usize) {
        // Copies show the compiler that the arrays do not overlap.
        let load = |array: &[f32]| *array[start..].first_chunk::<N>().expect("rows are whole");
        let (mut weights, mut m, mut v) = (load(arrays[0]), load(arrays[1]), load(arrays[2]));
        let (left, right) = (load(arrays[3]), load(arrays[4]));
        for lane in 0..N {
            let gradient = left[lane] + right[lane] + SUBNORMAL_GUARD;
            m[lane] += (1.0 - BETA1) * (gradient - m[lane]);
            v[lane] += (1.0 - BETA2) * (gradient * gradient - v[lane]);
            let moved =
                self.kept * weights[lane] - self.size * m[lane] / (v[lane].sqrt() + self.epsilon);
            let moved = if moved < self.limit { moved } else { self.limit };
            weights[lane] = if moved > -self.limit { moved } else { -self.limit };
        }
        for (array, numbers) in arrays.iter_mut().zip([weights, m, v, [0.0; N], [0.0; N]]) {
            array[start..start + N].copy_from_slice(&numbers);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use tetrarch_core::Seed;
    use tetrarch_core::cpu::Portable;

    use super::*;
    use crate::{Sparse, Tensor};

    static TABLE: Network = Network {
        game: "test",
        tensors: &[Tensor::sparse("table", &[3, 32], [-1.0, 1.0])],
        migrate: |_, _| {},
    };

    #[test]
    fn a_step_is_the_textbook_one_and_leaves_idle_rows_alone() {
        let settings =
            AdamSettings { sparse_rate: 0.01, dense_rate: 0.0, epsilon: 1e-9, weight_decay: 0.1 };
        for kernel in InstructionSet::available() {
            let random = &mut Seed(1).random();
            let mut weights = Weights::random(&TABLE, random);
            let (idle, mut expected) = (Sparse::<32>(0).row(&weights, 0), weights.tensor(0)[32]);
            let (mut adam, mut parts) = (Adam::new(&TABLE), [&TABLE; 2].map(Gradients::new));
            let (mut m, mut v) = (0.0, 0.0);
            for step in 1..=20 {
                let gradient: [f32; 32] = random.random();
                Sparse(0).backward(Portable, &mut parts[step as usize % 2], [(1, 1.0)], &gradient);
                adam.step(kernel, &mut weights, &mut parts, settings);
                m = BETA1 * m + (1.0 - BETA1) * gradient[0];
                v = BETA2 * v + (1.0 - BETA2) * gradient[0].powi(2);
                let unbiased = m / (1.0 - BETA1.powi(step)) / (v / (1.0 - BETA2.powi(step))).sqrt();
                expected -= 0.01 * (unbiased + 0.1 * expected);
                assert!((weights.tensor(0)[32] - expected).abs() < 1e-5, "{kernel}, step {step}");
            }
            assert_eq!(Sparse::<32>(0).row(&weights, 0), idle);
        }
    }
}
