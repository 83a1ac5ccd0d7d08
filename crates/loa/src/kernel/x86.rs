//! The AVX2 and AVX-512 kernels. They differ in the width of the network's vectors, and in how
//! they list a bitboard.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::{Avx2, Avx512};

use super::{Axes, IndexList, LoaKernel};
use crate::nnue::{FeatureRow, HIDDEN, Nnue, ONE, PRODUCTS};

/// Only a token that proves AVX2 can make one.
#[derive(Clone, Copy)]
pub(crate) struct Avx2Axes(__m256i);

impl Axes for Avx2Axes {
    #[inline(always)]
    fn sets(self) -> [Bitboard; 4] {
        cast(self.0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the type proves that the CPU has AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the type proves that the CPU has AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: the type proves that the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shifted<const UP: bool>(self, by: [u64; 4]) -> Self {
        // SAFETY: the type proves that the CPU has AVX2.
        Self(unsafe {
            if UP {
                _mm256_sllv_epi64(self.0, cast(by))
            } else {
                _mm256_srlv_epi64(self.0, cast(by))
            }
        })
    }
}

/// The methods that both kernels have, given a vector type and its instructions.
macro_rules! shared_methods {
    ($vector:ty, $add:ident, $subtract:ident, $max:ident, $min:ident, $shift:ident,
        $high_product:ident, $splat_pair:ident, $multiply_pairs:ident, $add_wide:ident) => {
        type Axes = Avx2Axes;

        #[inline(always)]
        fn axes(self, sets: [Bitboard; 4]) -> Avx2Axes {
            Avx2Axes(cast(sets))
        }

        #[inline(always)]
        fn propagate(
            self,
            network: &Nnue,
            sums: &mut FeatureRow,
            added: &[u16],
            removed: &[u16],
        ) -> [i32; HIDDEN] {
            const ROW: usize = size_of::<FeatureRow>() / size_of::<$vector>();
            const OUT: usize = size_of::<[i32; HIDDEN]>() / size_of::<$vector>();
            /// Independent sums, so that one need not wait for another.
            const CHAINS: usize = 4;
            // SAFETY: the token proves that the CPU has these instructions. They touch only
            // registers.
            unsafe {
                let mut vectors: [$vector; ROW] = cast(*sums);
                for &index in added {
                    let row: &[$vector; ROW] =
                        cast_ref(&network.feature_weights[usize::from(index)]);
                    for part in 0..ROW {
                        vectors[part] = $add(vectors[part], row[part]);
                    }
                }
                for &index in removed {
                    let row: &[$vector; ROW] =
                        cast_ref(&network.feature_weights[usize::from(index)]);
                    for part in 0..ROW {
                        vectors[part] = $subtract(vectors[part], row[part]);
                    }
                }
                *sums = cast(vectors);

                let (zero, one) = ($splat_pair(0), $splat_pair(cast([ONE; 2])));
                let mut products = [zero; ROW / 2];
                for part in 0..ROW / 2 {
                    let first = $min($max(vectors[part], zero), one);
                    let second = $min($max(vectors[ROW / 2 + part], zero), one);
                    // Taking the high half divides by 2^16, and `ONE` is 2^10.
                    products[part] = $high_product($shift::<3>(first), $shift::<3>(second));
                }
                let pairs: [i32; PRODUCTS / 2] = cast(products);
                // Broadcasting from memory is free, and picking lanes out of registers is not.
                let pairs = std::hint::black_box(&pairs);
                let mut chains = [[zero; OUT]; CHAINS];
                for first in (0..PRODUCTS / 2).step_by(CHAINS) {
                    for (offset, chain) in chains.iter_mut().enumerate() {
                        let weights: &[$vector; OUT] = cast_ref(&network.hidden[first + offset]);
                        let pair = $splat_pair(pairs[first + offset]);
                        for part in 0..OUT {
                            chain[part] =
                                $add_wide(chain[part], $multiply_pairs(pair, weights[part]));
                        }
                    }
                }
                let [mut total, b, c, d] = chains;
                for part in 0..OUT {
                    total[part] =
                        $add_wide($add_wide(total[part], b[part]), $add_wide(c[part], d[part]));
                }
                cast(total)
            }
        }
    };
}

impl LoaKernel for Avx2 {
    shared_methods! {
        __m256i, _mm256_add_epi16, _mm256_sub_epi16, _mm256_max_epi16, _mm256_min_epi16,
        _mm256_slli_epi16, _mm256_mulhi_epi16, _mm256_set1_epi32, _mm256_madd_epi16, _mm256_add_epi32
    }

    /// Few sets have more than four squares, so writing four at a time spares most branches.
    #[inline(always)]
    fn append_squares<const ROOM: usize>(
        self,
        list: &mut IndexList<ROOM>,
        squares: Bitboard,
        base: u16,
    ) {
        let mut rest = squares.0;
        for four in list.items[list.length..][..64].as_chunks_mut::<4>().0 {
            for item in four {
                *item = base + rest.trailing_zeros() as u16;
                rest &= rest.wrapping_sub(1);
            }
            if rest == 0 {
                break;
            }
        }
        list.length += squares.count() as usize;
    }
}

const SQUARES: [u8; 64] = {
    let mut squares = [0; 64];
    let mut square = 0;
    while square < 64 {
        squares[square] = square as u8;
        square += 1;
    }
    squares
};

impl LoaKernel for Avx512 {
    shared_methods! {
        __m512i, _mm512_add_epi16, _mm512_sub_epi16, _mm512_max_epi16, _mm512_min_epi16,
        _mm512_slli_epi16, _mm512_mulhi_epi16, _mm512_set1_epi32, _mm512_madd_epi16, _mm512_add_epi32
    }

    #[inline(always)]
    fn append_squares<const ROOM: usize>(
        self,
        list: &mut IndexList<ROOM>,
        squares: Bitboard,
        base: u16,
    ) {
        let room = &mut list.items[list.length..][..64];
        let count = squares.count() as usize;
        // SAFETY: the token proves that the CPU has these instructions. They touch only registers.
        unsafe {
            let packed: [__m256i; 2] = cast(_mm512_maskz_compress_epi8(squares.0, cast(SQUARES)));
            let base = _mm512_set1_epi16(base as i16);
            for (half, room) in room.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                if half == 0 || count > 32 {
                    *room = cast(_mm512_add_epi16(_mm512_cvtepu8_epi16(packed[half]), base));
                }
            }
        }
        list.length += count;
    }
}
