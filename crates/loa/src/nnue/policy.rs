//! The policy: a linear model of how likely a move is to be the best. A move's logit is a sum of
//! weights, one from each of nine small tables.

use tetrarch_core::Bitboard;

use super::SideFeatures;
use crate::board::{LoaBoard, MoveTargets};
use crate::connectivity::{coordinate_sums, cut_points};
use crate::kernel::LoaKernel;
use crate::square::{LINES, LoaMove, NEIGHBOURS};

pub(crate) const TABLES: usize = 9;
const LENGTHS: [usize; TABLES] = [LoaMove::INDICES, 2048, 2048, 2048, 1024, 1024, 2048, 1024, 1024];
/// All tables together. As a power of two, it spares checking an index.
pub(crate) const WEIGHTS: usize = 1 << 14;

/// Which of the squares round `square` hold one of `pieces`, in nine bits.
#[inline(always)]
fn pattern_3x3(pieces: Bitboard, square: usize) -> usize {
    let near = (pieces & NEIGHBOURS[square]).0.rotate_right(square as u32 + 64 - 9) as usize;
    near & 0o7 | near >> 5 & 0o70 | near >> 10 & 0o700
}

/// What the logits of one position's moves share.
pub(crate) struct PolicyContext {
    own: SideFeatures,
    other: SideFeatures,
    /// The squares beside the mover's largest group.
    near: Bitboard,
    /// Each side's centre of mass, in half squares.
    centres: [[usize; 2]; 2],
    /// The enemy pieces whose capture may split a group.
    cut_points: Bitboard,
    /// The lines along which the enemy could capture, and join its largest group. A move onto or
    /// off such a line changes the distance of that move.
    threat_lines: [Bitboard; 2],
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

impl PolicyContext {
    #[inline(always)]
    pub fn new(kernel: impl LoaKernel, board: &LoaBoard, [own, other]: [SideFeatures; 2]) -> Self {
        let centres = [centre(own.connectivity.pieces), centre(other.connectivity.pieces)];
        let threat_lines = [
            lines_to(&board.other_targets(kernel), board.own),
            lines_to(
                &board.targets(kernel, other.connectivity.stragglers, board.other),
                other.joins,
            ),
        ];
        let near = own.connectivity.largest_group().neighbours();
        Self { own, other, near, centres, cut_points: cut_points(board.other), threat_lines }
    }

    /// The index of a move's weight in each table.
    #[inline(always)]
    pub fn weight_indices(&self, mv: LoaMove) -> [usize; TABLES] {
        let Self { own, other, .. } = self;
        let (from, to) = (mv.from(), mv.to());
        let at = |squares: Bitboard, square: usize| usize::from(squares.contains(square));
        let distance = |[file, rank]: [usize; 2], square: usize| {
            (square % 8 * 2).abs_diff(file).max((square / 8 * 2).abs_diff(rank))
        };
        let [own_centre, enemy_centre] = self.centres;
        let pieces = own.connectivity.pieces;
        let enemies = other.connectivity.pieces;
        let captures = at(enemies, to);
        let is_straggler = at(own.connectivity.stragglers, from);
        let joins = at(self.near, to);
        let is_attacked = at(other.targets, from);
        let kind = is_straggler << 2 | joins << 1 | captures;
        let harm = (captures + at(other.connectivity.stragglers, to)) << 2
            | at(other.connectivity.connecting_squares, to) << 1
            | at(other.joins, to);
        let touches = |lines| at(lines, from) << 1 | at(lines, to);
        let touched = touches(self.threat_lines[0]) << 2 | touches(self.threat_lines[1]);
        let unconnected =
            |side: &SideFeatures| side.connectivity.stragglers.count().min(7) as usize;
        let mut indices = [
            mv.index(),
            pattern_3x3(pieces, from) << 2 | is_attacked << 1 | is_straggler,
            pattern_3x3(pieces & !Bitboard::from_square(from), to) << 2 | kind & 3,
            pattern_3x3(enemies, to) << 2 | captures << 1 | at(other.targets, to),
            pattern_3x3(enemies, from) << 1 | is_attacked,
            distance(own_centre, from) << 6
                | distance(own_centre, to) << 2
                | captures << 1
                | is_straggler,
            distance(enemy_centre, to) << 7 | unconnected(other) << 4 | harm,
            unconnected(own) << 7
                | unconnected(other) << 4
                | at(own.connectivity.connecting_squares, to) << 3
                | kind,
            (unconnected(other) / 2) << 8 | touched << 4 | at(self.cut_points, to) << 3 | kind,
        ];
        let mut first = 0;
        for (index, length) in indices.iter_mut().zip(LENGTHS) {
            *index = (*index + first) % WEIGHTS;
            first += length;
        }
        indices
    }
}
