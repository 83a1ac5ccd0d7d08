//! The attacker: any food while no ghost is in sight, and only safe food while one is.

use std::cmp::Reverse;

use super::{Plan, Situation};
use crate::maze::Cell;
use crate::view::SIGHT;

const NORMAL: &str = "normal";
const ALERT: &str = "alert";

impl Situation<'_> {
    pub(super) fn attack(&mut self) -> Plan {
        let (view, here) = (self.view, self.here());
        let ghosts = view.sighted().filter(|pawn| pawn.is_dangerous()).map(|pawn| pawn.cell);
        let ghosts: Vec<_> = ghosts.filter(|&it| view.maze.manhattan(here, it) <= SIGHT).collect();
        if ghosts.is_empty() || !self.settings.alert { self.normal() } else { self.alert(&ghosts) }
    }

    fn normal(&mut self) -> Plan {
        let food = self.food_in_order(|_| true);
        let homes = self.homes();
        let is_banking = self.should_bank(self.settings.numbers.load, &homes);
        let plan = |goal, targets: &[Cell]| self.first_plan(NORMAL, goal, targets, |_, _| true);
        let eating = if is_banking { None } else { plan("food", &food) };
        let homing = || plan("home", &homes).filter(|_| self.view.me().is_pacman);
        eating.or_else(homing).unwrap_or(Plan {
            mode: NORMAL,
            goal: "wait",
            target: None,
            path: vec![],
        })
    }

    fn alert(&mut self, ghosts: &[Cell]) -> Plan {
        let (view, settings, chart) = (self.view, self.settings, self.chart);
        let is_safe =
            |dot| !settings.safe_food || !settings.dead_ends || chart.dead_ends.depth(dot) == 0;
        let (food, homes) = (self.food_in_order(is_safe), self.homes());
        let capsules =
            self.by_distance(view.capsules_for(view.side()).filter(|_| settings.capsules));
        let is_banking = self.should_bank(settings.numbers.alert_load, &homes);

        let avoids_ghosts = |from, to| {
            let is_watchful = if from == self.here() { settings.avoid } else { settings.detour };
            !is_watchful || !self.is_threatened(to, ghosts)
        };
        let is_allowed = |from, to| {
            let is_deeper = self.depth(to) > self.depth(from) && from == self.here();
            avoids_ghosts(from, to) && !(is_deeper && self.is_abroad(to))
        };
        let eat = || self.first_plan(ALERT, "food", &food, is_allowed).filter(|_| !is_banking);
        let go_home = || {
            self.first_plan(ALERT, "home", &homes, is_allowed).filter(|_| view.me().carrying > 0)
        };
        let fetch_capsule = |&capsule: &Cell| {
            let plan = self.first_plan(ALERT, "capsule", &[capsule], avoids_ghosts)?;
            let is_first = |&ghost| plan.path.len() < view.maze.distance(ghost, capsule).into();
            (self.depth(capsule) == 0 || ghosts.iter().all(is_first)).then_some(plan)
        };
        let plan = eat().or_else(go_home).or_else(|| capsules.iter().find_map(fetch_capsule));
        plan.unwrap_or_else(|| self.flee(ghosts))
    }

    fn depth(&self, cell: Cell) -> u16 {
        if self.settings.dead_ends { self.chart.dead_ends.depth(cell) } else { 0 }
    }

    /// Whether a ghost is on the cell or next to it. At home or on a capsule, that does no harm.
    fn is_threatened(&self, cell: Cell, ghosts: &[Cell]) -> bool {
        self.is_abroad(cell)
            && !self.view.stock.capsules.contains(cell)
            && ghosts.iter().any(|&ghost| self.view.maze.distance(ghost, cell) <= 1)
    }

    fn food_in_order(&mut self, is_wanted: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let view = self.view;
        let mut food = self.by_distance(view.dots_for(view.side()).filter(|&dot| is_wanted(dot)));
        if self.settings.is_farthest_first {
            food.reverse();
            // Coming nearer makes another dot the farthest, so it keeps to its choice.
            food.sort_by_key(|&dot| Some(dot) != self.last_target);
        }
        food
    }

    fn homes(&mut self) -> Vec<Cell> {
        let chart = self.chart;
        self.by_distance(chart.crossings[self.view.side().index()].iter().copied())
    }

    fn should_bank(&self, load: f32, homes: &[Cell]) -> bool {
        let (view, carrying) = (self.view, self.view.me().carrying);
        let way_home = homes.first().map_or(0, |&home| view.maze.distance(self.here(), home));
        let moves_to_spare = view.pieces.moves_of(view.agent) as f32 - f32::from(way_home);
        let wins = view.pieces.returned(view.side()) + carrying >= view.rules.threshold(&view.maze);
        let is_due = f32::from(carrying) >= load || moves_to_spare <= self.settings.numbers.reserve;
        carrying > 0 && (wins || is_due && self.settings.bank)
    }

    /// The plan for the first of the targets that can be reached.
    fn first_plan(
        &self,
        mode: &'static str,
        goal: &'static str,
        targets: &[Cell],
        is_allowed: impl Fn(Cell, Cell) -> bool,
    ) -> Option<Plan> {
        targets.iter().find_map(|&target| {
            Some(Plan { mode, goal, target: Some(target), path: self.route(target, &is_allowed)? })
        })
    }

    fn flee(&mut self, ghosts: &[Cell]) -> Plan {
        let view = self.view;
        let safety = |&cell: &Cell| {
            let gap = ghosts.iter().map(|&ghost| view.maze.distance(ghost, cell)).min();
            let is_alive = !self.is_threatened(cell, ghosts);
            (is_alive, !self.is_abroad(cell), Reverse(self.depth(cell) * u16::from(is_alive)), gap)
        };
        let mut steps: Vec<_> = view.maze.reach(self.here()).map(|it| (safety(&it), it)).collect();
        rand::seq::SliceRandom::shuffle(&mut steps[..], self.random);
        let step = steps.into_iter().max_by_key(|&(safety, _)| safety).map(|(_, cell)| cell);
        let goal = if self.settings.flee { "flee" } else { "wait" };
        let path = step.filter(|_| self.settings.flee).into_iter().collect();
        Plan { mode: ALERT, goal, target: None, path }
    }
}
