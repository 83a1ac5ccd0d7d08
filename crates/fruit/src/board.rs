//! All that stays the same during a game.

use tetrarch_core::{Bitboard, Error, Result};

use crate::action::FruitAction;

pub(crate) const MAX_SIDE: usize = 64;
pub(crate) const MAX_FRUIT: usize = 64;
pub(crate) const MAX_KINDS: usize = 8;

/// Counted from the north-west corner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Coord {
    pub x: u8,
    pub y: u8,
}

impl Coord {
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    /// It may be off the board.
    #[inline(always)]
    pub fn moved(self, step: FruitAction) -> Self {
        let [east, south] = step.offset();
        Self { x: self.x.wrapping_add_signed(east), y: self.y.wrapping_add_signed(south) }
    }

    pub fn pair(self) -> [u8; 2] {
        [self.x, self.y]
    }
}

/// The indices of the set bits, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(set: u64) -> impl Iterator<Item = usize> {
    // The remainder spares a bounds check wherever the index is used.
    Bitboard(set).into_iter().map(
        #[inline(always)]
        |bit| bit % MAX_FRUIT,
    )
}

/// A set of fruit is a bitset. They are numbered by column, and then by row.
#[derive(Debug)]
pub(crate) struct FruitBoard {
    pub width: u8,
    pub height: u8,
    pub squares: [Coord; MAX_FRUIT],
    /// The type of each fruit, from 0.
    pub kinds: [u8; MAX_FRUIT],
    pub of_kind: [u64; MAX_KINDS],
    pub all: u64,
    /// For each type, with the fruit that was taken before this board.
    pub totals: Vec<u8>,
    /// The fruit of each column, and of each row.
    lines: [[u64; MAX_SIDE]; 2],
}

impl FruitBoard {
    /// `columns[x][y]` is 0, or a type from 1. `taken` counts each type's fruit that is gone.
    pub fn new(columns: &[Vec<u8>], taken: &[u8]) -> Result<Self> {
        let width = columns.len();
        let height = columns.first().map_or(0, Vec::len);
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            let limit = format!("a board's sides run from 1 to {MAX_SIDE}");
            return Err(Error::input(format!("{limit}, and this one is {width} by {height}")));
        }
        let mut board = Self {
            width: width as u8,
            height: height as u8,
            squares: [Coord::default(); MAX_FRUIT],
            kinds: [0; MAX_FRUIT],
            of_kind: [0; MAX_KINDS],
            all: 0,
            totals: taken.to_vec(),
            lines: [[0; MAX_SIDE]; 2],
        };
        for (x, column) in (0..).zip(columns) {
            for (y, &kind) in (0..).zip(column).filter(|(_, kind)| **kind > 0) {
                board.add(Coord { x, y }, kind - 1)?;
            }
        }
        let count: usize = board.totals.iter().map(|&total| usize::from(total)).sum();
        match board.totals.iter().position(|&total| total == 0) {
            _ if count == 0 => Err(Error::input("the board has no fruit")),
            _ if count > MAX_FRUIT => Err(too_much_fruit()),
            Some(kind) => Err(Error::input(format!(
                "there is no fruit of type {}; number the types from 1, without gaps",
                kind + 1
            ))),
            None => Ok(board),
        }
    }

    fn add(&mut self, square: Coord, kind: u8) -> Result<()> {
        let fruit = self.all.count_ones() as usize;
        let index = usize::from(kind);
        if fruit == MAX_FRUIT {
            return Err(too_much_fruit());
        } else if index >= MAX_KINDS {
            let Coord { x, y } = square;
            return Err(Error::input(format!("square {x},{y}: types run from 1 to {MAX_KINDS}")));
        }
        self.squares[fruit] = square;
        self.kinds[fruit] = kind;
        self.totals.resize(self.totals.len().max(index + 1), 0);
        self.totals[index] += 1;
        self.all |= 1 << fruit;
        self.of_kind[index] |= 1 << fruit;
        self.lines[0][usize::from(square.x)] |= 1 << fruit;
        self.lines[1][usize::from(square.y)] |= 1 << fruit;
        Ok(())
    }

    #[inline(always)]
    pub fn kind(&self, fruit: usize) -> usize {
        usize::from(self.kinds[fruit % MAX_FRUIT]) % MAX_KINDS
    }

    #[inline(always)]
    pub fn contains(&self, square: Coord) -> bool {
        square.x < self.width && square.y < self.height
    }

    /// The one of `set` that lies on a square of the board.
    #[inline(always)]
    pub fn fruit_at(&self, square: Coord, set: u64) -> Option<usize> {
        let [column, row] = square.pair().map(|at| usize::from(at) % MAX_SIDE);
        set_bits(set & self.lines[0][column] & self.lines[1][row]).next()
    }

    /// A step off the board does nothing.
    #[inline(always)]
    pub fn after(&self, square: Coord, step: FruitAction) -> Coord {
        let next = square.moved(step);
        if self.contains(next) { next } else { square }
    }

    /// The turns without a fruit taken that end a match's game.
    pub fn stall_limit(&self) -> u32 {
        2 * (u32::from(self.width) + u32::from(self.height))
    }
}

fn too_much_fruit() -> Error {
    Error::input(format!("a game has at most {MAX_FRUIT} fruit"))
}
