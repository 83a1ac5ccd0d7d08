//! The two sides of a game, and a value for each.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of the two sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    /// The side that moves first from the standard start.
    First,
    /// The other side.
    Second,
}

impl Side {
    /// Both sides, in the order of [`index`](Self::index).
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opposing side.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 or 1, for arrays with an element for each side.
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// A value for the first side, and one for the second.
///
/// ```
/// use tetrarch_core::{BySide, Side};
///
/// let mut discs = BySide([2, 2]);
/// discs[Side::Second] -= 1;
/// assert_eq!(discs, BySide([2, 1]));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BySide<T>(pub [T; 2]);

impl<T> BySide<T> {
    /// What `value` gives for each side.
    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(value))
    }

    /// `own` for `side`, and `other` for its opponent.
    pub fn seen_from(side: Side, own: T, other: T) -> Self {
        Self(if side == Side::First { [own, other] } else { [other, own] })
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side.index()]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side.index()]
    }
}

impl<T> Deref for BySide<T> {
    type Target = [T; 2];

    fn deref(&self) -> &[T; 2] {
        &self.0
    }
}

impl<T> DerefMut for BySide<T> {
    fn deref_mut(&mut self) -> &mut [T; 2] {
        &mut self.0
    }
}
