//! The NEON kernel. Its second lane holds the board turned by half a turn, so that one operation
//! goes both ways along an axis.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;
use tetrarch_core::Bitboard;
use tetrarch_core::cpu::Neon;

use super::flip_tables::RAYS;
use super::permutations::{HALF_PLACES, PERMUTATIONS};
use super::{LANES, OthelloKernel, network};
use crate::board::OthelloBoard;
use crate::network::patterns::{
    DISCS, DigitEncoding, MOVES, PATTERNS, PatternIndices, SYMMETRIES, encoding_of,
};
use crate::network::{PatternInputs, PatternNetwork, WIDTH};
use crate::square::{AXES, OthelloSquare};

impl OthelloKernel for Neon {
    #[inline(always)]
    fn moves(self, board: OthelloBoard) -> Bitboard {
        let (mover, opponent) = (both_ways(board.mover), both_ways(board.opponent));
        // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
        unsafe {
            let inner = vbicq_u64(opponent, vdupq_n_u64(AXES[0].1.0));
            // Along a row, a carry runs through the discs. What else it leaves is not empty.
            let mut ends = vaddq_u64(vandq_u64(inner, vshlq_n_u64::<1>(mover)), inner);
            ends = vorrq_u64(ends, run_ends::<8, 16>(self, mover, opponent));
            ends = vorrq_u64(ends, run_ends::<7, 14>(self, mover, inner));
            ends = vorrq_u64(ends, run_ends::<9, 18>(self, mover, inner));
            union(ends) & board.empty()
        }
    }

    #[inline(always)]
    fn flips(self, board: OthelloBoard, square: OthelloSquare) -> Bitboard {
        let (mover, opponent) = (both_ways(board.mover), both_ways(board.opponent));
        let rays: [uint64x2_t; 4] = cast(RAYS_BOTH_WAYS[square.index()]);
        // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
        unsafe {
            let mut flips = vdupq_n_u64(0);
            for ray in rays {
                // A carry runs to the first square that is not the opponent's.
                let first = vaddq_u64(vornq_u64(opponent, ray), vdupq_n_u64(1));
                let outflank = vandq_u64(first, vandq_u64(mover, ray));
                flips = vbslq_u64(ray, vqsubq_u64(outflank, vdupq_n_u64(1)), flips);
            }
            union(flips)
        }
    }

    #[inline(always)]
    fn min_key_from(self, keys: [u16; LANES], floor: u16) -> u16 {
        // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
        unsafe { vminvq_u16(vsubq_u16(cast(keys), vdupq_n_u16(floor))) }.wrapping_add(floor)
    }

    #[inline(always)]
    fn forward(self, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
        network::forward(self, network, inputs, indices(self, inputs))
    }
}

/// For each square and axis: its ray towards the high bits, and that of the turned board.
static RAYS_BOTH_WAYS: [[[Bitboard; 2]; 4]; 64] = {
    let mut rays = [[[Bitboard::EMPTY; 2]; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        rays[square][axis] = [RAYS.0[square][0][axis], RAYS.0[63 - square][0][axis]];
        index += 1;
    }
    rays
};

#[inline(always)]
fn both_ways(squares: Bitboard) -> uint64x2_t {
    cast([squares.0, squares.0.reverse_bits()])
}

#[inline(always)]
fn union(sets: uint64x2_t) -> Bitboard {
    let [upright, turned]: [u64; 2] = cast(sets);
    Bitboard(upright | turned.reverse_bits())
}

/// The squares just past each run of `inner` that starts beside one of the mover's discs.
#[inline(always)]
fn run_ends<const STEP: i32, const DOUBLE: i32>(
    _: Neon,
    mover: uint64x2_t,
    inner: uint64x2_t,
) -> uint64x2_t {
    // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
    unsafe {
        let pairs = vandq_u64(inner, vshlq_n_u64::<STEP>(inner));
        let first = vandq_u64(inner, vshlq_n_u64::<STEP>(mover));
        let mut run = vorrq_u64(first, vandq_u64(inner, vshlq_n_u64::<STEP>(first)));
        for _ in 0..2 {
            run = vorrq_u64(run, vandq_u64(pairs, vshlq_n_u64::<DOUBLE>(run)));
        }
        vshlq_n_u64::<STEP>(run)
    }
}

/// For each pattern and place: the square of each byte of its indices, or one past the board.
static SOURCES: [[[u8; 16]; HALF_PLACES]; PATTERNS] = {
    let mut sources = [[[u8::MAX; 16]; HALF_PLACES]; PATTERNS];
    let mut index = 0;
    while index < PATTERNS * 16 * HALF_PLACES {
        let (place, byte) = (index % HALF_PLACES, index / HALF_PLACES);
        let (squares, used) = PERMUTATIONS[byte / (2 * WIDTH)].places[place];
        if used >> (byte % (2 * WIDTH)) & 1 != 0 {
            sources[byte / 16][place][byte % 16] = squares[byte % (2 * WIDTH)] % 64;
        }
        index += 1;
    }
    sources
};

/// Every pattern's number in every symmetry. A register holds one pattern's.
#[inline(always)]
fn indices(_: Neon, inputs: PatternInputs) -> PatternIndices {
    let bits: uint8x16_t = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
    // SAFETY: the token proves that the CPU has NEON. Only registers are touched.
    unsafe {
        let mut boards = [[vdupq_n_u8(0); 4]; 2];
        for (index, set) in inputs.sets().into_iter().enumerate() {
            for quarter in 0..4 {
                let rows = cast([[2 * quarter as u8; 8], [2 * quarter as u8 + 1; 8]]);
                let held = vtstq_u8(vqtbl1q_u8(cast([set.0; 2]), rows), bits);
                for (board, encoding) in boards.iter_mut().zip([DISCS, MOVES]) {
                    // The mask is -1.
                    board[quarter] =
                        vmlsq_u8(board[quarter], held, vdupq_n_u8(encoding.digits[index]));
                }
            }
        }
        let [discs, moves] = boards.map(|[a, b, c, d]| uint8x16x4_t(a, b, c, d));
        macro_rules! of_patterns {
            ($($pattern:literal)*) => {[$({
                let DigitEncoding { radix, .. } = encoding_of($pattern * SYMMETRIES);
                let board = if radix == MOVES.radix { moves } else { discs };
                let length = 256u16.ilog(radix) as usize;
                let mut halves = vdupq_n_u8(0);
                for &sources in SOURCES[$pattern][..length].iter().rev() {
                    let digits = vqtbl4q_u8(board, cast(sources));
                    halves = vmlaq_u8(digits, halves, vdupq_n_u8(radix as u8));
                }
                // As part of a word, the high byte counts 256 times.
                let excess = 256 - radix.pow(length as u32);
                vmlsq_n_u16(cast(halves), vshrq_n_u16::<8>(cast(halves)), excess)
            }),*]};
        }
        cast(of_patterns!(0 1 2 3 4 5 6 7 8 9 10 11))
    }
}
