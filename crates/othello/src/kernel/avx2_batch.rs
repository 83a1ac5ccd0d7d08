//! Making and scoring four moves at once in AVX2, with a lane for each move.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Avx2;

use super::avx2::{flips_by_axis, splat};
use super::{LANES, MoveBatch, OrderingWeights};
use crate::board::OthelloBoard;
use crate::square::{AXES, CORNERS, OthelloSquare};

/// Half of a [`MoveBatch`].
#[derive(Clone, Copy)]
struct HalfBatch {
    squares: u32,
    flips: __m256i,
    replies: __m256i,
    /// In the low word of each lane, without the lane's number.
    keys: __m256i,
}

#[inline(always)]
pub(super) fn make_moves(
    cpu: Avx2,
    board: OthelloBoard,
    mut moves: Bitboard,
    odd: Bitboard,
    ordering: &OrderingWeights,
) -> MoveBatch {
    let low = make_four(cpu, board, &mut moves, odd, ordering);
    let high = if moves.any() {
        make_four(cpu, board, &mut moves, odd, ordering)
    } else {
        HalfBatch { squares: 0, flips: splat(0), replies: splat(0), keys: splat(0xffff) }
    };
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    let keys = unsafe {
        let words = _mm256_packus_epi32(low.keys, high.keys);
        let words =
            _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256::<1>(words));
        let in_order = _mm_shuffle_epi32::<0b11_01_10_00>(words);
        _mm_or_si128(in_order, cast::<[u16; LANES], _>([0, 1, 2, 3, 4, 5, 6, 7]))
    };
    MoveBatch {
        squares: (u64::from(low.squares) | u64::from(high.squares) << 32).to_le_bytes(),
        flips: cast([low.flips, high.flips]),
        replies: cast([low.replies, high.replies]),
        keys: cast(keys),
    }
}

/// Takes the lowest four out of `moves`.
#[inline(always)]
fn make_four(
    cpu: Avx2,
    board: OthelloBoard,
    moves: &mut Bitboard,
    odd: Bitboard,
    ordering: &OrderingWeights,
) -> HalfBatch {
    let (mut squares, mut square_costs) = (0, 0);
    let mut by_axis = [splat(0); 4];
    for (lane, flips) in by_axis.iter_mut().enumerate() {
        // With no move left this is 64, which places no disc.
        let index = moves.0.trailing_zeros();
        let square = OthelloSquare::new(index);
        *moves = moves.without_lsb();
        *flips = flips_by_axis(cpu, board, square);
        squares |= index << (8 * lane);
        square_costs |= u32::from(ordering.squares[square.index()]) << (8 * lane);
    }
    let flips = unions(cpu, by_axis);
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let zero = splat(0);
        let placed =
            _mm256_sllv_epi64(splat(1), _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(squares as i32)));
        let mover = _mm256_xor_si256(splat(board.opponent.0), flips);
        let opponent = _mm256_or_si256(_mm256_or_si256(splat(board.mover.0), placed), flips);
        let empty = _mm256_xor_si256(splat(board.empty().0), placed);
        let mut ends = run_ends::<1, 2>(cpu, mover, opponent, AXES[0].1);
        ends = _mm256_or_si256(ends, run_ends::<8, 16>(cpu, mover, opponent, Bitboard::EMPTY));
        ends = _mm256_or_si256(ends, run_ends::<7, 14>(cpu, mover, opponent, AXES[0].1));
        ends = _mm256_or_si256(ends, run_ends::<9, 18>(cpu, mover, opponent, AXES[0].1));
        let replies = _mm256_and_si256(ends, empty);

        let mut costs = _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(square_costs as i32));
        let closed = !board.empty().neighbours();
        for (free, cost) in [(odd, ordering.even_quadrant), (closed, ordering.open_region)] {
            let is_charged = _mm256_cmpeq_epi64(_mm256_and_si256(placed, splat(free.0)), zero);
            costs = _mm256_add_epi16(costs, _mm256_and_si256(is_charged, splat(cost.into())));
        }
        let frontier = _mm256_and_si256(with_neighbours(cpu, opponent), empty);
        let sets = [replies, _mm256_and_si256(replies, splat(CORNERS.0)), frontier];
        for (set, weight) in sets.into_iter().zip(ordering.mobility) {
            let cost = _mm256_mullo_epi16(counts(cpu, set), _mm256_set1_epi16(weight as i16));
            costs = _mm256_add_epi16(costs, cost);
        }
        let unused = _mm256_srli_epi64::<48>(_mm256_cmpeq_epi64(placed, zero));
        let keys = _mm256_or_si256(_mm256_slli_epi16::<3>(costs), unused);
        HalfBatch { squares, flips, replies, keys }
    }
}

/// In each lane, the union of the lanes of one vector.
#[inline(always)]
fn unions(_: Avx2, [a, b, c, d]: [__m256i; 4]) -> __m256i {
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let ab = _mm256_or_si256(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let cd = _mm256_or_si256(_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        let crossed = _mm256_permute2x128_si256::<0x21>(ab, cd);
        _mm256_or_si256(crossed, _mm256_blend_epi32::<0xf0>(ab, cd))
    }
}

/// The squares just past each run of the opponent's discs that starts beside one of the mover's,
/// both ways along one axis. A shift would wrap past the `edges`.
#[inline(always)]
fn run_ends<const STEP: i32, const DOUBLE: i32>(
    _: Avx2,
    mover: __m256i,
    opponent: __m256i,
    edges: Bitboard,
) -> __m256i {
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let inner = _mm256_and_si256(opponent, splat(!edges.0));
        let pairs_up = _mm256_and_si256(inner, _mm256_slli_epi64::<STEP>(inner));
        let pairs_down = _mm256_srli_epi64::<STEP>(pairs_up);
        let first = _mm256_and_si256(inner, _mm256_slli_epi64::<STEP>(mover));
        let mut down = _mm256_and_si256(inner, _mm256_srli_epi64::<STEP>(mover));
        let mut up =
            _mm256_or_si256(first, _mm256_and_si256(inner, _mm256_slli_epi64::<STEP>(first)));
        down = _mm256_or_si256(down, _mm256_and_si256(inner, _mm256_srli_epi64::<STEP>(down)));
        for _ in 0..2 {
            up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_slli_epi64::<DOUBLE>(up)));
            let further = _mm256_and_si256(pairs_down, _mm256_srli_epi64::<DOUBLE>(down));
            down = _mm256_or_si256(down, further);
        }
        // Along a row, a carry runs through the discs. What else it leaves is not empty.
        let above =
            if STEP == 1 { _mm256_add_epi64(first, inner) } else { _mm256_slli_epi64::<STEP>(up) };
        _mm256_or_si256(above, _mm256_srli_epi64::<STEP>(down))
    }
}

#[inline(always)]
fn with_neighbours(_: Avx2, sets: __m256i) -> __m256i {
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let left = _mm256_and_si256(_mm256_srli_epi64::<1>(sets), splat(!Bitboard::FILE_H.0));
        let row = _mm256_or_si256(_mm256_or_si256(sets, left), _mm256_add_epi8(sets, sets));
        let beside = _mm256_or_si256(_mm256_srli_epi64::<8>(row), _mm256_slli_epi64::<8>(row));
        _mm256_or_si256(row, beside)
    }
}

/// The population count of each lane, by a table of nibbles.
#[inline(always)]
fn counts(_: Avx2, sets: __m256i) -> __m256i {
    let table: __m256i = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let nibble = _mm256_set1_epi8(15);
        let low = _mm256_shuffle_epi8(table, _mm256_and_si256(sets, nibble));
        let high =
            _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi64::<4>(sets), nibble));
        _mm256_sad_epu8(_mm256_add_epi8(low, high), splat(0))
    }
}
