//! A*, with the Manhattan distance as its estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::maze::{Cell, Maze};

/// The cells of a shortest path after `from`, by steps that `is_allowed`, if there is one.
pub(super) fn shortest(
    maze: &Maze,
    from: Cell,
    to: Cell,
    is_allowed: impl Fn(Cell, Cell) -> bool,
) -> Option<Vec<Cell>> {
    // For each cell, the shortest way to it so far: its length, and the cell before.
    let mut ways = vec![(u16::MAX, Cell::NOWHERE); maze.len()];
    ways[from.index()].0 = 0;
    // Among equal estimates, the cell that is furthest along goes first.
    let mut frontier = BinaryHeap::from([(Reverse(0), 0, from)]);
    while let Some((_, length, cell)) = frontier.pop() {
        if cell == to {
            let back = std::iter::successors(Some(to), |cell| ways[cell.index()].1.somewhere());
            let mut path: Vec<_> = back.take(length.into()).collect();
            path.reverse();
            return Some(path);
        }
        for next in maze.neighbours(cell) {
            if length + 1 < ways[next.index()].0 && is_allowed(cell, next) {
                ways[next.index()] = (length + 1, cell);
                frontier.push((Reverse(length + 1 + maze.manhattan(next, to)), length + 1, next));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::random::Flavour;

    #[test]
    fn paths_are_connected_and_as_short_as_breadth_first_ones() {
        let maze = Flavour::Rmit.maze(&[5]);
        for (from, to) in maze.cells().zip(maze.cells().cycle().step_by(37)) {
            let path = shortest(&maze, from, to, |_, _| true).unwrap();
            assert_eq!(path.len(), usize::from(maze.distance(from, to)));
            let steps = std::iter::once(&from).chain(&path).zip(&path);
            assert!(steps.into_iter().all(|(&cell, &next)| maze.distance(cell, next) == 1));
            assert_eq!(path.last().copied().unwrap_or(from), to);
        }
    }
}
