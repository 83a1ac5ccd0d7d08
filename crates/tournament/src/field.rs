//! A tournament's entries, each known by its content.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tetrarch_arena::{Database, Entrant};
use tetrarch_core::{Error, Limit, Result, Rulebook, Setups, quoted};
use tetrarch_protocol::{Conditions, Entry, FileHistory, FileWatch, Identity, Version, identify};

use crate::listed::{ListedPlayer, ListedPlayers};
use crate::plan::Sandboxed;
use crate::submission::{self, Intake};
use crate::task::Launch;
use crate::{Format, Plan};

const MAX_ENTRIES: usize = 10_000;
const MAX_NAME_CHARS: usize = 200;

pub(crate) struct Competitor {
    pub name: String,
    /// Its code, options and limit, and the conditions that bear on it.
    pub content: Identity,
    /// The same, but for telling twins apart.
    pub identity: Identity,
    pub limit: Option<Limit>,
    pub entrant: Entrant,
    pub launch: Launch,
}

/// What is known of the entries before play.
pub(crate) struct Gathered {
    /// In the order of their names.
    pub field: Vec<Competitor>,
    /// What their organiser should know.
    pub notes: Vec<String>,
    /// The files of the listed guests, and how each of them is started.
    pub watch: FileWatch,
    pub watched: Vec<Launch>,
    /// The state of each submission.
    pub submitted: Vec<Version>,
}

/// Gathers the entries, and packs the files of those that are to run as copies.
pub(crate) struct Registrar<'a> {
    pub plan: &'a Plan,
    pub rulebook: &'a dyn Rulebook,
    pub setups: &'a Setups,
    pub conditions: &'a Conditions,
    /// Where parcels go.
    pub folder: &'a Path,
    pub is_remote: bool,
    pub database: Option<&'a Database>,
}

impl Registrar<'_> {
    pub fn gather(&self) -> Result<Gathered> {
        let (plan, mut notes) = (self.plan, Vec::new());
        let intake = Intake::new(self.rulebook, plan.submission_spec.as_deref());
        let submitted =
            self.submitted(&intake, &mut notes).map_err(|it| plan.blame("submissions", it))?;
        let listed = plan.listed.iter().map(|it| (it.name.as_str(), format!("line {}", it.line)));
        let names = listed.chain(
            submitted.iter().map(|(name, path)| (name.as_str(), path.display().to_string())),
        );
        let names: Vec<_> = names.collect();
        self.check_names(&names).map_err(|error| error.at(plan.path.display()))?;
        let names = Vec::from_iter(names.iter().map(|(name, _)| *name));
        let history = self.database.map(|it| it.file_history(&names)).transpose()?;
        let history = history.unwrap_or_default();

        let ListedPlayers { players, watch, watched } = ListedPlayers::read(self, &history)?;
        notes.extend_from_slice(watch.notices());
        let mut gathered =
            Gathered { field: Vec::new(), notes, watch, watched, submitted: Vec::new() };
        for ListedPlayer { listed, content, limit, launch } in players {
            let mut competitor = self.competitor(&listed.name, content, limit, launch);
            competitor.entrant.is_staff = listed.is_staff;
            gathered.field.push(competitor);
        }
        let plain_intake = Intake::new(self.rulebook, None);
        for listed in &plan.listed {
            let Some(path) = listed.as_submission(&plan.home) else { continue };
            let taken =
                self.submission(&plain_intake, &listed.name, &path, &history, &mut gathered, true);
            let mut competitor = taken.map_err(|error| listed.blame(plan, error))?;
            competitor.entrant.is_staff = listed.is_staff;
            gathered.field.push(competitor);
        }
        for (name, path) in &submitted {
            let competitor =
                self.submission(&intake, name, path, &history, &mut gathered, false)?;
            gathered.field.push(competitor);
        }
        gathered.field.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(gathered)
    }

    fn submitted(
        &self,
        intake: &Intake,
        notes: &mut Vec<String>,
    ) -> Result<Vec<(String, PathBuf)>> {
        let Some(folder) = &self.plan.submissions else { return Ok(Vec::new()) };
        let unreadable =
            |error| Error::input(format!("cannot be read: {error}")).at(folder.display());
        let entries = folder.read_dir().map_err(unreadable)?.map(|entry| entry.map(|it| it.path()));
        let mut paths = entries.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
        paths.sort();
        let mut found = Vec::new();
        for path in paths {
            let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
            let name = name.unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
            let name: String = name.trim().chars().take(MAX_NAME_CHARS).collect();
            if name.starts_with('.') || name.starts_with("__") {
                continue;
            } else if (path.is_file() || path.is_dir()) && intake.admits(&path) {
                found.push((name, path));
            } else {
                notes.push(format!(
                    "{} is no bot, folder or zip archive, and is left out",
                    path.display()
                ));
            }
        }
        Ok(found)
    }

    fn check_names(&self, names: &[(&str, String)]) -> Result<()> {
        let staff = self.plan.listed.iter().filter(|listed| listed.is_staff).count();
        if !(2..=MAX_ENTRIES).contains(&names.len()) {
            let count = names.len();
            return Err(Error::input(format!(
                "a tournament needs 2 to {MAX_ENTRIES} entries, in [[players]] or submissions, and has {count}"
            )));
        } else if self.plan.format == Format::Gauntlet && !(1..names.len()).contains(&staff) {
            return Err(Error::input(
                "a gauntlet needs a player with staff = true, and one without",
            ));
        }
        let mut seen = HashMap::new();
        for (name, place) in names {
            let cause = if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control)
            {
                format!("a name is one line of at most {MAX_NAME_CHARS} characters")
            } else if let Some(earlier) = seen.insert(name.to_lowercase(), place) {
                format!("duplicate name {}, which {earlier} has too", quoted(name))
            } else {
                continue;
            };
            return Err(Error::input(cause).at(place));
        }
        Ok(())
    }

    pub fn parcel(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.zip"))
    }

    /// A player's own content with the conditions that bear on it.
    fn content(&self, own: Identity, limit: Option<Limit>, launch: &Launch) -> Identity {
        let Conditions { margin, timeout, memory_megabytes, restart, resources, .. } =
            self.conditions;
        let terms = if launch.is_guest {
            let processes = if launch.is_sandboxed { self.plan.sandbox.processes } else { 0 };
            format!("{} {memory_megabytes} {restart} {processes}", timeout.as_micros())
        } else {
            resources.hash_megabytes.to_string()
        };
        let limit = limit.map(Limit::as_option).unwrap_or_default();
        identify(&[&own, format!("entry {terms} {} {limit}", margin.as_micros()).as_bytes()])
    }

    fn competitor(
        &self,
        name: &str,
        own: Identity,
        limit: Option<Limit>,
        launch: Launch,
    ) -> Competitor {
        let limit = limit.or(self.plan.limit);
        let content = self.content(own, limit, &launch);
        Competitor {
            name: name.to_owned(),
            content,
            identity: content,
            limit,
            entrant: Entrant::default(),
            launch,
        }
    }

    /// One that cannot be taken in is broken, unless it is an archive that the organiser has listed.
    fn submission(
        &self,
        intake: &Intake,
        name: &str,
        path: &Path,
        history: &FileHistory,
        gathered: &mut Gathered,
        is_listed: bool,
    ) -> Result<Competitor> {
        let scratch = crate::workspace::scratch(self.folder)?;
        let parcel = self.parcel(gathered.field.len());
        let taken = match Intake::open(path, scratch.path()) {
            Err(error) if is_listed => return Err(error.at(path.display())),
            opened => opened.and_then(|path| intake.take_in(&path, &parcel)),
        };
        let (spec, own, fault) = match taken {
            Ok(submission) => {
                let own = submission.manifest.fingerprint(submission.spec.as_bytes());
                let (version, changes) = history.compare(name, own, submission.shown_manifest());
                gathered.notes.extend(changes.map(|changes| version.notice(&changes)));
                gathered.submitted.push(version);
                (submission.spec, own, None)
            }
            Err(Error::Input(fault)) => {
                ("./".to_owned(), identify(&[fault.as_bytes()]), Some(fault))
            }
            Err(error) => return Err(error),
        };
        let entry: Entry =
            spec.parse().map_err(|error| self.plan.blame("submission_spec", error))?;
        let launch = Launch {
            spec,
            home: Path::new("/").join(submission::HOME),
            parcel: Some(parcel),
            is_guest: true,
            is_sandboxed: self.plan.sandboxed != Sandboxed::Nobody,
        };
        let mut competitor = self.competitor(name, own, entry.limit(), launch);
        competitor.entrant.fault = fault;
        if self.plan.sandboxed == Sandboxed::Submissions {
            self.keep_unsandboxed_games(&mut competitor, own)?;
        }
        Ok(competitor)
    }

    /// The games that a submission has played outside the sandbox stand, unless the file demands one.
    fn keep_unsandboxed_games(&self, competitor: &mut Competitor, own: Identity) -> Result<()> {
        let Some(database) = self.database else { return Ok(()) };
        let outside = Launch { is_sandboxed: false, ..competitor.launch.clone() };
        let content = self.content(own, competitor.limit, &outside);
        let first = twin_identity(content, 0);
        for identity in [first, broken_identity(first)] {
            if database.name_of(identity)?.is_some() {
                competitor.content = content;
            }
        }
        Ok(())
    }
}

fn twin_identity(content: Identity, number: usize) -> Identity {
    identify(&[&content, &(number as u64).to_le_bytes()])
}

/// If a later check finds a broken player sound, its forfeits must not stand.
pub(crate) fn broken_identity(identity: Identity) -> Identity {
    identify(&[&identity, b"broken"])
}

/// Gives entries of equal content an identity each: the one that their name had before, or else
/// the first that is free.
pub(crate) fn tell_twins_apart(
    field: &mut [Competitor],
    database: Option<&Database>,
) -> Result<()> {
    let mut families = BTreeMap::<_, Vec<&mut Competitor>>::new();
    field
        .iter_mut()
        .for_each(|competitor| families.entry(competitor.content).or_default().push(competitor));
    for (content, twins) in families {
        let (mut former, mut identities) = (HashMap::new(), Vec::new());
        loop {
            let identity = twin_identity(content, identities.len());
            let name = database.map(|database| database.name_of(identity)).transpose()?.flatten();
            if name.is_none() && identities.len() >= twins.len() {
                break;
            }
            former.extend(name.map(|name| (name, identities.len())));
            identities.push(Some(identity));
        }
        let kept =
            Vec::from_iter(twins.iter().map(|twin| identities[*former.get(&twin.name)?].take()));
        let mut free = identities.into_iter().flatten();
        for (twin, kept) in twins.into_iter().zip(kept) {
            twin.identity = kept.or_else(|| free.next()).expect("there is one for each");
        }
    }
    Ok(())
}
