//! What a database knows of a game besides its moves.

use serde::Serialize;
use tetrarch_core::{BySide, GameRecord, Score, Side};
use tetrarch_report::{OrderedMap, sanitize};

#[derive(Serialize)]
pub(super) struct StoredPlayerJson<'a> {
    name: &'a str,
    spec: &'a str,
    limit: &'a str,
    cpu_seconds: f64,
    stderr: &'a str,
    stdout: &'a str,
}

#[derive(Serialize)]
pub(super) struct StoredResultJson<'a> {
    result: String,
    score: Option<Score>,
    reason: &'static str,
    detail: Option<&'a str>,
}

pub(super) fn players_json<'a>(
    record: &'a GameRecord,
    sides: BySide<&str>,
) -> OrderedMap<StoredPlayerJson<'a>> {
    OrderedMap::by_side(sides, |side| StoredPlayerJson {
        name: &record.details.players[side],
        spec: &record.details.players[side],
        limit: &record.limits[side],
        cpu_seconds: record.result.cpu[side].as_secs_f64(),
        stderr: &record.logs[side].errors,
        stdout: &record.logs[side].stdout,
    })
}

pub(super) fn result_json<'a>(
    GameRecord { result, .. }: &'a GameRecord,
    sides: BySide<&str>,
) -> StoredResultJson<'a> {
    StoredResultJson {
        result: result.word(sides),
        score: result.score,
        reason: result.reason(),
        detail: result.forfeit.as_ref().map(|fault| fault.forfeit.detail.as_str()),
    }
}

pub(super) fn row(label: &str, value: &str) -> String {
    sanitize(&format!("{label:<9}{value}"))
}

pub(super) fn player_rows(record: &GameRecord, sides: BySide<&str>) -> [String; 2] {
    Side::BOTH.map(|side| {
        let cpu = record.result.cpu[side].as_secs_f64();
        row(
            sides[side],
            &format!("{}  ({}, CPU {cpu:.2} s)", record.details.players[side], record.limits[side]),
        )
    })
}

pub(super) fn log_lines(record: &GameRecord, sides: BySide<&str>) -> Vec<String> {
    let mut lines = Vec::new();
    for side in Side::BOTH {
        let log = &record.logs[side];
        for (title, text) in [("standard error", &log.errors), ("other output", &log.stdout)] {
            if !text.is_empty() {
                lines.push(format!("\n{}'s {title}:", sides[side]));
                lines.extend(text.lines().map(|line| format!("  | {}", sanitize(line))));
            }
        }
    }
    lines
}
