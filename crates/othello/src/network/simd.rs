//! 32 words in plain arithmetic: pattern indices, or an accumulator.

use bytemuck::cast;

use super::WIDTH;

#[derive(Clone, Copy)]
pub(crate) struct I16x32([i16; WIDTH]);

impl I16x32 {
    pub const ZERO: Self = Self([0; WIDTH]);

    /// No sum may pass 16 bits. Without carries, four words can be added at once.
    #[inline(always)]
    pub fn add(&mut self, words: &[u16; WIDTH]) {
        let mut sums: [u64; WIDTH / 4] = cast(self.0);
        for (sum, four) in sums.iter_mut().zip(cast::<_, [u64; WIDTH / 4]>(*words)) {
            *sum += four;
        }
        self.0 = cast(sums);
    }

    #[inline(always)]
    pub fn add_product(&mut self, words: Self, factors: &[u16; WIDTH]) {
        for (unit, sum) in self.0.iter_mut().enumerate() {
            *sum = sum.wrapping_add(words.0[unit].wrapping_mul(factors[unit] as i16));
        }
    }

    #[inline(always)]
    pub fn add_row(&mut self, row: &[i8; WIDTH]) {
        for (sum, &value) in self.0.iter_mut().zip(row) {
            *sum += i16::from(value);
        }
    }

    /// Adds the ReLU of `first + second`.
    #[inline(always)]
    pub fn add_relu(&mut self, first: Self, second: Self) {
        for (unit, sum) in self.0.iter_mut().enumerate() {
            *sum += (first.0[unit] + second.0[unit]).max(0);
        }
    }

    #[inline(always)]
    pub fn to_array(self) -> [u16; WIDTH] {
        cast(self.0)
    }
}
