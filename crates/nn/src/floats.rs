//! The arithmetic of small networks. Every instruction set gives the same bits.

use tetrarch_core::cpu::Cpu;

/// As many numbers as the widest vector holds.
pub type Floats = [f32; 16];

/// Sums of scaled rows. A compiler left to itself vectorises them along the wrong axis.
pub trait FloatKernel: Cpu {
    /// The product is rounded before it is added.
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats;

    /// The same as [`dot`].
    fn dot(self, left: &Floats, right: &Floats) -> f32;

    /// [`plus_scaled`](Self::plus_scaled) in place, for any length.
    #[inline(always)]
    fn add_scaled<const N: usize>(self, sums: &mut [f32; N], row: &[f32; N], scale: f32) {
        let ((sums, last_sums), (row, last_terms)) = (sums.as_chunks_mut(), row.as_chunks());
        for (sums, row) in sums.iter_mut().zip(row) {
            *sums = self.plus_scaled(*sums, row, scale);
        }
        for (sum, term) in last_sums.iter_mut().zip(last_terms) {
            *sum += term * scale;
        }
    }
}

/// With zero for each negative number.
#[inline(always)]
pub fn relu<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}

/// The backward pass of [`relu`]: the gradients of the units that were active.
#[inline(always)]
pub fn relu_backward<const N: usize>(mut gradients: [f32; N], activations: &[f32; N]) -> [f32; N] {
    for (gradient, &activation) in gradients.iter_mut().zip(activations) {
        *gradient = if activation > 0.0 { *gradient } else { 0.0 };
    }
    gradients
}

/// The sum of the products, in a fixed order.
#[inline(always)]
pub fn dot(left: &Floats, right: &Floats) -> f32 {
    let product = |at: usize| left[at] * right[at];
    let quarters: [f32; 4] = std::array::from_fn(|at| {
        (product(at) + product(at + 8)) + (product(at + 4) + product(at + 12))
    });
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}
