//! The vector operations for any CPU.

use tetrarch_core::cpu::Portable;

use super::{ByteKernel, ByteLanes, ByteVector, LANES};
use crate::floats::{FloatKernel, Floats, dot};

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

impl ByteKernel for Portable {
    type Bytes = ByteLanes;

    #[inline(always)]
    fn load(self, lanes: &ByteLanes) -> ByteLanes {
        *lanes
    }
}

#[inline(always)]
fn zip(left: ByteLanes, right: ByteLanes, combine: fn(u8, u8) -> u8) -> ByteLanes {
    std::array::from_fn(|lane| combine(left[lane], right[lane]))
}

// Kept out of line, each compiles to a few vector instructions. Inlined, they fall apart into
// bytes.
impl ByteVector for ByteLanes {
    #[inline(never)]
    fn min(self, other: Self) -> Self {
        zip(self, other, u8::min)
    }

    #[inline(never)]
    fn max(self, other: Self) -> Self {
        zip(self, other, u8::max)
    }

    #[inline(never)]
    fn saturating_add(self, other: Self) -> Self {
        zip(self, other, u8::saturating_add)
    }

    #[inline(never)]
    fn saturating_sub(self, other: Self) -> Self {
        zip(self, other, u8::saturating_sub)
    }

    #[inline(never)]
    fn le_mask(self, other: Self) -> Self {
        zip(self, other, |left, right| if left <= right { u8::MAX } else { 0 })
    }

    #[inline(never)]
    fn ne_bits(self, other: Self) -> u32 {
        (0..LANES).map(|lane| u32::from(self[lane] != other[lane]) << lane).sum()
    }

    #[inline(never)]
    fn reduce_min(self) -> u8 {
        self.into_iter().fold(u8::MAX, u8::min)
    }

    #[inline(never)]
    fn reduce_sum(self) -> u32 {
        self.into_iter().map(u32::from).sum()
    }
}
