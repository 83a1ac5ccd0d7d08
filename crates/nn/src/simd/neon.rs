//! The vector operations in NEON. A token of the CPU, or a vector that only it makes, proves that
//! the CPU has that.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Neon;

use super::{ByteKernel, ByteLanes, ByteVector, PairTotals, SignedLanes, WordKernel};
use crate::floats::{FloatKernel, Floats};

type Words = [int16x8_t; 4];

macro_rules! word_by_word {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, mut left: Words, right: Words) -> Words {
            for (left, right) in left.iter_mut().zip(right) {
                // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
                *left = unsafe { $intrinsic(*left, right) };
            }
            left
        }
    )*};
}

impl WordKernel for Neon {
    type Words = Words;
    /// A sum for each word. Neighbours are added only at the end.
    type PairSums = [[int32x4_t; 2]; 4];

    const HELD_WORDS: usize = 4;
    const CHAINS: usize = 1;

    word_by_word!(add = vaddq_s16, subtract = vsubq_s16, max = vmaxq_s16, min = vminq_s16);

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> Words {
        // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
        let mut pairs = unsafe { vdupq_n_s32(pair) };
        // SAFETY: it does nothing. If the compiler knew that the halves are equal, it would multiply
        // only low halves, and spend an instruction on moving each high one.
        unsafe {
            std::arch::asm!("/* {:v} */", inout(vreg) pairs, options(pure, nomem, nostack, preserves_flags))
        };
        [cast(pairs); 4]
    }

    #[inline(always)]
    fn scaled_product(self, mut left: Words, right: Words) -> Words {
        for (left, right) in left.iter_mut().zip(right) {
            // SAFETY: as above. Taking the high half of the doubled product divides by 2^15.
            *left = unsafe { vqdmulhq_s16(vshlq_n_s16::<3>(*left), vshlq_n_s16::<2>(right)) };
        }
        left
    }

    #[inline(always)]
    fn add_rows(self, mut sums: Words, rows: [&SignedLanes; 2]) -> Words {
        for row in rows {
            let halves: [int8x16_t; 2] = cast(*row);
            for ([low, high], half) in sums.as_chunks_mut().0.iter_mut().zip(halves) {
                // SAFETY: as above.
                (*low, *high) =
                    unsafe { (vaddw_s8(*low, vget_low_s8(half)), vaddw_high_s8(*high, half)) };
            }
        }
        sums
    }

    #[inline(always)]
    fn pair_sums(self) -> Self::PairSums {
        bytemuck::Zeroable::zeroed()
    }

    #[inline(always)]
    fn add_products(self, mut sums: Self::PairSums, left: Words, right: Words) -> Self::PairSums {
        for (part, [low, high]) in sums.iter_mut().enumerate() {
            // SAFETY: as above.
            unsafe {
                *low = vmlal_s16(*low, vget_low_s16(left[part]), vget_low_s16(right[part]));
                *high = vmlal_high_s16(*high, left[part], right[part]);
            }
        }
        sums
    }

    #[inline(always)]
    fn totals(self, sums: Self::PairSums) -> PairTotals {
        // SAFETY: as above.
        cast(sums.map(|[low, high]| unsafe { vpaddq_s32(low, high) }))
    }

    #[inline(always)]
    fn gated_sum<const N: usize>(self, rows: [&SignedLanes; N], gates: &SignedLanes) -> i32 {
        // SAFETY: as above.
        unsafe {
            let mut sums = [vdupq_n_s8(0); 2];
            for row in rows {
                let [low, high] = cast(*row);
                sums = [vqaddq_s8(sums[0], low), vqaddq_s8(sums[1], high)];
            }
            let mut total = vdupq_n_s32(0);
            for (sum, gates) in sums.into_iter().zip(cast::<_, [int8x16_t; 2]>(*gates)) {
                let active = vmaxq_s8(sum, vdupq_n_s8(0));
                // Two such products fit in a word.
                let low = vmull_s8(vget_low_s8(active), vget_low_s8(gates));
                total = vpadalq_s16(total, vmlal_high_s8(low, active, gates));
            }
            vaddvq_s32(total)
        }
    }
}

impl FloatKernel for Neon {
    #[inline(always)]
    fn plus_scaled(self, sums: Floats, row: &Floats, scale: f32) -> Floats {
        let (mut sums, row): ([float32x4_t; 4], [float32x4_t; 4]) = (cast(sums), cast(*row));
        for (sum, row) in sums.iter_mut().zip(row) {
            // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
            *sum = unsafe { vaddq_f32(*sum, vmulq_n_f32(row, scale)) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn dot(self, left: &Floats, right: &Floats) -> f32 {
        let [mut products, right]: [[float32x4_t; 4]; 2] = cast([*left, *right]);
        // SAFETY: as above.
        unsafe {
            for (product, right) in products.iter_mut().zip(right) {
                *product = vmulq_f32(*product, right);
            }
            let [a, b, c, d] = products;
            let quarters = vaddq_f32(vaddq_f32(a, c), vaddq_f32(b, d));
            vpadds_f32(vadd_f32(vget_low_f32(quarters), vget_high_f32(quarters)))
        }
    }
}

#[derive(Clone, Copy)]
pub struct NeonBytes([uint8x16_t; 2]);

impl ByteKernel for Neon {
    type Bytes = NeonBytes;

    #[inline(always)]
    fn load(self, lanes: &ByteLanes) -> NeonBytes {
        NeonBytes(cast(*lanes))
    }
}

macro_rules! lane_by_lane {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the type proves that the CPU has NEON.
            Self(unsafe { [$intrinsic(self.0[0], other.0[0]), $intrinsic(self.0[1], other.0[1])] })
        }
    )*};
}

impl ByteVector for NeonBytes {
    lane_by_lane!(min = vminq_u8, max = vmaxq_u8, le_mask = vcleq_u8);
    lane_by_lane!(saturating_add = vqaddq_u8, saturating_sub = vqsubq_u8);

    #[inline(always)]
    fn ne_bits(self, other: Self) -> u32 {
        let bits: uint8x16_t = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
        // SAFETY: the type proves that the CPU has NEON.
        unsafe {
            let [low, high] =
                [0, 1].map(|half| vbicq_u8(bits, vceqq_u8(self.0[half], other.0[half])));
            let pairs = vpaddq_u8(low, high);
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(cast(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    fn reduce_min(self) -> u8 {
        // SAFETY: the type proves that the CPU has NEON.
        unsafe { vminvq_u8(vminq_u8(self.0[0], self.0[1])) }
    }

    #[inline(always)]
    fn reduce_sum(self) -> u32 {
        // SAFETY: the type proves that the CPU has NEON.
        unsafe { vaddvq_u16(vpadalq_u8(vpaddlq_u8(self.0[0]), self.0[1])) }.into()
    }
}
