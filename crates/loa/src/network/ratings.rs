//! How likely a move is to be the best: a sum of entries from small tables, each of which
//! describes the move from one angle.

use super::Survey;
use crate::shape::coordinate_sums;
use crate::square::{Move, NEIGHBOURS, neighbours};

pub(crate) const TABLES: usize = 8;
const LENGTHS: [usize; TABLES] = [Move::INDICES, 2048, 2048, 2048, 1024, 1024, 2048, 1024];
/// All tables together, rounded up so that an index needs no check.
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
}

#[inline(always)]
fn centre(pieces: u64) -> [usize; 2] {
    let (count, [files, ranks]) = (pieces.count_ones() as i32, coordinate_sums(pieces));
    let halves = |sum: i32| ((4 * sum + count) / (2 * count)) as usize;
    [halves(files), halves(ranks)]
}

impl Setting {
    #[inline(always)]
    pub fn new([own, other]: [Survey; 2]) -> Self {
        let centres = [centre(own.shape.pieces), centre(other.shape.pieces)];
        Self { own, other, near: neighbours(own.shape.largest_group()), centres }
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
        ];
        let mut first = 0;
        for (place, length) in places.iter_mut().zip(LENGTHS) {
            *place = (*place + first) % ENTRIES;
            first += length;
        }
        places
    }
}
