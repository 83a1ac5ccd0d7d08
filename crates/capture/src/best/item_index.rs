//! The dots and capsules that a search attends to, each in a SIMD lane of its own.

use std::sync::Arc;

use arrayvec::ArrayVec;
use tetrarch_core::Side;
use tetrarch_nn::simd::{ByteLanes, LANES};

use super::tables::{FAR, MazeTables};
use crate::direction::Direction;
use crate::maze::{CellId, Maze};
use crate::rules::{AgentState, CaptureRules, CaptureState, Items};
use crate::team::{members, team_of};
use crate::view::AgentView;

/// For each side.
pub(super) const CAPSULE_LANES: usize = 4;
/// Where a half has more dots than lanes, the nearest are chosen afresh after this many moves.
const RESELECTION_PERIOD: u32 = 24;
const NO_LANE: u8 = u8::MAX;

/// A determinised state within a search.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SearchWorld {
    pub state: CaptureState,
    /// By the side that is after them: 0 where a lane's dot is there, and otherwise `u8::MAX`.
    pub(super) gone: [ByteLanes; 2],
    /// The same as one bit for each lane, which is set while the capsule is there.
    pub(super) capsules: [u8; 2],
}

impl SearchWorld {
    /// The same board, with the agents elsewhere.
    pub fn with(&self, state: CaptureState) -> Self {
        Self { state, ..*self }
    }
}

/// One cell's [`Threat`](super::tables::Threat)s to the dots of one side's lanes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ThreatRow {
    pub reach: ByteLanes,
    pub block: ByteLanes,
    pub trap: ByteLanes,
}

/// The items that one side is after.
#[derive(Debug, Clone, Default)]
pub(super) struct TargetItems {
    dots: ArrayVec<CellId, LANES>,
    pub capsules: ArrayVec<CellId, CAPSULE_LANES>,
    /// Each dot's distance from home, and its depth in a dead end.
    pub way_home: ByteLanes,
    pub depths: ByteLanes,
    /// By cell, each computed when it is first needed.
    rows: Vec<ThreatRow>,
    is_cached: Vec<bool>,
    /// The moves that were left when the dots were chosen.
    assigned_at: u32,
    /// Rises whenever the lanes change their dots.
    pub generation: u64,
}

pub(crate) struct ItemIndex {
    pub tables: Arc<MazeTables>,
    pub(super) rules: CaptureRules,
    pub(super) targets: [TargetItems; 2],
    /// By side: the dots on the board that have no lane, and the capsules likewise.
    pub(super) unlisted: [u16; 2],
    /// By cell. Capsules' lanes follow those of the dots.
    lanes: Vec<u8>,
}

struct LaneItems<'a> {
    item_index: &'a ItemIndex,
    gone: &'a mut [ByteLanes; 2],
    capsules: &'a mut [u8; 2],
    drops_dots: bool,
}

impl LaneItems<'_> {
    #[inline(always)]
    fn lane(&self, cell: CellId) -> (usize, usize) {
        let seeker = self.item_index.tables.maze.owner(cell).other();
        (seeker.index(), self.item_index.lanes[cell.index()].into())
    }
}

impl Items for LaneItems<'_> {
    #[inline(always)]
    fn take_dot(&mut self, cell: CellId) -> bool {
        let (side, lane) = self.lane(cell);
        let Some(gone) = self.gone[side].get_mut(lane) else { return false };
        let was_there = *gone == 0;
        *gone = u8::MAX;
        was_there
    }

    #[inline(always)]
    fn take_capsule(&mut self, cell: CellId) -> bool {
        let (side, lane) = self.lane(cell);
        let bit =
            if (LANES..LANES + CAPSULE_LANES).contains(&lane) { 1 << (lane - LANES) } else { 0 };
        let was_there = self.capsules[side] & bit != 0;
        self.capsules[side] &= !bit;
        was_there
    }

    /// Only a cell with a lane can hold a dot, so the load falls on the nearest that were eaten.
    /// One with an agent on it comes last, but is better than a lost dot.
    #[cold]
    fn scatter(&mut self, maze: &Maze, agents: &[AgentState; 4], dying: usize) {
        let AgentState { cell, carrying, .. } = agents[dying];
        if !self.drops_dots || carrying == 0 {
            return;
        }
        let side = team_of(dying).index();
        let gone = &mut self.gone[side];
        let lanes = self.item_index.targets[side].dots.iter().enumerate();
        let mut free: ArrayVec<_, LANES> = lanes
            .filter(|&(lane, _)| gone[lane] != 0)
            .map(|(lane, &dot)| {
                (agents.iter().any(|it| it.cell == dot), maze.manhattan(cell, dot), lane)
            })
            .collect();
        free.sort_unstable();
        for &(.., lane) in free.iter().take(carrying.into()) {
            gone[lane] = 0;
        }
    }
}

impl ItemIndex {
    pub fn new(tables: Arc<MazeTables>, rules: CaptureRules) -> Self {
        let cells = tables.maze.len();
        let rows = vec![ThreatRow::default(); cells];
        let is_cached = vec![false; cells];
        let targets = TargetItems { rows, is_cached, ..TargetItems::default() };
        let targets = [targets.clone(), targets];
        let lanes = vec![NO_LANE; cells];
        Self { tables, rules, targets, unlisted: [0; 2], lanes }
    }

    /// The items of a view, with the agents as in `state`. It is valid until the next call.
    pub fn world(&mut self, view: &AgentView, state: CaptureState) -> SearchWorld {
        let mut world = SearchWorld { state, gone: [[u8::MAX; LANES]; 2], capsules: [0; 2] };
        for side in Side::BOTH {
            let index = side.index();
            let has_dot_lane = |dot: &CellId| usize::from(self.lanes[dot.index()]) < LANES;
            let has_capsule_lane = |it: &CellId| self.targets[index].capsules.contains(it);
            let lacks_lanes = !view.dots_for(side).all(|dot| has_dot_lane(&dot))
                || !view.capsules_for(side).all(|capsule| has_capsule_lane(&capsule));
            let is_stale = self.targets[index].assigned_at.abs_diff(state.moves_left)
                >= RESELECTION_PERIOD
                || self.unlisted[index] == 0;
            if lacks_lanes && is_stale {
                self.assign_lanes(view, &state, side);
            }
            let targets = &self.targets[index];
            for (gone, &dot) in world.gone[index].iter_mut().zip(&targets.dots) {
                *gone = if view.items.dots.contains(dot) { 0 } else { u8::MAX };
            }
            for (lane, &capsule) in targets.capsules.iter().enumerate() {
                world.capsules[index] |= u8::from(view.items.capsules.contains(capsule)) << lane;
            }
        }
        world
    }

    fn assign_lanes(&mut self, view: &AgentView, state: &CaptureState, side: Side) {
        let tables = &*self.tables;
        let targets = &mut self.targets[side.index()];
        let nearest_first = |cells: &mut dyn Iterator<Item = CellId>| {
            let mut cells: Vec<_> = cells.collect();
            let seekers = members(side).map(|agent| state.agents[agent].cell);
            let distance = |cell| seekers.map(|seeker| tables.maze.distance(seeker, cell));
            cells.sort_by_key(|&cell| distance(cell).into_iter().min());
            cells
        };
        let dots = nearest_first(&mut view.dots_for(side));
        let capsules = nearest_first(&mut view.capsules_for(side));
        for cell in targets.dots.iter().chain(&targets.capsules) {
            self.lanes[cell.index()] = NO_LANE;
        }
        targets.dots = dots.iter().copied().take(LANES).collect();
        targets.capsules = capsules.iter().copied().take(CAPSULE_LANES).collect();
        for (lane, dot) in targets.dots.iter().enumerate() {
            self.lanes[dot.index()] = lane as u8;
            targets.way_home[lane] = tables.to_half[side.index()][dot.index()];
            targets.depths[lane] = tables.depths[dot.index()];
        }
        for (lane, capsule) in (LANES as u8..).zip(&targets.capsules) {
            self.lanes[capsule.index()] = lane;
        }
        targets.is_cached.fill(false);
        targets.generation += 1;
        targets.assigned_at = state.moves_left;
        let listed = targets.dots.len() + targets.capsules.len();
        self.unlisted[side.index()] = (dots.len() + capsules.len() - listed) as u16;
    }

    /// The afterstate that the policy network scores. It was trained without dropped dots.
    #[inline(always)]
    pub fn after(&self, world: &SearchWorld, action: Direction) -> SearchWorld {
        let mut next = *world;
        self.apply(&mut next, action, false);
        next
    }

    /// Plays a move, and puts any dropped dots back.
    #[inline(always)]
    pub fn play(&self, world: &mut SearchWorld, action: Direction) {
        self.apply(world, action, true);
    }

    #[inline(always)]
    fn apply(&self, world: &mut SearchWorld, action: Direction, drops_dots: bool) {
        let SearchWorld { state, gone, capsules } = world;
        let mut board = LaneItems { item_index: self, gone, capsules, drops_dots };
        state.play(&self.tables.maze, self.rules, &mut board, action);
    }

    /// Caches the rows of every agent's cell.
    #[inline(always)]
    pub(super) fn cache_threat_rows(&mut self, state: &CaptureState) {
        for targets in &mut self.targets {
            for agent_state in &state.agents {
                if !targets.is_cached[agent_state.cell.index()] {
                    targets.cache_threat_row(&self.tables, agent_state.cell);
                }
            }
        }
    }
}

impl TargetItems {
    #[inline(never)]
    fn cache_threat_row(&mut self, tables: &MazeTables, cell: CellId) {
        let row = &mut self.rows[cell.index()];
        row.reach = [FAR; LANES];
        for (lane, &dot) in self.dots.iter().enumerate() {
            let threat = tables.threat(cell, dot);
            row.reach[lane] = threat.reach;
            row.block[lane] = threat.block;
            row.trap[lane] = threat.trap;
        }
        self.is_cached[cell.index()] = true;
    }

    #[inline(always)]
    pub fn row(&self, cell: CellId) -> &ThreatRow {
        &self.rows[cell.index()]
    }
}
