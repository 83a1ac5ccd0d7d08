//! Tournaments: any number of players, whose games are each played once and found again by content.
//!
//! One thread schedules, and alone writes to the database. It hands out tasks, which threads of this
//! process or a cluster's workers do alike.

mod cluster;
mod companions;
mod dispatch;
mod field;
mod forecast;
mod keys;
mod pairing;
mod parcel;
mod plan;
mod running;
mod season;
mod submission;
mod task;
mod trial;
mod wire;
mod workspace;

use std::collections::BTreeMap;

use field::{Competitor, Registrar};
pub use forecast::Forecast;
pub use plan::{Format, Plan};
pub use running::News;
use tetrarch_core::{Result, Rulebook, Setups};
#[doc(hidden)]
pub use wire::work;
use workspace::Workspace;

use crate::identity::{Identity, identify};
use crate::schedule::allows_books;
use crate::{Conditions, Database};

/// How a tournament is run. None of it changes a result.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Runner {
    /// Games played at once here, or the workers of a local cluster.
    pub jobs: usize,
    /// The address of a Dask scheduler, or `local`.
    pub cluster: Option<String>,
    /// Whether guests that were found broken are checked again.
    pub rechecks: bool,
    /// Whether it is only to be [forecast](Tournament::forecast).
    pub is_dry: bool,
}

impl Default for Runner {
    /// One game at a time, in this process.
    fn default() -> Self {
        Self { jobs: 1, cluster: None, rechecks: false, is_dry: false }
    }
}

/// A tournament whose entries are all known.
pub struct Tournament<'a> {
    plan: &'a Plan,
    runner: &'a Runner,
    rulebook: &'a dyn Rulebook,
    setups: Setups,
    conditions: Conditions,
    field: Vec<Competitor>,
    notes: Vec<String>,
    games: u64,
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
        plan: &'a Plan,
        runner: &'a Runner,
        rulebook: &'a dyn Rulebook,
        setups: Setups,
    ) -> Result<Self> {
        // On another cluster, it is the workers that need it.
        if runner.cluster.as_deref().is_none_or(|address| address == "local") {
            plan.sandbox
                .iter()
                .try_for_each(|it| it.probe())
                .map_err(|error| plan.blame("sandbox", error))?;
        }
        let mut conditions = plan.conditions;
        conditions.resources.book = allows_books(&setups);
        let workspace = (!runner.is_dry).then(|| Workspace::claim(&plan.database)).transpose()?;
        let spare;
        let folder = match &workspace {
            Some(workspace) => &workspace.folder,
            None => {
                spare = workspace::scratch(&std::env::temp_dir())?;
                spare.path()
            }
        };
        let is_remote = runner.cluster.is_some();
        let registrar = Registrar {
            plan,
            rulebook,
            setups: &setups,
            conditions: &conditions,
            folder,
            is_remote,
        };
        let (mut field, notes) = registrar.gather()?;
        let games = season::game_count(plan, &field)?;

        let database = match &workspace {
            Some(_) => Some(Database::open_or_create(&plan.database, rulebook.game())?),
            None if plan.database.metadata().is_ok_and(|file| file.len() > 0) => {
                Some(Database::open(&plan.database, rulebook.game())?)
            }
            None => None,
        };
        field::tell_twins_apart(&mut field, database.as_ref())?;
        let unchecked = BTreeMap::new();
        let mut tournament = Self {
            plan,
            runner,
            rulebook,
            setups,
            conditions,
            field,
            notes,
            games,
            unchecked,
            database,
            workspace,
        };
        tournament.recall_checks().map(|()| tournament)
    }

    fn recall_checks(&mut self) -> Result<()> {
        let terms =
            format!("check {} {}", self.rulebook.rules(), self.conditions.startup.as_micros());
        let is_due = |competitor: &Competitor| {
            competitor.launch.is_guest && competitor.entrant.fault.is_none()
        };
        for (place, competitor) in self.field.iter_mut().enumerate().filter(|(_, it)| is_due(it)) {
            let check = identify(&[&competitor.content, terms.as_bytes()]);
            let verdict = self
                .database
                .as_ref()
                .map(|database| database.verdict(check))
                .transpose()?
                .flatten();
            match verdict.filter(|(fault, _)| fault.is_none() || !self.runner.rechecks) {
                Some(verdict) => (competitor.entrant.fault, competitor.entrant.errors) = verdict,
                None => self.unchecked.entry(check).or_default().push(place),
            }
        }
        Ok(())
    }

    /// How many entries it has.
    pub fn entries(&self) -> usize {
        self.field.len()
    }

    /// All its games, stored or not.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// What its organiser should know.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name and fault of each entry that is known to be broken.
    pub fn broken(&self) -> impl Iterator<Item = (&str, &str)> {
        self.field.iter().filter_map(|it| Some((it.name.as_str(), it.entrant.fault.as_deref()?)))
    }

    /// Its database, which stays locked as long as it lives.
    pub fn database(&self) -> Option<&Database> {
        self.database.as_ref()
    }
}
