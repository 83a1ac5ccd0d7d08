//! The parts of a maze from which there is only one way back.

use super::{Cell, Maze};

#[derive(Debug)]
pub(crate) struct DeadEnds {
    /// For each cell, the nearest that is in no dead end, and the distance to it.
    mouths: Vec<(Cell, u16)>,
}

impl DeadEnds {
    pub fn new(maze: &Maze) -> Self {
        Self::sparing(maze, |_| false)
    }

    /// Removes cells with at most one open neighbour, but for the spared ones, until none is left.
    ///
    /// A part without any loop would vanish whole. It keeps its centre instead: the one or two
    /// cells that would go last, when all the tips are removed together.
    pub fn sparing(maze: &Maze, is_spared: impl Fn(Cell) -> bool) -> Self {
        let mut degrees: Vec<_> = maze.cells().map(|cell| maze.neighbours(cell).count()).collect();
        let is_tip = |degrees: &[usize], cell: Cell| degrees[cell.index()] == 1 && !is_spared(cell);
        let mut tips: Vec<_> = maze.cells().filter(|&cell| is_tip(&degrees, cell)).collect();
        // Each removed cell, with its neighbour on the way out.
        let mut removed = Vec::new();
        while !tips.is_empty() {
            let way_out = |&tip: &Cell| {
                let stem = maze.neighbours(tip).find(|next| degrees[next.index()] > 0)?;
                (!is_tip(&degrees, stem)).then_some((tip, stem))
            };
            let layer: Vec<_> = tips.iter().filter_map(way_out).collect();
            for &(tip, stem) in &layer {
                degrees[tip.index()] = 0;
                degrees[stem.index()] -= 1;
            }
            tips = layer.iter().map(|&(_, stem)| stem).filter(|&it| is_tip(&degrees, it)).collect();
            tips.sort();
            tips.dedup();
            removed.extend(layer);
        }
        let mut mouths: Vec<_> = maze.cells().map(|cell| (cell, 0)).collect();
        for &(cell, stem) in removed.iter().rev() {
            let (mouth, depth) = mouths[stem.index()];
            mouths[cell.index()] = (mouth, depth + 1);
        }
        Self { mouths }
    }

    /// 0 for a cell in no dead end.
    #[inline(always)]
    pub fn depth(&self, cell: Cell) -> u16 {
        self.mouths[cell.index()].1
    }

    pub fn mouth(&self, cell: Cell) -> Cell {
        self.mouths[cell.index()].0
    }

    /// The depths row by row from the top, with -1 for a wall.
    pub fn chart(&self, maze: &Maze) -> Vec<Vec<i32>> {
        let depth = |x, y| maze.cell_at(x, y).map_or(-1, |cell| self.depth(cell).into());
        (0..maze.height).rev().map(|y| (0..maze.width).map(|x| depth(x, y)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::random::Flavour;

    fn chart(text: &str) -> Vec<Vec<i32>> {
        let maze = Maze::parse(text).unwrap();
        DeadEnds::new(&maze).chart(&maze)
    }

    #[test]
    fn depths_count_from_the_nearest_loop() {
        let rows = chart("%%%%%%%%%\n%1  %%2%%\n% %    4%\n%3  %%%%%\n%%%%%%%%%");
        assert_eq!(rows[1], [-1, 0, 0, 0, -1, -1, 4, -1, -1]);
        assert_eq!(rows[2], [-1, 0, -1, 0, 1, 2, 3, 4, -1]);
    }

    #[test]
    fn a_part_without_a_loop_counts_from_its_centre() {
        assert_eq!(chart("%%%%%%%\n%13 24%\n%%%%%%%")[1], [-1, 2, 1, 0, 1, 2, -1]);
        assert_eq!(
            chart(
                "%%%%%%%%%
% 13%2%4%
%%%%%%%%%"
            )[1],
            [-1, 1, 0, 1, -1, 0, -1, 0, -1]
        );
        assert_eq!(chart("%%%%%%\n%1324%\n%%%%%%")[1], [-1, 1, 0, 0, 1, -1]);
    }

    #[test]
    fn the_map_agrees_with_removing_one_cell_at_a_time() {
        for seed in 1..40 {
            let maze = Flavour::Rmit.maze(&[seed]);
            let mut left: Vec<_> = maze.cells().collect();
            let is_tip = |left: &[Cell], cell| {
                maze.neighbours(cell).filter(|next| left.contains(next)).count() <= 1
            };
            while let Some(tip) = left.iter().position(|&cell| is_tip(&left, cell)) {
                left.remove(tip);
            }
            let (depths, dead_ends) = (maze.distances_from(left), DeadEnds::new(&maze));
            for cell in maze.cells().filter(|cell| depths[cell.index()] != u16::MAX) {
                assert_eq!(dead_ends.depth(cell), depths[cell.index()], "seed {seed}");
            }
        }
    }
}
