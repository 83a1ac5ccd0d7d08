//! What a database knows of a game besides its moves.

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{BySide, GameRecord, Score, Side};
use tetrarch_report::{OrderedMap, sanitize};

use crate::printing::set_off;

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

/// What the players printed. Where each move has shown its own piece, that is only the rest.
pub(super) fn log_lines(game: &GameEntry, record: &GameRecord, is_by_move: bool) -> Vec<String> {
    let profile = game.profile();
    let mut lines = Vec::new();
    let mut add = |title: String, text: &str| {
        lines.push(format!("\n{title}:"));
        lines.extend(set_off(text));
    };
    for side in Side::BOTH {
        let (name, log) = (profile.sides[side], &record.logs[side]);
        let failure = record.failed_move(side);
        let (stdout, errors) =
            if is_by_move { log.after_last_move() } else { (&*log.stdout, &*log.errors) };
        if let Some(text) = log.printed_on(None).filter(|_| is_by_move) {
            add(format!("{name} printed before its first move"), &text);
        }
        if let Some((failed, Some(text))) = failure.as_ref().filter(|_| is_by_move) {
            add(
                format!("{} printed on the move that failed", profile.seat_name(failed.seat)),
                text,
            );
        }
        for (title, text) in [("standard error", errors), ("other output", stdout)] {
            if !text.is_empty() {
                add(format!("{name}'s {title}"), text);
            }
        }
    }
    lines
}

/// In a game of teams, which agent forfeited.
pub(super) fn failure_rows(game: &GameEntry, record: &GameRecord) -> Vec<String> {
    let failures = Side::BOTH.into_iter().filter_map(|side| record.failed_move(side));
    let seats = failures.map(|(failed, _)| row("failed", &game.profile().seat_name(failed.seat)));
    seats.filter(|_| game.profile().has_teams).collect()
}
