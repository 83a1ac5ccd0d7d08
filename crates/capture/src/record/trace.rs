//! Reading a trace. Only the set-up, the actions and any notes are taken from it.

use serde_json::Value;
use tetrarch_core::{Error, Record, RecordedMove, Result, Seat, Seed, Spectacle};

use crate::json::{field, number, optional, read_maze, text};
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, MAX_MOVE_LIMIT, STANDARD_MOVE_LIMIT};

/// A trace without a `version` is of this one.
const VERSION: i64 = 1;

fn parse(line: &str) -> Result<Value> {
    let object = serde_json::from_str::<Value>(line).map_err(|error| {
        let cause = error.to_string();
        Error::input(format!("not JSON: {}", cause.replace("at line 1 column", "at column")))
    })?;
    if object.is_object() { Ok(object) } else { Err(Error::input("expected a JSON object")) }
}

fn read_move(line: &str) -> Result<RecordedMove> {
    let mut object = parse(line)?;
    let seat = field(&object, "agent", |value| optional(value, |it| number(it, 0..=3)))?;
    let name = field(&object, "action", |value| text(value).map(str::to_owned))?;
    let notes = object["notes"].as_object_mut().map(std::mem::take);
    Ok(RecordedMove { seat: seat.map(|seat| Seat(seat as u8)), name, notes })
}

fn read_header(
    header: &Value,
    rules: Option<CaptureRules>,
    first: Option<Seat>,
) -> Result<Box<dyn Spectacle>> {
    let whole = |key, range| field(header, key, |value| optional(value, |it| number(it, range)));
    whole("version", VERSION..=VERSION)?;
    let own_rules =
        field(header, "rules", |value| optional(value, |it| CaptureRules::named(text(it)?)))?;
    let starter = whole("starter", 0..=1)?.map(|it| it as u8).or(first.map(|seat| seat.0 % 2));
    let move_limit = whole("move_limit", 1..=MAX_MOVE_LIMIT.into())?;
    Ok(Box::new(CaptureReferee::with_starter(
        field(header, "layout", read_maze)?,
        rules.or(own_rules).unwrap_or_default(),
        starter.unwrap_or(0),
        move_limit.map_or(STANDARD_MOVE_LIMIT, |limit| limit as u32),
        Seed::default(),
    )))
}

pub(super) fn read(text: &str, rules: Option<CaptureRules>) -> Result<Record> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (header_line, header) = lines.next().unwrap_or((1, ""));
    let in_header = |error: Error| error.at(format!("line {header_line}"));
    let header = parse(header).map_err(in_header)?;
    // One more than any game has is enough to be refused.
    let moves = (1..=MAX_MOVE_LIMIT + 1).zip(lines).map(|(count, (number, line))| {
        read_move(line).map_err(|error| error.at(format!("line {number}, move {count}")))
    });
    let moves: Vec<_> = moves.collect::<Result<_>>()?;
    let game =
        read_header(&header, rules, moves.first().and_then(|it| it.seat)).map_err(in_header)?;
    Ok(Record { game, moves, players: None, may_end_illegally: false })
}
