//! Finding the files that count for a bot.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tetrarch_files::{OWN_PREFIX, is_litter};
use walkdir::{DirEntry, WalkDir};

use super::BotSources;

/// For each folder.
pub(super) const MAX_FILES: usize = 20_000;
pub(super) const MAX_GIGABYTES: u64 = 2;
/// In the folder of a tournament's site.
const SITE_MARK: &str = ".tetrarch-site";

/// By the Cache Directory Tagging Specification, which Cargo and most Python tools follow.
pub(super) fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// An editor's swap, lock or backup file.
fn is_editors(name: &str) -> bool {
    name.ends_with('~')
        || name.starts_with('#')
        || name.starts_with(".#")
        || name.starts_with('.') && name.rsplit('.').next().is_some_and(|it| it.starts_with("sw"))
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let path = entry.path();
    if is_litter(entry.file_name()) || name.starts_with(OWN_PREFIX) {
        true
    } else if entry.file_type().is_dir() {
        name.starts_with('.')
            || is_cache(path)
            || ["pyvenv.cfg", "conda-meta", SITE_MARK].iter().any(|mark| path.join(mark).exists())
    } else {
        is_editors(&name)
    }
}

/// A path without links, though its last part need not exist.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let within_folder = || {
        let folder = tetrarch_files::canonical(Path::new(".").join(path.parent()?)).ok()?;
        Some(folder.join(path.file_name()?))
    };
    tetrarch_files::canonical(path).ok().or_else(within_folder).unwrap_or_else(|| path.to_owned())
}

/// Files and folders to pass over.
#[derive(Debug, Clone, Default)]
pub struct Exclusions(pub(super) BTreeSet<PathBuf>);

impl<P: AsRef<Path>> Extend<P> for Exclusions {
    fn extend<I: IntoIterator<Item = P>>(&mut self, paths: I) {
        self.0.extend(paths.into_iter().map(|path| resolved(path.as_ref())));
    }
}

/// Differs after every write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// The device, the inode and its time of change, which no copying tool can put back.
    inode: (u64, u64, i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = Default::default();
        Self { size: metadata.len(), modified: metadata.modified().ok(), inode }
    }

    pub fn is_of_same_file(self, other: Self) -> bool {
        cfg!(unix) && (self.inode.0, self.inode.1) == (other.inode.0, other.inode.1)
    }
}

#[derive(Debug, Clone)]
pub struct ListedFile {
    /// As the bot reaches it.
    pub path: PathBuf,
    /// The same for every bot.
    pub(super) resolved: PathBuf,
    pub(super) stamp: Stamp,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// By names that stay the same when the bot is moved.
    pub files: BTreeMap<String, ListedFile>,
    /// One of its own folders that is over the limits, and so is not listed.
    pub too_large: Option<PathBuf>,
    /// The shared folders that are over them, of which no subfolder is listed.
    pub(super) shallow: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
}

/// The files in a folder, or just the file. `None` if that is over the limits.
fn walk(root: &Path, depth: usize, excluded: &[&Exclusions]) -> Option<Vec<ListedFile>> {
    let real_root = resolved(root);
    let real = |entry: &DirEntry| match entry.path().strip_prefix(root) {
        Ok(within) if entry.depth() > 0 && !entry.path_is_symlink() => real_root.join(within),
        _ => resolved(entry.path()),
    };
    let is_wanted = |entry: &DirEntry| {
        let is_excluded = || {
            let path = real(entry);
            excluded.iter().any(|it| it.0.contains(&path))
        };
        if entry.depth() == 0 {
            entry.file_type().is_dir() || !is_excluded()
        } else {
            !is_skipped(entry) && !is_excluded()
        }
    };
    let entries = WalkDir::new(root).follow_links(true).max_depth(depth).into_iter();
    let mut files = Vec::new();
    let mut bytes = 0;
    // What we cannot read, the bot cannot either.
    for (count, entry) in entries.filter_entry(is_wanted).flatten().enumerate() {
        if count > MAX_FILES || bytes > MAX_GIGABYTES << 30 {
            return None;
        }
        let Some(metadata) = entry.metadata().ok().filter(Metadata::is_file) else { continue };
        bytes += metadata.len();
        let stamp = Stamp::of(&metadata);
        files.push(ListedFile { resolved: real(&entry), path: entry.into_path(), stamp });
    }
    (!root.is_dir() || bytes <= MAX_GIGABYTES << 30).then_some(files)
}

impl Listing {
    fn add(&mut self, files: Vec<ListedFile>, root: &Path, working_folder: &Path) {
        for file in files {
            if !self.seen.insert(file.resolved.clone()) {
                continue;
            }
            let mut name = name_of(&file.path, root, working_folder);
            while self.files.contains_key(&name) {
                name.push('\'');
            }
            self.files.insert(name, file);
        }
    }
}

fn name_of(path: &Path, root: &Path, working_folder: &Path) -> String {
    let within = path
        .strip_prefix(working_folder)
        .or_else(|_| path.strip_prefix(root.parent().unwrap_or(root)))
        .unwrap_or(path);
    Vec::from_iter(within.iter().map(OsStr::to_string_lossy)).join("/")
}

impl BotSources {
    /// Its own files alone.
    pub fn list_own(&self, excluded: &Exclusions) -> Listing {
        let mut listing = Listing::default();
        // Folders first, so that a file's name does not depend on whether the command names it.
        let (folders, files): (Vec<_>, Vec<_>) = self.own.iter().partition(|path| path.is_dir());
        let mut walked = HashSet::new();
        for root in folders.into_iter().chain(files).filter(|root| walked.insert(*root)) {
            match walk(root, usize::MAX, &[excluded]) {
                Some(files) => listing.add(files, root, &self.working_folder),
                None => listing.too_large = Some(root.clone()),
            }
        }
        listing
    }

    /// All its files. `others` are other players' folders, which a shared one may hold.
    /// Of the folders in `shallow`, no subfolder is tried.
    pub(super) fn list(
        &self,
        excluded: &Exclusions,
        others: &Exclusions,
        shallow: &[PathBuf],
    ) -> Listing {
        let mut listing = self.list_own(excluded);
        let shared = self.shared.iter().filter(|folder| !self.own.contains(folder));
        for root in self.installed.iter().chain(shared) {
            let whole =
                (!shallow.contains(root)).then(|| walk(root, usize::MAX, &[excluded, others]));
            let files = whole.flatten().unwrap_or_else(|| {
                listing.shallow.push(root.clone());
                walk(root, 1, &[excluded]).unwrap_or_default()
            });
            listing.add(files, root, &self.working_folder);
        }
        listing
    }

    /// The names that files would have in its listing, were they not excluded.
    pub(super) fn names_of(&self, files: &Exclusions) -> HashSet<PathBuf> {
        // A bot's own files count even within an excluded folder.
        let own = Vec::from_iter(self.own.iter().filter(|it| it.is_dir()).map(|it| resolved(it)));
        let is_around_own = |file: &&PathBuf| own.iter().any(|folder| folder.starts_with(file));
        let files = Vec::from_iter(files.0.iter().filter(|file| !is_around_own(file)));
        let mut names = HashSet::new();
        for root in self.own.iter().chain(&self.shared) {
            let real_root = resolved(root);
            for within in files.iter().filter_map(|file| file.strip_prefix(&real_root).ok()) {
                names.insert(name_of(&root.join(within), root, &self.working_folder).into());
            }
        }
        names
    }
}
