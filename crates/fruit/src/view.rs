//! What a player is shown: everything, with itself as A.

use std::any::Any;

use serde_json::{Value, json};
use tetrarch_core::{Action, Error, Observation, Result, quoted};

use crate::notation;
use crate::position::Position;
use crate::referee::Rules;
use crate::step::Step;

#[derive(Clone)]
pub(crate) struct View {
    pub position: Position,
    pub rules: Rules,
}

/// One player's holdings by type. A whole count is a JSON integer.
pub(crate) fn holdings_json(position: &Position, side: usize) -> Value {
    let count = |counts: [i32; 3]| match counts[side] {
        halves if halves % 2 == 0 => json!(halves / 2),
        halves => json!(f64::from(halves) / 2.0),
    };
    position.counts().map(count).collect()
}

impl View {
    pub fn of(observation: &dyn Observation) -> &Self {
        (observation as &dyn Any).downcast_ref().expect("a player is shown only its own game")
    }

    pub fn action(step: Step) -> Action {
        Action(step as u16)
    }

    pub fn step(action: Action) -> Step {
        Step::ALL[usize::from(action.0)]
    }

    pub fn from_json(json: &Value, rules: Rules) -> Result<Self> {
        let text = json["position"].as_str().ok_or_else(|| Error::input("it has no position"))?;
        Ok(Self { position: notation::parse(text).map_err(|error| error.at("position"))?, rules })
    }
}

impl Observation for View {
    fn action_count(&self) -> usize {
        if self.position.verdict().is_some() { 0 } else { Step::LEGAL.len() }
    }

    fn action_name(&self, action: Action) -> String {
        Self::step(action).letter().to_owned()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        match Step::parse(text.trim()).unwrap_or(Step::Invalid) {
            Step::Invalid if self.rules == Rules::Server || text.eq_ignore_ascii_case("resign") => {
                let text = quoted(text);
                Err(Error::input(format!("{text} is no action; those are E, N, W, S, T and P")))
            }
            step => Ok(Self::action(step)),
        }
    }

    fn to_json(&self) -> Value {
        let (position, board) = (&self.position, &self.position.board);
        json!({
            "position": position.to_string(),
            "width": board.width,
            "height": board.height,
            "board": position.columns(),
            "totals": board.totals,
            "me": position.squares[0].pair(),
            "opponent": position.squares[1].pair(),
            "my_counts": holdings_json(position, 0),
            "opponent_counts": holdings_json(position, 1),
            "idle": position.idle,
            "stall_limit": board.stall_limit(),
        })
    }
}
