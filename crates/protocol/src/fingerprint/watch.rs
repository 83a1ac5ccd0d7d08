//! Fingerprinting a run's bots, and noticing when their files change under it.
//!
//! A file that changes during a run was written either by a bot or by someone else. It is taken for a
//! bot's output if playing the bot changes it again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use tetrarch_core::{Error, Result};
use tetrarch_files as files;

use super::listing::{MAX_FILES, MAX_GIGABYTES, resolved};
use super::manifest::Content;
use super::scanner::{FileChange, FileEvent, FileScanner};
use super::{BotVersion, Exclusions, FileHistory, OutputState, WatchedBot};
use crate::identity::Identity;

/// Looking at the files takes at most one part in so many of a core.
const REST_PER_SCAN: u32 = 30;
/// A person can save a file twice in a row, but not in step with so many trials.
const TRIALS_FOR_A_REWRITE: u32 = 3;

/// When a [`FileWatch`] is asked to look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunPhase {
    /// The bots have just started, which is as good as a trial.
    Start,
    /// They are playing. It looks only if it has rested.
    Play,
    /// They have ended.
    End,
}

/// The files of a run's bots.
pub struct FileWatch {
    scanner: FileScanner,
    /// The folder in which the history is kept.
    base: PathBuf,
    /// If it is not, a file that may be a log needs no trial.
    is_stored: bool,
    /// One for each bot.
    versions: Vec<BotVersion>,
    outputs: BTreeMap<PathBuf, OutputState>,
    /// The files that have appeared or grown just once in this run, as a log might.
    suspects: BTreeMap<PathBuf, FileEvent>,
    /// The folders in which files keep appearing.
    log_folders: HashSet<PathBuf>,
    /// For each bot, the first file that someone else has changed.
    edits: BTreeMap<usize, PathBuf>,
    next_scan: Instant,
    notices: Vec<String>,
    changes: Option<String>,
}

impl FileWatch {
    /// Reads the files, which must come before any bot is started. `own` are the run's own files and
    /// folders, and `store` is the file in which the history is kept.
    pub fn new(
        bots: Vec<WatchedBot>,
        own: &[PathBuf],
        store: Option<&Path>,
        history: &FileHistory,
        is_database: fn(&Path) -> bool,
    ) -> Self {
        let mut watch = Self {
            scanner: FileScanner::new(is_database),
            base: resolved(
                &Path::new(".").join(store.and_then(Path::parent).unwrap_or("".as_ref())),
            ),
            is_stored: store.is_some(),
            versions: Vec::new(),
            outputs: BTreeMap::new(),
            suspects: BTreeMap::new(),
            log_folders: HashSet::new(),
            edits: BTreeMap::new(),
            next_scan: Instant::now(),
            notices: Vec::new(),
            changes: None,
        };
        for (name, state) in &history.outputs {
            let path = watch.base.join(name);
            let state = state.recalled(&path);
            watch.record(path, state);
        }
        for path in own.iter().chain(bots.iter().flat_map(|bot| &bot.sources.logs)) {
            watch.record(resolved(path), OutputState::Ours);
        }
        watch.exclude_claimed_files();
        for bot in bots {
            watch.add(bot, history);
        }
        for path in std::mem::take(&mut watch.scanner.stream_files) {
            watch.record(path, OutputState::Ours);
        }
        watch
    }

    fn record(&mut self, path: PathBuf, state: OutputState) {
        if state != OutputState::Suspected {
            self.suspects.remove(&path);
            self.scanner.exclude(path.clone());
        }
        self.outputs.insert(path, state);
    }

    fn exclude_claimed_files(&mut self) {
        for path in files::outputs() {
            self.record(resolved(&path), OutputState::Ours);
        }
    }

    fn add(&mut self, bot: WatchedBot, history: &FileHistory) {
        let name = bot.name.clone();
        let sources = bot.sources.clone();
        let (manifest, listing) = self.scanner.add(bot);
        let limits = format!("over {MAX_FILES} files or {MAX_GIGABYTES} GB");
        for folder in listing.shallow.iter().map(|folder| folder.display()) {
            self.notices.push(format!(
                "{name}: {folder} holds {limits}, so its subfolders are not taken for the bot's; \
                cwd= gives a bot a folder of its own"
            ));
        }
        let version = if let Some(folder) = listing.too_large {
            self.notices.push(format!(
                "{name}: {} holds {limits}, too much to tell whether the bot has changed, so no \
                earlier game of it is used; move it to a folder of its own",
                folder.display()
            ));
            BotVersion { bot: name, fingerprint: rand::random(), manifest, is_mixed: false }
        } else {
            // An earlier manifest holds the logs that were not known for such then.
            let outputs = sources.names_of(&self.scanner.excluded);
            let counts = |name: &str| !Path::new(name).ancestors().any(|it| outputs.contains(it));
            let (version, changes) = history.identify(name, manifest, counts);
            self.notices.extend(changes.as_ref().map(|changes| version.notice(changes)));
            self.changes = self.changes.take().or(changes);
            version
        };
        self.versions.push(version);
    }

    /// What the user should know before play begins.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// How the first bot that is not as the history knows it has changed.
    pub fn changes(&self) -> Option<&str> {
        self.changes.as_deref()
    }

    /// All that is known to be no part of any bot.
    pub fn exclusions(&self) -> &Exclusions {
        &self.scanner.excluded
    }

    /// Whether the bot with this number has any, as no built-in player does.
    pub fn has_files(&self, bot: usize) -> bool {
        !self.versions[bot].manifest.0.is_empty()
    }

    /// That of the bot with this number.
    pub fn fingerprint(&self, bot: usize) -> Identity {
        self.versions[bot].fingerprint
    }

    /// Looks for changes. `trial` plays a few moves with a fresh process of the bot of that number.
    /// Returns whether the [`history`](Self::history) may have changed.
    pub fn check(&mut self, moment: RunPhase, mut trial: impl FnMut(usize)) -> bool {
        let started = Instant::now();
        if moment == RunPhase::Play && started < self.next_scan {
            return false;
        }
        self.exclude_claimed_files();
        let events = self.scanner.scan();
        self.next_scan = Instant::now() + started.elapsed() * REST_PER_SCAN;
        if events.is_empty() {
            return false;
        }
        let mut rewrites = BTreeMap::new();
        let mut bots_to_try = self.judge(events, moment == RunPhase::Start, &mut rewrites);
        while !bots_to_try.is_empty() {
            // Of two bots that meet, either may write among the other's files.
            if self.versions.len() <= 2 {
                bots_to_try.extend(0..self.versions.len());
            }
            bots_to_try.into_iter().for_each(&mut trial);
            let mut events = self.scanner.scan();
            for (path, (bots, trials)) in std::mem::take(&mut rewrites) {
                match events.remove(&path) {
                    None => self.note_edit(&path, &bots),
                    Some(_) if trials + 1 == TRIALS_FOR_A_REWRITE => {
                        self.record(path, OutputState::Open);
                    }
                    Some(_) => _ = rewrites.insert(path, (bots, trials + 1)),
                }
            }
            self.judge(events, false, &mut rewrites);
            // A bot that is known to have changed needs no more trials.
            rewrites.retain(|_, (bots, _)| !bots.iter().all(|bot| self.edits.contains_key(bot)));
            bots_to_try = rewrites.values().flat_map(|(bots, _)| bots).copied().collect();
        }
        self.exclude_log_folders();
        true
    }

    /// Settles what needs no trial, and adds rewritten files to `rewrites` with their bots and no
    /// trials yet. Returns the bots whose trial could settle more.
    fn judge(
        &mut self,
        events: BTreeMap<PathBuf, FileEvent>,
        is_start: bool,
        rewrites: &mut BTreeMap<PathBuf, (Vec<usize>, u32)>,
    ) -> BTreeSet<usize> {
        // Taken first, so that files which came together do not vouch for each other.
        let has_appeared =
            |(_, event): &(&PathBuf, &FileEvent)| event.change == FileChange::Appeared;
        let earlier = self.suspects.iter().filter(has_appeared).filter_map(|(it, _)| it.parent());
        let earlier: HashSet<_> = earlier.map(Path::to_owned).collect();
        let scripts = self.scanner.bots().flat_map(|bot| &bot.sources.scripts);
        let scripts: HashSet<_> = scripts.map(|script| resolved(script)).collect();

        let mut bots_to_try = BTreeSet::new();
        for (path, event) in events {
            let folder = path.parent().unwrap_or(&path).to_owned();
            let is_suspected = self.outputs.get(&path) == Some(&OutputState::Suspected);
            let is_passing =
                self.suspects.get(&path).is_some_and(|it| it.change == FileChange::Appeared);
            match event.change {
                FileChange::Touched if !is_passing => {}
                _ if scripts.contains(&path) => self.note_edit(&path, &event.bots),
                FileChange::Removed if is_passing => _ = self.suspects.remove(&path),
                FileChange::Appeared | FileChange::Grew if is_start || is_suspected => {
                    self.record(path, OutputState::Open);
                }
                FileChange::Appeared
                    if earlier.contains(&folder) || self.log_folders.contains(&folder) =>
                {
                    self.log_folders.insert(folder);
                    self.record(path, OutputState::Open);
                }
                FileChange::Appeared | FileChange::Grew => {
                    bots_to_try.extend(event.bots.iter().filter(|_| self.is_stored));
                    self.record(path.clone(), OutputState::Suspected);
                    self.suspects.insert(path, event);
                }
                FileChange::Rewritten | FileChange::Touched | FileChange::Removed => {
                    bots_to_try.extend(&event.bots);
                    rewrites.insert(path, (event.bots, 0));
                }
            }
        }
        let is_log = |(path, event): &(&PathBuf, &FileEvent)| {
            event.change == FileChange::Appeared
                && path.parent().is_some_and(|folder| self.log_folders.contains(folder))
        };
        for path in Vec::from_iter(self.suspects.iter().filter(is_log).map(|(it, _)| it.clone())) {
            self.record(path, OutputState::Open);
        }
        bots_to_try
    }

    fn note_edit(&mut self, path: &Path, bots: &[usize]) {
        for &bot in bots {
            self.edits.entry(bot).or_insert_with(|| path.to_owned());
        }
    }

    /// Passes over the whole of a folder that holds nothing but logs, since it may grow without end.
    fn exclude_log_folders(&mut self) {
        let roots = self.scanner.bots().flat_map(|bot| {
            bot.sources.own.iter().chain(&bot.sources.shared).map(|root| resolved(root))
        });
        let roots: HashSet<_> = roots.collect();
        let is_only_logs =
            |folder: &&PathBuf| !roots.contains(*folder) && !self.scanner.has_files_in(folder);
        for folder in Vec::from_iter(self.log_folders.iter().filter(is_only_logs).cloned()) {
            self.log_folders.remove(&folder);
            self.outputs.retain(|path, _| !path.starts_with(&folder));
            self.record(folder, OutputState::Open);
        }
    }

    fn shown<'a>(&self, path: &'a Path) -> std::borrow::Cow<'a, str> {
        path.strip_prefix(&self.base).unwrap_or(path).to_string_lossy()
    }

    /// The first file that may have made another bot of this one during the run.
    fn doubt(&self, bot: usize) -> Option<&PathBuf> {
        let suspect = self.suspects.iter().find(|(_, event)| event.bots.contains(&bot));
        self.edits.get(&bot).or(suspect.map(|(path, _)| path))
    }

    /// Fails if someone has changed a bot. A process that starts from then on would be another player.
    pub fn refuse_edits(&self) -> Result<()> {
        let Some((&bot, path)) = self.edits.first_key_value() else { return Ok(()) };
        let cause = format!(
            "{} changed during the run, so its games would mix two versions; run the command again, \
            or play a copy of its folder while you edit",
            self.shown(path)
        );
        Err(Error::Failure(cause).at(&self.versions[bot].bot))
    }

    /// What the user should know once play has ended.
    pub fn final_notices(&self) -> Vec<String> {
        let notice = |(bot, version): (usize, &BotVersion)| {
            let name = &version.bot;
            let path = self.shown(self.doubt(bot)?);
            Some(format!("{name}: {path} changed during this run, so the next will play it again"))
        };
        self.versions.iter().enumerate().filter(|_| self.is_stored).filter_map(notice).collect()
    }

    /// What the next run should know. At the `End`, it includes the state of the bots' logs.
    pub fn history(&self, moment: RunPhase) -> FileHistory {
        let version = |(bot, version): (usize, &BotVersion)| BotVersion {
            is_mixed: self.doubt(bot).is_some(),
            ..version.clone()
        };
        let has_files = |(bot, _): &(usize, &BotVersion)| self.has_files(*bot);
        let output = |(path, &state): (&PathBuf, &OutputState)| {
            let is_closed = moment == RunPhase::End && state == OutputState::Open;
            let content = is_closed.then(|| Content::of(path).ok()).flatten();
            (self.shown(path).into_owned(), content.map_or(state, OutputState::Closed))
        };
        FileHistory {
            versions: self.versions.iter().enumerate().filter(has_files).map(version).collect(),
            outputs: self.outputs.iter().map(output).collect(),
        }
    }
}
