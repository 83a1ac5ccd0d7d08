//! Games in an SQLite file. `schema.sql` describes its tables.

use rusqlite::Row;
use rusqlite::types::FromSqlError;
use serde::de::DeserializeOwned;
mod files;
mod guests;
mod history;
mod journal;
mod listing;
mod progress;
mod reading;
mod register;
mod store;
mod writing;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use history::{KeptRun, KeptStanding};
pub use progress::{Progress, ProgressWriter, RunState};
pub use reading::Selection;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};
pub(crate) use store::MatchStore;
use tetrarch_core::{Error, Result, Side, StopSignal, quoted};
pub use writing::{StoredPlayer, UnsavedGame, identify_game};

/// Marks the file as ours: `TTRC`.
const APPLICATION_ID: i32 = 0x5454_5243;
const VERSION: i32 = 1;
/// How long to wait while another program writes, or reads while we would write.
const PATIENCE: Duration = Duration::from_secs(10);
const WINNERS: [(Option<Side>, &str); 3] =
    [(Some(Side::First), "first"), (Some(Side::Second), "second"), (None, "draw")];
/// The result of a game in which both sides failed.
const VOID: &str = "neither";

/// An open file of games.
#[derive(Debug)]
pub struct Database {
    connection: Connection,
    path: PathBuf,
}

impl Database {
    /// Opens a database of `game`, or makes one where there is no file or an empty one.
    pub fn open_or_create(path: &Path, game: &str) -> Result<Self> {
        let has_log = journal::has_write_ahead_log(path);
        if has_log {
            journal::remove_foreign_log(path);
        }
        let mut database = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        database.create_if_empty(game).map_err(|error| explain(path, error))?;
        database.check(game)?;
        if has_log {
            database.use_rollback_journal()?;
        }
        Ok(database)
    }

    /// The same for one that need not survive a crash, and is then much quicker to write.
    pub fn open_scratch(path: &Path, game: &str) -> Result<Self> {
        let database = Self::open_or_create(path, game)?;
        let settings = "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY";
        database.attempt(|connection| connection.execute_batch(settings)).map(|()| database)
    }

    /// Opens a database of `game` to add to it, unless there is no file or an empty one.
    pub fn open_if_present(path: &Path, game: &str) -> Result<Option<Self>> {
        let is_present = path.metadata().is_ok_and(|file| file.len() > 0);
        is_present.then(|| Self::open_or_create(path, game)).transpose()
    }

    fn use_rollback_journal(&self) -> Result<()> {
        self.attempt(|connection| connection.execute_batch("PRAGMA journal_mode = DELETE"))
    }

    /// Opens a database of `game` that exists.
    pub fn open(path: &Path, game: &str) -> Result<Self> {
        let database = Self::open_any(path)?;
        database.check(game).map(|()| database)
    }

    /// Opens a database that exists, whatever its [`game`](Self::game).
    pub fn open_any(path: &Path) -> Result<Self> {
        if let Err(error) = path.metadata() {
            return Err(Error::input(format!("cannot be read: {error}")).at(path.display()));
        }
        let has_log = journal::has_write_ahead_log(path);
        let database = if has_log && !journal::may_convert(path) {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Self::connect_to(path, journal::read_only_uri(path).as_ref(), flags)?
        } else if has_log {
            journal::remove_foreign_log(path);
            let database = Self::connect(path, OpenFlags::empty())?;
            database.game()?;
            // It can be read all the same, if another program has it open.
            database.use_rollback_journal().ok();
            database
        } else {
            Self::connect(path, OpenFlags::empty())?
        };
        database.game().map(|_| database)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        // SQLite gives names such as `:memory:` and `file:x` meanings of their own.
        let plain = Path::new(".").join(path);
        Self::connect_to(path, &plain, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)
    }

    fn connect_to(path: &Path, address: &Path, flags: OpenFlags) -> Result<Self> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::input("a database must be a plain file").at(path.display()));
        }
        let connection =
            Connection::open_with_flags(address, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
                .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
                .map_err(|error| explain(path, error))?;
        Ok(Self { connection, path: path.to_owned() })
    }

    fn create_if_empty(&mut self, game: &str) -> rusqlite::Result<()> {
        // SQLite takes a file of one byte for an empty database, and would overwrite it.
        if self.path.metadata().is_ok_and(|found| found.len() == 1) {
            return Ok(());
        }
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if change.query_one("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))? {
            change.execute_batch(include_str!("schema.sql"))?;
            change.execute("INSERT INTO about VALUES (?)", [game])?;
            change.pragma_update(None, "application_id", APPLICATION_ID)?;
            change.pragma_update(None, "user_version", VERSION)?;
        }
        change.commit()
    }

    /// The name of the game that it holds.
    pub fn game(&self) -> Result<String> {
        let refuse = |cause: String| Err(Error::input(cause).at(self.path.display()));
        let pragma = |name| {
            self.attempt(|connection| {
                connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0))
            })
        };
        if pragma("application_id")? != APPLICATION_ID {
            return refuse("not a Tetrarch database".to_owned());
        }
        let version = pragma("user_version")?;
        if version != VERSION {
            return refuse(format!(
                "a database of version {version}, but this build reads version {VERSION}"
            ));
        }
        self.attempt(|connection| {
            connection.query_one("SELECT game FROM about", [], |row| row.get(0))
        })
    }

    fn check(&self, game: &str) -> Result<()> {
        let held = self.game()?;
        let refusal = || Error::input(format!("a database of {}, not of {game}", quoted(&held)));
        if held == game { Ok(()) } else { Err(refusal().at(self.path.display())) }
    }

    /// Makes all of a change, or none.
    fn change<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.attempt(|connection| transact(connection, work))
    }

    /// The same for games, which are not to be lost because someone reads the file for a long time.
    /// It waits for that until `stop` is raised.
    fn change_patiently(
        &self,
        stop: &StopSignal,
        work: impl Fn(&Connection) -> rusqlite::Result<()>,
    ) -> Result<()> {
        let is_busy =
            |error: &rusqlite::Error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        self.attempt(|connection| {
            loop {
                match transact(connection, &work) {
                    Err(error) if is_busy(&error) && !stop.is_raised() => {}
                    done => return done,
                }
            }
        })
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, error))
    }
}

/// A column that holds JSON.
fn parsed<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str()?;
    serde_json::from_str(text).map_err(|error| FromSqlError::Other(error.into()).into())
}

fn transact<T>(
    connection: &Connection,
    work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let change = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    let done = work(&change)?;
    change.commit().map(|()| done)
}

fn explain(path: &Path, error: rusqlite::Error) -> Error {
    let detail = error.sqlite_error().map(|error| error.extended_code.get());
    let explained = match error.sqlite_error_code() {
        _ if detail == Some(rusqlite::ffi::SQLITE_READONLY_ROLLBACK) => Error::input(
            "a run was killed as it wrote the database; someone who may write there must open it once",
        ),
        Some(ErrorCode::NotADatabase) => Error::input("not a Tetrarch database"),
        Some(ErrorCode::CannotOpen) => {
            Error::input("cannot be opened; does its folder exist, and may you write there?")
        }
        Some(ErrorCode::ReadOnly) => Error::input("the database is read-only"),
        Some(ErrorCode::DatabaseBusy) => {
            Error::Failure("another program keeps the database locked".to_owned())
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::Failure(format!(
            "the database cannot be used: {error}; is the disk full? The games in it are intact"
        )),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => {
            Error::input(format!("damaged database: {error}"))
        }
        Some(_) => Error::Failure(format!("the database cannot be used: {error}")),
    };
    explained.at(path.display())
}
