//! The kernel for any CPU.

use tetrarch_core::cpu::Portable;

use super::{Bytes, Kernel, LANES, Lanes};

impl Kernel for Portable {
    type Bytes = Lanes;

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Lanes {
        *lanes
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Lanes {
        [byte; LANES]
    }
}

#[inline(always)]
fn zip(left: Lanes, right: Lanes, combine: fn(u8, u8) -> u8) -> Lanes {
    std::array::from_fn(|lane| combine(left[lane], right[lane]))
}

// Kept out of line, each compiles to a few vector instructions. Inlined, they fall apart into bytes.
impl Bytes for Lanes {
    #[inline(never)]
    fn min(self, other: Self) -> Self {
        zip(self, other, u8::min)
    }

    #[inline(never)]
    fn max(self, other: Self) -> Self {
        zip(self, other, u8::max)
    }

    #[inline(never)]
    fn plus(self, other: Self) -> Self {
        zip(self, other, u8::saturating_add)
    }

    #[inline(never)]
    fn minus(self, other: Self) -> Self {
        zip(self, other, u8::saturating_sub)
    }

    #[inline(never)]
    fn at_most(self, other: Self) -> Self {
        zip(self, other, |left, right| if left <= right { u8::MAX } else { 0 })
    }

    #[inline(never)]
    fn differences(self, other: Self) -> u32 {
        (0..LANES).map(|lane| u32::from(self[lane] != other[lane]) << lane).sum()
    }

    #[inline(never)]
    fn least(self) -> u8 {
        self.into_iter().fold(u8::MAX, u8::min)
    }

    #[inline(never)]
    fn total(self) -> u32 {
        self.into_iter().map(u32::from).sum()
    }
}
