//! What one move does. The referee, beliefs and searches all play by this code.

mod options;

pub(crate) use options::{CaptureRules, RULE_OPTIONS, STANDARD_SCARED_MOVES, STANDARD_SIGHT};
use tetrarch_core::Side;

use crate::direction::Direction;
use crate::maze::{CellId, Maze};
use crate::team::{members, team_of};

pub(crate) const STANDARD_MOVE_LIMIT: u32 = 1200;
pub(crate) const MAX_MOVE_LIMIT: u32 = 100_000;

/// The dots and capsules, as a move meets them.
pub(crate) trait Items {
    /// Removes the dot on the cell, and returns whether there was one.
    fn take_dot(&mut self, cell: CellId) -> bool;

    /// The same for a capsule.
    fn take_capsule(&mut self, cell: CellId) -> bool;

    /// Drops the load of a Pac-Man that is dying, and is still on its cell.
    fn scatter(&mut self, _maze: &Maze, _agents: &[AgentState; 4], _dying: usize) {}

    /// Hears that an agent is eaten, while it is still on its cell and has its load.
    #[inline(always)]
    fn report_death(&mut self, _agents: &[AgentState; 4], _dying: usize, _eater: usize) {}
}

/// One agent. Its `scared` timer counts its own moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct AgentState {
    /// [`CellId::NOWHERE`] while it is hidden. It then collides with nothing.
    pub cell: CellId,
    pub facing: Direction,
    pub is_pacman: bool,
    pub scared: u8,
    pub carrying: u16,
    pub returned: u16,
}

impl AgentState {
    #[inline(always)]
    fn respawn(&mut self, start: CellId) {
        *self = Self { cell: start, facing: Direction::Stop, is_pacman: false, scared: 0, ..*self };
    }

    /// Whether it would kill a Pac-Man now.
    pub fn is_dangerous(&self) -> bool {
        !self.is_pacman && self.scared == 0
    }
}

/// All of a game's state but its dots and capsules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CaptureState {
    pub agents: [AgentState; 4],
    /// What each side has been given for its kills.
    pub kill_points: [u32; 2],
    pub moves_left: u32,
    pub mover: u8,
    pub is_over: bool,
}

impl CaptureState {
    pub fn new(maze: &Maze, starter: u8, move_limit: u32) -> Self {
        let agent_state = |cell| AgentState {
            cell,
            facing: Direction::Stop,
            is_pacman: false,
            scared: 0,
            carrying: 0,
            returned: 0,
        };
        Self {
            agents: maze.starts.map(agent_state),
            kill_points: [0; 2],
            moves_left: move_limit,
            mover: starter,
            is_over: false,
        }
    }

    #[inline(always)]
    pub fn mover(&self) -> usize {
        usize::from(self.mover % 4)
    }

    pub fn last_mover(&self) -> usize {
        (self.mover() + 3) % 4
    }

    #[inline(always)]
    pub fn returned(&self, side: Side) -> u16 {
        members(side).iter().map(|&agent| self.agents[agent].returned).sum()
    }

    #[inline(always)]
    pub fn points(&self, side: Side) -> u32 {
        u32::from(self.returned(side)) + self.kill_points[side.index()]
    }

    /// The score from that side.
    #[inline(always)]
    pub fn lead(&self, side: Side) -> i32 {
        self.points(side) as i32 - self.points(side.other()) as i32
    }

    /// The moves that an agent has left.
    #[inline(always)]
    pub fn moves_of(&self, agent: usize) -> u32 {
        (self.moves_left + 3 - ((agent + 4 - self.mover()) % 4) as u32) / 4
    }

    /// Plays a legal action of the mover.
    #[inline(always)]
    pub fn play(
        &mut self,
        maze: &Maze,
        rules: CaptureRules,
        items: &mut impl Items,
        action: Direction,
    ) {
        let mover = self.mover();
        let side = team_of(self.mover());
        let agent_state = &mut self.agents[mover];
        agent_state.cell = maze.step(agent_state.cell, action);
        if action != Direction::Stop {
            agent_state.facing = action;
        }
        agent_state.is_pacman = maze.owner(agent_state.cell) != side;
        let mut eats = agent_state.is_pacman;
        if !agent_state.is_pacman && agent_state.carrying > 0 {
            agent_state.returned += std::mem::take(&mut agent_state.carrying);
            self.is_over = self.returned(side) >= rules.threshold(maze);
            // The original looks at the last agent here, by mistake, and not at the mover.
            eats = rules.is_berkeley && self.agents[3].is_pacman;
        }
        if eats {
            self.eat(maze, rules, items);
        }
        self.collide(maze, rules, items);
        self.agents[mover].scared = self.agents[mover].scared.saturating_sub(1);
        self.moves_left = self.moves_left.saturating_sub(1);
        self.is_over |= self.moves_left == 0;
        self.mover = (self.mover + 1) % 4;
    }

    #[inline(always)]
    fn eat(&mut self, maze: &Maze, rules: CaptureRules, items: &mut impl Items) {
        let side = team_of(self.mover());
        let cell = self.agents[self.mover()].cell;
        if items.take_dot(cell) {
            let [lower, _] = members(side);
            let eater = if self.agents[lower].cell == cell { lower } else { self.mover() };
            self.agents[eater].carrying += 1;
        }
        if rules.capsule_owner(maze, cell) != side && items.take_capsule(cell) {
            for &agent in members(side.other()).iter() {
                self.agents[agent].scared = rules.scared_moves;
            }
        }
    }

    #[inline(always)]
    fn collide(&mut self, maze: &Maze, rules: CaptureRules, items: &mut impl Items) {
        let mover = self.mover();
        let is_pacman = self.agents[mover].is_pacman;
        for other in members(team_of(mover).other()) {
            let opponent = &self.agents[other];
            if opponent.cell != self.agents[mover].cell || opponent.is_pacman == is_pacman {
                continue;
            }
            let (pacman, ghost) = if is_pacman { (mover, other) } else { (other, mover) };
            let loser = if self.agents[ghost].scared == 0 { pacman } else { ghost };
            items.report_death(&self.agents, loser, pacman + ghost - loser);
            self.kill_points[team_of(loser).other().index()] += u32::from(rules.kill_points);
            if loser == pacman && rules.drops_dots {
                items.scatter(maze, &self.agents, pacman);
                self.agents[pacman].carrying = 0;
            }
            self.agents[loser].respawn(maze.starts[loser]);
        }
    }
}

#[cfg(test)]
mod tests;
