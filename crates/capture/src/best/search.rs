//! A tree over the moves of all four agents, grown where the instinct and the values so far lead
//! (PUCT). Each root is one action in one guess at where the hidden opponents are.

use arrayvec::ArrayVec;

use super::Tuning;
use super::evaluator::{Evaluator, chances};
use super::roster::Sketch;
use crate::direction::Direction;
use crate::kernel::Kernel;

/// With the vector's room to grow, this keeps the tree under 100 MB.
const MAX_NODES: usize = 1 << 22;
const MAX_PLIES: usize = 200;

/// A move. Its values are for the team that made it.
#[derive(Debug, Clone, Copy)]
struct Node {
    action: Direction,
    child_count: u8,
    first_child: u32,
    chance: f32,
    visits: f32,
    total: f32,
}

impl Node {
    fn new(action: Direction, chance: f32) -> Self {
        Self { action, child_count: 0, first_child: 0, chance, visits: 0.0, total: 0.0 }
    }

    fn children(&self) -> std::ops::Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.child_count)
    }

    fn mean(&self) -> f32 {
        self.total / self.visits
    }
}

/// The state after one of the team's own actions, and its place in the tree.
pub(super) struct Root {
    sketch: Sketch,
    node: usize,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The states that have been scored.
    pub evaluations: u64,
    pub longest_line: u8,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        (self.evaluations, self.longest_line) = (0, 1);
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() + 10_000 > MAX_NODES
    }

    pub fn plant(&mut self, sketch: Sketch) -> Root {
        self.nodes.push(Node::new(Direction::Stop, 1.0));
        self.evaluations += 1;
        Root { sketch, node: self.nodes.len() - 1 }
    }

    /// The mean value of the lines from a root that has been grown, for the team that acted.
    pub fn value(&self, root: &Root) -> f32 {
        self.nodes[root.node].mean()
    }

    /// Follows the most promising line to its end, and makes it longer.
    pub fn grow(
        &mut self,
        kernel: impl Kernel,
        evaluator: &mut Evaluator,
        tuning: &Tuning,
        root: &Root,
    ) {
        let (mut sketch, mut node, mut new_plies) = (root.sketch, root.node, tuning.stride as u8);
        let mut line = ArrayVec::<usize, MAX_PLIES>::new();
        loop {
            line.push(node);
            let is_leaf = self.nodes[node].child_count == 0;
            if sketch.pieces.is_over || line.is_full() || is_leaf && new_plies == 0 {
                break;
            } else if is_leaf {
                self.expand(kernel, evaluator, tuning, &sketch, node);
                new_plies -= 1;
            }
            let is_ours = line.len().is_multiple_of(2);
            node = self.select(
                node,
                if is_ours { tuning.daring } else { tuning.their_daring },
                tuning,
            );
            sketch = evaluator.roster.after(&sketch, self.nodes[node].action);
        }
        self.evaluations += 1;
        self.longest_line = self.longest_line.max(line.len() as u8);
        let mut value = evaluator.value(kernel, &sketch);
        for &node in line.iter().rev() {
            value = -value;
            self.nodes[node].visits += 1.0;
            self.nodes[node].total += value;
        }
    }

    fn expand(
        &mut self,
        kernel: impl Kernel,
        evaluator: &mut Evaluator,
        tuning: &Tuning,
        sketch: &Sketch,
        node: usize,
    ) {
        let cell = sketch.pieces.pawns[sketch.pieces.mover()].cell;
        let legal: ArrayVec<_, 5> =
            evaluator.roster.terrain.maze.legal(cell).iter().copied().collect();
        let appeal = |&action| {
            let after = evaluator.roster.after(sketch, action);
            tuning.focus * evaluator.appeal(kernel, &after)
        };
        let chances = chances(&legal.iter().map(appeal).collect::<ArrayVec<_, 5>>());
        (self.nodes[node].first_child, self.nodes[node].child_count) =
            (self.nodes.len() as u32, legal.len() as u8);
        self.nodes
            .extend(legal.iter().zip(chances).map(|(&action, chance)| Node::new(action, chance)));
        self.evaluations += legal.len() as u64;
    }

    fn select(&self, parent: usize, daring: f32, tuning: &Tuning) -> usize {
        let parent = &self.nodes[parent];
        let reach = daring * (parent.visits + 1.0).sqrt();
        let untried = -parent.total / parent.visits.max(1.0) - tuning.caution;
        let promise = |index: usize| {
            let child = &self.nodes[index];
            let value = if child.visits > 0.0 { child.mean() } else { untried };
            value + reach * child.chance / (child.visits + 1.0)
        };
        let promises = parent.children().map(|index| (promise(index), index));
        promises.max_by(|left, right| left.0.total_cmp(&right.0)).expect("it has been expanded").1
    }
}
