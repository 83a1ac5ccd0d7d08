//! Exact values and optimal mixed strategies, for endgames.

mod frame;
mod mixing;
mod regions;
#[cfg(test)]
mod tests;

use frame::Frame;
use mixing::Mixer;
use regions::Regions;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_search::{Budget, Matrix, Meter};

use crate::board::Board;
use crate::position::Position;
use crate::stakes::{Scene, Steps};
use crate::step::{Strategy, chances};
use tetrarch_core::{Equilibrium, Limit, Resources, StopSignal};

/// What `solve` may hold, unless it is given more.
const MIN_MEGABYTES: usize = 768;

/// Why a position was not solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Limit,
    Memory,
}

/// What may still be spent.
pub(crate) struct Effort<'a> {
    meter: Meter<'a>,
    nodes: u64,
    bytes: usize,
}

impl<'a> Effort<'a> {
    /// At most `nodes` of the budget.
    pub fn new(budget: &'a Budget, nodes: u64, megabytes: usize) -> Self {
        Self { meter: Meter::new(budget), nodes, bytes: megabytes << 20 }
    }

    fn spend(&mut self, nodes: u64) -> Result<(), Obstacle> {
        self.meter.count(nodes);
        self.nodes = self.nodes.checked_sub(nodes).ok_or(Obstacle::Limit)?;
        self.meter.poll().map_err(|_| Obstacle::Limit)
    }

    fn hold(&mut self, bytes: usize) -> Result<(), Obstacle> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Obstacle::Memory)?;
        Ok(())
    }
}

/// One turn as a matrix game, in values from -1 to 1.
#[derive(Debug, Clone)]
pub(crate) struct TurnGame {
    /// Ours for the rows, and theirs for the columns.
    pub steps: [Steps; 2],
    pub matrix: Matrix,
}

impl TurnGame {
    /// Its value, and each player's optimal strategy.
    pub fn solve(&self) -> (f64, [Strategy; 2]) {
        let (solution, mut strategies) = (self.matrix.solve(), [Strategy::default(); 2]);
        for (side, steps) in self.steps.iter().enumerate() {
            for (&step, chance) in steps.iter().zip(solution.chances[side]) {
                strategies[side][step as usize] = chance;
            }
        }
        (solution.value, strategies)
    }
}

#[derive(Debug)]
pub(crate) struct Solution {
    pub turn: TurnGame,
    /// The value if we must show each step first, and if they must.
    pub bounds: [i8; 2],
}

/// Roughly the nodes that [`solve`] takes.
pub(crate) fn expected_nodes(board: &Board, scene: &Scene) -> u64 {
    let frame = Frame::around(board, scene);
    let bytes = frame.plane() * frame.height * if frame.is_narrow() { 2 } else { 8 };
    let each_region = 20 + (1 + bytes / regions::BYTES_PER_NODE) * (frame.width + frame.height);
    let regions = libm::pow(2.4, scene.stakes.live.count_ones().into());
    (regions * each_region as f64) as u64
}

/// Solves a game that is not over.
pub(crate) fn solve(
    board: &Board,
    scene: &Scene,
    kernel: InstructionSet,
    effort: Effort,
) -> Result<Solution, Obstacle> {
    let regions = Regions::new(board, Frame::around(board, scene), kernel, effort);
    let mut mixer = Mixer::new(board, regions, scene.stakes);
    let steps = [0, 1].map(|side| scene.steps(board, side));
    let mut matrix = Matrix::from_fn(steps[0].len(), steps[1].len(), |_, _| 0.0);
    for (row, &own) in steps[0].iter().enumerate() {
        for (column, &other) in steps[1].iter().enumerate() {
            matrix.set(row, column, mixer.value(&scene.after(board, [own, other]))?);
        }
    }
    Ok(Solution { turn: TurnGame { steps, matrix }, bounds: mixer.bounds(scene)? })
}

/// Solves any position, for people.
pub(crate) fn report(
    position: &Position,
    limit: Limit,
    resources: &Resources,
    stop: &StopSignal,
) -> tetrarch_core::Solution {
    let (scene, budget) = (Scene::of(position), Budget::new(limit, 1, stop));
    let megabytes = resources.hash_megabytes.max(MIN_MEGABYTES);
    let points = |value: f64| ((1.0 + value) * 5e3).round() / 1e4;
    let equilibrium = |value: f64, bounds: [i8; 2], strategies: [Strategy; 2]| Equilibrium {
        value: points(value),
        bounds: bounds.map(|bound| points(bound.into())),
        strategies: strategies.each_ref().map(chances),
    };
    let equilibrium = match scene.stakes.result() {
        Some(result) => Ok(equilibrium(result.into(), [result; 2], Default::default())),
        None => match solve(
            &position.board,
            &scene,
            resources.kernel,
            Effort::new(&budget, u64::MAX, megabytes),
        ) {
            Ok(Solution { turn, bounds }) => {
                let (value, strategies) = turn.solve();
                Ok(equilibrium(value, bounds, strategies))
            }
            Err(Obstacle::Limit) => Err("the limit was reached".to_owned()),
            Err(Obstacle::Memory) => Err(format!("it needs more than {megabytes} MB (see --hash)")),
        },
    };
    tetrarch_core::Solution { equilibrium, nodes: budget.nodes() }
}
