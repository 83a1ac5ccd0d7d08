//! Sets of squares of an 8x8 board.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};

/// A set of squares, one bit each: a1 is square 0, h1 is 7 and h8 is 63.
///
/// Every method is inlined, so that it is compiled for the caller's [instruction set](crate::cpu).
///
/// ```
/// use tetrarch_core::Bitboard;
///
/// let around_a1 = Bitboard::from_square(0).neighbours();
/// assert_eq!(Vec::from_iter(around_a1), [1, 8, 9]);
/// assert_eq!((around_a1 & !Bitboard::FILE_A).count(), 2);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// All 64 squares.
    pub const FULL: Self = Self(u64::MAX);
    /// a1 to a8.
    pub const FILE_A: Self = Self(0x0101_0101_0101_0101);
    /// h1 to h8.
    pub const FILE_H: Self = Self(Self::FILE_A.0 << 7);
    /// a1 to h1.
    pub const RANK_1: Self = Self(0xff);

    /// The set of one square, which is below 64.
    #[inline(always)]
    pub const fn from_square(square: usize) -> Self {
        Self(1 << square)
    }

    /// Whether it holds `square`, which is below 64.
    #[inline(always)]
    pub const fn contains(self, square: usize) -> bool {
        self.0 >> square & 1 != 0
    }

    /// Whether it holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds some square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether the two sets share a square.
    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The number of squares (popcount).
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The lowest square, or 0 for the empty set, so that it can index a table without a check.
    #[inline(always)]
    pub const fn lsb(self) -> usize {
        self.0.trailing_zeros() as usize % 64
    }

    /// The lowest square alone, if there is one.
    #[inline(always)]
    pub const fn isolate_lsb(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// All but the lowest square.
    #[inline(always)]
    pub const fn without_lsb(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// The set itself if `condition` holds, and otherwise the empty one, without a branch.
    #[inline(always)]
    pub const fn only_if(self, condition: bool) -> Self {
        Self(self.0 * condition as u64)
    }

    /// The squares that are a king's move from one of these.
    #[inline(always)]
    pub const fn neighbours(self) -> Self {
        let beside = (self.0 & !Self::FILE_H.0) << 1 | (self.0 & !Self::FILE_A.0) >> 1;
        let row = beside | self.0;
        Self(beside | row << 8 | row >> 8)
    }

    /// With ranks 1 and 8 exchanged, and so on.
    #[inline(always)]
    pub const fn flip_vertical(self) -> Self {
        Self(self.0.swap_bytes())
    }

    /// With files a and h exchanged, and so on.
    #[inline(always)]
    pub const fn flip_horizontal(self) -> Self {
        Self(self.0.swap_bytes().reverse_bits())
    }

    /// With ranks and files exchanged.
    #[inline(always)]
    pub const fn transpose(self) -> Self {
        self.delta_swap(0x0f0f_0f0f_0000_0000, 28)
            .delta_swap(0x3333_0000_3333_0000, 14)
            .delta_swap(0x5500_5500_5500_5500, 7)
    }

    /// Exchanges each bit of `mask` with the one `delta` places below it.
    #[inline(always)]
    const fn delta_swap(self, mask: u64, delta: u32) -> Self {
        let differing = mask & (self.0 ^ self.0 << delta);
        Self(self.0 ^ differing ^ differing >> delta)
    }
}

macro_rules! set_operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign_method:ident, $operator:tt) => {
        impl $trait for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $operator other.0)
            }
        }

        impl $assign_trait for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign, &);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign, |);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign, ^);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Shl<u32> for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn shl(self, places: u32) -> Self {
        Self(self.0 << places)
    }
}

impl Shr<u32> for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn shr(self, places: u32) -> Self {
        Self(self.0 >> places)
    }
}

impl FromIterator<usize> for Bitboard {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = usize>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::from_square(square))
    }
}

impl IntoIterator for Bitboard {
    type Item = usize;
    type IntoIter = BitboardIter;

    #[inline(always)]
    fn into_iter(self) -> BitboardIter {
        BitboardIter(self)
    }
}

/// The squares of a [`Bitboard`], lowest first.
#[derive(Debug, Clone)]
pub struct BitboardIter(Bitboard);

impl Iterator for BitboardIter {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lsb();
        self.0 = self.0.without_lsb();
        Some(square)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Seed;

    #[test]
    fn each_operation_equals_its_definition_square_by_square() {
        let mut random = Seed(1).random();
        for _ in 0..200 {
            let set = Bitboard(random.random::<u64>() & random.random::<u64>());
            let squares: Vec<_> = (0..64).filter(|&square| set.contains(square)).collect();
            assert_eq!(Vec::from_iter(set), squares);

            let mapped = |map: fn(usize) -> usize| Bitboard::from_iter(set.into_iter().map(map));
            assert_eq!(set.flip_vertical(), mapped(|square| square ^ 56));
            assert_eq!(set.flip_horizontal(), mapped(|square| square ^ 7));
            assert_eq!(set.transpose(), mapped(|square| square % 8 * 8 + square / 8));

            let distance =
                |a: usize, b: usize| (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8));
            let touches = |&a: &usize| squares.iter().any(|&b| distance(a, b) == 1);
            assert_eq!(set.neighbours(), (0..64).filter(touches).collect());
        }
    }
}
