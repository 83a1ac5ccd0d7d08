//! The network's features: patterns of squares, each read as a number with a digit for each square.

use super::{I16x32, PatternInputs, WIDTH};

pub(crate) const PATTERNS: usize = 12;
/// The board is seen in each of its eight symmetries, with the same weights.
pub(crate) const SYMMETRIES: usize = 8;
/// Indices are worked out in batches that fill one [`I16x32`]: four patterns in every symmetry.
pub(crate) const BATCHES: usize = PATTERNS * SYMMETRIES / WIDTH;
const MAX_SQUARES: usize = 10;

/// By pattern, then symmetry.
pub(crate) type PatternIndices = [[u16; SYMMETRIES]; PATTERNS];

/// What a pattern tells apart on each of its squares.
#[derive(Clone, Copy)]
pub(crate) struct DigitEncoding {
    pub radix: u16,
    /// What a square adds to its digit for being in each of the [`PatternInputs::sets`].
    pub digits: [u8; 4],
}

/// Empty, the mover's, or the opponent's.
pub(crate) const DISCS: DigitEncoding = DigitEncoding { radix: 3, digits: [1, 2, 0, 0] };
/// The same, and which sides could play on an empty square.
pub(crate) const MOVES: DigitEncoding = DigitEncoding { radix: 6, digits: [4, 5, 1, 2] };

/// The patterns in the first symmetry, least significant square first. Those that need the legal
/// moves come last, so that the others need not wait. Changing them makes a new version of the
/// weights.
const SHAPES: [(DigitEncoding, &[u8]); PATTERNS] = [
    (DISCS, b"a1b1c1d1e1f1g1h1b2g2"),
    (DISCS, b"a1b1c1a2b2c2a3b3c3"),
    (DISCS, b"a2b2c2d2e2f2g2h2"),
    (DISCS, b"a3b3c3d3e3f3g3h3"),
    (DISCS, b"a1b2c3d4e5f6g7h8"),
    (DISCS, b"g1f2e3d4c5b6a7"),
    (DISCS, b"f1e2d3c4b5a6"),
    (DISCS, b"d1e1c2d2b3c3a4b4a5"),
    (DISCS, b"b1c1d1e1f1g1c2d2e2f2"),
    (MOVES, b"a1b1c1d1e1"),
    (MOVES, b"a1b1a2b2c3"),
    (MOVES, b"b2c2d2e2c3d3"),
];

/// The encoding of a lookup. Lookups are numbered as [`PatternIndices`] lie in memory.
pub(crate) const fn encoding_of(lookup: usize) -> DigitEncoding {
    SHAPES[lookup / SYMMETRIES].0
}

/// Whether any pattern of a batch needs the legal moves.
pub(crate) const fn needs_moves(batch: usize) -> bool {
    encoding_of((batch + 1) * WIDTH - 1).radix == MOVES.radix
}

/// The square that gives the digit numbered `place` of a lookup, if the pattern is that long.
pub(crate) const fn square_of(lookup: usize, place: usize) -> Option<usize> {
    let shape = SHAPES[lookup / SYMMETRIES].1;
    let symmetry = lookup % SYMMETRIES;
    if 2 * place >= shape.len() {
        return None;
    }
    let (file, row) = ((shape[2 * place] - b'a') as usize, (shape[2 * place + 1] - b'1') as usize);
    let square = if symmetry & 4 == 0 { 8 * row + file } else { 8 * file + row };
    Some(square ^ [0, 0o07, 0o70, 0o77][symmetry % 4])
}

/// The first row of each pattern in the feature transformer, and the row after the last.
const BOUNDS: ([usize; PATTERNS], usize) = {
    let mut starts = [0; PATTERNS];
    let mut end = 0;
    let mut pattern = 0;
    while pattern < PATTERNS {
        let (encoding, shape) = SHAPES[pattern];
        starts[pattern] = end;
        end += (encoding.radix as usize).pow(shape.len() as u32 / 2);
        assert!(end - starts[pattern] <= 1 << 16);
        pattern += 1;
    }
    (starts, end)
};
pub(crate) const PATTERN_STARTS: [usize; PATTERNS] = BOUNDS.0;
pub(crate) const PATTERN_FEATURES: usize = BOUNDS.1;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct IndexBatch([u16; WIDTH]);

/// For each set within four squares in a row: the values of their places in every index.
static NIBBLES: [[[IndexBatch; 16]; 16]; BATCHES] = {
    let mut nibbles = [[[IndexBatch([0; WIDTH]); 16]; 16]; BATCHES];
    let mut index = 0;
    while index < BATCHES * WIDTH * MAX_SQUARES * 16 {
        let (lookup, place, set) = (index / 16 / MAX_SQUARES, index / 16 % MAX_SQUARES, index % 16);
        if let Some(square) = square_of(lookup, place)
            && set >> (square % 4) & 1 != 0
        {
            nibbles[lookup / WIDTH][square / 4][set].0[lookup % WIDTH] +=
                encoding_of(lookup).radix.pow(place as u32);
        }
        index += 1;
    }
    nibbles
};

/// For each batch and set: the digit that it gives in each lookup.
const DIGITS: [[[u16; WIDTH]; 4]; BATCHES] = {
    let mut digits = [[[0; WIDTH]; 4]; BATCHES];
    let mut index = 0;
    while index < BATCHES * WIDTH * 4 {
        let (lookup, set) = (index / 4, index % 4);
        digits[lookup / WIDTH][set][lookup % WIDTH] = encoding_of(lookup).digits[set] as u16;
        index += 1;
    }
    digits
};

/// Every pattern's number in every symmetry.
#[inline(always)]
pub(crate) fn indices(inputs: PatternInputs) -> PatternIndices {
    let mut batches = [[0; WIDTH]; BATCHES];
    for (batch, indices) in batches.iter_mut().enumerate() {
        let mut total = I16x32::ZERO;
        let sets = if needs_moves(batch) { 4 } else { 2 };
        for (set, digits) in inputs.sets().into_iter().zip(&DIGITS[batch]).take(sets) {
            let mut places = I16x32::ZERO;
            for (at, nibble) in NIBBLES[batch].iter().enumerate() {
                places.add(&nibble[(set.0 >> (4 * at) & 15) as usize].0);
            }
            total.add_product(places, digits);
        }
        *indices = total.to_array();
    }
    bytemuck::cast(batches)
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Seed;
    use tetrarch_core::cpu::Portable;

    use super::*;
    use crate::kernel::reference;

    #[test]
    fn an_index_is_its_squares_read_as_digits() {
        let mut random = Seed(1).random();
        for empties in 0..=64 {
            let inputs = PatternInputs::new(Portable, reference::any_board(empties, &mut random));
            let found = indices(inputs);
            for (lookup, &index) in found.as_flattened().iter().enumerate() {
                let DigitEncoding { radix, digits } = encoding_of(lookup);
                let digit = |square: usize| -> u16 {
                    let sets = inputs.sets().into_iter().zip(digits);
                    sets.map(|(set, digit)| u16::from(set.contains(square)) * u16::from(digit))
                        .sum()
                };
                let squares = (0..MAX_SQUARES).rev().filter_map(|place| square_of(lookup, place));
                assert_eq!(index, squares.fold(0, |number, square| radix * number + digit(square)));
            }
        }
    }
}
