//! The kernel for AVX2, which AVX-512 shares.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use tetrarch_core::cpu::{Avx2, Avx512};

use super::{ByteKernel, ByteLanes, ByteVector, LANES};

/// Only a token makes one, so having one proves that the CPU has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2Bytes(__m256i);

macro_rules! kernel {
    ($token:ty) => {
        impl ByteKernel for $token {
            type Bytes = Avx2Bytes;

            #[inline(always)]
            fn load(self, lanes: &ByteLanes) -> Avx2Bytes {
                Avx2Bytes(bytemuck::cast(*lanes))
            }

            #[inline(always)]
            fn splat(self, byte: u8) -> Avx2Bytes {
                self.load(&[byte; LANES])
            }
        }
    };
}

kernel!(Avx2);
kernel!(Avx512);

macro_rules! lane_by_lane {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: a `Avx2Bytes` proves that the CPU has AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

impl ByteVector for Avx2Bytes {
    lane_by_lane!(min = _mm256_min_epu8, max = _mm256_max_epu8);
    lane_by_lane!(saturating_add = _mm256_adds_epu8, saturating_sub = _mm256_subs_epu8);

    #[inline(always)]
    fn le_mask(self, other: Self) -> Self {
        // SAFETY: a `Avx2Bytes` proves that the CPU has AVX2.
        Self(unsafe { _mm256_cmpeq_epi8(self.min(other).0, self.0) })
    }

    #[inline(always)]
    fn ne_bits(self, other: Self) -> u32 {
        // SAFETY: a `Avx2Bytes` proves that the CPU has AVX2.
        !unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0)) }.cast_unsigned()
    }

    #[inline(always)]
    fn reduce_min(self) -> u8 {
        let [low, high]: [__m128i; 2] = bytemuck::cast(self.0);
        // SAFETY: a `Avx2Bytes` proves that the CPU has AVX2.
        unsafe {
            let bytes = _mm_min_epu8(low, high);
            let words = _mm_min_epu8(bytes, _mm_srli_epi16(bytes, 8));
            _mm_cvtsi128_si32(_mm_minpos_epu16(words)) as u8
        }
    }

    #[inline(always)]
    fn reduce_sum(self) -> u32 {
        // SAFETY: a `Avx2Bytes` proves that the CPU has AVX2.
        let sums = unsafe { _mm256_sad_epu8(self.0, _mm256_setzero_si256()) };
        bytemuck::cast::<_, [u64; 4]>(sums).into_iter().sum::<u64>() as u32
    }
}
