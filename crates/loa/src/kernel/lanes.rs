//! Sixteen small numbers side by side, with arithmetic that the compiler turns into one instruction.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

pub(crate) const LANES: usize = 16;

/// Its arithmetic wraps. A plain number stands for that number in every lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [u16; LANES]);

impl From<u16> for Lanes {
    #[inline(always)]
    fn from(number: u16) -> Self {
        Self([number; LANES])
    }
}

impl Lanes {
    #[inline(always)]
    fn with(mut self, other: impl Into<Self>, operation: impl Fn(u16, u16) -> u16) -> Self {
        let other = other.into();
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    /// 1 where they are equal, and otherwise 0.
    #[inline(always)]
    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.with(other, |left, right| (left == right).into())
    }

    #[inline(always)]
    pub fn abs_diff(self, other: impl Into<Self>) -> Self {
        self.with(other, u16::abs_diff)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(other, u16::max)
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident by $operation:path,)*) => {$(
        impl<T: Into<Lanes>> $operator<T> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.with(other, $operation)
            }
        }
    )*};
}

operators! {
    Add::add by u16::wrapping_add,
    Sub::sub by u16::wrapping_sub,
    Mul::mul by u16::wrapping_mul,
    BitAnd::bitand by u16::bitand,
    BitOr::bitor by u16::bitor,
    BitXor::bitxor by u16::bitxor,
    Shl::shl by u16::shl,
    Shr::shr by u16::shr,
}
