//! SIMD arithmetic on 32 bytes at once, for each instruction set.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use tetrarch_nn::floats::FloatKernel;

pub(crate) const LANES: usize = 32;
pub(crate) type ByteLanes = [u8; LANES];

pub(crate) trait ByteKernel: FloatKernel {
    type Bytes: ByteVector;

    fn load(self, lanes: &ByteLanes) -> Self::Bytes;

    fn splat(self, byte: u8) -> Self::Bytes;
}

/// Unsigned bytes. Sums and differences saturate.
pub(crate) trait ByteVector: Copy {
    fn min(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    fn saturating_add(self, other: Self) -> Self;

    fn saturating_sub(self, other: Self) -> Self;

    /// `u8::MAX` in the lanes that are at most the other's, and 0 in the rest.
    fn le_mask(self, other: Self) -> Self;

    /// A bit for each lane that differs.
    fn ne_bits(self, other: Self) -> u32;

    fn reduce_min(self) -> u8;

    fn reduce_sum(self) -> u32;
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use tetrarch_core::cpu::{InstructionSet, Portable};
    use tetrarch_core::{Seed, with_cpu};

    use super::*;

    fn results(
        kernel: impl ByteKernel,
        left: &ByteLanes,
        right: &ByteLanes,
    ) -> Vec<(u32, u8, u32)> {
        let left = kernel.load(left);
        let right = kernel.load(right);
        let all = [
            left.min(right),
            left.max(right),
            left.saturating_add(right),
            left.saturating_sub(right),
        ];
        let all = all.into_iter().chain([left.le_mask(right), kernel.splat(7)]);
        all.map(|bytes| (bytes.ne_bits(left), bytes.reduce_min(), bytes.reduce_sum())).collect()
    }

    #[test]
    fn every_kernel_equals_the_portable_one() {
        let mut random = Seed(1).random();
        for _ in 0..1000 {
            let left: ByteLanes = random.random();
            let right =
                left.map(|byte| if random.random_bool(0.2) { byte } else { random.random() });
            for set in InstructionSet::available() {
                let found = with_cpu!(set, kernel => results(kernel, &left, &right));
                assert_eq!(found, results(Portable, &left, &right), "{set}");
            }
        }
    }
}
