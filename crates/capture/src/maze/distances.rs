//! Path lengths, by breadth-first search.

use super::{Cell, Maze};

pub(crate) const UNREACHABLE: u16 = u16::MAX;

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
    pub fn between(&self, from: Cell, to: Cell) -> u16 {
        self.table[from.index() * self.cells + to.index()]
    }
}

impl Maze {
    /// Each cell's distance to the nearest of the `sources`.
    pub fn distances_from(&self, sources: impl IntoIterator<Item = Cell>) -> Vec<u16> {
        let mut distances = vec![UNREACHABLE; self.len()];
        let mut queue = Vec::with_capacity(self.len());
        queue.extend(sources);
        queue.iter().for_each(|source| distances[source.index()] = 0);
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
