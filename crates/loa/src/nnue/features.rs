//! The input features of the NNUE and the policy, as planes of 64 bits.

use tetrarch_core::Bitboard;

use super::{FEATURES, FeatureRow};
use crate::board::LoaBoard;
use crate::connectivity::{Connectivity, cut_points};
use crate::kernel::LoaKernel;

const PLANES_A_SIDE: usize = 6;
/// Sets of 64 features: the mover's, and then the other side's.
pub(crate) const PLANES: usize = 2 * PLANES_A_SIDE;

/// The planes that hold counts.
const COUNT_PLANES: [usize; 4] = [0, 1, PLANES_A_SIDE, PLANES_A_SIDE + 1];
pub(crate) const COUNT_FEATURES: usize = 64 * COUNT_PLANES.len();
/// The bits that each count has in a side's first plane, and in its second.
const STRUCTURE_RUNS: [u32; 6] = [8, 10, 12, 14, 8, 8];
const TACTICS_RUNS: [u32; 9] = [20, 9, 7, 3, 6, 4, 6, 4, 5];
const COUNTS: usize = 2 * (STRUCTURE_RUNS.len() + TACTICS_RUNS.len());

/// One side of a position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SideFeatures {
    pub connectivity: Connectivity,
    /// The squares that its moves end on.
    pub targets: Bitboard,
    pub moves: u32,
    /// The squares beside its largest group that a straggler can move to.
    pub joins: Bitboard,
    straggler_moves: u32,
}

/// The bit that each of the `counts` sets in a plane where their one-hot `runs` lie side by side.
#[inline(always)]
fn one_hot<const N: usize>(runs: [u32; N], mut counts: [u32; N]) -> [u32; N] {
    let mut first = 0;
    for (count, length) in counts.iter_mut().zip(runs) {
        *count = first + (*count).min(length - 1);
        first += length;
    }
    counts
}

#[inline(always)]
fn plane_of(bits: &[u32]) -> Bitboard {
    Bitboard(bits.iter().fold(0, |plane, bit| plane | 1 << bit))
}

/// A thermometer code sets every bit of a run up to the count. Most counts move by one at a time,
/// which then changes one feature of the accumulator, and not two.
#[derive(Clone, Copy)]
struct ThermometerCode {
    /// The first bit of each run.
    starts: u64,
    /// The runs that have this code.
    covered: u64,
}

impl ThermometerCode {
    /// Longer runs are of counts that jump, and stay one-hot.
    const LONGEST_RUN: u32 = 16;

    const fn of(runs: &[u32]) -> Self {
        let (mut code, mut first, mut run) = (Self { starts: 0, covered: 0 }, 0, 0);
        while run < runs.len() {
            code.starts |= 1 << first;
            if runs[run] <= Self::LONGEST_RUN {
                code.covered |= ((1 << runs[run]) - 1) << first;
            }
            first += runs[run];
            run += 1;
        }
        code
    }
}

const THERMOMETER_CODES: [ThermometerCode; 2] =
    [ThermometerCode::of(&STRUCTURE_RUNS), ThermometerCode::of(&TACTICS_RUNS)];

impl SideFeatures {
    /// The side of `board` whose pieces have that `connectivity`.
    #[inline(always)]
    pub fn new(kernel: impl LoaKernel, board: &LoaBoard, connectivity: Connectivity) -> Self {
        let all = board.targets(kernel, connectivity.pieces, connectivity.pieces);
        let stragglers = board.targets(kernel, connectivity.stragglers, connectivity.pieces);
        let joins = stragglers.squares() & connectivity.largest_group().neighbours();
        Self {
            connectivity,
            targets: all.squares(),
            moves: all.count(),
            joins,
            straggler_moves: stragglers.count(),
        }
    }

    #[inline(always)]
    fn count_bits(&self, enemy: &Self) -> ([u32; STRUCTURE_RUNS.len()], [u32; TACTICS_RUNS.len()]) {
        let Connectivity { pieces, stragglers, connecting_squares, groups } = self.connectivity;
        let near = self.connectivity.largest_group().neighbours();
        let attacked = pieces & enemy.targets;
        let structure = one_hot(
            STRUCTURE_RUNS,
            [
                u32::from(groups) - 1,
                stragglers.count(),
                pieces.count() - 1,
                self.moves.saturating_sub(8) / 3,
                (pieces & !pieces.neighbours()).count(),
                (stragglers & !near.neighbours()).count(),
            ],
        );
        let tactics = one_hot(
            TACTICS_RUNS,
            [
                self.straggler_moves,
                self.joins.count(),
                (self.joins & !enemy.targets).count(),
                (self.joins & enemy.connectivity.pieces).count(),
                (self.targets & near & stragglers.neighbours()).count(),
                (self.targets & connecting_squares).count(),
                attacked.count(),
                (attacked & stragglers).count(),
                (attacked & cut_points(pieces)).count(),
            ],
        );
        (structure, tactics)
    }

    #[inline(always)]
    fn planes(&self, enemy: &Self) -> [Bitboard; PLANES_A_SIDE] {
        let Connectivity { pieces, stragglers, .. } = self.connectivity;
        let ((structure, tactics), attacked) = (self.count_bits(enemy), pieces & enemy.targets);
        [plane_of(&structure), plane_of(&tactics), pieces, stragglers, attacked, self.joins]
    }
}

#[inline(always)]
pub(crate) fn planes([own, other]: &[SideFeatures; 2]) -> [Bitboard; PLANES] {
    bytemuck::cast([own.planes(other), other.planes(own)])
}

/// The active features among the counts alone.
#[inline(always)]
pub(crate) fn count_features(sides: &[SideFeatures; 2]) -> [usize; COUNTS] {
    let (mut features, mut next) = ([0; COUNTS], 0);
    for side in 0..2 {
        let (structure, tactics) = sides[side].count_bits(&sides[1 - side]);
        for (plane, bits) in [&structure[..], &tactics].into_iter().enumerate() {
            for &bit in bits {
                features[next] = 64 * (2 * side + plane) + bit as usize;
                next += 1;
            }
        }
    }
    features
}

/// The [`planes`], with counts in a [`ThermometerCode`].
#[inline(always)]
pub(super) fn cumulative_planes(sides: &[SideFeatures; 2]) -> [Bitboard; PLANES] {
    let mut planes = planes(sides);
    for (place, plane) in COUNT_PLANES.into_iter().enumerate() {
        let ThermometerCode { starts, covered } = THERMOMETER_CODES[place % 2];
        planes[plane].0 |= (planes[plane].0 - starts) & covered;
    }
    planes
}

/// Turns the rows for [`planes`] into those that have the same sums for [`cumulative_planes`].
pub(super) fn make_cumulative(rows: &mut [FeatureRow; FEATURES]) {
    for (place, plane) in COUNT_PLANES.into_iter().enumerate() {
        let ThermometerCode { starts, covered } = THERMOMETER_CODES[place % 2];
        for bit in (1..64).rev().filter(|&bit| Bitboard(covered & !starts).contains(bit)) {
            let below = rows[64 * plane + bit - 1];
            for (weight, below) in rows[64 * plane + bit].0.iter_mut().zip(below.0) {
                *weight = weight.wrapping_sub(below);
            }
        }
    }
}

#[test]
fn cumulative_rows_have_the_sums_of_the_plain_ones() {
    use rand::RngExt;
    use tetrarch_core::cpu::Portable;

    let mut random = tetrarch_core::Seed(1).random();
    let mut plain: Box<[FeatureRow; FEATURES]> = bytemuck::zeroed_box();
    plain.iter_mut().for_each(|row| row.0[0] = random.random());
    let mut cumulative = plain.clone();
    make_cumulative(&mut cumulative);
    let sum = |rows: &[FeatureRow; FEATURES], planes: [Bitboard; PLANES]| {
        let active = (0..FEATURES).filter(|row| planes[row / 64].contains(row % 64));
        active.fold(0i16, |sum, row| sum.wrapping_add(rows[row].0[0]))
    };
    let mut data = crate::best::NnueThreadData::default();
    for sides in crate::reference::boards(2000).map(|board| data.side_features(Portable, &board)) {
        assert_eq!(sum(&cumulative, cumulative_planes(&sides)), sum(&plain, planes(&sides)));
    }
}
