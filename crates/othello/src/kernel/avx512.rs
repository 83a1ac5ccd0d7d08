//! The AVX-512 kernel: a lane for each direction or for each move, and PEXT for single flips,
//! where latency counts.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Avx512;

use super::flip_tables::LINES;
use super::{LANES, MoveBatch, OrderingWeights, OthelloKernel, avx512_indices, network};
use crate::board::OthelloBoard;
use crate::network::{PatternInputs, PatternNetwork};
use crate::square::{AXES, CORNERS, OthelloSquare};

// Truth tables for `_mm512_ternarylogic_epi64(a, b, c)`.
const A_OR_B_AND_C: i32 = 0xf8;
const A_XOR_B_AND_C: i32 = 0x28;
const A_OR_B_OR_C: i32 = 0xfe;

/// A byte mask: the lowest byte of each 64-bit lane.
const LOW_BYTES: u64 = 0x0101_0101_0101_0101;

/// Each direction as a rotation to the left, and the squares that can be flipped in it.
const DIRECTIONS: [[u64; 8]; 2] = {
    let mut directions = [[0; 8]; 2];
    let mut lane = 0;
    while lane < 8 {
        let (step, ends) = AXES[lane % 4];
        directions[0][lane] = if lane < 4 { step } else { 64 - step } as u64;
        directions[1][lane] = !ends.0;
        lane += 1;
    }
    directions
};

const SQUARE_NUMBERS: [u8; 64] = {
    let mut numbers = [0; 64];
    let mut square = 0;
    while square < 64 {
        numbers[square] = square as u8;
        square += 1;
    }
    numbers
};

impl OthelloKernel for Avx512 {
    #[inline(always)]
    fn moves(self, board: OthelloBoard) -> Bitboard {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let [step, flippable]: [__m512i; 2] = cast(DIRECTIONS);
            let inner = _mm512_and_si512(splat(board.opponent.0), flippable);
            let ends = self.kogge_stone_fill(splat(board.mover.0), inner, step);
            Bitboard(_mm512_reduce_or_epi64(ends) as u64) & board.empty()
        }
    }

    #[inline(always)]
    fn flips(self, board: OthelloBoard, square: OthelloSquare) -> Bitboard {
        let mut flips = 0;
        for line in &LINES[square.index()] {
            // SAFETY: the token proves that the CPU has BMI2. A line has at most eight squares,
            // so what is extracted is below 256, the length of the tables.
            unsafe {
                let wanted = line
                    .tables
                    .outflanks
                    .get_unchecked(_pext_u64(board.opponent.0, line.squares) as usize);
                let outflanks = u64::from(*wanted) & _pext_u64(board.mover.0, line.squares);
                flips |= _pdep_u64(line.tables.flips[outflanks as usize].into(), line.squares);
            }
        }
        Bitboard(flips)
    }

    #[inline(always)]
    fn last_flip_counts(self, board: OthelloBoard, square: OthelloSquare) -> [u32; 2] {
        let mut counts = 0;
        for line in &LINES[square.index()] {
            // SAFETY: as in `flips`.
            counts += u32::from(unsafe {
                *line
                    .tables
                    .last_counts
                    .get_unchecked(_pext_u64(board.mover.0, line.squares) as usize)
            });
        }
        [counts & 0xff, counts >> 8]
    }

    #[inline(always)]
    fn make_moves(
        self,
        board: OthelloBoard,
        moves: Bitboard,
        odd: Bitboard,
        ordering: &OrderingWeights,
    ) -> MoveBatch {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let packed =
                _mm512_castsi512_si128(_mm512_maskz_compress_epi8(moves.0, cast(SQUARE_NUMBERS)));
            let squares = _mm512_cvtepu8_epi64(packed);
            let flips = self.flips_by_lane(board, squares);
            let placed = _mm512_sllv_epi64(splat(1), squares);
            let mover = _mm512_xor_si512(splat(board.opponent.0), flips);
            let opponent =
                _mm512_ternarylogic_epi64::<A_OR_B_OR_C>(splat(board.mover.0), flips, placed);
            let empty = _mm512_xor_si512(splat(board.empty().0), placed);

            let mut replies = splat(0);
            for (step, ends) in AXES {
                let inner = _mm512_and_si512(opponent, splat(!ends.0));
                let up = self.kogge_stone_fill(mover, inner, splat(step.into()));
                let down = self.kogge_stone_fill(mover, inner, splat((64 - step).into()));
                replies = _mm512_ternarylogic_epi64::<A_OR_B_OR_C>(replies, up, down);
            }
            replies = _mm512_and_si512(replies, empty);

            let row = _mm512_ternarylogic_epi64::<A_OR_B_OR_C>(
                opponent,
                _mm512_and_si512(_mm512_slli_epi64::<1>(opponent), splat(!Bitboard::FILE_A.0)),
                _mm512_and_si512(_mm512_srli_epi64::<1>(opponent), splat(!Bitboard::FILE_H.0)),
            );
            let (above, below) = (_mm512_srli_epi64::<8>(row), _mm512_slli_epi64::<8>(row));
            let near = _mm512_ternarylogic_epi64::<A_OR_B_OR_C>(row, above, below);
            let mut by_square = cast(ordering.squares);
            for (set, cost) in
                [(!odd, ordering.even_quadrant), (board.empty().neighbours(), ordering.open_region)]
            {
                by_square =
                    _mm512_mask_add_epi8(by_square, set.0, by_square, _mm512_set1_epi8(cost as i8));
            }
            let mut costs = _mm512_maskz_permutexvar_epi8(LOW_BYTES, squares, by_square);
            let sets = [
                replies,
                _mm512_and_si512(replies, splat(CORNERS.0)),
                _mm512_and_si512(near, empty),
            ];
            for (set, weight) in sets.into_iter().zip(ordering.mobility) {
                let cost =
                    _mm512_mullo_epi16(_mm512_popcnt_epi64(set), _mm512_set1_epi16(weight as i16));
                costs = _mm512_add_epi16(costs, cost);
            }
            let used = _bzhi_u32(0xff, moves.count()) as u8;
            let scaled = _mm_slli_epi16::<3>(_mm512_cvtepi64_epi16(costs));
            let offsets: [i16; LANES] = std::array::from_fn(|lane| lane as i16);
            let keys = _mm_mask_add_epi16(_mm_set1_epi16(-1), used, scaled, cast(offsets));
            MoveBatch {
                squares: _mm_cvtsi128_si64(packed).to_le_bytes(),
                flips: cast(flips),
                replies: cast(replies),
                keys: cast(keys),
            }
        }
    }

    #[inline(always)]
    fn min_key_from(self, keys: [u16; LANES], floor: u16) -> u16 {
        // SAFETY: the token proves that the CPU has SSE4.1. Only registers are touched.
        let least = unsafe {
            _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_sub_epi16(
                cast(keys),
                _mm_set1_epi16(floor as i16),
            )))
        };
        (least as u16).wrapping_add(floor)
    }

    #[inline(always)]
    fn forward(self, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
        network::forward(self, network, inputs, avx512_indices::indices(self, inputs))
    }
}

#[inline(always)]
pub(super) fn splat(word: u64) -> __m512i {
    cast([word; 8])
}

/// Parts of the kernel. They take the token so that they too are safe to call.
trait Avx512Ops {
    /// The squares just past each run of `inner` that starts beside a disc of `from`.
    fn kogge_stone_fill(self, from: __m512i, inner: __m512i, step: __m512i) -> __m512i;
    fn flips_by_lane(self, board: OthelloBoard, squares: __m512i) -> __m512i;
}

impl Avx512Ops for Avx512 {
    #[inline(always)]
    fn kogge_stone_fill(self, from: __m512i, inner: __m512i, step: __m512i) -> __m512i {
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let double = _mm512_add_epi64(step, step);
            let pairs = _mm512_and_si512(inner, _mm512_rolv_epi64(inner, step));
            let mut run = _mm512_and_si512(inner, _mm512_rolv_epi64(from, step));
            for (open, by) in [(inner, step), (pairs, double), (pairs, double)] {
                run = _mm512_ternarylogic_epi64::<A_OR_B_AND_C>(
                    run,
                    open,
                    _mm512_rolv_epi64(run, by),
                );
            }
            _mm512_rolv_epi64(run, step)
        }
    }

    /// The rays are made by shifting, so they wrap round the board. That does no harm, because a
    /// run of flippable discs ends at the edge.
    #[inline(always)]
    fn flips_by_lane(self, board: OthelloBoard, squares: __m512i) -> __m512i {
        const RAYS: [u64; 4] =
            [0xfe, 0x0101_0101_0101_0100, 0x0002_0408_1020_4080, 0x8040_2010_0804_0200];
        // SAFETY: the token proves that the CPU has AVX-512. Only registers are touched.
        unsafe {
            let mover = splat(board.mover.0);
            let from_top = _mm512_xor_si512(squares, splat(63));
            let mut flips = [splat(0); 2];
            for ((_, ends), ray) in AXES.into_iter().zip(RAYS) {
                let inner = _mm512_and_si512(splat(board.opponent.0), splat(!ends.0));

                let upwards = _mm512_sllv_epi64(splat(ray), squares);
                let stops = _mm512_andnot_si512(inner, upwards);
                let below = _mm512_sub_epi64(stops, splat(1));
                let reach = _mm512_ternarylogic_epi64::<A_XOR_B_AND_C>(stops, below, upwards);
                let outflanked = _mm512_test_epi64_mask(reach, mover);
                flips[0] = _mm512_mask_ternarylogic_epi64::<A_OR_B_AND_C>(
                    flips[0], outflanked, reach, inner,
                );

                let downwards = _mm512_srlv_epi64(splat(ray.reverse_bits()), from_top);
                let stops = _mm512_andnot_si512(inner, downwards);
                let beyond = _mm512_srlv_epi64(splat(u64::MAX >> 1), _mm512_lzcnt_epi64(stops));
                let reach = _mm512_andnot_si512(beyond, downwards);
                let outflanked = _mm512_test_epi64_mask(reach, mover);
                flips[1] = _mm512_mask_ternarylogic_epi64::<A_OR_B_AND_C>(
                    flips[1], outflanked, reach, inner,
                );
            }
            _mm512_or_si512(flips[0], flips[1])
        }
    }
}
