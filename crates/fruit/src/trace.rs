//! Traces: a whole game on each line of JSON.

use serde_json::{Value, json};
use tetrarch_core::{Error, Record, RecordedMove, Result, Seat, files};

use crate::board::{Board, MAX_SIDE, Square};
use crate::position::{Holdings, Position};
use crate::referee::{Contest, Opening, Rules};
use crate::step::Step;
use crate::{generator, notation};

const VERSION: u64 = 1;

pub(crate) fn header(opening: &Opening) -> Value {
    let (Opening { number, position, rules, stall_limit }, board) =
        (opening, &opening.position.board);
    let is_plain = position.is_symmetric()
        && position.halves == Holdings::default()
        && (position.idle, position.last) == (0, [Step::Pass; 2])
        && board.fruit_at(position.squares[0], position.left).is_none();
    let mut header = json!({
        "board_number": number,
        "width": board.width,
        "height": board.height,
        "totals": board.totals,
        "board": position.columns(),
        "start": position.squares[0].pair(),
        "position": (!is_plain).then(|| position.to_string()),
        "rules": (*rules != Rules::default()).then(|| rules.name()),
        "stall_limit": stall_limit,
    });
    header.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, it| !it.is_null()));
    header
}

fn bytes(list: &Value) -> Option<Vec<u8>> {
    list.as_array()?.iter().map(|number| number.as_u64()?.try_into().ok()).collect()
}

fn read_board(game: &Value) -> Result<Position> {
    let columns = game["board"].as_array().filter(|columns| columns.len() <= MAX_SIDE);
    let columns: Vec<_> =
        columns.and_then(|it| it.iter().map(bytes).collect()).ok_or_else(|| {
            Error::input(format!("board: expected up to {MAX_SIDE} columns of 0s and types"))
        })?;
    if let Some(x) = columns.iter().position(|column| column.len() != columns[0].len()) {
        return Err(Error::input(format!("board: column {x} is not as long as column 0")));
    }
    let board = Board::new(&columns, &[]).map_err(|error| error.at("board"))?;
    match bytes(&game["start"]).as_deref() {
        Some(&[x, y]) if !board.contains(Square { x, y }) => {
            Err(Error::input(format!("start: {x},{y} is off the board")))
        }
        Some(&[x, y]) if board.fruit_at(Square { x, y }, board.all).is_some() => {
            Err(Error::input(format!("start: {x},{y} holds a fruit")))
        }
        Some(&[x, y]) => Ok(Position::start(board, Square { x, y })),
        _ => Err(Error::input("start: expected [x, y]")),
    }
}

/// Reads a game's set-up: its position, or its board and start, or else its board's number.
pub(crate) fn read_opening(game: &Value, rules: Option<Rules>) -> Result<Opening> {
    let whole = |key: &str| match &game[key] {
        Value::Null => Ok(None),
        value => value.as_u64().map(Some).ok_or(Error::input("expected a whole number").at(key)),
    };
    if let Some(version) = whole("version")?.filter(|&version| version != VERSION) {
        let known = format!("but this build reads version {VERSION}");
        return Err(Error::input(format!("a trace of version {version}, {known}")));
    }
    let number = whole("board_number")?;
    let position = match (game["position"].as_str(), number) {
        (Some(text), _) => notation::parse(text).map_err(|error| error.at("position"))?,
        _ if !game["board"].is_null() => read_board(game)?,
        (_, Some(number)) => generator::numbered(number),
        _ => return Err(Error::input("has neither a board_number nor a board")),
    };
    let own_rules = || game["rules"].as_str().map_or(Ok(Rules::default()), Rules::named);
    let opening = Opening {
        number,
        position,
        rules: rules.map_or_else(own_rules, Ok)?,
        stall_limit: whole("stall_limit")?.map(|limit| limit.try_into().unwrap_or(u32::MAX)),
    };
    let found = header(&opening);
    let differs = |key: &&str| !game[key].is_null() && game[key] != found[key];
    match ["width", "height", "totals", "start"].into_iter().find(differs) {
        Some(key) => Err(Error::input(format!("the board makes it {}", found[key])).at(key)),
        None => Ok(opening),
    }
}

fn read_game(game: &Value, rules: Option<Rules>) -> Result<Record> {
    let opening = read_opening(game, rules)?;
    let turns = game["turns"].as_array().ok_or_else(|| Error::input("has no list of turns"))?;
    let mut moves = Vec::new();
    for (number, turn) in (1..).zip(turns) {
        let letters = turn.as_str().or(turn["m"].as_str()).unwrap_or_default();
        let steps = notation::parse_turn(letters).map_err(|it| it.at(format!("move {number}")))?;
        moves.extend((0..2).map(|seat| RecordedMove {
            seat: Some(Seat(seat as u8)),
            name: steps[seat].letter().to_owned(),
            notes: turn["notes"][seat].as_object().cloned(),
        }));
    }
    let game = Box::new(Contest::new(opening));
    Ok(Record { game, moves, players: None, may_end_illegally: false })
}

/// A line that is damaged loses no other.
pub(crate) fn read(bytes: &[u8], rules: Option<Rules>) -> Box<dyn Iterator<Item = Result<Record>>> {
    let text = files::decode_text(bytes);
    let parse = |text: &str| serde_json::from_str::<Value>(text);
    // An editor may have spread a game, or a list of them, over many lines.
    if let Ok(game) = parse(&text) {
        let games = if let Value::Array(games) = game { games } else { vec![game] };
        return Box::new(games.into_iter().map(move |game| read_game(&game, rules)));
    } else if !files::content_lines(&text).any(|(_, line)| line.starts_with('{')) {
        return Box::new(std::iter::once(Err(Error::input("is neither a trace nor a database"))));
    }
    let lines: Vec<_> =
        files::content_lines(&text).map(|(at, line)| (at, line.to_owned())).collect();
    Box::new(lines.into_iter().map(move |(number, line)| {
        let game = parse(&line).map_err(|error| Error::input(format!("not JSON: {error}")));
        game.and_then(|game| read_game(&game, rules)).map_err(|it| it.at(format!("line {number}")))
    }))
}
