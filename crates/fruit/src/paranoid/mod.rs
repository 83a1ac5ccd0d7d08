//! The textbook player: the known minimax bot, band-aids and all.

mod minimax;
mod scorer;
#[cfg(test)]
mod tests;

use minimax::{Minimax, fruit_at_root};
use scorer::Weights;
use serde_json::json;
use tetrarch_core::{
    Action, Agent, Certainty, Evaluation, Forfeit, Limit, Notes, Observation, Options, Parameters,
    Result, Seed, Side, StopSignal, Turn, number_json,
};
use tetrarch_search::{Budget, Meter};

use crate::position::Position;
use crate::step::Step;
use crate::view::View;

const FIRST_DEPTH: u8 = 5;

pub(crate) struct Paranoid(Minimax);

#[derive(Debug, PartialEq)]
pub(crate) struct Decision {
    pub step: Step,
    /// `None` if no search was kept.
    pub value: Option<f64>,
    pub depth: u8,
    /// The times that a position was scored.
    pub nodes: u64,
}

impl Paranoid {
    pub fn from_options(options: &mut Options) -> Result<Self> {
        Ok(Self(Minimax::new(&Weights::from_options(options)?)))
    }

    fn evaluation(&mut self, position: &Position) -> Evaluation {
        let Position { board, halves, squares, .. } = position;
        self.0.scorer_for(board).terms(board, fruit_at_root(position), halves, *squares)
    }

    /// A depth is that one search, whatever its value. Any other limit is the original's clock.
    pub fn decide(&mut self, position: &Position, limit: Limit, stop: &StopSignal) -> Decision {
        let budget = Budget::new(limit, 2 * position.left.count_ones() + 5, stop);
        let mut meter = Meter::new(&budget);
        let fixed = if let Limit::Depth(depth) = limit { Some(depth) } else { None };
        let mut decision = Decision { step: Step::Pass, value: None, depth: 0, nodes: 0 };
        for depth in fixed.unwrap_or(FIRST_DEPTH)..=fixed.unwrap_or(Limit::MAX_DEPTH) {
            let Ok((step, value)) = self.0.search(position, depth, &mut meter) else { break };
            if value != f64::NEG_INFINITY || fixed.is_some() {
                decision = Decision { step, value: Some(value), depth, nodes: 0 };
            }
            if value.is_infinite() || !budget.allows_iteration() {
                break;
            }
        }
        Decision { nodes: meter.total(), ..decision }
    }
}

impl Agent for Paranoid {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn evaluate(&mut self, observation: &dyn Observation) -> Option<Evaluation> {
        Some(self.evaluation(&View::of(observation).position))
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let Decision { step, value, depth, nodes } =
            self.decide(&View::of(turn.observation).position, *turn.limit, turn.stop);
        turn.on_notes.inspect(|hear| {
            let mut notes = Notes::new();
            notes.insert("score".into(), json!(value.map(number_json)));
            if value.is_some() {
                notes.extend(Certainty::Heuristic.notes());
            }
            notes.insert("depth".into(), depth.into());
            notes.insert("nodes".into(), nodes.into());
            hear(notes);
        });
        Ok(View::action(step))
    }
}
