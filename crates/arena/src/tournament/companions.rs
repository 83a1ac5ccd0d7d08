//! The files that belong to a listed player, which may share its folder with other players.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use tetrarch_core::files;

use super::parcel::files_in;
use crate::guest::defines_a_guest;

const MAX_SCRIPT_MEGABYTES: u64 = 8;
const MAX_PATH_BYTES: usize = 200;
const SCRIPTS: [&str; 5] = ["py", "js", "mjs", "cjs", "ts"];
const IMPORTING_CALLS: [&str; 3] = ["import_module(", "__import__(", "require("];

pub(super) struct Companions<'a> {
    /// Whether each file makes the player what it is. The others only travel with it, since they
    /// may be its logs.
    pub files: BTreeMap<PathBuf, bool>,
    /// The tournament's own files, which no player gets.
    private: &'a [PathBuf],
}

impl<'a> Companions<'a> {
    pub fn new(private: &'a [PathBuf]) -> Self {
        Self { files: BTreeMap::new(), private }
    }

    /// Adds a file or a folder, and all that the scripts which count import or name.
    pub fn add(&mut self, path: &Path, counts: &dyn Fn(&Path) -> bool) {
        let mut unread = self.insert(path, counts);
        let root = if path.is_dir() { Some(path) } else { path.parent() };
        while let Some(script) = unread.pop() {
            let Ok(bytes) = files::read(&script, MAX_SCRIPT_MEGABYTES) else { continue };
            let source = files::decode_text(&bytes);
            let quoted = BTreeSet::from_iter(
                source.split(['"', '\'', '`']).filter(|it| it.len() <= MAX_PATH_BYTES),
            );
            let is_quoted = |file: &Path| {
                file.file_name().and_then(|it| it.to_str()).is_some_and(|it| quoted.contains(it))
            };
            let modules = modules(&source, &script);
            for folder in BTreeSet::from_iter(root.into_iter().chain(script.parent())) {
                for module in modules.iter().filter_map(|name| within(folder, name)) {
                    unread.extend(self.insert(&module, &defines_a_guest));
                }
                for path in quoted.iter().filter_map(|name| within(folder, name)) {
                    let counts =
                        |file: &Path| defines_a_guest(file) && (file == path || is_quoted(file));
                    unread.extend(self.insert(&path, &counts));
                }
            }
        }
    }

    /// Returns the scripts that count now and did not before.
    fn insert(&mut self, path: &Path, counts: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
        let Ok(real) = path.canonicalize() else { return Vec::new() };
        let overlaps = |private: &PathBuf| private.starts_with(&real) || real.starts_with(private);
        let mut files = match path.is_dir() {
            _ if self.private.iter().any(overlaps) => Vec::new(),
            true => files_in(path).unwrap_or_default(),
            false => Vec::from_iter(path.is_file().then(|| path.to_owned())),
        };
        files.retain(|file| {
            let counted = self.files.entry(file.clone()).or_default();
            let is_new = !*counted && counts(file);
            *counted |= is_new;
            is_new && file.extension().is_some_and(|it| SCRIPTS.iter().any(|known| it == *known))
        });
        files
    }
}

/// The files and folders that a script's imports may mean.
fn modules(source: &str, script: &Path) -> BTreeSet<String> {
    let imports = |line: &&str| {
        line.trim_start().starts_with("from ")
            || line.split([';', ':']).any(|part| part.trim_start().starts_with("import "))
            || IMPORTING_CALLS.iter().any(|call| line.contains(call))
    };
    let is_in_name = |mark: char| mark.is_alphanumeric() || "_-/".contains(mark);
    let words =
        source.lines().filter(imports).flat_map(|line| line.split(|mark| !is_in_name(mark)));
    let extension = script.extension().unwrap_or_default().to_string_lossy();
    let names = words.map(|word| word.trim_start_matches('/')).filter(|word| !word.is_empty());
    names.flat_map(|name| [name.to_owned(), format!("{name}.{extension}")]).collect()
}

/// What `name` leads to, if that exists and lies strictly within `folder`.
fn within(folder: &Path, name: &str) -> Option<PathBuf> {
    let stays = Path::new(name)
        .components()
        .all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    let path: PathBuf = folder.join(name).components().collect();
    let real = stays.then(|| path.canonicalize().ok()).flatten()?;
    real.parent()?.starts_with(folder.canonicalize().ok()?).then_some(path)
}
