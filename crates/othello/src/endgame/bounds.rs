//! What is known of a position's score, as the shared table remembers it.

use tetrarch_core::Certainty;
use tetrarch_search::{Key, Table};

use crate::board::Board;
use crate::square::Square;

const KEY_DOMAIN: u64 = 0x656e_6467_616d_6521;

/// How sure a pass is of its result: the higher, the less it prunes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Confidence(u8);

impl Confidence {
    /// ProbCut's margin in each selective pass, in standard deviations.
    const MARGINS: [f32; 4] = [0.6, 1.1, 1.7, 2.4];
    /// The share of a normal distribution within each of those margins, in percent.
    const PERCENTS: [u8; Self::MARGINS.len()] = [45, 73, 91, 98];
    pub const EXACT: Self = Self(Self::MARGINS.len() as u8);

    /// Every pass, from the boldest to the exact one.
    pub fn passes() -> impl Iterator<Item = Self> {
        (0..=Self::EXACT.0).map(Self)
    }

    pub fn rank(self) -> u8 {
        self.0
    }

    /// What a score from this pass can claim.
    pub fn certainty(self) -> Certainty {
        match Self::PERCENTS.get(usize::from(self.0)) {
            Some(&confidence) => Certainty::Selective { confidence },
            None => Certainty::Exact,
        }
    }

    /// `None` for the exact pass.
    #[inline(always)]
    pub fn margin(self) -> Option<f32> {
        Self::MARGINS.get(usize::from(self.0)).copied()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    lower: i8,
    upper: i8,
    /// The move to try first, if it is legal.
    pub best: Square,
    confidence: Confidence,
}

impl Bounds {
    const UNKNOWN: Self =
        Self { lower: -64, upper: 64, best: Square::new(0), confidence: Confidence::EXACT };

    /// The bound that answers a search at `pivot`, if there is one that is sure enough.
    #[inline(always)]
    pub fn settle(self, pivot: i32, confidence: Confidence) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        let bound = if lower > pivot { lower } else { upper };
        (self.confidence >= confidence && (lower > pivot || upper < pivot)).then_some(bound)
    }

    /// Adds the result of a search at `pivot` to what was `known`.
    #[inline(always)]
    pub fn learn(
        known: Option<Self>,
        pivot: i32,
        (score, best): (i32, Square),
        confidence: Confidence,
    ) -> Self {
        let Self { lower, upper, .. } =
            known.filter(|known| known.confidence == confidence).unwrap_or(Self::UNKNOWN);
        let bound = score as i8;
        if score > pivot {
            Self { lower: bound, upper: upper.max(bound), best, confidence }
        } else {
            // Failing low says little about which move is best.
            let best = known.map_or(best, |known| known.best);
            Self { lower: lower.min(bound), upper: bound, best, confidence }
        }
    }

    #[inline(always)]
    pub fn key(board: Board) -> Key {
        Key::from_words(board.mover, board.opponent, KEY_DOMAIN)
    }

    #[inline(always)]
    pub fn load(table: &Table, key: Key) -> Option<Self> {
        let [lower, upper, best, confidence, ..] = table.get(key)?.to_le_bytes();
        let (best, confidence) = (Square::new(best.into()), Confidence(confidence));
        Some(Self { lower: lower as i8, upper: upper as i8, best, confidence })
    }

    #[inline(always)]
    pub fn store(self, table: &Table, key: Key, empties: u32) {
        let bytes =
            [self.lower as u8, self.upper as u8, self.best.index() as u8, self.confidence.0];
        table.put(key, u32::from_le_bytes(bytes).into(), empties as u8);
    }
}
