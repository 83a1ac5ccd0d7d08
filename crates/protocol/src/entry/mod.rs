//! A player as the user names it: one of ours, or another program.

mod bot_file;
mod finder;
mod function_host;
mod resolved;
mod sandboxed;

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use bot_file::{BotFile, is_toml, looks_like_a_file};
pub use finder::{BotFiles, BotFinder, BotKind, FoundBot, MAX_BOT_MEGABYTES};
pub use function_host::PYTHON_BOARD;
pub use resolved::{PathResolver, ResolvedEntry};
use tetrarch_core::{
    Agent, Error, Limit, Locator, Options, PlayerSpec, Protocol, Result, Rulebook, Setup,
    StopSignal,
};
use tetrarch_files as files;

use crate::Conditions;
use crate::fingerprint::BotSources;
use crate::guest::{Guest, GuestSpec};

/// `NAME[:OPTIONS]` for a built-in player, `FILE[:OPTIONS]` for a contest's bot, or
/// `PROTOCOL[,OPTIONS]:COMMAND` for a guest.
#[derive(Debug, Clone)]
pub struct Entry {
    kind: EntryKind,
    /// The options that were set after it was named.
    overrides: Vec<(String, String)>,
}

#[derive(Debug, Clone)]
enum EntryKind {
    BuiltIn(PlayerSpec),
    Bot(BotFile),
    Guest(GuestSpec),
    Own(OwnAgent),
}

/// A player that lives in the program that runs the match.
#[derive(Clone)]
struct OwnAgent {
    name: String,
    make: Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>,
}

impl fmt::Debug for OwnAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

/// Returns `None` unless the text starts with the name of a protocol.
fn parse_guest(text: &str, locate: Locator) -> Result<Option<GuestSpec>> {
    let (head, command) = GuestSpec::split_head(text);
    let exact = format!("{}:{command}", Options::quote_paths(head, locate));
    let guest = GuestSpec::parse(&exact, locate)?;
    Ok(guest.map(|guest| GuestSpec { text: text.trim().to_owned(), ..guest }))
}

/// A bare word is a built-in player, whatever lies in the current folder.
fn with_folder_hint(error: Error, name: &str) -> Error {
    if Path::new(name).is_dir() {
        return Error::input(format!("{error}. For the folder, write ./{name}"));
    }
    error
}

/// A player that has started.
#[non_exhaustive]
pub struct RunningPlayer {
    /// What chooses its actions.
    pub agent: Box<dyn Agent>,
    /// What each may cost.
    pub limit: Limit,
    /// What its user should know before play begins.
    pub notices: Vec<String>,
    /// The games that it plays with each side before any counts.
    pub training_games: u64,
    /// The options that it has announced, if it is a UGI engine.
    pub announced: Vec<String>,
}

impl RunningPlayer {
    /// One that is no guest.
    pub fn in_process(agent: Box<dyn Agent>, limit: Limit) -> Self {
        Self { agent, limit, notices: Vec::new(), training_games: 0, announced: Vec::new() }
    }
}

impl Entry {
    /// A player of the caller's own. `make` is called once for each job.
    pub fn own(name: &str, make: impl Fn() -> Box<dyn Agent> + Send + Sync + 'static) -> Self {
        let kind = EntryKind::Own(OwnAgent { name: name.to_owned(), make: Arc::new(make) });
        Self { kind, overrides: Vec::new() }
    }

    fn parse(text: &str, locate: Locator) -> Result<Self> {
        let kind = match parse_guest(text, locate)? {
            Some(guest) => EntryKind::Guest(guest),
            None if looks_like_a_file(text) => EntryKind::Bot(BotFile::parse(text, locate)?),
            None => EntryKind::BuiltIn(PlayerSpec::parse_with_files(text, locate, files::read)?),
        };
        Ok(Self { kind, overrides: Vec::new() })
    }

    /// The name and options, if this is a built-in player.
    pub fn built_in(&self) -> Option<&PlayerSpec> {
        if let EntryKind::BuiltIn(spec) = &self.kind { Some(spec) } else { None }
    }

    /// The player's own limit, which overrides any other.
    pub fn limit(&self) -> Option<Limit> {
        match &self.kind {
            EntryKind::BuiltIn(spec) => spec.limit(),
            EntryKind::Bot(file) => file.limit,
            EntryKind::Guest(spec) => spec.limit,
            EntryKind::Own(_) => None,
        }
    }

    /// The options that go to the player itself, those of its weights file included.
    pub fn options(&self) -> Vec<(String, String)> {
        match &self.kind {
            EntryKind::BuiltIn(spec) => spec.options().into_rest(),
            EntryKind::Guest(spec) => spec.options.clone(),
            EntryKind::Own(_) => Vec::new(),
            EntryKind::Bot(file) => {
                let mut options = file.options.clone().into_rest();
                let own_weights =
                    options.iter_mut().filter(|(key, _)| key.eq_ignore_ascii_case("weights"));
                own_weights.for_each(|(key, _)| key.insert_str(0, "option."));
                options
            }
        }
    }

    /// Adds or replaces one of those. The player still prints as it was named.
    pub fn set_option(&mut self, name: &str, value: &str) {
        self.overrides.push((name.to_owned(), value.to_owned()));
        match &mut self.kind {
            EntryKind::BuiltIn(spec) => spec.set_parameter(name, value),
            EntryKind::Bot(file) => file.options.set(name, value),
            EntryKind::Guest(spec) => spec.set_option(name, value),
            EntryKind::Own(_) => {}
        }
    }

    /// What [`set_option`](Self::set_option) has been given, in order.
    pub fn overrides(&self) -> &[(String, String)] {
        &self.overrides
    }

    /// The file that its name gives as `weights=FILE`.
    pub fn weights_file(&self) -> Option<PathBuf> {
        let named = Cell::new(None);
        let note = |key: &str, path: &str| {
            if key.eq_ignore_ascii_case("weights") {
                named.set(Some(PathBuf::from(path)));
            }
            None
        };
        Self::parse(&self.to_string(), &note).ok()?;
        named.take()
    }

    /// How to name the player with its [`options`](Self::options) in a weights file.
    pub fn loading(&self, weights: &Path) -> Result<String> {
        let file = weights.to_string_lossy();
        let is_bot = matches!(self.kind, EntryKind::Bot(_));
        if is_bot && !is_toml(weights) {
            return Err(Error::input("a weights file's name must end in .toml").at(file));
        }
        let limit = self.limit().map(|limit| limit.as_option() + ",").unwrap_or_default();
        let options = format!("{limit}weights={}", Options::quote(&file));
        Ok(match &self.kind {
            EntryKind::BuiltIn(spec) => format!("{}:{options}", spec.name()),
            EntryKind::Bot(bot) => format!("{}:{options}", bot.path),
            EntryKind::Guest(spec) => spec.with_only(&options),
            EntryKind::Own(_) => return Err(Error::input("loads no weights").at(self)),
        })
    }

    /// Fails if the player's protocol cannot express where a game starts.
    pub fn check_setup(&self, setup: &dyn Setup) -> Result<()> {
        if matches!(&self.kind, EntryKind::Guest(spec) if spec.protocol == Protocol::Gtp)
            && !setup.is_played_from_start()
        {
            let cause = "GTP cannot express a set position; give moves from the standard start";
            return Err(Error::input(cause).at(self));
        }
        Ok(())
    }

    /// Starts the player, under its own limit, or else `limit`, or else the usual one for its kind.
    pub fn start(
        &self,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        self.start_with(rulebook, limit, conditions, stop, |_| {})
    }

    /// How it is run, unless that is in this process.
    fn guest_spec(&self, rulebook: &dyn Rulebook) -> Result<Option<GuestSpec>> {
        let spec = match &self.kind {
            EntryKind::Own(_) => Ok(None),
            EntryKind::Guest(spec) => Ok(Some(spec.clone())),
            EntryKind::BuiltIn(spec) => {
                GuestSpec::hosted(&self.to_string(), rulebook, spec.name(), spec.options())
            }
            EntryKind::Bot(file) => file.guest_spec(rulebook).map(Some),
        };
        spec.map_err(|error| error.at(self))
    }

    /// Where its files may be, if it runs in another process. That is started in `home`, unless it
    /// has a folder of its own.
    pub fn sources(&self, rulebook: &dyn Rulebook, home: &Path) -> Result<Option<BotSources>> {
        let Some(mut spec) = self.guest_spec(rulebook)? else { return Ok(None) };
        if let (Some(_), EntryKind::Bot(file)) = (&spec.unpacked, &self.kind) {
            return Ok(Some(BotSources::of_archive(file.path.as_ref())));
        }
        spec.folder.get_or_insert_with(|| home.to_owned());
        let is_named_by_file = !matches!(self.kind, EntryKind::Guest(_));
        let mut values = Vec::new();
        let mut logs = Vec::new();
        for (key, value) in self.options() {
            match key.to_lowercase().as_str() {
                "log" if spec.hosting.is_some() => logs.push(value.into()),
                "python" | "python2" | "python3" | "node" | "version" if is_named_by_file => {}
                "cwd" if is_named_by_file => values.push(".".to_owned()),
                _ => values.push(value),
            }
        }
        Ok(Some(BotSources { logs, ..BotSources::of(&spec, &values) }))
    }

    /// The same as `start`, with a last word on how a guest is run.
    fn start_with(
        &self,
        rulebook: &dyn Rulebook,
        limit: Option<Limit>,
        conditions: &Conditions,
        stop: &StopSignal,
        adjust: impl FnOnce(&mut GuestSpec),
    ) -> Result<RunningPlayer> {
        let limit = self.limit().or(limit);
        let Some(mut spec) = self.guest_spec(rulebook)? else {
            let agent = match &self.kind {
                EntryKind::BuiltIn(spec) => rulebook
                    .agent(spec, &conditions.resources)
                    .map_err(|error| with_folder_hint(error, spec.name()))?,
                EntryKind::Own(own) => (own.make)(),
                EntryKind::Bot(_) | EntryKind::Guest(_) => {
                    unreachable!("these run in other processes")
                }
            };
            return Ok(RunningPlayer::in_process(agent, limit.unwrap_or(conditions.default_limit)));
        };
        if conditions.is_debugged && spec.hosting.as_ref().is_some_and(|it| it.clocks.is_some()) {
            // Its host has alarms of its own.
            let mut unhurried = self.clone();
            unhurried.set_option("clocks", "off");
            spec = unhurried.guest_spec(rulebook)?.unwrap_or(spec);
        }
        adjust(&mut spec);
        let mut guest =
            Guest::seat(spec, rulebook, limit, conditions, stop).map_err(|it| it.at(self))?;
        guest.notices.iter_mut().for_each(|notice| *notice = format!("{self}: {notice}"));
        Ok(guest)
    }

    /// All that the user has set which can change the player's games, however it was written.
    pub fn settings(&self, conditions: &Conditions) -> String {
        let Conditions { margin, timeout, memory_megabytes, restart, suspend, .. } = conditions;
        let as_guest = |own: &str| {
            format!("{own} {} {memory_megabytes} {restart} {suspend}", timeout.as_micros())
        };
        let own = match &self.kind {
            EntryKind::BuiltIn(spec) => {
                format!(
                    "{}:{} {}",
                    spec.name(),
                    spec.options(),
                    conditions.resources.hash_megabytes
                )
            }
            EntryKind::Bot(file) => as_guest(&file.options.to_string()),
            EntryKind::Guest(spec) => as_guest(&spec.canonical),
            EntryKind::Own(own) => format!("own {}", own.name),
        };
        format!("{own} {}", margin.as_micros())
    }
}

impl From<PlayerSpec> for Entry {
    fn from(spec: PlayerSpec) -> Self {
        Self { kind: EntryKind::BuiltIn(spec), overrides: Vec::new() }
    }
}

impl FromStr for Entry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &|_, _| None)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            EntryKind::BuiltIn(spec) => spec.fmt(f),
            EntryKind::Bot(file) => f.pad(&file.text),
            EntryKind::Guest(spec) => f.pad(&spec.text),
            EntryKind::Own(own) => f.pad(&own.name),
        }
    }
}
