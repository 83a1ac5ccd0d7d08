//! Tournaments: any number of players, whose games are each played once and found again by content.
//!
//! One thread schedules, and alone writes to the database. It hands out tasks, which threads of this
//! process or a cluster's workers do alike.
//!
//! A [`TournamentConfig`] is a tournament's file, and a [`Tournament`] plays it under a game's rules.
//!
//! ```
//! use tetrarch_tournament::{TournamentConfig, TournamentFormat};
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("cup.toml");
//! std::fs::write(&file, "game = 'othello'\nformat = 'swiss'\nsubmissions = 'entries'")?;
//! let config = TournamentConfig::read(&file)?;
//! assert_eq!(config.format, TournamentFormat::Swiss);
//! assert_eq!(config.database, folder.path().join("cup.db"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bundle;
mod cluster;
mod config;
mod coverage;
mod dispatch;
mod download_names;
mod forecast;
mod grading;
mod hand_ins;
mod keys;
mod knockout;
mod listed;
mod match_cluster;
mod pairing;
mod participants;
mod public_names;
mod repository;
mod roster;
mod rounds;
mod running;
mod submission;
mod task;
mod wire;
mod workspace;

use std::collections::BTreeMap;

pub use cluster::{ClusterEvent, ClusterTask, relay_to_cluster};
pub use config::{TournamentConfig, TournamentFormat};
use coverage::Coverage;
pub use coverage::Starts;
pub use forecast::Forecast;
pub use grading::{Amount, Goal, Threshold};
pub use match_cluster::MatchCluster;
use participants::{EntryLoader, LoadedEntries, Participant};
pub use roster::Student;
pub use running::TournamentEvent;
pub use submission::NOTHING_HANDED_IN;
use task::Launch;
use tetrarch_arena::{Database, allows_books};
use tetrarch_core::{Result, Rulebook, Seed, Setups};
use tetrarch_protocol::{BotVersion, Conditions, FileWatch, Identity, identify};
#[doc(hidden)]
pub use wire::work;
use workspace::Workspace;

/// A seed of this size fits in the numbers of both TOML and JavaScript.
const SEED_BITS: u32 = 53;
const SANDBOX_OPT_OUT: &str = "put the line sandbox = false at the top of the file";

/// How a tournament is run. None of it changes a result.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunOptions {
    /// Games played at once here, or the workers of a local cluster.
    pub jobs: usize,
    /// The address of a Dask scheduler, or `local`.
    pub cluster: Option<String>,
    /// Whether guests that were found broken are checked again.
    pub rechecks: bool,
    /// Whether it is only to be [forecast](Tournament::forecast).
    pub is_dry: bool,
}

impl Default for RunOptions {
    /// One game at a time, in this process.
    fn default() -> Self {
        Self { jobs: 1, cluster: None, rechecks: false, is_dry: false }
    }
}

/// A tournament whose entries are all known.
pub struct Tournament<'a> {
    config: &'a TournamentConfig,
    runner: &'a RunOptions,
    rulebook: &'a dyn Rulebook,
    setups: Setups,
    conditions: Conditions,
    participants: Vec<Participant>,
    notes: Vec<String>,
    /// The files of the listed guests, until the run takes them, and how each of them is started.
    watch: Option<FileWatch>,
    watched: Vec<Launch>,
    submitted: Vec<BotVersion>,
    /// What the database keeps for a file that names no seed.
    secret_seed: Seed,
    games_per_pair: u32,
    /// Without those of the knockout.
    league_games: u64,
    students: Vec<Student>,
    /// The guests of which nothing is known. Twins share one check.
    unchecked: BTreeMap<Identity, Vec<usize>>,
    /// A dry run makes none.
    database: Option<Database>,
    /// After the database, which it guards.
    workspace: Option<Workspace>,
}

impl<'a> Tournament<'a> {
    /// Reads the entries, and unless the run is dry, takes the database for itself.
    pub fn new(
        config: &'a TournamentConfig,
        runner: &'a RunOptions,
        rulebook: &'a dyn Rulebook,
        starts: Starts,
    ) -> Result<Self> {
        // On another cluster, it is the workers that need it.
        if config.needs_sandbox() && runner.cluster.as_deref().is_none_or(|it| it == "local") {
            config
                .sandbox
                .probe(SANDBOX_OPT_OUT)
                .map_err(|error| config.blame("sandbox", error))?;
        }
        let workspace = (!runner.is_dry).then(|| Workspace::claim(&config.database)).transpose()?;
        let spare;
        let folder = match &workspace {
            Some(workspace) => &workspace.folder,
            None => {
                spare = tetrarch_files::scratch(&std::env::temp_dir())?;
                spare.path()
            }
        };
        let mut database = match &workspace {
            Some(_) => Database::open_if_present(&config.database, rulebook.game())?,
            None if config.database.metadata().is_ok_and(|file| file.len() > 0) => {
                Some(Database::open(&config.database, rulebook.game())?)
            }
            None => None,
        };
        let kept_seed = database.as_ref().map(Database::secret_seed).transpose()?.flatten();
        let secret_seed =
            kept_seed.unwrap_or_else(|| Seed(rand::random::<u64>() >> (u64::BITS - SEED_BITS)));
        let settled_seed =
            config.seed.or(if runner.is_dry { kept_seed } else { Some(secret_seed) });
        let coverage = Coverage::new(config, rulebook, starts, config.seed.unwrap_or(secret_seed))?;
        let games_per_pair = coverage.games_per_pair(config);
        let setups = coverage.setups.clone();
        let mut conditions = config.conditions;
        conditions.resources.book = allows_books(&setups);
        let loader = EntryLoader {
            config,
            rulebook,
            setups: &setups,
            conditions: &conditions,
            folder,
            is_remote: runner.cluster.is_some(),
            database: database.as_ref(),
        };
        let LoadedEntries { mut participants, mut notes, watch, watched, submitted, students } =
            loader.load()?;
        let league_games = rounds::game_count(config, games_per_pair, &participants)?;
        participants::tell_twins_apart(&mut participants, database.as_ref())?;

        notes.extend(coverage.notice(games_per_pair, settled_seed));
        if database.is_none() && !runner.is_dry {
            database = Some(Database::open_or_create(&config.database, rulebook.game())?);
        }
        let mut tournament = Self {
            config,
            runner,
            rulebook,
            setups,
            conditions,
            participants,
            notes,
            watch: Some(watch),
            watched,
            submitted,
            secret_seed,
            games_per_pair,
            league_games,
            students,
            unchecked: BTreeMap::new(),
            database,
            workspace,
        };
        tournament.recall_checks().map(|()| tournament)
    }

    fn recall_checks(&mut self) -> Result<()> {
        let settings = format!("{} {}", self.rulebook.rules(), self.conditions.startup.as_micros());
        let is_due = |participant: &Participant| {
            participant.launch.is_guest && participant.entrant.fault.is_none()
        };
        for (place, participant) in
            self.participants.iter_mut().enumerate().filter(|(_, it)| is_due(it))
        {
            let is_sandboxed = participant.launch.is_sandboxed;
            let check =
                identify(&[&participant.content, settings.as_bytes(), &[is_sandboxed.into()]]);
            let verdict = self
                .database
                .as_ref()
                .map(|database| database.verdict(check))
                .transpose()?
                .flatten();
            match verdict.filter(|(fault, _)| fault.is_none() || !self.runner.rechecks) {
                Some(verdict) => (participant.entrant.fault, participant.entrant.errors) = verdict,
                None => self.unchecked.entry(check).or_default().push(place),
            }
        }
        Ok(())
    }

    /// How many entries it has.
    pub fn entries(&self) -> usize {
        self.participants.len()
    }

    /// The origin of its maps, its openings and its players' random choices.
    pub fn seed(&self) -> Seed {
        self.config.seed.unwrap_or(self.secret_seed)
    }

    /// The games of one meeting, half with each side.
    pub fn games_per_pair(&self) -> u32 {
        self.games_per_pair
    }

    /// All its games, stored or not.
    pub fn games(&self) -> u64 {
        let ties = self.knockout_places().saturating_sub(1) as u64;
        self.league_games + ties * u64::from(self.games_per_pair)
    }

    /// The students of its roster, if it has one.
    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// The submission that counts for the entry of that name, as its file or its repository.
    pub fn submission_of(&self, name: &str) -> String {
        let place = self.participants.binary_search_by(|it| it.name.as_str().cmp(name));
        place.map(|place| self.participants[place].source.to_string()).unwrap_or_default()
    }

    /// What its organiser should know.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name and fault of each entry that is known to be broken.
    pub fn broken(&self) -> impl Iterator<Item = (&str, &str)> {
        self.participants
            .iter()
            .filter_map(|it| Some((it.name.as_str(), it.entrant.fault.as_deref()?)))
    }

    /// Its database, which stays locked as long as it lives.
    pub fn database(&self) -> Option<&Database> {
        self.database.as_ref()
    }
}
