//! What is said of a recorded game. It must be [checked](tetrarch_app::GameFile) already.

use std::collections::BTreeMap;

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::text::counted;
use tetrarch_core::{GameRecord, Result, Side};

use crate::{Facts, OrderedMap};

/// Its player's name, or else the side's.
pub fn player_name<'a>(game: &GameEntry, record: &'a GameRecord, side: Side) -> &'a str {
    let name = record.details.players[side].as_str();
    if name.is_empty() { game.profile().sides[side] } else { name }
}

fn start_text(record: &GameRecord) -> String {
    record.start.as_ref().map(|start| start.position()).unwrap_or_default()
}

/// Its result in words, or else how far it goes.
pub fn result_text(game: &GameEntry, record: &GameRecord) -> String {
    record.result.text(game.profile().sides).unwrap_or_else(|| match record.moves.len() {
        0 => format!("the position {}", start_text(record)),
        moves => format!("unfinished after {}", counted(moves as u64, "move")),
    })
}

/// All that is known of it.
pub fn facts(game: &GameEntry, record: &GameRecord) -> Facts {
    let profile = game.profile();
    let details = &record.details;
    let standard = game.new_state("", record.seed);
    let standard_start = standard.map(|state| state.position()).unwrap_or_default();
    let unless = |usual: &str, text: String| if text == usual { String::new() } else { text };
    let mut facts = vec![
        ("title", details.title.clone()),
        (profile.sides[Side::First], details.players[Side::First].clone()),
        (profile.sides[Side::Second], details.players[Side::Second].clone()),
        ("date", details.date.clone()),
        ("event", details.event.clone()),
        ("round", details.round.clone()),
        ("site", details.site.clone()),
        ("rules", unless(profile.rules[0], record.rules.clone())),
        ("start", unless(&standard_start, start_text(record))),
        ("opening", record.opening.unwrap_or_default().to_owned()),
        ("result", result_text(game, record)),
    ];
    facts.retain(|(_, value)| !value.is_empty());
    Facts(facts)
}

#[derive(Serialize)]
struct PlayerNameJson<'a> {
    name: Option<&'a str>,
    rating: Option<&'a str>,
}

/// A game as `replay --json` prints one from a file.
#[derive(Serialize)]
pub struct RecordJson<'a> {
    id: u64,
    format: Option<&'static str>,
    players: OrderedMap<PlayerNameJson<'a>>,
    date: Option<&'a str>,
    event: Option<&'a str>,
    round: Option<&'a str>,
    site: Option<&'a str>,
    title: Option<&'a str>,
    tags: OrderedMap<&'a str>,
    rules: &'a str,
    start: String,
    moves: Vec<&'a str>,
    position: String,
    opening: Option<&'static str>,
    result: String,
    score: Option<i32>,
    reason: Option<&'static str>,
}

impl<'a> RecordJson<'a> {
    /// It replays the game, for its last position.
    pub fn new(game: &GameEntry, record: &'a GameRecord) -> Result<Self> {
        let sides = game.profile().sides;
        let GameRecord { details, result, .. } = record;
        let known = |text: &'a String| Some(text.as_str()).filter(|text| !text.is_empty());
        // A file may repeat a tag, but JSON may not.
        let last: BTreeMap<_, _> =
            details.tags.iter().enumerate().map(|(at, (key, _))| (key, at)).collect();
        let tags = details.tags.iter().enumerate().filter(|(at, (key, _))| last[key] == *at);
        Ok(Self {
            id: record.id,
            format: details.format,
            players: OrderedMap::by_side(sides, |side| PlayerNameJson {
                name: known(&details.players[side]),
                rating: known(&details.ratings[side]),
            }),
            date: known(&details.date),
            event: known(&details.event),
            round: known(&details.round),
            site: known(&details.site),
            title: known(&details.title),
            tags: tags.map(|(_, (key, value))| (key, value.as_str())).collect(),
            rules: &record.rules,
            start: start_text(record),
            moves: record.move_names(),
            position: game.check(record)?.state.position(),
            opening: record.opening,
            result: result.word(sides),
            score: result.lead().filter(|_| game.profile().has_margins),
            reason: result.is_finished().then(|| result.reason()),
        })
    }
}
