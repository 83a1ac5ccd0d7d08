//! A*, with the Manhattan distance as its heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::maze::{CellId, Maze};

/// The cells of a shortest path after `from`, by steps that `is_allowed`, if there is one.
pub(super) fn shortest_path(
    maze: &Maze,
    from: CellId,
    to: CellId,
    is_allowed: impl Fn(CellId, CellId) -> bool,
) -> Option<Vec<CellId>> {
    let mut costs = vec![u16::MAX; maze.len()];
    let mut parents = vec![CellId::NOWHERE; maze.len()];
    costs[from.index()] = 0;
    // Among equal estimates, the cell that is furthest along goes first.
    let mut open_set = BinaryHeap::from([(Reverse(0), 0, from)]);
    while let Some((_, cost, cell)) = open_set.pop() {
        if cell == to {
            let back = std::iter::successors(Some(to), |cell| parents[cell.index()].somewhere());
            let mut path: Vec<_> = back.take(cost.into()).collect();
            path.reverse();
            return Some(path);
        }
        let next_cost = cost + 1;
        for next in maze.neighbours(cell) {
            if next_cost < costs[next.index()] && is_allowed(cell, next) {
                costs[next.index()] = next_cost;
                parents[next.index()] = cell;
                open_set.push((Reverse(next_cost + maze.manhattan(next, to)), next_cost, next));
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
            let path = shortest_path(&maze, from, to, |_, _| true).unwrap();
            assert_eq!(path.len(), usize::from(maze.distance(from, to)));
            let steps = std::iter::once(&from).chain(&path).zip(&path);
            assert!(steps.into_iter().all(|(&cell, &next)| maze.distance(cell, next) == 1));
            assert_eq!(path.last().copied().unwrap_or(from), to);
        }
    }
}
