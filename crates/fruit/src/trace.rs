//! Reading traces: a whole game on each line of JSON.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tetrarch_core::{
    BySide, Error, Fault, GameRecord, GameResult, PlayedMove, Reason, Result, Seat, Side, text,
};

use crate::referee::FruitReferee;
use crate::rules::FruitRules;
use crate::{notation, start};

/// Takes in what a stored game's trace says besides its moves: its players, their logs, and a
/// forfeit. Any other result follows from the moves.
fn read_stored_fields(header: &Value, sides: BySide<&str>, record: &mut GameRecord) -> Result<()> {
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let keys = BySide::from_fn(|side| sides[side].to_lowercase());
    for side in Side::BOTH {
        let player = &header["players"][&keys[side]];
        record.details.players[side] = words(&player["name"]);
        record.limits[side] = words(&player["limit"]);
        record.logs[side].errors = words(&player["stderr"]);
        record.logs[side].stdout = words(&player["stdout"]);
    }
    if let Some(reason) = Reason::ALL.into_iter().find(|it| header["reason"] == it.name()) {
        let winner = Side::BOTH.into_iter().find(|&side| header["result"] == keys[side]);
        if winner.is_none() && header["result"] != "neither" {
            let [first, second] = &keys.0;
            let cause = format!("after a forfeit, expected {first}, {second} or neither");
            return Err(Error::input(cause).at("result"));
        }
        let fault = Fault {
            forfeit: reason.because(words(&header["detail"])),
            position: String::new(),
            errors: winner.map(|side| record.logs[side.other()].errors.clone()).unwrap_or_default(),
        };
        record.result =
            GameResult { winner, forfeit: Some(Box::new(fault)), ..GameResult::default() };
    }
    record.result.cpu = BySide::from_fn(|side| {
        let seconds = header["players"][&keys[side]]["cpu_seconds"].as_f64();
        seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).unwrap_or_default()
    });
    Ok(())
}

fn read_game(game: &Value, rules: Option<FruitRules>) -> Result<GameRecord> {
    let start = start::from_trace(game, rules)?;
    let turns = game["turns"].as_array().ok_or_else(|| Error::input("has no list of turns"))?;
    let mut moves = Vec::new();
    for (number, turn) in (1..).zip(turns) {
        let letters = turn.as_str().or(turn["m"].as_str()).unwrap_or_default();
        let steps = notation::parse_turn(letters).map_err(|it| it.at(format!("move {number}")))?;
        moves.extend((0..2).map(|seat| PlayedMove {
            seat: Seat(seat as u8),
            time: None,
            name: steps[seat].letter().to_owned(),
            notes: turn["notes"][seat].as_object().cloned(),
        }));
    }
    let rules = start.rules.name();
    let mut record = GameRecord::new(Arc::new(FruitReferee::new(start)), rules, moves);
    read_stored_fields(game, BySide(notation::SIDE_NAMES), &mut record)?;
    Ok(record)
}

/// A line that is damaged loses no other.
pub(crate) fn read(
    bytes: &[u8],
    rules: Option<FruitRules>,
) -> Box<dyn Iterator<Item = Result<GameRecord>>> {
    let text = text::decode(bytes);
    let parse = |text: &str| serde_json::from_str::<Value>(text);
    // An editor may have spread a game, or a list of them, over many lines.
    if let Ok(game) = parse(&text) {
        let games = if let Value::Array(games) = game { games } else { vec![game] };
        return Box::new(games.into_iter().map(move |game| read_game(&game, rules)));
    } else if !text::content_lines(&text).any(|(_, line)| line.starts_with('{')) {
        return Box::new(std::iter::once(Err(Error::input("is neither a trace nor a database"))));
    }
    let lines: Vec<_> =
        text::content_lines(&text).map(|(at, line)| (at, line.to_owned())).collect();
    Box::new(lines.into_iter().map(move |(number, line)| {
        let game = parse(&line).map_err(|error| Error::input(format!("not JSON: {error}")));
        game.and_then(|game| read_game(&game, rules)).map_err(|it| it.at(format!("line {number}")))
    }))
}
