//! The dots and capsules that a search attends to, each in a lane of its own.

use std::sync::Arc;

use arrayvec::ArrayVec;
use tetrarch_core::Side;

use super::terrain::{FAR, Terrain};
use crate::direction::Direction;
use crate::kernel::{LANES, Lanes};
use crate::maze::Cell;
use crate::rules::{Items, Pieces, Rules, members};
use crate::view::View;

/// For each side.
pub(super) const CAPSULE_LANES: usize = 4;
/// Where a half has more dots than lanes, the nearest are chosen afresh after this many moves.
const RESELECTION_PERIOD: u32 = 24;
const NO_LANE: u8 = u8::MAX;

/// A state within a search, with nothing hidden. Dropped dots are not put back on its board.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sketch {
    pub pieces: Pieces,
    /// By the side that is after them: 0 where a lane's dot is there, and otherwise `u8::MAX`.
    pub(super) gone: [Lanes; 2],
    /// The same as one bit for each lane, which is set while the capsule is there.
    pub(super) capsules: [u8; 2],
}

impl Sketch {
    /// The same board, with other pieces on it.
    pub fn with(&self, pieces: Pieces) -> Self {
        Self { pieces, ..*self }
    }
}

/// One cell's [`Threat`](super::terrain::Threat)s to the dots of one side's lanes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Row {
    pub reach: Lanes,
    pub block: Lanes,
    pub trap: Lanes,
}

/// The items that one side is after.
#[derive(Debug, Clone, Default)]
pub(super) struct Targets {
    dots: ArrayVec<Cell, LANES>,
    pub capsules: ArrayVec<Cell, CAPSULE_LANES>,
    /// Each dot's distance from home, and its depth in a dead end.
    pub way_home: Lanes,
    pub depths: Lanes,
    /// By cell, each made when it is first needed.
    rows: Vec<Row>,
    is_made: Vec<bool>,
    /// The moves that were left when the dots were chosen.
    chosen_at: u32,
}

pub(crate) struct Roster {
    pub terrain: Arc<Terrain>,
    pub(super) rules: Rules,
    pub(super) targets: [Targets; 2],
    /// By side: the dots on the board that have no lane, and the capsules likewise.
    pub(super) unlisted: [u16; 2],
    /// By cell. Capsules' lanes follow those of the dots.
    lanes: Vec<u8>,
}

struct Board<'a> {
    roster: &'a Roster,
    gone: &'a mut [Lanes; 2],
    capsules: &'a mut [u8; 2],
}

impl Board<'_> {
    #[inline(always)]
    fn lane(&self, cell: Cell) -> (usize, usize) {
        let seeker = self.roster.terrain.maze.owner(cell).other();
        (seeker.index(), self.roster.lanes[cell.index()].into())
    }
}

impl Items for Board<'_> {
    #[inline(always)]
    fn take_dot(&mut self, cell: Cell) -> bool {
        let (side, lane) = self.lane(cell);
        self.gone[side].get_mut(lane).is_some_and(|gone| std::mem::replace(gone, u8::MAX) == 0)
    }

    #[inline(always)]
    fn take_capsule(&mut self, cell: Cell) -> bool {
        let (side, lane) = self.lane(cell);
        let bit =
            if (LANES..LANES + CAPSULE_LANES).contains(&lane) { 1 << (lane - LANES) } else { 0 };
        let was_there = self.capsules[side] & bit != 0;
        self.capsules[side] &= !bit;
        was_there
    }
}

impl Roster {
    pub fn new(terrain: Arc<Terrain>, rules: Rules) -> Self {
        let cells = terrain.maze.len();
        let (rows, is_made) = (vec![Row::default(); cells], vec![false; cells]);
        let targets = Targets { rows, is_made, ..Targets::default() };
        let (targets, lanes) = ([targets.clone(), targets], vec![NO_LANE; cells]);
        Self { terrain, rules, targets, unlisted: [0; 2], lanes }
    }

    /// The sketch of a view, with `pieces` for its own. It is good until the next call.
    pub fn sketch(&mut self, view: &View, pieces: Pieces) -> Sketch {
        let mut sketch = Sketch { pieces, gone: [[u8::MAX; LANES]; 2], capsules: [0; 2] };
        for side in Side::BOTH {
            let index = side.index();
            let has_dot_lane = |dot: &Cell| usize::from(self.lanes[dot.index()]) < LANES;
            let has_capsule_lane = |it: &Cell| self.targets[index].capsules.contains(it);
            let lacks_lanes = !view.dots_for(side).all(|dot| has_dot_lane(&dot))
                || !view.capsules_for(side).all(|capsule| has_capsule_lane(&capsule));
            let is_stale = self.targets[index].chosen_at.abs_diff(pieces.moves_left)
                >= RESELECTION_PERIOD
                || self.unlisted[index] == 0;
            if lacks_lanes && is_stale {
                self.choose(view, &pieces, side);
            }
            let targets = &self.targets[index];
            for (gone, &dot) in sketch.gone[index].iter_mut().zip(&targets.dots) {
                *gone = if view.stock.dots.contains(dot) { 0 } else { u8::MAX };
            }
            for (lane, &capsule) in targets.capsules.iter().enumerate() {
                sketch.capsules[index] |= u8::from(view.stock.capsules.contains(capsule)) << lane;
            }
        }
        sketch
    }

    fn choose(&mut self, view: &View, pieces: &Pieces, side: Side) {
        let (terrain, targets) = (&*self.terrain, &mut self.targets[side.index()]);
        let nearest_first = |cells: &mut dyn Iterator<Item = Cell>| {
            let mut cells: Vec<_> = cells.collect();
            let seekers = members(side).map(|agent| pieces.pawns[agent].cell);
            let distance = |cell| seekers.map(|seeker| terrain.maze.distance(seeker, cell));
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
            targets.way_home[lane] = terrain.to_half[side.index()][dot.index()];
            targets.depths[lane] = terrain.depths[dot.index()];
        }
        for (lane, capsule) in (LANES as u8..).zip(&targets.capsules) {
            self.lanes[capsule.index()] = lane;
        }
        targets.is_made.fill(false);
        targets.chosen_at = pieces.moves_left;
        let listed = targets.dots.len() + targets.capsules.len();
        self.unlisted[side.index()] = (dots.len() + capsules.len() - listed) as u16;
    }

    #[inline(always)]
    pub fn after(&self, sketch: &Sketch, action: Direction) -> Sketch {
        let mut next = *sketch;
        let mut board = Board { roster: self, gone: &mut next.gone, capsules: &mut next.capsules };
        next.pieces.play(&self.terrain.maze, self.rules, &mut board, action);
        next
    }

    /// Makes sure of the rows of every agent's cell.
    #[inline(always)]
    pub(super) fn make_rows(&mut self, pieces: &Pieces) {
        for targets in &mut self.targets {
            for pawn in &pieces.pawns {
                if !targets.is_made[pawn.cell.index()] {
                    targets.make_row(&self.terrain, pawn.cell);
                }
            }
        }
    }
}

impl Targets {
    #[inline(never)]
    fn make_row(&mut self, terrain: &Terrain, cell: Cell) {
        let row = &mut self.rows[cell.index()];
        row.reach = [FAR; LANES];
        for (lane, &dot) in self.dots.iter().enumerate() {
            let threat = terrain.threat(cell, dot);
            (row.reach[lane], row.block[lane], row.trap[lane]) =
                (threat.reach, threat.block, threat.trap);
        }
        self.is_made[cell.index()] = true;
    }

    #[inline(always)]
    pub fn row(&self, cell: Cell) -> &Row {
        &self.rows[cell.index()]
    }
}
