//! The result of one decision.

use serde::Serialize;
use tetrarch_core::Notes;

use crate::direction::Direction;
use crate::json::{self, Place};
use crate::maze::{CellId, Maze};
use crate::view::AgentView;

/// What an agent has decided.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct PathPlan {
    pub mode: &'static str,
    pub goal: &'static str,
    pub target: Option<CellId>,
    /// The cells after its own. With none, it stops.
    pub path: Vec<CellId>,
}

impl PathPlan {
    pub fn wait(mode: &'static str) -> Self {
        Self { mode, goal: "wait", target: None, path: Vec::new() }
    }

    pub fn action(&self, view: &AgentView) -> Direction {
        let next = self.path.first().copied();
        let leads_on = |&action: &Direction| Some(view.maze.step(view.me().cell, action)) == next;
        Direction::ALL.into_iter().find(leads_on).unwrap_or(Direction::Stop)
    }

    pub fn notes(&self, maze: &Maze) -> Notes {
        json::to_notes(&PlanNotes {
            mode: self.mode,
            goal: self.goal,
            target: self.target.map(|cell| maze.place(cell)),
            path: json::places(maze, self.path.iter().copied()),
        })
    }
}

#[derive(Serialize)]
struct PlanNotes {
    mode: &'static str,
    goal: &'static str,
    target: Option<Place>,
    path: Vec<Place>,
}
