//! Where a guest's files may be.

use std::path::{Path, PathBuf};

use crate::guest::GuestSpec;

/// Interpreters look for modules in the folders that these name.
const SEARCH_PATHS: [&str; 3] = ["PYTHONPATH", "CLASSPATH", "NODE_PATH"];

/// All paths are absolute.
#[derive(Debug, Clone, Default)]
pub struct BotSources {
    /// The folder that it runs in.
    pub working_folder: PathBuf,
    /// What is run: its script or its own program. It is never taken for a log.
    pub scripts: Vec<PathBuf>,
    /// Those, their folders, and all else that its command names.
    pub own: Vec<PathBuf>,
    /// Its program, if that is installed. Nothing around it counts, and it is never copied.
    pub installed: Option<PathBuf>,
    /// Folders in which it may find files, but which need not be its own.
    pub shared: Vec<PathBuf>,
    /// The files to which our host sends what it prints.
    pub logs: Vec<PathBuf>,
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether a program is a part of the system, or of an environment such as Python's.
fn is_installed(program: &Path) -> bool {
    let Some(folder) = program.parent() else { return false };
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_in_environment = |root: &Path| {
        ["pyvenv.cfg", "conda-meta"].iter().any(|mark| root.join(mark).exists())
            || folder.ends_with("bin") && root.join("include").is_dir() && root.join("lib").is_dir()
    };
    std::env::split_paths(&path).any(|listed| listed.is_absolute() && listed == folder)
        || folder.starts_with("/usr")
        || folder.parent().is_some_and(is_in_environment)
}

/// The folder around a script, unless that is a compiler's, with little in it but by-products.
fn own_folder(script: &Path) -> Option<PathBuf> {
    let folder = script.parent()?;
    let is_build_folder = folder.ancestors().any(super::listing::is_cache);
    (!is_build_folder).then(|| folder.to_owned())
}

/// What a word of a command names: a file or a folder, or a module as in `-m bot.main`.
fn named_by(word: &str, folder: &Path) -> Vec<PathBuf> {
    let existing = |name: &str| {
        let path = absolute(&folder.join(name));
        (!name.is_empty() && (path.is_file() || path.is_dir())).then_some(path)
    };
    if let Some(path) = existing(word) {
        return vec![path];
    }
    // As in `--weights=FILE`, and a class path.
    if let Some(path) = word.match_indices('=').find_map(|(at, _)| existing(&word[at + 1..])) {
        return vec![path];
    }
    let value = word.rsplit('=').next().unwrap_or(word);
    let listed = Vec::from_iter(value.split([':', ';', ',']).filter_map(existing));
    if !listed.is_empty() {
        return listed;
    }
    let module = word.split('.').next().unwrap_or(word);
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.file_stem().is_some_and(|stem| stem == module)).collect()
}

impl BotSources {
    /// `values` are those of its options.
    pub(crate) fn of(spec: &GuestSpec, values: &[String]) -> Self {
        let working_folder = absolute(spec.folder.as_deref().unwrap_or(Path::new(".")));
        let mut sources = Self { working_folder, ..Self::default() };
        match &spec.hosting {
            Some(hosting) => sources.add_hosted(&hosting.sources),
            None => sources.add_command(spec),
        }
        for value in values.iter().filter(|value| !value.is_empty()) {
            let path = absolute(&sources.working_folder.join(value));
            sources.own.extend(path.exists().then_some(path));
        }
        sources
    }

    /// A bot that runs from a copy of what an archive, or a folder around one, holds.
    pub(crate) fn of_archive(path: &Path) -> Self {
        let path = absolute(path);
        let working_folder = path.parent().unwrap_or(&path).to_owned();
        let scripts = Vec::from_iter(path.is_file().then(|| path.clone()));
        Self { working_folder, scripts, own: vec![path], ..Self::default() }
    }

    fn add_hosted(&mut self, paths: &[PathBuf]) {
        self.own.extend(paths.iter().map(|path| absolute(path)));
        self.scripts.extend(self.own.iter().filter(|path| path.is_file()).cloned());
        // A bot with no folder has no way to read files.
        if self.own.iter().any(|path| path.is_dir()) {
            self.add_shared();
        }
    }

    fn add_command(&mut self, spec: &GuestSpec) {
        match spec.program() {
            Ok(program) if is_installed(&program) => self.installed = Some(program),
            Ok(program) => self.scripts.push(absolute(&program)),
            // It will be refused when it is started.
            Err(_) => {}
        }
        let mut has_script = false;
        for word in &spec.words[1..] {
            for path in named_by(word, &self.working_folder) {
                if path.is_file() && self.installed.is_some() && !has_script {
                    has_script = true;
                    self.own.extend(own_folder(&path));
                    // An installed engine's first file may as well be its log.
                    if spec.words[1] == *word {
                        self.scripts.push(path.clone());
                    }
                }
                self.own.push(path);
            }
        }
        for script in &self.scripts {
            self.own.extend(own_folder(script));
            self.own.push(script.clone());
        }
        self.add_shared();
    }

    fn add_shared(&mut self) {
        self.shared.push(self.working_folder.clone());
        for list in SEARCH_PATHS.into_iter().filter_map(std::env::var_os) {
            let folders = std::env::split_paths(&list).map(|path| self.working_folder.join(path));
            self.shared.extend(folders.filter(|path| path.exists()));
        }
    }
}
