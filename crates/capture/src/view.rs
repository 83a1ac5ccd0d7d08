//! What one seat may know.

use std::any::Any;
use std::sync::Arc;

use tetrarch_core::{Action, Observation, Side};

use crate::direction::Direction;
use crate::items::ItemState;
use crate::maze::{CellId, Maze};
use crate::rules::{AgentState, CaptureRules, CaptureState};
use crate::team::{members, team_of};

/// The most by which a sonar reading is off.
pub(crate) const SONAR_NOISE: i16 = 6;

#[derive(Debug, Clone)]
pub(crate) struct AgentView {
    pub maze: Arc<Maze>,
    pub rules: CaptureRules,
    /// The agent that looks.
    pub agent: usize,
    /// Without the place and facing of an opponent that is out of sight.
    pub state: CaptureState,
    pub items: ItemState,
    /// A reading for each agent. A briefing has none, and hides nothing.
    pub sonar: Option<[i16; 4]>,
    pub has_last_move: bool,
}

/// Whether either member of `side` sees the cell.
#[inline(always)]
pub(crate) fn is_seen_by(
    maze: &Maze,
    sight: u16,
    agents: &[AgentState; 4],
    side: Side,
    cell: CellId,
) -> bool {
    let [first, second] = members(side);
    maze.manhattan(agents[first].cell, cell).min(maze.manhattan(agents[second].cell, cell)) <= sight
}

/// The state as `side` sees them.
#[inline(always)]
pub(crate) fn masked(
    maze: &Maze,
    sight: u16,
    true_state: &CaptureState,
    side: Side,
) -> CaptureState {
    let mut state = *true_state;
    for agent in members(side.other()) {
        if !is_seen_by(maze, sight, &true_state.agents, side, true_state.agents[agent].cell) {
            state.agents[agent].cell = CellId::NOWHERE;
            state.agents[agent].facing = Direction::Stop;
        }
    }
    state
}

impl AgentView {
    /// The view behind an observation of this game.
    pub fn of(observation: &dyn Observation) -> &Self {
        (observation as &dyn Any).downcast_ref().expect("a team is given only its own game")
    }

    pub fn side(&self) -> Side {
        team_of(self.agent)
    }

    #[inline(always)]
    pub fn me(&self) -> &AgentState {
        &self.state.agents[self.agent]
    }

    #[inline(always)]
    pub fn legal(&self) -> &[Direction] {
        if self.state.is_over { &[] } else { self.maze.legal(self.me().cell) }
    }

    /// The place of a legal action among the others.
    pub fn action(&self, direction: Direction) -> Option<Action> {
        self.legal().iter().position(|&legal| legal == direction).map(|at| Action(at as u16))
    }

    pub fn opponents(&self) -> impl Iterator<Item = &AgentState> {
        members(self.side().other()).into_iter().map(|agent| &self.state.agents[agent])
    }

    /// The opponents that can be seen.
    pub fn sighted(&self) -> impl Iterator<Item = &AgentState> {
        self.opponents().filter(|agent_state| agent_state.cell != CellId::NOWHERE)
    }

    /// The dots that `side` is after.
    pub fn dots_for(&self, side: Side) -> impl Iterator<Item = CellId> {
        self.items.dots.iter().filter(move |&dot| self.maze.owner(dot) != side)
    }

    /// The capsules that `side` can eat.
    pub fn capsules_for(&self, side: Side) -> impl Iterator<Item = CellId> {
        let is_edible = move |&capsule: &CellId| {
            self.maze.owner(capsule) != side
                && self.rules.capsule_owner(&self.maze, capsule) != side
        };
        self.items.capsules.iter().filter(is_edible)
    }
}
