//! A bot that is named by its file, its folder or its archive.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;
use tetrarch_core::{Error, Limit, Locator, Options, Result, Rulebook};
use tetrarch_files as files;

use super::finder::{BotFinder, BotKind, FoundBot};
use super::function_host;
use crate::guest::GuestSpec;

/// What a folder or an archive holds, and where that has been unpacked.
type Opened = (FoundBot, Option<Arc<TempDir>>);

#[derive(Debug, Clone)]
pub(super) struct BotFile {
    pub text: String,
    pub path: String,
    pub limit: Option<Limit>,
    pub options: Options,
    /// All jobs share one unpacked copy.
    opened: Arc<OnceLock<Result<Opened>>>,
}

impl BotFile {
    pub fn parse(text: &str, locate: Locator) -> Result<Self> {
        let text = text.trim();
        // The colon of a drive letter, or of a name that exists, starts no options.
        let colon = text
            .match_indices(':')
            .map(|(at, _)| at)
            .filter(|&at| at > 1 && !(cfg!(windows) && text[at + 1..].starts_with(['\\', '/'])))
            .find(|&at| text[at..].contains('='));
        let (path, options) = match colon.filter(|_| !Path::new(text).exists()) {
            Some(colon) => (&text[..colon], &text[colon + 1..]),
            None => (text, ""),
        };
        let mut options = Options::parse_with_files(options, locate)?;
        // Such a bot takes no depth or nodes from us, so those are options of its own.
        let clock = options.parsed("clock", |text| text.parse().map(Limit::Clock))?;
        let limit = options.parsed("time", Limit::parse_time)?.or(clock);
        // Any other file of weights is the bot's own affair.
        if options.get("weights").is_some_and(|file| is_toml(file.as_ref())) {
            options.load_weights("", files::read)?;
        }
        Ok(Self {
            text: text.to_owned(),
            path: path.to_owned(),
            limit,
            options,
            opened: Arc::default(),
        })
    }

    /// The bot, unless the game alone can say what the path means.
    fn find(&self, rulebook: &dyn Rulebook) -> Result<Option<Opened>> {
        let finder = BotFinder(rulebook.contest_bots());
        let path = Path::new(&self.path);
        if path.is_dir() || files::is_archive(path) {
            let open = || finder.open(path).map(|(bot, copy)| (bot, copy.map(Arc::new)));
            return self.opened.get_or_init(open).clone().map(Some);
        }
        let is_ours = |bot: &FoundBot| !bot.kind.is_contests() && path.is_file();
        Ok(finder.script(path).filter(is_ours).map(|bot| (bot, None)))
    }

    /// How it is run.
    pub fn guest_spec(&self, rulebook: &dyn Rulebook) -> Result<GuestSpec> {
        let options = self.options.clone();
        let (found, copy) = self.find(rulebook)?.unzip();
        let hosted = |name: &str, options| {
            GuestSpec::hosted(&self.text, rulebook, name, options)?.ok_or_else(|| {
                Error::input(
                    "a program needs its protocol (ugi, nboard, gtp or json), as in \
                    'ugi:./engine' or 'json:python3 bot.py'",
                )
            })
        };
        let spec = match found {
            None => hosted(&self.path, options)?,
            Some(FoundBot { main, kind: BotKind::Hosted, .. }) => hosted(&text(&main), options)?,
            Some(FoundBot { main, kind: BotKind::HostedFolder, .. }) => {
                hosted(&text(&folder_of(&main)), options)?
            }
            Some(FoundBot { main, kind: BotKind::Json(usual), .. }) => {
                self.script_spec(&main, usual, options)?
            }
            Some(FoundBot { main, kind: BotKind::Function, .. }) => {
                function_host::around(self.script_spec(&main, "python3", options)?)
            }
        };
        Ok(GuestSpec { unpacked: copy.flatten(), ..spec })
    }

    /// Runs a script by its `usual` interpreter, unless an option names another.
    fn script_spec(&self, main: &Path, usual: &str, mut options: Options) -> Result<GuestSpec> {
        let absolute = |path: &str| std::path::absolute(path).map_err(Error::input);
        let program = options.parsed(usual.trim_end_matches('3'), files::python::named)?;
        let folder = options.parsed("cwd", absolute)?.unwrap_or_else(|| folder_of(main));
        let words = vec![program.unwrap_or(usual.into()), text(&absolute(&text(main))?)];
        options.parsed("version", |_| Ok(()))?;
        let mut spec = GuestSpec::json(&self.text, words, Some(folder));
        spec.options = options.family("option.NAME");
        spec.options.extend(options.into_rest());
        Ok(spec)
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn folder_of(file: &Path) -> PathBuf {
    match file.parent() {
        Some(folder) if folder.components().count() > 1 || folder.has_root() => folder.to_owned(),
        // A bare word would be taken for a built-in player.
        folder => Path::new(".").join(folder.unwrap_or(Path::new(""))),
    }
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(super) fn looks_like_a_file(text: &str) -> bool {
    let before_any_value = text.split('=').next().unwrap_or_default();
    // A path may hold `=` too. The dot of a mistyped `best,time=0.5s` starts no extension.
    let name = text.split(':').next().unwrap_or_default().trim();
    let has_extension =
        name.rsplit_once('.').is_some_and(|(_, ending)| ending.chars().all(char::is_alphabetic));
    before_any_value.contains(['/', '\\', '.']) || name.contains(['/', '\\']) || has_extension
}
