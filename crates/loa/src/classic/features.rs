//! The six hand-crafted features, for one side.

use tetrarch_core::Bitboard;

use super::settings::ClassicSettings;
use crate::board::MoveTargets;
use crate::connectivity::coordinate_sums;
use crate::square::BoardSize;

pub(super) const NAMES: [&str; 6] =
    ["piece_square", "area", "mobility", "connectedness", "quads", "density"];
/// 1 where more is better, and -1 where less is.
pub(super) const DIRECTIONS: [f64; 6] = [1.0, -1.0, 1.0, 1.0, 1.0, -1.0];
/// The one feature that depends on the enemy's pieces too.
pub(super) const MOBILITY: usize = 2;

impl ClassicSettings {
    /// The raw values in the order of [`NAMES`], with zero for mobility.
    #[inline(always)]
    pub fn placement_features(&self, pieces: Bitboard, size: BoardSize) -> [f64; 6] {
        let count = pieces.count() as i32;
        let [files, ranks] = coordinate_sums(pieces);
        // The distances are multiplied by the count, which keeps them whole.
        let mut piece_square = 0.0;
        let mut distances = 0;
        for square in pieces {
            let (file, rank) = (square as i32 % 8, square as i32 / 8);
            piece_square += self.tables.value(size, square);
            distances += (count * file - files).abs().max((count * rank - ranks).abs());
        }
        let divisor = |is_average: bool| if is_average { count } else { 1 };
        [
            piece_square,
            area(pieces).into(),
            0.0,
            f64::from(2 * links(pieces)) / f64::from(divisor(self.connectedness_average)),
            self.quads(pieces),
            f64::from(distances) / f64::from(count * divisor(self.density_average)),
        ]
    }

    #[inline(always)]
    fn quads(&self, pieces: Bitboard) -> f64 {
        // A block is named by its lower left square.
        let right = pieces >> 1 & !Bitboard::FILE_H;
        let (both, either) = (pieces & right, pieces | right);
        let counted =
            if self.quads_near_centre { blocks_near_centre(pieces) } else { Bitboard::FULL };
        let four = both & both >> 8 & counted;
        let three = (both & either >> 8 | either & both >> 8) & counted & !four;
        self.quads_three * f64::from(three.count()) + self.quads_four * f64::from(four.count())
    }

    #[inline(always)]
    pub fn mobility(&self, targets: &MoveTargets, enemies: Bitboard, size: BoardSize) -> f64 {
        let factors = [1.0, self.mobility_to_edge, self.mobility_along_edge];
        if factors == [1.0; 3] && self.mobility_capture == 1.0 {
            return targets.count().into();
        }
        let last = size.width() as u32 - 1;
        let outer_ranks = Bitboard::RANK_1 | Bitboard::RANK_1 << (8 * last);
        let outer_files = Bitboard::FILE_A | Bitboard::FILE_A << last;
        let edge = outer_ranks | outer_files;
        let mut counts = [[0; 2]; 3];
        for (direction, &squares) in targets.0.iter().enumerate() {
            let along = [outer_ranks, outer_files, Bitboard::EMPTY, Bitboard::EMPTY][direction % 4];
            for ([quiet, captures], kind) in counts.iter_mut().zip([!edge, edge & !along, along]) {
                *quiet += (squares & kind & !enemies).count();
                *captures += (squares & kind & enemies).count();
            }
        }
        let mut sum = 0.0;
        for ([quiet, captures], factor) in counts.into_iter().zip(factors) {
            sum += factor * (f64::from(quiet) + self.mobility_capture * f64::from(captures));
        }
        sum
    }

    /// No difference between the sides' raw values is larger.
    pub fn largest_differences(&self) -> [f64; 6] {
        let largest = |values: &[f64]| values.iter().fold(0.0, |most, value| value.abs().max(most));
        let kind = largest(&[1.0, self.mobility_to_edge, self.mobility_along_edge]);
        [
            32.0 * largest(self.tables.0.as_flattened()),
            64.0,
            256.0 * kind * largest(&[1.0, self.mobility_capture]),
            128.0,
            42.0 * largest(&[self.quads_three, self.quads_four]),
            112.0,
        ]
    }
}

#[inline(always)]
fn area(Bitboard(pieces): Bitboard) -> u32 {
    let mut files = pieces | pieces >> 32;
    files |= files >> 16;
    let files = (files | files >> 8) as u8;
    let width = 8 - files.leading_zeros() - files.trailing_zeros();
    width * (8 - pieces.leading_zeros() / 8 - pieces.trailing_zeros() / 8)
}

/// The pairs of pieces that touch.
#[inline(always)]
fn links(pieces: Bitboard) -> u32 {
    let (east, west) = (pieces & !Bitboard::FILE_H, pieces & !Bitboard::FILE_A);
    let touching = |moved: Bitboard| (moved & pieces).count();
    touching(east << 1) + touching(pieces << 8) + touching(east << 9) + touching(west << 7)
}

/// The blocks whose middle is at most 2 from the centre of mass.
#[inline(always)]
fn blocks_near_centre(pieces: Bitboard) -> Bitboard {
    let count = pieces.count() as i32;
    let [file_sum, rank_sum] = coordinate_sums(pieces);
    let (mut files, mut ranks) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for line in 0..7 {
        let is_near = |sum: i32| ((2 * line + 1) * count - 2 * sum).abs() <= 4 * count;
        files |= (Bitboard::FILE_A << line as u32).only_if(is_near(file_sum));
        ranks |= (Bitboard::RANK_1 << (8 * line as u32)).only_if(is_near(rank_sum));
    }
    files & ranks
}
