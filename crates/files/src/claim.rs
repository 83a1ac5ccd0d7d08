//! The right to write a file that a user has named.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

use tetrarch_core::{Error, Result};

use crate::inputs::{OutputEntry, check_is_no_input};
use crate::reading::{read_stream, unreadable};
use crate::{Checksum, Lock, Replacement};

/// An output, taken before the work that fills it begins. While the claim lasts no other run can
/// take the file, and the file is replaced only if it holds contents that were allowed.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    allowed: Vec<Checksum>,
    allows_any: bool,
    /// `None` if the file may be an input too.
    entry: Option<OutputEntry>,
    _lock: Lock,
}

fn refusal(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::WouldBlock => {
            Error::input("another run is writing it; wait until that ends, or name another")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            Error::Failure(format!("cannot be written: {error}"))
        }
        _ => Error::input(format!("cannot be written: {error}")),
    }
}

impl Claim {
    /// Fails if the file cannot be written, if another run is writing it, or if it is one of this
    /// run's inputs.
    pub fn new(path: &Path) -> Result<Self> {
        let entry = OutputEntry::new(path)?;
        Ok(Self { entry: Some(entry), ..Self::in_place(path)? })
    }

    /// The same for a file that is meant to be an input too.
    pub fn in_place(path: &Path) -> Result<Self> {
        let is_folder =
            path.file_name().is_none() || path.to_string_lossy().ends_with(is_separator);
        if is_folder || path.exists() && !path.is_file() {
            let cause = "is no ordinary file; name a file to write";
            return Err(Error::input(cause).at(path.display()));
        }
        // A lock that was left behind does not show that the folder can be written.
        let lock = Lock::acquire(path).and_then(|lock| Replacement::create(path).map(|_| lock));
        Ok(Self {
            path: path.to_owned(),
            allowed: Vec::new(),
            allows_any: false,
            entry: None,
            _lock: lock.map_err(|error| refusal(error).at(path.display()))?,
        })
    }

    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Lets the file be replaced while it holds these contents.
    pub fn allow(&mut self, contents: Checksum) {
        self.allowed.push(contents);
    }

    /// Lets the file be replaced whatever it holds, as `--force` does.
    pub fn allow_any(&mut self) {
        self.allows_any = true;
    }

    /// Whether there is a file that may not be replaced.
    pub fn is_in_the_way(&self) -> bool {
        let Ok(file) = self.path.metadata() else { return false };
        let is_allowed = || {
            !self.allowed.is_empty()
                && !file.permissions().readonly()
                && Checksum::of_file(&self.path).is_some_and(|it| self.allowed.contains(&it))
        };
        !(file.is_file() && (self.allows_any || is_allowed()))
    }

    /// Fails if the file [is in the way](Self::is_in_the_way), for a command that has `--force`.
    pub fn check(&self) -> Result<()> {
        if self.is_in_the_way() {
            let cause = "already exists; choose another name, or replace it with --force";
            return Err(Error::input(cause).at(self.path.display()));
        }
        Ok(())
    }

    /// What an earlier run has left in the file, if there is one.
    pub fn read(&self, max_megabytes: u64) -> Result<Option<Vec<u8>>> {
        let bytes = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(unreadable).and_then(|it| read_stream(it, max_megabytes)),
        };
        bytes.map(Some).map_err(|error| error.at(self.path.display()))
    }

    /// The user may have made or edited the file since it was claimed.
    fn check_again(&self) -> Result<()> {
        if self.entry.is_some() {
            check_is_no_input(&self.path)?;
        }
        if self.is_in_the_way() {
            let cause = "has been made or changed during the run, and is left as it is";
            return Err(Error::input(cause).at(self.path.display()));
        }
        Ok(())
    }

    /// Begins new contents, to be written piece by piece.
    pub fn begin(&self) -> Result<Replacement> {
        Replacement::new(&self.path)
    }

    /// Puts those in their place, with `header` over their beginning.
    pub fn finish(&self, contents: Replacement, header: &[u8]) -> Result<()> {
        self.check_again()?;
        contents.finish(header)
    }

    /// Writes the whole file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        if self.is_in_the_way() && Checksum::of_file(&self.path) == Some(Checksum::of(bytes)) {
            return Ok(());
        }
        self.finish(self.begin()?, bytes)
    }

    /// The same for a file that is written again and again.
    pub fn update(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        if !self.allows_any {
            self.allowed = vec![Checksum::of(bytes)];
        }
        Ok(())
    }

    /// Removes the file, if it may be replaced. A link stays, and leads to the next one.
    pub fn remove(&self) {
        if self.check_again().is_ok() {
            self.path.canonicalize().and_then(fs::remove_file).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = folder.read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_file_that_appears_or_changes_during_the_run_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let mut claim = Claim::new(&path).unwrap();
        claim.update(b"first").unwrap();
        claim.update(b"second").unwrap();
        fs::write(&path, "edited").unwrap();
        assert!(claim.update(b"third").unwrap_err().to_string().contains("left as it is"));
        claim.remove();
        drop(claim);
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(names(folder.path()), ["out"]);
    }

    #[test]
    fn of_many_rivals_one_at_a_time_holds_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        let add_a_byte = || {
            let mut claim = loop {
                match Claim::new(&path) {
                    Ok(claim) => break claim,
                    Err(error) => assert!(error.to_string().contains("another run"), "{error}"),
                }
                std::thread::yield_now();
            };
            claim.allow_any();
            let mut bytes = claim.read(1).unwrap().unwrap_or_default();
            bytes.push(0);
            claim.write(&bytes).unwrap();
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..25).for_each(|_| add_a_byte()));
            }
        });
        assert_eq!(fs::read(&path).unwrap().len(), 100);
        assert_eq!(names(folder.path()), ["count"]);
    }

    #[test]
    fn only_what_a_killed_run_has_left_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let kept = [".tetrarch-out.2.aaaaaa.tmp", ".tetrarch-out.lock", "out.partial"];
        for name in kept.iter().chain(&[".tetrarch-out.aaaaaa.tmp"]) {
            fs::write(folder.path().join(name), "text").unwrap();
        }
        drop(Claim::new(&folder.path().join("out")).unwrap());
        assert_eq!(names(folder.path()), kept);
    }

    #[test]
    fn the_longest_name_can_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let name = "n".repeat(255);
        Claim::new(&folder.path().join(&name)).unwrap().write(b"text").unwrap();
        assert_eq!(names(folder.path()), [name]);
    }
}
