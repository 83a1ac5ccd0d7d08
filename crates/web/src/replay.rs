//! A played game as the page replays it.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Map, Value};
use tetrarch_app::GameEntry;
use tetrarch_core::{
    BySide, Error, GameRecord, GameResult, GameState, Notes, Result, Seat, Side, to_json,
};

use crate::profile::PageProfile;

const MAX_REPLAY_MEGABYTES: usize = 64;

/// The moves from the start, for the study.
#[derive(Serialize)]
pub(crate) struct LineJson {
    pub rules: String,
    pub start: Option<String>,
    pub moves: Vec<String>,
}

impl LineJson {
    /// Only games that can be studied have one.
    pub fn of(game: &GameEntry, state: &dyn GameState, rules: &str) -> Option<Self> {
        game.analysis()?;
        let open = state.duplicate().observe(Seat(0)).open_game()?;
        let moves = open.moves.into_iter().map(|(_, name)| name).collect();
        Some(Self { rules: rules.to_owned(), start: open.start, moves })
    }
}

#[derive(Serialize)]
struct MoveJson<'a> {
    seat: Seat,
    name: &'a str,
    notes: Option<Notes>,
    /// What its player printed on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    /// Whether its player forfeited in place of moving.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
}

#[derive(Serialize)]
struct TurnJson<'a> {
    /// What it changed of the frame.
    changes: Map<String, Value>,
    moves: Vec<MoveJson<'a>>,
}

#[derive(Serialize)]
pub(crate) struct ReplayJson {
    profile: PageProfile,
    players: BySide<String>,
    facts: Vec<(&'static str, String)>,
    ending: Option<String>,
    logs: BySide<String>,
    /// The part of each that came before the first move.
    first_logs: BySide<Option<String>>,
    line: Option<LineJson>,
    layout: Value,
    frame: Value,
    /// Each a [`TurnJson`]. Text takes a tenth of the memory that a tree of values would.
    turns: Vec<String>,
}

/// A result as a heading, such as `Black wins 40-24`.
pub(crate) fn ending(game: &GameEntry, result: &GameResult) -> Option<String> {
    let mut text = result.text(game.profile().sides)?;
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    Some(text)
}

fn facts(record: &GameRecord) -> Vec<(&'static str, String)> {
    let details = &record.details;
    let [first, second] = &record.limits.0;
    let [shown, other] = [first, second].map(|it| if it.is_empty() { "the usual" } else { it });
    let limits = if first == second { first.clone() } else { format!("{shown} and {other}") };
    let mut facts = vec![("Limit", limits)];
    let is_stored = record.start.is_none();
    if is_stored {
        facts.push(("Seed", record.seed.0.to_string()));
    } else {
        facts.extend([("Event", details.event.clone()), ("Site", details.site.clone())]);
    }
    facts.push(("Date", details.date.clone()));
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

/// What a file says of a move, as if its player had noted it.
fn annotation_notes(record: &GameRecord, number: usize) -> Option<Notes> {
    let annotation = record.annotations.get(&number)?;
    let mut notes = Notes::new();
    if !annotation.comment.is_empty() {
        notes.insert("comment".into(), annotation.comment.as_str().into());
    }
    notes.extend(annotation.score.map(|score| ("score".into(), score.into())));
    Some(notes)
}

impl ReplayJson {
    pub fn new(game: &GameEntry, record: &GameRecord) -> Result<Self> {
        let start = game.start_of(record)?;
        let first = start.frame(None);
        let mut last = first.clone();
        let mut turns = Vec::new();
        let mut bytes = 0;
        let mut number = 0;
        let replay = game.replay(record, &mut |state, played| {
            let frame = state.frame(None);
            let changes =
                frame.as_object().into_iter().flatten().filter(|(key, value)| last[key] != **value);
            let changes = changes.map(|(key, value)| (key.clone(), value.clone())).collect();
            let mut moves = Vec::new();
            for played in played {
                number += 1;
                let notes = played.notes.clone().or_else(|| annotation_notes(record, number));
                let log = record.printed_on(number - 1);
                moves.push(MoveJson {
                    seat: played.seat,
                    name: &played.name,
                    notes,
                    log,
                    failed: false,
                });
            }
            let turn = to_json(&TurnJson { changes, moves }).to_string();
            last = frame;
            bytes += turn.len();
            turns.push(turn);
            if bytes > MAX_REPLAY_MEGABYTES << 20 {
                return Err(Error::input(format!(
                    "the page shows replays of up to {MAX_REPLAY_MEGABYTES} MB"
                )));
            }
            Ok(true)
        })?;
        let failures = Vec::from_iter(Side::BOTH.into_iter().filter_map(|side| {
            let (failed, log) = record.failed_move(side)?;
            Some(MoveJson {
                seat: failed.seat,
                name: "",
                notes: failed.notes.clone(),
                log,
                failed: true,
            })
        }));
        if !failures.is_empty() {
            turns.push(to_json(&TurnJson { changes: Map::new(), moves: failures }).to_string());
        }
        let log = |side: Side| {
            let log = &record.logs[side];
            [&*log.stdout, &log.errors].join("\n").trim().to_owned()
        };
        Ok(Self {
            profile: PageProfile::of(game),
            players: record.details.players.clone(),
            facts: facts(record),
            ending: ending(game, &replay.result),
            logs: BySide::from_fn(log),
            first_logs: BySide::from_fn(|side| record.logs[side].printed_on(None)),
            line: LineJson::of(game, &*replay.state, &record.rules),
            layout: start.layout(),
            frame: first,
            turns,
        })
    }
}

/// A stored game as a script for the [`site_player`](crate::site_player). A page that is opened
/// from a disk may load scripts, but no other data.
pub fn site_replay(game: &GameEntry, record: &GameRecord) -> Result<String> {
    let replay = to_json(&ReplayJson::new(game, record)?).to_string();
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(4));
    let packed = packer.write_all(replay.as_bytes()).and_then(|()| packer.finish());
    Ok(format!("showReplay(\"{}\");\n", BASE64_STANDARD.encode(packed.expect("memory takes all"))))
}
