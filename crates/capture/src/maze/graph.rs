//! A maze as a graph of its open cells. Cell (0, 0) is at the bottom left.

use std::sync::OnceLock;

use tetrarch_core::Side;

use super::cell::{CellId, CellSet};
use crate::direction::Direction;

pub(crate) const UNREACHABLE: u16 = u16::MAX;

#[derive(Debug, Clone, Copy)]
pub(super) struct CellInfo {
    pub x: u8,
    pub y: u8,
    pub legal_count: u8,
    pub legal: [Direction; 5],
    /// By direction.
    pub next: [CellId; 5],
}

#[derive(Debug)]
pub(crate) struct Maze {
    /// As they were written, from the top.
    pub rows: Vec<String>,
    pub width: usize,
    pub height: usize,
    /// By agent.
    pub starts: [CellId; 4],
    pub dots: CellSet,
    pub capsules: CellSet,
    pub dot_count: u16,
    pub(super) first_blue: CellId,
    /// Column by column, walls included.
    pub(super) grid: Vec<CellId>,
    pub(super) cell_infos: Vec<CellInfo>,
    pub(super) distances: OnceLock<Distances>,
}

impl Maze {
    /// The number of open cells.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.cell_infos.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.len() as u16).map(CellId)
    }

    pub fn cells_of(&self, side: Side) -> impl Iterator<Item = CellId> + Clone + use<> {
        let middle = self.first_blue.0;
        let end = self.len() as u16;
        let numbers = if side == Side::First { 0..middle } else { middle..end };
        numbers.map(CellId)
    }

    /// `None` for a wall, or off the board.
    #[inline]
    pub fn cell_at(&self, x: usize, y: usize) -> Option<CellId> {
        if x >= self.width || y >= self.height {
            return None;
        }
        self.grid[x * self.height + y].somewhere()
    }

    #[inline(always)]
    pub fn place(&self, cell: CellId) -> [u8; 2] {
        let info = &self.cell_infos[cell.index()];
        [info.x, info.y]
    }

    #[inline(always)]
    pub fn owner(&self, cell: CellId) -> Side {
        if cell < self.first_blue { Side::First } else { Side::Second }
    }

    #[inline(always)]
    pub fn legal(&self, cell: CellId) -> &[Direction] {
        let info = &self.cell_infos[cell.index()];
        &info.legal[..usize::from(info.legal_count)]
    }

    /// [`CellId::NOWHERE`] if a wall is in the way.
    #[inline(always)]
    pub fn step(&self, cell: CellId, direction: Direction) -> CellId {
        self.cell_infos[cell.index()].next[direction as usize]
    }

    /// Where a move can end, the cell itself included.
    #[inline(always)]
    pub fn reach(&self, cell: CellId) -> impl Iterator<Item = CellId> + Clone {
        self.legal(cell).iter().map(move |&direction| self.step(cell, direction))
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: CellId) -> impl Iterator<Item = CellId> + Clone {
        self.reach(cell).take(self.legal(cell).len() - 1)
    }

    /// The cells of a side that have a neighbour on the other.
    pub fn crossings(&self, side: Side) -> impl Iterator<Item = CellId> {
        let crosses =
            move |&cell: &CellId| self.neighbours(cell).any(|next| self.owner(next) != side);
        self.cells_of(side).filter(crosses)
    }

    #[inline(always)]
    pub fn manhattan(&self, from: CellId, to: CellId) -> u16 {
        let [x, y] = self.place(from);
        let [other_x, other_y] = self.place(to);
        u16::from(x.abs_diff(other_x)) + u16::from(y.abs_diff(other_y))
    }

    /// The length of the shortest path, or [`UNREACHABLE`]. The first call works them all out.
    #[inline(always)]
    pub fn distance(&self, from: CellId, to: CellId) -> u16 {
        self.distances.get_or_init(|| Distances::new(self)).between(from, to)
    }

    /// The [`distance`](Self::distance) to each cell.
    pub fn distances_to_all(&self, from: CellId) -> &[u16] {
        let table = &self.distances.get_or_init(|| Distances::new(self)).table;
        &table[from.index() * self.len()..][..self.len()]
    }

    /// Each cell's distance to the nearest of the `sources`, by breadth-first search.
    pub fn distances_from(&self, sources: impl IntoIterator<Item = CellId>) -> Vec<u16> {
        let mut distances = vec![UNREACHABLE; self.len()];
        let mut queue = Vec::with_capacity(self.len());
        queue.extend(sources);
        for source in queue.iter() {
            distances[source.index()] = 0;
        }
        let mut visited = 0;
        while let Some(&cell) = queue.get(visited) {
            visited += 1;
            for next in self.neighbours(cell) {
                if distances[next.index()] == UNREACHABLE {
                    distances[next.index()] = distances[cell.index()] + 1;
                    queue.push(next);
                }
            }
        }
        distances
    }
}

/// All-pairs shortest path lengths.
#[derive(Debug)]
pub(super) struct Distances {
    cells: usize,
    table: Vec<u16>,
}

impl Distances {
    pub fn new(maze: &Maze) -> Self {
        Self {
            cells: maze.len(),
            table: maze.cells().flat_map(|cell| maze.distances_from([cell])).collect(),
        }
    }

    #[inline(always)]
    pub fn between(&self, from: CellId, to: CellId) -> u16 {
        self.table[from.index() * self.cells + to.index()]
    }
}
