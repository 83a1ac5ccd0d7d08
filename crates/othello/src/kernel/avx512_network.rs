//! The network's forward pass in AVX-512, where a whole layer fits in one or two vectors.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx512;

use super::avx512::splat;
use crate::board::Board;
use crate::network::patterns::{DIGIT_SQUARES, OUTSKIRT_SQUARES};
use crate::network::{HIDDEN_SHIFT, Inputs, Network, OUTPUT_SHIFT, WIDTH, Words};

#[inline(always)]
pub(super) fn forward(cpu: Avx512, network: &Network, inputs: Inputs) -> i32 {
    let (head, zero) = (network.head(inputs), splat(0));
    let pooled = network.pool(Whole(cpu, zero), inputs);
    // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
    unsafe {
        // Several sums at once hide the latency of the multiplications.
        let mut sums =
            [cast(head.biases), [zero; WIDTH / 16], [zero; WIDTH / 16], [zero; WIDTH / 16]];
        let pairs: [i32; WIDTH / 2] = cast(pooled);
        for (index, &pair) in std::hint::black_box(&pairs).iter().enumerate() {
            let weights: [__m512i; WIDTH / 16] = cast(head.weights[index]);
            for (sum, weights) in sums[index % 4].iter_mut().zip(weights) {
                *sum = _mm512_dpwssd_epi32(*sum, _mm512_set1_epi32(pair), weights);
            }
        }
        let outputs: [__m512i; WIDTH / 16] = cast(head.outputs);
        let mut total = zero;
        for (half, weights) in outputs.into_iter().enumerate() {
            let sum = _mm512_add_epi32(
                _mm512_add_epi32(sums[0][half], sums[1][half]),
                _mm512_add_epi32(sums[2][half], sums[3][half]),
            );
            let active = _mm512_srai_epi32::<{ HIDDEN_SHIFT as u32 }>(_mm512_max_epi32(sum, zero));
            total = _mm512_add_epi32(total, _mm512_mullo_epi32(active, weights));
        }
        _mm512_reduce_add_epi32(total) >> OUTPUT_SHIFT
    }
}

/// [`Words`] in one vector, with the token that it needs.
#[derive(Clone, Copy)]
struct Whole(Avx512, __m512i);

impl Words for Whole {
    #[inline(always)]
    fn add(&mut self, words: &[u16; WIDTH]) {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        self.1 = unsafe { _mm512_add_epi16(self.1, cast(*words)) };
    }

    #[inline(always)]
    fn add_row(&mut self, row: &[i8; WIDTH]) {
        // SAFETY: as above.
        self.1 = unsafe { _mm512_add_epi16(self.1, _mm512_cvtepi8_epi16(cast(*row))) };
    }

    #[inline(always)]
    fn add_rectified(&mut self, mut first: Self, second: Self) {
        first.add(&second.to_array());
        // SAFETY: as above.
        self.1 = unsafe { _mm512_add_epi16(self.1, _mm512_max_epi16(first.1, splat(0))) };
    }

    #[inline(always)]
    fn to_array(self) -> [u16; WIDTH] {
        cast(self.1)
    }

    #[inline(always)]
    fn outskirts(self, set: u64) -> u64 {
        // SAFETY: as above.
        unsafe { _mm512_bitshuffle_epi64_mask(splat(set), cast(OUTSKIRT_SQUARES)) }
    }

    /// Five ternary digits fit in a byte, so five permutations of the board, a byte for each
    /// square, build both halves of all the indices at once.
    #[inline(always)]
    fn indices(self, board: Board) -> [u16; WIDTH] {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let movers = _mm512_maskz_set1_epi8(board.mover, 1);
            let mut digits = _mm512_mask_set1_epi8(movers, board.opponent, 2);
            let mut halves = _mm512_setzero_si512();
            for (squares, used) in DIGIT_SQUARES {
                halves = _mm512_add_epi8(
                    halves,
                    _mm512_maskz_permutexvar_epi8(used, cast(squares), digits),
                );
                digits = _mm512_add_epi8(digits, _mm512_add_epi8(digits, digits));
            }
            // As a word, the high byte counts 256 times; it should count 243 times.
            let excess = _mm512_mullo_epi16(_mm512_srli_epi16::<8>(halves), _mm512_set1_epi16(13));
            cast(_mm512_sub_epi16(halves, excess))
        }
    }
}
