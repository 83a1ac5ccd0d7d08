//! The attacker: any food while no ghost is in sight, and only safe food while one is.

use std::cmp::Reverse;

use rand::seq::SliceRandom;

use super::context::DecisionContext;
use super::plan::PathPlan;
use crate::maze::CellId;

const NORMAL: &str = "normal";
const ALERT: &str = "alert";
/// A ghost that is farther is no threat yet, even where it can be seen.
const ALERT_DISTANCE: u16 = 5;

impl DecisionContext<'_> {
    pub(super) fn attack(&mut self) -> PathPlan {
        let view = self.view;
        let here = self.here();
        let ghosts = view
            .sighted()
            .filter(|agent_state| agent_state.is_dangerous())
            .map(|agent_state| agent_state.cell);
        let ghosts: Vec<_> =
            ghosts.filter(|&it| view.maze.manhattan(here, it) <= ALERT_DISTANCE).collect();
        if ghosts.is_empty() || !self.settings.alert { self.normal() } else { self.alert(&ghosts) }
    }

    fn normal(&mut self) -> PathPlan {
        let food = self.food_in_order(|_| true);
        let homes = self.homes();
        let is_on_run = self.is_on_capsule_run();
        let capsules =
            self.by_distance(self.view.capsules_for(self.view.side()).filter(|_| is_on_run));
        let is_banking = self.should_bank(self.settings.thresholds.load, &homes);
        let plan = |goal, targets: &[CellId]| self.first_plan(NORMAL, goal, targets, |_, _| true);
        let eating = if is_banking {
            None
        } else {
            plan("capsule", &capsules).or_else(|| plan("food", &food))
        };
        let homing = || plan("home", &homes).filter(|_| self.view.me().is_pacman);
        eating.or_else(homing).unwrap_or(PathPlan::wait(NORMAL))
    }

    fn alert(&mut self, ghosts: &[CellId]) -> PathPlan {
        let view = self.view;
        let settings = self.settings;
        let analysis = self.analysis;
        let is_safe =
            |dot| !settings.safe_food || !settings.dead_ends || analysis.dead_ends.depth(dot) == 0;
        let food = self.food_in_order(is_safe);
        let homes = self.homes();
        let capsules =
            self.by_distance(view.capsules_for(view.side()).filter(|_| settings.capsules));
        let is_banking = self.should_bank(settings.thresholds.alert_load, &homes);

        let avoids_ghosts = |from, to| {
            let is_watchful = if from == self.here() { settings.avoid } else { settings.detour };
            !is_watchful || !self.is_threatened(to, ghosts)
        };
        let is_allowed = |from, to| {
            let is_deeper = self.depth(to) > self.depth(from) && from == self.here();
            avoids_ghosts(from, to) && !(is_deeper && self.is_in_enemy_half(to))
        };
        let eat = || self.first_plan(ALERT, "food", &food, is_allowed).filter(|_| !is_banking);
        let go_home = || {
            self.first_plan(ALERT, "home", &homes, is_allowed).filter(|_| view.me().carrying > 0)
        };
        let fetch_capsule = |&capsule: &CellId| {
            let plan = self.first_plan(ALERT, "capsule", &[capsule], avoids_ghosts)?;
            let is_first = |&ghost| plan.path.len() < view.maze.distance(ghost, capsule).into();
            (self.depth(capsule) == 0 || ghosts.iter().all(is_first)).then_some(plan)
        };
        let fetch = || capsules.iter().find_map(fetch_capsule);
        let run = self.is_on_capsule_run().then(fetch).flatten();
        let plan = run.or_else(eat).or_else(go_home).or_else(fetch);
        plan.unwrap_or_else(|| self.flee(ghosts))
    }

    /// The moves for which both opponents stay scared.
    fn safe_moves(&self) -> u16 {
        self.view.opponents().map(|opponent| opponent.scared.into()).min().unwrap_or(0)
    }

    fn is_on_capsule_run(&self) -> bool {
        self.settings.style.capsule_run && self.safe_moves() == 0
    }

    fn depth(&self, cell: CellId) -> u16 {
        if self.settings.dead_ends { self.analysis.dead_ends.depth(cell) } else { 0 }
    }

    /// Whether a ghost is on the cell or next to it. At home or on a capsule, that does no harm.
    fn is_threatened(&self, cell: CellId, ghosts: &[CellId]) -> bool {
        self.is_in_enemy_half(cell)
            && !self.view.items.capsules.contains(cell)
            && ghosts.iter().any(|&ghost| self.view.maze.distance(ghost, cell) <= 1)
    }

    fn food_in_order(&mut self, is_wanted: impl Fn(CellId) -> bool) -> Vec<CellId> {
        let view = self.view;
        let mut food = self.by_distance(view.dots_for(view.side()).filter(|&dot| is_wanted(dot)));
        if self.settings.is_farthest_first {
            food.reverse();
            // Coming nearer makes another dot the farthest, so it keeps to its choice.
            food.sort_by_key(|&dot| Some(dot) != self.last_target);
        }
        if self.settings.style.split {
            let is_upper = |dot| usize::from(view.maze.place(dot)[1]) >= view.maze.height / 2;
            food.sort_by_key(|&dot| is_upper(dot) == (view.agent < 2));
        }
        food
    }

    fn homes(&mut self) -> Vec<CellId> {
        let analysis = self.analysis;
        self.by_distance(analysis.crossings[self.view.side().index()].iter().copied())
    }

    fn should_bank(&self, load: f32, homes: &[CellId]) -> bool {
        let view = self.view;
        let carrying = self.view.me().carrying;
        let way_home = homes.first().map_or(0, |&home| view.maze.distance(self.here(), home));
        let moves_to_spare = view.state.moves_of(view.agent) as f32 - f32::from(way_home);
        let wins = view.state.returned(view.side()) + carrying >= view.rules.threshold(&view.maze);
        let can_stay = self.settings.style.capsule_run && self.safe_moves() > way_home;
        let is_due = f32::from(carrying) >= load && !can_stay
            || moves_to_spare <= self.settings.thresholds.reserve;
        carrying > 0 && (wins || is_due && self.settings.bank)
    }

    /// The plan for the first of the targets that can be reached.
    fn first_plan(
        &self,
        mode: &'static str,
        goal: &'static str,
        targets: &[CellId],
        is_allowed: impl Fn(CellId, CellId) -> bool,
    ) -> Option<PathPlan> {
        targets.iter().find_map(|&target| {
            Some(PathPlan {
                mode,
                goal,
                target: Some(target),
                path: self.route(target, &is_allowed)?,
            })
        })
    }

    fn flee(&mut self, ghosts: &[CellId]) -> PathPlan {
        let view = self.view;
        let safety = |&cell: &CellId| {
            let gap = ghosts.iter().map(|&ghost| view.maze.distance(ghost, cell)).min();
            let is_alive = !self.is_threatened(cell, ghosts);
            (
                is_alive,
                !self.is_in_enemy_half(cell),
                Reverse(self.depth(cell) * u16::from(is_alive)),
                gap,
            )
        };
        let mut steps: Vec<_> = view.maze.reach(self.here()).map(|it| (safety(&it), it)).collect();
        steps.shuffle(self.random);
        let step = steps.into_iter().max_by_key(|&(safety, _)| safety).map(|(_, cell)| cell);
        if self.settings.flee {
            PathPlan { mode: ALERT, goal: "flee", target: None, path: Vec::from_iter(step) }
        } else {
            PathPlan::wait(ALERT)
        }
    }
}
