//! The one rule by which a bot is found in a file, a folder or an archive, in any game.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tetrarch_core::{ContestBots, Error, Result};
use tetrarch_files::{self as files, LeftOut};

/// The most that a bot's archive, or a submission, may hold.
pub const MAX_BOT_MEGABYTES: u64 = 64;
const MAX_NESTED_ARCHIVES: usize = 3;
const MAX_SCRIPT_MEGABYTES: u64 = 8;
const SHOWN_FILES: usize = 3;
/// The usual names of a script that speaks the JSON protocol, and its interpreter.
const JSON_BOTS: [(&str, &str); 3] =
    [("bot.py", "python3"), ("bot.mjs", "node"), ("bot.js", "node")];

/// Every JSON bot answers a greeting with this word.
const READY: [&str; 2] = ["\"ready\"", "'ready'"];
const FUNCTION: &str = "choose_move";

/// How a bot is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BotKind {
    /// By its contest's host, which is given its main file.
    Hosted,
    /// The same, but the host is given the folder around that.
    HostedFolder,
    /// By this interpreter. It speaks the JSON protocol itself.
    Json(&'static str),
    /// By our host of a Python file that only defines `choose_move`.
    Function,
}

impl BotKind {
    pub(super) fn is_contests(self) -> bool {
        matches!(self, Self::Hosted | Self::HostedFolder)
    }
}

/// A bot among some files.
#[derive(Debug, Clone)]
pub struct FoundBot {
    /// Its main file. What lies above that file's folder is no part of it.
    pub main: PathBuf,
    /// The name that this file may be given, so that none of an author's choosing stands in a spec.
    pub usual_name: Option<&'static str>,
    /// How it is run.
    pub kind: BotKind,
}

/// The files of a folder or an archive, or a lone file.
#[derive(Debug, Default)]
pub struct BotFiles {
    /// In order.
    pub files: Vec<PathBuf>,
    /// What was passed over.
    pub left_out: LeftOut,
    /// Where they lie, if they were in an archive.
    pub unpacked: Option<TempDir>,
}

impl BotFiles {
    /// While `holds_bot` is false, an archive among the files takes their place. It is unpacked
    /// within `scratch`.
    pub fn open(
        path: &Path,
        scratch: &Path,
        holds_bot: impl Fn(&[PathBuf]) -> bool,
    ) -> Result<Self> {
        let mut opened = Self { files: vec![path.to_owned()], ..Self::default() };
        if path.is_dir() {
            (opened.files, opened.left_out) = files::files_in(path)?;
        }
        for _ in 0..MAX_NESTED_ARCHIVES {
            let archives = Vec::from_iter(opened.files.iter().filter(|it| files::is_archive(it)));
            let [archive] = archives[..] else { break };
            if opened.files.len() > 1 && holds_bot(&opened.files) {
                break;
            }
            let blame = |error: Error| match error {
                Error::Input(cause) if archive != path => {
                    Error::input(format!("holds {}, which {cause}", name_of(archive)))
                }
                error => error,
            };
            let folder = files::scratch(scratch)?;
            let unpacked = files::unpack_file(archive, folder.path(), MAX_BOT_MEGABYTES);
            opened.left_out.include(unpacked.map_err(blame)?);
            (opened.files, _) = files::files_in(folder.path())?;
            opened.unpacked = Some(folder);
        }
        Ok(opened)
    }
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_named(file: &Path, name: &str) -> bool {
    file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn has_extension_of(file: &Path, name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| has_extension(file, extension))
}

fn source_of(file: &Path) -> String {
    let opened = std::fs::File::open(file).ok();
    let bytes = opened.and_then(|file| files::read_stream(file, MAX_SCRIPT_MEGABYTES).ok());
    tetrarch_core::text::decode(&bytes.unwrap_or_default())
}

fn mentions(file: &Path, words: &[&str]) -> bool {
    let text = source_of(file);
    words.iter().any(|word| text.contains(word))
}

/// Whether a Python file has `choose_move`, and leaves the protocol to us.
fn only_chooses_moves(file: &Path) -> bool {
    let source = source_of(file);
    let defines = |line: &str| {
        let words = Vec::from_iter(line.split([' ', '(', ',', '=']).filter(|it| !it.is_empty()));
        match words[..] {
            _ if line.starts_with(char::is_whitespace) => false,
            ["def", FUNCTION, ..] => true,
            [FUNCTION, ..] => line.contains('='),
            ["from", _, "import", ref names @ ..] => names.contains(&FUNCTION),
            _ => false,
        }
    };
    let imported = source.lines().filter_map(|line| {
        let module = line.trim().strip_prefix("import ").or(line.trim().strip_prefix("from "))?;
        Some(file.with_file_name(module.split([' ', ',']).next()?.replace('.', "/") + ".py"))
    });
    let speaks_json = |file: PathBuf| mentions(&file, &READY) && mentions(&file, &["json"]);
    has_extension(file, "py")
        && source.lines().any(defines)
        && !imported.chain([file.to_owned()]).any(speaks_json)
}

/// Finds the bots of one game.
#[derive(Debug, Clone, Copy)]
pub struct BotFinder(pub ContestBots);

impl BotFinder {
    /// The names of a main file, the usual one first.
    fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.files.iter().copied().chain(JSON_BOTS.map(|(name, _)| name))
    }

    /// Whether its name is that of a script which could be a bot.
    pub fn is_script(self, file: &Path) -> bool {
        self.names().any(|name| has_extension_of(file, name))
    }

    /// A lone script of any name, as a bot.
    pub fn script(self, file: &Path) -> Option<FoundBot> {
        let hosted = self.0.files.iter().find(|name| has_extension_of(file, name));
        let json = JSON_BOTS.iter().find(|(name, _)| has_extension_of(file, name));
        let has_hook = || mentions(file, self.0.hooks);
        let speaks_json = || !has_hook() && mentions(file, &READY);
        let (name, kind) = match (hosted, json) {
            (_, Some(&(name, _))) if only_chooses_moves(file) && !has_hook() => {
                (name, BotKind::Function)
            }
            (Some(_), Some(&(name, program))) if speaks_json() => (name, BotKind::Json(program)),
            (None, Some(&(name, program))) => (name, BotKind::Json(program)),
            (Some(&name), _) if self.0.shared_scope.is_some_and(|it| has_extension(file, it)) => {
                (name, BotKind::HostedFolder)
            }
            (Some(&name), _) => (name, BotKind::Hosted),
            (None, None) => return None,
        };
        Some(FoundBot { main: file.to_owned(), usual_name: Some(name), kind })
    }

    /// A file that is a bot's main one whatever lies beside it, with its rank among such files.
    fn main_file(self, file: &Path) -> Option<(usize, FoundBot)> {
        let whole_folder =
            || FoundBot { main: file.to_owned(), usual_name: None, kind: BotKind::HostedFolder };
        if let Some((rank, name)) = self.names().enumerate().find(|(_, it)| is_named(file, it)) {
            let bot = self.script(file)?;
            if rank < self.0.files.len() || !bot.kind.is_contests() {
                return Some((rank, FoundBot { usual_name: Some(name), ..bot }));
            }
        }
        let is_shared = self.0.shared_scope.is_some_and(|it| has_extension(file, it));
        let is_index = self.0.index.is_some_and(|index| is_named(file, index));
        (is_index || is_shared && mentions(file, self.0.hooks))
            .then(|| (usize::MAX, whole_folder()))
    }

    /// The bot whose main file is the nearest to the top, if there is any such file.
    fn by_main_file(self, files: &[PathBuf]) -> Option<Result<FoundBot>> {
        let depth = |file: &Path| file.components().count();
        let mut found = Vec::from_iter(files.iter().filter_map(|file| self.main_file(file)));
        found.sort_by_key(|(rank, bot)| (depth(&bot.main), *rank));
        let (rank, bot) = found.first()?;
        let is_rival = |(other_rank, other): &&(usize, FoundBot)| {
            (depth(&other.main), other_rank) == (depth(&bot.main), rank)
                && other.main.parent() != bot.main.parent()
        };
        Some(match found.iter().find(is_rival) {
            None => Ok(bot.clone()),
            Some((_, other)) => {
                let [one, other] = [bot, other].map(|it| it.main.parent().map(name_of));
                Err(Error::input(format!(
                    "holds more than one {}: in {} and in {}",
                    name_of(&bot.main),
                    one.unwrap_or_default(),
                    other.unwrap_or_default()
                )))
            }
        })
    }

    /// The bot among some files: by its main file, or else as the only script, or the only one
    /// with `choose_move`.
    pub fn find(self, files: &[PathBuf]) -> Result<FoundBot> {
        let mut scripts = Vec::from_iter(files.iter().filter(|file| self.is_script(file)));
        if scripts.len() > 1 {
            scripts.retain(|script| only_chooses_moves(script));
        }
        let lone = if let [script] = scripts[..] { self.script(script) } else { None };
        match self.by_main_file(files) {
            Some(Ok(bot)) => {
                Ok(lone.filter(|it| it.main == bot.main && it.kind != bot.kind).unwrap_or(bot))
            }
            Some(ambiguous) => ambiguous,
            None => lone.ok_or_else(|| self.nothing_in(files)),
        }
    }

    fn nothing_in(self, files: &[PathBuf]) -> Error {
        let mut names = Vec::from_iter(files.iter().take(SHOWN_FILES).map(|it| name_of(it)));
        names.extend((files.len() > SHOWN_FILES).then(|| "others".to_owned()));
        let wanted = Vec::from_iter(self.names()).join(" or ");
        match &names[..] {
            [] => Error::input("is empty"),
            names => Error::input(format!("holds no {wanted}, but only {}", names.join(", "))),
        }
    }

    /// The bot in a folder or an archive of the user's own, which is left where it lies if it can be.
    pub(super) fn open(self, path: &Path) -> Result<(FoundBot, Option<TempDir>)> {
        // A working folder may hold more than a submission can, and need not be searched then.
        let top = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut top = Vec::from_iter(top.filter(|file| file.is_file()));
        top.sort();
        if let Some(found) = self.by_main_file(&top) {
            return found.map(|bot| (bot, None));
        }
        let opened = BotFiles::open(path, &std::env::temp_dir(), |it| self.find(it).is_ok())?;
        Ok((self.find(&opened.files)?, opened.unpacked))
    }
}
