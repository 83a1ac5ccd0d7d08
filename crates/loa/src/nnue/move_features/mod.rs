//! The policy's features, worked out for sixteen moves at once. Each is a row of a small table.

#[cfg(test)]
mod tests;

use std::ops::Range;

use tetrarch_core::Bitboard;

use super::SideFeatures;
use crate::board::{LoaBoard, MoveTargets};
use crate::connectivity::{coordinate_sums, cut_points};
use crate::kernel::{LANES, Lanes, LoaKernel};
use crate::square::{LINES, LoaMove};

pub(crate) const MOVE_FEATURES: usize = 14;
/// The features that have a weight, and those that have an embedding.
pub(crate) const LINEAR: Range<usize> = 0..9;
pub(crate) const EMBEDDED: Range<usize> = 1..MOVE_FEATURES;
/// Where each feature's table begins. The last five take the place that the first leaves free among
/// the embeddings.
const FIRST_ROWS: [u16; MOVE_FEATURES] =
    [0, 4096, 6144, 8192, 10240, 11264, 12288, 14336, 15360, 0, 512, 640, 896, 1408];

/// What the features of one position's moves share.
pub(crate) struct MoveFeatures<'a> {
    sides: &'a [SideFeatures; 2],
    /// Each side's centre of mass, in half squares.
    centres: [[usize; 2]; 2],
    /// Each side's pieces whose loss may split a group.
    cut_points: [Bitboard; 2],
    /// The lines along which the enemy could capture, and join its largest group. A move onto or
    /// off such a line changes the distance of that move.
    threat_lines: [Bitboard; 2],
    /// Where a piece could be captured, could capture, could capture a cut point, and could move
    /// beside the largest group.
    prospects: [Prospect; 4],
}

/// The squares on which a piece of the mover's has some tactical prospect.
struct Prospect {
    now: Bitboard,
    /// Once it has moved there, along each axis.
    on_arrival: [Bitboard; 4],
}

impl Prospect {
    /// The squares that are a move away from `ends`, with none of the `blockers` between.
    #[inline(always)]
    fn new(kernel: impl LoaKernel, board: &LoaBoard, ends: Bitboard, blockers: Bitboard) -> Self {
        let now = board.reach(kernel, ends, blockers);
        let later = board.with_fuller_lines(kernel).reach(kernel, ends, blockers);
        let mut on_arrival = now;
        for (axis, squares) in on_arrival.iter_mut().enumerate() {
            let across = |by: [Bitboard; 4]| by[axis ^ 1] | by[axis ^ 2] | by[axis ^ 3];
            // A move adds a piece to the lines across its own, unless it captures.
            *squares = across(now) & board.other | (now[axis] | across(later)) & !board.other;
        }
        Self { now: now[0] | now[1] | now[2] | now[3], on_arrival }
    }
}

#[inline(always)]
fn centre(pieces: Bitboard) -> [usize; 2] {
    let count = pieces.count() as i32;
    let [files, ranks] = coordinate_sums(pieces);
    let halves = |sum: i32| ((4 * sum + count) / (2 * count)) as usize;
    [halves(files), halves(ranks)]
}

/// The lines of the moves that end on `squares`.
#[inline(always)]
fn lines_to(targets: &MoveTargets, squares: Bitboard) -> Bitboard {
    let mut lines = Bitboard::EMPTY;
    for target in targets.squares() & squares {
        for (axis, line) in LINES[target].into_iter().enumerate() {
            lines |= line.only_if((targets.0[axis] | targets.0[axis + 4]).contains(target));
        }
    }
    lines
}

/// One square for each of sixteen moves.
#[derive(Clone, Copy)]
struct Squares<K> {
    kernel: K,
    index: Lanes,
    file: Lanes,
    rank: Lanes,
    /// The factor that moves its file's bit to bit 7.
    aligner: Lanes,
}

impl<K: LoaKernel> Squares<K> {
    #[inline(always)]
    fn new(kernel: K, index: Lanes) -> Self {
        let (file, rank) = (index & 7, index >> 3);
        let aligner = kernel.ranks(Bitboard(0x0102_0408_1020_4080), file);
        Self { kernel, index, file, rank, aligner }
    }

    /// 1 where it is one of `squares`, and otherwise 0.
    #[inline(always)]
    fn is_in(&self, squares: Bitboard) -> Lanes {
        (self.kernel.ranks(squares, self.rank) * self.aligner) >> 7 & 1
    }

    /// Which of the squares round it hold one of `pieces`, in nine bits. A piece on `vacated` does
    /// not count.
    #[inline(always)]
    fn pattern_3x3(&self, pieces: Bitboard, vacated: Option<&Self>) -> Lanes {
        let mut pattern = Lanes::from(0);
        for (row, mask) in [(0, 0b111), (1, 0b101), (2, 0b111)] {
            let rank = self.rank + row - 1;
            let mut found = self.kernel.ranks(pieces, rank);
            if let Some(vacated) = vacated {
                let bit = self.kernel.ranks(Bitboard(0x8040_2010_0804_0201), vacated.file);
                found = found & ((bit * rank.equals(vacated.rank)) ^ 0xff);
            }
            pattern = pattern | ((found * self.aligner) >> 6 & mask) << (3 * row);
        }
        pattern
    }

    /// In king's moves of half a square.
    #[inline(always)]
    fn distance(&self, [file, rank]: [usize; 2]) -> Lanes {
        (self.file << 1).abs_diff(file as u16).max((self.rank << 1).abs_diff(rank as u16))
    }
}

impl<'a> MoveFeatures<'a> {
    #[inline(always)]
    pub fn new(kernel: impl LoaKernel, board: &LoaBoard, sides: &'a [SideFeatures; 2]) -> Self {
        let [own, other] = sides;
        let threat_lines = [
            lines_to(&board.other_targets(kernel), board.own),
            lines_to(
                &board.targets(kernel, other.connectivity.stragglers, board.other),
                other.joins,
            ),
        ];
        let cut_points = [cut_points(board.own), cut_points(board.other)];
        let beside = own.connectivity.largest_group().neighbours() & !board.own;
        let prospects = [
            Prospect::new(kernel, board, board.other, board.own),
            Prospect::new(kernel, board, board.other, board.other),
            Prospect::new(kernel, board, cut_points[1], board.other),
            Prospect::new(kernel, board, beside & board.size.squares(), board.other),
        ];
        let centres = [centre(board.own), centre(board.other)];
        Self { sides, centres, cut_points, threat_lines, prospects }
    }

    /// Each feature's row, for at most [`LANES`] moves.
    #[inline(always)]
    pub fn rows(&self, kernel: impl LoaKernel, moves: &[LoaMove]) -> [Lanes; MOVE_FEATURES] {
        let mut index = Lanes::from(0);
        for (index, mv) in index.0.iter_mut().zip(moves).take(LANES) {
            *index = mv.index() as u16;
        }
        let (from, to) = (Squares::new(kernel, index >> 6), Squares::new(kernel, index & 63));
        let [own, other] = self.sides;
        let (pieces, enemies) = (own.connectivity.pieces, other.connectivity.pieces);
        let near = own.connectivity.largest_group().neighbours();
        let unconnected = |side: &SideFeatures| side.connectivity.stragglers.count().min(7) as u16;

        let captures = to.is_in(enemies);
        let is_straggler = from.is_in(own.connectivity.stragglers);
        let is_attacked = from.is_in(other.targets);
        let kind = is_straggler << 2 | to.is_in(near) << 1 | captures;
        let harm = (captures + to.is_in(other.connectivity.stragglers)) << 2
            | to.is_in(other.connectivity.connecting_squares) << 1
            | to.is_in(other.joins);
        let mut touched = Lanes::from(0);
        for lines in self.threat_lines {
            touched = touched << 2 | from.is_in(lines) << 1 | to.is_in(lines);
        }
        let (along_rank, along_file) = (from.rank.equals(to.rank), from.file.equals(to.file));
        let rising = (from.file - from.rank).equals(to.file - to.rank);
        let falling = (from.file + from.rank).equals(to.file + to.rank);
        let length = from.file.abs_diff(to.file).max(from.rank.abs_diff(to.rank));
        let (mut before, mut after) = (Lanes::from(0), Lanes::from(0));
        for Prospect { now, on_arrival: [a, b, c, d] } in &self.prospects {
            before = before << 1 | from.is_in(*now);
            after = after << 1
                | to.is_in(*a) & along_rank
                | to.is_in(*b) & along_file
                | to.is_in(*c) & rising
                | to.is_in(*d) & falling;
        }
        let mut company = to.is_in(near.neighbours());
        for beside in [other.connectivity.largest_group(), other.connectivity.stragglers] {
            company =
                company << 2 | from.is_in(beside.neighbours()) << 1 | to.is_in(beside.neighbours());
        }
        let meets = to.pattern_3x3(own.connectivity.stragglers, Some(&from)).equals(0) ^ 1;

        let [own_centre, enemy_centre] = self.centres;
        let mut rows = [
            index,
            from.pattern_3x3(pieces, None) << 2 | is_attacked << 1 | is_straggler,
            to.pattern_3x3(pieces, Some(&from)) << 2 | kind & 3,
            to.pattern_3x3(enemies, None) << 2 | captures << 1 | to.is_in(other.targets),
            from.pattern_3x3(enemies, None) << 1 | is_attacked,
            from.distance(own_centre) << 6
                | to.distance(own_centre) << 2
                | captures << 1
                | is_straggler,
            to.distance(enemy_centre) << 7 | unconnected(other) << 4 | harm,
            to.is_in(own.connectivity.connecting_squares) << 3
                | unconnected(own) << 7
                | unconnected(other) << 4
                | kind,
            touched << 4 | (unconnected(other) / 2) << 8 | to.is_in(self.cut_points[1]) << 3 | kind,
            after << 5 | from.is_in(self.cut_points[0]) << 4 | is_attacked << 3 | kind,
            from.index << 1 | is_straggler,
            to.index << 2 | kind & 3,
            (rising | falling) << 8 | length << 5 | before << 1 | is_straggler,
            company << 4 | meets << 3 | kind,
        ];
        for (row, first) in rows.iter_mut().zip(FIRST_ROWS) {
            *row = *row + first;
        }
        rows
    }
}
