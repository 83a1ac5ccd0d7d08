//! The patterns' indices in AVX-512.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx512;

use super::permutations::{HALF_PLACES, PERMUTATIONS};
use crate::network::PatternInputs;
use crate::network::patterns::{BATCHES, DISCS, MOVES, PatternIndices, needs_moves};

/// Every pattern's number in every symmetry.
#[inline(always)]
pub(super) fn indices(_: Avx512, inputs: PatternInputs) -> PatternIndices {
    // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
    unsafe {
        let zero = _mm512_setzero_si512();
        let [mut discs, mut moves] = [zero; 2];
        for (board, encoding) in [(&mut discs, DISCS), (&mut moves, MOVES)] {
            for (set, digit) in inputs.sets().into_iter().zip(encoding.digits) {
                if digit != 0 {
                    *board =
                        _mm512_mask_add_epi8(*board, set.0, *board, _mm512_set1_epi8(digit as i8));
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
