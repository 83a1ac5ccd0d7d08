//! Holding a file against other runs.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use tempfile::TempDir;

use crate::identity::resolve;
use crate::replacement::{own_prefix, prefix_of_temporary, temporary_names};

/// The lock on a file, which need not exist. It is an empty file `.tetrarch-NAME.lock` beside that.
/// The system lets go of it however the process ends, so one that is left behind is in nobody's way.
#[derive(Debug)]
pub struct Lock {
    names: Names,
    _file: Handle,
}

/// Where a lock and the temporary files that it covers lie.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Names {
    folder: PathBuf,
    prefix: String,
}

fn held() -> MutexGuard<'static, Vec<Names>> {
    static HELD: Mutex<Vec<Names>> = Mutex::new(Vec::new());
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Names {
    fn lock(&self) -> PathBuf {
        self.folder.join(format!("{}lock", self.prefix))
    }

    fn remove_temporaries(&self) {
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            if prefix_of_temporary(&entry.file_name()) == Some(&self.prefix) {
                let path = entry.path();
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
            }
        }
    }

    /// A file that holds anything is not ours, though it serves as a lock.
    fn remove_lock(&self) {
        if self.lock().symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            fs::remove_file(self.lock()).ok();
        }
    }
}

/// Opens a lock's file that is there already. Returns `None` if it has gone since.
fn open_existing(path: &Path) -> io::Result<Option<File>> {
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        return Err(io::Error::other(format!("{} is in the way", path.display())));
    }
    // Another user's may only be read. That is enough, but for a network file system.
    match File::options().write(true).open(path).or_else(|_| File::open(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

impl Lock {
    /// Takes the lock, and removes the temporary files that a killed run has left under it. Fails
    /// with [`ErrorKind::WouldBlock`] if another run holds it.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        let target = resolve(path)?;
        let folder = target.parent().expect("a resolved path has a folder").to_owned();
        let names = Names { folder, prefix: own_prefix(&target) };
        let path = names.lock();
        loop {
            let (file, is_left_over) = match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    let Some(file) = open_existing(&path)? else { continue };
                    (file, true)
                }
                created => (created?, false),
            };
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                // Where there are no locks, the file's existence is the lock.
                Err(TryLockError::Error(_)) if !is_left_over => {}
                Err(TryLockError::Error(error)) => {
                    let cause =
                        format!("{error}; if no other run is at work, remove {}", path.display());
                    return Err(io::Error::other(cause));
                }
            }
            let file = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(current) if current == file => {}
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                // A run that has just ended has removed the file that we locked.
                _ => continue,
            }
            if is_left_over {
                names.remove_temporaries();
            }
            held().push(names.clone());
            return Ok(Self { names, _file: file });
        }
    }

    /// A new folder beside the file. If a kill leaves it, the lock's next holder removes it.
    pub fn temporary_folder(&self) -> io::Result<TempDir> {
        temporary_names(&self.names.prefix).tempdir_in(&self.names.folder)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut held = held();
        if let Some(index) = held.iter().position(|names| *names == self.names) {
            held.swap_remove(index).remove_lock();
        }
    }
}

/// Removes every lock and its temporary files, for a process that exits without dropping them.
pub fn release_locks() {
    for names in held().drain(..) {
        names.remove_temporaries();
        names.remove_lock();
    }
}
