//! A bot's files, each with a hash of its content.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::identity::{Identity, identify};

const SHOWN_FILES: usize = 3;

/// What a file holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// In bytes.
    pub size: u64,
    /// Of all those bytes.
    pub hash: Identity,
}

impl Content {
    /// Reads a file.
    pub fn of(path: &Path) -> io::Result<Self> {
        Self::read(File::open(path)?)
    }

    fn read(mut source: impl Read) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut chunk = vec![0; 1 << 16];
        let mut size = 0;
        loop {
            let length = source.read(&mut chunk)?;
            if length == 0 {
                return Ok(Self { size, hash: identify(&[&hasher.finalize()]) });
            }
            hasher.update(&chunk[..length]);
            size += length as u64;
        }
    }

    /// Whether a file begins with this, and so has at most been added to.
    pub fn is_start_of(self, path: &Path) -> bool {
        let start = File::open(path).and_then(|file| Self::read(file.take(self.size)));
        start.is_ok_and(|start| start == self)
    }
}

/// The hash of each file, by its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotManifest(pub BTreeMap<String, Identity>);

impl BotManifest {
    /// Stored games are found by it, so it must never change.
    pub fn fingerprint(&self, salt: &[u8]) -> Identity {
        // Folder by folder, which is not the order of the names as text.
        let mut files = Vec::from_iter(&self.0);
        files.sort_by_key(|(name, _)| Path::new(*name));
        let start = identify(&[salt]);
        files.into_iter().fold(start, |all, (name, hash)| identify(&[&all, name.as_bytes(), hash]))
    }

    /// How it differs from an earlier one, in words, if it does in a file that `counts`.
    pub fn changes_since(&self, earlier: &Self, counts: impl Fn(&str) -> bool) -> Option<String> {
        let names = BTreeSet::from_iter(self.0.keys().chain(earlier.0.keys()));
        let change = |name: &String| match (earlier.0.get(name), self.0.get(name)) {
            (before, now) if before == now || !counts(name) => None,
            (None, _) => Some(format!("{name} is new")),
            (_, None) => Some(format!("{name} is gone")),
            _ => Some(format!("{name} has changed")),
        };
        let mut changes = Vec::from_iter(names.into_iter().filter_map(change));
        if changes.len() > SHOWN_FILES {
            let rest = changes.len() - SHOWN_FILES;
            changes.truncate(SHOWN_FILES);
            changes.push(format!("and {rest} more"));
        }
        (!changes.is_empty()).then(|| changes.join(", "))
    }
}
