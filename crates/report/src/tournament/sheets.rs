//! The spreadsheets of `--csv`.

use std::path::{Path, PathBuf};

use tetrarch_arena::Database;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Claim};
use tetrarch_tournament::TournamentConfig;

use super::results::{Results, SHEETS};
use crate::{ChecksumList, Output, sanitize};

/// The files of the standings, the cross-table and the faults.
pub struct Sheets {
    manifest: ChecksumList,
    /// One for each of the [`SHEETS`].
    outputs: Vec<Output>,
}

/// The file for each of the [`SHEETS`].
fn paths(standings: &Path) -> Vec<PathBuf> {
    let stem = standings.file_stem().unwrap_or_default().to_string_lossy();
    let beside = |name: &str| standings.with_file_name(format!("{stem}-{name}.csv"));
    let others = SHEETS[1..].iter().map(|(name, ..)| beside(name));
    [standings.to_owned()].into_iter().chain(others).collect()
}

fn name_in_manifest(path: &Path) -> String {
    sanitize(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl Sheets {
    /// Fails unless each file is new, is as an earlier run left it, or may be replaced.
    pub fn claim(standings: &Path, config: &TournamentConfig, may_replace: bool) -> Result<Self> {
        let mut claims = Vec::new();
        for path in paths(standings) {
            if [&config.database, &config.path].iter().any(|own| files::is_same(own, &path)) {
                let cause = "is one of the tournament's own files; name another";
                return Err(Error::input(cause).at(path.display()));
            }
            claims.push(Claim::new(&path)?);
        }
        let manifest = ChecksumList::read(files::own_file(standings, "manifest"))?;
        for claim in &mut claims {
            for &checksum in manifest.checksums(&name_in_manifest(claim.path())) {
                claim.allow(checksum);
            }
        }
        // Sheets that have no manifest are still ours if they say just what the database does.
        if !may_replace
            && claims.iter().any(Claim::is_in_the_way)
            && let Ok(database) = Database::open_any(&config.database)
            && let Ok(results) = Results::read(&database)
        {
            for (claim, (_, _, table)) in claims.iter_mut().zip(SHEETS) {
                claim.allow(Checksum::of(table(&results).csv().as_bytes()));
            }
        }
        if let Some(claim) = claims.iter().find(|claim| !may_replace && claim.is_in_the_way()) {
            let cause = "already exists, and is not as a tournament left it; \
                choose another name, or replace it with --force";
            return Err(Error::input(cause).at(claim.path().display()));
        }
        let outputs = claims.into_iter().map(|claim| Output::new(claim, may_replace));
        Ok(Self { manifest, outputs: outputs.collect::<Result<_>>()? })
    }

    /// Whether they lie within that folder.
    pub fn is_within(&self, folder: &Path) -> bool {
        let is_within = |output: &Output| {
            let parent = Path::new(".").join(output.path.parent()?);
            let place = output.path.canonicalize().or_else(|_| parent.canonicalize()).ok()?;
            Some(place.starts_with(folder.canonicalize().ok()?))
        };
        self.outputs.iter().any(|output| is_within(output) == Some(true))
    }

    /// Returns the names of the files.
    pub fn write(mut self, results: &Results) -> Result<Vec<String>> {
        for (output, (_, _, table)) in self.outputs.iter().zip(SHEETS) {
            let text = table(results).csv();
            self.manifest.add(&name_in_manifest(&output.path), Checksum::of(text.as_bytes()))?;
            output.write(&text)?;
        }
        self.manifest.finish(|_| true)?;
        Ok(self.outputs.iter().map(ToString::to_string).collect())
    }
}
