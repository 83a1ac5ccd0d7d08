//! Our strongest player: a matrix game over single steps, valued by races or solved exactly.

mod entries;
pub(crate) mod features;
pub(crate) mod network;
mod planner;
pub(crate) mod race;
mod resolve;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod tuning;

use std::sync::Arc;

use features::Terrain;
use network::Network;
use planner::Planner;
use race::Race;
use rand::RngExt;
use rand::seq::IndexedRandom;
use resolve::{Resolve, would_stall};
use search::{History, Knowledge};
use serde_json::json;
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Action, Agent, Certainty, Evaluation, Feature, Forfeit, Limit, Notes, Observation, Options,
    Parameters, Random, Resources, Result, Seed, Side, StopSignal, Turn, with_cpu,
};
use tetrarch_search::{Budget, Table};
use tuning::Tuning;

use crate::board::Square;
use crate::nearest;
use crate::position::Position;
use crate::stakes::Scene;
use crate::step::{Step, Strategy, strategy_json};
use crate::view::View;

/// The nodes of `bench`'s search, by which a database tells one search from another.
const BENCH_NODES: u64 = 3_268_978;
pub(crate) const TOP_LEVEL: u8 = 10;
/// For the lowest levels, the chance of a random step. The others only search less deep.
const SLIPS: [f64; 5] = [0.4, 0.28, 0.18, 0.1, 0.04];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Decision {
    pub strategy: Strategy,
    /// From -1 to 1.
    pub value: f64,
    pub is_exact: bool,
    pub depth: u8,
    pub nodes: u64,
    /// The fruit that it expects to go for.
    pub route: Vec<Square>,
}

impl Decision {
    /// Whether the holdings are as good as what play promises.
    fn is_content(&self, position: &Position) -> bool {
        self.value <= f64::from(position.standing().signum()) + 0.05
    }
}

pub(crate) struct Best {
    network: Arc<Network>,
    tuning: Tuning,
    level: u8,
    kernel: InstructionSet,
    table: Table,
    /// One for each thread.
    histories: Vec<History>,
    terrain: Option<Terrain>,
    resolve: Resolve,
    random: Random,
}

impl Best {
    pub fn from_options(options: &mut Options, resources: &Resources) -> Result<Self> {
        let network = options.network(Network::read)?;
        let level = options.number("level", 1..=TOP_LEVEL)?.unwrap_or(TOP_LEVEL);
        let mut tuning = Tuning::from_options(options)?;
        tuning.solving *= f32::from(level == TOP_LEVEL);
        Ok(Self {
            network: network.unwrap_or_else(Network::built_in),
            tuning,
            level,
            kernel: resources.kernel,
            table: Table::new(resources.hash_megabytes)?,
            histories: bytemuck::zeroed_vec(resources.threads),
            terrain: None,
            resolve: Resolve::default(),
            random: Seed::default().random(),
        })
    }

    /// The network's value if each side had to commit first, as points out of one.
    fn evaluation(&self, position: &Position) -> Evaluation {
        let (terrain, scene) = (Terrain::new(&position.board), Scene::of(position));
        let value = |scene: Scene| {
            let guess = || self.network.value(Portable, &terrain, &Race::of(&scene));
            (1.0 + f64::from(scene.stakes.result().map_or_else(guess, f32::from))) / 2.0
        };
        let features = vec![
            Feature { name: "even", mover: 1.0, opponent: 0.0, weight: 0.5, share: 0.5 },
            Feature::new("network", value(scene), value(scene.swapped()), 0.5),
        ];
        Evaluation { features }
    }

    /// For a game that is not over. A depth counts the targets of both players.
    pub fn decide(&mut self, position: &Position, limit: Limit, stop: &StopSignal) -> Decision {
        let scene = Scene::of(position);
        let budget = Budget::new(limit, 2 * scene.stakes.live.count_ones() + 4, stop);
        // Fruit is numbered anew on each board.
        self.terrain.take_if(|terrain| !Arc::ptr_eq(&terrain.board, &position.board));
        let terrain = self.terrain.get_or_insert_with(|| {
            self.table.clear();
            self.histories.fill(bytemuck::Zeroable::zeroed());
            Terrain::new(&position.board)
        });
        let asked = if let Limit::Depth(depth) = limit { depth } else { Limit::MAX_DEPTH };
        let max_depth =
            if self.level < TOP_LEVEL { asked.min(self.level.saturating_sub(4)) } else { asked };
        let capacity = budget.capacity().min(2000 << max_depth.min(30));
        // A budget in time counts on nodes far cheaper than these.
        let is_timed = matches!(limit, Limit::Time(_) | Limit::Clock(_));
        self.table.start_search(if is_timed { capacity / 2 } else { 4 * capacity });
        let knowledge =
            Knowledge { terrain, network: &self.network, table: &self.table, tuning: &self.tuning };
        let mut urges = self.resolve.urges(position);
        urges[Step::Pass as usize] = -f64::from(self.tuning.reluctance);
        let planner =
            Planner { knowledge, position, scene, urges, budget: &budget, capacity, max_depth };
        let kernel = self.kernel;
        let mut decision =
            with_cpu!(kernel, cpu => planner.decide(cpu, kernel, &mut self.histories));
        if would_stall(position) && !decision.is_content(position) {
            (decision.strategy, decision.is_exact) = (nearest::step(position).surely(), false);
        }
        decision
    }

    /// The step that is played.
    fn draw(&mut self, position: &Position, decision: &Decision) -> Step {
        let slips =
            SLIPS.get(usize::from(self.level) - 1).is_some_and(|&it| self.random.random_bool(it));
        let weight = |&step: &Step| if slips { 1.0 } else { decision.strategy[step as usize] };
        let step = *Step::LEGAL
            .choose_weighted(&mut self.random, weight)
            .expect("the chances add up to one");
        self.resolve.update(
            position,
            step,
            decision.route.first().copied(),
            decision.is_content(position),
        );
        step
    }
}

impl Agent for Best {
    fn edition(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.network.checksum())
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        (self.terrain, self.resolve, self.random) = (None, Resolve::default(), seed.random());
        Ok(())
    }

    fn evaluate(&mut self, observation: &dyn Observation) -> Option<Evaluation> {
        Some(self.evaluation(&View::of(observation).position))
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let position = &View::of(turn.observation).position;
        let decision = self.decide(position, *turn.limit, turn.stop);
        turn.on_notes.inspect(|hear| {
            let certainty = if decision.is_exact { Certainty::Exact } else { Certainty::Heuristic };
            let route = decision.route.iter().map(|square| json!(square.pair()));
            let mut notes = Notes::new();
            notes.insert("score".into(), json!(((1.0 + decision.value) * 5e3).round() / 1e4));
            notes.extend(certainty.notes());
            notes.insert("strategy".into(), strategy_json(&decision.strategy));
            notes.insert("route".into(), route.collect());
            notes.insert("depth".into(), decision.depth.into());
            notes.insert("nodes".into(), decision.nodes.into());
            hear(notes);
        });
        Ok(View::action(self.draw(position, &decision)))
    }
}
