//! What a player is shown: everything, with itself as A.

use std::any::Any;

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Action, Error, Observation, Result, quoted};

use crate::action::FruitAction;
use crate::json::{self, FruitCount};
use crate::notation;
use crate::position::FruitPosition;
use crate::rules::FruitRules;

#[derive(Clone)]
pub(crate) struct PlayerView {
    pub position: FruitPosition,
    pub rules: FruitRules,
}

#[derive(Serialize)]
struct PlayerViewJson<'a> {
    position: String,
    width: u8,
    height: u8,
    board: Vec<Vec<u8>>,
    totals: &'a [u8],
    me: [u8; 2],
    opponent: [u8; 2],
    my_counts: Vec<FruitCount>,
    opponent_counts: Vec<FruitCount>,
    idle: u32,
    stall_limit: u32,
}

impl PlayerView {
    pub fn of(observation: &dyn Observation) -> &Self {
        (observation as &dyn Any).downcast_ref().expect("a player is shown only its own game")
    }

    pub fn action(step: FruitAction) -> Action {
        Action(step as u16)
    }

    pub fn step(action: Action) -> FruitAction {
        FruitAction::ALL[usize::from(action.0)]
    }

    pub fn from_json(json: &Value, rules: FruitRules) -> Result<Self> {
        let text = json["position"].as_str().ok_or_else(|| Error::input("it has no position"))?;
        Ok(Self { position: notation::parse(text).map_err(|error| error.at("position"))?, rules })
    }
}

impl Observation for PlayerView {
    fn whole_position(&self) -> Option<String> {
        Some(self.position.to_string())
    }

    fn action_count(&self) -> usize {
        if self.position.verdict().is_some() { 0 } else { FruitAction::LEGAL.len() }
    }

    fn action_name(&self, action: Action) -> String {
        Self::step(action).letter().to_owned()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        match FruitAction::parse(text.trim()).unwrap_or(FruitAction::Invalid) {
            FruitAction::Invalid
                if self.rules == FruitRules::Server || text.eq_ignore_ascii_case("resign") =>
            {
                let text = quoted(text);
                Err(Error::input(format!("{text} is no action; those are E, N, W, S, T and P")))
            }
            step => Ok(Self::action(step)),
        }
    }

    fn to_json(&self) -> Value {
        let position = &self.position;
        let board = &self.position.board;
        json::to_value(&PlayerViewJson {
            position: position.to_string(),
            width: board.width,
            height: board.height,
            board: position.columns(),
            totals: &board.totals,
            me: position.squares[0].pair(),
            opponent: position.squares[1].pair(),
            my_counts: json::holdings(position, 0),
            opponent_counts: json::holdings(position, 1),
            idle: position.idle,
            stall_limit: board.stall_limit(),
        })
    }
}
