//! How likely a move is to be the best: a sum of entries from small tables, each of which
//! describes the move from one angle.

use super::Survey;
use crate::board::{Board, Reach};
use crate::kernel::Kernel;
use crate::shape::{coordinate_sums, cut_points};
use crate::square::{LINES, Move, NEIGHBOURS, Squares, neighbours};

pub(crate) const TABLES: usize = 9;
const LENGTHS: [usize; TABLES] = [Move::INDICES, 2048, 2048, 2048, 1024, 1024, 2048, 1024, 1024];
/// All tables together. As a power of two, it spares checking an index.
pub(crate) const ENTRIES: usize = 1 << 14;

/// Which of the squares round `square` hold one of `pieces`, in nine bits.
#[inline(always)]
fn ring(pieces: u64, square: usize) -> usize {
    let near = (pieces & NEIGHBOURS[square]).rotate_right(square as u32 + 64 - 9) as usize;
    near & 0o7 | near >> 5 & 0o70 | near >> 10 & 0o700
}

/// What the ratings of one position's moves share.
pub(crate) struct Setting {
    own: Survey,
    other: Survey,
    /// The squares beside the mover's largest group.
    near: u64,
    /// Each side's centre of mass, in half squares.
    centres: [[usize; 2]; 2],
    /// The enemy pieces whose capture may split a group.
    cut_points: u64,
    /// The lines along which the enemy could capture, and join its largest group. A move onto or
    /// off such a line changes the distance of that move.
    hot_lines: [u64; 2],
}

#[inline(always)]
fn centre(pieces: u64) -> [usize; 2] {
    let (count, [files, ranks]) = (pieces.count_ones() as i32, coordinate_sums(pieces));
    let halves = |sum: i32| ((4 * sum + count) / (2 * count)) as usize;
    [halves(files), halves(ranks)]
}

/// The lines of the moves that end on `targets`.
#[inline(always)]
fn lines_to(reach: &Reach, targets: u64) -> u64 {
    let mut lines = 0;
    for target in Squares(reach.squares() & targets) {
        for (axis, line) in LINES[target].into_iter().enumerate() {
            lines |= line * ((reach.0[axis] | reach.0[axis + 4]) >> target & 1);
        }
    }
    lines
}

impl Setting {
    #[inline(always)]
    pub fn new(kernel: impl Kernel, board: &Board, [own, other]: [Survey; 2]) -> Self {
        let centres = [centre(own.shape.pieces), centre(other.shape.pieces)];
        let hot_lines = [
            lines_to(&board.other_reach(kernel), board.own),
            lines_to(&board.reach(kernel, other.shape.stragglers, board.other), other.joins),
        ];
        let near = neighbours(own.shape.largest_group());
        Self { own, other, near, centres, cut_points: cut_points(board.other), hot_lines }
    }

    /// The place of a move's entry in each table.
    #[inline(always)]
    pub fn entries(&self, step: Move) -> [usize; TABLES] {
        let (Self { own, other, .. }, from, to) = (self, step.from(), step.to());
        let at = |squares: u64, square: usize| (squares >> square & 1) as usize;
        let distance = |[file, rank]: [usize; 2], square: usize| {
            (square % 8 * 2).abs_diff(file).max((square / 8 * 2).abs_diff(rank))
        };
        let ([home, away], pieces, enemies) = (self.centres, own.shape.pieces, other.shape.pieces);
        let (captures, straggles) = (at(enemies, to), at(own.shape.stragglers, from));
        let (joins, flees) = (at(self.near, to), at(other.reach, from));
        let kind = straggles << 2 | joins << 1 | captures;
        let harm = (captures + at(other.shape.stragglers, to)) << 2
            | at(other.shape.bridges, to) << 1
            | at(other.joins, to);
        let touches = |lines| at(lines, from) << 1 | at(lines, to);
        let touched = touches(self.hot_lines[0]) << 2 | touches(self.hot_lines[1]);
        let unconnected = |side: &Survey| side.shape.stragglers.count_ones().min(7) as usize;
        let mut places = [
            step.index(),
            ring(pieces, from) << 2 | flees << 1 | straggles,
            ring(pieces & !(1 << from), to) << 2 | kind & 3,
            ring(enemies, to) << 2 | captures << 1 | at(other.reach, to),
            ring(enemies, from) << 1 | flees,
            distance(home, from) << 6 | distance(home, to) << 2 | captures << 1 | straggles,
            distance(away, to) << 7 | unconnected(other) << 4 | harm,
            unconnected(own) << 7 | unconnected(other) << 4 | at(own.shape.bridges, to) << 3 | kind,
            (unconnected(other) / 2) << 8 | touched << 4 | at(self.cut_points, to) << 3 | kind,
        ];
        let mut first = 0;
        for (place, length) in places.iter_mut().zip(LENGTHS) {
            *place = (*place + first) % ENTRIES;
            first += length;
        }
        places
    }
}
