//! The AVX2 and AVX-512 kernels. They differ in how they list a bitboard.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::{Avx2, Avx512};

use super::network::network_methods;
use super::{Axes, FeatureList, IndexList, Lanes, LoaKernel};
use crate::nnue::policy::Embedding;
use crate::nnue::{FeatureRow, HIDDEN, Nnue, PLANES};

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

/// The methods that both kernels have.
macro_rules! shared_methods {
    () => {
        type Axes = Avx2Axes;

        #[inline(always)]
        fn axes(self, sets: [Bitboard; 4]) -> Avx2Axes {
            Avx2Axes(cast(sets))
        }

        #[inline(always)]
        fn ranks(self, squares: Bitboard, ranks: Lanes) -> Lanes {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            Lanes(cast(unsafe {
                let table = _mm256_broadcastsi128_si256(_mm_cvtsi64_si128(squares.0 as i64));
                // A byte with its top bit set selects zero.
                let chosen = _mm256_or_si256(cast(ranks.0), _mm256_set1_epi16(i16::MIN));
                _mm256_shuffle_epi8(table, chosen)
            }))
        }

        network_methods!();
    };
}

impl LoaKernel for Avx2 {
    shared_methods!();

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

    /// Only the bytes that hold a feature are visited, each without a branch.
    #[inline(always)]
    fn list_features(self, list: &mut FeatureList, planes: &[Bitboard; PLANES]) {
        let bytes: &[u8; 8 * PLANES] = cast_ref(planes);
        let mut occupied = 0u128;
        for (place, &chunk) in bytes.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            let empty = unsafe {
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(cast(chunk), _mm256_setzero_si256()))
            };
            occupied |= u128::from(!empty as u32) << (32 * place);
        }
        let mut length = 0;
        while occupied != 0 {
            let place = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            let bits = BITS_OF_BYTES[usize::from(bytes[place])];
            list.items[length..][..8].copy_from_slice(&bits.map(|bit| 8 * place as u16 + bit));
            length += bytes[place].count_ones() as usize;
        }
        list.length = length;
    }
}

/// For each byte, the places of its bits that are set.
static BITS_OF_BYTES: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut place = 0;
    while place < 8 * 256 {
        let (byte, bit) = (place / 8, place % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
        }
        place += 1;
    }
    table
};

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
    shared_methods!();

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
