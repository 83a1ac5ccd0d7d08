//! What a person has tried, and when each puzzle comes back (spaced repetition).

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use tetrarch_core::{Error, Result, text};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Claim};

use super::{Puzzle, PuzzleKind};

const VERSION: u64 = 1;
const MAX_MEGABYTES: u64 = 128;
const DAY: u64 = 24 * 3600;
/// The days until a puzzle comes back, by the times in a row that it has been solved.
const INTERVALS: [u64; 5] = [0, 1, 3, 7, 21];
/// How long another run may take to write the file.
const PATIENCE: Duration = Duration::from_secs(3);

/// A puzzle that has been tried. Times are in seconds since 1970.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Card {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// How often it was tried.
    pub attempts: u32,
    /// How often that took a wrong move or the answer.
    pub misses: u32,
    /// How often it has been solved since the last miss.
    pub streak: u32,
    /// When it was last tried.
    pub tried: u64,
    /// When it comes back, if it does.
    pub due: Option<u64>,
}

/// All of one person's cards in one game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Progress {
    version: u64,
    game: String,
    /// In the order of their first attempts.
    pub cards: Vec<Card>,
}

/// How far a person has come.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct ProgressCounts {
    /// The puzzles that were tried.
    pub tried: usize,
    /// Those whose last attempt succeeded.
    pub solved: usize,
    /// Those that are to be tried again now.
    pub due: usize,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Card {
    fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= now())
    }

    fn row(&self) -> Vec<String> {
        let Self { puzzle, attempts, misses, streak, tried, due } = self;
        let date = |seconds: u64| {
            let time = jiff::Timestamp::from_second(seconds.cast_signed());
            time.map(|time| time.to_string()).unwrap_or_default()
        };
        let Puzzle { position, source, task, solutions, difficulty, .. } = puzzle;
        let mut row =
            vec![position.clone(), source.origin.clone(), task.clone(), solutions.join(" ")];
        row.push(difficulty.map(|grade| grade.to_string()).unwrap_or_default());
        row.extend([attempts, misses, streak].map(ToString::to_string));
        row.extend([date(*tried), due.map(date).unwrap_or_default()]);
        row
    }

    fn is_for(&self, position: &str, kind: PuzzleKind) -> bool {
        let is_drill = |kind| kind == PuzzleKind::Repertoire;
        self.puzzle.position == position && is_drill(self.puzzle.source.kind) == is_drill(kind)
    }
}

impl Progress {
    /// Whether a position has been tried, and is not yet to be tried again.
    pub fn is_settled(&self, position: &str, kind: PuzzleKind) -> bool {
        self.cards.iter().any(|card| card.is_for(position, kind) && !card.is_due())
    }

    /// The puzzle that has waited longest, besides those at the `recent` positions. With fresh ones
    /// come those of every kind. A repertoire may have changed, so its own drill brings those back.
    pub fn next_due(
        &self,
        kind: PuzzleKind,
        difficulty: Option<u8>,
        recent: &[String],
    ) -> Option<&Puzzle> {
        let is_wanted = |card: &&Card| {
            let own = card.puzzle.source.kind;
            own != PuzzleKind::Repertoire
                && (own == kind || kind == PuzzleKind::Fresh)
                && (difficulty.is_none() || difficulty == card.puzzle.difficulty)
                && card.is_due()
                && !recent.contains(&card.puzzle.position)
        };
        self.cards.iter().filter(is_wanted).min_by_key(|card| card.due).map(|card| &card.puzzle)
    }

    /// The puzzles of a drill that are new or due, or all if there are none.
    pub fn unsettled(&self, mut drill: Vec<Puzzle>) -> Vec<Puzzle> {
        let is_settled = |puzzle: &Puzzle| self.is_settled(&puzzle.position, puzzle.source.kind);
        if !drill.iter().all(is_settled) {
            drill.retain(|puzzle| !is_settled(puzzle));
        }
        drill
    }

    /// Of all its cards.
    pub fn counts(&self) -> ProgressCounts {
        let count = |is_it: fn(&Card) -> bool| self.cards.iter().filter(|card| is_it(card)).count();
        ProgressCounts {
            tried: self.cards.len(),
            solved: count(|card| card.streak > 0),
            due: count(Card::is_due),
        }
    }

    /// The contents of its file.
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("it has only strings for keys") + "\n"
    }

    /// A row for each card.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let headings = "position,origin,task,solution,difficulty,attempts,misses,streak,tried,due";
        let rows = self.cards.iter().map(Card::row);
        for row in [headings.split(',').map(String::from).collect()].into_iter().chain(rows) {
            writer
                .write_record(row.iter().map(|it| text::inert(it)))
                .expect("rows are equally long");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes it all")).into()
    }

    fn add(&mut self, puzzle: &Puzzle, is_solved: bool) {
        let known =
            self.cards.iter().position(|it| it.is_for(&puzzle.position, puzzle.source.kind));
        let place = known.unwrap_or_else(|| {
            let puzzle = puzzle.clone();
            self.cards.push(Card {
                puzzle,
                attempts: 0,
                misses: 0,
                streak: 0,
                tried: 0,
                due: None,
            });
            self.cards.len() - 1
        });
        let card = &mut self.cards[place];
        card.puzzle = puzzle.clone();
        card.attempts = card.attempts.saturating_add(1);
        card.misses = card.misses.saturating_add(u32::from(!is_solved));
        card.streak = if is_solved { card.streak.saturating_add(1) } else { 0 };
        card.tried = now();
        let days = INTERVALS.get(card.streak as usize).copied();
        let days = match puzzle.source.kind {
            PuzzleKind::Repertoire => days.or(INTERVALS.last().copied()),
            _ => days.filter(|_| card.misses > 0),
        };
        card.due = days.map(|days| card.tried + days * DAY);
    }
}

/// Where progress is kept. Several runs may share one.
#[derive(Debug, Clone)]
pub struct ProgressFile {
    /// The file, which need not exist.
    pub path: PathBuf,
    game: &'static str,
}

impl ProgressFile {
    /// The named file, or else the user's own for the game.
    pub fn new(game: &'static str, named: Option<&Path>) -> Result<Self> {
        if let Some(path) = named {
            return Ok(Self { path: path.to_owned(), game });
        }
        let folder = files::state_folder().ok_or_else(|| {
            Error::input("there is no home folder to keep progress in; set XDG_STATE_HOME")
        })?;
        files::create_private_folder(&folder).map_err(|error| files::unwritable(&folder, error))?;
        Ok(Self { path: folder.join(format!("practice-{game}.json")), game })
    }

    fn parse(&self, bytes: Option<&[u8]>) -> Result<Progress> {
        let text = text::decode(bytes.unwrap_or_default());
        if text.trim().is_empty() {
            return Ok(Progress { version: VERSION, game: self.game.into(), cards: Vec::new() });
        }
        let refuse = |cause: String| Error::input(cause).at(self.path.display());
        let damaged = |error| refuse(format!("is no whole file of progress: {error}"));
        if serde_json::from_str::<Versioned>(&text).map_err(damaged)?.version > VERSION {
            return Err(refuse("is from a later release of Tetrarch".to_owned()));
        }
        let progress: Progress = serde_json::from_str(&text).map_err(damaged)?;
        if progress.game != self.game {
            return Err(refuse(format!("holds progress in {}, not {}", progress.game, self.game)));
        }
        Ok(progress)
    }

    /// What it holds now.
    pub fn read(&self) -> Result<Progress> {
        let bytes = self.path.exists().then(|| files::read(&self.path, MAX_MEGABYTES));
        self.parse(bytes.transpose()?.as_deref())
    }

    fn claim(&self) -> Result<Claim> {
        let started = Instant::now();
        loop {
            match Claim::in_place(&self.path) {
                Err(_) if started.elapsed() < PATIENCE => std::thread::sleep(PATIENCE / 100),
                claimed => return claimed,
            }
        }
    }

    /// Fails if an attempt could not be kept.
    pub fn check_is_writable(&self) -> Result<()> {
        self.claim().map(drop)
    }

    /// Adds an attempt, and returns all that it then holds.
    pub fn record(&self, puzzle: &Puzzle, is_solved: bool) -> Result<Progress> {
        let mut claim = self.claim()?;
        let bytes = claim.read(MAX_MEGABYTES)?;
        let mut progress = self.parse(bytes.as_deref())?;
        claim.allow(Checksum::of(&bytes.unwrap_or_default()));
        progress.add(puzzle, is_solved);
        claim.write(progress.to_text().as_bytes()).map(|()| progress)
    }
}
