//! Where the tuned weights go.

use std::path::{Path, PathBuf};

use tetrarch_core::{Result, text, weights_file};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Claim};
use tetrarch_protocol::Entry;
use tetrarch_report::Output;

const MAX_MEGABYTES: u64 = 1;

pub(super) enum WeightsOutput {
    /// A file that is written whatever the verdict.
    Apart(Output),
    /// The file that the player starts from is replaced only by weights that have beaten it.
    InPlace { start: Output, rejected: Box<Output> },
}

/// Whether the player takes its settings from this file. A network is no such file.
fn is_start(path: &Path, player: &Entry) -> bool {
    player.weights_file().is_some_and(|named| files::is_same(&named, path))
        && files::read(path, MAX_MEGABYTES)
            .is_ok_and(|bytes| weights_file::entries(&text::decode(&bytes)).is_ok())
}

impl WeightsOutput {
    /// `text` is the weights so far, which a run that was stopped in its check has written already.
    pub fn claim(path: PathBuf, player: &Entry, may_replace: bool, text: &str) -> Result<Self> {
        if is_start(&path, player) {
            return Ok(Self::InPlace {
                start: Output::new(Claim::in_place(&path)?, may_replace)?,
                rejected: Output::claim(path.with_extension("rejected.toml"), may_replace)?.into(),
            });
        }
        let mut claim = Claim::new(&path)?;
        claim.allow(Checksum::of(text.as_bytes()));
        Output::new(claim, may_replace).map(Self::Apart)
    }

    /// Writes the weights before their check, and returns their file, unless that is the start.
    pub fn write_unchecked(&self, text: &str) -> Result<Option<&Output>> {
        match self {
            Self::Apart(output) => output.write(text).map(|()| Some(output)),
            Self::InPlace { .. } => Ok(None),
        }
    }

    /// The file for weights that have been checked.
    pub fn destination(&self, has_gained: bool) -> &Output {
        match self {
            Self::Apart(output) => output,
            Self::InPlace { start, .. } if has_gained => start,
            Self::InPlace { rejected, .. } => rejected,
        }
    }
}
