//! A tournament's entries, each known by its content.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tetrarch_core::{Error, Limit, Result, Rulebook, Setups, quoted};

use super::companions::Companions;
use super::parcel::{self, Contents};
use super::plan::Listed;
use super::submission::{self, Intake};
use super::task::{Launch, MAX_PARCEL_MEGABYTES};
use super::{Format, Plan};
use crate::entry::{Located, Site};
use crate::guest::defines_a_guest;
use crate::identity::{Identity, identify};
use crate::{Conditions, Database, Entrant, Entry};

const MAX_ENTRIES: usize = 10_000;
const MAX_NAME_CHARS: usize = 200;

pub(super) struct Competitor {
    pub name: String,
    /// Its code, options and limit, and the conditions that bear on it.
    pub content: Identity,
    /// The same, but for telling twins apart.
    pub identity: Identity,
    pub limit: Option<Limit>,
    pub entrant: Entrant,
    pub launch: Launch,
}

/// Gathers the entries, and packs the files of those that are to run as copies.
pub(super) struct Registrar<'a> {
    pub plan: &'a Plan,
    pub rulebook: &'a dyn Rulebook,
    pub setups: &'a Setups,
    pub conditions: &'a Conditions,
    /// Where parcels go.
    pub folder: &'a Path,
    pub is_remote: bool,
}

impl Registrar<'_> {
    /// The entries in the order of their names, and what their organiser should know.
    pub fn gather(&self) -> Result<(Vec<Competitor>, Vec<String>)> {
        let (plan, mut notes) = (self.plan, Vec::new());
        let intake = Intake::new(self.rulebook, plan.submission_spec.as_deref());
        let submitted =
            self.submitted(&intake, &mut notes).map_err(|it| plan.blame("submissions", it))?;
        let listed = plan.listed.iter().map(|it| (it.name.as_str(), format!("line {}", it.line)));
        let names = listed.chain(
            submitted.iter().map(|(name, path)| (name.as_str(), path.display().to_string())),
        );
        self.check_names(names.collect()).map_err(|error| error.at(plan.path.display()))?;

        let mut field = Vec::new();
        for listed in &plan.listed {
            let place = || {
                format!("{}: line {}: {}", plan.path.display(), listed.line, quoted(&listed.name))
            };
            let mut competitor =
                self.listed(listed, field.len()).map_err(|error| error.at(place()))?;
            competitor.entrant.is_staff = listed.is_staff;
            field.push(competitor);
        }
        for (name, path) in &submitted {
            field.push(self.submission(&intake, name, path, field.len(), false)?);
        }
        field.sort_by(|left, right| left.name.cmp(&right.name));
        Ok((field, notes))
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

    fn check_names(&self, names: Vec<(&str, String)>) -> Result<()> {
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
        for (name, place) in &names {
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

    fn parcel(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.zip"))
    }

    fn competitor(
        &self,
        name: &str,
        own: Identity,
        limit: Option<Limit>,
        launch: Launch,
    ) -> Competitor {
        let Conditions { margin, timeout, memory_megabytes, restart, resources, .. } =
            self.conditions;
        let terms = if launch.is_guest {
            let processes = self.plan.sandbox.as_ref().map_or(0, |sandbox| sandbox.processes);
            format!("{} {memory_megabytes} {restart} {processes}", timeout.as_micros())
        } else {
            resources.hash_megabytes.to_string()
        };
        let limit = limit.or(self.plan.limit);
        let terms = format!(
            "entry {terms} {} {}",
            margin.as_micros(),
            limit.map(Limit::as_option).unwrap_or_default()
        );
        let content = identify(&[&own, terms.as_bytes()]);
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
        number: usize,
        is_listed: bool,
    ) -> Result<Competitor> {
        let (scratch, parcel) = (super::workspace::scratch(self.folder)?, self.parcel(number));
        let taken = match Intake::open(path, scratch.path()) {
            Err(error) if is_listed => return Err(error.at(path.display())),
            opened => opened.and_then(|path| intake.take_in(&path, &parcel)),
        };
        let (spec, own, fault) = match taken {
            Ok(submission) => (submission.spec, submission.digest, None),
            Err(Error::Input(fault)) => {
                ("./".to_owned(), identify(&[fault.as_bytes()]), Some(fault))
            }
            Err(error) => return Err(error),
        };
        let entry: Entry =
            spec.parse().map_err(|error| self.plan.blame("submission_spec", error))?;
        let home = Path::new("/").join(submission::HOME);
        let launch = Launch { spec, home, parcel: Some(parcel), is_guest: true };
        let mut competitor = self.competitor(name, own, entry.limit(), launch);
        competitor.entrant.fault = fault;
        Ok(competitor)
    }

    fn listed(&self, listed: &Listed, number: usize) -> Result<Competitor> {
        let (home, spec) = (&self.plan.home, &listed.spec);
        let path = home.join(spec);
        if path.is_dir() && spec.contains(['/', '\\', '.'])
            || path.is_file() && submission::is_archive(&path)
        {
            let intake = Intake::new(self.rulebook, None);
            return self.submission(&intake, &listed.name, &path, number, true);
        }
        let located = Located::new(spec, Site { home: home.clone(), copy: None })?;
        if let Setups::Listed(list) = self.setups {
            list.iter().try_for_each(|setup| located.entry.check_setup(&**setup))?;
        }
        let is_guest = located.is_guest(self.rulebook)?;
        let edition = match located.entry.built_in().filter(|_| !is_guest) {
            Some(spec) => self.rulebook.agent(spec, &self.conditions.resources)?.edition(),
            None => String::new(),
        };
        let files = self.files_of(&located, listed)?;
        let mut own = identify(&[located.essence.as_bytes(), edition.as_bytes()]);
        let counted =
            Vec::from_iter(files.iter().filter(|(_, counts)| **counts).map(|(file, _)| file));
        // The script's edition is not its interpreter's.
        let program = located.installed.iter().filter(|_| counted.is_empty());
        let mut digests = counted
            .iter()
            .copied()
            .chain(program)
            .map(|it| parcel::digest(it))
            .collect::<Result<Vec<_>>>()?;
        digests.sort();
        // Two scripts that import each other have the same files, and are not the same player.
        let named = located.files.iter().filter(|file| files.get(*file) == Some(&true));
        digests.extend(named.map(|file| parcel::digest(file)).collect::<Result<Vec<_>>>()?);
        digests.iter().for_each(|digest| own = identify(&[&own, digest]));

        let is_copied = self.is_remote || is_guest && self.plan.sandbox.is_some();
        let parcel = is_copied.then(|| self.parcel(number));
        if let Some(parcel) = &parcel {
            let paths = files
                .into_keys()
                .chain([home.clone()])
                .chain(located.folder.clone().filter(|it| it.is_dir()));
            let contents: Contents = paths.map(|path| (Site::mirrored(&path), path)).collect();
            parcel::pack(&contents, parcel, MAX_PARCEL_MEGABYTES)?;
        }
        let launch = Launch { spec: spec.clone(), home: home.clone(), parcel, is_guest };
        Ok(self.competitor(&listed.name, own, located.entry.limit(), launch))
    }

    /// A listed player's files, each with whether it makes the player what it is.
    fn files_of(&self, located: &Located, listed: &Listed) -> Result<BTreeMap<PathBuf, bool>> {
        let private = [&self.plan.path, &self.plan.database, self.folder];
        let private = Vec::from_iter(private.iter().filter_map(|path| path.canonicalize().ok()));
        let mut companions = Companions::new(&private);
        // A built-in player's edition covers its files.
        let is_built_in = located.entry.built_in().is_some();
        for path in &located.files {
            companions.add(path, &|file| !is_built_in && defines_a_guest(file));
        }
        located.folder.iter().for_each(|folder| companions.add(folder, &|_| false));
        for path in &listed.files {
            path.metadata()
                .map_err(|it| Error::input(format!("files: {}: {it}", path.display())))?;
            companions.add(path, &|_| true);
        }
        Ok(companions.files)
    }
}

/// Gives entries of equal content an identity each: the one that their name had before, or else
/// the first that is free.
pub(super) fn tell_twins_apart(
    field: &mut [Competitor],
    database: Option<&Database>,
) -> Result<()> {
    let mut families = BTreeMap::<_, Vec<&mut Competitor>>::new();
    field
        .iter_mut()
        .for_each(|competitor| families.entry(competitor.content).or_default().push(competitor));
    for (content, twins) in families {
        let numbered = |number: usize| identify(&[&content, &(number as u64).to_le_bytes()]);
        let (mut former, mut identities) = (HashMap::new(), Vec::new());
        loop {
            let identity = numbered(identities.len());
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
