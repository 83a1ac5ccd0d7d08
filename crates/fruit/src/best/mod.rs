//! Our strongest player: a matrix game over single steps, valued by races or solved exactly.

pub(crate) mod features;
mod goal_bias;
pub(crate) mod move_ordering;
pub(crate) mod network;
mod opponent_model;
pub(crate) mod parameters;
mod payoffs;
pub(crate) mod race;
pub(crate) mod search;
pub(crate) mod tensors;
#[cfg(test)]
mod tests;
mod tt_entry;
mod turn_search;

use std::sync::Arc;

use features::FeatureExtractor;
use goal_bias::{GoalBias, would_stall};
use move_ordering::TargetHistory;
use network::RaceNetwork;
use parameters::RaceParameters;
use race::Race;
use rand::RngExt;
use rand::seq::IndexedRandom;
use search::RaceContext;
use serde::{Serialize, Serializer};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Action, Agent, Certainty, Evaluation, Feature, Forfeit, Limit, Notes, Observation, Options,
    Parameters, Random, Resources, Result, Seed, Side, StopSignal, Turn, with_cpu,
};
use tetrarch_search::{EvalCache, SearchBudget, TranspositionTable};
use turn_search::{TurnDecision, TurnSearch};

use crate::action::{FruitAction, Strategy, support};
use crate::material::ReducedState;
use crate::position::FruitPosition;
use crate::view::PlayerView;
use crate::{json, nearest};

/// The nodes of `bench`'s search, by which a database tells one search from another.
const BENCH_NODES: u64 = 3_075_604;
/// Half a megabyte.
const CACHE_BITS: u32 = 16;
pub(crate) const TOP_LEVEL: u8 = 10;
/// For the lowest levels, the probability of a random step. The others only search less deep.
const BLUNDER_RATES: [f64; 5] = [0.4, 0.28, 0.18, 0.1, 0.04];

#[derive(Serialize)]
struct RaceNotes {
    /// The expected points, from 0 to 1.
    score: f64,
    #[serde(flatten)]
    certainty: Notes,
    #[serde(serialize_with = "serialize_strategy")]
    strategy: Strategy,
    route: Vec<[u8; 2]>,
    depth: u8,
    nodes: u64,
}

fn serialize_strategy<S: Serializer>(
    strategy: &Strategy,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(support(strategy))
}

pub(crate) struct RacePlayer {
    network: Arc<RaceNetwork>,
    parameters: RaceParameters,
    level: u8,
    kernel: InstructionSet,
    table: TranspositionTable,
    cache: EvalCache,
    /// One for each thread.
    histories: Vec<TargetHistory>,
    extractor: Option<FeatureExtractor>,
    goal_bias: GoalBias,
    random: Random,
}

impl RacePlayer {
    pub fn from_options(options: &mut Options, resources: &Resources) -> Result<Self> {
        let network = options.network(RaceNetwork::read)?;
        let level = options.number("level", 1..=TOP_LEVEL)?.unwrap_or(TOP_LEVEL);
        let mut parameters = RaceParameters::from_options(options)?;
        if level < TOP_LEVEL {
            parameters.solver_share = 0.0;
        }
        Ok(Self {
            network: network.unwrap_or_else(RaceNetwork::built_in),
            parameters,
            level,
            kernel: resources.kernel,
            table: TranspositionTable::new(resources.hash_megabytes)?,
            cache: EvalCache::new(0),
            histories: bytemuck::zeroed_vec(resources.threads),
            extractor: None,
            goal_bias: GoalBias::default(),
            random: Seed::default().random(),
        })
    }

    /// The network's value if each side had to commit first, as points out of one.
    fn evaluation(&self, position: &FruitPosition) -> Evaluation {
        let extractor = FeatureExtractor::new(&position.board);
        let state = ReducedState::of(position);
        let value = |state: ReducedState| {
            let estimate = || self.network.value(Portable, &extractor, &Race::of(&state));
            (1.0 + f64::from(state.material.result().map_or_else(estimate, f32::from))) / 2.0
        };
        let features = vec![
            Feature { name: "even", mover: 1.0, opponent: 0.0, weight: 0.5, share: 0.5 },
            Feature::new("network", value(state), value(state.swapped()), 0.5),
        ];
        Evaluation { features }
    }

    /// For a game that is not over. A depth counts the targets of both players.
    pub fn decide(
        &mut self,
        position: &FruitPosition,
        limit: Limit,
        stop: &StopSignal,
    ) -> TurnDecision {
        let state = ReducedState::of(position);
        let budget = SearchBudget::new(limit, 2 * state.material.live.count_ones() + 4, stop);
        // Fruit is numbered anew on each board.
        self.extractor.take_if(|extractor| !Arc::ptr_eq(&extractor.board, &position.board));
        let extractor = self.extractor.get_or_insert_with(|| {
            self.table.clear();
            self.cache = EvalCache::new(CACHE_BITS);
            self.histories.fill(bytemuck::Zeroable::zeroed());
            FeatureExtractor::new(&position.board)
        });
        let asked = if let Limit::Depth(depth) = limit { depth } else { Limit::MAX_DEPTH };
        let max_depth =
            if self.level < TOP_LEVEL { asked.min(self.level.saturating_sub(4)) } else { asked };
        let capacity = budget.capacity().min(2000 << max_depth.min(30));
        // A budget in time counts on nodes far cheaper than these.
        let is_timed = matches!(limit, Limit::Time(_) | Limit::Clock(_));
        self.table.start_search(if is_timed { capacity / 2 } else { 4 * capacity });
        let context = RaceContext {
            extractor,
            network: &self.network,
            cache: &self.cache,
            table: &self.table,
            parameters: &self.parameters,
        };
        let mut action_bias = self.goal_bias.action_bias(position);
        action_bias[FruitAction::Pass as usize] = -f64::from(self.parameters.pass_penalty);
        let turn_search = TurnSearch {
            context,
            position,
            state,
            action_bias,
            budget: &budget,
            capacity,
            max_depth,
        };
        let kernel = self.kernel;
        let mut decision =
            with_cpu!(kernel, cpu => turn_search.decide(cpu, kernel, &mut self.histories));
        if would_stall(position) && !decision.is_content(position) {
            decision.strategy = nearest::step(position).pure_strategy();
            decision.is_exact = false;
        }
        decision
    }

    /// The step that is played.
    fn sample_action(&mut self, position: &FruitPosition, decision: &TurnDecision) -> FruitAction {
        let blunders = BLUNDER_RATES
            .get(usize::from(self.level) - 1)
            .is_some_and(|&it| self.random.random_bool(it));
        let weight =
            |&step: &FruitAction| if blunders { 1.0 } else { decision.strategy[step as usize] };
        let step = *FruitAction::LEGAL
            .choose_weighted(&mut self.random, weight)
            .expect("the probabilities add up to one");
        self.goal_bias.update(
            position,
            step,
            decision.route.first().copied(),
            decision.is_content(position),
        );
        step
    }
}

impl Agent for RacePlayer {
    fn fingerprint(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.network.checksum())
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.extractor = None;
        self.goal_bias = GoalBias::default();
        self.random = seed.random();
        Ok(())
    }

    fn evaluate(&mut self, observation: &dyn Observation) -> Option<Evaluation> {
        Some(self.evaluation(&PlayerView::of(observation).position))
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let position = &PlayerView::of(turn.observation).position;
        let decision = self.decide(position, *turn.limit, turn.stop);
        if let Some(on_notes) = turn.on_notes {
            let certainty = if decision.is_exact { Certainty::Exact } else { Certainty::Heuristic };
            on_notes(json::to_object(&RaceNotes {
                score: ((1.0 + decision.value) * 5e3).round() / 1e4,
                certainty: certainty.notes(),
                strategy: decision.strategy,
                route: decision.route.iter().map(|square| square.pair()).collect(),
                depth: decision.depth,
                nodes: decision.nodes,
            }));
        }
        Ok(PlayerView::action(self.sample_action(position, &decision)))
    }
}
