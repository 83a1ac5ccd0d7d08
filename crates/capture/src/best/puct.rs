//! Monte Carlo tree search over the moves of all four agents, with PUCT selection.
//!
//! Each root is one of the team's actions in one determinisation. The policy network gives the
//! priors, and a rollout scores each leaf.

use arrayvec::ArrayVec;
use tetrarch_nn::simd::ByteKernel;

use super::commitment::Commitment;
use super::evaluator::PolicyValueEvaluator;
use super::item_index::SearchWorld;
use super::parameters::PuctParameters;
use super::rollout_policy::RolloutPolicy;
use crate::direction::Direction;
use crate::maze::CellId;

/// With the vector's room to grow, this keeps the tree under 100 MB.
const MAX_NODES: usize = 1 << 22;
const MAX_PLIES: usize = 200;

/// A move. Its values are for the team that made it.
#[derive(Debug, Clone, Copy)]
struct PuctNode {
    action: Direction,
    child_count: u8,
    first_child: u32,
    prior: f32,
    visits: f32,
    value_sum: f32,
}

impl PuctNode {
    fn new(action: Direction, prior: f32) -> Self {
        Self { action, child_count: 0, first_child: 0, prior, visits: 0.0, value_sum: 0.0 }
    }

    fn children(&self) -> std::ops::Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.child_count)
    }

    fn mean_value(&self) -> f32 {
        self.value_sum / self.visits
    }

    /// The value that is assumed for a child with no visits.
    #[inline(always)]
    fn first_play_urgency(&self, reduction: f32) -> f32 {
        -self.value_sum / self.visits.max(1.0) - reduction
    }
}

/// The state after one of the team's own actions, and its place in the tree.
pub(super) struct PuctRoot {
    world: SearchWorld,
    node: usize,
    commitment: Option<Commitment>,
}

impl PuctRoot {
    /// Keeps the agent on its way from `origin`, for at most `steps`.
    pub fn commit(&mut self, origin: CellId, steps: u32) {
        self.commitment = Some(Commitment::new(origin, &self.world.state, steps));
    }
}

#[derive(Default)]
pub(super) struct PuctTree {
    nodes: Vec<PuctNode>,
    /// Its cache lasts from move to move.
    pub policy: RolloutPolicy,
    pub selective_depth: u8,
}

impl PuctTree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.selective_depth = 1;
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() + 10_000 > MAX_NODES
    }

    pub fn add_root(&mut self, world: SearchWorld) -> PuctRoot {
        self.nodes.push(PuctNode::new(Direction::Stop, 1.0));
        PuctRoot { world, node: self.nodes.len() - 1, commitment: None }
    }

    /// The mean value of a root that has been visited, for the team that acted.
    pub fn value(&self, root: &PuctRoot) -> f32 {
        self.nodes[root.node].mean_value()
    }

    /// One simulation: selection, expansion by several plies, a rollout and backup.
    pub fn simulate(
        &mut self,
        kernel: impl ByteKernel,
        evaluator: &mut PolicyValueEvaluator,
        parameters: &PuctParameters,
        root: &PuctRoot,
    ) {
        let mut world = root.world;
        let mut node = root.node;
        let commitment = root.commitment.as_ref();
        let mut expansions_left = parameters.expansion_plies as u8;
        let mut path = ArrayVec::<usize, MAX_PLIES>::new();
        loop {
            path.push(node);
            let is_leaf = self.nodes[node].child_count == 0;
            if world.state.is_over || path.is_full() || is_leaf && expansions_left == 0 {
                break;
            }
            if is_leaf {
                let priors = self.policy.priors(kernel, evaluator, parameters, &world, commitment);
                let cell = world.state.agents[world.state.mover()].cell;
                self.expand(node, evaluator.item_index.tables.maze.legal(cell), &priors);
                expansions_left -= 1;
            }
            let is_ours = path.len().is_multiple_of(2);
            let c_puct = if is_ours { parameters.c_puct } else { parameters.opponent_c_puct };
            node = self.select_by_puct(node, c_puct, parameters.fpu_reduction);
            evaluator.item_index.play(&mut world, self.nodes[node].action);
        }
        self.selective_depth = self.selective_depth.max(path.len() as u8);
        let round = self.nodes[root.node].visits as u64;
        let value = self.policy.rollout(kernel, evaluator, parameters, world, commitment, round);
        self.backup(&path, value);
    }

    /// The child with the highest Q + c_puct * P * sqrt(N + 1) / (n + 1).
    fn select_by_puct(&self, parent: usize, c_puct: f32, fpu_reduction: f32) -> usize {
        let parent = &self.nodes[parent];
        let exploration = c_puct * (parent.visits + 1.0).sqrt();
        let unvisited_value = parent.first_play_urgency(fpu_reduction);
        let puct_score = |index: usize| {
            let child = &self.nodes[index];
            let value = if child.visits > 0.0 { child.mean_value() } else { unvisited_value };
            value + exploration * child.prior / (child.visits + 1.0)
        };
        let scored = parent.children().map(|index| (puct_score(index), index));
        let best = scored.max_by(|(left, _), (right, _)| left.total_cmp(right));
        let (_, child) = best.expect("it has been expanded");
        child
    }

    /// Adds a child for each legal move.
    fn expand(&mut self, node: usize, legal: &[Direction], priors: &[f32]) {
        self.nodes[node].first_child = self.nodes.len() as u32;
        self.nodes[node].child_count = legal.len() as u8;
        self.nodes
            .extend(legal.iter().zip(priors).map(|(&action, &prior)| PuctNode::new(action, prior)));
    }

    /// Negamax backup of a value for the team to move at the end of the path.
    #[inline(always)]
    fn backup(&mut self, path: &[usize], mut value: f32) {
        for &node in path.iter().rev() {
            value = -value;
            self.nodes[node].visits += 1.0;
            self.nodes[node].value_sum += value;
        }
    }
}
