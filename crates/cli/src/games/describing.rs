//! What commands say of a recorded game.

use serde_json::{Value, json};
use tetrarch_core::{Game, Side};
use tetrarch_records::{Record, Recorded};
use tetrarch_report::Facts;

use crate::printing::{counted, names};

/// Its player's name, or else the side's.
pub(crate) fn player_name<G: Game>(record: &Record<G>, side: Side) -> &str {
    let name = record.details.players[side.index()].as_str();
    if name.is_empty() { G::SIDES[side.index()].name } else { name }
}

pub(crate) fn ending_text<G: Recorded>(record: &Record<G>) -> String {
    record.result_text().unwrap_or_else(|| match record.moves().len() {
        0 => format!("the position {}", record.position()),
        moves => format!("unfinished after {}", counted(moves as u64, "move")),
    })
}

/// All that is known of it.
pub(crate) fn facts<G: Recorded>(record: &Record<G>) -> Facts {
    let details = &record.details;
    let start = Some(record.start().to_string()).filter(|start| start != G::VARIANTS[0].start);
    let mut facts = vec![
        ("title", details.title.clone()),
        (G::SIDES[0].name, details.players[0].clone()),
        (G::SIDES[1].name, details.players[1].clone()),
        ("date", details.date.clone()),
        ("event", details.event.clone()),
        ("round", details.round.clone()),
        ("site", details.site.clone()),
        ("rules", if record.rules == G::RULES[0] { String::new() } else { record.rules.clone() }),
        ("start", start.unwrap_or_default()),
        ("result", ending_text(record)),
    ];
    facts.retain(|(_, value)| !value.is_empty());
    Facts(facts)
}

pub(crate) fn record_json<G: Recorded>(record: &Record<G>) -> Value {
    let details = &record.details;
    let ending = record.ending;
    let key = |side: Side| G::SIDES[side.index()].name.to_lowercase();
    let known = |text: &String| Value::from((!text.is_empty()).then_some(text.as_str()));
    let players = Side::BOTH
        .map(|side| (key(side), json!({ "name": known(&details.players[side.index()]) })));
    json!({
        "id": record.id,
        "format": details.format.map(|format| format.to_string()),
        "players": Value::from_iter(players),
        "date": known(&details.date),
        "event": known(&details.event),
        "round": known(&details.round),
        "site": known(&details.site),
        "title": known(&details.title),
        "tags": Value::from_iter(details.tags.iter().cloned()),
        "rules": record.rules,
        "start": record.start().to_string(),
        "moves": names(record.moves()),
        "position": record.position().to_string(),
        "result": ending.map_or("unfinished".to_owned(), |it| it.winner.map_or("draw".to_owned(), key)),
        "score": ending.and_then(|it| it.lead()).filter(|_| G::POINTS.is_some()),
        "reason": ending.map(|it| it.manner.name()),
    })
}
