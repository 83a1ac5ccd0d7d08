//! The defender: it chases an invader that it sees, and otherwise walks the border.

use rand::seq::IndexedRandom;

use super::context::DecisionContext;
use super::plan::PathPlan;
use crate::maze::{CellId, UNREACHABLE};

/// While it is scared, it follows an invader at this distance.
const SHADOWING_DISTANCE: u16 = 2;

impl DecisionContext<'_> {
    pub(super) fn defend(&mut self) -> PathPlan {
        let view = self.view;
        let invaders =
            view.sighted().filter(|agent_state| agent_state.is_pacman && self.settings.chase);
        let invaders: Vec<_> = invaders.map(|agent_state| agent_state.cell).collect();
        let (goal, target) = match self.by_distance(invaders).first() {
            Some(&invader) if view.me().scared > 0 => ("shadow", self.shadowing_step(invader)),
            Some(&invader) => ("chase", Some(invader)),
            None => ("patrol", self.next_patrol_point()),
        };
        let path = target.and_then(|target| {
            let at_home = self.route(target, |_, to| !self.is_in_enemy_half(to));
            at_home.or_else(|| self.route(target, |_, _| true))
        });
        PathPlan { mode: "defence", goal, target, path: path.unwrap_or_default() }
    }

    fn shadowing_step(&self, invader: CellId) -> Option<CellId> {
        let maze = &self.view.maze;
        maze.reach(self.here()).min_by_key(|&cell| {
            let gap = maze.distance(cell, invader);
            (gap < SHADOWING_DISTANCE, gap.abs_diff(SHADOWING_DISTANCE))
        })
    }

    /// The crossing that it was heading for, or on arrival another. Without patrols, the middle
    /// one.
    fn next_patrol_point(&mut self) -> Option<CellId> {
        let crossings = &self.analysis.crossings[self.view.side().index()];
        if !self.settings.patrol {
            return crossings.get(crossings.len() / 2).copied();
        }
        let is_ahead = |&crossing: &CellId| {
            (1..UNREACHABLE).contains(&self.view.maze.distance(self.here(), crossing))
        };
        let ahead: Vec<_> = crossings.iter().copied().filter(is_ahead).collect();
        let kept = self.last_target.filter(|target| ahead.contains(target));
        kept.or_else(|| ahead.choose(self.random).copied())
    }
}
