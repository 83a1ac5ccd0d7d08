//! A maze as a graph of its open cells. Cell (0, 0) is at the bottom left.

pub(crate) mod catalogue;
mod cell;
mod dead_ends;
mod distances;
mod layout;
pub(crate) mod random;

use std::sync::OnceLock;

pub(crate) use cell::{Cell, CellSet};
pub(crate) use dead_ends::DeadEnds;
use distances::Distances;
pub(crate) use distances::UNREACHABLE;
pub(crate) use layout::MAX_SIDE;
use tetrarch_core::Side;

use crate::direction::Direction;

#[derive(Debug, Clone, Copy)]
struct Site {
    x: u8,
    y: u8,
    legal_count: u8,
    legal: [Direction; 5],
    /// By direction.
    next: [Cell; 5],
}

#[derive(Debug)]
pub(crate) struct Maze {
    /// As they were written, from the top.
    pub rows: Vec<String>,
    pub width: usize,
    pub height: usize,
    /// By agent.
    pub starts: [Cell; 4],
    pub dots: CellSet,
    pub capsules: CellSet,
    pub dot_count: u16,
    first_blue: Cell,
    /// Column by column, walls included.
    grid: Vec<Cell>,
    sites: Vec<Site>,
    distances: OnceLock<Distances>,
}

impl Maze {
    /// The number of open cells.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.sites.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        (0..self.len() as u16).map(Cell)
    }

    pub fn cells_of(&self, side: Side) -> impl Iterator<Item = Cell> + Clone + use<> {
        let (middle, end) = (self.first_blue.0, self.len() as u16);
        if side == Side::First { 0..middle } else { middle..end }.map(Cell)
    }

    /// `None` for a wall, or off the board.
    #[inline]
    pub fn cell_at(&self, x: usize, y: usize) -> Option<Cell> {
        (x < self.width && y < self.height).then(|| self.grid[x * self.height + y])?.somewhere()
    }

    #[inline(always)]
    pub fn place(&self, cell: Cell) -> [u8; 2] {
        let site = &self.sites[cell.index()];
        [site.x, site.y]
    }

    #[inline(always)]
    pub fn owner(&self, cell: Cell) -> Side {
        if cell < self.first_blue { Side::First } else { Side::Second }
    }

    #[inline(always)]
    pub fn legal(&self, cell: Cell) -> &[Direction] {
        let site = &self.sites[cell.index()];
        &site.legal[..usize::from(site.legal_count)]
    }

    /// [`Cell::NOWHERE`] if a wall is in the way.
    #[inline(always)]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        self.sites[cell.index()].next[direction as usize]
    }

    /// Where a move can end, the cell itself included.
    #[inline(always)]
    pub fn reach(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.legal(cell).iter().map(move |&direction| self.step(cell, direction))
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.reach(cell).take(self.legal(cell).len() - 1)
    }

    /// The cells of a side that have a neighbour on the other.
    pub fn crossings(&self, side: Side) -> impl Iterator<Item = Cell> {
        let crosses =
            move |&cell: &Cell| self.neighbours(cell).any(|next| self.owner(next) != side);
        self.cells_of(side).filter(crosses)
    }

    #[inline(always)]
    pub fn manhattan(&self, from: Cell, to: Cell) -> u16 {
        let ([x, y], [other_x, other_y]) = (self.place(from), self.place(to));
        u16::from(x.abs_diff(other_x)) + u16::from(y.abs_diff(other_y))
    }

    /// The length of the shortest path, or [`UNREACHABLE`]. The first call works them all out.
    #[inline(always)]
    pub fn distance(&self, from: Cell, to: Cell) -> u16 {
        self.distances.get_or_init(|| Distances::new(self)).between(from, to)
    }
}
