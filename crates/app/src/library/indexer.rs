//! Keeping an index for each file, or for all the small files of a folder, up to date.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;
use tetrarch_core::StopSignal;
use tetrarch_files::Checksum;
use tetrarch_records::ReadItem;

use super::index_file::{IndexReader, IndexWriter};
use crate::sources::{Source, SourceReader, holds_names};

const EXTENSION: &str = "index";
/// A file of a folder shares an index with the others if it is smaller than this.
const SMALL_BYTES: u64 = 32 << 10;
const MAX_KEPT_MESSAGES: usize = 100;
/// A file's time may stay the same over two writes that are this close.
const CLOCK_TICK: Duration = Duration::from_millis(20);
/// After this, an index that was never finished is removed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);

/// The files that share an index.
pub(super) struct IndexedFiles {
    pub sources: Vec<Source>,
    /// The file or folder that the index belongs to. A pipe's is not kept.
    owner: Option<PathBuf>,
    stamps: Vec<String>,
    is_recent: bool,
}

/// What changes whenever a file does.
fn stamp(path: &Path, file: &Metadata) -> String {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = file.created().ok();
    format!("{:?} {} {:?} {identity:?}", path.file_name(), file.len(), file.modified().ok())
}

fn age(file: &Metadata) -> Duration {
    file.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// Those of WTHOR's files of names, on which the games beside them depend.
fn name_stamps(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path()).filter(|path| holds_names(path));
    let mut stamps = Vec::from_iter(paths.filter_map(|it| Some(stamp(&it, &it.metadata().ok()?))));
    stamps.sort();
    stamps
}

impl IndexedFiles {
    pub fn group(sources: Vec<Source>) -> Vec<Self> {
        let mut groups = BTreeMap::new();
        let mut names = HashMap::new();
        for source in sources {
            let file = source.path.metadata().ok().filter(|it| it.is_file() && source.path != *"-");
            let is_small = file.as_ref().is_some_and(|file| file.len() < SMALL_BYTES);
            let owner = source.folder.as_ref().filter(|_| is_small).unwrap_or(&source.path);
            let group = groups.entry(owner.clone()).or_insert_with(|| Self {
                sources: Vec::new(),
                owner: file.as_ref().and_then(|_| tetrarch_files::canonical(owner).ok()),
                stamps: Vec::new(),
                is_recent: false,
            });
            if let (Some(file), Some(folder)) = (&file, source.path.parent()) {
                let beside = names.entry(folder.to_owned()).or_insert_with(|| name_stamps(folder));
                // In a folder, another game's file is no error.
                let place = if source.folder.is_some() { "found" } else { "named" };
                group.stamps.push(format!("{} {place} {beside:?}", stamp(&source.path, file)));
                group.is_recent |= age(file) < CLOCK_TICK;
            }
            group.sources.push(source);
        }
        groups.into_values().collect()
    }
}

pub(super) struct Indexer<'a> {
    pub reader: SourceReader,
    /// Where indexes are kept, if anywhere.
    pub folder: Option<PathBuf>,
    pub stop: &'a StopSignal,
}

impl Indexer<'_> {
    fn path_of(&self, files: &IndexedFiles) -> Option<PathBuf> {
        let SourceReader { game, overrides_rules, .. } = &self.reader;
        let start = game.position(None, "").ok()?.position();
        let reading = (game.name(), game.rulebook().rules(), overrides_rules, start);
        let name = Checksum::of(format!("{reading:?} {:?}", files.owner.as_ref()?).as_bytes());
        Some(self.folder.as_ref()?.join(format!("{name}.{EXTENSION}")))
    }

    /// The index that an earlier run has left, if it is up to date.
    pub fn kept(&self, files: &IndexedFiles) -> Option<IndexReader> {
        let index = File::open(self.path_of(files)?).and_then(IndexReader::new).ok()?;
        (index.directory.stamps == files.stamps).then_some(index)
    }

    /// Makes the index afresh.
    pub fn build(&self, files: &IndexedFiles) -> io::Result<IndexReader> {
        if files.is_recent {
            std::thread::sleep(CLOCK_TICK);
        }
        let path = self.path_of(files);
        let temporary = path.as_ref().and_then(|it| NamedTempFile::new_in(it.parent()?).ok());
        let file = temporary.as_ref().map_or_else(tempfile::tempfile, NamedTempFile::reopen)?;
        self.write(files, &file)?;
        if let Some((temporary, path)) = temporary.zip(path) {
            // If it cannot be kept, the next run only takes longer.
            temporary.persist(path).ok();
        }
        IndexReader::new(file)
    }

    fn write(&self, files: &IndexedFiles, file: &File) -> io::Result<()> {
        let game = &self.reader.game;
        let analysis = game.analysis().expect("only such games have a library");
        let owner = files.owner.as_deref().unwrap_or(Path::new("")).to_string_lossy().into_owned();
        let mut writer = IndexWriter::new(file, owner, files.stamps.clone());
        for (place, source) in files.sources.iter().enumerate() {
            for item in self.reader.items_among_others(source) {
                match item {
                    _ if self.stop.is_raised() => return Err(io::ErrorKind::Interrupted.into()),
                    ReadItem::Game(record) => {
                        let result = record.result.text(game.profile().sides).unwrap_or_default();
                        writer.add(place, &record, &result, &analysis.keys_along(&record))?;
                    }
                    ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => {
                        writer.directory.error_count += 1;
                        if writer.directory.errors.len() < MAX_KEPT_MESSAGES {
                            writer.directory.errors.push((place, error.to_string()));
                        }
                    }
                    ReadItem::Note(note) if writer.directory.notes.len() < MAX_KEPT_MESSAGES => {
                        writer.directory.notes.push((place, note));
                    }
                    ReadItem::Note(_) => {}
                }
            }
        }
        writer.finish()
    }

    /// Removes the indexes of files that are gone, and what killed runs have left.
    pub fn remove_orphans(&self) {
        let entries = self.folder.iter().filter_map(|folder| folder.read_dir().ok()).flatten();
        for path in entries.flatten().map(|entry| entry.path()) {
            let is_orphan = match File::open(&path).and_then(IndexReader::new) {
                Ok(index) => !Path::new(&index.directory.owner).exists(),
                Err(_) => path.metadata().is_ok_and(|file| age(&file) > ABANDONED),
            };
            if is_orphan {
                fs::remove_file(path).ok();
            }
        }
    }
}
