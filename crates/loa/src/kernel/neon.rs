//! The NEON kernel: two axes in each register.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Neon;

use super::network::network_methods;
use super::{Axes, Lanes, LoaKernel};
use crate::nnue::policy::Embedding;
use crate::nnue::{FeatureRow, HIDDEN, Nnue};

/// Only a token that proves NEON can make one.
#[derive(Clone, Copy)]
pub(crate) struct NeonAxes([uint64x2_t; 2]);

macro_rules! axis_by_axis {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the type proves that the CPU has NEON.
            Self(unsafe { [$intrinsic(self.0[0], other.0[0]), $intrinsic(self.0[1], other.0[1])] })
        }
    )*};
}

impl Axes for NeonAxes {
    axis_by_axis!(and = vandq_u64, xor = veorq_u64, without = vbicq_u64);

    #[inline(always)]
    fn sets(self) -> [Bitboard; 4] {
        cast(self.0)
    }

    #[inline(always)]
    fn shifted<const UP: bool>(self, by: [u64; 4]) -> Self {
        let [first, second] =
            cast(by.map(|places| if UP { places } else { places.wrapping_neg() }));
        // SAFETY: the type proves that the CPU has NEON.
        Self(unsafe { [vshlq_u64(self.0[0], first), vshlq_u64(self.0[1], second)] })
    }
}

impl LoaKernel for Neon {
    type Axes = NeonAxes;

    network_methods!();

    #[inline(always)]
    fn axes(self, sets: [Bitboard; 4]) -> NeonAxes {
        NeonAxes(cast(sets))
    }

    #[inline(always)]
    fn ranks(self, squares: Bitboard, ranks: Lanes) -> Lanes {
        let halves: [uint16x8_t; 2] = cast(ranks.0);
        // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
        Lanes(cast(halves.map(|ranks| unsafe {
            // An index past the table selects zero.
            vqtbl1q_u8(cast([squares.0, 0]), cast(vorrq_u16(ranks, vdupq_n_u16(0xff00))))
        })))
    }
}
