//! The calls by which a library of games is explored and reviewed.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;
use tetrarch_app::{
    Candidate, Exploration, ExploredMove, ExplorerQuery, GameEntry, GameFile, GameFilter,
    ReviewSettings, ReviewSummary, ReviewTally, Reviewer,
};
use tetrarch_core::{Error, Resources, Result, Side, to_json};
use tetrarch_files as files;

use crate::app::AppState;
use crate::call::{BesideFile, Call, parse, unknown, upload, upload_beside};
use crate::study::{HASH_MEGABYTES, StudyLine, StudyTree};

const MAX_LISTED: usize = 200;
const MAX_REVIEWED: usize = 2000;
const MAX_UPLOADS: usize = 100;
const MAX_CANDIDATES: usize = 300;

/// The files and folders that the server was given, and the files that tabs have added.
#[derive(Default)]
pub(crate) struct Library {
    pub paths: Vec<PathBuf>,
    /// Each with its game's name, and with the folder that holds it until the server ends.
    uploads: Mutex<Vec<(&'static str, PathBuf, TempDir)>>,
    /// So that two tabs do not index one file at once.
    indexing: Mutex<()>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FilterJson {
    player: String,
    side: Option<usize>,
    event: String,
    years: String,
}

#[derive(Deserialize)]
struct LibraryQuery {
    #[serde(default)]
    filter: FilterJson,
    line: Option<StudyLine>,
    /// The games to list or to review.
    count: usize,
}

#[derive(Deserialize)]
struct GamePlace {
    file: String,
    id: u64,
}

#[derive(Deserialize)]
struct Upload {
    name: String,
    bytes: String,
    #[serde(default)]
    beside: Vec<BesideFile>,
}

#[derive(Serialize)]
struct ExplorationJson<'a> {
    #[serde(flatten)]
    exploration: &'a Exploration,
    moves: &'a [ExploredMove],
}

#[derive(Serialize)]
struct ReviewsJson {
    #[serde(flatten)]
    summary: ReviewSummary,
    /// The mistakes, to practise.
    candidates: Vec<Candidate>,
}

impl FilterJson {
    fn filter(&self) -> Result<GameFilter> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let player = given(&self.player);
        Ok(GameFilter {
            side: self.side.and_then(|at| Side::BOTH.get(at).copied()).filter(|_| player.is_some()),
            player,
            event: given(&self.event),
            years: given(&self.years).map(|text| text.parse()).transpose()?,
        })
    }
}

/// Writes an uploaded file under the last part of its name.
fn write_in(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let name = Path::new(name).file_name().ok_or_else(|| Error::input("the file has no name"))?;
    let path = folder.join(name);
    std::fs::write(&path, bytes).map_err(|error| files::unwritable(Path::new(name), error))?;
    Ok(path)
}

impl Library {
    fn open(&self, game: &GameEntry) -> GameFile<'static> {
        let uploads = self.uploads.lock().unwrap_or_else(PoisonError::into_inner);
        let own = uploads.iter().filter(|it| it.0 == game.name()).map(|it| &it.1);
        GameFile::of_paths(game, &Vec::from_iter(self.paths.iter().chain(own).cloned()), &|_| {})
    }

    /// A file of the same name is replaced.
    fn add(&self, game: &GameEntry, file: &Upload) -> Result<()> {
        let folder = files::scratch(&std::env::temp_dir())?;
        for (name, bytes) in upload_beside(&file.beside)? {
            write_in(folder.path(), &name, &bytes)?;
        }
        let path = write_in(folder.path(), &file.name, &upload(&file.bytes)?)?;
        if GameFile::new(game, &path, &|_| {}).count()? == 0 {
            return Err(Error::input(format!("it holds no game of {}", game.profile().title)));
        }
        let mut uploads = self.uploads.lock().unwrap_or_else(PoisonError::into_inner);
        uploads.retain(|it| (it.0, it.1.file_name()) != (game.name(), path.file_name()));
        if uploads.len() == MAX_UPLOADS {
            let cause =
                format!("the page adds up to {MAX_UPLOADS} files; use serve --library FOLDER");
            return Err(Error::input(cause));
        }
        uploads.push((game.name(), path, folder));
        Ok(())
    }

    fn explore(&self, game: &GameEntry, asked: &LibraryQuery, call: &Call) -> Result<Value> {
        let state = asked.line.as_ref().map(|line| line.end(game)).transpose()?;
        let _alone = self.indexing.lock().unwrap_or_else(PoisonError::into_inner);
        let query = ExplorerQuery {
            state: state.as_deref(),
            filter: &asked.filter.filter()?,
            listed: asked.count.min(MAX_LISTED),
            // A move on the board cancels the call, but the next one needs the same index.
            stop: &Default::default(),
            on_progress: &|done, all| call.update(&(done as f64 / all as f64)),
        };
        let exploration = &self.open(game).explore(&query)?.unwrap_or_default();
        Ok(to_json(&ExplorationJson { exploration, moves: &exploration.moves }))
    }
}

fn review(app: &AppState, game: &GameEntry, asked: &LibraryQuery, call: &Call) -> Result<Value> {
    let _place = app.searches.take()?;
    call.step_back();
    let mut file = app.library.open(game);
    file.select(&asked.filter.filter()?)?;
    let (records, _) = file.latest(asked.count.min(MAX_REVIEWED), &call.stop)?;
    let done = AtomicUsize::new(0);
    let settings = ReviewSettings {
        player: &"best".parse()?,
        resources: Resources { hash_megabytes: HASH_MEGABYTES, ..app.conditions.resources },
        limit: None,
        stop: &call.stop,
        on_progress: &|_| call.update(&[done.fetch_add(1, Relaxed) + 1, records.len()]),
    };
    call.update(&[0, records.len()]);
    let reviews = Reviewer::new(game, settings)?.review_all(&records)?.unwrap_or_default();
    let selection = file.selection();
    let mut tally = ReviewTally::new(game)?;
    let mut candidates = Vec::new();
    for (record, review) in records.iter().zip(&reviews) {
        let sides = selection.sides(&record.details);
        tally.add(record, review, &sides);
        candidates.extend(Candidate::of_review(record, review, &sides));
        candidates.truncate(MAX_CANDIDATES);
    }
    Ok(to_json(&ReviewsJson { summary: tally.summary(selection.player())?, candidates }))
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let game = app.game_in(&arguments)?;
    game.analysis().ok_or_else(|| game.lacks("library"))?;
    match verb {
        "explore" => app.library.explore(game, &parse(arguments)?, call),
        "review" => review(app, game, &parse(arguments)?, call),
        "add" => app.library.add(game, &parse(arguments)?).map(|()| Value::Null),
        "open" => {
            let GamePlace { file, id } = parse(arguments)?;
            let path = app.library.open(game).file_named(&file)?;
            let record = GameFile::new(game, &path, &|_| {}).one(Some(id))?;
            Ok(to_json(&StudyTree::of(game, &record)?))
        }
        _ => Err(unknown(verb)),
    }
}
