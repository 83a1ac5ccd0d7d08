//! What positions are worth: exactly where the solver reaches, and otherwise to `best`.

use tetrarch_core::{
    BySide, DiagnosisLimits, Equilibrium, Limit, Options, Outcome, Resources, Side, Solution,
};

use crate::action::{FruitAction, Strategy};
use crate::best::RacePlayer;
use crate::position::FruitPosition;
use crate::solver;

/// The budget of one search by `best`.
const SEARCH_NODES: u64 = 10_000;
/// The solver gets this many times as much, since its nodes are cheaper and its answers certain.
const SOLVER_FACTOR: u64 = 30;

pub(super) struct Value {
    /// What A can expect, from 0 to 1.
    points: f64,
    pub is_exact: bool,
    /// Optimal ones, if it was solved. The end of the game has none.
    pub strategies: Option<BySide<Strategy>>,
}

impl Value {
    pub fn points(&self, side: Side) -> f64 {
        if side == Side::First { self.points } else { 1.0 - self.points }
    }

    fn solved(Equilibrium { value, strategies, .. }: Equilibrium) -> Self {
        let strategy = |support: Vec<(String, f64)>| {
            let chance = |step: FruitAction| support.iter().find(|it| it.0 == step.letter());
            std::array::from_fn(|index| chance(FruitAction::LEGAL[index]).map_or(0.0, |it| it.1))
        };
        Self { points: value, is_exact: true, strategies: Some(BySide(strategies.map(strategy))) }
    }
}

pub(super) struct Judge<'a> {
    player: RacePlayer,
    resources: Resources,
    limits: DiagnosisLimits<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(limits: DiagnosisLimits<'a>) -> Self {
        let resources = Resources { kernel: limits.kernel, ..Resources::default() };
        let player = RacePlayer::from_options(&mut Options::default(), &resources);
        Self { player: player.expect("it has no options to refuse"), resources, limits }
    }

    fn nodes(&self) -> u64 {
        self.limits.nodes.unwrap_or(SEARCH_NODES)
    }

    pub fn solve(&self, position: &FruitPosition) -> Solution {
        let limit = Limit::Nodes(self.nodes().saturating_mul(SOLVER_FACTOR));
        solver::report(position, limit, &self.resources, self.limits.stop)
    }

    /// A's points and strategy as `best` sees them.
    pub fn estimate(&mut self, position: &FruitPosition) -> (f64, Strategy) {
        if let Some(margin) = position.verdict() {
            return (f64::from(1 + margin.signum()) / 2.0, FruitAction::Pass.pure_strategy());
        }
        let decision = self.player.decide(position, Limit::Nodes(self.nodes()), self.limits.stop);
        ((1.0 + decision.value) / 2.0, decision.strategy)
    }

    /// The value of each position of a game. The solver goes back from the end until it fails.
    pub fn course(&mut self, positions: &[FruitPosition], outcome: Option<Outcome>) -> Vec<Value> {
        let mut values = Vec::from_iter(outcome.map(|outcome| Value {
            points: outcome.winner.map_or(0.5, |winner| f64::from(winner == Side::First)),
            is_exact: true,
            strategies: None,
        }));
        let mut is_solving = true;
        for position in positions.iter().rev().skip(values.len()) {
            let solved = is_solving.then(|| self.solve(position).equilibrium.ok()).flatten();
            is_solving = solved.is_some();
            values.push(solved.map_or_else(
                || Value { points: self.estimate(position).0, is_exact: false, strategies: None },
                Value::solved,
            ));
        }
        values.reverse();
        values
    }
}
