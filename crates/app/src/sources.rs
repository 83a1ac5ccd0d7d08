//! The files of games that some paths stand for, and reading each.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_arena::{Database, Selection};
use tetrarch_core::{Error, GameRecord, Result};
use tetrarch_files as files;
use tetrarch_records::ReadItem;

use crate::adapter::ReadOptions;
use crate::entry::GameEntry;

/// Within a folder, only files with these extensions are read.
const EXTENSIONS: &str = "wtb pgn sgf ggf txt csv tsv json jsonl gam db sqlite sqlite3";
const MAX_FOLDER_ENTRIES: usize = 200_000;
/// A file of a folder that begins with so many errors is taken for another game's.
const MAX_FIRST_ERRORS: usize = 1000;

pub(crate) type Items = Box<dyn Iterator<Item = Result<ReadItem>>>;

/// One file of games.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// The folder that was named, if the file was found in one.
    pub folder: Option<PathBuf>,
}

fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.split(' ').any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether it is one of WTHOR's lists of players and tournaments.
pub(crate) fn holds_names(path: &Path) -> bool {
    has_extension(path, "jou trn")
}

fn find_in(folder: &Path) -> Result<Vec<Source>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !(files::is_litter(name) || name.as_encoded_bytes().starts_with(b"."))
    };
    let mut sources = Vec::new();
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name();
    for (count, entry) in walk.into_iter().filter_entry(is_shown).enumerate() {
        let path =
            entry.map_err(|error| Error::input(format!("cannot be read: {error}")))?.into_path();
        if count > MAX_FOLDER_ENTRIES {
            return Err(Error::input(format!("holds more than {MAX_FOLDER_ENTRIES} files")));
        } else if has_extension(&path, EXTENSIONS) && path.is_file() {
            sources.push(Source { path, folder: Some(folder.to_owned()) });
        }
    }
    Ok(sources)
}

/// Each file once, in order. Fails if a path leads nowhere.
pub(crate) fn find_sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if path.is_dir() {
            sources.extend(find_in(path).map_err(|error| error.at(path.display()))?);
        } else if let Some(error) = path.metadata().err().filter(|_| path != "-") {
            return Err(Error::input(format!("cannot be read: {error}")).at(path.display()));
        } else if paths.len() == 1 || !holds_names(path) {
            sources.push(Source { path: path.clone(), folder: None });
        }
    }
    let mut seen = HashSet::new();
    sources.retain(|it| seen.insert(it.path.canonicalize().unwrap_or_else(|_| it.path.clone())));
    Ok(sources)
}

/// How files are read.
#[derive(Clone)]
pub(crate) struct SourceReader {
    pub game: GameEntry,
    pub overrides_rules: bool,
    pub skips_moves: bool,
    pub selects_faults: bool,
    /// What a pipe held, if it is to be read twice.
    pub contents: Option<Arc<[u8]>>,
}

/// Gives a game that no reader has checked its start, its opening and its result.
fn checked(game: &GameEntry, mut record: GameRecord) -> ReadItem {
    let id = record.id;
    let completed = game.start_of(&record).and_then(|mut start| {
        if let Some((beginning, opening)) = start.history() {
            start = beginning;
            let marks = record.logs.0.iter_mut().flat_map(|log| &mut log.marks);
            marks
                .filter_map(|mark| mark.on_move.as_mut())
                .for_each(|index| *index += opening.len());
            record.moves.splice(..0, opening);
        }
        record.start = Some(start.into());
        let replay = game.check(&record)?;
        record.opening = replay.state.opening();
        record.result = replay.result;
        Ok(record)
    });
    completed.map_or_else(|error| damaged(id, error), ReadItem::Game)
}

fn damaged(id: u64, error: Error) -> ReadItem {
    ReadItem::Damaged(Some(id), error.at(format_args!("game {id}")))
}

pub(crate) fn is_database(path: &Path) -> bool {
    path != "-" && Database::is_at(path)
}

impl SourceReader {
    /// All that a file holds. An error means that no more can be read. `id` is only a hint.
    pub fn items(&self, path: &Path, id: Option<u64>) -> Result<Items> {
        let game = self.game.clone();
        if is_database(path) {
            files::add_input(path)?;
            let selection = match id {
                Some(id) => Selection::One(id.cast_signed()),
                None if self.selects_faults => Selection::Faults,
                None => Selection::All,
            };
            let games = Database::open(path, game.name())?.into_games(selection);
            return Ok(Box::new(games.map(move |found| match found? {
                (_, Ok(record)) => Ok(checked(&game, record)),
                (id, Err(error)) => Ok(damaged(id.cast_unsigned(), error)),
            })));
        }
        let options = ReadOptions {
            path: Some(path).filter(|path| *path != "-"),
            beside: &[],
            overrides_rules: self.overrides_rules,
            skips_moves: self.skips_moves,
        };
        let input = match &self.contents {
            Some(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            None => files::open_input(path)?,
        };
        let items = game.read(input, options).map_err(|error| error.at(files::input_name(path)))?;
        let has_traces = game.profile().has_traces();
        Ok(Box::new(items.map(move |item| match item {
            ReadItem::Game(record) if has_traces && id.is_none_or(|id| id == record.id) => {
                Ok(checked(&game, record))
            }
            item => Ok(item),
        })))
    }

    /// The same for one file of several, whose failure ends no other. Nothing names the file.
    pub fn items_among_others(&self, source: &Source) -> Box<dyn Iterator<Item = ReadItem>> {
        let place = format!("{}: ", source.path.display());
        let failed = move |error: Error| {
            let cause = error.to_string();
            ReadItem::Damaged(None, Error::input(cause.strip_prefix(&place).unwrap_or(&cause)))
        };
        let items = self.items(&source.path, None);
        let items = items.unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
        let mut has_failed = false;
        let mut items = items
            .take_while(move |item| !std::mem::replace(&mut has_failed, item.is_err()))
            .map(move |item| item.unwrap_or_else(&failed));
        let mut first = Vec::new();
        let mut errors = Vec::new();
        while errors.len() < MAX_FIRST_ERRORS
            && let Some(item) = items.next()
        {
            let is_game = matches!(item, ReadItem::Game(_));
            if let ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) = &item {
                errors.push(error.to_string());
            }
            first.push(item);
            if is_game {
                return Box::new(first.into_iter().chain(items));
            }
        }
        let cause = format!("holds no game of {}", self.game.profile().title);
        let item = match (&source.folder, errors.first()) {
            (Some(_), Some(error)) => ReadItem::Note(format!("{cause} ({error})")),
            (Some(_), None) => ReadItem::Note(cause),
            (None, Some(_)) => return Box::new(first.into_iter().chain(items)),
            (None, None) => ReadItem::Damaged(None, Error::input(cause)),
        };
        Box::new([item].into_iter())
    }

    /// The games of several files, numbered straight through. All else names its file.
    pub fn chained(self, sources: Vec<Source>) -> Items {
        let named = move |source: Source| {
            let name = files::input_name(&source.path);
            self.items_among_others(&source).map(move |item| match item {
                ReadItem::Damaged(id, error) => ReadItem::Damaged(id, error.at(&name)),
                ReadItem::Unsupported(id, error) => ReadItem::Unsupported(id, error.at(&name)),
                ReadItem::Note(note) => ReadItem::Note(format!("{name}: {note}")),
                game @ ReadItem::Game(_) => game,
            })
        };
        let mut count = 0;
        Box::new(sources.into_iter().flat_map(named).map(move |mut item| {
            if let ReadItem::Game(GameRecord { id, .. })
            | ReadItem::Damaged(Some(id), _)
            | ReadItem::Unsupported(Some(id), _) = &mut item
            {
                count += 1;
                *id = count;
            }
            Ok(item)
        }))
    }
}
