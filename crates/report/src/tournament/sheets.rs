//! The spreadsheets of `--csv`.

use std::path::{Path, PathBuf};

use tetrarch_arena::Database;
use tetrarch_core::Result;
use tetrarch_tournament::TournamentConfig;

use super::results::{Results, SHEETS};
use super::updated_files::UpdatedFiles;

/// The files of the standings, the cross-table and the faults.
pub struct Sheets(UpdatedFiles);

/// The file for each of the [`SHEETS`].
fn paths(standings: &Path) -> Vec<PathBuf> {
    let stem = standings.file_stem().unwrap_or_default().to_string_lossy();
    let beside = |name: &str| standings.with_file_name(format!("{stem}-{name}.csv"));
    let others = SHEETS[1..].iter().map(|(name, ..)| beside(name));
    [standings.to_owned()].into_iter().chain(others).collect()
}

fn texts(results: &Results) -> Vec<String> {
    SHEETS.iter().map(|(_, _, table)| table(results).csv()).collect()
}

impl Sheets {
    /// Fails unless each file is new, is as an earlier run left it, or may be replaced.
    pub fn claim(standings: &Path, config: &TournamentConfig, may_replace: bool) -> Result<Self> {
        let as_stored = || {
            let results = Database::open_any(&config.database).and_then(|it| Results::read(&it));
            results.as_ref().map(texts).unwrap_or_default()
        };
        UpdatedFiles::claim(&paths(standings), config, may_replace, as_stored).map(Self)
    }

    /// Whether they lie within that folder.
    pub fn is_within(&self, folder: &Path) -> bool {
        self.0.is_within(folder)
    }

    /// Returns the names of the files.
    pub fn write(self, results: &Results) -> Result<Vec<String>> {
        self.0.write(texts(results))
    }
}
