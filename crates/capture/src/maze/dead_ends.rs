//! The parts of a maze from which there is only one way back.

use super::{CellId, Maze};

#[derive(Debug)]
pub(crate) struct DeadEnds {
    /// For each cell, the nearest that is in no dead end, and the distance to it.
    mouths: Vec<(CellId, u16)>,
}

impl DeadEnds {
    pub fn new(maze: &Maze) -> Self {
        Self::excluding(maze, |_| false)
    }

    /// Removes cells with at most one open neighbour, but for the excluded ones, until none is
    /// left.
    ///
    /// A part without any loop would vanish whole. It keeps its centre instead: the one or two
    /// cells that would go last, when all the leaves are removed together.
    pub fn excluding(maze: &Maze, is_excluded: impl Fn(CellId) -> bool) -> Self {
        let mut degrees: Vec<_> = maze.cells().map(|cell| maze.neighbours(cell).count()).collect();
        let is_leaf =
            |degrees: &[usize], cell: CellId| degrees[cell.index()] == 1 && !is_excluded(cell);
        let mut leaves: Vec<_> = maze.cells().filter(|&cell| is_leaf(&degrees, cell)).collect();
        // Each removed cell, with its neighbour on the way out.
        let mut removed = Vec::new();
        while !leaves.is_empty() {
            let way_out = |&leaf: &CellId| {
                let parent = maze.neighbours(leaf).find(|next| degrees[next.index()] > 0)?;
                (!is_leaf(&degrees, parent)).then_some((leaf, parent))
            };
            let layer: Vec<_> = leaves.iter().filter_map(way_out).collect();
            for &(leaf, parent) in &layer {
                degrees[leaf.index()] = 0;
                degrees[parent.index()] -= 1;
            }
            leaves = layer
                .iter()
                .map(|&(_, parent)| parent)
                .filter(|&it| is_leaf(&degrees, it))
                .collect();
            leaves.sort();
            leaves.dedup();
            removed.extend(layer);
        }
        let mut mouths: Vec<_> = maze.cells().map(|cell| (cell, 0)).collect();
        for &(cell, parent) in removed.iter().rev() {
            let (mouth, depth) = mouths[parent.index()];
            mouths[cell.index()] = (mouth, depth + 1);
        }
        Self { mouths }
    }

    /// 0 for a cell in no dead end.
    #[inline(always)]
    pub fn depth(&self, cell: CellId) -> u16 {
        self.mouths[cell.index()].1
    }

    pub fn mouth(&self, cell: CellId) -> CellId {
        self.mouths[cell.index()].0
    }

    /// The depths row by row from the top, with -1 for a wall.
    pub fn depth_grid(&self, maze: &Maze) -> Vec<Vec<i32>> {
        let depth = |x, y| maze.cell_at(x, y).map_or(-1, |cell| self.depth(cell).into());
        (0..maze.height).rev().map(|y| (0..maze.width).map(|x| depth(x, y)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::random::Flavour;

    fn depth_grid(text: &str) -> Vec<Vec<i32>> {
        let maze = Maze::parse(text).unwrap();
        DeadEnds::new(&maze).depth_grid(&maze)
    }

    #[test]
    fn depths_count_from_the_nearest_loop() {
        let rows = depth_grid("%%%%%%%%%\n%1  %%2%%\n% %    4%\n%3  %%%%%\n%%%%%%%%%");
        assert_eq!(rows[1], [-1, 0, 0, 0, -1, -1, 4, -1, -1]);
        assert_eq!(rows[2], [-1, 0, -1, 0, 1, 2, 3, 4, -1]);
    }

    #[test]
    fn a_part_without_a_loop_counts_from_its_centre() {
        assert_eq!(depth_grid("%%%%%%%\n%13 24%\n%%%%%%%")[1], [-1, 2, 1, 0, 1, 2, -1]);
        assert_eq!(
            depth_grid(
                "%%%%%%%%%
% 13%2%4%
%%%%%%%%%"
            )[1],
            [-1, 1, 0, 1, -1, 0, -1, 0, -1]
        );
        assert_eq!(depth_grid("%%%%%%\n%1324%\n%%%%%%")[1], [-1, 1, 0, 0, 1, -1]);
    }

    #[test]
    fn the_map_agrees_with_removing_one_cell_at_a_time() {
        for seed in 1..40 {
            let maze = Flavour::Rmit.maze(&[seed]);
            let mut left: Vec<_> = maze.cells().collect();
            let is_leaf = |left: &[CellId], cell| {
                maze.neighbours(cell).filter(|next| left.contains(next)).count() <= 1
            };
            while let Some(leaf) = left.iter().position(|&cell| is_leaf(&left, cell)) {
                left.remove(leaf);
            }
            let depths = maze.distances_from(left);
            let dead_ends = DeadEnds::new(&maze);
            for cell in maze.cells().filter(|cell| depths[cell.index()] != u16::MAX) {
                assert_eq!(dead_ends.depth(cell), depths[cell.index()], "seed {seed}");
            }
        }
    }
}
