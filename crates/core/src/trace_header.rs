//! What the traces of all games on maps have in common.

use std::time::Duration;

use serde_json::Value;

use crate::{BySide, Error, Fault, GameRecord, GameResult, Reason, Result, Side};

/// Takes in what a stored game's trace says besides its moves: its players, their logs, and a
/// forfeit. Any other result follows from the moves.
pub fn read_stored_fields(
    header: &Value,
    sides: BySide<&str>,
    record: &mut GameRecord,
) -> Result<()> {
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
