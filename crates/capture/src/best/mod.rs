//! Our strongest team: a belief over each hidden opponent, and a search in several guesses at once.

pub(crate) mod evaluator;
pub(crate) mod features;
pub(crate) mod network;
pub(crate) mod roster;
mod search;
pub(crate) mod terrain;
#[cfg(test)]
mod tests;
pub(crate) mod trails;
mod tuning;

use std::sync::Arc;

use arrayvec::ArrayVec;
use evaluator::Evaluator;
use features::ONE;
use network::Networks;
use rand::RngExt;
use roster::Roster;
use search::{Root, Tree};
use serde_json::{Value, json};
use terrain::Terrain;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Action, Agent, Briefing, Certainty, Forfeit, Limit, Notes, Options, Parameters, Random, Result,
    Seed, Side, StopSignal, Turn, with_cpu,
};
use tetrarch_search::{Budget, Meter};
use trails::Trails;
use tuning::Tuning;

use crate::belief::{Belief, Guesses};
use crate::direction::Direction;
use crate::kernel::Kernel;
use crate::maze::Cell;
use crate::view::View;

/// The nodes of `bench`'s search, by which a database tells one search from another.
const BENCH_NODES: u64 = 928_921;

/// An action, and what the search has made of it.
struct Candidate {
    action: Direction,
    appeal: f32,
    value: f32,
    /// One for each guess.
    roots: Vec<Root>,
}

pub(crate) struct Decision {
    pub action: Direction,
    /// `None` without a search.
    value: Option<f32>,
    depth: u8,
    pub nodes: u64,
}

pub(crate) struct Best {
    networks: Arc<Networks>,
    tuning: Tuning,
    kernel: InstructionSet,
    evaluator: Option<Evaluator>,
    belief: Belief,
    tree: Tree,
    trails: Trails,
    random: Random,
}

impl Best {
    pub fn from_options(options: &mut Options, kernel: InstructionSet) -> Result<Self> {
        let networks = options.network(Networks::read)?.unwrap_or_else(Networks::built_in);
        let tuning = Tuning::from_options(options)?;
        let ((belief, tree, trails), random) = (Default::default(), Seed::default().random());
        Ok(Self { networks, tuning, kernel, evaluator: None, belief, tree, trails, random })
    }

    pub fn take_in(&mut self, view: &View) {
        self.evaluator.take_if(|it| !Arc::ptr_eq(&it.roster.terrain.maze, &view.maze));
        self.evaluator.get_or_insert_with(|| {
            self.trails = Default::default();
            let terrain = Arc::new(Terrain::new(Arc::clone(&view.maze)));
            Evaluator::new(Roster::new(terrain, view.rules), Arc::clone(&self.networks))
        });
        self.belief.update(view);
    }

    /// A depth counts rounds: 1 is instinct alone, and each further one grows every root once.
    pub fn decide(&mut self, view: &View, limit: Limit, stop: &StopSignal) -> Decision {
        let budget = Budget::new(limit, view.pieces.moves_left.div_ceil(2), stop);
        self.take_in(view);
        self.trails.extend(view);
        let guesses = self.belief.guesses(view, self.tuning.guesses as usize);
        let rounds = if let Limit::Depth(depth) = limit { u32::from(depth) - 1 } else { u32::MAX };
        let decision = with_cpu!(self.kernel, kernel => {
            let candidates = self.candidates(kernel, view, &guesses);
            self.search(kernel, candidates, &guesses, rounds, &budget)
        });
        self.belief.chosen = Some(decision.action);
        decision
    }

    /// What is added to an action's appeal, so that no stand-off repeats for ever.
    fn whim(&mut self, view: &View, action: Direction) -> f32 {
        let gumbel = -libm::logf(-libm::logf(self.random.random_range(1e-7..0.999_999)));
        self.tuning.noise * gumbel - self.tuning.restlessness * self.trails.staleness(view, action)
    }

    fn candidates(
        &mut self,
        kernel: impl Kernel,
        view: &View,
        guesses: &Guesses,
    ) -> Vec<Candidate> {
        let whims: ArrayVec<_, 5> =
            view.legal().iter().map(|&action| self.whim(view, action)).collect();
        let evaluator = self.evaluator.as_mut().expect("the view has been taken in");
        evaluator.weakness = [0; 2];
        evaluator.weakness[view.side().other().index()] =
            (self.tuning.contempt * f32::from(ONE)) as u8;
        let board = evaluator.roster.sketch(view, guesses[0].0);
        self.tree.clear();
        let candidate = |(&action, mut appeal): (&Direction, f32)| {
            let plant = |&(pieces, weight): &(_, f32)| {
                let sketch = evaluator.roster.after(&board.with(pieces), action);
                appeal += weight * evaluator.appeal(kernel, &sketch);
                self.tree.plant(sketch)
            };
            let roots = guesses.iter().map(plant).collect();
            Candidate { action, appeal, value: 0.0, roots }
        };
        view.legal().iter().zip(whims).map(candidate).collect()
    }

    /// Grows all the candidates alike, so that their values compare, and drops those that trail.
    fn search(
        &mut self,
        kernel: impl Kernel,
        mut candidates: Vec<Candidate>,
        guesses: &Guesses,
        rounds: u32,
        budget: &Budget,
    ) -> Decision {
        let (tree, tuning, mut meter) = (&mut self.tree, &self.tuning, Meter::new(budget));
        let evaluator = self.evaluator.as_mut().expect("the view has been taken in");
        let merit = |candidate: &Candidate| candidate.value + candidate.appeal * tuning.trust;
        let mut played = 0;
        'rounds: while played < rounds && candidates.len() > 1 && budget.allows_iteration() {
            for root in candidates.iter().flat_map(|candidate| &candidate.roots) {
                meter.count(tree.evaluations - meter.total());
                if meter.poll().is_err() || tree.is_full() {
                    break 'rounds;
                }
                tree.grow(kernel, evaluator, tuning, root);
            }
            played += 1;
            for Candidate { roots, value, .. } in &mut candidates {
                *value = roots
                    .iter()
                    .zip(guesses)
                    .map(|(root, (_, weight))| weight * tree.value(root))
                    .sum();
            }
            let highest = candidates.iter().map(merit).fold(f32::NEG_INFINITY, f32::max);
            let window = tuning.window / (played as f32).sqrt().sqrt();
            candidates.retain(|candidate| merit(candidate) >= highest - window);
        }
        let best = candidates.iter().max_by(|left, right| merit(left).total_cmp(&merit(right)));
        let Candidate { action, value, .. } = *best.expect("stopping is always legal");
        Decision {
            action,
            value: (played > 0).then_some(value),
            depth: tree.longest_line,
            nodes: tree.evaluations,
        }
    }

    fn notes(&self, view: &View, decision: &Decision) -> Notes {
        const LEAST_NOTED_CHANCE: f32 = 0.02;
        let rounded = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
        let entry = |&(cell, chance): &(Cell, f32)| {
            let [x, y] = view.maze.place(cell);
            json!([x, y, rounded(chance)])
        };
        let spread = |agent: usize| -> Value {
            let is_hidden = view.pieces.pawns[agent].cell == Cell::NOWHERE;
            let cells = if is_hidden { self.belief.spread(agent) } else { &[] };
            cells.iter().filter(|(_, chance)| *chance >= LEAST_NOTED_CHANCE).map(entry).collect()
        };
        let mut notes = Notes::new();
        notes.insert("score".into(), decision.value.map(rounded).into());
        if decision.value.is_some() {
            notes.extend(Certainty::Heuristic.notes());
        }
        notes.insert("depth".into(), decision.depth.into());
        notes.insert("nodes".into(), decision.nodes.into());
        notes.insert("beliefs".into(), (0..4).map(spread).collect());
        notes
    }
}

impl Agent for Best {
    fn edition(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.networks.checksum())
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        (self.evaluator, self.belief, self.random) = (None, Belief::default(), seed.random());
        Ok(())
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Forfeit> {
        if !briefing.is_final {
            self.take_in(View::of(briefing.observation));
        }
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let view = View::of(turn.observation);
        let decision = self.decide(view, *turn.limit, turn.stop);
        turn.on_notes.inspect(|hear| hear(self.notes(view, &decision)));
        Ok(view.action(decision.action).expect("only legal actions are searched"))
    }
}
