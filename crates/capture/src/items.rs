//! The dots and capsules on the board, and where dropped dots land.

use std::sync::LazyLock;

use crate::maze::{CellId, CellSet, MAX_SIDE, Maze};
use crate::rules::{AgentState, Items};

/// What the last move did to the dots and capsules.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ItemChanges {
    pub dot_eaten: Option<CellId>,
    pub capsule_eaten: Option<CellId>,
    /// In the order in which they were filled, which was after any eating.
    pub dropped: Vec<CellId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ItemState {
    pub dots: CellSet,
    pub capsules: CellSet,
    pub changes: ItemChanges,
}

/// The offsets that a breadth-first scan of the open plane visits, out to `radius`.
fn scan(radius: i16) -> Vec<[i16; 2]> {
    let side = 2 * radius as usize + 1;
    let index = |[x, y]: [i16; 2]| (x + radius) as usize * side + (y + radius) as usize;
    let mut offsets = vec![[0, 0]];
    let mut is_seen = vec![false; side * side];
    is_seen[index([0, 0])] = true;
    for visited in 0..(side - 2) * (side - 2) {
        let [x, y] = offsets[visited];
        for next in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| [x + dx, y + dy])) {
            if !is_seen[index(next)] {
                is_seen[index(next)] = true;
                offsets.push(next);
            }
        }
    }
    offsets
}

/// The start of the scan, far enough to cover the maze from any cell.
fn offsets(maze: &Maze) -> &'static [[i16; 2]] {
    const USUAL_SIDE: usize = 48;
    static USUAL: LazyLock<Vec<[i16; 2]>> = LazyLock::new(|| scan(USUAL_SIDE as i16));
    static LARGEST: LazyLock<Vec<[i16; 2]>> = LazyLock::new(|| scan(MAX_SIDE as i16));
    let radius = maze.width.max(maze.height);
    let all: &Vec<_> = if radius <= USUAL_SIDE { &USUAL } else { &LARGEST };
    &all[..(2 * radius + 1).pow(2)]
}

impl ItemState {
    pub fn new(maze: &Maze) -> Self {
        let dots = maze.dots.clone();
        let capsules = maze.capsules.clone();
        Self { dots, capsules, changes: ItemChanges::default() }
    }

    #[inline(always)]
    pub fn forget_changes(&mut self) {
        self.changes.dot_eaten = None;
        self.changes.capsule_eaten = None;
        self.changes.dropped.clear();
    }
}

impl Items for ItemState {
    #[inline(always)]
    fn take_dot(&mut self, cell: CellId) -> bool {
        self.changes.dot_eaten = self.dots.remove(cell).then_some(cell);
        self.changes.dot_eaten.is_some()
    }

    #[inline(always)]
    fn take_capsule(&mut self, cell: CellId) -> bool {
        self.changes.capsule_eaten = self.capsules.remove(cell).then_some(cell);
        self.changes.capsule_eaten.is_some()
    }

    /// Dots for which the half has no room leave the game. The original would search for ever.
    #[cold]
    fn scatter(&mut self, maze: &Maze, agents: &[AgentState; 4], dying: usize) {
        let AgentState { cell: origin, carrying, .. } = agents[dying];
        if carrying == 0 {
            return;
        }
        let [x, y] = maze.place(origin).map(i16::from);
        let cells = offsets(maze).iter().filter_map(|[dx, dy]| {
            maze.cell_at(usize::try_from(x + dx).ok()?, usize::try_from(y + dy).ok()?)
        });
        let is_free = |&cell: &CellId| {
            maze.owner(cell) == maze.owner(origin)
                && !self.dots.contains(cell)
                && !self.capsules.contains(cell)
                && agents.iter().all(|agent_state| agent_state.cell != cell)
        };
        self.changes.dropped.extend(cells.filter(is_free).take(carrying.into()));
        for &cell in self.changes.dropped.iter() {
            self.dots.insert(cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scan_goes_ring_by_ring_but_is_not_sorted() {
        let offsets = scan(3);
        assert_eq!(offsets.len(), 49);
        assert_eq!(offsets[..4], [[0, 0], [-1, -1], [-1, 0], [-1, 1]]);
        assert_eq!(offsets[9..15], [[-2, -2], [-2, -1], [-2, 0], [-1, -2], [0, -2], [-2, 1]]);
        assert_eq!(offsets[25..30], [[-3, -3], [-3, -2], [-3, -1], [-2, -3], [-1, -3]]);
    }
}
