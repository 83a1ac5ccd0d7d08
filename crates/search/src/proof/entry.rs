//! What proof-number search knows of a position, and how that is kept in the transposition table.

use crate::{Key, TranspositionTable};

/// No finite number is greater, so that sums cannot overflow.
const GREATEST: f32 = 1e30;
/// A number keeps its exponent, and seven bits of its mantissa.
const NUMBER_BITS: u32 = 15;
const DROPPED_BITS: u32 = 31 - NUMBER_BITS;

/// The estimated nodes that it takes to show that a side wins, and that it does not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ProofNumbers {
    /// To show that it wins.
    pub proof: f32,
    /// To show that it does not.
    pub disproof: f32,
}

impl ProofNumbers {
    pub(super) const INFINITE: Self = Self { proof: f32::INFINITY, disproof: f32::INFINITY };

    /// The attacker's numbers as the mover's, or the mover's as the attacker's.
    #[inline(always)]
    pub(super) fn oriented(self, mover_attacks: bool) -> Self {
        if mover_attacks { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }

    #[inline(always)]
    pub(super) fn clamped(self) -> Self {
        Self {
            proof: self.proof.clamp(1.0, GREATEST),
            disproof: self.disproof.clamp(1.0, GREATEST),
        }
    }

    #[inline(always)]
    pub(super) fn reach(self, thresholds: Self) -> bool {
        self.proof >= thresholds.proof || self.disproof >= thresholds.disproof
    }
}

/// The exponential function to within 6%, which is the same on every CPU.
#[inline(always)]
pub fn rough_exp(power: f32) -> f32 {
    const ONE: f32 = 1f32.to_bits() as f32;
    const DOUBLING: f32 = (1 << 23) as f32;
    f32::from_bits((ONE + power.clamp(-80.0, 80.0) * (DOUBLING * std::f32::consts::LOG2_E)) as u32)
}

/// Whether the attacker wins.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Status {
    Open(ProofNumbers),
    /// It wins within `plies`, however the position was reached.
    Proved {
        plies: u8,
        is_written: bool,
    },
    /// It does not, as long as the line from its node number `relies_on` leads here. The root is
    /// number 1.
    Disproved {
        relies_on: u8,
    },
}

impl Status {
    /// A disproof that holds on any path.
    pub const DISPROVED: Self = Self::Disproved { relies_on: u8::MAX };

    /// No disproof at all: the line is too long to follow.
    pub const TOO_DEEP: Self = Self::Disproved { relies_on: 0 };

    pub const fn proved(plies: u8) -> Self {
        Self::Proved { plies, is_written: false }
    }

    #[inline(always)]
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// Whether it is a disproof that holds for a child of the root.
    pub fn is_disproof(self) -> bool {
        matches!(self, Self::Disproved { relies_on: 1.. })
    }

    #[inline(always)]
    pub fn plies(self) -> Option<u8> {
        if let Self::Proved { plies, .. } = self { Some(plies) } else { None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ProofEntry {
    pub status: Status,
    /// The nodes that were spent on it.
    pub work: f32,
}

impl ProofEntry {
    #[inline(always)]
    pub fn load(tt: &TranspositionTable, key: Key) -> Option<Self> {
        let bits = tt.get(key)?;
        let field = |index: u32| (bits >> (NUMBER_BITS * index)) as u32 % (1 << NUMBER_BITS);
        let number = |index| f32::from_bits(field(index) << DROPPED_BITS);
        let status = match bits >> (3 * NUMBER_BITS) {
            0 => Status::Open(ProofNumbers { proof: number(1), disproof: number(2) }),
            1 => Status::Proved { plies: field(1) as u8, is_written: field(2) != 0 },
            _ => Status::DISPROVED,
        };
        Some(Self { status, work: number(0) })
    }

    /// A disproof must hold on any path.
    #[inline(always)]
    pub fn store(self, tt: &TranspositionTable, key: Key) {
        let field = |number: f32| u64::from(number.to_bits() >> DROPPED_BITS);
        let (kind, first, second) = match self.status {
            Status::Open(numbers) => (0, field(numbers.proof), field(numbers.disproof)),
            Status::Proved { plies, is_written } => (1, plies.into(), is_written.into()),
            Status::Disproved { .. } => (2, 0, 0),
        };
        let bits = ((kind << NUMBER_BITS | second) << NUMBER_BITS | first) << NUMBER_BITS;
        let priority = (self.work as u64).max(1).ilog2() as u8 + u8::from(kind != 0);
        tt.put(key, bits | field(self.work), priority);
    }
}

#[test]
fn an_entry_comes_back_from_the_table() {
    let (tt, key) = (TranspositionTable::small(), Key::from_words(1, 2, 3));
    for status in [
        Status::Open(ProofNumbers { proof: 1.5, disproof: 2f32.powi(90) }),
        Status::proved(0),
        Status::Proved { plies: 250, is_written: true },
        Status::DISPROVED,
    ] {
        let entry = ProofEntry { status, work: 3072.0 };
        entry.store(&tt, key);
        assert_eq!(ProofEntry::load(&tt, key), Some(entry));
    }
}
