//! A file to be written at the end of long work, which is checked before the work begins.

use std::fmt;
use std::path::PathBuf;

use tetrarch_core::Result;
use tetrarch_files::{Claim, Replacement};

use crate::sanitize;

/// A file that a user has named for a result.
pub struct Output {
    /// As the user named it.
    pub path: PathBuf,
    claim: Claim,
}

impl Output {
    /// Fails if the file is in the way, is an input, is another run's, or cannot be written.
    pub fn claim(path: PathBuf, may_replace: bool) -> Result<Self> {
        Self::new(Claim::new(&path)?, may_replace)
    }

    /// The same for a file that is claimed already.
    pub fn new(mut claim: Claim, may_replace: bool) -> Result<Self> {
        if may_replace {
            claim.allow_any();
        }
        claim.check()?;
        Ok(Self { path: claim.path().to_owned(), claim })
    }

    /// Begins a file that is written piece by piece.
    pub fn begin(&self) -> Result<Replacement> {
        self.claim.begin()
    }

    /// Puts that in its place.
    pub fn finish(&self, file: Replacement, header: &[u8]) -> Result<()> {
        self.claim.finish(file, header)
    }

    /// Writes the whole file.
    pub fn write(&self, text: &str) -> Result<()> {
        self.claim.write(text.as_bytes())
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&sanitize(&self.path.to_string_lossy()))
    }
}
