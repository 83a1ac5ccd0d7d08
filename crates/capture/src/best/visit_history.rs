//! Where a team has lately been. A penalty on those cells breaks stand-offs.

use std::collections::VecDeque;

use crate::direction::Direction;
use crate::maze::CellId;
use crate::view::AgentView;

const LENGTH: usize = 64;
/// The decay of a visit's weight from one move to the next.
const DECAY: f32 = 0.97;

/// By member of the team.
#[derive(Default)]
pub(crate) struct VisitHistory([VecDeque<CellId>; 2]);

impl VisitHistory {
    pub fn extend(&mut self, view: &AgentView) {
        let history = &mut self.0[view.agent / 2];
        if history.len() == LENGTH {
            history.pop_front();
        }
        history.push_back(view.me().cell);
    }

    /// The decayed count of visits to where an action leads. None count while the team is ahead.
    pub fn recent_visits(&self, view: &AgentView, action: Direction) -> f32 {
        if view.state.lead(view.side()) > 0 {
            return 0.0;
        }
        let cell = view.maze.step(view.me().cell, action);
        self.0[view.agent / 2]
            .iter()
            .fold(0.0, |visits, &past| visits * DECAY + f32::from(past == cell))
    }
}
