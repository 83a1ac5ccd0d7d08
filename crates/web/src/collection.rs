//! Games to choose from: a database's, a match's or a file's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde::Deserialize;
use tempfile::TempDir;
use tetrarch_app::{GameEntry, ReadOptions, find_game};
use tetrarch_arena::{Database, Exhaustion, GameHeader, GameIndex, GameKeys, Progress};
use tetrarch_core::{Error, GameRecord, Result, Side, StopSignal};
use tetrarch_records::ReadItem;

use crate::cache::lock;

const MAX_FILE_GAMES: usize = 100_000;
const MAX_NOTES: usize = 5;

#[derive(Deserialize)]
pub(crate) struct MatchPlan {
    pub game: String,
    pub rules: Option<String>,
    pub board: Option<String>,
    pub players: [String; 2],
    pub games: u64,
    /// For each move. With none, players search the game's few nodes.
    pub milliseconds: Option<u64>,
    pub seed: u64,
}

/// Its games are in a database, so it can stop with its tab and go on later.
pub(crate) struct PageMatch {
    pub plan: MatchPlan,
    /// Why it ended before its last game, if it did.
    pub exhaustion: OnceLock<Exhaustion>,
    pub folder: TempDir,
    pub running: Mutex<()>,
}

impl PageMatch {
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }
}

enum Store {
    /// It is opened for each use, so that a file that takes its place is seen. One thread uses it at
    /// a time, since closing a file drops all of a process's locks on it.
    Database(Mutex<PathBuf>),
    File(Arc<Upload>),
}

/// A file from the page.
pub(crate) struct Upload {
    pub bytes: Vec<u8>,
    /// The files that came with it, each with its name.
    pub beside: Vec<(String, Vec<u8>)>,
}

pub(crate) struct GameCollection {
    /// When it was opened. See [`current_game`](Self::current_game).
    pub game: GameEntry,
    pub title: String,
    /// What was wrong with parts of a file.
    notes: Vec<String>,
    game_index: Mutex<GameIndex>,
    store: Store,
    /// After the store, whose file it removes.
    pub page_match: Option<PageMatch>,
}

/// The games of a file, and what its user should know of the rest.
fn read<'a>(
    game: &GameEntry,
    upload: &'a Upload,
) -> Result<impl Iterator<Item = Result<GameRecord, String>> + 'a> {
    let options = ReadOptions { beside: &upload.beside, ..ReadOptions::default() };
    Ok(game.read(Box::new(&upload.bytes[..]), options)?.map(|item| match item {
        ReadItem::Game(record) => Ok(record),
        ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => Err(error.to_string()),
        ReadItem::Note(note) => Err(note),
    }))
}

fn add_to_index(
    game: &GameEntry,
    record: &GameRecord,
    id: i64,
    game_index: &mut GameIndex,
) -> Result<()> {
    let result = game.check(record)?.result;
    let opening = game.start_of(record)?.position();
    let mut move_hash = DefaultHasher::new();
    (&opening, record.move_names()).hash(&mut move_hash);
    game_index.origins.insert(id, GameKeys::new(&opening, move_hash.finish()));
    let players = Side::BOTH.map(|side| {
        let name = record.details.players[side].as_str();
        game_index.add_player(if name.is_empty() { game.profile().sides[side] } else { name })
    });
    let forfeit = result.forfeit_reason();
    game_index.games.push(GameHeader {
        id,
        players,
        seed: None,
        outcome: result.outcome(),
        forfeit,
    });
    Ok(())
}

impl GameCollection {
    fn stored(game: &GameEntry, title: String, path: PathBuf) -> Self {
        let store = Store::Database(Mutex::new(path));
        Self {
            game: game.clone(),
            title,
            notes: Vec::new(),
            game_index: Mutex::default(),
            store,
            page_match: None,
        }
    }

    pub fn of_database(path: &Path, games: &[GameEntry]) -> Result<Self> {
        let database = Database::open_any(path)?;
        let game = find_game(games, &database.game()?).map_err(|error| error.at(path.display()))?;
        Ok(Self::stored(game, path.display().to_string(), path.to_owned()))
    }

    pub fn of_match(game: &GameEntry, page_match: PageMatch) -> Result<Self> {
        let path = page_match.path();
        Database::open_or_create(&path, game.name())?;
        let title = page_match.plan.players.join(" against ");
        Ok(Self { page_match: Some(page_match), ..Self::stored(game, title, path) })
    }

    /// A game's number is its place among those that could be read.
    pub fn of_file(
        game: &GameEntry,
        name: &str,
        upload: &Arc<Upload>,
        stop: &StopSignal,
    ) -> Result<Self> {
        let mut game_index = GameIndex::default();
        let mut notes = Vec::new();
        let mut id = 0;
        for found in read(game, upload)?.take_while(|_| !stop.is_raised()) {
            if game_index.games.len() == MAX_FILE_GAMES {
                notes.insert(0, format!("only the first {MAX_FILE_GAMES} games are listed"));
                break;
            }
            let added = found.and_then(|record| {
                id += 1;
                add_to_index(game, &record, id, &mut game_index)
                    .map_err(|error| format!("game {id}: {error}"))
            });
            notes.extend(added.err().filter(|_| notes.len() < MAX_NOTES));
        }
        if game_index.games.is_empty() {
            let cause = notes.first().map(|note| format!(": {note}")).unwrap_or_default();
            return Err(Error::input(format!(
                "it holds no game of {}{cause}",
                game.profile().title
            )));
        }
        Ok(Self {
            game: game.clone(),
            title: name.to_owned(),
            notes,
            game_index: Mutex::new(game_index),
            store: Store::File(Arc::clone(upload)),
            page_match: None,
        })
    }

    pub fn kind(&self) -> &'static str {
        match self.store {
            _ if self.page_match.is_some() => "match",
            Store::Database(_) => "database",
            Store::File(_) => "file",
        }
    }

    /// Whether it is a file of one game, with nothing to say about it.
    pub fn is_single(&self) -> bool {
        self.notes.is_empty() && lock(&self.game_index).games.len() == 1
    }

    /// What was wrong with parts of a file, or why a match stopped.
    pub fn notes(&self) -> Vec<String> {
        let exhaustion = self.page_match.as_ref().and_then(|it| it.exhaustion.get());
        self.notes.iter().cloned().chain(exhaustion.map(ToString::to_string)).collect()
    }

    /// The games that its match is to have, unless it has stopped short of them.
    pub fn planned(&self) -> Option<u64> {
        let it = self.page_match.as_ref().filter(|it| it.exhaustion.get().is_none());
        it.map(|it| it.plan.games)
    }

    /// What `read` finds in its database, if it has one.
    fn in_database<T>(&self, read: impl FnOnce(&Database) -> Result<T>) -> Result<Option<T>> {
        let Store::Database(path) = &self.store else { return Ok(None) };
        let path = lock(path);
        let database = Database::open_any(&path)?;
        read(&database).map(Some)
    }

    /// Its game, which changes if a database is replaced by another game's.
    pub fn current_game<'a>(&'a self, games: &'a [GameEntry]) -> Result<&'a GameEntry> {
        match self.in_database(Database::game)? {
            Some(name) => find_game(games, &name).map_err(|error| error.at(&self.title)),
            None => Ok(&self.game),
        }
    }

    /// How far the run that writes its database has got.
    pub fn progress(&self) -> Result<Option<Progress>> {
        Ok(self.in_database(Database::progress)?.flatten())
    }

    /// The index, with up to `most` further games, and whether there may be more yet.
    pub fn game_index(&self, most: u32) -> Result<(MutexGuard<'_, GameIndex>, bool)> {
        let mut game_index = lock(&self.game_index);
        let known = game_index.games.len();
        self.in_database(|database| database.extend_index(&mut game_index, most))?;
        // An index that has started afresh may be shorter than it was.
        let added = game_index.games.len().checked_sub(known);
        let is_cut_short = added == Some(most as usize);
        Ok((game_index, is_cut_short))
    }

    pub fn record(&self, id: i64) -> Result<GameRecord> {
        let record = match &self.store {
            Store::File(upload) => {
                let mut numbered = (1..).zip(read(&self.game, upload)?.flatten());
                numbered.find(|(number, _)| *number == id).map(|(_, record)| record)
            }
            Store::Database(_) => self.in_database(|it| it.game_numbered(id))?.flatten(),
        };
        record.ok_or_else(|| Error::input(format!("there is no game {id}")).at(&self.title))
    }
}
