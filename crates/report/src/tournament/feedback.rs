//! The folder of `--feedback`: for each team, one archive with all that is its own.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use maud::html;
use tetrarch_arena::{Database, GameHeader, Standing};
use tetrarch_core::{BySide, Error, GameRecord, Result, Side, Timings};
use tetrarch_files::{self as files, Checksum, Lock, Replacement};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::pages::{GAME_COLUMNS, Pages, side_of, slug};
use super::results::Results;
use super::updated_files::edited;
use super::{SiteSources, history, redaction};
use crate::matches::timings_text;
use crate::{ChecksumList, Table};

const MANIFEST: &str = ".tetrarch-feedback";
/// The team's games, for `analyze` and `match --from`.
const OWN_DATABASE: &str = "games.db";

/// The folder of the teams' bundles, which is claimed for one run.
pub struct Feedback {
    folder: PathBuf,
    may_replace: bool,
    manifest: ChecksumList,
    _lock: Lock,
}

pub(super) fn bundle_name(team: &str) -> String {
    slug(team) + ".zip"
}

/// A zip archive in memory.
struct Bundle(ZipWriter<Cursor<Vec<u8>>>);

impl Bundle {
    fn add(&mut self, name: &str, contents: impl AsRef<[u8]>) {
        self.0.start_file(name, SimpleFileOptions::default()).expect("each name is new");
        self.0.write_all(contents.as_ref()).expect("memory takes all that is written");
    }
}

/// What one side has done in a game.
struct Conduct {
    slowest_move: Duration,
    thinking: Duration,
    moves: u32,
    log: String,
    fault: Option<String>,
    timings: Option<Timings>,
}

impl Conduct {
    fn of(game: &GameRecord, side: Side) -> Self {
        let own = game.moves.iter().filter(|step| step.seat.side() == side);
        let times = Vec::from_iter(own.filter_map(|step| step.time));
        let fault = game.result.fault().filter(|_| game.result.winner != Some(side));
        Self {
            slowest_move: times.iter().copied().max().unwrap_or_default(),
            thinking: times.iter().sum(),
            moves: times.len() as u32,
            log: [&*game.logs[side].stdout, &game.logs[side].errors].concat(),
            timings: game.result.timings[side],
            fault: fault.map(|fault| fault.forfeit.detail.clone()),
        }
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f64() * 1e3)
}

/// What every bundle is made from.
struct BundleMaker<'a> {
    pages: Pages<'a>,
    replay_page: &'a str,
    replay_script: &'a (dyn Fn(GameRecord) -> Result<String> + Sync),
}

impl BundleMaker<'_> {
    fn make(&self, line: &Standing, games: &[&GameHeader], database: &Database) -> Result<Vec<u8>> {
        let mut bundle = Bundle(ZipWriter::new(Cursor::new(Vec::new())));
        let names = &self.pages.results.game_index.players;
        let mut played = Vec::new();
        let scratch = files::scratch(&std::env::temp_dir())?;
        let own_file = scratch.path().join(OWN_DATABASE);
        let own_games = Database::open_scratch(&own_file, self.pages.rulebook.game())?;
        // A broken entry's games have no moves, and say only what its page does.
        for header in games.iter().filter(|_| line.entrant.fault.is_none()) {
            let Some(mut game) = database.game_numbered(header.id)? else { continue };
            let side = side_of(line.player, header);
            redaction::redact_opponent(&mut game, side);
            game.details.players = BySide(header.players.map(|player| names[player].clone()));
            let conduct = Conduct::of(&game, side);
            if !conduct.log.is_empty() {
                // The mark keeps a browser from guessing that the text is anything else.
                bundle.add(&format!("logs/{}.txt", header.id), format!("\u{feff}{}", conduct.log));
            }
            own_games.add_game(game.clone())?;
            let script = (self.replay_script)(game)?;
            bundle.add(&format!("games/{}.js", header.id), script);
            played.push((*header, conduct));
        }
        drop(own_games);
        let bytes =
            std::fs::read(&own_file).map_err(|error| files::unwritable(&own_file, error))?;
        bundle.add(OWN_DATABASE, bytes);
        bundle.add("replay.html", self.replay_page);
        bundle.add("index.html", self.index(line, &played));
        Ok(bundle.0.finish().expect("memory takes all that is written").into_inner())
    }

    fn index(&self, line: &Standing, played: &[(&GameHeader, Conduct)]) -> String {
        let conducts = || played.iter().map(|(_, conduct)| conduct);
        let moves: u32 = conducts().map(|it| it.moves).sum();
        let mean = conducts().map(|it| it.thinking).sum::<Duration>().checked_div(moves);
        let mut worst = None::<Timings>;
        conducts()
            .filter_map(|it| it.timings)
            .for_each(|it| worst.get_or_insert_default().include(it));
        let mut times = Vec::from_iter(mean.map(|it| ("mean move", milliseconds(it) + " ms")));
        times.extend(worst.map(|worst| ("at worst", timings_text(worst))));
        let mut page = self.pages.entry_heading(line, times);
        if !line.entrant.errors.is_empty() {
            page.section(
                "What it printed in its check",
                "",
                html! { pre { (line.entrant.errors) } },
            );
        }
        let mut seen = HashSet::new();
        let faults =
            played.iter().filter_map(|(game, it)| Some((game, it.fault.as_ref()?, &it.log)));
        let faults = Vec::from_iter(faults.filter(|(_, fault, _)| seen.insert(*fault)));
        if !faults.is_empty() {
            let list = html! {
                @for (game, fault, log) in faults {
                    p { a href={ "replay.html#" (game.id) } { "Game " (game.id) } ": it " (fault) }
                    @if let Some(at) = log.rfind("Traceback") { pre { (log[at..]) } }
                }
            };
            page.section("Faults", "The first game of each kind.", list);
        }
        if played.is_empty() {
            return page.finish();
        }
        history::add_entry_history(&mut page, &line.name, self.pages.runs, None);
        let mut opponents = self.pages.opponents(line);
        opponents.links.clear();
        page.section("Opponents", "", opponents);

        let row = |(game, conduct): &(&GameHeader, Conduct)| {
            let log = if conduct.log.is_empty() { "" } else { "log" }.to_owned();
            let own = [milliseconds(conduct.slowest_move), log];
            self.pages.game_cells(line.player, game).into_iter().chain(own).collect()
        };
        let headings = [&GAME_COLUMNS[..], &["slowest move, ms", "printed"]].concat();
        let mut table = Table::with_columns(&headings, played.iter().map(row));
        for (row, (game, conduct)) in played.iter().enumerate() {
            table.links.insert([row, 0], format!("replay.html#{}", game.id));
            if !conduct.log.is_empty() {
                table.links.insert([row, headings.len() - 1], format!("logs/{}.txt", game.id));
            }
        }
        page.section("Games", "A replay shows what this team drew and printed. tetrarch analyze, and tetrarch match --from, read the same games in games.db.", table);
        page.finish()
    }
}

impl Feedback {
    /// Makes the folder, for its owner alone. Fails if another run is writing it.
    pub fn claim(folder: &Path, may_replace: bool) -> Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let locked =
            builder.recursive(true).create(folder).and(Lock::acquire(&folder.join(MANIFEST)));
        let lock = locked.map_err(|error| {
            Error::input(match error.kind() {
                std::io::ErrorKind::WouldBlock => "another run is writing it".to_owned(),
                _ => format!("cannot be written: {error}"),
            })
            .at(folder.display())
        })?;
        let manifest = ChecksumList::read(folder.join(MANIFEST))?;
        Ok(Self { folder: folder.to_owned(), may_replace, manifest, _lock: lock })
    }

    /// Writes a bundle for each entry but the staff, and removes those of entries that have left.
    /// Returns their number, unless it was interrupted.
    pub fn write(self, sources: &SiteSources) -> Result<Option<usize>> {
        let SiteSources { config, rulebook, replay_page, replay_script, stop, .. } = *sources;
        let Self { folder, may_replace, manifest, _lock } = self;
        let mut results = Results::read(sources.database)?;
        redaction::hide_specs(&mut results, config);
        let (results, runs) = (&results, &sources.database.runs()?);
        let pages = Pages { results, rulebook, replays: &HashMap::new(), runs };
        let maker = BundleMaker { pages, replay_page, replay_script };
        let games = results.games_by_player();
        let teams = Vec::from_iter(results.lines.iter().filter(|line| !line.entrant.is_staff));
        let names = HashSet::<_>::from_iter(teams.iter().map(|line| bundle_name(&line.name)));
        for name in &names {
            let path = folder.join(name);
            if path.exists() && !may_replace && !manifest.is_untouched(name, &path) {
                return Err(edited(&path));
            }
        }

        let manifest = Mutex::new(manifest);
        let next = AtomicUsize::new(0);
        let work = || {
            let database = Database::open_any(&config.database)?;
            while let Some(line) = teams.get(next.fetch_add(1, Ordering::Relaxed))
                && !stop.is_raised()
            {
                let bundle = maker.make(line, &games[line.player], &database)?;
                let name = bundle_name(&line.name);
                manifest.lock().expect("a job does not panic").add(&name, Checksum::of(&bundle))?;
                let mut file = Replacement::new(&folder.join(name))?;
                file.write(&bundle)?;
                file.finish_unsynced()?;
            }
            Result::<_>::Ok(())
        };
        std::thread::scope(|scope| {
            let jobs = Vec::from_iter((0..sources.jobs).map(|_| scope.spawn(work)));
            jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
        })?;
        if stop.is_raised() {
            return Ok(None);
        }
        let manifest = manifest.into_inner().expect("a job does not panic");
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !names.contains(&name) && manifest.is_untouched(&name, &entry.path()) {
                std::fs::remove_file(entry.path())
                    .map_err(|it| files::unwritable(&entry.path(), it))?;
            }
        }
        manifest.finish(|name| names.contains(name)).map(|()| Some(teams.len()))
    }
}
