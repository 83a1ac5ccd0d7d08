//! What a site may show.
//!
//! Any text that a bot or a spec has had a hand in may hold source code, a secret or a path. No
//! filter could tell, so such text is replaced by words of our own.

use std::collections::HashSet;

use serde_json::Value;
use tetrarch_core::{GameRecord, Reason};
use tetrarch_tournament::TournamentConfig;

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
const FILE_OPTIONS: [&str; 6] = ["weights", "book", "cwd", "log", "python", "node"];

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

/// Whether a spec is a built-in player whose options are all numbers, times and switches.
fn is_plain(spec: &str) -> bool {
    let is_word =
        |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    let is_plain_option = |option: &str| {
        let option = option.to_lowercase();
        let Some((key, value)) = option.split_once('=') else { return false };
        let key = key.trim();
        let value = value.trim();
        let is_switch = ["on", "off", "true", "false"].contains(&value);
        let is_number = ["time", "nodes", "clock"].contains(&key) || value.parse::<f64>().is_ok();
        is_word(key) && (is_switch || is_number && !FILE_OPTIONS.contains(&key))
    };
    match spec.split_once(':') {
        Some((name, options)) => is_word(name.trim()) && options.split(',').all(is_plain_option),
        None => is_word(spec.trim()),
    }
}

/// A listed player with no name goes by its spec. One that may name a file or a command becomes
/// `player N`, by its place in the list.
pub(super) fn hide_specs(results: &mut Results, config: &TournamentConfig) {
    let names = &mut results.game_index.players;
    for (number, spec) in config.unnamed_players().filter(|(_, spec)| !is_plain(spec)) {
        let Some(player) = names.iter().position(|name| name == spec) else { continue };
        let mut name = format!("player {number}");
        while names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
            name.push('*');
        }
        results.lines[results.places[player]].name = name.clone();
        names[player] = name;
    }
}

pub(super) fn redact_results(results: &mut Results) {
    let of_lines = results.lines.iter_mut().map(|line| &mut line.entrant);
    for entrant in of_lines.chain(&mut results.game_index.entrants) {
        entrant.errors.clear();
        if let Some(fault) = &mut entrant.fault {
            *fault = BROKEN.to_owned();
        }
    }
    for faults in &mut results.faults {
        let reason = Reason::ALL.into_iter().find(|reason| reason.name() == faults.kind);
        faults.example = reason.map_or(BROKEN, deed).to_owned();
    }
}

pub(super) fn redact_game(game: &mut GameRecord) {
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
            notes.retain(|key, value| is_public_note(key, value, &played));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_spec_that_can_name_no_file_is_plain() {
        for spec in ["best", "net-flips", "best:level=3, time=50ms,book=off", "classic:area=-0.5"] {
            assert!(is_plain(spec), "{spec}");
        }
        for spec in ["a/b", "a.py", "json:bot", "best:weights=2026", "baseline:x=y", "ugi:a=1 b"] {
            assert!(!is_plain(spec), "{spec}");
        }
    }
}
