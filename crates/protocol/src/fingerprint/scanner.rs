//! Reading bots' files once, and then finding what has happened to them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::listing::{Listing, Stamp};
use super::manifest::Content;
use super::{BotManifest, BotSources, Exclusions};

/// What our checkpoints and pages have in their first bytes.
const SIGNATURES: [&[u8]; 3] = [
    b"tetrarch tuning checkpoint\n",
    b"tetrarch training checkpoint\n",
    br#"<meta name="generator" content="Tetrarch"#,
];
const SIGNATURE_BYTES: u64 = 300;

/// A bot whose files are to be watched.
pub struct WatchedBot {
    /// Its spec, or its name in a tournament.
    pub name: String,
    /// Where its files may be.
    pub sources: BotSources,
    /// Other players' own folders, which are passed over where they lie in a shared one.
    pub others: Exclusions,
    /// Whether it plays from these files, and not from a copy.
    pub runs_in_place: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FileChange {
    Appeared,
    Grew,
    Rewritten,
    /// Written again with the same content.
    Touched,
    Removed,
}

/// A change to one file.
pub(super) struct FileEvent {
    pub change: FileChange,
    /// The bots among whose files it is.
    pub bots: Vec<usize>,
}

struct ScannedBot {
    bot: WatchedBot,
    shallow: Vec<PathBuf>,
    files: HashSet<PathBuf>,
}

pub(super) struct FileScanner {
    /// Whether a file belongs to one of our databases.
    is_database: fn(&Path) -> bool,
    bots: Vec<ScannedBot>,
    pub excluded: Exclusions,
    seen: HashMap<PathBuf, (Stamp, Content)>,
    /// Of the files to which our own output and errors go.
    streams: Vec<Stamp>,
    /// Those files, where they lie among a bot's.
    pub stream_files: Vec<PathBuf>,
}

fn has_our_signature(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut start)).ok();
    let is_held = |signature: &&[u8]| start.windows(signature.len()).any(|it| it == *signature);
    SIGNATURES.iter().any(is_held)
}

impl FileScanner {
    pub fn new(is_database: fn(&Path) -> bool) -> Self {
        let streams = ["/dev/fd/1", "/dev/fd/2"].map(std::fs::metadata).into_iter().flatten();
        Self {
            is_database,
            bots: Vec::new(),
            excluded: Exclusions::default(),
            seen: HashMap::new(),
            streams: streams.filter(|it| it.is_file()).map(|it| Stamp::of(&it)).collect(),
            stream_files: Vec::new(),
        }
    }

    pub fn bots(&self) -> impl Iterator<Item = &WatchedBot> {
        self.bots.iter().map(|scanned| &scanned.bot)
    }

    fn is_written_by_us(&self, path: &Path) -> bool {
        has_our_signature(path) || (self.is_database)(path)
    }

    fn is_unchanged(&self, path: &Path, stamp: Stamp) -> bool {
        self.seen.get(path).is_some_and(|(seen, _)| *seen == stamp)
    }

    /// Reads a bot's files.
    pub fn add(&mut self, mut bot: WatchedBot) -> (BotManifest, Listing) {
        let listing = bot.sources.list(&self.excluded, &bot.others, &[]);
        let mut manifest = BotManifest::default();
        let mut files = HashSet::new();
        for (name, file) in &listing.files {
            let path = &file.resolved;
            if self.streams.iter().any(|stream| stream.is_of_same_file(file.stamp)) {
                self.excluded.0.insert(path.clone());
                self.stream_files.push(path.clone());
            } else if self.seen.contains_key(path) || !self.is_written_by_us(path) {
                let read = || (file.stamp, Content::of(path).unwrap_or_default());
                let (_, content) = self.seen.entry(path.clone()).or_insert_with(read);
                manifest.0.insert(name.clone(), content.hash);
                files.insert(path.clone());
            }
        }
        bot.runs_in_place &= listing.too_large.is_none();
        self.bots.push(ScannedBot { bot, shallow: listing.shallow.clone(), files });
        (manifest, listing)
    }

    /// Leaves a file or a folder out from now on.
    pub fn exclude(&mut self, path: PathBuf) {
        self.seen.remove(&path);
        for scanned in &mut self.bots {
            scanned.files.remove(&path);
        }
        self.excluded.0.insert(path);
    }

    /// Whether a file that counts lies within a folder.
    pub fn has_files_in(&self, folder: &Path) -> bool {
        self.seen.keys().any(|file| file.starts_with(folder))
    }

    /// What has happened since the last call, to the bots that run in place.
    pub fn scan(&mut self) -> BTreeMap<PathBuf, FileEvent> {
        let mut found = BTreeMap::<PathBuf, (Option<Stamp>, Vec<usize>)>::new();
        for (index, ScannedBot { bot, shallow, files }) in self.bots.iter().enumerate() {
            if !bot.runs_in_place {
                continue;
            }
            let listing = bot.sources.list(&self.excluded, &bot.others, shallow);
            let present: HashSet<_> = listing.files.values().map(|file| &file.resolved).collect();
            for path in files.iter().filter(|path| !present.contains(path) && !path.exists()) {
                found.entry(path.clone()).or_default().1.push(index);
            }
            for file in listing.files.values() {
                let path = &file.resolved;
                if !self.is_unchanged(path, file.stamp) && !self.is_written_by_us(path) {
                    let (_, bots) =
                        found.entry(path.clone()).or_insert((Some(file.stamp), Vec::new()));
                    bots.push(index);
                }
            }
        }
        let mut events = BTreeMap::new();
        for (path, (stamp, bots)) in found {
            let change = self.update(&path, stamp, &bots);
            events.insert(path, FileEvent { change, bots });
        }
        events
    }

    /// Takes in a file's new state, which is `None` if it is gone.
    fn update(&mut self, path: &Path, stamp: Option<Stamp>, bots: &[usize]) -> FileChange {
        let before = self.seen.remove(path).map(|(_, content)| content);
        let Some(stamp) = stamp else {
            for &bot in bots {
                self.bots[bot].files.remove(path);
            }
            return FileChange::Removed;
        };
        let content = Content::of(path).unwrap_or_default();
        self.seen.insert(path.to_owned(), (stamp, content));
        for &bot in bots {
            self.bots[bot].files.insert(path.to_owned());
        }
        match before {
            None => FileChange::Appeared,
            Some(before) if before == content => FileChange::Touched,
            Some(before) if before.is_start_of(path) => FileChange::Grew,
            Some(_) => FileChange::Rewritten,
        }
    }
}
