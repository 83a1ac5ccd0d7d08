//! A tournament as a folder of files that any web server, or none, can show.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use tetrarch_arena::{Database, GameRecord, Selection};
use tetrarch_core::{Error, Result, Rulebook};
use tetrarch_web::Offering;

use super::pages::{Pages, slug};
use super::results::{Results, SHEETS};
use crate::console::{self, Console};
use crate::report::Facts;

/// Marks a folder whose files are ours to replace.
const MARK: &str = ".tetrarch-site";
const MARK_TEXT: &str = "version 1\n";
/// Each with the extension of its files.
const FOLDERS: [(&str, &str); 3] = [("games", "js"), ("entries", "html"), ("logs", "txt")];

pub(super) struct Site {
    folder: PathBuf,
    /// The files that belong to this edition.
    current: HashSet<PathBuf>,
}

/// What a site is made from.
pub(super) struct Sources<'a> {
    pub database: &'a Database,
    pub results: &'a Results,
    pub rulebook: &'a dyn Rulebook,
    pub offering: &'a Offering,
    pub facts: &'a Facts,
    pub jobs: usize,
}

fn unwritable(path: &Path, error: std::io::Error) -> Error {
    Error::Failure(format!("{}: cannot be written: {error}", path.display()))
}

/// In one step, so that a file which exists is whole. There are too many to wait for the disk.
fn write(path: &Path, text: &str) -> Result<()> {
    let partial = path.with_extension("partial");
    fs::write(&partial, text)
        .and_then(|()| fs::rename(&partial, path))
        .map_err(|it| unwritable(path, it))
}

/// It changes with all that a replay shows, so a file of that name need not be written again.
fn replay_name(id: i64, game: &GameRecord) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let texts = [&game.players, &game.errors, &game.chatter].into_iter().flatten();
    let texts = texts.chain([&game.setup]).chain(game.moves.iter().map(|step| &step.name));
    texts.for_each(|text| hasher.update(text.as_bytes()));
    hasher.update(format!("{} {:?}", env!("CARGO_PKG_VERSION"), game.result).as_bytes());
    format!("{id}-{:08x}", hasher.finalize())
}

impl Site {
    /// Fails if the folder holds anything but an earlier edition.
    pub fn claim(folder: &Path, may_replace: bool) -> Result<Self> {
        let is_free =
            !folder.exists() || folder.read_dir().is_ok_and(|mut files| files.next().is_none());
        let cause = if folder.exists() && !folder.is_dir() {
            "is no folder"
        } else if !is_free && !may_replace && !folder.join(MARK).exists() {
            "holds other files; choose another folder, or write into it with --force"
        } else {
            return Ok(Self { folder: folder.to_owned(), current: HashSet::new() });
        };
        Err(Error::input(cause).at(folder.display()))
    }

    fn add(&mut self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        self.current.insert(path.clone());
        path
    }

    /// Returns whether it was written whole, and not interrupted.
    pub fn write(mut self, sources: &Sources, console: &Console) -> Result<bool> {
        let Sources { results, rulebook, .. } = *sources;
        for folder in FOLDERS.map(|(name, _)| self.folder.join(name)) {
            fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, error))?;
        }
        write(&self.add(MARK), MARK_TEXT)?;
        let replays = match self.write_games(sources, console) {
            Err(_) if console.was_interrupted() => return Ok(false),
            replays => replays?,
        };
        let (pages, mut games) =
            (Pages { results, rulebook, replays: &replays }, vec![Vec::new(); results.lines.len()]);
        for game in &results.catalogue.games {
            game.players.iter().for_each(|&player| games[player].push(game));
        }
        for line in &results.lines {
            let has_log =
                self.current.contains(&self.folder.join(format!("logs/{}.txt", slug(&line.name))));
            let page = pages.entry(line, &games[line.player], has_log);
            write(&self.add(&format!("entries/{}.html", slug(&line.name))), &page)?;
        }
        for (name, _, table) in SHEETS {
            write(&self.add(&format!("{name}.csv")), &table(results).csv())?;
        }
        write(&self.add("replay.html"), &tetrarch_web::site_player())?;
        write(&self.add("index.html"), &pages.index(sources.facts))?;
        self.remove_stale_files();
        Ok(true)
    }

    /// Writes the logs, and each replay that is missing. Returns the names of all replays.
    fn write_games(
        &mut self,
        sources: &Sources,
        console: &Console,
    ) -> Result<HashMap<i64, String>> {
        let (bar, mut replays) =
            (console::progress(Some(sources.results.catalogue.games.len() as u64)), HashMap::new());
        bar.set_message("replays");
        let (missing, queue) = mpsc::sync_channel::<(PathBuf, GameRecord)>(sources.jobs);
        let (queue, offering) = (Arc::new(Mutex::new(queue)), sources.offering);
        std::thread::scope(|scope| {
            let job = |queue: Arc<Mutex<mpsc::Receiver<(PathBuf, _)>>>| {
                scope.spawn(move || {
                    let mut games = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
                    games.try_for_each(|(path, game)| write(&path, &offering.site_replay(game)?))
                })
            };
            let jobs = Vec::from_iter(std::iter::repeat_n(queue, sources.jobs).map(job));
            let walked = sources.database.for_each_game(Selection::Counted, |id, game| {
                bar.inc(1);
                self.add_logs(id, &game)?;
                let name = replay_name(id, &game);
                let path = self.add(&format!("games/{name}.js"));
                replays.insert(id, name);
                let goes_on = !console.was_interrupted()
                    && (path.exists() || missing.send((path, game)).is_ok());
                goes_on.then_some(()).ok_or_else(|| Error::Failure("the site is unfinished".into()))
            });
            drop(missing);
            jobs.into_iter()
                .try_for_each(|job| job.join().expect("a job does not panic"))
                .and(walked)
        })?;
        Ok(replays)
    }

    fn add_logs(&mut self, id: i64, game: &GameRecord) -> Result<()> {
        for side in 0..2 {
            let log = [&*game.chatter[side], &game.errors[side]].concat();
            if log.is_empty() {
                continue;
            }
            let path = self.folder.join(format!("logs/{}.txt", slug(&game.players[side])));
            let is_first = self.current.insert(path.clone());
            let file = File::options()
                .create(true)
                .write(true)
                .append(!is_first)
                .truncate(is_first)
                .open(&path);
            // The mark keeps a browser from guessing that the text is anything else.
            let start = if is_first { "\u{feff}" } else { "" };
            let entry = format!(
                "{start}=== Game {id}, against {}\n{}\n\n",
                game.players[1 - side],
                log.trim_end()
            );
            file.and_then(|mut file| file.write_all(entry.as_bytes()))
                .map_err(|it| unwritable(&path, it))?;
        }
        Ok(())
    }

    /// Those of entries and games that no longer count. Each has a hash at the end of its name.
    fn remove_stale_files(&self) {
        for (folder, extension) in FOLDERS {
            let is_like_ours = |path: &PathBuf| {
                let hash = path
                    .file_stem()
                    .and_then(|stem| stem.to_str()?.rsplit_once('-'))
                    .map(|(_, hash)| hash);
                path.extension().is_some_and(|it| it == extension)
                    && hash.is_some_and(|it| it.len() == 8 && u32::from_str_radix(it, 16).is_ok())
            };
            let files = self
                .folder
                .join(folder)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path());
            files
                .filter(|path| is_like_ours(path) && !self.current.contains(path))
                .for_each(|it| _ = fs::remove_file(it));
        }
    }
}
