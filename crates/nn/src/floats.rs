//! The arithmetic of small networks. Every instruction set gives the same bits.

#![allow(unsafe_code)]

use tetrarch_core::cpu::{Cpu, Portable};

/// As many numbers as the widest vector holds.
pub type Floats = [f32; 16];

/// Sums of scaled rows. A compiler left to itself vectorises them along the wrong axis.
pub trait FloatKernel: Cpu {
    /// The product is rounded before it is added.
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats;

    /// The same in place, for any multiple of 16.
    #[inline(always)]
    fn add_scaled<const N: usize>(self, sums: &mut [f32; N], row: &[f32; N], scale: f32) {
        const { assert!(N.is_multiple_of(16)) };
        for (sums, row) in sums.as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
            *sums = self.plus_scaled(*sums, row, scale);
        }
    }
}

impl FloatKernel for Portable {
    #[inline(always)]
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
        std::array::from_fn(|lane| sums[lane] + row[lane] * scale)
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

/// The sum of the products, in a fixed order.
#[inline(always)]
pub fn dot(left: &Floats, right: &Floats) -> f32 {
    let product = |at: usize| left[at] * right[at];
    let quarters: [f32; 4] = std::array::from_fn(|at| {
        (product(at) + product(at + 8)) + (product(at + 4) + product(at + 12))
    });
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// Takes one of Adam's steps, and clears the gradients.
#[inline(always)]
pub fn adam_step(
    [weights, gradients, velocities, variances]: [&mut [f32]; 4],
    rate: f32,
    decay: f32,
) {
    const MOMENTUM: f32 = 0.9;
    const SMOOTHING: f32 = 0.999;
    let moments = velocities.iter_mut().zip(variances);
    for ((weight, gradient), (velocity, variance)) in weights.iter_mut().zip(gradients).zip(moments)
    {
        // The tiny terms keep idle moments from becoming subnormal, which is slow.
        let gradient = std::mem::take(gradient) + 1e-15;
        *velocity += (1.0 - MOMENTUM) * (gradient - *velocity);
        *variance += (1.0 - SMOOTHING) * (gradient * gradient + 1e-8 - *variance);
        *weight -= rate * (*velocity / variance.sqrt() + decay * *weight);
    }
}

/// The numbers as a weights file holds them.
pub fn to_bytes<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Reads what [`to_bytes`] wrote, which must be as many sane weights as `numbers` holds.
pub fn read_into(numbers: &mut [f32], bytes: &[u8]) -> tetrarch_core::Result<()> {
    for (number, bytes) in numbers.iter_mut().zip(bytes.as_chunks().0) {
        *number = f32::from_le_bytes(*bytes);
    }
    let is_sound = bytes.len() == size_of_val(numbers) && numbers.iter().all(|it| it.abs() < 1e3);
    is_sound
        .then_some(())
        .ok_or_else(|| tetrarch_core::Error::input("the weights do not fit the networks"))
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
        }
    }
}
