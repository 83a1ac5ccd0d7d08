//! The lock on a tournament's database, and the folder beside it for copies of its players.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tetrarch_core::{Error, Result};
use tetrarch_files::Lock;

pub(crate) struct Workspace {
    pub folder: PathBuf,
    _temporary: TempDir,
    /// After the folder, which it guards.
    _lock: Lock,
}

fn refusal(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::WouldBlock => {
            Error::input("is locked: another tournament is running on it, and must end first")
        }
        ErrorKind::StorageFull => Error::Failure(format!("the disk is full: {error}")),
        _ => Error::input(format!(
            "cannot be opened: {error}; does its folder exist, and may you write there?"
        )),
    }
}

impl Workspace {
    pub fn claim(database: &Path) -> Result<Self> {
        let refuse = |error| refusal(error).at(database.display());
        let lock = Lock::acquire(database).map_err(refuse)?;
        let temporary = lock.temporary_folder().map_err(refuse)?;
        Ok(Self { folder: temporary.path().to_owned(), _temporary: temporary, _lock: lock })
    }
}
