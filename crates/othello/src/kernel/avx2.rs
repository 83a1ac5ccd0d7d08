//! The AVX2 kernel: a lane for each axis. Flips are the portable ones, since PEXT is very slow
//! before Zen 3.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Avx2;

use super::OthelloKernel;
use crate::board::OthelloBoard;
use crate::network::{HIDDEN_SHIFT, I16x32, OUTPUT_SHIFT, PatternInputs, PatternNetwork, WIDTH};
use crate::square::AXES;

const STEPS: [u64; 4] = [AXES[0].0 as u64, AXES[1].0 as u64, AXES[2].0 as u64, AXES[3].0 as u64];
const ENDS: [Bitboard; 4] = [AXES[0].1, AXES[1].1, AXES[2].1, AXES[3].1];

impl OthelloKernel for Avx2 {
    #[inline(always)]
    fn moves(self, board: OthelloBoard) -> Bitboard {
        // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
        unsafe {
            let step: __m256i = cast(STEPS);
            let double = _mm256_add_epi64(step, step);
            let mover = _mm256_set1_epi64x(board.mover.0 as i64);
            let inner =
                _mm256_andnot_si256(cast(ENDS), _mm256_set1_epi64x(board.opponent.0 as i64));
            let pairs_up = _mm256_and_si256(inner, _mm256_sllv_epi64(inner, step));
            let pairs_down = _mm256_srlv_epi64(pairs_up, step);
            let mut up = _mm256_and_si256(inner, _mm256_sllv_epi64(mover, step));
            let mut down = _mm256_and_si256(inner, _mm256_srlv_epi64(mover, step));
            for (open_up, open_down, by) in [
                (inner, inner, step),
                (pairs_up, pairs_down, double),
                (pairs_up, pairs_down, double),
            ] {
                up = _mm256_or_si256(up, _mm256_and_si256(open_up, _mm256_sllv_epi64(up, by)));
                down =
                    _mm256_or_si256(down, _mm256_and_si256(open_down, _mm256_srlv_epi64(down, by)));
            }
            let ends = _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step));
            union(ends) & board.empty()
        }
    }

    #[inline(always)]
    fn forward(self, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
        let pooled: [i32; WIDTH / 2] =
            cast(network.transform_features(Avx2I16x32(self, cast([0u8; 64])), inputs));
        let layer_stack = network.layer_stack(inputs);
        // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
        unsafe {
            let mut sums: [__m256i; WIDTH / 8] = cast(layer_stack.biases);
            for (&pair, &weights) in std::hint::black_box(&pooled).iter().zip(&layer_stack.weights)
            {
                let weights: [__m256i; WIDTH / 8] = cast(weights);
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum =
                        _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
                }
            }
            let outputs: [__m256i; WIDTH / 8] = cast(layer_stack.outputs);
            let mut total = _mm256_setzero_si256();
            for (sum, weights) in sums.into_iter().zip(outputs) {
                let active = _mm256_max_epi32(sum, _mm256_setzero_si256());
                let scaled = _mm256_srai_epi32::<HIDDEN_SHIFT>(active);
                total = _mm256_add_epi32(total, _mm256_mullo_epi32(scaled, weights));
            }
            cast::<_, [i32; 8]>(total).into_iter().fold(0, i32::wrapping_add) >> OUTPUT_SHIFT
        }
    }
}

/// [`I16x32`] in two vectors, with the token that they need.
#[derive(Clone, Copy)]
struct Avx2I16x32(Avx2, [__m256i; 2]);

impl I16x32 for Avx2I16x32 {
    #[inline(always)]
    fn add(&mut self, words: &[u16; WIDTH]) {
        for (sum, half) in self.1.iter_mut().zip(cast::<_, [__m256i; 2]>(*words)) {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            *sum = unsafe { _mm256_add_epi16(*sum, half) };
        }
    }

    #[inline(always)]
    fn add_product(&mut self, words: Self, factors: &[u16; WIDTH]) {
        for (half, factors) in cast::<_, [__m256i; 2]>(*factors).into_iter().enumerate() {
            // SAFETY: as above.
            self.1[half] = unsafe {
                _mm256_add_epi16(self.1[half], _mm256_mullo_epi16(words.1[half], factors))
            };
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u16; WIDTH] {
        cast(self.1)
    }

    #[inline(always)]
    fn add_row(&mut self, row: &[i8; WIDTH]) {
        for (sum, half) in self.1.iter_mut().zip(cast::<_, [__m128i; 2]>(*row)) {
            // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
            *sum = unsafe { _mm256_add_epi16(*sum, _mm256_cvtepi8_epi16(half)) };
        }
    }

    #[inline(always)]
    fn add_relu(&mut self, mut first: Self, second: Self) {
        first.add(&second.to_array());
        for (sum, half) in self.1.iter_mut().zip(first.1) {
            // SAFETY: as above.
            *sum =
                unsafe { _mm256_add_epi16(*sum, _mm256_max_epi16(half, _mm256_setzero_si256())) };
        }
    }
}

#[inline(always)]
fn union(sets: __m256i) -> Bitboard {
    let [a, b, c, d]: [Bitboard; 4] = cast(sets);
    (a | c) | (b | d)
}
