//! Files that each run writes again, unless somebody else has written or edited them.

use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Result};
use tetrarch_files::{self as files, Checksum, Claim};
use tetrarch_tournament::TournamentConfig;

use crate::{ChecksumList, Output, sanitize};

pub(super) struct UpdatedFiles {
    manifest: ChecksumList,
    outputs: Vec<Output>,
}

fn name_in_manifest(path: &Path) -> String {
    sanitize(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub(super) fn edited(path: &Path) -> Error {
    let cause = "already exists, and is not as a tournament left it; \
        choose another name, or replace it with --force";
    Error::input(cause).at(path.display())
}

/// Whether a file or a folder lies within `folder`, or would once it is made.
pub(super) fn is_within(path: &Path, folder: &Path) -> bool {
    let here = Path::new(".").join(path);
    let place = here.ancestors().find_map(|above| above.canonicalize().ok());
    place.zip(folder.canonicalize().ok()).is_some_and(|(place, folder)| place.starts_with(folder))
}

impl UpdatedFiles {
    /// Fails unless each file is new, is as an earlier run left it, or may be replaced. One that
    /// has no manifest is still ours if it holds just what `expected` gives for it.
    pub fn claim(
        paths: &[PathBuf],
        config: &TournamentConfig,
        may_replace: bool,
        expected: impl FnOnce() -> Vec<String>,
    ) -> Result<Self> {
        let mut claims = Vec::new();
        for path in paths {
            if config.own_files().iter().any(|own| files::is_same(own, path)) {
                let cause = "is one of the tournament's own files; name another";
                return Err(Error::input(cause).at(path.display()));
            }
            claims.push(Claim::new(path)?);
        }
        let manifest = ChecksumList::read(files::own_file(&paths[0], "manifest"))?;
        for claim in &mut claims {
            for &checksum in manifest.checksums(&name_in_manifest(claim.path())) {
                claim.allow(checksum);
            }
        }
        if !may_replace && claims.iter().any(Claim::is_in_the_way) {
            for (claim, text) in claims.iter_mut().zip(expected()) {
                claim.allow(Checksum::of(text.as_bytes()));
            }
        }
        if let Some(claim) = claims.iter().find(|claim| !may_replace && claim.is_in_the_way()) {
            return Err(edited(claim.path()));
        }
        let outputs = claims.into_iter().map(|claim| Output::new(claim, may_replace));
        Ok(Self { manifest, outputs: outputs.collect::<Result<_>>()? })
    }

    pub fn is_within(&self, folder: &Path) -> bool {
        self.outputs.iter().any(|output| is_within(&output.path, folder))
    }

    /// Writes a text into each. Returns their names.
    pub fn write(mut self, texts: impl IntoIterator<Item = String>) -> Result<Vec<String>> {
        for (output, text) in self.outputs.iter().zip(texts) {
            self.manifest.add(&name_in_manifest(&output.path), Checksum::of(text.as_bytes()))?;
            output.write(&text)?;
        }
        self.manifest.finish(|_| true)?;
        Ok(self.outputs.iter().map(ToString::to_string).collect())
    }
}
