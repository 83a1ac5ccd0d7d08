//! The explorer: what was played from a position, in any number of games.

mod exploration;
mod index_file;
mod indexer;

use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use exploration::FoundSegment;
pub use exploration::{Exploration, ExploredMove, LibraryGame, ResultCounts};
use index_file::{IndexReader, Segment};
use indexer::{IndexedFiles, Indexer};
use rayon::prelude::*;
use tetrarch_core::{Error, GameState, Result, StopSignal};
use tetrarch_files as files;

use crate::filter::GameFilter;
use crate::game_file::GameFile;
use crate::sources::find_sources;

const MAX_MESSAGES: usize = 100;

/// What is asked of a library.
#[derive(Clone, Copy)]
pub struct ExplorerQuery<'a> {
    /// The position. With none, every game counts, and no move is listed.
    pub state: Option<&'a dyn GameState>,
    /// The games that count.
    pub filter: &'a GameFilter,
    /// How many of the latest to list.
    pub listed: usize,
    /// Ends the work early.
    pub stop: &'a StopSignal,
    /// While files are indexed, hears how many are done, and of how many.
    pub on_progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What one index holds of a position.
struct Lookup {
    index_games: u64,
    segments: Vec<Segment>,
    /// Each with the place of its file.
    errors: Vec<(usize, String)>,
    error_count: u64,
    notes: Vec<(usize, String)>,
}

impl Lookup {
    fn new(index: IndexReader, key: Option<u64>, filter: &GameFilter) -> io::Result<Self> {
        Ok(Self {
            index_games: index.games(),
            segments: index.look_up(key, filter.has_names())?,
            errors: index.directory.errors,
            error_count: index.directory.error_count,
            notes: index.directory.notes,
        })
    }
}

/// A lookup in each index. One that is missing, out of date or damaged is made first.
fn look_up(
    indexer: &Indexer,
    groups: &[IndexedFiles],
    key: Option<u64>,
    query: &ExplorerQuery,
) -> io::Result<Vec<Lookup>> {
    let ExplorerQuery { filter, on_progress, .. } = *query;
    let kept = |files| Lookup::new(indexer.kept(files)?, key, filter).ok();
    let lookups = Vec::from_iter(groups.iter().map(kept));
    let missing = lookups.iter().filter(|lookup| lookup.is_none()).count();
    if missing == 0 {
        return Ok(lookups.into_iter().flatten().collect());
    }
    indexer.remove_orphans();
    on_progress(0, missing);
    let done = AtomicUsize::new(0);
    let built = |files| {
        let index = indexer.build(files)?;
        on_progress(done.fetch_add(1, Relaxed) + 1, missing);
        Lookup::new(index, key, filter)
    };
    let pairs = lookups.into_par_iter().zip(groups).with_max_len(1);
    pairs.map(|(lookup, files)| lookup.map_or_else(|| built(files), Ok)).collect()
}

impl GameFile<'_> {
    /// Looks a position up in its games. There is no answer if it is stopped.
    pub fn explore(&self, query: &ExplorerQuery) -> Result<Option<Exploration>> {
        let reader = self.reader();
        let game = reader.game.clone();
        let analysis = game.analysis().ok_or_else(|| game.lacks("explorer"))?;
        let groups = IndexedFiles::group(find_sources(&self.paths)?);
        let indexer = Indexer { reader, folder: files::cache_folder("indexes"), stop: query.stop };
        let key = query.state.map(|state| analysis.key(state));
        let lookups = match look_up(&indexer, &groups, key, query) {
            _ if query.stop.is_raised() => return Ok(None),
            Ok(lookups) => lookups,
            Err(error) => return Err(Error::Failure(format!("cannot write an index: {error}"))),
        };

        let mut segments = Vec::new();
        let (mut errors, mut notes) = (Vec::new(), Vec::new());
        for (lookup, IndexedFiles { sources, .. }) in lookups.iter().zip(&groups) {
            let named = |(place, text): &(usize, String)| {
                format!("{}: {text}", files::input_name(&sources[*place].path))
            };
            errors.extend(lookup.errors.iter().map(named).take(MAX_MESSAGES - errors.len()));
            notes.extend(lookup.notes.iter().map(named).take(MAX_MESSAGES - notes.len()));
            segments.extend(lookup.segments.iter().map(|it| FoundSegment::new(it, sources)));
        }
        let library_games = lookups.iter().map(|lookup| lookup.index_games).sum();
        let found = match library_games {
            0 => Exploration::default(),
            _ => Exploration::of(analysis, &segments, query)?,
        };
        Ok(Some(Exploration {
            library_games,
            error_count: lookups.iter().map(|lookup| lookup.error_count).sum(),
            errors,
            notes,
            ..found
        }))
    }

    /// The file of that name in a [`LibraryGame`], if it is one of its own.
    pub fn file_named(&self, name: &str) -> Result<PathBuf> {
        let mut paths = find_sources(&self.paths)?.into_iter().map(|source| source.path);
        let missing = || Error::input("that file is no longer in the library");
        paths.find(|path| files::input_name(path) == name).ok_or_else(missing)
    }
}
