//! The connected groups of one side's pieces, and whether one move would connect them.

use tetrarch_core::Bitboard;

use crate::board::{LoaBoard, MoveTargets};
use crate::rules::LoaRules;
use crate::square::{LoaMove, NEIGHBOURS};

/// The group of the first of the `pieces`, by flood fill.
#[inline(always)]
fn first_group(pieces: Bitboard) -> Bitboard {
    let grown = |group: Bitboard| group | group.neighbours() & pieces;
    let mut group = NEIGHBOURS[pieces.lsb()] & pieces;
    // Two steps at a time, since a step costs less than a mispredicted branch.
    loop {
        let once = grown(group | pieces.isolate_lsb());
        group = grown(once);
        if group == once {
            return group;
        }
    }
}

#[inline(always)]
pub(crate) fn is_connected(pieces: Bitboard) -> bool {
    // Nearly always some piece stands alone, which is quick to see.
    if pieces.intersects(!pieces.neighbours()) {
        return pieces.without_lsb().is_empty();
    }
    first_group(pieces) == pieces
}

/// The sum of the pieces' files, and of their ranks, counting from 0.
#[inline(always)]
pub(crate) fn coordinate_sums(pieces: Bitboard) -> [i32; 2] {
    let count = |mask: u64| (pieces & Bitboard(mask)).count() as i32;
    [
        count(0xaaaa_aaaa_aaaa_aaaa)
            + 2 * count(0xcccc_cccc_cccc_cccc)
            + 4 * count(0xf0f0_f0f0_f0f0_f0f0),
        count(0xff00_ff00_ff00_ff00)
            + 2 * count(0xffff_0000_ffff_0000)
            + 4 * count(0xffff_ffff_0000_0000),
    ]
}

/// Local articulation points: the pieces whose friendly neighbours do not all touch one another in
/// a chain, so that a capture there may split a group.
#[inline(always)]
pub(crate) fn cut_points(pieces: Bitboard) -> Bitboard {
    let (east, west) = (pieces >> 1 & !Bitboard::FILE_H, pieces << 1 & !Bitboard::FILE_A);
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
pub(crate) struct Connectivity {
    pub pieces: Bitboard,
    /// The pieces outside the largest group.
    pub stragglers: Bitboard,
    /// The squares that touch every group, but for at most one lone piece. Only a move to one of
    /// them can connect.
    pub connecting_squares: Bitboard,
    pub groups: u8,
}

impl Connectivity {
    #[inline(always)]
    pub fn of(pieces: Bitboard) -> Self {
        let lone = pieces & !pieces.neighbours();
        let mut groups = lone.count() as u8;
        let mut largest = Bitboard::EMPTY;
        let mut rest = pieces ^ lone;
        let mut touching_all = !pieces;
        while rest.any() {
            let group = first_group(rest);
            largest = if group.count() > largest.count() { group } else { largest };
            touching_all &= group.neighbours();
            rest ^= group;
            groups += 1;
        }
        let mut connecting_squares = touching_all;
        for square in lone {
            connecting_squares = touching_all | connecting_squares & NEIGHBOURS[square];
            touching_all &= NEIGHBOURS[square];
        }
        Self { pieces, stragglers: pieces ^ largest, connecting_squares, groups }
    }

    /// Empty if every piece stands alone.
    #[inline(always)]
    pub fn largest_group(&self) -> Bitboard {
        self.pieces ^ self.stragglers
    }

    /// A move by which these pieces, one side's of `board`, would win at once.
    #[inline(always)]
    pub fn winning_move(
        &self,
        board: &LoaBoard,
        targets: &MoveTargets,
        rules: &LoaRules,
    ) -> Option<LoaMove> {
        if !targets.squares().intersects(self.connecting_squares) {
            return None;
        }
        let enemies = board.own ^ board.other ^ self.pieces;
        for (direction, &squares) in targets.0.iter().enumerate() {
            for to in squares & self.connecting_squares {
                let mv = board.move_to(direction, to);
                let (from, to) = (Bitboard::from_square(mv.from()), Bitboard::from_square(to));
                if is_connected(self.pieces ^ (from | to))
                    && !(rules.double_connection_draws && is_connected(enemies & !to))
                {
                    return Some(mv);
                }
            }
        }
        None
    }
}

/// A direct-mapped cache. One side's pieces recur under many moves of the other.
pub(crate) struct ConnectivityCache(Box<[Connectivity; Self::SLOTS]>);

impl Default for ConnectivityCache {
    fn default() -> Self {
        Self(Box::new([Connectivity::default(); Self::SLOTS]))
    }
}

impl ConnectivityCache {
    const SLOTS: usize = 1024;

    #[inline(always)]
    pub fn of(&mut self, pieces: Bitboard) -> Connectivity {
        let hash = pieces.0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[(hash >> (64 - Self::SLOTS.ilog2())) as usize];
        if slot.pieces != pieces {
            *slot = Connectivity::of(pieces);
        }
        *slot
    }
}
