//! A player whose paths start from a folder that need not be ours, and the files that it names.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use tetrarch_core::{Error, Limit, Result, Rulebook, StopSignal};

use super::{Entry, EntryKind};
use crate::fingerprint::{BotSources, Exclusions};
use crate::guest::{GuestSpec, Sandbox};
use crate::{Conditions, RunningPlayer};

/// Where a player's paths lead.
pub struct PathResolver {
    /// Relative paths start from this absolute one.
    pub home: PathBuf,
    /// A folder that stands for the root, and holds copies which take the place of the originals.
    pub copy: Option<Arc<TempDir>>,
}

impl PathResolver {
    /// Where an absolute path lies within a copy.
    pub fn mirrored(path: &Path) -> PathBuf {
        let mut within = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => within.push(name),
                Component::ParentDir => _ = within.pop(),
                _ => {}
            }
        }
        within
    }

    fn copied(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        let copy = self.copy.as_ref()?.path().join(Self::mirrored(&self.home.join(path)));
        copy.exists().then_some(copy)
    }

    fn find(&self, path: impl AsRef<Path>) -> PathBuf {
        self.copied(&path).unwrap_or_else(|| self.home.join(path).components().collect())
    }
}

/// A player whose paths have been resolved.
pub struct ResolvedEntry {
    /// The player, with absolute paths.
    pub entry: Entry,
    /// The files that are read when its spec is, such as weights.
    pub files: Vec<PathBuf>,
    /// The folder that it names as its own.
    pub folder: Option<PathBuf>,
    /// Its kind and options, with no trace of where its files are.
    pub canonical: String,
    site: PathResolver,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl ResolvedEntry {
    /// Parses a spec, and resolves its paths.
    pub fn new(spec: &str, site: PathResolver) -> Result<Self> {
        let files = RefCell::new(Vec::new());
        let folder = RefCell::new(None);
        let entry = Entry::parse(spec, &|key, value| {
            let path = site.find(value);
            match key.to_lowercase().as_str() {
                "cwd" => *folder.borrow_mut() = Some(path.clone()),
                "weights" | "features" | "book" => {
                    files.borrow_mut().push(path.is_file().then(|| path.clone())?)
                }
                _ => {}
            }
            Some(path)
        })?;
        // A path with a comma is looked up twice: first to find where it ends.
        let mut files = files.into_inner();
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        let folder = folder.into_inner();
        let mut resolved = Self { entry, files, folder, canonical: String::new(), site };
        resolved.canonical = match resolved.entry.kind.clone() {
            EntryKind::BuiltIn(spec) => format!("{} {}", spec.name(), resolved.own_options()),
            EntryKind::Own(own) => own.name,
            EntryKind::Bot(mut bot) => {
                let scripts = match resolved.site.find(&bot.path) {
                    whole if whole.exists() => vec![whole],
                    _ => {
                        let find = |path: &str| resolved.site.find(path);
                        tetrarch_files::split_paths(&bot.path, |path| find(path).is_file())
                            .into_iter()
                            .map(find)
                            .collect()
                    }
                };
                bot.path = Vec::from_iter(scripts.iter().map(|script| text(script))).join(",");
                let names = Vec::from_iter(scripts.iter().filter_map(|script| script.file_name()));
                resolved.entry.kind = EntryKind::Bot(bot);
                format!("bot {names:?} {}", resolved.own_options())
            }
            EntryKind::Guest(mut guest) => {
                let words = tetrarch_files::command_line::join(&guest.words);
                resolved.place_words(&mut guest);
                let head = format!("{} {} {}", guest.protocol, guest.pass, guest.version);
                resolved.entry.kind = EntryKind::Guest(guest);
                format!("{head} {} {words}", resolved.own_options())
            }
        };
        Ok(resolved)
    }

    /// The options that can change its play, in order, and without the names of files.
    fn own_options(&mut self) -> String {
        let mut options = Vec::new();
        for (key, value) in self.entry.options() {
            let path = Path::new(&value);
            let is_file = path.is_absolute() && path.is_file();
            match key.to_lowercase().trim_start_matches("option.") {
                "log" | "cwd" if matches!(self.entry.kind, EntryKind::Bot(_)) => {}
                "python" | "python2" | "python3" | "node" if is_file => {
                    options.push(format!("{key}={:?}", path.file_name()))
                }
                "weights" | "features" | "book" if is_file => {
                    // A weights file may name a network in its turn.
                    if !self.files.iter().any(|file| file == path) {
                        self.files.push(path.to_owned());
                    }
                    options.push(key.to_lowercase());
                }
                _ => options.push(format!("{}={value}", key.to_lowercase())),
            }
        }
        options.sort();
        options.join(",")
    }

    /// Makes the paths in a guest's command lead to its copy.
    fn place_words(&self, guest: &mut GuestSpec) {
        let folder = guest.folder.get_or_insert_with(|| self.site.find("")).clone();
        let program = Path::new(&guest.words[0]);
        if program.is_relative() && program.components().count() > 1 {
            // It may be an interpreter that was installed beside the tournament.
            let copied = folder.join(program);
            let path = if copied.exists() { copied } else { self.site.home.join(program) };
            guest.words[0] = text(&path);
        }
        let values = guest.options.iter_mut().map(|(_, value)| value);
        for word in guest.words.iter_mut().chain(values) {
            // A file may be named as in `--weights=FILE`, and its path may hold `=` too.
            let after_signs = word.match_indices('=').map(|(at, _)| at + 1);
            let moved = std::iter::once(0).chain(after_signs).find_map(|start| {
                let (flag, name) = word.split_at(start);
                let copy = self.site.copied(name).filter(|_| Path::new(name).is_absolute())?;
                Some(flag.to_owned() + &text(&copy))
            });
            if let Some(moved) = moved {
                *word = moved;
            }
        }
    }

    /// Where its files may be, if it runs in a process of its own.
    pub fn sources(&self, rulebook: &dyn Rulebook) -> Result<Option<BotSources>> {
        let mut sources = self.entry.sources(rulebook, &self.site.home)?;
        if let Some(sources) = &mut sources {
            sources.own.extend(self.folder.clone());
        }
        Ok(sources)
    }

    /// The files and folders that a copy of it needs, which are none of the `private` ones.
    pub fn paths_to_copy(
        &self,
        sources: Option<&BotSources>,
        private: &Exclusions,
    ) -> Result<Vec<PathBuf>> {
        let mut paths = vec![self.site.home.clone()];
        paths.extend_from_slice(&self.files);
        paths.extend(self.folder.clone().filter(|folder| folder.is_dir()));
        let Some(sources) = sources else { return Ok(paths) };
        let listing = sources.list_own(private);
        if let Some(folder) = listing.too_large {
            let cause = "is too large to copy; move the bot to a folder of its own";
            return Err(Error::input(cause).at(folder.display()));
        }
        // A hidden file is likelier a secret of the user's than a part of the bot.
        let is_hidden = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
                && !sources.own.contains(path)
        };
        let files = listing.files.into_values().map(|file| file.path);
        paths.extend(files.filter(|path| !is_hidden(path)));
        Ok(paths)
    }

    /// Like [`Entry::start`]. In a sandbox, the player may read its copy.
    pub fn start(
        &self,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        sandbox: Option<&Sandbox>,
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        let restarts = conditions.restart;
        let conditions = Conditions { restart: false, ..*conditions };
        self.entry.start_with(rulebook, limit, &conditions, stop, |guest| {
            // A bot that learns needs its process for more than one game.
            guest.restarts =
                restarts && guest.hosting.as_ref().is_none_or(|it| it.training_games == 0);
            guest.folder.get_or_insert_with(|| self.site.find(""));
            guest.copy.clone_from(&self.site.copy);
            guest.sandbox = sandbox.cloned();
        })
    }
}
