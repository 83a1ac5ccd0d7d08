//! Records into the study, and out of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tetrarch_app::{GameEntry, GameWriter, ReadOptions};
use tetrarch_core::{BySide, Error, GameRecord, GameResult, Reason, Result, Side, Termination};
use tetrarch_records::ReadItem;

use super::line::StudyLine;
use crate::call::{Call, upload};
use crate::replay::LineJson;

const MAX_LISTED_GAMES: usize = 1000;
const MAX_NOTES: usize = 5;
const FORFEITS: [Reason; 3] = [Reason::Resigned, Reason::Time, Reason::Unspecified];
/// No game has a greater one, and a score could not hold it.
const MAX_MARGIN: u32 = 8999;

#[derive(Deserialize)]
pub(super) struct StudyImport {
    bytes: String,
    /// Which of its games, if not the first good one.
    id: Option<u64>,
}

/// What a record says besides its moves.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct About {
    players: BySide<String>,
    /// The date, event, site, round and title.
    occasion: [String; 5],
    /// A result that the board does not show: whether the second side won, by how much, and how.
    result: Option<(Option<bool>, Option<u32>, String)>,
}

#[derive(Deserialize)]
pub(super) struct StudyExport {
    line: StudyLine,
    format: String,
    about: About,
    /// By the number of the move.
    comments: BTreeMap<usize, String>,
    variations: BTreeMap<usize, Vec<String>>,
}

#[derive(Serialize)]
struct FileEntry {
    id: u64,
    players: BySide<String>,
    ending: Option<String>,
}

/// One game of a file, with a list of all.
#[derive(Serialize)]
pub(super) struct OpenedFile {
    id: u64,
    line: LineJson,
    about: About,
    comments: BTreeMap<String, String>,
    games: Vec<FileEntry>,
    notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct ExportedText {
    text: String,
    /// What its format could not hold.
    lost: Vec<String>,
}

impl About {
    fn of(GameRecord { details, result, .. }: &GameRecord) -> Self {
        let stated = || {
            let is_second = result.winner.map(|side| side == Side::Second);
            let margin = result.winner.and(result.lead()).map(i32::unsigned_abs);
            (is_second, margin, result.reason().to_owned())
        };
        Self {
            players: details.players.clone(),
            occasion: [
                &details.date,
                &details.event,
                &details.site,
                &details.round,
                &details.title,
            ]
            .map(String::clone),
            result: (result.termination == Termination::Stated).then(stated),
        }
    }

    fn stated_result(&self) -> Option<GameResult> {
        let (is_second, margin, reason) = self.result.as_ref()?;
        let winner = is_second.map(|is_second| if is_second { Side::Second } else { Side::First });
        let sign = if winner == Some(Side::Second) { -1 } else { 1 };
        let lead = margin.filter(|&margin| margin <= MAX_MARGIN).map(|margin| sign * margin as i32);
        let forfeit = FORFEITS.into_iter().find(|known| known.name() == reason);
        Some(GameResult::stated(winner, lead, forfeit))
    }
}

pub(super) fn read(game: &GameEntry, file: &StudyImport, call: &Call) -> Result<OpenedFile> {
    let bytes = upload(&file.bytes)?;
    let mut chosen = None;
    let mut games = Vec::new();
    let mut errors = Vec::new();
    let mut notes = Vec::new();
    for item in game
        .read(Box::new(&bytes[..]), ReadOptions::default())?
        .take_while(|_| !call.stop.is_raised())
    {
        match item {
            ReadItem::Game(_) if games.len() == MAX_LISTED_GAMES => {
                notes.insert(
                    0,
                    format!("only the first {MAX_LISTED_GAMES} games are listed; Watch lists more"),
                );
                break;
            }
            ReadItem::Game(record) => {
                let ending = record.result.text(game.profile().sides);
                games.push(FileEntry {
                    id: record.id,
                    players: record.details.players.clone(),
                    ending,
                });
                if chosen.is_none() && file.id.is_none_or(|id| id == record.id) {
                    notes.extend(
                        record.details.unread.iter().map(|what| format!("its {what} are not read")),
                    );
                    chosen = Some(record);
                }
            }
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error)
                if errors.len() < MAX_NOTES =>
            {
                errors.push(error.to_string())
            }
            ReadItem::Note(note) if notes.len() < MAX_NOTES => notes.push(note),
            _ => {}
        }
    }
    let empty = || format!("it holds no game of {}", game.profile().title);
    let record =
        chosen.ok_or_else(|| Error::input(errors.first().cloned().unwrap_or_else(empty)))?;
    let comments = record.annotations.iter().filter(|(_, it)| !it.comment.is_empty());
    Ok(OpenedFile {
        id: record.id,
        line: LineJson {
            rules: record.rules.clone(),
            start: Some(game.start_of(&record)?.position()),
            moves: record.moves.iter().map(|played| played.name.clone()).collect(),
        },
        about: About::of(&record),
        comments: comments.map(|(number, it)| (number.to_string(), it.comment.clone())).collect(),
        games,
        notes: [errors, notes].concat(),
    })
}

pub(super) fn write(game: &GameEntry, export: StudyExport) -> Result<ExportedText> {
    let StudyExport { line, format, about, comments, variations } = export;
    let mut record = line.record(game)?;
    record.result = game.check(&record)?.result;
    if let Some(stated) = about.stated_result().filter(|_| !record.result.is_finished()) {
        record.result = stated;
    }
    let details = &mut record.details;
    details.players = about.players;
    [details.date, details.event, details.site, details.round, details.title] = about.occasion;
    for (number, comment) in comments.into_iter().filter(|(_, comment)| !comment.is_empty()) {
        record.annotations.entry(number).or_default().comment = comment;
    }
    for (number, moves) in
        variations.into_iter().filter(|(number, moves)| *number > 0 && !moves.is_empty())
    {
        record.annotations.entry(number).or_default().variations =
            vec![tetrarch_core::Variation::new(moves)];
    }
    let mut writer = GameWriter::new(game, &format)?;
    let text = String::from_utf8_lossy(&writer.add(&record)?).into_owned();
    Ok(ExportedText {
        text,
        lost: writer.lost().into_iter().map(|(what, _)| what.to_owned()).collect(),
    })
}
