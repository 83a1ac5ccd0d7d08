//! Tables that build the patterns' indices by permuting a board that has a byte for each square.
//!
//! Half of an index fits in a byte, so five permutations give both halves of many indices at once.

use crate::network::WIDTH;
use crate::network::patterns::{BATCHES, MOVES, encoding_of, square_of};

/// The most digits that fit in a byte.
pub(super) const HALF_PLACES: usize = 5;

/// The byte permutations that gather one batch of indices.
#[derive(Clone, Copy)]
pub(super) struct IndexPermutation {
    /// For each place: the square that supplies it to the low and the high byte of each index, with
    /// 64 added for a digit of [`MOVES`], and which bytes have that place.
    pub places: [([u8; 2 * WIDTH], u64); HALF_PLACES],
    /// As part of a word, the high byte counts 256 times, which is this much too often.
    pub excess: [u16; WIDTH],
}

pub(super) const PERMUTATIONS: [IndexPermutation; BATCHES] = {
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
