//! States for tests, drawn as mazes. `a` to `d` mark where agents 0 to 3 are, if not at their starts.

use std::sync::Arc;

use tetrarch_core::Seed;

use crate::maze::{Cell, Maze};
use crate::referee::Contest;
use crate::rules::{Pieces, Rules, team_of};
use crate::stock::Stock;

pub(crate) struct Scene {
    pub maze: Arc<Maze>,
    pub rules: Rules,
    pub pieces: Pieces,
    pub stock: Stock,
}

impl Scene {
    pub fn new(text: &str) -> Self {
        let maze = Arc::new(Maze::parse(text).unwrap());
        let (pieces, stock) = (Pieces::new(&maze, 0, 1200), Stock::new(&maze));
        let mut scene = Self { maze, rules: Rules::Maintained, pieces, stock };
        for (agent, mark) in ('a'..='d').enumerate() {
            scene.marked(mark).inspect(|&cell| scene.put(agent, cell));
        }
        scene
    }

    pub fn marked(&self, mark: char) -> Option<Cell> {
        let mut rows = self.maze.rows.iter().rev().enumerate();
        rows.find_map(|(y, row)| self.maze.cell_at(row.find(mark)?, y))
    }

    pub fn put(&mut self, agent: usize, cell: Cell) {
        self.pieces.pawns[agent].cell = cell;
        self.pieces.pawns[agent].is_pacman = self.maze.owner(cell) != team_of(agent);
    }

    pub fn contest(&self) -> Contest {
        Contest::from_state(
            Arc::clone(&self.maze),
            self.rules,
            self.pieces,
            self.stock.clone(),
            Seed(1),
        )
    }
}
