//! The positions of a chase that distances alone decide, which spares most of its search.
//!
//! All rest on the triangle inequality. If the prey takes a shortest path to a cell, a chaser that
//! meets it on the way could have reached that cell as soon.

use super::chase::{ChasePosition, Goal};
use crate::maze::{CellId, Maze};
use crate::rules::{AgentState, CaptureRules};
use crate::team::{members, team_of};

pub(super) struct Races<'a> {
    maze: &'a Maze,
    rules: CaptureRules,
    prey: usize,
    chasers: [usize; 2],
    pub capsules: Vec<CellId>,
    /// The cells by which the prey gets home.
    exits: Vec<CellId>,
}

/// How soon one chaser can be a danger on each cell.
struct Threat<'a> {
    distances: &'a [u16],
    /// For a ghost that is scared for long enough: the distances from its start, where it is
    /// dangerous again once it has been eaten, and the rounds before that can be.
    respawn: (&'a [u16], u16),
}

impl Threat<'_> {
    fn rounds(&self) -> impl Iterator<Item = u16> {
        let (from_start, delay) = self.respawn;
        let both = self.distances.iter().zip(from_start);
        both.map(move |(&direct, &again)| direct.max(again.saturating_add(delay)))
    }

    fn rounds_to(&self, cell: CellId) -> u16 {
        let (from_start, delay) = self.respawn;
        self.distances[cell.index()].max(from_start[cell.index()].saturating_add(delay))
    }
}

impl<'a> Races<'a> {
    pub fn new(maze: &'a Maze, rules: CaptureRules, prey: usize, capsules: Vec<CellId>) -> Self {
        let side = team_of(prey);
        let exits = maze.crossings(side).collect();
        Self { maze, rules, prey, chasers: members(side.other()), capsules, exits }
    }

    /// The distance to the nearest exit.
    pub fn way_home(&self, cell: CellId) -> u16 {
        let distances = self.maze.distances_to_all(cell);
        self.exits.iter().map(|exit| distances[exit.index()]).min().unwrap_or(u16::MAX)
    }

    /// Whether the goal can be forced within `rounds` of the prey's moves, if a race tells. It must
    /// be the prey's turn.
    pub fn settle(&self, goal: Goal, position: &ChasePosition, rounds: u32) -> Option<bool> {
        let rounds = rounds.min(u16::MAX.into()) as u16;
        let prey = position.state.agents[self.prey];
        match goal {
            Goal::Catch => {
                let is_out_of_reach = self.runs_home(position, u16::MAX)
                    || self.runs_away(position, rounds)
                    || self.runs_to_capsule(position, rounds);
                is_out_of_reach.then_some(false)
            }
            Goal::Safety if prey.is_pacman && self.way_home(prey.cell) > rounds => Some(false),
            Goal::Safety => self.runs_home(position, rounds).then_some(true),
        }
    }

    /// Whether it wins a race to an exit that is at most that far.
    fn runs_home(&self, position: &ChasePosition, within: u16) -> bool {
        let prey = position.state.agents[self.prey];
        let distances = self.maze.distances_to_all(prey.cell);
        let wins_race = |&exit: &CellId| {
            let steps = distances[exit.index()];
            let is_late =
                |&chaser: &usize| self.threat(position, chaser, steps).rounds_to(exit) > steps;
            steps <= within
                && self.chasers.iter().all(is_late)
                && (prey.carrying > 0 || self.stays_unscared(position, steps))
        };
        prey.is_pacman && self.exits.iter().any(wins_race)
    }

    /// Whether it wins a race to any cell on which it can then wait.
    fn runs_away(&self, position: &ChasePosition, rounds: u16) -> bool {
        let own = self.maze.distances_to_all(position.state.agents[self.prey].cell);
        let [first, second] = self.chasers.map(|chaser| self.threat(position, chaser, rounds));
        let cells = own.iter().zip(first.rounds().zip(second.rounds()));
        // Without an early exit, this is vectorised.
        cells
            .fold(false, |any, (&own, (first, second))| any | (first.min(second) > own.max(rounds)))
    }

    /// Whether it wins a race to a capsule on which it can then wait.
    fn runs_to_capsule(&self, position: &ChasePosition, rounds: u16) -> bool {
        let side = team_of(self.prey);
        let wins_race = |cell: CellId| {
            let distance = |from| self.maze.distance(cell, from);
            let steps = distance(position.state.agents[self.prey].cell);
            let is_late = |&chaser: &usize| {
                distance(position.state.agents[chaser].cell) > steps
                    && distance(self.maze.starts[chaser]).saturating_add(steps) >= rounds
            };
            steps > 0
                && self.rules.capsule_owner(self.maze, cell) != side
                && self.chasers.iter().all(is_late)
        };
        u16::from(self.rules.scared_moves) >= rounds
            && self
                .capsules_left(position)
                .filter(|&cell| self.maze.owner(cell) != side)
                .any(wins_race)
    }

    /// It holds for the next `rounds`.
    fn threat(&self, position: &ChasePosition, chaser: usize, rounds: u16) -> Threat<'a> {
        let AgentState { cell, scared, .. } = position.state.agents[chaser];
        let distances = self.maze.distances_to_all(cell);
        if u16::from(scared) < rounds || !self.stays_unscared(position, rounds) {
            return Threat { distances, respawn: (distances, 0) };
        }
        let gap = distances[position.state.agents[self.prey].cell.index()];
        let from_start = self.maze.distances_to_all(self.maze.starts[chaser]);
        Threat { distances, respawn: (from_start, gap.saturating_sub(1) / 2) }
    }

    /// Whether the prey is not scared, and no chaser can reach a capsule within `rounds`.
    fn stays_unscared(&self, position: &ChasePosition, rounds: u16) -> bool {
        let agents = &position.state.agents;
        let is_threat = |cell: CellId| {
            let origins =
                self.chasers.iter().flat_map(|&it| [agents[it].cell, self.maze.starts[it]]);
            self.rules.capsule_owner(self.maze, cell) == team_of(self.prey)
                && origins.map(|origin| self.maze.distance(cell, origin)).any(|it| it <= rounds)
        };
        agents[self.prey].scared == 0 && !self.capsules_left(position).any(is_threat)
    }

    fn capsules_left(&self, position: &ChasePosition) -> impl Iterator<Item = CellId> {
        let numbered = self.capsules.iter().enumerate();
        numbered.filter(|(index, _)| position.eaten >> index & 1 == 0).map(|(_, &cell)| cell)
    }
}
