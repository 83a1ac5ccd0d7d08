//! Replacing a file in one step.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};
use tetrarch_core::{Error, Result};

use crate::Checksum;
use crate::identity::resolve;

/// How the names of our locks, temporary files, work folders and manifests begin.
pub const OWN_PREFIX: &str = ".tetrarch-";
const RANDOM_CHARS: usize = 6;
const TEMPORARY_SUFFIX: &str = ".tmp";
/// Leaves room for a prefix and a suffix within the usual 255 bytes.
const MAX_NAME_BYTES: usize = 200;

/// The error for a write that has failed in the course of the work.
pub fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::Failure(format!("{}: cannot be written: {error}", path.display()))
}

/// A new folder within `folder`, which lasts as long as the value.
pub fn scratch(folder: &Path) -> Result<tempfile::TempDir> {
    tempfile::TempDir::with_prefix_in(OWN_PREFIX, folder).map_err(|error| {
        let folder = folder.display();
        Error::Failure(format!("{folder}: cannot be written: {error}; is the disk full?"))
    })
}

/// `.tetrarch-NAME.`, with which the names of a file's lock and temporary files begin.
pub(crate) fn own_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default();
    match name.to_str().filter(|name| name.len() <= MAX_NAME_BYTES) {
        Some(name) => format!("{OWN_PREFIX}{name}."),
        None => format!("{OWN_PREFIX}{}.", Checksum::of(name.as_encoded_bytes())),
    }
}

/// `.tetrarch-NAME.KIND` beside a file, for what we keep about it.
pub fn own_file(path: &Path, kind: &str) -> PathBuf {
    path.with_file_name(own_prefix(path) + kind)
}

/// Makes names such as `.tetrarch-NAME.a1B2c3.tmp`, given their [`own_prefix`].
pub(crate) fn temporary_names(prefix: &str) -> Builder<'_, 'static> {
    let mut builder = Builder::new();
    builder.prefix(prefix).rand_bytes(RANDOM_CHARS).suffix(TEMPORARY_SUFFIX);
    builder
}

/// The [`own_prefix`] from which [`temporary_names`] has made this name, if it has.
pub(crate) fn prefix_of_temporary(name: &OsStr) -> Option<&str> {
    let name = name.to_str()?.strip_suffix(TEMPORARY_SUFFIX)?;
    let (prefix, random) = name.split_at_checked(name.len().checked_sub(RANDOM_CHARS)?)?;
    let is_random = random.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_random && prefix.starts_with(OWN_PREFIX) && prefix.ends_with('.')).then_some(prefix)
}

/// Whether a file of this name is the temporary one of a [`Replacement`].
pub fn is_temporary(name: &OsStr) -> bool {
    prefix_of_temporary(name).is_some()
}

/// A file that takes its place in one step, so that a kill leaves either the old contents or the new.
/// It keeps the old file's mode, and a link to that stays a link. If it is dropped first, it leaves nothing.
#[derive(Debug)]
pub struct Replacement {
    /// As the user named it.
    path: PathBuf,
    target: PathBuf,
    file: BufWriter<File>,
    temporary: TempPath,
}

impl Replacement {
    /// Begins the new contents of `path`.
    pub fn new(path: &Path) -> Result<Self> {
        Self::create(path).map_err(|error| unwritable(path, error))
    }

    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let target = resolve(path)?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // Nobody may read it who may not read the old file.
        #[cfg(unix)]
        if target.exists() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let folder = target.parent().expect("a resolved path has a folder");
        let made = temporary_names(&own_prefix(&target)).make_in(folder, |it| options.open(it))?;
        let (file, temporary) = made.into_parts();
        Ok(Self { path: path.to_owned(), target, file: BufWriter::new(file), temporary })
    }

    /// Adds to them.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| unwritable(&self.path, error))
    }

    /// Writes `header` over their beginning, waits for the disk, and puts the file in its place.
    pub fn finish(mut self, header: &[u8]) -> Result<()> {
        let file = &mut self.file;
        (file.rewind().and_then(|()| file.write_all(header)))
            .and_then(|()| file.flush())
            .and_then(|()| file.get_ref().sync_all())
            .map_err(|error| unwritable(&self.path, error))?;
        self.finish_unsynced()
    }

    /// Puts the file in its place at once, for when there are too many to wait for the disk.
    pub fn finish_unsynced(self) -> Result<()> {
        let Self { path, target, file, temporary } = self;
        let persist = || {
            let file = file.into_inner()?;
            if let Ok(old) = target.metadata() {
                copy_access(&old, &file)?;
            }
            drop(file);
            // On Windows, only this renaming replaces a file that somebody is reading.
            std::fs::rename(&temporary, &target)
        };
        persist().map_err(|error| unwritable(&path, error))
    }
}

#[cfg(unix)]
fn copy_access(old: &Metadata, file: &File) -> io::Result<()> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Only root may give a file away, and only a member to a group.
    fchown(file, Some(old.uid()), None).ok();
    fchown(file, None, Some(old.gid())).ok();
    let new = file.metadata()?;
    let mut mode = old.mode() & 0o777;
    if new.gid() != old.gid() {
        // Another group gets what everyone gets.
        mode = (mode & 0o707) | ((mode & 0o007) << 3);
    }
    // A file system without modes shows one for all files, and refuses to set it.
    if new.mode() & 0o777 == mode {
        Ok(())
    } else {
        file.set_permissions(Permissions::from_mode(mode))
    }
}

#[cfg(not(unix))]
fn copy_access(old: &Metadata, file: &File) -> io::Result<()> {
    file.set_permissions(old.permissions())
}
