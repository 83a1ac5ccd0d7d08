//! The vector operations in AVX2. A token of the CPU, or a vector that only it makes, proves that
//! the CPU has that.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx2;

use super::{ByteKernel, ByteLanes, ByteVector, PairTotals, SignedLanes, WordKernel};
use crate::floats::{FloatKernel, Floats};

type Words = [__m256i; 2];

macro_rules! word_by_word {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, left: Words, right: Words) -> Words {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            unsafe { [$intrinsic(left[0], right[0]), $intrinsic(left[1], right[1])] }
        }
    )*};
}

impl WordKernel for Avx2 {
    type Words = Words;
    type PairSums = [__m256i; 2];

    const HELD_WORDS: usize = 8;
    const CHAINS: usize = 1;

    word_by_word!(add = _mm256_add_epi16, subtract = _mm256_sub_epi16);
    word_by_word!(max = _mm256_max_epi16, min = _mm256_min_epi16);

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> Words {
        // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
        [unsafe { _mm256_set1_epi32(pair) }; 2]
    }

    #[inline(always)]
    fn scaled_product(self, mut left: Words, right: Words) -> Words {
        for (left, right) in left.iter_mut().zip(right) {
            // SAFETY: as above. Taking the high half divides by 2^16.
            *left = unsafe {
                _mm256_mulhi_epi16(_mm256_slli_epi16::<3>(*left), _mm256_slli_epi16::<3>(right))
            };
        }
        left
    }

    /// The first register has lanes 0 to 7 and 16 to 23.
    #[inline(always)]
    fn add_rows(self, sums: Words, [a, b]: [&SignedLanes; 2]) -> Words {
        let [a, b]: [__m256i; 2] = [cast(*a), cast(*b)];
        // SAFETY: as above.
        let both = unsafe {
            let ones = _mm256_set1_epi8(1);
            [
                _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a, b)),
                _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a, b)),
            ]
        };
        self.add(sums, both)
    }

    #[inline(always)]
    fn in_order(self, [low, high]: Words) -> Words {
        // SAFETY: as above.
        unsafe {
            [
                _mm256_permute2x128_si256::<0x20>(low, high),
                _mm256_permute2x128_si256::<0x31>(low, high),
            ]
        }
    }

    #[inline(always)]
    fn pair_sums(self) -> Self::PairSums {
        self.splat_pair(0)
    }

    #[inline(always)]
    fn add_products(self, mut sums: Self::PairSums, left: Words, right: Words) -> Self::PairSums {
        for (part, sum) in sums.iter_mut().enumerate() {
            // SAFETY: as above.
            *sum = unsafe { _mm256_add_epi32(*sum, _mm256_madd_epi16(left[part], right[part])) };
        }
        sums
    }

    #[inline(always)]
    fn totals(self, sums: Self::PairSums) -> PairTotals {
        cast(sums)
    }

    #[inline(always)]
    fn gated_sum<const N: usize>(self, rows: [&SignedLanes; N], gates: &SignedLanes) -> i32 {
        // SAFETY: as above.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for row in rows {
                sums = _mm256_adds_epi8(sums, cast(*row));
            }
            let active = _mm256_max_epi8(sums, _mm256_setzero_si256());
            let pairs = _mm256_maddubs_epi16(active, cast(*gates));
            let fours: [i32; 8] = cast(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            fours.into_iter().sum()
        }
    }
}

impl FloatKernel for Avx2 {
    #[inline(always)]
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
        let (mut sums, row): ([__m256; 2], [__m256; 2]) = (cast(sums), cast(*row));
        for (sum, row) in sums.iter_mut().zip(row) {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            *sum = unsafe { _mm256_add_ps(*sum, _mm256_mul_ps(row, _mm256_set1_ps(scale))) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn dot(self, left: &Floats, right: &Floats) -> f32 {
        let [left, right]: [[__m256; 2]; 2] = cast([*left, *right]);
        // SAFETY: as above.
        unsafe {
            let low = _mm256_mul_ps(left[0], right[0]);
            let halves = _mm256_add_ps(low, _mm256_mul_ps(left[1], right[1]));
            let high = _mm256_extractf128_ps::<1>(halves);
            let quarters = _mm_add_ps(_mm256_castps256_ps128(halves), high);
            let pair = _mm_add_ps(quarters, _mm_movehl_ps(quarters, quarters));
            _mm_cvtss_f32(_mm_add_ss(pair, _mm_movehdup_ps(pair)))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Avx2Bytes(__m256i);

impl ByteKernel for Avx2 {
    type Bytes = Avx2Bytes;

    #[inline(always)]
    fn load(self, lanes: &ByteLanes) -> Avx2Bytes {
        Avx2Bytes(cast(*lanes))
    }
}

macro_rules! lane_by_lane {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the type proves that the CPU has AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

impl ByteVector for Avx2Bytes {
    lane_by_lane!(min = _mm256_min_epu8, max = _mm256_max_epu8);
    lane_by_lane!(saturating_add = _mm256_adds_epu8, saturating_sub = _mm256_subs_epu8);

    #[inline(always)]
    fn le_mask(self, other: Self) -> Self {
        // SAFETY: the type proves that the CPU has AVX2.
        Self(unsafe { _mm256_cmpeq_epi8(self.min(other).0, self.0) })
    }

    #[inline(always)]
    fn ne_bits(self, other: Self) -> u32 {
        // SAFETY: the type proves that the CPU has AVX2.
        !unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0)) }.cast_unsigned()
    }

    #[inline(always)]
    fn reduce_min(self) -> u8 {
        let [low, high]: [__m128i; 2] = cast(self.0);
        // SAFETY: the type proves that the CPU has AVX2.
        unsafe {
            let bytes = _mm_min_epu8(low, high);
            let words = _mm_min_epu8(bytes, _mm_srli_epi16(bytes, 8));
            _mm_cvtsi128_si32(_mm_minpos_epu16(words)) as u8
        }
    }

    #[inline(always)]
    fn reduce_sum(self) -> u32 {
        // SAFETY: the type proves that the CPU has AVX2.
        let sums = unsafe { _mm256_sad_epu8(self.0, _mm256_setzero_si256()) };
        cast::<_, [u64; 4]>(sums).into_iter().sum::<u64>() as u32
    }
}
