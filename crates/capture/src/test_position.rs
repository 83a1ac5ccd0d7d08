//! States for tests, drawn as mazes. `a` to `d` mark where agents 0 to 3 are, if not at their
//! starts.

use std::sync::Arc;

use tetrarch_core::Seed;

use crate::items::ItemState;
use crate::maze::{CellId, Maze};
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, CaptureState};
use crate::team::team_of;

pub(crate) struct TestPosition {
    pub maze: Arc<Maze>,
    pub rules: CaptureRules,
    pub state: CaptureState,
    pub items: ItemState,
}

impl TestPosition {
    pub fn new(text: &str) -> Self {
        let maze = Arc::new(Maze::parse(text).unwrap());
        let state = CaptureState::new(&maze, 0, 1200);
        let items = ItemState::new(&maze);
        let mut position = Self { maze, rules: CaptureRules::MAINTAINED, state, items };
        for (agent, mark) in ('a'..='d').enumerate() {
            if let Some(cell) = position.marked(mark) {
                position.put(agent, cell);
            }
        }
        position
    }

    pub fn marked(&self, mark: char) -> Option<CellId> {
        let mut rows = self.maze.rows.iter().rev().enumerate();
        rows.find_map(|(y, row)| self.maze.cell_at(row.find(mark)?, y))
    }

    pub fn put(&mut self, agent: usize, cell: CellId) {
        self.state.agents[agent].cell = cell;
        self.state.agents[agent].is_pacman = self.maze.owner(cell) != team_of(agent);
    }

    pub fn referee(&self) -> CaptureReferee {
        CaptureReferee::from_state(
            Arc::clone(&self.maze),
            self.rules,
            self.state,
            self.items.clone(),
            Seed(1),
        )
    }
}
