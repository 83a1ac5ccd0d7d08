//! Exact values and optimal mixed strategies, for endgames.

mod frame;
mod iteration;
mod mixing;
mod regions;
#[cfg(test)]
mod tests;

use frame::Frame;
use mixing::Mixer;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_search::{Budget, Meter};

use crate::board::Board;
use crate::notation::turn_text;
use crate::position::Position;
use crate::stakes::Scene;
use crate::step::{Step, chances};
use crate::turn_game::TurnGame;
use tetrarch_core::{Equilibrium, Limit, Resources, Solution, StopSignal};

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
) -> Result<TurnGame, Obstacle> {
    Mixer::new(board, scene, kernel, effort).turn(scene)
}

fn points(value: f64) -> f64 {
    ((1.0 + value) * 5e3).round() / 1e4
}

fn equilibrium(turn: &TurnGame) -> Equilibrium {
    let ((value, strategies), [ours, theirs]) = (turn.solve(), &turn.steps);
    let row = |(row, &own): (usize, &Step)| {
        let entries = theirs.iter().zip(turn.matrix.row(row));
        entries.map(move |(&other, &value)| (turn_text([own, other]), points(value)))
    };
    let payoffs = ours.iter().enumerate().flat_map(row).collect();
    Equilibrium { value: points(value), strategies: strategies.each_ref().map(chances), payoffs }
}

/// Solves any position, for people.
pub(crate) fn report(
    position: &Position,
    limit: Limit,
    resources: &Resources,
    stop: &StopSignal,
) -> Solution {
    let (scene, budget) = (Scene::of(position), Budget::new(limit, 1, stop));
    if let Some(value) = scene.stakes.result().map(|result| points(result.into())) {
        let equilibrium =
            Ok(Equilibrium { value, strategies: Default::default(), payoffs: Vec::new() });
        return Solution { equilibrium, bounds: Some([value; 2]), nodes: 0 };
    }
    let megabytes = resources.hash_megabytes.max(MIN_MEGABYTES);
    let effort = Effort::new(&budget, u64::MAX, megabytes);
    let mut mixer = Mixer::new(&position.board, &scene, resources.kernel, effort);
    let bounds = mixer.bounds(&scene);
    let turn = bounds.and_then(|_| mixer.turn(&scene));
    drop(mixer);
    let equilibrium = turn.map(|turn| equilibrium(&turn)).map_err(|obstacle| match obstacle {
        Obstacle::Limit => "the limit was reached".to_owned(),
        Obstacle::Memory => format!("it needs more than {megabytes} MB (see --hash)"),
    });
    let bounds = bounds.ok().map(|bounds| bounds.map(|bound| points(bound.into())));
    Solution { equilibrium, bounds, nodes: budget.nodes() }
}
