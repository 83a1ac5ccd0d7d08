//! The textbook player: the known bot that uses paranoid minimax, with its quirks.

mod evaluator;
mod minimax;
#[cfg(test)]
mod tests;

use evaluator::ParanoidWeights;
use minimax::{ParanoidSearch, fruit_at_root};
use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{
    Action, Agent, Certainty, Evaluation, Forfeit, Limit, Notes, Observation, Options, Parameters,
    Result, Seed, Side, StopSignal, Turn, number_json,
};
use tetrarch_search::{NodeCounter, SearchBudget};

use crate::action::FruitAction;
use crate::json;
use crate::position::FruitPosition;
use crate::view::PlayerView;

const FIRST_DEPTH: u8 = 5;

pub(crate) struct Paranoid(ParanoidSearch);

#[derive(Debug, PartialEq)]
pub(crate) struct ParanoidDecision {
    pub step: FruitAction,
    /// `None` if no search was kept.
    pub value: Option<f64>,
    pub depth: u8,
    /// The times that a position was scored.
    pub nodes: u64,
}

#[derive(Serialize)]
struct ParanoidNotes {
    /// A number, or the text of an infinity.
    score: Option<Value>,
    #[serde(flatten)]
    certainty: Option<Notes>,
    depth: u8,
    nodes: u64,
}

impl Paranoid {
    pub fn from_options(options: &mut Options) -> Result<Self> {
        Ok(Self(ParanoidSearch::new(&ParanoidWeights::from_options(options)?)))
    }

    fn evaluation(&mut self, position: &FruitPosition) -> Evaluation {
        let FruitPosition { board, halves, squares, .. } = position;
        self.0.evaluator_for(board).terms(board, fruit_at_root(position), halves, *squares)
    }

    /// A depth is that one search, whatever its value. Any other limit is the original's clock.
    pub fn decide(
        &mut self,
        position: &FruitPosition,
        limit: Limit,
        stop: &StopSignal,
    ) -> ParanoidDecision {
        let budget = SearchBudget::new(limit, 2 * position.left.count_ones() + 5, stop);
        let mut counter = NodeCounter::new(&budget);
        let fixed = if let Limit::Depth(depth) = limit { Some(depth) } else { None };
        let mut decision =
            ParanoidDecision { step: FruitAction::Pass, value: None, depth: 0, nodes: 0 };
        for depth in fixed.unwrap_or(FIRST_DEPTH)..=fixed.unwrap_or(Limit::MAX_DEPTH) {
            let Ok((step, value)) = self.0.search(position, depth, &mut counter) else { break };
            if value != f64::NEG_INFINITY || fixed.is_some() {
                decision = ParanoidDecision { step, value: Some(value), depth, nodes: 0 };
            }
            if value.is_infinite() || !budget.allows_iteration() {
                break;
            }
        }
        ParanoidDecision { nodes: counter.total(), ..decision }
    }
}

impl Agent for Paranoid {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn evaluate(&mut self, observation: &dyn Observation) -> Option<Evaluation> {
        Some(self.evaluation(&PlayerView::of(observation).position))
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let ParanoidDecision { step, value, depth, nodes } =
            self.decide(&PlayerView::of(turn.observation).position, *turn.limit, turn.stop);
        if let Some(on_notes) = turn.on_notes {
            on_notes(json::to_object(&ParanoidNotes {
                score: value.map(number_json),
                certainty: value.map(|_| Certainty::Heuristic.notes()),
                depth,
                nodes,
            }));
        }
        Ok(PlayerView::action(step))
    }
}
