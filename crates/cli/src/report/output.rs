//! A file to be written at the end of long work, which is checked before the work begins.

use std::fmt;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use tetrarch_core::files::Replacement;
use tetrarch_core::{Error, Result, files};

use crate::commands::printing::harmless;

pub(crate) struct Output {
    pub path: PathBuf,
    may_replace: bool,
}

impl Output {
    /// Fails if the file is in the way, or cannot be written.
    pub fn claim(path: PathBuf, may_replace: bool) -> Result<Self> {
        Self::claim_for(path, may_replace, None)
    }

    /// The same, but a file that already holds `text` is not in the way.
    pub fn claim_for(path: PathBuf, may_replace: bool, text: Option<&str>) -> Result<Self> {
        let output = Self { path, may_replace };
        output.check(text)?;
        files::check_writable(&output.path)?;
        Ok(output)
    }

    /// The same, but a file whose first line is `heading` is an earlier edition, and not in the way.
    pub fn claim_anew(path: PathBuf, may_replace: bool, heading: &str) -> Result<Self> {
        let mut start = Vec::new();
        if let Some(file) = path.is_file().then(|| fs::File::open(&path).ok()).flatten() {
            file.take(heading.len() as u64).read_to_end(&mut start).ok();
        }
        Self::claim(path, may_replace || start == heading.as_bytes())
    }

    fn check(&self, text: Option<&str>) -> Result<()> {
        let is_same = |text| holds(&self.path, text);
        let cause = if self.path.exists() && !self.path.is_file() || self.path.file_name().is_none()
        {
            "is no ordinary file; name a file to write"
        } else if self.path.symlink_metadata().is_ok()
            && !self.may_replace
            && !text.is_some_and(is_same)
        {
            "already exists; choose another name, or replace it with --force"
        } else {
            return Ok(());
        };
        Err(Error::input(cause).at(self))
    }

    /// Puts a file that was written piece by piece in its place.
    pub fn finish(&self, file: Replacement, header: &[u8]) -> Result<()> {
        self.check(None)?;
        file.finish(header)
    }

    pub fn write(&self, text: &str) -> Result<()> {
        // The user may have made such a file since.
        self.check(Some(text))?;
        files::write_atomically(&self.path, text.as_bytes())
    }
}

fn holds(path: &Path, text: &str) -> bool {
    path.metadata().is_ok_and(|file| file.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&harmless(&self.path.to_string_lossy()))
    }
}
