//! Keeping a database one plain file.
//!
//! It has a rollback journal, which exists only during a write and works on network file systems. A
//! file may also come with a write-ahead log, whose readers make two files beside it. Its owner takes
//! that off, and anyone else reads it without making them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{APPLICATION_ID, Database};

const MAGIC: &[u8] = b"SQLite format 3\0";
/// The endings of the files that SQLite keeps beside a database.
const SIDECARS: [&str; 3] = ["-journal", "-wal", "-shm"];
const READ_VERSION_AT: usize = 19;
const APPLICATION_ID_AT: usize = 68;
const HEADER_BYTES: usize = 100;

/// Only a plain file is looked into, since that would rob a pipe of its first bytes.
fn header(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let mut header = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut header).ok()?;
    header.starts_with(MAGIC).then_some(header)
}

fn is_ours(header: &[u8]) -> bool {
    header.get(APPLICATION_ID_AT..).is_some_and(|it| it.starts_with(&APPLICATION_ID.to_be_bytes()))
}

fn sidecar(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push(ending);
    name.into()
}

pub(super) fn has_write_ahead_log(path: &Path) -> bool {
    header(path).is_some_and(|header| header.get(READ_VERSION_AT) == Some(&2))
}

#[cfg(unix)]
fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
fn is_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.permissions().readonly())
}

/// Whether it is a Tetrarch database, and this user's to change.
pub(super) fn may_convert(path: &Path) -> bool {
    #[cfg(unix)]
    let is_owner = path.metadata().is_ok_and(|file| {
        std::os::unix::fs::MetadataExt::uid(&file) == rustix::process::geteuid().as_raw()
    });
    #[cfg(not(unix))]
    let is_owner = true;
    is_owner
        && header(path).is_some_and(|header| is_ours(&header))
        && is_writable(path)
        && sidecar(path, "").parent().is_some_and(is_writable)
}

/// Removes the empty log that another user's reading has left, and that would lock us out.
pub(super) fn remove_foreign_log(path: &Path) {
    let log = sidecar(path, "-wal");
    let index = sidecar(path, "-shm");
    let is_foreign = |file: &Path| file.exists() && !is_writable(file);
    if (is_foreign(&log) || is_foreign(&index)) && !log.metadata().is_ok_and(|it| it.len() > 0) {
        std::fs::remove_file(log).ok();
        std::fs::remove_file(index).ok();
    }
}

/// The address under which SQLite reads a file with a write-ahead log, and makes nothing beside it.
pub(super) fn read_only_uri(path: &Path) -> String {
    let has_games_in_log = sidecar(path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
    let query = if has_games_in_log { "readonly_shm=1" } else { "immutable=1" };
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{escaped}?{query}")
}

impl Database {
    /// Whether a file is SQLite's.
    pub fn is_at(path: &Path) -> bool {
        header(path).is_some()
    }

    /// Whether a file is one of our databases, or lies beside one for a time.
    pub fn owns(path: &Path) -> bool {
        let name = path.to_string_lossy();
        let main = SIDECARS.iter().find_map(|ending| name.strip_suffix(ending));
        header(main.map_or(path, Path::new)).is_some_and(|header| is_ours(&header))
    }

    /// A database's own path, and those of the files that may lie beside it.
    pub fn files_at(path: &Path) -> Vec<PathBuf> {
        [""].into_iter().chain(SIDECARS).map(|ending| sidecar(path, ending)).collect()
    }
}
