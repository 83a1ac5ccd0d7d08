//! The network's forward pass in AVX-512, where a whole layer fits in one or two vectors.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx512;

use super::avx512::splat;
use crate::network::patterns::{
    BATCHES, DISCS, MOVES, PatternIndices, encoding_of, needs_moves, square_of,
};
use crate::network::{HIDDEN_SHIFT, I16x32, OUTPUT_SHIFT, PatternInputs, PatternNetwork, WIDTH};

#[inline(always)]
pub(super) fn forward(cpu: Avx512, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
    let layer_stack = network.layer_stack(inputs);
    let zero = splat(0);
    let pooled = network.transform_features(Avx512I16x32(cpu, zero), inputs);
    // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
    unsafe {
        // Several sums at once hide the latency of the multiplications.
        let mut sums =
            [cast(layer_stack.biases), [zero; WIDTH / 16], [zero; WIDTH / 16], [zero; WIDTH / 16]];
        let pairs: [i32; WIDTH / 2] = cast(pooled);
        for (index, &pair) in std::hint::black_box(&pairs).iter().enumerate() {
            let weights: [__m512i; WIDTH / 16] = cast(layer_stack.weights[index]);
            for (sum, weights) in sums[index % 4].iter_mut().zip(weights) {
                *sum = _mm512_dpwssd_epi32(*sum, _mm512_set1_epi32(pair), weights);
            }
        }
        let outputs: [__m512i; WIDTH / 16] = cast(layer_stack.outputs);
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

/// [`I16x32`] in one vector, with the token that it needs.
#[derive(Clone, Copy)]
struct Avx512I16x32(Avx512, __m512i);

impl I16x32 for Avx512I16x32 {
    #[inline(always)]
    fn add(&mut self, words: &[u16; WIDTH]) {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        self.1 = unsafe { _mm512_add_epi16(self.1, cast(*words)) };
    }

    #[inline(always)]
    fn add_product(&mut self, words: Self, factors: &[u16; WIDTH]) {
        // SAFETY: as above.
        self.1 = unsafe { _mm512_add_epi16(self.1, _mm512_mullo_epi16(words.1, cast(*factors))) };
    }

    #[inline(always)]
    fn add_row(&mut self, row: &[i8; WIDTH]) {
        // SAFETY: as above.
        self.1 = unsafe { _mm512_add_epi16(self.1, _mm512_cvtepi8_epi16(cast(*row))) };
    }

    #[inline(always)]
    fn add_relu(&mut self, mut first: Self, second: Self) {
        first.add(&second.to_array());
        // SAFETY: as above.
        self.1 = unsafe { _mm512_add_epi16(self.1, _mm512_max_epi16(first.1, splat(0))) };
    }

    #[inline(always)]
    fn to_array(self) -> [u16; WIDTH] {
        cast(self.1)
    }

    /// Half of an index fits in a byte, so five permutations of the board, a byte for each square,
    /// build both halves of a whole batch of indices.
    #[inline(always)]
    fn indices(self, inputs: PatternInputs) -> PatternIndices {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let zero = _mm512_setzero_si512();
            let [mut discs, mut moves] = [zero; 2];
            for (board, encoding) in [(&mut discs, DISCS), (&mut moves, MOVES)] {
                for (set, digit) in inputs.sets().into_iter().zip(encoding.digits) {
                    if digit != 0 {
                        *board = _mm512_mask_add_epi8(
                            *board,
                            set.0,
                            *board,
                            _mm512_set1_epi8(digit as i8),
                        );
                    }
                }
            }
            let mut batches = [zero; BATCHES];
            for place in 0..HALF_PLACES {
                for (batch, halves) in batches.iter_mut().enumerate() {
                    let (sources, used) = PERMUTATIONS[batch].places[place];
                    let digits = if needs_moves(batch) {
                        _mm512_maskz_permutex2var_epi8(used, discs, cast(sources), moves)
                    } else {
                        _mm512_maskz_permutexvar_epi8(used, cast(sources), discs)
                    };
                    *halves = _mm512_add_epi8(*halves, digits);
                }
                discs = _mm512_add_epi8(discs, _mm512_add_epi8(discs, discs));
                moves = _mm512_add_epi8(moves, _mm512_add_epi8(moves, moves));
                moves = _mm512_add_epi8(moves, moves);
            }
            for (halves, permutation) in batches.iter_mut().zip(PERMUTATIONS) {
                let excess =
                    _mm512_mullo_epi16(_mm512_srli_epi16::<8>(*halves), cast(permutation.excess));
                *halves = _mm512_sub_epi16(*halves, excess);
            }
            cast(batches)
        }
    }
}

/// The most digits that fit in a byte.
const HALF_PLACES: usize = 5;

/// The byte permutations that gather one batch of indices.
#[derive(Clone, Copy)]
struct IndexPermutation {
    /// For each place: the square that supplies it to the low and the high byte of each index, with
    /// 64 added for a digit of [`MOVES`], and which bytes have that place.
    places: [([u8; 2 * WIDTH], u64); HALF_PLACES],
    /// As part of a word, the high byte counts 256 times, which is this much too often.
    excess: [u16; WIDTH],
}

const PERMUTATIONS: [IndexPermutation; BATCHES] = {
    let empty = IndexPermutation { places: [([0; 2 * WIDTH], 0); HALF_PLACES], excess: [0; WIDTH] };
    let mut permutations = [empty; BATCHES];
    let mut index = 0;
    while index < BATCHES * 2 * WIDTH * HALF_PLACES {
        let (place, byte) = (index % HALF_PLACES, index / HALF_PLACES);
        let lookup = byte / 2;
        let permutation = &mut permutations[byte / 2 / WIDTH];
        let radix = encoding_of(lookup).radix;
        let length = 256u16.ilog(radix) as usize;
        let board = if radix == MOVES.radix { 64 } else { 0 };
        permutation.excess[lookup % WIDTH] = 256 - radix.pow(length as u32);
        if place < length
            && let Some(square) = square_of(lookup, place + length * (byte % 2))
        {
            permutation.places[place].0[byte % (2 * WIDTH)] = board + square as u8;
            permutation.places[place].1 |= 1 << (byte % (2 * WIDTH));
        }
        index += 1;
    }
    permutations
};
