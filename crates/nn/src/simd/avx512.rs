//! The vector operations in AVX-512. Those on 32 bytes are AVX2's.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx512;

use super::avx2::Avx2Bytes;
use super::{ByteKernel, ByteLanes, PairTotals, SignedLanes, WordKernel};
use crate::floats::{FloatKernel, Floats};

macro_rules! word_by_word {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, left: __m512i, right: __m512i) -> __m512i {
            // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
            unsafe { $intrinsic(left, right) }
        }
    )*};
}

impl WordKernel for Avx512 {
    type Words = __m512i;
    type PairSums = __m512i;

    const HELD_WORDS: usize = 8;
    const CHAINS: usize = 4;

    word_by_word!(add = _mm512_add_epi16, subtract = _mm512_sub_epi16);
    word_by_word!(max = _mm512_max_epi16, min = _mm512_min_epi16);

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe { _mm512_set1_epi32(pair) }
    }

    #[inline(always)]
    fn scaled_product(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: as above. Taking the high half divides by 2^16.
        unsafe { _mm512_mulhi_epi16(_mm512_slli_epi16::<3>(left), _mm512_slli_epi16::<3>(right)) }
    }

    #[inline(always)]
    fn add_rows(self, sums: __m512i, [a, b]: [&SignedLanes; 2]) -> __m512i {
        // SAFETY: as above.
        let [a, b] = unsafe { [_mm512_cvtepi8_epi16(cast(*a)), _mm512_cvtepi8_epi16(cast(*b))] };
        self.add(sums, self.add(a, b))
    }

    #[inline(always)]
    fn pair_sums(self) -> __m512i {
        self.splat_pair(0)
    }

    #[inline(always)]
    fn add_products(self, sums: __m512i, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: as above.
        unsafe { _mm512_dpwssd_epi32(sums, left, right) }
    }

    #[inline(always)]
    fn totals(self, sums: __m512i) -> PairTotals {
        cast(sums)
    }

    #[inline(always)]
    fn gated_sum<const N: usize>(self, rows: [&SignedLanes; N], gates: &SignedLanes) -> i32 {
        self.avx2().gated_sum(rows, gates)
    }
}

impl FloatKernel for Avx512 {
    #[inline(always)]
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        cast(unsafe { _mm512_add_ps(cast(sums), _mm512_mul_ps(cast(*row), _mm512_set1_ps(scale))) })
    }

    #[inline(always)]
    fn dot(self, left: &Floats, right: &Floats) -> f32 {
        self.avx2().dot(left, right)
    }
}

impl ByteKernel for Avx512 {
    type Bytes = Avx2Bytes;

    #[inline(always)]
    fn load(self, lanes: &ByteLanes) -> Avx2Bytes {
        self.avx2().load(lanes)
    }
}
