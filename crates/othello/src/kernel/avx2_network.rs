//! The network's forward pass in AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::black_box;

use bytemuck::cast;
use tetrarch_core::cpu::Avx2;

use crate::network::patterns::{
    DISCS, MOVES, PATTERN_STARTS, PATTERNS, PatternIndices, SYMMETRIES, encoding_of, square_of,
};
use crate::network::{HIDDEN_SHIFT, OUTPUT_SHIFT, PatternInputs, PatternNetwork, WIDTH};

#[inline(always)]
pub(super) fn forward(cpu: Avx2, network: &PatternNetwork, inputs: PatternInputs) -> i32 {
    let pooled = transform_features(cpu, network, inputs);
    let layer_stack = network.layer_stack(inputs);
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let mut sums: [__m256i; WIDTH / 8] = cast(layer_stack.biases);
        for (&pair, &weights) in black_box(&pooled).iter().zip(&layer_stack.weights) {
            let weights: [__m256i; WIDTH / 8] = cast(weights);
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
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

/// The pooled accumulators, in pairs.
#[inline(always)]
fn transform_features(
    cpu: Avx2,
    network: &PatternNetwork,
    inputs: PatternInputs,
) -> [i32; WIDTH / 2] {
    let rows = &network.feature_weights;
    let indices = indices(cpu, inputs);
    // Loading the indices back from memory is quicker than extracting them from a vector.
    let indices = black_box(&indices);
    let zero: __m256i = cast([0u8; 32]);
    let [empties, moves, replies] = inputs.context_features();
    let context = add_rows(cpu, [zero; 2], &rows[empties], &rows[moves]);
    let context = add_rows(cpu, context, &rows[replies], &[0; WIDTH]);
    let mut pooled = [zero; 2];
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        for symmetry in 0..SYMMETRIES {
            let mut sums = context;
            for (pair, [first, second]) in indices.as_chunks().0.iter().enumerate() {
                let first = PATTERN_STARTS[2 * pair] + usize::from(first[symmetry]);
                let second = PATTERN_STARTS[2 * pair + 1] + usize::from(second[symmetry]);
                sums = add_rows(cpu, sums, &rows[first], &rows[second]);
            }
            for (pooled, sum) in pooled.iter_mut().zip(sums) {
                *pooled = _mm256_add_epi16(*pooled, _mm256_max_epi16(sum, zero));
            }
        }
        let [low, high] = pooled;
        cast([
            _mm256_permute2x128_si256::<0x20>(low, high),
            _mm256_permute2x128_si256::<0x31>(low, high),
        ])
    }
}

/// Widens and adds two rows at once. The first sum has units 0 to 7 and 16 to 23.
#[inline(always)]
fn add_rows(_: Avx2, sums: [__m256i; 2], a: &[i8; WIDTH], b: &[i8; WIDTH]) -> [__m256i; 2] {
    let [a, b]: [__m256i; 2] = [cast(*a), cast(*b)];
    // SAFETY: the token proves that the CPU has AVX2. Only registers are touched.
    unsafe {
        let ones = _mm256_set1_epi8(1);
        [
            _mm256_add_epi16(sums[0], _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a, b))),
            _mm256_add_epi16(sums[1], _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a, b))),
        ]
    }
}

/// A byte shuffle reaches 16 squares, so the board is cut into four groups. Each is its own image
/// in every symmetry, so a place of a pattern is found in one group for all eight.
const GROUPS: [u64; 4] =
    [0xc3c3_0000_0000_c3c3, 0x3c00_8181_8181_003c, 0x003c_4242_4242_3c00, 0x0000_3c3c_3c3c_0000];
/// The groups with the digits of [`DISCS`], and then with those of [`MOVES`].
const SOURCES: usize = 2 * GROUPS.len();
/// The most digits that fit in a byte.
const HALF_PLACES: usize = 5;
/// The indices in one vector.
const WORDS: usize = 16;
/// In a shuffle, this selects zero.
const NO_BYTE: u8 = 0x80;

/// Every pattern's number in every symmetry.
#[inline(always)]
fn indices(cpu: Avx2, inputs: PatternInputs) -> PatternIndices {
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
