//! A game's set-up, and the fields of a trace that give it.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Error, Result};

use crate::action::FruitAction;
use crate::board::{Coord, FruitBoard, MAX_SIDE};
use crate::position::{FruitPosition, Holdings};
use crate::rules::FruitRules;
use crate::{generator, json, notation};

const TRACE_VERSION: u64 = 1;

/// Where a game starts, and on what terms.
#[derive(Clone)]
pub(crate) struct GameStart {
    pub number: Option<u64>,
    pub position: FruitPosition,
    pub rules: FruitRules,
    /// The kit has none.
    pub stall_limit: Option<u32>,
}

#[derive(Serialize)]
pub(crate) struct FruitTraceHeader<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    board_number: Option<u64>,
    width: u8,
    height: u8,
    totals: &'a [u8],
    board: Vec<Vec<u8>>,
    start: [u8; 2],
    /// Only where `board` and `start` do not tell all.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stall_limit: Option<u32>,
}

impl GameStart {
    pub fn header(&self) -> FruitTraceHeader<'_> {
        let position = &self.position;
        let board = &position.board;
        let is_plain = position.is_symmetric()
            && position.halves == Holdings::default()
            && position.idle == 0
            && position.last == [FruitAction::Pass; 2]
            && board.fruit_at(position.squares[0], position.left).is_none();
        FruitTraceHeader {
            board_number: self.number,
            width: board.width,
            height: board.height,
            totals: &board.totals,
            board: position.columns(),
            start: position.squares[0].pair(),
            position: (!is_plain).then(|| position.to_string()),
            rules: (self.rules != FruitRules::default()).then(|| self.rules.name()),
            stall_limit: self.stall_limit,
        }
    }
}

fn bytes(list: &Value) -> Option<Vec<u8>> {
    list.as_array()?.iter().map(|number| number.as_u64()?.try_into().ok()).collect()
}

fn read_board(game: &Value) -> Result<FruitPosition> {
    let columns = game["board"].as_array().filter(|columns| columns.len() <= MAX_SIDE);
    let columns: Vec<_> =
        columns.and_then(|it| it.iter().map(bytes).collect()).ok_or_else(|| {
            Error::input(format!("board: expected up to {MAX_SIDE} columns of 0s and types"))
        })?;
    if let Some(x) = columns.iter().position(|column| column.len() != columns[0].len()) {
        return Err(Error::input(format!("board: column {x} is not as long as column 0")));
    }
    let board = FruitBoard::new(&columns, &[]).map_err(|error| error.at("board"))?;
    match bytes(&game["start"]).as_deref() {
        Some(&[x, y]) if !board.contains(Coord { x, y }) => {
            Err(Error::input(format!("start: {x},{y} is off the board")))
        }
        Some(&[x, y]) if board.fruit_at(Coord { x, y }, board.all).is_some() => {
            Err(Error::input(format!("start: {x},{y} holds a fruit")))
        }
        Some(&[x, y]) => Ok(FruitPosition::start(board, Coord { x, y })),
        _ => Err(Error::input("start: expected [x, y]")),
    }
}

/// Reads a game's set-up: its position, or its board and start, or else its board's number.
pub(crate) fn from_trace(game: &Value, rules: Option<FruitRules>) -> Result<GameStart> {
    let whole = |key: &str| match &game[key] {
        Value::Null => Ok(None),
        value => value.as_u64().map(Some).ok_or(Error::input("expected a whole number").at(key)),
    };
    if let Some(version) = whole("version")?.filter(|&version| version != TRACE_VERSION) {
        let known = format!("but this build reads version {TRACE_VERSION}");
        return Err(Error::input(format!("a trace of version {version}, {known}")));
    }
    let number = whole("board_number")?;
    let position = match (game["position"].as_str(), number) {
        (Some(text), _) => notation::parse(text).map_err(|error| error.at("position"))?,
        _ if !game["board"].is_null() => read_board(game)?,
        (_, Some(number)) => generator::numbered(number),
        _ => return Err(Error::input("has neither a board_number nor a board")),
    };
    let own_rules = || game["rules"].as_str().map_or(Ok(FruitRules::default()), FruitRules::named);
    let start = GameStart {
        number,
        position,
        rules: rules.map_or_else(own_rules, Ok)?,
        stall_limit: whole("stall_limit")?.map(|limit| limit.try_into().unwrap_or(u32::MAX)),
    };
    let header = start.header();
    check_redundant_field(game, "width", &header.width)?;
    check_redundant_field(game, "height", &header.height)?;
    check_redundant_field(game, "totals", &header.totals)?;
    check_redundant_field(game, "start", &header.start)?;
    Ok(start)
}

/// A field that follows from the board may be left out, but must not contradict it.
fn check_redundant_field(game: &Value, key: &str, expected: &impl Serialize) -> Result<()> {
    let expected = json::to_value(expected);
    if game[key].is_null() || game[key] == expected {
        return Ok(());
    }
    Err(Error::input(format!("the board makes it {expected}")).at(key))
}
