//! `classic`'s piece-square tables.

use tetrarch_classic::{Table, TableShape};

use crate::square::BoardSize;

/// In the order of `BoardSize::TRAINED`.
pub(super) const SHAPES: [TableShape; 2] = [
    TableShape { key: "table_8x8", width: 8, starts_with_rank_1: false },
    TableShape { key: "table_6x6", width: 6, starts_with_rank_1: false },
];

/// The upper left quarter of each default table.
const QUARTERS: [[[f64; 4]; 4]; 2] = [
    [[-80., -25., -20., -20.], [-25., 10., 10., 10.], [-20., 10., 25., 25.], [-20., 10., 25., 50.]],
    [[-80., -25., -20., 0.], [-25., 10., 25., 0.], [-20., 25., 50., 0.], [0.; 4]],
];

/// For each trained size of board.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct PieceSquareTables(pub [Table; 2]);

impl PieceSquareTables {
    /// A board that has no table takes that of the next larger one, without its middle lines.
    #[inline(always)]
    pub fn value(&self, size: BoardSize, square: usize) -> f64 {
        let index = size.weights_index();
        let (width, missing) = (size.width(), SHAPES[index].width - size.width());
        let stretched = |line: usize| if 2 * line < width { line } else { line + missing };
        self.0[index][8 * stretched(square / 8) + stretched(square % 8)]
    }
}

impl Default for PieceSquareTables {
    fn default() -> Self {
        Self([0, 1].map(|size| SHAPES[size].symmetric(&QUARTERS[size])))
    }
}
