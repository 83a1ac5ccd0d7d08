//! A SIMD vector of 32 16-bit numbers: pattern indices, or an accumulator.

use bytemuck::cast;

use super::{PatternInputs, WIDTH, patterns};

/// How a kernel holds them.
pub(crate) trait I16x32: Copy {
    /// No sum may pass 16 bits.
    fn add(&mut self, words: &[u16; WIDTH]);
    fn add_product(&mut self, words: Self, factors: &[u16; WIDTH]);
    fn add_row(&mut self, row: &[i8; WIDTH]);
    /// Adds the ReLU of `first + second`.
    fn add_relu(&mut self, first: Self, second: Self);
    fn to_array(self) -> [u16; WIDTH];

    /// The [`patterns::indices`], given zeros.
    #[inline(always)]
    fn indices(self, inputs: PatternInputs) -> patterns::PatternIndices {
        patterns::indices(self, inputs)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PortableI16x32([i16; WIDTH]);

impl PortableI16x32 {
    pub const ZERO: Self = Self([0; WIDTH]);
}

impl I16x32 for PortableI16x32 {
    /// Without carries, four words can be added at once.
    #[inline(always)]
    fn add(&mut self, words: &[u16; WIDTH]) {
        let mut sums: [u64; WIDTH / 4] = cast(self.0);
        for (sum, four) in sums.iter_mut().zip(cast::<_, [u64; WIDTH / 4]>(*words)) {
            *sum += four;
        }
        self.0 = cast(sums);
    }

    #[inline(always)]
    fn add_product(&mut self, words: Self, factors: &[u16; WIDTH]) {
        for (unit, sum) in self.0.iter_mut().enumerate() {
            *sum = sum.wrapping_add(words.0[unit].wrapping_mul(factors[unit] as i16));
        }
    }

    #[inline(always)]
    fn add_row(&mut self, row: &[i8; WIDTH]) {
        for (sum, &value) in self.0.iter_mut().zip(row) {
            *sum += i16::from(value);
        }
    }

    #[inline(always)]
    fn add_relu(&mut self, first: Self, second: Self) {
        for (unit, sum) in self.0.iter_mut().enumerate() {
            *sum += (first.0[unit] + second.0[unit]).max(0);
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u16; WIDTH] {
        cast(self.0)
    }
}
