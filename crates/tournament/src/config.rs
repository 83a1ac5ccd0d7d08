//! A tournament's file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tetrarch_arena::{Database, Scoring};
use tetrarch_core::{Error, Limit, Resources, Result, Seed, quoted};
use tetrarch_files as files;
use tetrarch_protocol::{Conditions, Sandbox};

use crate::grading::{self, Threshold};
use crate::keys::Keys;
use crate::repository::Repository;
use crate::roster::RosterFile;
use crate::submission::Source;

const MAX_MEGABYTES: u64 = 4;
const MAX_GAMES_PER_PAIR: u64 = 100_000;
const MAX_RANDOM_MAPS: u64 = 10_000;
const MAX_KNOCKOUT: u64 = 1024;

/// Who meets whom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TournamentFormat {
    /// Everyone meets everyone.
    RoundRobin,
    /// Everyone else meets each of the staff.
    Gauntlet,
    /// In each round, players meet others with about as many points.
    Swiss,
}

/// TOML is UTF-8, but Notepad long saved it otherwise. A word that is then read as three accented
/// letters in a row is of another script, and too short to tell which.
fn read_text(path: &Path) -> Result<String> {
    let bytes = files::read(path, MAX_MEGABYTES)?;
    let text = tetrarch_core::text::decode(&bytes);
    let is_garbled = |line: &str| {
        line.split(|letter| !('\u{80}'..='\u{ff}').contains(&letter))
            .any(|run| run.chars().count() >= 3)
    };
    match text.lines().position(is_garbled).filter(|_| str::from_utf8(&bytes).is_err()) {
        Some(index) => Err(Error::input("its encoding is uncertain; save the file as UTF-8")
            .at(format_args!("line {}", index + 1))
            .at(path.display())),
        None => Ok(text),
    }
}

impl TournamentFormat {
    /// Its name in prose.
    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round robin",
            Self::Gauntlet => "gauntlet",
            Self::Swiss => "Swiss",
        }
    }

    fn named(text: &str) -> Result<Self> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let mut all = [Self::RoundRobin, Self::Gauntlet, Self::Swiss].into_iter();
        all.find(|format| plain(format.name()) == plain(text)).ok_or_else(|| {
            Error::input(format!("expected round-robin, gauntlet or swiss, not {}", quoted(text)))
        })
    }
}

/// Which guests run in the sandbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sandboxed {
    Nobody,
    /// Listed folders and archives among them.
    Submissions,
    Everybody,
}

/// Whose notes on their moves are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum KeptNotes {
    Nobody,
    /// For their authors' eyes alone.
    Guests,
    Everybody,
}

/// One of `[[players]]`.
#[derive(Debug, Clone)]
pub(crate) struct Listed {
    pub name: String,
    /// Or the address of its repository.
    pub spec: String,
    repository: Option<Repository>,
    pub is_staff: bool,
    pub files: Vec<PathBuf>,
    pub line: usize,
}

/// What a tournament's file says. The game is yet to judge its rules, maps and openings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TournamentConfig {
    /// The file itself, as it was named.
    pub path: PathBuf,
    /// The game's name.
    pub game: String,
    /// The heading of its results.
    pub title: String,
    /// Where its games are stored.
    pub database: PathBuf,
    /// Who meets whom.
    pub format: TournamentFormat,
    /// The games of one meeting, half with each side, if the file says.
    pub(crate) games_per_pair: Option<u32>,
    /// For each player that has no limit of its own.
    pub limit: Option<Limit>,
    /// The name of the rules.
    pub rules: Option<String>,
    /// The name of the board.
    pub variant: Option<String>,
    /// The names or files of its maps.
    pub maps: Vec<String>,
    /// How many fresh maps are added to those, from the seed.
    pub random_maps: u32,
    /// What results are worth.
    pub scoring: Scoring,
    /// How many of the best go on to a knockout, if there is one.
    pub knockout: Option<usize>,
    /// What earns a mark.
    pub thresholds: Vec<Threshold>,
    /// The moves after which a game on a map ends.
    pub move_limit: Option<u32>,
    /// A file of openings, or `none`.
    pub openings: Option<PathBuf>,
    /// How much of each game in that file is used.
    pub opening_plies: Option<usize>,
    /// What players are allowed.
    pub conditions: Conditions,
    /// The absolute folder from which paths start.
    pub(crate) home: PathBuf,
    pub(crate) seed: Option<Seed>,
    pub(crate) rounds: Option<u32>,
    pub(crate) notes: KeptNotes,
    pub(crate) roster: Option<RosterFile>,
    pub(crate) sandbox: Sandbox,
    pub(crate) sandboxed: Sandboxed,
    pub(crate) submissions: Option<PathBuf>,
    pub(crate) submission_spec: Option<String>,
    pub(crate) listed: Vec<Listed>,
    lines: Vec<(String, usize)>,
}

fn limit(keys: &mut Keys) -> Result<Vec<Limit>> {
    let limits = [
        keys.parsed("time", Limit::parse_time)?,
        keys.parsed("depth", Limit::parse_depth)?,
        keys.parsed("nodes", Limit::parse_nodes)?,
        keys.parsed("clock", |text| text.parse().map(Limit::Clock))?,
    ];
    Ok(limits.into_iter().flatten().collect())
}

fn conditions(keys: &mut Keys) -> Result<Conditions> {
    let usual = Conditions::default();
    let hash = keys.number("hash", 1..=Resources::MAX_HASH_MEGABYTES as u64)?;
    let hash_megabytes = hash.map_or(usual.resources.hash_megabytes, |size| size as usize);
    Ok(Conditions {
        margin: keys.parsed("margin", Limit::parse_duration)?.unwrap_or(usual.margin),
        startup: keys.parsed("startup", Limit::parse_positive_time)?.unwrap_or(usual.startup),
        timeout: keys.parsed("timeout", Limit::parse_positive_time)?.unwrap_or(usual.timeout),
        memory_megabytes: keys.number("memory", 1..=1 << 24)?.unwrap_or(usual.memory_megabytes),
        restart: keys.switch("restart")?.unwrap_or(true),
        resources: Resources { hash_megabytes, ..usual.resources },
        ..usual
    })
}

fn listed(mut keys: Keys, outer: &[&str], home: &Path, tag: Option<&String>) -> Result<Listed> {
    let name = keys.text("name")?;
    let spec = keys.text("spec")?;
    let is_staff = keys.switch("staff")?;
    let files = keys.list("files")?.iter().map(|file| home.join(file)).collect();
    let address = keys.text("repository")?;
    let own_tag = keys.text("tag")?;
    keys.finish(outer, "players")?;
    let line = keys.line;
    let refuse = |cause| Err(Error::input(format!("line {line}: {cause}")));
    let (spec, repository) = match (spec, address) {
        (Some(_), None) if own_tag.is_some() => return refuse("only a repository has a tag"),
        (Some(spec), None) => (spec, None),
        (None, Some(address)) => {
            (address.clone(), Some(Repository::new(address, own_tag.or(tag.cloned()), home)))
        }
        (None, None) => return refuse("a player needs a spec, such as spec = \"best\""),
        (Some(_), Some(_)) => return refuse("give a spec or a repository, and not both"),
    };
    let name = name.unwrap_or_else(|| spec.clone());
    Ok(Listed { name, spec, repository, is_staff: is_staff.unwrap_or(false), files, line })
}

impl Listed {
    /// Puts the file, its line and its name in front of an error.
    pub fn blame(&self, config: &TournamentConfig, error: Error) -> Error {
        error.at(format!("{}: line {}: {}", config.path.display(), self.line, quoted(&self.name)))
    }

    /// Its repository, folder or archive, if it is listed as one and so is taken in as a
    /// submission is.
    pub fn source(&self, home: &Path) -> Option<Source> {
        let path = home.join(&self.spec);
        let is_folder = path.is_dir() && self.spec.contains(['/', '\\', '.']);
        let path = (is_folder || files::is_archive(&path)).then_some(Source::Path(path));
        self.repository.clone().map(Source::Repository).or(path)
    }
}

impl TournamentConfig {
    /// Reads a file. Errors name it, and the line.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let config = Self::parse(&text, path).map_err(|error| error.at(path.display()))?;
        if config.rounds.is_some() && config.format != TournamentFormat::Swiss {
            return Err(config.blame("rounds", Error::input("only format = \"swiss\" has rounds")));
        } else if config.games_per_pair.is_some_and(|games| games % 2 == 1) {
            let cause = Error::input("must be even, since half are played with each side");
            return Err(config.blame("games_per_pair", cause));
        } else if config.openings.is_some() && config.has_maps() {
            return Err(
                config.blame("openings", Error::input("give maps or openings, and not both"))
            );
        }
        Ok(config)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let mut keys = Keys::parse(text, &ends)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let lines = keys.lines();
        let home = tetrarch_files::canonical(Path::new(".").join(folder)).map_err(Error::input)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        keys.parsed("version", |version| match version {
            "1" => Ok(()),
            _ => Err(Error::input(format!("this build reads version 1, not {}", quoted(version)))),
        })?;
        let game = keys.text("game")?;
        let limits = limit(&mut keys)?;
        let map = |name: String| {
            let is_file = name.contains(['.', '/', '\\']) || folder.join(&name).exists();
            if is_file { folder.join(name).to_string_lossy().into_owned() } else { name }
        };
        let openings = |name: String| {
            if name.eq_ignore_ascii_case("none") { "none".into() } else { folder.join(name) }
        };
        let submissions = keys.text("submissions")?.map(|name| folder.join(name));
        let database = folder.join(keys.text("database")?.unwrap_or_else(|| format!("{stem}.db")));
        let hidden = [Some(home.as_path()), submissions.as_deref(), database.parent()];
        let sandbox = Sandbox {
            processes: keys
                .number("processes", 4..=10_000)?
                .unwrap_or(Sandbox::default().processes),
            readable: keys.list("readable")?.iter().map(|path| home.join(path)).collect(),
            hidden: hidden
                .into_iter()
                .flatten()
                .filter_map(|folder| folder.canonicalize().ok())
                .collect(),
        };
        let tag = keys.text("tag")?;
        let mut config = Self {
            path: path.to_owned(),
            game: game.clone().unwrap_or_default(),
            title: keys.text("title")?.unwrap_or_else(|| stem.to_string()),
            database,
            format: keys
                .parsed("format", TournamentFormat::named)?
                .unwrap_or(TournamentFormat::RoundRobin),
            games_per_pair: keys
                .number("games_per_pair", 1..=MAX_GAMES_PER_PAIR)?
                .map(|games| games as u32),
            limit: limits.first().copied(),
            rules: keys.text("rules")?,
            variant: keys.text("variant")?,
            maps: keys.list("maps")?.into_iter().map(map).collect(),
            random_maps: keys.number("random_maps", 0..=MAX_RANDOM_MAPS)?.unwrap_or(0) as u32,
            scoring: grading::scoring(&mut keys)?,
            knockout: keys.number("knockout", 2..=MAX_KNOCKOUT)?.map(|it| it as usize),
            thresholds: Vec::new(),
            roster: RosterFile::from_keys(&mut keys, folder, tag.clone())?,
            move_limit: keys.number("move_limit", 1..=u32::MAX.into())?.map(|it| it as u32),
            openings: keys.text("openings")?.map(openings),
            opening_plies: keys.number("opening_plies", 0..=10_000)?.map(|it| it as usize),
            conditions: conditions(&mut keys)?,
            seed: keys.number("seed", 0..=u64::MAX)?.map(Seed),
            rounds: keys.number("rounds", 1..=1000)?.map(|it| it as u32),
            notes: match keys.switch("notes")? {
                Some(true) => KeptNotes::Everybody,
                Some(false) => KeptNotes::Nobody,
                None => KeptNotes::Guests,
            },
            sandbox,
            sandboxed: match keys.switch("sandbox")? {
                Some(true) => Sandboxed::Everybody,
                Some(false) => Sandboxed::Nobody,
                None => Sandboxed::Submissions,
            },
            submissions,
            submission_spec: keys.text("submission_spec")?,
            listed: Vec::new(),
            home,
            lines,
        };
        let players = keys.tables("players")?;
        let marks = keys.tables("marks")?;
        keys.finish(&[], "")?;
        config.listed = players
            .into_iter()
            .map(|it| listed(it, &keys.known, &config.home, tag.as_ref()))
            .collect::<Result<_>>()?;
        config.thresholds = marks
            .into_iter()
            .map(|it| grading::threshold(it, &keys.known, &config.listed, config.format))
            .collect::<Result<_>>()?;
        if game.is_none() {
            return Err(Error::input("names no game; add a line such as game = \"othello\""));
        } else if limits.len() > 1 {
            let is_limit = |(key, _): &&(String, usize)| {
                ["time", "depth", "nodes", "clock"].contains(&key.as_str())
            };
            let line = config.lines.iter().rfind(is_limit).map_or(1, |&(_, line)| line);
            return Err(Error::input(format!(
                "line {line}: give only one of time, depth, nodes and clock"
            )));
        }
        Ok(config)
    }

    /// Whether it names its maps, or asks for a number of them.
    pub fn has_maps(&self) -> bool {
        !self.maps.is_empty() || self.random_maps > 0
    }

    /// Whether it asks for the players' notes, so that a site may show those that are drawn.
    pub fn shows_notes(&self) -> bool {
        self.notes == KeptNotes::Everybody
    }

    pub(crate) fn needs_sandbox(&self) -> bool {
        let is_submission = |listed: &Listed| listed.source(&self.home).is_some();
        match self.sandboxed {
            Sandboxed::Nobody => false,
            Sandboxed::Submissions => {
                self.submissions.is_some()
                    || self.roster.is_some()
                    || self.listed.iter().any(is_submission)
            }
            Sandboxed::Everybody => true,
        }
    }

    /// The files and folders that are the tournament's, and no listed player's.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut files = Database::files_at(&self.database);
        files.push(self.path.clone());
        files.extend(self.submissions.clone());
        files.extend(self.openings.clone());
        files.extend(self.maps.iter().map(PathBuf::from));
        files.extend(self.roster.iter().map(|roster| roster.path.clone()));
        for listed in &self.listed {
            if let Some(Source::Path(path)) = listed.source(&self.home) {
                files.push(path);
            }
        }
        files
    }

    /// Puts the file, and the line of one of its keys, in front of an error.
    pub fn blame(&self, key: &str, error: Error) -> Error {
        match self.lines.iter().find(|(known, _)| known == key) {
            Some((_, line)) => error.at(format!("line {line}: {key}")),
            None => error,
        }
        .at(self.path.display())
    }
}
