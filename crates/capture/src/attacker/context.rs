//! What the attacker and the defender both decide from.

use std::sync::Arc;

use rand::seq::SliceRandom;
use tetrarch_core::{Random, Side};

use super::a_star;
use super::settings::AttackerSettings;
use crate::maze::{CellId, DeadEnds, Maze};
use crate::view::AgentView;

/// What is worked out at set-up.
pub(super) struct MazeAnalysis {
    pub maze: Arc<Maze>,
    pub dead_ends: DeadEnds,
    /// By side.
    pub crossings: [Vec<CellId>; 2],
}

impl MazeAnalysis {
    pub fn new(maze: &Arc<Maze>) -> Self {
        Self {
            maze: Arc::clone(maze),
            dead_ends: DeadEnds::new(maze),
            crossings: Side::BOTH.map(|side| maze.crossings(side).collect()),
        }
    }
}

/// All that one decision rests on.
pub(super) struct DecisionContext<'a> {
    pub view: &'a AgentView,
    pub analysis: &'a MazeAnalysis,
    pub settings: &'a AttackerSettings,
    /// What the agent was heading for on its last move.
    pub last_target: Option<CellId>,
    /// Where an invader last ate.
    pub trail: Option<CellId>,
    pub random: &'a mut Random,
}

impl DecisionContext<'_> {
    pub fn here(&self) -> CellId {
        self.view.me().cell
    }

    pub fn is_in_enemy_half(&self, cell: CellId) -> bool {
        self.view.maze.owner(cell) != self.view.side()
    }

    /// The cells, nearest first, and in random order among equals.
    pub fn by_distance(&mut self, cells: impl IntoIterator<Item = CellId>) -> Vec<CellId> {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.shuffle(self.random);
        cells.sort_by_key(|&cell| self.view.maze.distance(self.here(), cell));
        cells
    }

    /// The way to `target`. Without A*, it is one greedy step by Manhattan distance.
    pub fn route(
        &self,
        target: CellId,
        is_allowed: impl Fn(CellId, CellId) -> bool,
    ) -> Option<Vec<CellId>> {
        let maze = &*self.view.maze;
        let here = self.here();
        if self.settings.a_star {
            return a_star::shortest_path(maze, here, target, is_allowed);
        }
        let steps = maze.neighbours(here).filter(|&next| is_allowed(here, next));
        steps.min_by_key(|&next| maze.manhattan(next, target)).map(|next| vec![next])
    }
}
