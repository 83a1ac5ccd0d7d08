//! Trying one's own bot as a tournament runs a submission.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tetrarch_core::{Error, Limit, Result, Rulebook, StopSignal};
use tetrarch_files as files;

use super::{Entry, MAX_BOT_MEGABYTES, PathResolver, ResolvedEntry};
use crate::{Conditions, Exclusions, RunningPlayer, Sandbox};

impl Entry {
    /// Like [`start`](Self::start), but a guest runs in the sandbox, from a copy of its files
    /// without the `private` ones.
    pub fn start_in_sandbox(
        &self,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        (sandbox, private): (&Sandbox, &Exclusions),
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        if self.guest_spec(rulebook)?.is_none() {
            return self.start(rulebook, limit, conditions, stop);
        }
        let home = std::env::current_dir().map_err(Error::input)?;
        let spec = self.to_string();
        let original = ResolvedEntry::new(&spec, PathResolver { home: home.clone(), copy: None })?;
        let sources = original.sources(rulebook)?.unwrap_or_default();
        let mut paths = original.paths_to_copy(Some(&sources), private)?;
        paths.retain(|path| !path.is_symlink() || sources.own.contains(path));
        let size = |path: &PathBuf| path.metadata().map_or(0, |it| it.len());
        if paths.iter().map(size).sum::<u64>() > MAX_BOT_MEGABYTES << 20 {
            let cause = format!(
                "its folder holds more than the {MAX_BOT_MEGABYTES} MB that a submission may; \
                move it to a folder of its own"
            );
            return Err(Error::input(cause).at(self));
        }
        let copy = files::scratch(&std::env::temp_dir())?;
        for path in &paths {
            let place = copy.path().join(PathResolver::mirrored(path));
            let copied = match place.parent().filter(|_| path.is_file()) {
                Some(folder) => fs::create_dir_all(folder).and(fs::copy(path, &place).map(drop)),
                None => fs::create_dir_all(&place),
            };
            copied.map_err(|error| files::unwritable(&place, error))?;
        }
        let site = PathResolver { home, copy: Some(Arc::new(copy)) };
        let mut copied = ResolvedEntry::new(&spec, site)?;
        self.overrides.iter().for_each(|(name, value)| copied.entry.set_option(name, value));
        copied.start(rulebook, limit, conditions, Some(sandbox), stop)
    }
}
