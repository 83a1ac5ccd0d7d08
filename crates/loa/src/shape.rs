//! How one side's pieces hang together, and whether one move would connect them.

use crate::board::{Board, Reach};
use crate::rules::Rules;
use crate::square::{FILE_A, FILE_H, Move, NEIGHBOURS, Squares, neighbours};

/// The group of the first of the `pieces`.
#[inline(always)]
fn first_group(pieces: u64) -> u64 {
    let grown = |group: u64| group | neighbours(group) & pieces;
    let mut group = NEIGHBOURS[pieces.trailing_zeros() as usize % 64] & pieces;
    // Two steps at a time, since a step costs less than a mispredicted branch.
    loop {
        let once = grown(group | pieces & pieces.wrapping_neg());
        group = grown(once);
        if group == once {
            return group;
        }
    }
}

#[inline(always)]
pub(crate) fn is_connected(pieces: u64) -> bool {
    // Nearly always some piece stands alone, which is quick to see.
    if pieces & !neighbours(pieces) != 0 {
        return pieces & (pieces - 1) == 0;
    }
    first_group(pieces) == pieces
}

/// The sum of the pieces' files, and of their ranks, counting from 0.
#[inline(always)]
pub(crate) fn coordinate_sums(pieces: u64) -> [i32; 2] {
    let count = |mask: u64| (pieces & mask).count_ones() as i32;
    [
        count(0xaaaa_aaaa_aaaa_aaaa)
            + 2 * count(0xcccc_cccc_cccc_cccc)
            + 4 * count(0xf0f0_f0f0_f0f0_f0f0),
        count(0xff00_ff00_ff00_ff00)
            + 2 * count(0xffff_0000_ffff_0000)
            + 4 * count(0xffff_ffff_0000_0000),
    ]
}

/// The pieces whose friendly neighbours do not all touch one another in a chain, so that a capture
/// there may split a group.
#[inline(always)]
pub(crate) fn cut_points(pieces: u64) -> u64 {
    let (east, west) = (pieces >> 1 & !FILE_H, pieces << 1 & !FILE_A);
    let (north, south) = (pieces >> 8, pieces << 8);
    // Going clockwise, a chain starts after each gap.
    let [a, b, c, d] = [
        !north & (east >> 8 | east),
        !east & (east << 8 | south),
        !south & (west << 8 | west),
        !west & (west >> 8 | north),
    ];
    pieces & ((a | b) & (c | d) | a & b | c & d)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub pieces: u64,
    /// The pieces outside the largest group.
    pub stragglers: u64,
    /// The squares that touch every group, but for at most one lone piece. Only a move to one of
    /// them can connect.
    pub bridges: u64,
    pub groups: u8,
}

impl Shape {
    #[inline(always)]
    pub fn of(pieces: u64) -> Self {
        let lone = pieces & !neighbours(pieces);
        let (mut groups, mut largest) = (lone.count_ones() as u8, 0u64);
        let (mut rest, mut touching_all) = (pieces ^ lone, !pieces);
        while rest != 0 {
            let group = first_group(rest);
            largest = if group.count_ones() > largest.count_ones() { group } else { largest };
            touching_all &= neighbours(group);
            rest ^= group;
            groups += 1;
        }
        let mut bridges = touching_all;
        for square in Squares(lone) {
            bridges = touching_all | bridges & NEIGHBOURS[square];
            touching_all &= NEIGHBOURS[square];
        }
        Self { pieces, stragglers: pieces ^ largest, bridges, groups }
    }

    /// Empty if every piece stands alone.
    #[inline(always)]
    pub fn largest_group(&self) -> u64 {
        self.pieces ^ self.stragglers
    }

    /// A move by which these pieces, one side's of `board`, would win at once.
    #[inline(always)]
    pub fn winning_move(&self, board: &Board, reach: &Reach, rules: &Rules) -> Option<Move> {
        if reach.squares() & self.bridges == 0 {
            return None;
        }
        let enemies = board.own ^ board.other ^ self.pieces;
        for (direction, squares) in reach.0.iter().enumerate() {
            for to in Squares(squares & self.bridges) {
                let step = board.move_to(direction, to);
                if is_connected(self.pieces ^ (1 << step.from() | 1 << to))
                    && !(rules.double_connection_draws && is_connected(enemies & !(1 << to)))
                {
                    return Some(step);
                }
            }
        }
        None
    }
}

/// The shapes that a search met last. One side's pieces recur under many moves of the other.
pub(crate) struct Shapes(Box<[Shape; Self::SLOTS]>);

impl Default for Shapes {
    fn default() -> Self {
        Self(Box::new([Shape::default(); Self::SLOTS]))
    }
}

impl Shapes {
    const SLOTS: usize = 1024;

    #[inline(always)]
    pub fn of(&mut self, pieces: u64) -> Shape {
        let hash = pieces.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[(hash >> (64 - Self::SLOTS.ilog2())) as usize];
        if slot.pieces != pieces {
            *slot = Shape::of(pieces);
        }
        *slot
    }
}
