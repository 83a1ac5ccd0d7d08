//! Open cells by number, and sets of them.

/// An open cell of a maze. They are numbered column by column, so Red's come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell(pub u16);

impl Cell {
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
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.0 % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.0 % 64);
    }

    /// Returns whether the cell was in the set.
    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_there = self.contains(cell);
        self.0[cell.index() / 64] &= !(1 << (cell.0 % 64));
        was_there
    }

    /// Whether it has a cell that the other lacks.
    pub fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & !other != 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        (0..).zip(&self.0).flat_map(|(index, &word): (u16, _)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let rests = rests.take_while(|&rest| rest != 0);
            rests.map(move |rest| Cell(64 * index + rest.trailing_zeros() as u16))
        })
    }
}
