//! The forward and backward passes of sparse and dense layers.

use crate::floats::FloatKernel;
use crate::weights::{Gradients, Weights};

/// A layer that sums the rows of the active features. With one row for each layer stack, it is a
/// bias, or the weights of a single output. It holds the index of its tensor.
#[derive(Debug, Clone, Copy)]
pub struct Sparse<const WIDTH: usize>(pub usize);

/// A matrix of `INPUTS` rows for each layer stack. It holds the index of its tensor.
#[derive(Debug, Clone, Copy)]
pub struct Dense<const INPUTS: usize, const OUTPUTS: usize>(pub usize);

#[inline(always)]
fn dot<const N: usize>(kernel: impl FloatKernel, left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(16)) };
    let mut sum = 0.0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        sum += kernel.dot(left, right);
    }
    sum
}

impl<const WIDTH: usize> Sparse<WIDTH> {
    /// The weights of one feature.
    #[inline(always)]
    pub fn row(self, weights: &Weights, row: usize) -> [f32; WIDTH] {
        weights.rows(self.0)[row]
    }

    /// Adds to `sums` the row of each feature, times its value.
    #[inline(always)]
    pub fn forward(
        self,
        kernel: impl FloatKernel,
        weights: &Weights,
        features: impl IntoIterator<Item = (usize, f32)>,
        mut sums: [f32; WIDTH],
    ) -> [f32; WIDTH] {
        let rows = weights.rows(self.0);
        for (row, value) in features {
            kernel.add_scaled(&mut sums, &rows[row], value);
        }
        sums
    }

    /// Adds the gradients of those rows, given that of the sums.
    #[inline(always)]
    pub fn backward(
        self,
        kernel: impl FloatKernel,
        gradients: &mut Gradients,
        features: impl IntoIterator<Item = (usize, f32)>,
        gradient: &[f32; WIDTH],
    ) {
        let (rows, touched) = gradients.rows(self.0);
        for (row, value) in features {
            kernel.add_scaled(&mut rows[row], gradient, value);
            touched[row] = 1;
        }
    }

    /// The single output that has `row` for its weights.
    #[inline(always)]
    pub fn output(
        self,
        kernel: impl FloatKernel,
        weights: &Weights,
        row: usize,
        inputs: &[f32; WIDTH],
    ) -> f32 {
        dot(kernel, &weights.rows(self.0)[row], inputs)
    }

    /// Adds that row's gradient, given the output's, and returns the gradient of the inputs.
    #[inline(always)]
    pub fn output_backward(
        self,
        kernel: impl FloatKernel,
        (weights, gradients): (&Weights, &mut Gradients),
        row: usize,
        inputs: &[f32; WIDTH],
        gradient: f32,
    ) -> [f32; WIDTH] {
        self.backward(kernel, gradients, [(row, gradient)], inputs);
        self.forward(kernel, weights, [(row, gradient)], [0.0; WIDTH])
    }
}

/// Features whose value is one.
#[inline(always)]
pub fn active(rows: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (usize, f32)> {
    rows.into_iter().map(|row| (row, 1.0))
}

/// `bias`, plus each of the `rows` times its input. Players share it with [`Dense`].
#[inline(always)]
pub fn affine<const INPUTS: usize, const OUTPUTS: usize>(
    kernel: impl FloatKernel,
    bias: [f32; OUTPUTS],
    rows: &[[f32; OUTPUTS]; INPUTS],
    inputs: &[f32; INPUTS],
) -> [f32; OUTPUTS] {
    const { assert!(INPUTS.is_multiple_of(4)) };
    // Four independent sums hide the latency of the additions.
    let mut sums = [bias, [0.0; OUTPUTS], [0.0; OUTPUTS], [0.0; OUTPUTS]];
    for (rows, inputs) in rows.as_chunks::<4>().0.iter().zip(inputs.as_chunks::<4>().0) {
        for part in 0..4 {
            kernel.add_scaled(&mut sums[part], &rows[part], inputs[part]);
        }
    }
    let [mut total, second, mut third, fourth] = sums;
    kernel.add_scaled(&mut total, &second, 1.0);
    kernel.add_scaled(&mut third, &fourth, 1.0);
    kernel.add_scaled(&mut total, &third, 1.0);
    total
}

impl<const INPUTS: usize, const OUTPUTS: usize> Dense<INPUTS, OUTPUTS> {
    #[inline(always)]
    fn matrix(self, weights: &Weights, stack: usize) -> &[[f32; OUTPUTS]; INPUTS] {
        &weights.rows(self.0).as_chunks().0[stack]
    }

    /// The outputs of one layer stack, before any activation function.
    #[inline(always)]
    pub fn forward(
        self,
        kernel: impl FloatKernel,
        weights: &Weights,
        stack: usize,
        inputs: &[f32; INPUTS],
        bias: [f32; OUTPUTS],
    ) -> [f32; OUTPUTS] {
        affine(kernel, bias, self.matrix(weights, stack), inputs)
    }

    /// Adds the matrix's gradient, given that of the outputs, and returns that of the inputs.
    #[inline(always)]
    pub fn backward(
        self,
        kernel: impl FloatKernel,
        (weights, gradients): (&Weights, &mut Gradients),
        stack: usize,
        inputs: &[f32; INPUTS],
        gradient: &[f32; OUTPUTS],
    ) -> [f32; INPUTS] {
        let (rows, touched) = gradients.rows(self.0);
        let place = stack * INPUTS..(stack + 1) * INPUTS;
        touched[place.clone()].fill(1);
        for (row, &input) in rows[place].iter_mut().zip(inputs) {
            kernel.add_scaled(row, gradient, input);
        }
        let mut input_gradient = [0.0; INPUTS];
        for (sum, row) in input_gradient.iter_mut().zip(self.matrix(weights, stack)) {
            *sum = dot(kernel, row, gradient);
        }
        input_gradient
    }
}
