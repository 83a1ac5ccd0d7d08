//! Records into the study, and out of it.

use serde::{Deserialize, Serialize};
use tetrarch_app::{GameEntry, GameWriter, ReadOptions};
use tetrarch_core::{BySide, Error, Result};
use tetrarch_records::ReadItem;

use super::tree::StudyTree;
use crate::call::{BesideFile, Call, upload, upload_beside};

const MAX_LISTED_GAMES: usize = 1000;
const MAX_NOTES: usize = 5;

#[derive(Deserialize)]
pub(super) struct StudyImport {
    bytes: String,
    #[serde(default)]
    beside: Vec<BesideFile>,
    /// Which of its games, if not the first good one.
    id: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct StudyExport {
    record: StudyTree,
    format: String,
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
    record: StudyTree,
    games: Vec<FileEntry>,
    notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct ExportedText {
    text: String,
    /// What its format could not hold.
    lost: Vec<String>,
}

pub(super) fn read(game: &GameEntry, file: &StudyImport, call: &Call) -> Result<OpenedFile> {
    let bytes = upload(&file.bytes)?;
    let beside = upload_beside(&file.beside)?;
    let options = ReadOptions { beside: &beside, ..ReadOptions::default() };
    let mut chosen = None;
    let mut games = Vec::new();
    let mut errors = Vec::new();
    let mut notes = Vec::new();
    for item in game.read(Box::new(&bytes[..]), options)?.take_while(|_| !call.stop.is_raised()) {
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
    Ok(OpenedFile {
        id: record.id,
        record: StudyTree::of(game, &record)?,
        games,
        notes: [errors, notes].concat(),
    })
}

pub(super) fn write(game: &GameEntry, export: StudyExport) -> Result<ExportedText> {
    let (record, lacks_result) = export.record.into_record(game)?;
    let mut writer = GameWriter::new(game, &export.format)?;
    let text = String::from_utf8_lossy(&writer.add(&record)?).into_owned();
    let mut lost = Vec::from_iter(writer.lost().into_iter().map(|(what, _)| what.to_owned()));
    if lacks_result {
        lost.push("the result, since the game is no longer the main line".to_owned());
    }
    Ok(ExportedText { text, lost })
}
