//! The network's inputs: groups of squares, each read as a number in base three.

use super::Words;
use crate::board::Board;

pub(crate) const PATTERNS: usize = 8;
/// The board is seen from each of its four corners, with the same weights.
pub(crate) const VIEWS: usize = 4;
pub(crate) const LOOKUPS: usize = VIEWS * PATTERNS;

/// The patterns as seen from a1, least significant square first, at most ten squares each.
/// Changing them makes a new version of the weights format.
const SHAPES: [&[u8]; PATTERNS] = [
    b"a1b1c1d1e1f1g1h1b2g2",
    b"a1b1c1a2b2c2a3b3c3",
    b"a2b2c2d2e2f2g2h2",
    b"a3b3c3d3e3f3g3h3",
    b"a4b4c4d4e4f4g4h4",
    b"a1b2c3d4e5f6g7h8",
    b"g1f2e3d4c5b6a7",
    b"f1e2d3c4b5a6d1c2b3a4",
];

/// The square that gives the digit numbered `digit` of a lookup, if the pattern is that long.
const fn square_of(lookup: usize, digit: usize) -> Option<usize> {
    turned(SHAPES[lookup % PATTERNS], digit, lookup / PATTERNS)
}

/// One square of a shape, after some quarter turns of the board.
const fn turned(shape: &[u8], digit: usize, mut turns: usize) -> Option<usize> {
    if 2 * digit >= shape.len() {
        return None;
    }
    let (mut file, mut row) = (shape[2 * digit] - b'a', shape[2 * digit + 1] - b'1');
    while turns > 0 {
        (file, row, turns) = (7 - row, file, turns - 1);
    }
    Some((8 * row + file) as usize)
}

/// The first row of each pattern in the network's table, and the row after the last.
const BOUNDS: ([usize; PATTERNS], usize) = {
    let (mut starts, mut end, mut pattern) = ([0; PATTERNS], 0, 0);
    while pattern < PATTERNS {
        starts[pattern] = end;
        end += 3usize.pow(SHAPES[pattern].len() as u32 / 2);
        pattern += 1;
    }
    (starts, end)
};
pub(crate) const PATTERN_STARTS: [usize; PATTERNS] = BOUNDS.0;
pub(crate) const PATTERN_ROWS: usize = BOUNDS.1;

/// For each of five digits: the square that supplies it to the low and the high half of each
/// index, and which halves have that digit.
#[cfg(target_arch = "x86_64")]
pub(crate) const DIGIT_SQUARES: [([u8; 2 * LOOKUPS], u64); 5] = {
    let mut digits = [([0; 2 * LOOKUPS], 0); 5];
    let mut index = 0;
    while index < 5 * 2 * LOOKUPS {
        let (digit, half) = (index % 5, index / 5);
        if let Some(square) = square_of(half / 2, digit + 5 * (half % 2)) {
            digits[digit].0[half] = square as u8;
            digits[digit].1 |= 1 << half;
        }
        index += 1;
    }
    digits
};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Indices([u16; LOOKUPS]);

/// What each set of discs within four squares in a row adds to every index.
static NIBBLES: [[Indices; 16]; 16] = {
    let mut nibbles = [[Indices([0; LOOKUPS]); 16]; 16];
    let mut index = 0;
    while index < LOOKUPS * 10 * 16 {
        let (lookup, digit, discs) = (index / 160, index / 16 % 10, index % 16);
        if let Some(square) = square_of(lookup, digit)
            && discs >> (square % 4) & 1 != 0
        {
            nibbles[square / 4][discs].0[lookup] += 3u16.pow(digit as u32);
        }
        index += 1;
    }
    nibbles
};

/// Every pattern's number, view by view. A digit is 1 for the mover and 2 for the opponent.
#[inline(always)]
pub(crate) fn indices<W: Words>(zero: W, board: Board) -> [u16; LOOKUPS] {
    let mut sums = [zero; 2];
    for (sum, discs) in sums.iter_mut().zip([board.mover, board.opponent]) {
        for (place, nibble) in NIBBLES.iter().enumerate() {
            sum.add(&nibble[(discs >> (4 * place) & 15) as usize].0);
        }
    }
    let [mut indices, opponent] = sums;
    indices.add(&opponent.to_array());
    indices.add(&opponent.to_array());
    indices.to_array()
}

/// The twelve squares of a quadrant that lie nearest its corner, as seen from a1.
const OUTSKIRTS: &[u8] = b"a1b1c1d1a2b2c2d2a3b3a4b4";
/// The rows that one set of squares, seen on the outskirts, can choose from.
pub(crate) const OUTSKIRT_ROWS: usize = 1 << (OUTSKIRTS.len() / 2);
/// Masks the bits of [`outskirts`] that are in use.
const OUTSKIRT_BITS: u64 = (OUTSKIRT_ROWS as u64 - 1) * 0x0001_0001_0001_0001;

/// The square behind each bit of [`outskirts`].
pub(crate) const OUTSKIRT_SQUARES: [u8; 64] = {
    let mut squares = [0; 64];
    let mut bit = 0;
    while bit < 64 {
        if let Some(square) = turned(OUTSKIRTS, bit % 16, bit / 16) {
            squares[bit] = square as u8;
        }
        bit += 1;
    }
    squares
};

static OUTSKIRTS_BY_ROW: [[u64; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut index = 0;
    while index < 64 * 256 {
        let (bit, byte) = (index / 256, index % 256);
        let square = OUTSKIRT_SQUARES[bit] as usize;
        table[square / 8][byte] |= (byte as u64 >> (square % 8) & 1) << bit & OUTSKIRT_BITS;
        index += 1;
    }
    table
};

/// The part of `set` that lies on each view's outskirts, in 16 bits for each view.
#[inline(always)]
pub(crate) fn outskirts(set: u64) -> u64 {
    let mut views = 0;
    for (row, byte) in OUTSKIRTS_BY_ROW.iter().zip(set.to_le_bytes()) {
        views |= row[usize::from(byte)];
    }
    views
}

#[cfg(test)]
mod tests {
    use tetrarch_core::Seed;

    use super::*;
    use crate::kernel::reference;
    use crate::network::PlainWords;

    #[test]
    fn an_index_is_its_squares_read_in_base_three() {
        let mut random = Seed(1).random();
        for empties in 0..=64 {
            let board = reference::any_board(empties, &mut random);
            let digit = |square| (board.mover >> square & 1) + 2 * (board.opponent >> square & 1);
            for (lookup, index) in indices(PlainWords::ZERO, board).into_iter().enumerate() {
                let squares = (0..10).rev().filter_map(|place| square_of(lookup, place));
                assert_eq!(u64::from(index), squares.fold(0, |number, at| 3 * number + digit(at)));
            }
        }
    }
}
