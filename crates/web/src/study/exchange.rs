//! Records into the study, and out of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tetrarch_core::{Error, History, Result, Side};
use tetrarch_records::{
    Annotation, EndReason, Ending, Format, ReadItem, Reader, Record, Recorded, Writer,
};

use super::{Line, names};
use crate::call::{Call, upload};

const MAX_LISTED_GAMES: usize = 1000;
const MAX_NOTES: usize = 5;
const MANNERS: [EndReason; 4] =
    [EndReason::Resigned, EndReason::Time, EndReason::Forfeit, EndReason::Stated];

#[derive(Deserialize)]
pub(super) struct File {
    bytes: String,
    /// Which of its games, if not the first good one.
    id: Option<u64>,
}

/// What a record says besides its moves.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct About {
    players: [String; 2],
    /// The date, event, site, round and title.
    occasion: [String; 5],
    /// A result that the board does not show: whether the second side won, by how much, and how.
    result: Option<(Option<bool>, Option<u32>, String)>,
}

#[derive(Deserialize)]
pub(super) struct StudyExport {
    line: Line,
    format: String,
    about: About,
    /// By the number of the move.
    comments: BTreeMap<usize, String>,
    variations: BTreeMap<usize, Vec<String>>,
}

fn opened<G: Recorded>(record: &Record<G>) -> Value {
    let details = &record.details;
    let stated = record.ending.filter(|ending| ending.manner != EndReason::Finished);
    let about = About {
        players: details.players.clone(),
        occasion: [&details.date, &details.event, &details.site, &details.round, &details.title]
            .map(String::clone),
        result: stated.map(|it| {
            (it.winner.map(|side| side == Side::Second), it.margin, it.manner.name().into())
        }),
    };
    let comments = record.annotations.iter().filter(|(_, it)| !it.comment.is_empty());
    json!({
        "id": record.id,
        "line": { "rules": record.rules, "start": record.start().to_string(), "moves": names(record.moves()) },
        "about": about,
        "comments": Value::from_iter(comments.map(|(number, it)| (number.to_string(), it.comment.as_str()))),
    })
}

/// One game of a file, with a list of the others.
pub(super) fn read<G: Recorded>(file: &File, call: &Call) -> Result<Value> {
    let bytes = upload(&file.bytes)?;
    let mut chosen = None;
    let mut games = Vec::new();
    let mut errors = Vec::new();
    let mut notes = Vec::new();
    for found in Reader::<G>::new(&bytes[..], None).take_while(|_| !call.stop.is_raised()) {
        match found {
            ReadItem::Game(_) if games.len() == MAX_LISTED_GAMES => {
                notes.insert(
                    0,
                    format!("only the first {MAX_LISTED_GAMES} games are listed; Watch lists more"),
                );
                break;
            }
            ReadItem::Game(record) => {
                games.push(json!({ "id": record.id, "players": record.details.players, "ending": record.result_text() }));
                if chosen.is_none() && file.id.is_none_or(|id| id == record.id) {
                    let mut writer = Writer::new(Format::Moves);
                    writer.add(&record).ok();
                    notes.extend(
                        writer.unread().map(|(what, _)| format!("its {what} are not read")),
                    );
                    chosen = Some(opened(&record));
                }
            }
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error)
                if errors.len() < MAX_NOTES =>
            {
                errors.push(error.to_string());
            }
            ReadItem::Note(note) if notes.len() < MAX_NOTES => notes.push(note),
            _ => {}
        }
    }
    let cause = || errors.first().cloned().unwrap_or(format!("it holds no game of {}", G::TITLE));
    let mut opened = chosen.ok_or_else(|| Error::input(cause()))?;
    (opened["games"], opened["notes"]) = (games.into(), [errors, notes].concat().into());
    Ok(opened)
}

/// The record's text, and what its format could not hold.
pub(super) fn write<G: Recorded>(export: StudyExport) -> Result<Value> {
    let StudyExport { line, format, about, comments, variations } = export;
    let game = line.history::<G>()?;
    let format = Format::named::<G>(&format)?;
    let rules = G::RULES.iter().find(|name| name.eq_ignore_ascii_case(line.rules::<G>()));
    let mut record = Record::<G>::new(
        game.start().clone(),
        game.moves().to_vec(),
        rules.unwrap_or(&G::RULES[0]),
    );
    let details = &mut record.details;
    details.players = about.players;
    [details.date, details.event, details.site, details.round, details.title] = about.occasion;
    record.ending = record.ending.or(about.result.and_then(|(is_second, margin, manner)| {
        let winner = is_second.map(|is_second| Side::BOTH[usize::from(is_second)]);
        let margin = margin.filter(|&margin| G::POINTS.is_some_and(|points| margin <= points));
        Some(Ending { winner, margin, manner: MANNERS.into_iter().find(|it| it.name() == manner)? })
    }));
    for number in 0..=game.moves().len() {
        let mut annotation = Annotation::default();
        annotation.comment = comments.get(&number).cloned().unwrap_or_default();
        if let Some(moves) = variations.get(&number).filter(|_| number > 0) {
            let before = History::<G>::new(game.start().clone(), &game.moves()[..number - 1]);
            annotation.alternative = G::play_moves(before.position(), &moves.join(" "))?.1;
        }
        if annotation != Annotation::default() {
            record.annotations.insert(number, annotation);
        }
    }
    let mut writer = Writer::new(format);
    let text = String::from_utf8_lossy(&writer.add(&record)?).into_owned();
    Ok(json!({ "text": text, "lost": writer.lost().map(|(what, _)| what).collect::<Value>() }))
}
