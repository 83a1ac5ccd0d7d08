//! What a site may show, and what a team's feedback may show of other teams.
//!
//! Any text that a bot or a spec has had a hand in may hold source code, a secret or a path. No
//! filter could tell, so such text is replaced by words of our own.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::Value;
use tetrarch_core::{GameRecord, Reason, Side};
use tetrarch_tournament::{NOTHING_HANDED_IN, TournamentConfig};

use crate::tournament::results::Results;

const BROKEN: &str = "failed its check";
/// The notes that are drawn or plotted. They hold numbers, or lists of them.
const NUMERIC_NOTES: [&str; 11] = [
    "score",
    "exact",
    "confidence",
    "depth",
    "nodes",
    "mate",
    "beliefs",
    "drawing",
    "path",
    "route",
    "target",
];
const CERTAINTIES: [&str; 4] = ["heuristic", "selective", "proved", "exact"];

/// What a player did, as words that can follow its name.
fn deed(reason: Reason) -> &'static str {
    match reason {
        Reason::Resigned => "resigned",
        Reason::Start => "could not start",
        Reason::Crash => "crashed",
        Reason::Time => "ran out of time",
        Reason::Illegal => "gave no legal move",
        Reason::Memory => "ran out of memory",
        _ => "failed",
    }
}

/// Gives each entry its [public name](TournamentConfig::public_names).
pub(super) fn hide_specs(results: &mut Results, config: &TournamentConfig) {
    results.game_index.players = config.public_names(&results.game_index.players);
    for line in &mut results.lines {
        line.name.clone_from(&results.game_index.players[line.player]);
    }
}

pub(super) fn redact_results(results: &mut Results) {
    let of_lines = results.lines.iter_mut().map(|line| &mut line.entrant);
    for entrant in of_lines.chain(&mut results.game_index.entrants) {
        entrant.errors.clear();
        if let Some(fault) = entrant.fault.as_mut().filter(|it| *it != NOTHING_HANDED_IN) {
            *fault = BROKEN.to_owned();
        }
    }
    for faults in &mut results.faults {
        let reason = Reason::ALL.into_iter().find(|reason| reason.name() == faults.kind);
        if faults.example != NOTHING_HANDED_IN {
            faults.example = reason.map_or(BROKEN, deed).to_owned();
        }
    }
}

/// Leaves nothing of the other side's but its moves.
pub(super) fn redact_opponent(game: &mut GameRecord, own: Side) {
    game.logs[own.other()] = Default::default();
    game.result.timings[own.other()] = None;
    game.result.cpu[own.other()] = Duration::ZERO;
    for step in game.moves.iter_mut().filter(|step| step.seat.side() != own) {
        (step.notes, step.time) = (None, None);
    }
    let winner = game.result.winner;
    if let Some(fault) = game.result.forfeit.as_mut().filter(|_| winner != Some(own.other())) {
        fault.errors.clear();
        // Where both sides failed, the detail tells of both.
        fault.forfeit.detail = match winner {
            Some(_) => deed(fault.forfeit.reason).to_owned(),
            None => "failed; the other failed too".to_owned(),
        };
    }
}

pub(super) fn redact_game(game: &mut GameRecord, shows_notes: bool) {
    game.logs = Default::default();
    let is_void = game.result.is_void();
    if let Some(fault) = &mut game.result.forfeit {
        fault.errors.clear();
        fault.forfeit.detail = deed(fault.forfeit.reason).to_owned();
        if is_void {
            fault.forfeit.detail += "; the other failed too";
        }
    }
    let played: HashSet<_> = game.moves.iter().map(|step| step.name.clone()).collect();
    for step in &mut game.moves {
        if let Some(notes) = &mut step.notes {
            notes.retain(|key, value| shows_notes && is_public_note(key, value, &played));
        }
        step.notes.take_if(|notes| notes.is_empty());
    }
}

fn is_numeric(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_numeric),
        _ => !value.is_string() && !value.is_object(),
    }
}

/// Whether it is a move of this game, a square such as `f5`, or two such as `b1-b3`.
fn is_move(text: &str, played: &HashSet<String>) -> bool {
    match text.as_bytes() {
        [b'a'..=b'z', b'1'..=b'9'] => true,
        [b'a'..=b'z', b'1'..=b'9', b'-' | b'x', b'a'..=b'z', b'1'..=b'9'] => true,
        _ => text == "pass" || played.contains(text),
    }
}

fn is_public_note(key: &str, value: &Value, played: &HashSet<String>) -> bool {
    match (key, value) {
        ("line", Value::Array(line)) => {
            line.iter().all(|step| step.as_str().is_some_and(|step| is_move(step, played)))
        }
        ("strategy", Value::Object(chances)) => {
            chances.iter().all(|(step, chance)| is_move(step, played) && chance.is_number())
        }
        ("certainty", Value::String(word)) => CERTAINTIES.contains(&word.as_str()),
        _ => NUMERIC_NOTES.contains(&key) && is_numeric(value),
    }
}
