//! The AVX2 kernel: a lane for each axis. It does without PEXT, which is very slow before Zen 3.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Avx2;

use super::flip_tables::RAYS;
use super::{LANES, MoveBatch, OrderingWeights, OthelloKernel, avx2_batch, avx2_indices, network};
use crate::board::OthelloBoard;
use crate::network::{PatternInputs, PatternNetwork};
use crate::square::{AXES, OthelloSquare};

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
    fn flips(self, board: OthelloBoard, square: OthelloSquare) -> Bitboard {
        union(flips_by_axis(self, board, square))
    }

    #[inline(always)]
    fn make_moves(
        self,
        board: OthelloBoard,
        moves: Bitboard,
        odd: Bitboard,
        ordering: &OrderingWeights,
    ) -> MoveBatch {
        avx2_batch::make_moves(self, board, moves, odd, ordering)
    }

    #[inline(always)]
    fn min_key_from(self, keys: [u16; LANES], floor: u16) -> u16 {
        // SAFETY: the token proves that the CPU has SSE4.1. Only registers are touched.
        let least = unsafe {
            let raised = _mm_sub_epi16(cast(keys), _mm_set1_epi16(floor as i16));
            _mm_cvtsi128_si32(_mm_minpos_epu16(raised))
        };
        (least as u16).wrapping_add(floor)
    }

    #[inline(always)]
    fn forward(self, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
        network::forward(self, network, inputs, avx2_indices::indices(self, inputs))
    }
}

/// The discs that a move on `square` flips along each axis.
#[inline(always)]
pub(super) fn flips_by_axis(_: Avx2, board: OthelloBoard, square: OthelloSquare) -> __m256i {
    let [upwards, downwards]: [__m256i; 2] = cast(RAYS.0[square.index()]);
    let (mover, opponent) = (splat(board.mover.0), splat(board.opponent.0));
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        // Upwards, a borrow runs to the first square that is not the opponent's.
        let stops = _mm256_andnot_si256(opponent, upwards);
        let below = _mm256_add_epi64(stops, splat(u64::MAX));
        let reach = _mm256_and_si256(_mm256_xor_si256(stops, below), upwards);
        let run = _mm256_andnot_si256(mover, reach);
        let up = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, reach), run);

        // Downwards, the mover outflanks if its highest disc lies above every empty square.
        let mut beyond = _mm256_and_si256(mover, downwards);
        let gaps = _mm256_xor_si256(_mm256_andnot_si256(opponent, downwards), beyond);
        let outflanked = _mm256_and_si256(_mm256_cmpgt_epi64(beyond, gaps), downwards);
        let mut by: __m256i = cast(STEPS);
        for _ in 0..3 {
            beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, by));
            by = _mm256_add_epi64(by, by);
        }
        _mm256_or_si256(up, _mm256_andnot_si256(beyond, outflanked))
    }
}

#[inline(always)]
pub(super) fn splat(word: u64) -> __m256i {
    cast([word; 4])
}

#[inline(always)]
fn union(sets: __m256i) -> Bitboard {
    let [low, high]: [__m128i; 2] = cast(sets);
    // SAFETY: SSE2 is part of x86-64. Only registers are touched.
    unsafe {
        let pair = _mm_or_si128(low, high);
        Bitboard(_mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64)
    }
}
