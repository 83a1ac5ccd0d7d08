//! Retrograde analysis for the serialised bounds: where a player wins even if it must show each
//! step first.
//!
//! Between one take and the next the material stays the same. So for each material, the placements
//! from which the opponent holds out are a fixed point, which is found for all of them at once, on
//! bitboards.

use bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;
use tetrarch_core::cpu::{Cpu, InstructionSet};
use tetrarch_core::with_cpu;

use super::bounding_box::{BoundingBox, PlacementSet, RowWord};
use super::budget::{SolverAbort, SolverBudget};
use crate::board::{FruitBoard, set_bits};
use crate::material::{Material, ReducedState};

const EMPTY_SET: usize = 0;
const FULL_SET: usize = 1;
/// A backward step over this many bytes counts as a node, and takes about as long as one of a
/// search.
pub(super) const BYTES_PER_NODE: usize = 512;

pub(super) struct RetrogradeAnalysis<'a> {
    board: &'a FruitBoard,
    bounding_box: BoundingBox,
    kernel: InstructionSet,
    pub solver_budget: SolverBudget<'a>,
    /// Each is where the first player cannot force a win.
    failures: Vec<PlacementSet>,
    known: FxHashMap<Material, usize>,
    /// For some materials, the failures if the next take must come within 0, 1, 2... turns.
    layers: FxHashMap<Material, Vec<PlacementSet>>,
}

/// What the next take decides, for one material.
struct TakeOutcomes {
    /// Where the first player wins by taking.
    wins: PlacementSet,
    /// Where it may arrive without losing to a take of the second.
    safe: PlacementSet,
}

impl<'a> RetrogradeAnalysis<'a> {
    pub fn new(
        board: &'a FruitBoard,
        bounding_box: BoundingBox,
        kernel: InstructionSet,
        solver_budget: SolverBudget<'a>,
    ) -> Self {
        let full = if bounding_box.is_narrow() {
            bounding_box.full::<u16>()
        } else {
            bounding_box.full::<u64>()
        };
        let failures = vec![bounding_box.empty(), full];
        Self {
            board,
            bounding_box,
            kernel,
            solver_budget,
            failures,
            known: FxHashMap::default(),
            layers: FxHashMap::default(),
        }
    }

    pub fn forces_win(&mut self, state: &ReducedState) -> Result<bool, SolverAbort> {
        let region = self.region(state.material)?;
        Ok(!self.bounding_box.contains(&self.failures[region], state.squares))
    }

    /// The turns until the next take of a forced win that waiting would not give.
    pub fn turns_to_take(&mut self, state: &ReducedState) -> Result<usize, SolverAbort> {
        if !self.layers.contains_key(&state.material) {
            let mut steps = Vec::new();
            self.fixed_point(state.material, Some(&mut steps))?;
            self.layers.insert(state.material, steps);
        }
        let steps = &self.layers[&state.material];
        Ok(steps.partition_point(|failures| self.bounding_box.contains(failures, state.squares)))
    }

    fn region(&mut self, material: Material) -> Result<usize, SolverAbort> {
        if material.least > 0 {
            return Ok(EMPTY_SET);
        } else if material.most <= 0 {
            return Ok(FULL_SET);
        } else if let Some(&region) = self.known.get(&material) {
            return Ok(region);
        }
        let failures = self.fixed_point(material, None)?;
        self.solver_budget.reserve_memory(size_of_val(&failures[..]) + 128)?;
        self.known.insert(material, self.failures.len());
        self.failures.push(failures);
        Ok(self.failures.len() - 1)
    }

    fn fixed_point(
        &mut self,
        material: Material,
        steps: Option<&mut Vec<PlacementSet>>,
    ) -> Result<PlacementSet, SolverAbort> {
        if self.bounding_box.is_narrow() {
            self.fixed_point_in::<u16>(material, steps)
        } else {
            self.fixed_point_in::<u64>(material, steps)
        }
    }

    fn fixed_point_in<W: RowWord>(
        &mut self,
        material: Material,
        mut steps: Option<&mut Vec<PlacementSet>>,
    ) -> Result<PlacementSet, SolverAbort> {
        let take_outcomes = self.take_outcomes::<W>(material)?;
        // Play that never ends is scored on holdings, so that is where the iteration starts.
        let start = if material.standing() > 0 { EMPTY_SET } else { FULL_SET };
        let mut failures = self.failures[start].clone();
        let mut arrivals = self.bounding_box.empty();
        let bytes = size_of_val(&failures[..]);
        loop {
            self.solver_budget.spend(1 + (bytes / BYTES_PER_NODE) as u64)?;
            if let Some(steps) = &mut steps {
                self.solver_budget.reserve_memory(bytes)?;
                steps.push(failures.clone());
            }
            let bounding_box = &self.bounding_box;
            let all = &self.failures[FULL_SET];
            let has_changed = with_cpu!(self.kernel, cpu => cpu.run(
                #[inline(always)]
                || backward_step::<W>(bounding_box, &take_outcomes, all, &mut arrivals, &mut failures),
            ));
            if !has_changed {
                return Ok(failures);
            }
        }
    }

    fn take_outcomes<W: RowWord>(
        &mut self,
        material: Material,
    ) -> Result<TakeOutcomes, SolverAbort> {
        let board = self.board;
        let bounding_box = self.bounding_box;
        let plane = self.bounding_box.plane();
        let mut take_outcomes =
            TakeOutcomes { wins: bounding_box.empty(), safe: self.failures[FULL_SET].clone() };
        let wins = cast_slice_mut::<_, W>(&mut take_outcomes.wins);
        let safe = cast_slice_mut::<_, W>(&mut take_outcomes.safe);
        self.solver_budget.spend(4 * u64::from(material.live.count_ones()))?;
        for fruit in set_bits(material.live) {
            let square = board.squares[fruit];
            let taken = material.after(board, fruit, 1);
            let regions =
                [self.region(material.after(board, fruit, -1))?, self.region(taken)?, FULL_SET];
            let [lost, won, all] = regions.map(|region| cast_slice::<_, W>(&self.failures[region]));
            let (start, bit) = bounding_box.plane_and_bit(square);
            for (safe, &lost) in safe[start..start + plane].iter_mut().zip(&lost[start..]) {
                *safe = *safe & !(lost & W::one() << bit);
            }
            for at in (1..=bounding_box.height).map(|row| row * plane + bounding_box.offset(square))
            {
                wins[at] = all[at] & !dilate(won[at - plane], won[at], won[at + plane]);
            }
            // The second player may take in the same turn.
            for other in set_bits(material.live) {
                let (start, bit) = bounding_box.plane_and_bit(board.squares[other]);
                let word = &mut wins[start + bounding_box.offset(square)];
                let bit = W::one() << bit;
                let both = if other == fruit {
                    material.after(board, fruit, 0)
                } else {
                    taken.after(board, other, -1)
                };
                let state =
                    ReducedState { material: both, squares: [square, board.squares[other]] };
                if *word & bit != W::zero() && !self.forces_win(&state)? {
                    *word = *word & !bit;
                }
            }
        }
        Ok(take_outcomes)
    }
}

/// The squares of a row from which the second player can reach the set.
#[inline(always)]
fn dilate<W: RowWord>(north: W, row: W, south: W) -> W {
    north | south | row | row << 1 | row >> 1
}

/// Looks one more turn ahead. Returns whether that changed anything.
#[inline(always)]
fn backward_step<W: RowWord>(
    bounding_box: &BoundingBox,
    take_outcomes: &TakeOutcomes,
    all: &[u64],
    arrivals: &mut [u64],
    failures: &mut [u64],
) -> bool {
    let plane = bounding_box.plane();
    let row = bounding_box.row();
    let count = bounding_box.plane() * bounding_box.height;
    fn from<W: RowWord>(placements: &[u64], start: usize, count: usize) -> &[W] {
        &cast_slice(placements)[start..start + count]
    }
    let safe = from::<W>(&take_outcomes.safe, plane, count);
    let north = from(failures, 0, count);
    let level = from(failures, plane, count);
    let south = from(failures, 2 * plane, count);
    let good = &mut cast_slice_mut::<_, W>(arrivals)[plane..plane + count];
    for at in 0..count {
        good[at] = safe[at] & !dilate(north[at], level[at], south[at]);
    }
    let all = from::<W>(all, plane, count);
    let wins = from::<W>(&take_outcomes.wins, plane, count);
    let west = from(arrivals, plane - 1, count);
    let east = from(arrivals, plane + 1, count);
    let north = from(arrivals, plane - row, count);
    let south = from(arrivals, plane + row, count);
    let here = from(arrivals, plane, count);
    let mut changes = W::zero();
    let failures = &mut cast_slice_mut::<_, W>(failures)[plane..plane + count];
    for at in 0..count {
        let fails = all[at] & !(wins[at] | here[at] | west[at] | east[at] | north[at] | south[at]);
        changes = changes | fails ^ failures[at];
        failures[at] = fails;
    }
    changes != W::zero()
}
