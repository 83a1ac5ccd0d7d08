//! Open cells by number, and sets of them.

/// An open cell of a maze. They are numbered column by column, so Red's come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellId(pub u16);

impl CellId {
    /// A wall, or the place of an agent that cannot be seen.
    pub const NOWHERE: Self = Self(u16::MAX);

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn somewhere(self) -> Option<Self> {
        (self != Self::NOWHERE).then_some(self)
    }
}

/// A bitset.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CellSet(Vec<u64>);

impl Clone for CellSet {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl CellSet {
    /// An empty set, for a maze of that many cells.
    pub fn new(cells: usize) -> Self {
        Self(vec![0; cells.div_ceil(64)])
    }

    #[inline(always)]
    pub fn contains(&self, cell: CellId) -> bool {
        self.0[cell.index() / 64] >> (cell.0 % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: CellId) {
        self.0[cell.index() / 64] |= 1 << (cell.0 % 64);
    }

    /// Returns whether the cell was in the set.
    #[inline(always)]
    pub fn remove(&mut self, cell: CellId) -> bool {
        let was_there = self.contains(cell);
        self.0[cell.index() / 64] &= !(1 << (cell.0 % 64));
        was_there
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = CellId> {
        (0..).zip(&self.0).flat_map(|(index, &word): (u16, _)| {
            let clear_lowest_bit = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            std::iter::successors(Some(word), clear_lowest_bit)
                .take_while(|&rest| rest != 0)
                .map(move |rest| CellId(64 * index + rest.trailing_zeros() as u16))
        })
    }
}
