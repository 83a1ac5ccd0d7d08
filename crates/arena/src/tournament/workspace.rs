//! The lock on a tournament's database, and the folder beside it for copies of its players.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tetrarch_core::{Error, Result};

pub(super) struct Workspace {
    pub folder: PathBuf,
    /// The system lets go of it when the process ends, however that happens.
    lock: (PathBuf, File),
}

/// A new folder within `folder`, which lasts as long as the value.
pub(super) fn scratch(folder: &Path) -> Result<TempDir> {
    tempfile::tempdir_in(folder).map_err(|error| {
        Error::Failure(format!(
            "{}: cannot be written: {error}; is the disk full?",
            folder.display()
        ))
    })
}

/// Whether `file` is still the one at `path`, and was not removed by a run that has just ended.
fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    let number = |found: fs::Metadata| std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let number = |_| ();
    file.metadata().ok().map(number) == path.metadata().ok().map(number)
}

impl Workspace {
    pub fn claim(database: &Path) -> Result<Self> {
        let real = database
            .canonicalize()
            .or_else(|_| std::path::absolute(database))
            .map_err(Error::input)?;
        let [lock, folder] = ["-lock", "-work"].map(|ending| {
            let mut name = real.clone().into_os_string();
            name.push(ending);
            PathBuf::from(name)
        });
        let refuse = |error: std::io::Error| {
            match error.kind() {
                std::io::ErrorKind::StorageFull => {
                    Error::Failure(format!("the disk is full: {error}"))
                }
                _ => Error::input(format!(
                    "cannot be opened: {error}; does its folder exist, and may you write there?"
                )),
            }
            .at(database.display())
        };
        let file = loop {
            let file = File::options().append(true).create(true).open(&lock).map_err(refuse)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &lock) => break file,
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(refuse(error)),
                Err(TryLockError::WouldBlock) => {
                    let cause =
                        "is locked: another tournament is running on it, and must end first";
                    return Err(Error::input(cause).at(database.display()));
                }
            }
        };
        // What a killed run has left.
        fs::remove_dir_all(&folder).ok();
        let workspace = Self { folder, lock: (lock, file) };
        fs::create_dir_all(&workspace.folder).map_err(refuse)?;
        Ok(workspace)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
        fs::remove_file(&self.lock.0).ok();
    }
}
