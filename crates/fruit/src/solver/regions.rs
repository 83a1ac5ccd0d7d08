//! Serialized bounds, exactly: where a player wins even if it must show each step first.
//!
//! Between one take and the next the stakes stay the same. So for each stakes, the placings from
//! which the opponent holds out are a fixed point, which is found for all of them at once.

use bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;
use tetrarch_core::cpu::{Cpu, InstructionSet};
use tetrarch_core::with_cpu;

use super::frame::{Frame, Placings, Word};
use super::{Effort, Obstacle};
use crate::board::{Board, members};
use crate::stakes::{Scene, Stakes};

const NOWHERE: usize = 0;
const EVERYWHERE: usize = 1;
/// A sweep of this many bytes counts as a node, and takes about as long as one of a search.
pub(super) const BYTES_PER_NODE: usize = 512;

pub(super) struct Regions<'a> {
    board: &'a Board,
    frame: Frame,
    kernel: InstructionSet,
    pub effort: Effort<'a>,
    /// Each is where the first player cannot force a win.
    failures: Vec<Placings>,
    known: FxHashMap<Stakes, usize>,
    /// For some stakes, the failures if the next take must come within 0, 1, 2... turns.
    histories: FxHashMap<Stakes, Vec<Placings>>,
}

/// What the next take decides, at one stakes.
struct Exits {
    /// Where the first player wins by taking.
    wins: Placings,
    /// Where it may arrive without losing to a take of the second.
    safe: Placings,
}

impl<'a> Regions<'a> {
    pub fn new(board: &'a Board, frame: Frame, kernel: InstructionSet, effort: Effort<'a>) -> Self {
        let full = if frame.is_narrow() { frame.full::<u16>() } else { frame.full::<u64>() };
        let (failures, (known, histories)) = (vec![frame.empty(), full], Default::default());
        Self { board, frame, kernel, effort, failures, known, histories }
    }

    pub fn forces_win(&mut self, scene: &Scene) -> Result<bool, Obstacle> {
        let region = self.region(scene.stakes)?;
        Ok(!self.frame.contains(&self.failures[region], scene.squares))
    }

    /// The turns until the next take of a forced win that waiting would not give.
    pub fn turns_to_take(&mut self, scene: &Scene) -> Result<usize, Obstacle> {
        if !self.histories.contains_key(&scene.stakes) {
            let mut history = Vec::new();
            self.settle(scene.stakes, Some(&mut history))?;
            self.histories.insert(scene.stakes, history);
        }
        let history = &self.histories[&scene.stakes];
        Ok(history.partition_point(|failures| self.frame.contains(failures, scene.squares)))
    }

    fn region(&mut self, stakes: Stakes) -> Result<usize, Obstacle> {
        if stakes.least > 0 {
            return Ok(NOWHERE);
        } else if stakes.most <= 0 {
            return Ok(EVERYWHERE);
        } else if let Some(&region) = self.known.get(&stakes) {
            return Ok(region);
        }
        let failures = self.settle(stakes, None)?;
        self.effort.hold(size_of_val(&failures[..]) + 128)?;
        self.known.insert(stakes, self.failures.len());
        self.failures.push(failures);
        Ok(self.failures.len() - 1)
    }

    fn settle(
        &mut self,
        stakes: Stakes,
        history: Option<&mut Vec<Placings>>,
    ) -> Result<Placings, Obstacle> {
        match self.frame.is_narrow() {
            true => self.settle_in::<u16>(stakes, history),
            false => self.settle_in::<u64>(stakes, history),
        }
    }

    fn settle_in<W: Word>(
        &mut self,
        stakes: Stakes,
        mut history: Option<&mut Vec<Placings>>,
    ) -> Result<Placings, Obstacle> {
        let exits = self.exits::<W>(stakes)?;
        // Play that never ends is scored on holdings, so that is where the iteration starts.
        let start = if stakes.standing() > 0 { NOWHERE } else { EVERYWHERE };
        let (mut failures, mut arrivals) = (self.failures[start].clone(), self.frame.empty());
        let bytes = size_of_val(&failures[..]);
        loop {
            self.effort.spend(1 + (bytes / BYTES_PER_NODE) as u64)?;
            if let Some(history) = &mut history {
                self.effort.hold(bytes)?;
                history.push(failures.clone());
            }
            let (frame, all) = (&self.frame, &self.failures[EVERYWHERE]);
            let has_changed = with_cpu!(self.kernel, cpu => cpu.run(
                #[inline(always)]
                || sweep::<W>(frame, &exits, all, &mut arrivals, &mut failures),
            ));
            if !has_changed {
                return Ok(failures);
            }
        }
    }

    fn exits<W: Word>(&mut self, stakes: Stakes) -> Result<Exits, Obstacle> {
        let (board, frame, plane) = (self.board, self.frame, self.frame.plane());
        let mut exits = Exits { wins: frame.empty(), safe: self.failures[EVERYWHERE].clone() };
        let (wins, safe) =
            (cast_slice_mut::<_, W>(&mut exits.wins), cast_slice_mut::<_, W>(&mut exits.safe));
        self.effort.spend(4 * u64::from(stakes.live.count_ones()))?;
        for fruit in members(stakes.live) {
            let (square, taken) = (board.squares[fruit], stakes.after(board, fruit, 1));
            let regions =
                [self.region(stakes.after(board, fruit, -1))?, self.region(taken)?, EVERYWHERE];
            let [lost, won, all] = regions.map(|region| cast_slice::<_, W>(&self.failures[region]));
            let (start, bit) = frame.plane_and_bit(square);
            for (safe, &lost) in safe[start..start + plane].iter_mut().zip(&lost[start..]) {
                *safe = *safe & !(lost & W::one() << bit);
            }
            for at in (1..=frame.height).map(|row| row * plane + frame.offset(square)) {
                wins[at] = all[at] & !spread(won[at - plane], won[at], won[at + plane]);
            }
            // The second player may take in the same turn.
            for other in members(stakes.live) {
                let (start, bit) = frame.plane_and_bit(board.squares[other]);
                let (word, bit) = (&mut wins[start + frame.offset(square)], W::one() << bit);
                let both = if other == fruit {
                    stakes.after(board, fruit, 0)
                } else {
                    taken.after(board, other, -1)
                };
                let scene = Scene { stakes: both, squares: [square, board.squares[other]] };
                if *word & bit != W::zero() && !self.forces_win(&scene)? {
                    *word = *word & !bit;
                }
            }
        }
        Ok(exits)
    }
}

/// The squares of a row from which the second player can reach the set.
#[inline(always)]
fn spread<W: Word>(north: W, row: W, south: W) -> W {
    north | south | row | row << 1 | row >> 1
}

/// Looks one more turn ahead. Returns whether that changed anything.
#[inline(always)]
fn sweep<W: Word>(
    frame: &Frame,
    exits: &Exits,
    all: &[u64],
    arrivals: &mut [u64],
    failures: &mut [u64],
) -> bool {
    let (plane, row, count) = (frame.plane(), frame.row(), frame.plane() * frame.height);
    fn from<W: Word>(placings: &[u64], start: usize, count: usize) -> &[W] {
        &cast_slice(placings)[start..start + count]
    }
    let (safe, north) = (from::<W>(&exits.safe, plane, count), from(failures, 0, count));
    let (level, south) = (from(failures, plane, count), from(failures, 2 * plane, count));
    let good = &mut cast_slice_mut::<_, W>(arrivals)[plane..plane + count];
    for at in 0..count {
        good[at] = safe[at] & !spread(north[at], level[at], south[at]);
    }
    let (all, wins) = (from::<W>(all, plane, count), from::<W>(&exits.wins, plane, count));
    let (west, east) = (from(arrivals, plane - 1, count), from(arrivals, plane + 1, count));
    let (north, south) = (from(arrivals, plane - row, count), from(arrivals, plane + row, count));
    let (here, mut changes) = (from(arrivals, plane, count), W::zero());
    let failures = &mut cast_slice_mut::<_, W>(failures)[plane..plane + count];
    for at in 0..count {
        let fails = all[at] & !(wins[at] | here[at] | west[at] | east[at] | north[at] | south[at]);
        (changes, failures[at]) = (changes | fails ^ failures[at], fails);
    }
    changes != W::zero()
}
