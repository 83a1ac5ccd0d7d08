//! The bounds on a final score, as the shared transposition table (TT) holds them.

use tetrarch_search::{Key, TranspositionTable};

use super::BestMove;
use super::selectivity::SelectivityLevel;
use crate::board::OthelloBoard;
use crate::square::OthelloSquare;

const KEY_DOMAIN: u64 = 0x656e_6467_616d_6521;

#[derive(Debug, Clone, Copy)]
pub(super) struct EndgameEntry {
    lower: i8,
    upper: i8,
    /// The TT move, which is tried first, if it is legal.
    pub best_move: OthelloSquare,
    selectivity: SelectivityLevel,
}

impl EndgameEntry {
    const UNKNOWN: Self = Self {
        lower: -64,
        upper: 64,
        best_move: OthelloSquare::new(0),
        selectivity: SelectivityLevel::EXACT,
    };

    /// TT cutoff: the bound that answers a search at `pivot`, if there is one that is sure enough.
    #[inline(always)]
    pub fn cutoff(self, pivot: i32, selectivity: SelectivityLevel) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        let bound = if lower > pivot { lower } else { upper };
        (self.selectivity >= selectivity && (lower > pivot || upper < pivot)).then_some(bound)
    }

    /// Adds the result of a search at `pivot` to what was `entry`.
    #[inline(always)]
    pub fn updated(
        entry: Option<Self>,
        pivot: i32,
        BestMove { score, square: best_move }: BestMove,
        selectivity: SelectivityLevel,
    ) -> Self {
        let Self { lower, upper, .. } =
            entry.filter(|entry| entry.selectivity == selectivity).unwrap_or(Self::UNKNOWN);
        let bound = score as i8;
        if score > pivot {
            Self { lower: bound, upper: upper.max(bound), best_move, selectivity }
        } else {
            // Failing low says little about which move is best.
            let best_move = entry.map_or(best_move, |entry| entry.best_move);
            Self { lower: lower.min(bound), upper: bound, best_move, selectivity }
        }
    }

    #[inline(always)]
    pub fn key(board: OthelloBoard) -> Key {
        Key::from_words(board.mover.0, board.opponent.0, KEY_DOMAIN)
    }

    #[inline(always)]
    pub fn load(tt: &TranspositionTable, key: Key) -> Option<Self> {
        let [lower, upper, best_move, selectivity, ..] = tt.get(key)?.to_le_bytes();
        let best_move = OthelloSquare::new(best_move.into());
        let selectivity = SelectivityLevel(selectivity);
        Some(Self { lower: lower as i8, upper: upper as i8, best_move, selectivity })
    }

    #[inline(always)]
    pub fn store(self, tt: &TranspositionTable, key: Key, empties: u32) {
        let bytes =
            [self.lower as u8, self.upper as u8, self.best_move.index() as u8, self.selectivity.0];
        tt.put(key, u32::from_le_bytes(bytes).into(), empties as u8);
    }
}
