//! The patterns' indices in AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use tetrarch_core::cpu::Avx2;

use super::permutations::HALF_PLACES;
use crate::network::PatternInputs;
use crate::network::patterns::{
    DISCS, MOVES, PATTERNS, PatternIndices, SYMMETRIES, encoding_of, square_of,
};

/// A byte shuffle reaches 16 squares, so the board is cut into four groups. Each is its own image
/// in every symmetry, so a place of a pattern is found in one group for all eight.
const GROUPS: [u64; 4] =
    [0xc3c3_0000_0000_c3c3, 0x3c00_8181_8181_003c, 0x003c_4242_4242_3c00, 0x0000_3c3c_3c3c_0000];
/// The groups with the digits of [`DISCS`], and then with those of [`MOVES`].
const SOURCES: usize = 2 * GROUPS.len();
/// The indices in one vector.
const WORDS: usize = 16;
/// In a shuffle, this selects zero.
const NO_BYTE: u8 = 0x80;

/// Every pattern's number in every symmetry.
#[inline(always)]
pub(super) fn indices(cpu: Avx2, inputs: PatternInputs) -> PatternIndices {
    let mut sources: [__m256i; SOURCES] = cast([0u8; 32 * SOURCES]);
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        for (index, set) in inputs.sets().into_iter().enumerate() {
            let set = _mm256_set1_epi64x(set.0 as i64);
            for (group, [rows, bits]) in GROUP_SQUARES.into_iter().enumerate() {
                let held = _mm256_and_si256(_mm256_shuffle_epi8(set, cast(rows)), cast(bits));
                let held = _mm256_cmpeq_epi8(held, cast(bits));
                for (source, encoding) in [(group, DISCS), (GROUPS.len() + group, MOVES)] {
                    let digit = _mm256_set1_epi8(encoding.digits[index] as i8);
                    sources[source] =
                        _mm256_add_epi8(sources[source], _mm256_and_si256(held, digit));
                }
            }
        }
    }
    cast([
        index_vector::<0>(cpu, &sources),
        index_vector::<1>(cpu, &sources),
        index_vector::<2>(cpu, &sources),
        index_vector::<3>(cpu, &sources),
        index_vector::<4>(cpu, &sources),
        index_vector::<5>(cpu, &sources),
    ])
}

/// Builds the low and the high half of each index in a byte each, by Horner's rule. `VECTOR` is a
/// constant so that shuffles which select nothing are compiled away.
#[inline(always)]
fn index_vector<const VECTOR: usize>(_: Avx2, sources: &[__m256i; SOURCES]) -> __m256i {
    let IndexShuffles { places, used, radices, excess } = &SHUFFLES[VECTOR];
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let mut halves = _mm256_setzero_si256();
        macro_rules! add_places {
            ($($place:literal)*) => {$(
                halves = _mm256_mullo_epi16(halves, cast(*radices));
                for source in 0..SOURCES {
                    if used[$place] >> source & 1 != 0 {
                        let shuffle = cast(places[$place][source]);
                        halves = _mm256_add_epi8(halves, _mm256_shuffle_epi8(sources[source], shuffle));
                    }
                }
            )*};
        }
        add_places!(4 3 2 1 0);
        _mm256_sub_epi16(halves, _mm256_mullo_epi16(_mm256_srli_epi16::<8>(halves), cast(*excess)))
    }
}

/// For each square of each group, in both halves of a vector: its row, and its bit in that row.
const GROUP_SQUARES: [[[u8; 32]; 2]; GROUPS.len()] = {
    let mut groups = [[[0; 32]; 2]; GROUPS.len()];
    let mut index = 0;
    while index < 2 * 64 {
        let (half, square) = (index / 64, index % 64);
        let (group, byte) = find_square(square);
        groups[group][0][16 * half + byte] = square as u8 / 8;
        groups[group][1][16 * half + byte] = 1 << (square % 8);
        index += 1;
    }
    groups
};

/// A square's group, and its byte there.
const fn find_square(square: usize) -> (usize, usize) {
    let mut group = 0;
    while GROUPS[group] >> square & 1 == 0 {
        group += 1;
    }
    (group, (GROUPS[group] & ((1 << square) - 1)).count_ones() as usize)
}

/// The byte shuffles that gather one vector of indices.
#[derive(Clone, Copy)]
struct IndexShuffles {
    /// For each place and source: the digit that it gives to the low and high byte of each index.
    places: [[[u8; 2 * WORDS]; SOURCES]; HALF_PLACES],
    /// For each place, a bit for each source that gives any.
    used: [u8; HALF_PLACES],
    radices: [u16; WORDS],
    /// As part of a word, the high byte counts 256 times, which is this much too often.
    excess: [u16; WORDS],
}

const SHUFFLES: [IndexShuffles; PATTERNS * SYMMETRIES / WORDS] = {
    let mut all = [IndexShuffles {
        places: [[[NO_BYTE; 2 * WORDS]; SOURCES]; HALF_PLACES],
        used: [0; HALF_PLACES],
        radices: [0; WORDS],
        excess: [0; WORDS],
    }; _];
    let mut index = 0;
    while index < 2 * PATTERNS * SYMMETRIES * HALF_PLACES {
        let (place, byte) = (index % HALF_PLACES, index / HALF_PLACES);
        let lookup = byte / 2;
        let shuffles = &mut all[lookup / WORDS];
        let radix = encoding_of(lookup).radix;
        let length = 256u16.ilog(radix) as usize;
        shuffles.radices[lookup % WORDS] = radix;
        shuffles.excess[lookup % WORDS] = 256 - radix.pow(length as u32);
        if place < length
            && let Some(square) = square_of(lookup, place + length * (byte % 2))
        {
            let (group, from) = find_square(square);
            let source = if radix == MOVES.radix { GROUPS.len() + group } else { group };
            shuffles.places[place][source][byte % (2 * WORDS)] = from as u8;
            shuffles.used[place] |= 1 << source;
        }
        index += 1;
    }
    all
};
