//! A tournament's entries, each known by its content.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tetrarch_arena::{Database, EntryStatus};
use tetrarch_core::{Error, Limit, Result, Rulebook, Setups, quoted};
use tetrarch_files as files;
use tetrarch_protocol::{
    BotVersion, Conditions, Entry, FileHistory, FileWatch, Identity, identify,
};

use crate::config::Sandboxed;
use crate::hand_ins::{self, HandIn, MAX_NAME_CHARS};
use crate::listed::{ListedPlayer, ListedPlayers};
use crate::roster::Student;
use crate::submission::{self, Source, Submission, SubmissionReader};
use crate::task::Launch;
use crate::{TournamentConfig, TournamentFormat};

const MAX_ENTRIES: usize = 10_000;
/// Fetching a repository is mostly waiting.
const INTAKE_THREADS: usize = 8;

pub(crate) struct Participant {
    pub name: String,
    /// Its code, options and limit, and the conditions that bear on it.
    pub content: Identity,
    /// The same, but for telling twins apart.
    pub identity: Identity,
    pub limit: Option<Limit>,
    pub entrant: EntryStatus,
    pub launch: Launch,
    /// The submission that counts, if it is one.
    pub source: Source,
}

/// What is known of the entries before play.
pub(crate) struct LoadedEntries {
    /// In the order of their names.
    pub participants: Vec<Participant>,
    /// What their organiser should know.
    pub notes: Vec<String>,
    /// The files of the listed guests, and how each of them is started.
    pub watch: FileWatch,
    pub watched: Vec<Launch>,
    /// The state of each submission.
    pub submitted: Vec<BotVersion>,
    /// Those of the roster.
    pub students: Vec<Student>,
}

/// Gathers the entries, and packs the files of those that are to run as copies.
pub(crate) struct EntryLoader<'a> {
    pub config: &'a TournamentConfig,
    pub rulebook: &'a dyn Rulebook,
    pub setups: &'a Setups,
    pub conditions: &'a Conditions,
    /// Where bundles go.
    pub folder: &'a Path,
    pub is_remote: bool,
    pub database: Option<&'a Database>,
}

impl EntryLoader<'_> {
    pub fn load(&self) -> Result<LoadedEntries> {
        let config = self.config;
        let mut notes = Vec::new();
        let reader = SubmissionReader::new(self.rulebook, config.submission_spec.as_deref());
        let (hand_ins, students) = self.hand_ins(&reader, &mut notes)?;
        let listed = config.listed.iter().map(|it| (it.name.as_str(), format!("line {}", it.line)));
        let names = listed.chain(hand_ins.iter().map(|it| (it.name.as_str(), it.place.clone())));
        let names: Vec<_> = names.collect();
        self.check_names(&names).map_err(|error| error.at(config.path.display()))?;
        let names = Vec::from_iter(names.iter().map(|(name, _)| *name));
        let history = self.database.map(|it| it.file_history(&names)).transpose()?;
        let history = history.unwrap_or_default();

        let ListedPlayers { players, watch, watched } = ListedPlayers::read(self, &history)?;
        notes.extend_from_slice(watch.notices());
        let mut loaded = LoadedEntries {
            participants: Vec::new(),
            notes,
            watch,
            watched,
            submitted: Vec::new(),
            students,
        };
        for ListedPlayer { listed, content, limit, launch } in players {
            let mut participant = self.participant(&listed.name, content, limit, launch);
            participant.entrant.is_staff = listed.is_staff;
            loaded.participants.push(participant);
        }
        let plain_reader = SubmissionReader::new(self.rulebook, None);
        for listed in &config.listed {
            let Some(source) = listed.source(&config.home) else { continue };
            let bundle = self.bundle(loaded.participants.len());
            let scratch = files::scratch(self.folder)?;
            // The organiser's own is to be mended, and not to forfeit.
            let opened = plain_reader.open(&source, scratch.path());
            let opened = opened.map_err(|error| listed.blame(config, error.at(&listed.spec)))?;
            let taken = plain_reader.take_in(&opened, &bundle);
            let hand_in = HandIn { name: listed.name.clone(), place: listed.spec.clone(), source };
            let participant = self.submission(hand_in, taken, &history, &mut loaded);
            let mut participant = participant.map_err(|error| listed.blame(config, error))?;
            participant.entrant.is_staff = listed.is_staff;
            loaded.participants.push(participant);
        }
        let taken = self.take_in(reader, &hand_ins, loaded.participants.len());
        for (hand_in, taken) in hand_ins.into_iter().zip(taken) {
            let participant = self.submission(hand_in, taken, &history, &mut loaded)?;
            loaded.participants.push(participant);
        }
        loaded.participants.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(loaded)
    }

    fn hand_ins(
        &self,
        reader: &SubmissionReader,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<HandIn>, Vec<Student>)> {
        let config = self.config;
        let folder = config.submissions.as_deref();
        let (hand_ins, students) = match (&config.roster, folder) {
            (Some(file), _) => {
                let roster = file.read(&config.home).map_err(|it| config.blame("roster", it))?;
                (hand_ins::by_roster(folder, (&roster, &file.path), reader, notes), roster.students)
            }
            (None, Some(folder)) => (hand_ins::by_name(folder, reader, notes), Vec::new()),
            (None, None) => (Ok(Vec::new()), Vec::new()),
        };
        Ok((hand_ins.map_err(|error| config.blame("submissions", error))?, students))
    }

    /// Packs each as a bundle. They are numbered from `first`.
    fn take_in(
        &self,
        reader: SubmissionReader,
        hand_ins: &[HandIn],
        first: usize,
    ) -> Vec<Result<Submission>> {
        let folder = self.folder;
        let take_in = move |(source, bundle): &(&Source, PathBuf)| {
            let scratch = files::scratch(folder)?;
            reader.take_in(&reader.open(source, scratch.path())?, bundle)
        };
        let work = (first..).zip(hand_ins).map(|(number, it)| (&it.source, self.bundle(number)));
        let work = Vec::from_iter(work);
        std::thread::scope(|scope| {
            let shares = work.chunks(work.len().div_ceil(INTAKE_THREADS).max(1));
            let start =
                |share| scope.spawn(move || Vec::from_iter(<[_]>::iter(share).map(take_in)));
            let threads = Vec::from_iter(shares.map(start));
            threads.into_iter().flat_map(|it| it.join().expect("a job does not panic")).collect()
        })
    }

    fn check_names(&self, names: &[(&str, String)]) -> Result<()> {
        let staff = self.config.listed.iter().filter(|listed| listed.is_staff).count();
        if !(2..=MAX_ENTRIES).contains(&names.len()) {
            let count = names.len();
            return Err(Error::input(format!(
                "a tournament needs 2 to {MAX_ENTRIES} entries, in [[players]] or submissions, and has {count}"
            )));
        } else if self.config.format == TournamentFormat::Gauntlet
            && !(1..names.len()).contains(&staff)
        {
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

    pub fn bundle(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.zip"))
    }

    /// A player's own content with the conditions that bear on it.
    fn content(&self, own: Identity, limit: Option<Limit>, launch: &Launch) -> Identity {
        let Conditions { margin, timeout, memory_megabytes, restart, resources, .. } =
            self.conditions;
        let settings = if launch.is_guest {
            let processes = if launch.is_sandboxed { self.config.sandbox.processes } else { 0 };
            format!("{} {memory_megabytes} {restart} {processes}", timeout.as_micros())
        } else {
            resources.hash_megabytes.to_string()
        };
        let limit = limit.map(Limit::as_option).unwrap_or_default();
        identify(&[&own, format!("entry {settings} {} {limit}", margin.as_micros()).as_bytes()])
    }

    fn participant(
        &self,
        name: &str,
        own: Identity,
        limit: Option<Limit>,
        launch: Launch,
    ) -> Participant {
        let limit = limit.or(self.config.limit);
        let content = self.content(own, limit, &launch);
        Participant {
            name: name.to_owned(),
            content,
            identity: content,
            limit,
            entrant: EntryStatus::default(),
            launch,
            source: Source::Nothing,
        }
    }

    /// One that could not be taken in is broken.
    fn submission(
        &self,
        HandIn { name, place, source }: HandIn,
        taken: Result<Submission>,
        history: &FileHistory,
        loaded: &mut LoadedEntries,
    ) -> Result<Participant> {
        let name = &name;
        let bundle = self.bundle(loaded.participants.len());
        let (spec, own, fault) = match taken {
            Ok(submission) => {
                let own = submission.manifest.fingerprint(submission.spec.as_bytes());
                let (version, changes) = history.compare(name, own, submission.shown_manifest());
                loaded.notes.extend(changes.map(|changes| version.notice(&changes)));
                loaded.submitted.push(version);
                loaded.notes.extend(submission.left_out.map(|it| format!("{name}: left out {it}")));
                (submission.spec, own, None)
            }
            Err(Error::Input(fault)) => {
                if matches!(source, Source::Repository(_)) {
                    loaded.notes.push(format!("{place}: {name} {fault}"));
                }
                ("./".to_owned(), identify(&[fault.as_bytes()]), Some(fault))
            }
            Err(error) => return Err(error),
        };
        let entry: Entry =
            spec.parse().map_err(|error| self.config.blame("submission_spec", error))?;
        let home = Path::new("/").join(submission::HOME);
        let is_sandboxed = self.config.sandboxed != Sandboxed::Nobody;
        let launch = Launch::new(&spec, home, Some(bundle), true, is_sandboxed);
        let mut participant = self.participant(name, own, entry.limit(), launch);
        participant.entrant.fault = fault;
        participant.source = source;
        if self.config.sandboxed == Sandboxed::Submissions {
            self.keep_unsandboxed_games(&mut participant, own)?;
        }
        Ok(participant)
    }

    /// The games that a submission has played outside the sandbox stand, unless the file demands one.
    fn keep_unsandboxed_games(&self, participant: &mut Participant, own: Identity) -> Result<()> {
        let Some(database) = self.database else { return Ok(()) };
        let outside = Launch { is_sandboxed: false, ..participant.launch.clone() };
        let content = self.content(own, participant.limit, &outside);
        let first = twin_identity(content, 0);
        for identity in [first, broken_identity(first)] {
            if database.name_of(identity)?.is_some() {
                participant.content = content;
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
    participants: &mut [Participant],
    database: Option<&Database>,
) -> Result<()> {
    let mut families = BTreeMap::<_, Vec<&mut Participant>>::new();
    participants
        .iter_mut()
        .for_each(|participant| families.entry(participant.content).or_default().push(participant));
    for (content, twins) in families {
        let mut former = HashMap::new();
        let mut identities = Vec::new();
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
