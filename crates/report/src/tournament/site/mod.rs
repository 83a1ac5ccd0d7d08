//! A tournament as a folder of files that any web server, or none, can show.

use super::updated_files::is_within;
mod folder;
mod upgrade;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use folder::SiteFolder;
use tetrarch_arena::{Database, GameHeader, Selection};
use tetrarch_core::{BySide, Error, GameRecord, Result, Rulebook, StopSignal};
use tetrarch_tournament::TournamentConfig;

use super::pages::{Pages, slug};
use super::results::{Results, SHEETS};
use super::{history, redaction};

/// The folder of a site, which is claimed for one run.
pub struct Site {
    folder: SiteFolder,
    publishes_logs: bool,
}

/// What a site is made from, and the feedback too.
pub struct SiteSources<'a> {
    /// The tournament's file.
    pub config: &'a TournamentConfig,
    /// Its games.
    pub database: &'a Database,
    /// As the organiser sees them.
    pub results: &'a Results,
    /// Its game.
    pub rulebook: &'a dyn Rulebook,
    /// The page that shows a replay.
    pub replay_page: &'a str,
    /// A game as a script for that page.
    pub replay_script: &'a (dyn Fn(GameRecord) -> Result<String> + Sync),
    /// Ends the work early.
    pub stop: &'a StopSignal,
    /// Hears what the organiser should know.
    pub notify: &'a dyn Fn(&str),
    /// Is called for each replay.
    pub on_replay: &'a dyn Fn(),
    /// The games of one meeting.
    pub games_per_pair: u32,
    /// The threads that write replays.
    pub jobs: usize,
}

/// It changes with all that a replay shows, so a file of that name need not be written again.
fn replay_name(id: i64, game: &GameRecord) -> String {
    let mut hasher = crc32fast::Hasher::new();
    let logs = game.logs.iter().flat_map(|log| [&log.errors, &log.stdout]);
    let texts = game.details.players.iter().chain(game.limits.iter()).chain(logs);
    for text in texts.chain([&game.setup, &game.details.date]) {
        hasher.update(text.as_bytes());
    }
    for step in &game.moves {
        hasher.update(step.name.as_bytes());
        if let Some(notes) = &step.notes {
            hasher.update(&serde_json::to_vec(notes).expect("notes are JSON"));
        }
    }
    hasher.update(format!("{} {:?}", env!("CARGO_PKG_VERSION"), game.result).as_bytes());
    format!("{id}-{:08x}", hasher.finalize())
}

/// What one player has printed, game by game, if anything.
fn log(
    player: usize,
    games: &[&GameHeader],
    results: &Results,
    database: &Database,
) -> Result<String> {
    let mut log = String::new();
    for heading in games {
        let side = usize::from(heading.players[1] == player);
        let opponent = &results.game_index.players[heading.players[1 - side]];
        database.for_each_game(Selection::One(heading.id), |id, game| {
            let printed = [&*game.logs.0[side].stdout, &game.logs.0[side].errors].concat();
            if !printed.is_empty() {
                log += &format!("=== Game {id}, against {opponent}\n{}\n\n", printed.trim_end());
            }
            Ok(())
        })?;
    }
    Ok(log)
}

impl Site {
    /// Fails if the folder is not a site's, or another run is writing it.
    pub fn claim(folder: &Path, publishes_logs: bool, may_replace: bool) -> Result<Self> {
        Ok(Self { folder: SiteFolder::claim(folder, may_replace)?, publishes_logs })
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Fails if a file or a folder that is private would be published with it.
    pub fn check_is_outside(&self, private: &Path) -> Result<()> {
        if is_within(private, self.path()) {
            let cause = "is private, and lies within the site; name a place outside it";
            return Err(Error::input(cause).at(private.display()));
        }
        Ok(())
    }

    /// The results as the site shows them.
    pub fn results(&self, sources: &SiteSources) -> Result<Results> {
        let mut results = Results::read(sources.database)?;
        redaction::hide_specs(&mut results, sources.config);
        if !self.publishes_logs {
            redaction::redact_results(&mut results);
        }
        Ok(results)
    }

    /// Returns whether it was written whole, and not interrupted.
    pub fn write(self, sources: &SiteSources) -> Result<bool> {
        let SiteSources { config, database, rulebook, notify, .. } = *sources;
        if let Some(note) = self.folder.upgrade(&config.database)? {
            notify(&note);
        }
        let results = &self.results(sources)?;
        let names = sources.results.game_index.players.iter().zip(&results.game_index.players);
        for (spec, name) in names.filter(|(spec, name)| spec != name) {
            let path = config.path.display();
            notify(&format!("{spec} has no name in {path}, so the site calls it {name}"));
        }
        let replays = match self.write_replays(results, sources) {
            Err(_) if sources.stop.is_raised() => return Ok(false),
            replays => replays?,
        };

        let runs = &database.runs()?;
        let pages = Pages { results, rulebook, replays: &replays, runs };
        let games = results.games_by_player();
        let names = HashSet::<_>::from_iter(results.lines.iter().map(|line| line.name.as_str()));
        for run in runs {
            let page = history::run_page(&config.title, run, |name| names.contains(name));
            self.folder.write(&history::path_of(run), &page)?;
        }
        for line in &results.lines {
            let games = &games[line.player];
            let slug = slug(&line.name);
            let log = self.publishes_logs.then(|| log(line.player, games, results, database));
            let log = log.transpose()?.unwrap_or_default();
            if !log.is_empty() {
                // The mark keeps a browser from guessing that the text is anything else.
                self.folder.write(&format!("logs/{slug}.txt"), &format!("\u{feff}{log}"))?;
            }
            let page = pages.entry(line, games, !log.is_empty());
            self.folder.write(&format!("entries/{slug}.html"), &page)?;
        }
        for (name, _, table) in SHEETS {
            self.folder.write(&format!("{name}.csv"), &table(results).csv())?;
        }
        self.folder.write("replay.html", sources.replay_page)?;
        self.folder.write(
            "index.html",
            &pages.index(&results.facts(config, rulebook, sources.games_per_pair)),
        )?;
        self.folder.finish(notify).map(|()| true)
    }

    /// Writes each replay that is missing. Returns the names of all, by their games' numbers.
    fn write_replays(
        &self,
        results: &Results,
        sources: &SiteSources,
    ) -> Result<HashMap<i64, String>> {
        let game_index = &results.game_index;
        let players: HashMap<_, _> = results.games().map(|it| (it.id, it.players)).collect();

        let mut replays = HashMap::new();
        let (missing, queue) = mpsc::sync_channel::<(String, GameRecord)>(sources.jobs);
        let queue = Arc::new(Mutex::new(queue));
        let replay_script = sources.replay_script;
        std::thread::scope(|scope| {
            let job = |queue: Arc<Mutex<mpsc::Receiver<(String, _)>>>| {
                scope.spawn(move || {
                    let mut games = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
                    games.try_for_each(|(file, game)| {
                        self.folder.write(&file, &replay_script(game)?)
                    })
                })
            };
            let jobs = Vec::from_iter(std::iter::repeat_n(queue, sources.jobs).map(job));
            let mut visit = |id, mut game: GameRecord| {
                let Some(players) = players.get(&id) else { return Ok(()) };
                (sources.on_replay)();
                game.details.players =
                    BySide(players.map(|player| game_index.players[player].clone()));
                if !self.publishes_logs {
                    redaction::redact_game(&mut game, sources.config.shows_notes());
                }
                let name = replay_name(id, &game);
                let file = format!("games/{name}.js");
                replays.insert(id, name);
                let goes_on = !sources.stop.is_raised()
                    && (self.folder.keep(&file) || missing.send((file, game)).is_ok());
                goes_on.then_some(()).ok_or_else(|| Error::Failure("the site is unfinished".into()))
            };
            let knockout = results.knockout_games.iter().map(|game| Selection::One(game.id));
            let walked = std::iter::once(Selection::Counted)
                .chain(knockout)
                .try_for_each(|selection| sources.database.for_each_game(selection, &mut visit));
            drop(missing);
            jobs.into_iter()
                .try_for_each(|job| job.join().expect("a job does not panic"))
                .and(walked)
        })?;
        Ok(replays)
    }
}
