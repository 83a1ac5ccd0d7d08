//! The arithmetic of small networks. Every instruction set gives the same bits.

#![allow(unsafe_code)]

use tetrarch_core::cpu::{Cpu, Portable};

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

impl FloatKernel for Portable {
    #[inline(always)]
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
        std::array::from_fn(|lane| sums[lane] + row[lane] * scale)
    }

    #[inline(always)]
    fn dot(self, left: &Floats, right: &Floats) -> f32 {
        dot(left, right)
    }
}

macro_rules! x86_kernel {
    ($token:ident, [$vector:ident; $parts:literal], $add:ident, $multiply:ident, $splat:ident) => {
        #[cfg(target_arch = "x86_64")]
        impl FloatKernel for tetrarch_core::cpu::$token {
            #[inline(always)]
            fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
                use std::arch::x86_64::{$add, $multiply, $splat, $vector};
                let mut sums: [$vector; $parts] = bytemuck::cast(sums);
                let row: [$vector; $parts] = bytemuck::cast(*row);
                for part in 0..$parts {
                    // SAFETY: the token proves that the CPU has these instructions.
                    sums[part] = unsafe { $add(sums[part], $multiply(row[part], $splat(scale))) };
                }
                bytemuck::cast(sums)
            }

            #[inline(always)]
            fn dot(self, left: &Floats, right: &Floats) -> f32 {
                use std::arch::x86_64::*;
                let [left, right]: [[__m256; 2]; 2] = bytemuck::cast([*left, *right]);
                // SAFETY: either token proves that the CPU has AVX2. Only registers are touched.
                unsafe {
                    let low = _mm256_mul_ps(left[0], right[0]);
                    let halves = _mm256_add_ps(low, _mm256_mul_ps(left[1], right[1]));
                    let high = _mm256_extractf128_ps::<1>(halves);
                    let quarters = _mm_add_ps(_mm256_castps256_ps128(halves), high);
                    let pair = _mm_add_ps(quarters, _mm_movehl_ps(quarters, quarters));
                    _mm_cvtss_f32(_mm_add_ss(pair, _mm_movehdup_ps(pair)))
                }
            }
        }
    };
}

x86_kernel!(Avx2, [__m256; 2], _mm256_add_ps, _mm256_mul_ps, _mm256_set1_ps);
x86_kernel!(Avx512, [__m512; 1], _mm512_add_ps, _mm512_mul_ps, _mm512_set1_ps);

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

#[test]
fn every_kernel_equals_the_portable_one() {
    let mut random = tetrarch_core::Seed(1).random();
    for _ in 0..1000 {
        let (sums, row, scale): (Floats, Floats, f32) = rand::RngExt::random(&mut random);
        for set in tetrarch_core::cpu::InstructionSet::available() {
            let found =
                tetrarch_core::with_cpu!(set, kernel => kernel.plus_scaled(sums, &row, scale));
            assert_eq!(found, Portable.plus_scaled(sums, &row, scale), "{set}");
            let found = tetrarch_core::with_cpu!(set, kernel => kernel.dot(&sums, &row));
            assert_eq!(found, Portable.dot(&sums, &row), "{set}");
        }
    }
}
