//! Arithmetic on 32 bytes at once, for each instruction set.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use tetrarch_core::floats::FloatKernel;

pub(crate) const LANES: usize = 32;
pub(crate) type Lanes = [u8; LANES];

pub(crate) trait Kernel: FloatKernel {
    type Bytes: Bytes;

    fn load(self, lanes: &Lanes) -> Self::Bytes;

    fn splat(self, byte: u8) -> Self::Bytes;
}

/// Unsigned bytes. Sums and differences saturate.
pub(crate) trait Bytes: Copy {
    fn min(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;

    /// `u8::MAX` in the lanes that are at most the other's, and 0 in the rest.
    fn at_most(self, other: Self) -> Self;

    /// A bit for each lane that differs.
    fn differences(self, other: Self) -> u32;

    fn least(self) -> u8;

    fn total(self) -> u32;
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use tetrarch_core::cpu::{InstructionSet, Portable};
    use tetrarch_core::{Seed, with_cpu};

    use super::*;

    fn results(kernel: impl Kernel, left: &Lanes, right: &Lanes) -> Vec<(u32, u8, u32)> {
        let (left, right) = (kernel.load(left), kernel.load(right));
        let all = [left.min(right), left.max(right), left.plus(right), left.minus(right)];
        let all = all.into_iter().chain([left.at_most(right), kernel.splat(7)]);
        all.map(|bytes| (bytes.differences(left), bytes.least(), bytes.total())).collect()
    }

    #[test]
    fn every_kernel_equals_the_portable_one() {
        let mut random = Seed(1).random();
        for _ in 0..1000 {
            let left: Lanes = random.random();
            let right =
                left.map(|byte| if random.random_bool(0.2) { byte } else { random.random() });
            for set in InstructionSet::available() {
                let found = with_cpu!(set, kernel => results(kernel, &left, &right));
                assert_eq!(found, results(Portable, &left, &right), "{set}");
            }
        }
    }
}
