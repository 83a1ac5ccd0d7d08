//! A site's folder, in which only files that are as we wrote them are replaced or removed.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Lock, OWN_PREFIX, Replacement};

use super::upgrade;
use crate::ChecksumList;

/// It also marks the folder as a site's.
const MANIFEST: &str = ".tetrarch-site";
const FOLDERS: [&str; 4] = ["games", "entries", "logs", "runs"];
/// The files that every site has.
const TOP_FILES: [&str; 5] =
    ["index.html", "replay.html", "standings.csv", "cross.csv", "faults.csv"];

/// Files are named by their paths from the top, with `/` on every system.
pub(super) struct SiteFolder {
    path: PathBuf,
    may_replace: bool,
    state: Mutex<SiteFileState>,
    _lock: Lock,
    /// After the lock, which lies in them.
    _made: NewFolders,
}

struct SiteFileState {
    manifest: ChecksumList,
    /// The files of the site as it is now.
    current: HashSet<String>,
    /// Those of them that a user's file has kept from being written.
    blocked: BTreeSet<String>,
}

/// Folders that were made for a site, the innermost first. If it is never written, they go again.
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make(folder: &Path) -> io::Result<Self> {
        let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
        let made = Self(folder.ancestors().take_while(is_missing).map(Path::to_owned).collect());
        fs::create_dir_all(folder).map(|()| made)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            fs::remove_dir(folder).ok();
        }
    }
}

fn in_the_way(path: &Path) -> Error {
    let cause = "is not as a tournament left it; move it away, or replace it with --force";
    Error::input(cause).at(path.display())
}

/// The plain files at the top of a site and in its own folders.
fn list(site: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for folder in FOLDERS.map(|name| format!("{name}/")).into_iter().chain([String::new()]) {
        for entry in site.join(&folder).read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file())
                && let Some(name) = entry.file_name().to_str()
            {
                names.push(format!("{folder}{name}"));
            }
        }
    }
    names
}

/// Whether a killed run has left it. At the top, other runs may have outputs of their own.
fn is_left_over(name: &str) -> bool {
    let is_for = |top: &&str| name.starts_with(&format!("{OWN_PREFIX}{top}."));
    Path::new(name).file_name().is_some_and(files::is_temporary)
        && (name.contains('/') || TOP_FILES.iter().any(is_for))
}

impl SiteFolder {
    pub fn claim(path: &Path, may_replace: bool) -> Result<Self> {
        let refuse = |cause: &str| Error::input(cause).at(path.display());
        let mut entries = path.read_dir().into_iter().flatten().flatten();
        let holds_others =
            entries.any(|it| !it.file_name().to_string_lossy().starts_with(OWN_PREFIX));
        if path.exists() && !path.is_dir() {
            return Err(refuse("is no folder"));
        } else if holds_others && !may_replace && !path.join(MANIFEST).exists() {
            return Err(refuse(
                "holds other files; choose another folder, or write into it with --force",
            ));
        }
        let refuse = |error: io::Error| match error.kind() {
            ErrorKind::WouldBlock => refuse("another run is writing it; wait until that ends"),
            _ => refuse(&format!("cannot be written: {error}")),
        };
        let made = NewFolders::make(path).map_err(refuse)?;
        let lock = Lock::acquire(&path.join(MANIFEST)).map_err(refuse)?;
        let manifest = ChecksumList::read(path.join(MANIFEST))?;
        for name in TOP_FILES {
            let file = path.join(name);
            files::check_is_no_input(&file)?;
            let is_ours = match manifest.version {
                Some(1) => upgrade::is_ours(name, &file),
                _ => manifest.is_untouched(name, &file),
            };
            if file.exists() && !is_ours && !may_replace {
                return Err(in_the_way(&file));
            }
        }
        let state = SiteFileState { manifest, current: HashSet::new(), blocked: BTreeSet::new() };
        Ok(Self {
            path: path.to_owned(),
            may_replace,
            state: state.into(),
            _lock: lock,
            _made: made,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn state(&self) -> MutexGuard<'_, SiteFileState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Clears a site of version 1 of its files, and returns a note that says where they are.
    pub fn upgrade(&self, database: &Path) -> Result<Option<String>> {
        if self.state().manifest.version != Some(1) {
            return Ok(None);
        }
        let note = upgrade::move_out(&self.path, &list(&self.path), database)?;
        fs::remove_dir(self.path.join("logs")).ok();
        Ok(note)
    }

    /// Takes over a file that an earlier run wrote, if there is one.
    pub fn keep(&self, name: &str) -> bool {
        let mut state = self.state();
        let path = self.path.join(name);
        let is_kept = if self.may_replace {
            state.manifest.is_untouched(name, &path)
        } else {
            !state.manifest.checksums(name).is_empty() && path.exists()
        };
        if is_kept {
            state.current.insert(name.to_owned());
        }
        is_kept
    }

    /// A user's file of that name is left as it is, and [`finish`](Self::finish) says so.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        let checksum = Checksum::of(text.as_bytes());
        let found = Checksum::of_file(&path);
        let mut state = self.state();
        state.current.insert(name.to_owned());
        let is_ours = |found| found == checksum || state.manifest.checksums(name).contains(&found);
        if path.exists() && !self.may_replace && !found.is_some_and(is_ours) {
            state.blocked.insert(name.to_owned());
            return Ok(());
        }
        state.manifest.add(name, checksum)?;
        drop(state);
        if found == Some(checksum) {
            return Ok(());
        }
        let folder = path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, error))?;
        let mut file = Replacement::new(&path)?;
        file.write(text.as_bytes())?;
        file.finish_unsynced()
    }

    /// Removes our files that are no part of the site any more.
    pub fn finish(self, notify: &dyn Fn(&str)) -> Result<()> {
        let SiteFileState { manifest, current, blocked } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        for name in list(&self.path).into_iter().filter(|name| !current.contains(name)) {
            let path = self.path.join(&name);
            if is_left_over(&name) || manifest.is_untouched(&name, &path) {
                fs::remove_file(&path).map_err(|error| {
                    Error::Failure(format!("{}: cannot be removed: {error}", path.display()))
                })?;
            } else if !manifest.checksums(&name).is_empty() {
                let path = path.display();
                notify(&format!("{path} is no part of the site now, but is kept: it was edited"));
            }
        }
        manifest.finish(|name| current.contains(name))?;
        blocked.first().map_or(Ok(()), |name| Err(in_the_way(&self.path.join(name))))
    }
}
