//! Reading a trace. What follows from its set-up and its actions is not taken from it.

use std::sync::Arc;

use serde_json::Value;
use tetrarch_core::trace_header::read_stored_fields;
use tetrarch_core::{BySide, Error, GameRecord, Notes, PlayedMove, Result, Seat, Seed};

use crate::json::{field, number, optional, read_maze, text};
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, MAX_MOVE_LIMIT, STANDARD_MOVE_LIMIT};
use crate::team::side_name;

/// A trace without a `version` is of this one.
const VERSION: i64 = 1;

fn parse(line: &str) -> Result<Value> {
    let object = serde_json::from_str::<Value>(line).map_err(|error| {
        let cause = error.to_string();
        Error::input(format!("not JSON: {}", cause.replace("at line 1 column", "at column")))
    })?;
    if object.is_object() { Ok(object) } else { Err(Error::input("expected a JSON object")) }
}

/// A line of a trace, which need not say whose move it is.
struct TraceLine {
    seat: Option<Seat>,
    name: String,
    notes: Option<Notes>,
}

fn read_move(line: &str) -> Result<TraceLine> {
    let mut object = parse(line)?;
    let seat = field(&object, "agent", |value| optional(value, |it| number(it, 0..=3)))?;
    let name = field(&object, "action", |value| text(value).map(str::to_owned))?;
    let notes = object["notes"].as_object_mut().map(std::mem::take);
    Ok(TraceLine { seat: seat.map(|seat| Seat(seat as u8)), name, notes })
}

/// The record before its moves, and the agent that starts.
fn read_header(
    header: &Value,
    rules: Option<CaptureRules>,
    first: Option<Seat>,
) -> Result<(GameRecord, u8)> {
    let whole = |key, range| field(header, key, |value| optional(value, |it| number(it, range)));
    whole("version", VERSION..=VERSION)?;
    let own_rules =
        field(header, "rules", |value| optional(value, |it| CaptureRules::named(text(it)?)))?;
    let starter = whole("starter", 0..=1)?.map(|it| it as u8).or(first.map(|seat| seat.0 % 2));
    let move_limit = whole("move_limit", 1..=MAX_MOVE_LIMIT.into())?;
    let rules = rules.or(own_rules).unwrap_or_default();
    let starter = starter.unwrap_or(0);
    let game = CaptureReferee::with_starter(
        field(header, "layout", read_maze)?,
        rules,
        starter,
        move_limit.map_or(STANDARD_MOVE_LIMIT, |limit| limit as u32),
        Seed::default(),
    );
    let mut record = GameRecord::new(Arc::new(game), &rules.to_string(), Vec::new());
    read_stored_fields(header, BySide::from_fn(side_name), &mut record)?;
    Ok((record, starter))
}

pub(super) fn read(text: &str, rules: Option<CaptureRules>) -> Result<GameRecord> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (header_line, header) = lines.next().unwrap_or((1, ""));
    let in_header = |error: Error| error.at(format!("line {header_line}"));
    let header = parse(header).map_err(in_header)?;
    // One more than any game has is enough to be refused.
    let moves = (1..=MAX_MOVE_LIMIT + 1).zip(lines).map(|(count, (number, line))| {
        read_move(line).map_err(|error| error.at(format!("line {number}, move {count}")))
    });
    let moves: Vec<_> = moves.collect::<Result<_>>()?;
    let first = moves.first().and_then(|line| line.seat);
    let (mut record, starter) = read_header(&header, rules, first).map_err(in_header)?;
    let turn_order = (0..4).map(Seat).cycle().skip(starter.into());
    for (TraceLine { seat, name, notes }, in_turn) in moves.into_iter().zip(turn_order) {
        record.moves.push(PlayedMove { seat: seat.unwrap_or(in_turn), name, time: None, notes });
    }
    Ok(record)
}
