//! A player whose paths start from a folder that need not be ours, and the files that it names.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use tetrarch_core::{Limit, Result, Rulebook, StopSignal};

use super::{Entry, Kind};
use crate::guest::{GuestSpec, Sandbox, defines_a_guest};
use crate::{Conditions, Contestant};

/// How an interpreter completes the name of a module.
const ENDINGS: [&str; 3] = ["", ".py", ".class"];

/// Where a player's paths lead.
pub(crate) struct Site {
    /// Relative paths start from this absolute one.
    pub home: PathBuf,
    /// A folder that stands for the root, and holds copies which take the place of the originals.
    pub copy: Option<PathBuf>,
}

impl Site {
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
        let copy = self.copy.as_ref()?.join(Self::mirrored(&self.home.join(path)));
        copy.exists().then_some(copy)
    }

    fn find(&self, path: impl AsRef<Path>) -> PathBuf {
        self.copied(&path).unwrap_or_else(|| self.home.join(path).components().collect())
    }
}

pub(crate) struct Located {
    pub entry: Entry,
    /// The files and folders that it names, in that order.
    pub files: Vec<PathBuf>,
    /// The folder that it names as its own.
    pub folder: Option<PathBuf>,
    /// Its program, if that is installed and so never travels with it.
    pub installed: Option<PathBuf>,
    /// Its kind and options, with no trace of where its files are.
    pub essence: String,
    site: Site,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Located {
    pub fn new(spec: &str, site: Site) -> Result<Self> {
        let (files, folder) = (RefCell::new(Vec::new()), RefCell::new(None));
        let entry = Entry::parse(spec, &|key, value| {
            let path = site.find(value);
            match key.to_lowercase().as_str() {
                "cwd" => *folder.borrow_mut() = Some(path.clone()),
                "weights" | "book" => {
                    files.borrow_mut().push(path.is_file().then(|| path.clone())?)
                }
                _ => {}
            }
            Some(path)
        })?;
        let (files, folder) = (files.into_inner(), folder.into_inner());
        let mut located =
            Self { entry, files, folder, installed: None, essence: String::new(), site };
        located.essence = match located.entry.0.clone() {
            Kind::BuiltIn(spec) => format!("{} {}", spec.name(), located.own_options()),
            Kind::Own(own) => own.name,
            Kind::Bot(mut bot) => {
                let scripts = match located.site.find(&bot.path) {
                    whole if whole.exists() => vec![whole],
                    _ => {
                        bot.path.split([',', '+']).map(|it| located.site.find(it.trim())).collect()
                    }
                };
                bot.path = Vec::from_iter(scripts.iter().map(|script| text(script))).join(",");
                located.files.extend(scripts);
                located.entry.0 = Kind::Bot(bot);
                format!("bot {}", located.own_options())
            }
            Kind::Guest(mut guest) => {
                let words = located.place_words(&mut guest);
                let head = format!("{} {} {}", guest.protocol, guest.pass, guest.version);
                located.entry.0 = Kind::Guest(guest);
                format!("{head} {} {words:?}", located.own_options())
            }
        };
        Ok(located)
    }

    /// The options that can change its play, in order, and without the names of files.
    fn own_options(&mut self) -> String {
        let mut options = Vec::new();
        for (key, value) in self.entry.options() {
            let path = Path::new(&value);
            let is_file = path.is_absolute() && path.is_file();
            match key.to_lowercase().trim_start_matches("option.") {
                "log" | "cwd" if matches!(self.entry.0, Kind::Bot(_)) => {}
                "python" | "node" if is_file => {
                    options.push(format!("{key}={:?}", path.file_name()))
                }
                "weights" | "book" if is_file => {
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

    /// Finds the files of a guest's command. Returns its words without the names of those that
    /// define it.
    fn place_words(&mut self, guest: &mut GuestSpec) -> Vec<String> {
        let folder = guest.folder.get_or_insert_with(|| self.site.find("")).clone();
        let first = Path::new(&guest.words[0]);
        let is_installed = first.is_absolute() || first.components().count() == 1;
        self.installed = guest.program().ok().filter(|_| is_installed);

        let mut essence = Vec::new();
        let (program, arguments) = guest.words.split_first_mut().expect("a guest has a program");
        if !is_installed {
            // It may be an interpreter that was installed beside the tournament.
            let copied = folder.join(&*program);
            let path = if copied.exists() { copied } else { self.site.home.join(&*program) };
            *program = text(&path);
            match path
                .parent()
                .and_then(Path::parent)
                .is_some_and(|it| it.join("pyvenv.cfg").exists())
            {
                true => self.installed = Some(path),
                false => self.files.push(path),
            }
        }
        let values = guest.options.iter_mut().map(|(_, value)| (value, false));
        for (word, is_argument) in arguments.iter_mut().map(|word| (word, true)).chain(values) {
            // A file may be named as in `--weights=FILE`.
            let (flag, name) = word.split_at(word.rfind('=').map_or(0, |at| at + 1));
            let (flag, name) = (flag.to_owned(), name.to_owned());
            let moved = Path::new(&name).is_absolute().then(|| self.site.copied(&name)).flatten();
            if let Some(moved) = &moved {
                *word = flag.clone() + &text(moved);
            }
            let named = ENDINGS.iter().map(|ending| folder.join(name.clone() + ending));
            let file = named.filter(|_| !name.is_empty()).find(|path| path.exists());
            if is_argument {
                let is_defining = file.as_deref().is_some_and(defines_a_guest);
                essence.push(if is_defining { flag } else { flag + &name });
            }
            self.files.extend(file);
        }
        essence
    }

    /// Whether it runs in a process of its own.
    pub fn is_guest(&self, rulebook: &dyn Rulebook) -> Result<bool> {
        let Some(spec) = self.entry.built_in() else { return Ok(true) };
        Ok(rulebook.host(spec.name(), spec.options())?.is_some())
    }

    /// Like [`Entry::start`]. In a sandbox, the player may read its copy.
    pub fn start(
        &self,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        sandbox: Option<&Sandbox>,
        stop: &StopSignal,
    ) -> Result<Contestant> {
        self.entry.start_with(rulebook, limit, conditions, stop, |guest| {
            guest.folder.get_or_insert_with(|| self.site.find(""));
            guest.sandbox = sandbox.map(|sandbox| {
                (sandbox.clone(), self.site.copy.clone().expect("a guest in a sandbox is a copy"))
            });
        })
    }
}
