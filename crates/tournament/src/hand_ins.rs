//! The folder of submissions: whose each is, and which of a team's is the latest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;

use crate::download_names::{DownloadName, TeamFinder, is_moodle_text};
use crate::roster::Roster;
use crate::submission::{Source, SubmissionReader};

pub(crate) const MAX_NAME_CHARS: usize = 200;

/// An entry that is not listed as a player.
pub(crate) struct HandIn {
    pub name: String,
    /// Its file, or its row of the roster, for messages.
    pub place: String,
    pub source: Source,
}

/// A file or a folder among the submissions.
struct Item {
    path: PathBuf,
    name: String,
    stem: String,
}

impl Item {
    fn download(&self) -> DownloadName<'_> {
        DownloadName::parse(&self.name, &self.stem)
    }

    /// The time in its name, or else that of its latest file.
    fn time(&self) -> Option<Timestamp> {
        let modified =
            |path: &Path| Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok();
        let within = self.path.is_dir().then(|| files::files_in(&self.path).ok()).flatten();
        let latest = within.and_then(|(files, _)| files.iter().filter_map(|it| modified(it)).max());
        self.download().time.or(latest).or_else(|| modified(&self.path))
    }
}

fn items_in(folder: &Path) -> Result<Vec<Item>> {
    let unreadable = |error| Error::input(format!("cannot be read: {error}")).at(folder.display());
    if files::is_archive(folder) {
        return Err(Error::input("is an archive; unpack it into a folder").at(folder.display()));
    }
    let entries = folder.read_dir().map_err(unreadable)?.map(|entry| entry.map(|it| it.path()));
    let mut paths = entries.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    paths.sort();
    let item = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy().into_owned();
        let stem = match files::archive_stem(&name) {
            _ if path.is_dir() => name.clone(),
            Some(stem) => stem.to_owned(),
            None => path.file_stem()?.to_string_lossy().into_owned(),
        };
        let stem =
            stem.replace(char::is_control, " ").trim().chars().take(MAX_NAME_CHARS).collect();
        let is_hidden = name.trim().starts_with('.') || name.trim().starts_with("__");
        (!is_hidden && !files::is_litter(name.as_ref())).then_some(Item { path, name, stem })
    };
    Ok(paths.into_iter().filter_map(item).collect())
}

/// The latest of one team's items, with the other files that were uploaded as a part of it.
fn latest(mut items: Vec<Item>, reader: &SubmissionReader, notes: &mut Vec<String>) -> Source {
    if items.len() > 1 && items.iter().all(|item| item.download().upload.is_some()) {
        items.sort_by_cached_key(|item| item.download().upload);
    } else if items.len() > 1 {
        items.sort_by_cached_key(Item::time);
    }
    // A report that comes after the code does not take its place.
    let last = items.iter().rfind(|item| reader.admits(&item.path)).or(items.last());
    let Some(last) = last else { return Source::Nothing };
    let download = last.download();
    let is_loose = |item: &Item| item.path.is_file() && !files::is_archive(&item.path);
    let is_part = |item: &&Item| {
        let sender = download.sender_number().filter(|_| is_loose(last));
        sender.is_some() && item.download().sender_number() == sender && is_loose(item)
    };
    let parts = items.iter().filter(is_part).map(|it| (it.download().file, it.path.clone()));
    let parts = BTreeMap::from_iter(parts);
    let is_passed_over =
        |item: &&Item| item.path != last.path && !parts.values().any(|part| *part == item.path);
    let earlier = Vec::from_iter(items.iter().filter(is_passed_over).map(|item| &*item.name));
    if !earlier.is_empty() {
        let (latest, earlier) = (last.path.display(), earlier.join(", "));
        notes.push(format!("{latest} is its team's latest, and counts in place of {earlier}"));
    }
    if parts.is_empty() { Source::Path(last.path.clone()) } else { Source::Files(parts) }
}

/// With no roster, an entry is named after its file.
pub(crate) fn by_name(
    folder: &Path,
    reader: &SubmissionReader,
    notes: &mut Vec<String>,
) -> Result<Vec<HandIn>> {
    let mut by_name = BTreeMap::<_, Vec<Item>>::new();
    for item in items_in(folder)? {
        if reader.admits(&item.path) {
            by_name.entry(item.stem.to_lowercase()).or_default().push(item);
        } else {
            notes.push(format!(
                "{} is no bot, folder or archive, and is left out",
                item.path.display()
            ));
        }
    }
    let hand_in = |items: Vec<Item>| HandIn {
        name: items[0].stem.clone(),
        place: items[0].path.display().to_string(),
        source: latest(items, reader, notes),
    };
    Ok(by_name.into_values().map(hand_in).collect())
}

/// One for each team of the roster, whatever it has handed in.
pub(crate) fn by_roster(
    folder: Option<&Path>,
    (roster, roster_path): (&Roster, &Path),
    reader: &SubmissionReader,
    notes: &mut Vec<String>,
) -> Result<Vec<HandIn>> {
    let finder = TeamFinder::new(roster);
    let mut by_team = Vec::from_iter(roster.teams.iter().map(|_| Vec::new()));
    for item in folder.map(items_in).transpose()?.into_iter().flatten() {
        if is_moodle_text(&item.name) || files::is_same(&item.path, roster_path) {
            continue;
        }
        match finder.find(&item.download()) {
            Ok(team) => by_team[team].push(item),
            Err(cause) => notes.push(format!(
                "{} {cause}, and is left out; rename it after its team",
                item.path.display()
            )),
        }
    }
    let mut hand_ins = Vec::new();
    for (team, items) in roster.teams.iter().zip(by_team) {
        let place = format!("{}: row {}", roster_path.display(), team.line);
        let source = match (latest(items, reader, notes), &team.repository) {
            (Source::Nothing, Some(repository)) => Source::Repository(repository.clone()),
            (source, repository) => {
                if repository.is_some() {
                    notes.push(format!("{place}: {source} counts in place of its repository"));
                }
                source
            }
        };
        hand_ins.push(HandIn { name: team.name.clone(), place, source });
    }
    Ok(hand_ins)
}
