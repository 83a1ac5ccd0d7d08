//! Our strongest team: a belief over each hidden opponent, and PUCT in several determinisations.

use crate::rules::STANDARD_SIGHT;
mod commitment;
pub(crate) mod evaluator;
pub(crate) mod features;
pub(crate) mod item_index;
mod levels;
pub(crate) mod network;
mod parameters;
mod prior_cache;
mod puct;
mod rollout_policy;
mod root_action;
pub(crate) mod tables;
pub(crate) mod tensors;
#[cfg(test)]
mod tests;
pub(crate) mod visit_history;

use std::sync::Arc;

use arrayvec::ArrayVec;
use evaluator::PolicyValueEvaluator;
use features::ONE;
use item_index::{ItemIndex, SearchWorld};
pub(crate) use levels::TOP_LEVEL;
use levels::{CaptureLevel, LEVELS};
use network::PolicyValueNetworks;
use parameters::PuctParameters;
use puct::PuctTree;
use rand::RngExt;
use rollout_policy::move_probabilities;
use root_action::{RootAction, successive_elimination};
use serde::Serialize;
use tables::MazeTables;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Action, Agent, Briefing, Certainty, Forfeit, Limit, Notes, Options, Parameters, Random, Result,
    Seed, Side, StopSignal, Turn, with_cpu,
};
use tetrarch_nn::simd::ByteKernel;
use tetrarch_search::{NodeCounter, SearchBudget};
use visit_history::VisitHistory;

use crate::belief::{Belief, Determinisations};
use crate::direction::Direction;
use crate::json;
use crate::maze::CellId;
use crate::view::AgentView;

/// The nodes of `bench`'s search, by which a database tells one search from another.
const BENCH_NODES: u64 = 530_088;
/// The policy is flattened as a model of hidden opponents, who may play otherwise.
const OPPONENT_INVERSE_TEMPERATURE: f32 = 0.7;

/// A sample of the standard Gumbel distribution.
fn gumbel_noise(random: &mut Random) -> f32 {
    -libm::logf(-libm::logf(random.random_range(1e-7..0.999_999)))
}

#[derive(Serialize)]
struct PuctNotes {
    score: Option<f64>,
    #[serde(flatten)]
    certainty: Option<Notes>,
    depth: u8,
    nodes: u64,
    /// By agent, the likely cells of one that is hidden, as `[x, y, probability]`.
    beliefs: [Vec<(u8, u8, f64)>; 4],
}

pub(crate) struct PuctResult {
    pub action: Direction,
    /// `None` without a search.
    value: Option<f32>,
    depth: u8,
    pub nodes: u64,
}

pub(crate) struct PuctTeam {
    networks: Arc<PolicyValueNetworks>,
    parameters: PuctParameters,
    level: CaptureLevel,
    kernel: InstructionSet,
    evaluator: Option<PolicyValueEvaluator>,
    belief: Belief,
    /// The last search's board, on which the opponent then moved.
    last_world: Option<SearchWorld>,
    tree: PuctTree,
    visit_history: VisitHistory,
    random: Random,
}

impl PuctTeam {
    pub fn from_options(options: &mut Options, kernel: InstructionSet) -> Result<Self> {
        let networks = options
            .network(PolicyValueNetworks::read)?
            .unwrap_or_else(PolicyValueNetworks::built_in);
        let level = LEVELS[options.number("level", 1..=LEVELS.len())?.unwrap_or(LEVELS.len()) - 1];
        let mut parameters = PuctParameters::from_options(options)?;
        parameters.gumbel_scale += level.temperature;
        Ok(Self {
            networks,
            parameters,
            level,
            kernel,
            evaluator: None,
            belief: Belief::default(),
            last_world: None,
            tree: PuctTree::default(),
            visit_history: VisitHistory::default(),
            random: Seed::default().random(),
        })
    }

    /// Updates the belief, and on a new maze builds its tables.
    pub fn observe(&mut self, view: &AgentView) {
        let is_current = |evaluator: &PolicyValueEvaluator| {
            Arc::ptr_eq(&evaluator.item_index.tables.maze, &view.maze)
        };
        if !self.evaluator.as_ref().is_some_and(is_current) {
            // The old tables go first, since they can be large.
            self.evaluator = None;
            self.last_world = None;
            self.tree = PuctTree::default();
            self.visit_history = VisitHistory::default();
            let tables = Arc::new(MazeTables::new(Arc::clone(&view.maze)));
            let item_index = ItemIndex::new(tables, view.rules);
            self.evaluator =
                Some(PolicyValueEvaluator::new(item_index, Arc::clone(&self.networks)));
        }
        let (Some(world), Some(evaluator)) = (self.last_world.take(), &mut self.evaluator) else {
            return self.belief.update(view);
        };
        let mut model = |state| {
            let world = world.with(state);
            with_cpu!(self.kernel, kernel => {
                move_probabilities(kernel, evaluator, &world, OPPONENT_INVERSE_TEMPERATURE)
            })
        };
        self.belief.update_with(view, Some(&mut model));
    }

    /// Depth 1 is the policy network alone. Each further one is a round: a simulation from every
    /// root.
    pub fn decide(&mut self, view: &AgentView, limit: Limit, stop: &StopSignal) -> PuctResult {
        let budget = SearchBudget::new(limit, view.state.moves_left.div_ceil(2), stop);
        self.observe(view);
        self.visit_history.extend(view);
        let determinisations =
            self.belief.determinisations(view, self.parameters.determinisations as usize);
        let max_rounds =
            if let Limit::Depth(depth) = limit { u32::from(depth) - 1 } else { u32::MAX };
        let max_rounds = max_rounds.min(self.level.max_rounds);
        let result = with_cpu!(self.kernel, kernel => {
            let actions = self.root_actions(kernel, view, &determinisations);
            self.search(kernel, actions, &determinisations, max_rounds, &budget)
        });
        self.belief.chosen = Some(result.action);
        result
    }

    /// What is added to a root action's logit, so that no stand-off repeats for ever.
    fn root_noise(&mut self, view: &AgentView, action: Direction) -> f32 {
        let noise = self.parameters.gumbel_scale * gumbel_noise(&mut self.random);
        // A ghost that shuts a loaded invader in must stay where it is.
        let is_guarding = view.me().is_dangerous()
            && view.sighted().any(|it| {
                it.carrying > 0 && view.maze.manhattan(it.cell, view.me().cell) <= STANDARD_SIGHT
            });
        if is_guarding {
            return noise;
        }
        noise - self.parameters.revisit_penalty * self.visit_history.recent_visits(view, action)
    }

    fn root_actions(
        &mut self,
        kernel: impl ByteKernel,
        view: &AgentView,
        determinisations: &Determinisations,
    ) -> Vec<RootAction> {
        let noises: ArrayVec<_, 5> =
            view.legal().iter().map(|&action| self.root_noise(view, action)).collect();
        let evaluator = self.evaluator.as_mut().expect("the view has been observed");
        evaluator.scriptedness = [0; 2];
        evaluator.scriptedness[view.side().other().index()] =
            (self.parameters.contempt * f32::from(ONE)) as u8;
        let (first_state, _) = determinisations[0];
        let world = evaluator.item_index.world(view, first_state);
        self.last_world = Some(world);
        self.tree.clear();
        self.tree.policy.restart_count((noises.len() * determinisations.len()) as u64);
        let mut actions = Vec::with_capacity(noises.len());
        for (&action, noise) in view.legal().iter().zip(noises) {
            let mut logit = 0.0;
            let mut roots = Vec::with_capacity(determinisations.len());
            for &(state, weight) in determinisations {
                let mut world = world.with(state);
                let after = evaluator.item_index.after(&world, action);
                logit += weight * evaluator.logit(kernel, &after);
                evaluator.item_index.play(&mut world, action);
                roots.push(self.tree.add_root(world));
            }
            actions.push(RootAction { action, logit, noise, value: 0.0, roots });
        }
        let highest = actions.iter().map(|action| action.logit).fold(f32::NEG_INFINITY, f32::max);
        for action in actions.iter_mut().filter(|action| action.logit < highest) {
            for root in &mut action.roots {
                root.commit(view.me().cell, self.parameters.commitment_steps as u32);
            }
        }
        actions
    }

    /// Gives every action the same number of simulations, so that their mean values compare.
    fn search(
        &mut self,
        kernel: impl ByteKernel,
        mut actions: Vec<RootAction>,
        determinisations: &Determinisations,
        max_rounds: u32,
        budget: &SearchBudget,
    ) -> PuctResult {
        let Self { tree, parameters, evaluator, .. } = self;
        let evaluator = evaluator.as_mut().expect("the view has been observed");
        let mut counter = NodeCounter::new(budget);
        let mut rounds = 0;
        'rounds: while rounds < max_rounds && actions.len() > 1 && budget.allows_iteration() {
            for root in actions.iter().flat_map(|action| &action.roots) {
                counter.count(tree.policy.nodes() - counter.total());
                if counter.poll().is_err() || tree.is_full() {
                    break 'rounds;
                }
                tree.simulate(kernel, evaluator, parameters, root);
            }
            rounds += 1;
            for action in &mut actions {
                let weighted = action.roots.iter().zip(determinisations);
                action.value = weighted.map(|(root, (_, weight))| weight * tree.value(root)).sum();
            }
            successive_elimination(&mut actions, rounds, parameters);
        }
        let score = |action: &RootAction| action.score(rounds, parameters);
        let best = actions
            .iter()
            .max_by(|left, right| score(left).total_cmp(&score(right)))
            .expect("stopping is always legal");
        PuctResult {
            action: best.action,
            value: (rounds > 0).then_some(best.value),
            depth: tree.selective_depth,
            nodes: tree.policy.nodes(),
        }
    }

    fn notes(&self, view: &AgentView, result: &PuctResult) -> Notes {
        const MIN_NOTED_PROBABILITY: f32 = 0.02;
        let rounded = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
        let entry = |&(cell, probability): &(CellId, f32)| {
            let [x, y] = view.maze.place(cell);
            (x, y, rounded(probability))
        };
        let likely_cells = |agent: usize| {
            let is_hidden = view.state.agents[agent].cell == CellId::NOWHERE;
            let cells = if is_hidden { self.belief.distribution(agent) } else { &[] };
            cells
                .iter()
                .filter(|(_, probability)| *probability >= MIN_NOTED_PROBABILITY)
                .map(entry)
                .collect()
        };
        json::to_notes(&PuctNotes {
            score: result.value.map(rounded),
            certainty: result.value.map(|_| Certainty::Heuristic.notes()),
            depth: result.depth,
            nodes: result.nodes,
            beliefs: std::array::from_fn(likely_cells),
        })
    }
}

impl Agent for PuctTeam {
    fn fingerprint(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.networks.checksum())
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.evaluator = None;
        self.belief = Belief::default();
        self.random = seed.random();
        Ok(())
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Forfeit> {
        if !briefing.is_final {
            self.observe(AgentView::of(briefing.observation));
        }
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let view = AgentView::of(turn.observation);
        let decision = self.decide(view, *turn.limit, turn.stop);
        if let Some(on_notes) = turn.on_notes {
            on_notes(self.notes(view, &decision));
        }
        Ok(view.action(decision.action).expect("only legal actions are searched"))
    }
}
