//! The checksums of files that we have written, by which a later run tells them from a user's.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Replacement};

const VERSION: u32 = 2;
const MAX_MEGABYTES: u64 = 1024;

/// The file is the line `version 2`, and then lines of a checksum, a space and a name. A line is added
/// before its file is written, so after a kill both the old contents and the new are known.
/// Version 1 has no such lines.
pub struct ChecksumList {
    path: PathBuf,
    /// `None` while there is no file.
    pub version: Option<u32>,
    /// The latest checksum of each name is the last.
    checksums: BTreeMap<String, Vec<Checksum>>,
    journal: Option<File>,
}

impl ChecksumList {
    /// The list at `path`, which is empty if there is no file.
    pub fn read(path: PathBuf) -> Result<Self> {
        let mut manifest = Self { path, version: None, checksums: BTreeMap::new(), journal: None };
        if !manifest.path.exists() {
            return Ok(manifest);
        }
        let text = files::read_text(&manifest.path, MAX_MEGABYTES)?;
        let mut lines = text.lines();
        let version = lines.next().and_then(|line| line.strip_prefix("version ")?.parse().ok());
        let cause = match version {
            Some(1..=VERSION) => None,
            Some(other) => Some(format!("is of version {other}, but this build reads {VERSION}")),
            None => Some("is damaged, or no file of Tetrarch's; move it away".to_owned()),
        };
        if let Some(cause) = cause {
            return Err(Error::input(cause).at(manifest.path.display()));
        }
        manifest.version = version;
        // A kill may have cut the last line short.
        for (checksum, name) in lines.filter_map(|line| line.split_once(' ')) {
            manifest
                .checksums
                .entry(name.to_owned())
                .or_default()
                .extend(checksum.parse::<Checksum>());
        }
        Ok(manifest)
    }

    /// What we have written under this name.
    pub fn checksums(&self, name: &str) -> &[Checksum] {
        self.checksums.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the file at `path` holds what we wrote under `name`.
    pub fn is_untouched(&self, name: &str, path: &Path) -> bool {
        let known = self.checksums(name);
        !known.is_empty() && Checksum::of_file(path).is_some_and(|it| known.contains(&it))
    }

    /// Records contents that are about to be written.
    pub fn add(&mut self, name: &str, checksum: Checksum) -> Result<()> {
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None => {
                self.save()?;
                let opened = File::options().append(true).open(&self.path);
                opened.map_err(|error| files::unwritable(&self.path, error))?
            }
        };
        let written = self.journal.insert(journal).write_all(line(name, checksum).as_bytes());
        written.map_err(|error| files::unwritable(&self.path, error))?;
        self.checksums.entry(name.to_owned()).or_default().push(checksum);
        Ok(())
    }

    /// Forgets all but the latest contents of the names that are still in use.
    pub fn finish(mut self, is_in_use: impl Fn(&str) -> bool) -> Result<()> {
        self.journal = None;
        self.checksums.retain(|name, _| is_in_use(name));
        for checksums in self.checksums.values_mut() {
            checksums.drain(..checksums.len().saturating_sub(1));
        }
        self.save()
    }

    fn save(&self) -> Result<()> {
        let header = format!("version {VERSION}\n");
        let mut file = Replacement::new(&self.path)?;
        file.write(header.as_bytes())?;
        for (name, checksums) in &self.checksums {
            for &checksum in checksums {
                file.write(line(name, checksum).as_bytes())?;
            }
        }
        file.finish(header.as_bytes())
    }
}

fn line(name: &str, checksum: Checksum) -> String {
    format!("{checksum} {name}\n")
}
