//! One agent against both opponents, as a pursuit-evasion game with perfect information.
//!
//! It is an AND/OR search with a transposition table, under the referee's own rules. The prey's
//! teammate is off the board, and no dots are eaten. The prey is *safe* once it has brought a load
//! home, or stands there unscared.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::races::Races;
use crate::direction::Direction;
use crate::maze::{CellId, CellSet, Maze};
use crate::rules::{AgentState, CaptureRules, CaptureState, Items};
use crate::team::{members, team_of};

/// The moves of all agents that each iteration adds.
const DEEPENING: u32 = 16;
/// If a maze has more, only the nearest to the prey are used.
const MAX_CAPSULES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct ChasePosition {
    pub state: CaptureState,
    /// A bit for each of the chase's capsules.
    pub eaten: u64,
}

pub(super) enum Step {
    Caught,
    Safe,
    Open(ChasePosition),
}

/// What came of a search for a catch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pursuit {
    Caught,
    /// The prey lasts that many moves of all agents. They fall short of the horizon if the nodes
    /// ran out.
    Survives(u32),
}

/// What one of the two sides tries to force.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    Catch,
    Safety,
}

struct OutOfNodes;

/// All of a position that bears on the chase, but the clock.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    agents: [u32; 4],
    chasers_returned: u16,
    mover: u8,
    goal: Goal,
    eaten: u64,
}

/// A goal that can be forced within some moves can be forced within more.
#[derive(Clone, Copy)]
struct Bounds {
    too_few: u32,
    enough: u32,
}

/// The items of one move of a chase.
struct ChaseItems<'a> {
    cells: &'a [CellId],
    eaten: u64,
    /// By agent.
    dead: [bool; 4],
}

impl Items for ChaseItems<'_> {
    fn take_dot(&mut self, _: CellId) -> bool {
        false
    }

    fn take_capsule(&mut self, cell: CellId) -> bool {
        let before = self.eaten;
        self.eaten |= self.cells.iter().position(|&it| it == cell).map_or(0, |index| 1 << index);
        self.eaten != before
    }

    fn report_death(&mut self, _: &[AgentState; 4], dying: usize, _: usize) {
        self.dead[dying] = true;
    }
}

pub(super) struct Chase<'a> {
    maze: &'a Maze,
    rules: CaptureRules,
    prey: usize,
    pub root: ChasePosition,
    races: Races<'a>,
    table: FxHashMap<Key, Bounds>,
    /// For each search.
    budget: u64,
    nodes_left: u64,
}

impl<'a> Chase<'a> {
    /// The mover must not be the prey's teammate.
    pub fn new(
        maze: &'a Maze,
        rules: CaptureRules,
        (mut state, capsules): (CaptureState, &CellSet),
        prey: usize,
        budget: u64,
    ) -> Self {
        state.agents[prey ^ 2].cell = CellId::NOWHERE;
        let mut capsules = Vec::from_iter(capsules.iter());
        capsules.sort_by_key(|&cell| maze.distance(state.agents[prey].cell, cell));
        capsules.truncate(MAX_CAPSULES);
        Self {
            maze,
            rules,
            prey,
            root: ChasePosition { state, eaten: 0 },
            races: Races::new(maze, rules, prey, capsules),
            table: FxHashMap::default(),
            budget,
            nodes_left: 0,
        }
    }

    /// The mover's actions, the most promising first.
    pub fn actions(&self, ChasePosition { state, .. }: &ChasePosition) -> ArrayVec<Direction, 5> {
        const NEAR: u16 = 3;
        let from = state.agents[state.mover()].cell;
        let chasers = members(team_of(self.prey).other()).map(|chaser| state.agents[chaser].cell);
        let rank = |&action: &Direction| {
            let cell = self.maze.step(from, action);
            let distance = |other| self.maze.distance(other, cell);
            if state.mover() == self.prey {
                let danger = NEAR.saturating_sub(distance(chasers[0]).min(distance(chasers[1])));
                (danger, self.races.way_home(cell), action)
            } else {
                (0, distance(state.agents[self.prey].cell), action)
            }
        };
        let mut ranked: ArrayVec<_, 5> = self.maze.legal(from).iter().map(rank).collect();
        ranked.sort_by_key(|&(danger, distance, _)| (danger, distance));
        ranked.into_iter().map(|(.., action)| action).collect()
    }

    pub fn after(&self, position: &ChasePosition, action: Direction) -> Step {
        let mut state = position.state;
        let mut items =
            ChaseItems { cells: &self.races.capsules, eaten: position.eaten, dead: [false; 4] };
        state.play(self.maze, self.rules, &mut items, action);
        let prey = state.agents[self.prey];
        let has_banked = prey.returned > position.state.agents[self.prey].returned;
        let is_home = position.state.mover() == self.prey && (has_banked || prey.is_dangerous());
        if items.dead[self.prey] {
            return Step::Caught;
        } else if is_home || state.is_over && state.moves_left > 0 {
            return Step::Safe;
        } else if state.mover() == self.prey ^ 2 {
            state.mover = (state.mover + 1) % 4;
            state.moves_left = state.moves_left.saturating_sub(1);
        }
        Step::Open(ChasePosition { state, eaten: items.eaten })
    }

    /// Whether the chasers can force a catch after the root's action, within `horizon` moves of all
    /// agents from the root.
    pub fn pursue(&mut self, action: Direction, horizon: u32) -> Pursuit {
        self.nodes_left = self.budget;
        let mut survived = 0;
        // The shallow iterations find a quick catch, which the deepest would wander past.
        while survived < horizon {
            let deeper = horizon.min(survived + DEEPENING);
            match self.forces_at_root(Goal::Catch, action, deeper) {
                Ok(true) => return Pursuit::Caught,
                Ok(false) => survived = deeper,
                Err(OutOfNodes) => break,
            }
        }
        Pursuit::Survives(survived)
    }

    /// Whether the prey is found to force its way to safety, in the same terms.
    pub fn reaches_safety(&mut self, action: Direction, horizon: u32) -> bool {
        self.nodes_left = self.budget;
        self.forces_at_root(Goal::Safety, action, horizon).unwrap_or(false)
    }

    fn forces_at_root(
        &mut self,
        goal: Goal,
        action: Direction,
        horizon: u32,
    ) -> Result<bool, OutOfNodes> {
        let root = self.root;
        self.forces_by(goal, &root, action, root.state.moves_left.saturating_sub(horizon))
    }

    /// The search ends when only `deadline` moves of the game are left.
    fn forces_by(
        &mut self,
        goal: Goal,
        position: &ChasePosition,
        action: Direction,
        deadline: u32,
    ) -> Result<bool, OutOfNodes> {
        match self.after(position, action) {
            Step::Caught => Ok(goal == Goal::Catch),
            Step::Safe => Ok(goal == Goal::Safety),
            Step::Open(next) => self.forces(goal, &next, deadline),
        }
    }

    fn forces(
        &mut self,
        goal: Goal,
        position: &ChasePosition,
        deadline: u32,
    ) -> Result<bool, OutOfNodes> {
        let moves = position.state.moves_left.saturating_sub(deadline);
        let is_preys_turn = position.state.mover() == self.prey;
        if moves == 0 {
            return Ok(false);
        }
        let bounds = self.table.get(&self.key(goal, position));
        if let Some(bounds) = bounds.filter(|it| moves <= it.too_few || moves >= it.enough) {
            return Ok(moves >= bounds.enough);
        }
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(OutOfNodes)?;
        if is_preys_turn
            && let Some(is_forced) = self.races.settle(goal, position, moves.div_ceil(4))
        {
            return Ok(is_forced);
        }
        // The side with the goal needs one action that forces it, and the other one that does not.
        let wanted = is_preys_turn == (goal == Goal::Safety);
        let mut is_forced = !wanted;
        for action in self.actions(position) {
            if self.forces_by(goal, position, action, deadline)? == wanted {
                is_forced = wanted;
                break;
            }
        }
        let unknown = Bounds { too_few: 0, enough: u32::MAX };
        let bounds = self.table.entry(self.key(goal, position)).or_insert(unknown);
        if is_forced {
            bounds.enough = bounds.enough.min(moves);
        } else {
            bounds.too_few = bounds.too_few.max(moves);
        }
        Ok(is_forced)
    }

    fn key(&self, goal: Goal, ChasePosition { state, eaten }: &ChasePosition) -> Key {
        let pack = |agent: AgentState| {
            u32::from(agent.cell.0) << 16
                | u32::from(agent.scared) << 8
                | u32::from(agent.carrying > 0)
        };
        Key {
            agents: state.agents.map(pack),
            chasers_returned: state.returned(team_of(self.prey).other()),
            mover: state.mover,
            goal,
            eaten: *eaten,
        }
    }
}
