//! The defender: it chases an invader that it sees, and otherwise walks the border.

use rand::seq::IndexedRandom;

use super::context::DecisionContext;
use super::plan::PathPlan;
use crate::maze::{CellId, UNREACHABLE};
use crate::rules::STANDARD_SIGHT;

/// While it is scared, it follows an invader at this distance.
const SHADOWING_DISTANCE: u16 = 2;
/// A camper leaves its post only for an invader that is this near to it.
const CAMP_RADIUS: u16 = 4;

impl DecisionContext<'_> {
    pub(super) fn defend(&mut self) -> PathPlan {
        let view = self.view;
        let style = self.settings.style;
        let camp = style.camp.then(|| self.camp()).flatten();
        let is_hiding =
            style.ambush.is_some_and(|load| view.opponents().all(|it| it.carrying < load));
        let chases = self.settings.chase && !is_hiding;
        let is_in_range =
            |&cell: &CellId| camp.is_none_or(|camp| view.maze.distance(camp, cell) <= CAMP_RADIUS);
        let invaders = view.sighted().filter(|agent_state| agent_state.is_pacman && chases);
        let invaders: Vec<_> =
            invaders.map(|agent_state| agent_state.cell).filter(is_in_range).collect();
        let trail = self.trail.filter(|_| style.track || style.ambush.is_some());
        let (goal, target) = match self.by_distance(invaders).first() {
            Some(&invader) if view.me().scared > 0 => ("shadow", self.shadowing_step(invader)),
            Some(&invader) => ("chase", Some(invader)),
            None if camp.is_some() => ("camp", camp),
            None if is_hiding => ("ambush", self.hiding_place()),
            None if trail.is_some() => ("track", trail),
            None => ("patrol", self.next_patrol_point()),
        };
        let path = target.and_then(|target| {
            let at_home = self.route(target, |_, to| !self.is_in_enemy_half(to));
            at_home.or_else(|| self.route(target, |_, _| true))
        });
        PathPlan { mode: "defence", goal, target, path: path.unwrap_or_default() }
    }

    /// The capsule that is nearest to the border, or without one the nearest dot. A second camper
    /// takes the next.
    fn camp(&self) -> Option<CellId> {
        let view = self.view;
        let invader = view.side().other();
        let crossings = &self.analysis.crossings[view.side().index()];
        let depth = |cell| crossings.iter().map(|&it| view.maze.distance(it, cell)).min();
        let mut posts: Vec<_> = view.capsules_for(invader).chain(view.dots_for(invader)).collect();
        posts.sort_by_key(|&cell| (!view.items.capsules.contains(cell), depth(cell)));
        posts.get(usize::from(view.agent < 2)).copied()
    }

    /// The cell at home that is nearest to all the crossings, and cannot be seen from any.
    fn hiding_place(&self) -> Option<CellId> {
        let maze = &*self.view.maze;
        let crossings = &self.analysis.crossings[self.view.side().index()];
        let sight = self.view.rules.sight.min(STANDARD_SIGHT);
        let is_hidden =
            |&cell: &CellId| crossings.iter().all(|&it| maze.manhattan(it, cell) > sight);
        let total_distance = |&cell: &CellId| {
            crossings.iter().map(|&it| u32::from(maze.distance(it, cell))).sum::<u32>()
        };
        maze.cells_of(self.view.side()).filter(is_hidden).min_by_key(total_distance)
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
