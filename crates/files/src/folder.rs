//! The files of a folder that somebody has handed in, and what is no part of it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use tetrarch_core::text::counted;
use tetrarch_core::{Error, Result};

/// The most files in such a folder, or in an archive.
pub const MAX_FOLDER_FILES: usize = 5000;
const SHOWN_NAMES: usize = 3;
/// What tools leave in a folder.
const LITTER: [&str; 8] = [
    "__pycache__",
    "__MACOSX",
    ".git",
    ".DS_Store",
    "Thumbs.db",
    ".ipynb_checkpoints",
    ".venv",
    ".idea",
];
/// Each marks the folder that holds it as an environment of Python's.
pub(crate) const ENVIRONMENT_MARKS: [&str; 4] =
    ["pyvenv.cfg", "conda-meta", "bin/activate_this.py", "Scripts/activate_this.py"];
/// What such a folder holds of the environment. Some people make it their project's folder too.
const ENVIRONMENT_PARTS: &str = "bin Scripts lib lib64 Lib Library DLLs include Include local \
    share etc man ssl conda-meta pyvenv.cfg CACHEDIR.TAG .gitignore";

/// Whether a file or folder of this name is left by a tool, and so is no part of a bot.
pub fn is_litter(name: &OsStr) -> bool {
    LITTER.iter().any(|litter| name == *litter) || name.as_encoded_bytes().starts_with(b"._")
}

pub(crate) fn is_environment_part(name: &OsStr) -> bool {
    ENVIRONMENT_PARTS.split_whitespace().any(|part| name == part)
}

/// The error for more than [`MAX_FOLDER_FILES`].
pub fn too_many_files() -> Error {
    Error::input(format!("holds more than {MAX_FOLDER_FILES} files"))
}

/// The error for files that take more room than that.
pub fn too_large(megabytes: u64) -> Error {
    Error::input(format!("unpacks to more than {megabytes} MB"))
}

/// What was passed over in a folder or an archive, by its paths within that.
#[derive(Debug, Default)]
pub struct LeftOut {
    pub(crate) environments: BTreeSet<PathBuf>,
    /// With all else that is no plain file.
    pub(crate) links: BTreeSet<PathBuf>,
    pub(crate) litter: BTreeSet<PathBuf>,
}

impl LeftOut {
    /// Adds what was passed over in another.
    pub fn include(&mut self, other: Self) {
        self.environments.extend(other.environments);
        self.links.extend(other.links);
        self.litter.extend(other.litter);
    }

    /// It in words, if there is anything.
    pub fn describe(&self) -> Option<String> {
        let kinds = [
            (&self.environments, "virtual environment"),
            (&self.links, "link"),
            (&self.litter, "cache"),
        ];
        let describe = |(paths, kind): (&BTreeSet<PathBuf>, &str)| {
            let names = paths.iter().map(|path| match path.to_string_lossy() {
                name if name.is_empty() => ".".into(),
                name => name,
            });
            let mut names = Vec::from_iter(names.take(SHOWN_NAMES));
            names.extend((paths.len() > SHOWN_NAMES).then(|| "...".into()));
            let count = counted(paths.len() as u64, kind);
            (!paths.is_empty()).then(|| format!("{count} ({})", names.join(", ")))
        };
        let parts = Vec::from_iter(kinds.into_iter().filter_map(describe));
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// The plain files within a folder, in order. No link is followed, since it could lead anywhere.
pub fn files_in(folder: &Path) -> Result<(Vec<PathBuf>, LeftOut)> {
    let mut left_out = LeftOut::default();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let within = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let Some(parent) = within.parent() else { return true };
        let is_mark = |mark: &&str| folder.join(parent).join(mark).symlink_metadata().is_ok();
        let name = entry.file_name();
        if is_litter(name) {
            left_out.litter.insert(name.into());
        } else if is_environment_part(name) && ENVIRONMENT_MARKS.iter().any(is_mark) {
            left_out.environments.insert(parent.to_owned());
        } else if entry.file_type().is_file() || entry.file_type().is_dir() {
            return true;
        } else {
            left_out.links.insert(within.to_owned());
        }
        false
    };
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name();
    for (count, entry) in walk.into_iter().filter_entry(is_wanted).enumerate() {
        let entry = entry.map_err(|error| Error::input(format!("cannot be read: {error}")))?;
        if count > MAX_FOLDER_FILES {
            return Err(too_many_files());
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok((files, left_out))
}
