//! The defender: it chases an invader that it sees, and otherwise walks the border.

use rand::seq::IndexedRandom;

use super::{Plan, Situation};
use crate::maze::{Cell, UNREACHABLE};

/// While it is scared, it follows an invader at this distance.
const SHADOWING_DISTANCE: u16 = 2;

impl Situation<'_> {
    pub(super) fn defend(&mut self) -> Plan {
        let view = self.view;
        let invaders = view.sighted().filter(|pawn| pawn.is_pacman && self.settings.chase);
        let invaders: Vec<_> = invaders.map(|pawn| pawn.cell).collect();
        let (goal, target) = match self.by_distance(invaders).first() {
            Some(&invader) if view.me().scared > 0 => ("shadow", self.shadowing_step(invader)),
            Some(&invader) => ("chase", Some(invader)),
            None => ("patrol", self.next_post()),
        };
        let path = target.and_then(|target| {
            let at_home = self.route(target, |_, to| !self.is_abroad(to));
            at_home.or_else(|| self.route(target, |_, _| true))
        });
        Plan { mode: "defence", goal, target, path: path.unwrap_or_default() }
    }

    fn shadowing_step(&self, invader: Cell) -> Option<Cell> {
        let maze = &self.view.maze;
        maze.reach(self.here()).min_by_key(|&cell| {
            let gap = maze.distance(cell, invader);
            (gap < SHADOWING_DISTANCE, gap.abs_diff(SHADOWING_DISTANCE))
        })
    }

    /// The crossing that it was heading for, or on arrival another. Without patrols, the middle one.
    fn next_post(&mut self) -> Option<Cell> {
        let posts = &self.chart.crossings[self.view.side().index()];
        if !self.settings.patrol {
            return posts.get(posts.len() / 2).copied();
        }
        let is_ahead =
            |&post: &Cell| (1..UNREACHABLE).contains(&self.view.maze.distance(self.here(), post));
        let ahead: Vec<_> = posts.iter().copied().filter(is_ahead).collect();
        let kept = self.last_target.filter(|target| ahead.contains(target));
        kept.or_else(|| ahead.choose(self.random).copied())
    }
}
