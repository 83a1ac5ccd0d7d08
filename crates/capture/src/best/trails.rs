//! Where a team has lately been. Shunning those cells breaks stand-offs.

use std::collections::VecDeque;

use crate::direction::Direction;
use crate::maze::Cell;
use crate::view::View;

const LENGTH: usize = 64;
/// The share of a visit that is remembered from one move to the next.
const MEMORY: f32 = 0.97;

/// By member of the team.
#[derive(Default)]
pub(crate) struct Trails([VecDeque<Cell>; 2]);

impl Trails {
    pub fn extend(&mut self, view: &View) {
        let trail = &mut self.0[view.agent / 2];
        if trail.len() == LENGTH {
            trail.pop_front();
        }
        trail.push_back(view.me().cell);
    }

    /// The remembered visits to where an action leads. None count while the team is ahead.
    pub fn staleness(&self, view: &View, action: Direction) -> f32 {
        if view.pieces.lead(view.side()) > 0 {
            return 0.0;
        }
        let cell = view.maze.step(view.me().cell, action);
        self.0[view.agent / 2]
            .iter()
            .fold(0.0, |visits, &past| visits * MEMORY + f32::from(past == cell))
    }
}
