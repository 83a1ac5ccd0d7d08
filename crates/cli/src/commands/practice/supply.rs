//! Where the next puzzle comes from.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use tetrarch_app::{
    Candidate, GameEntry, GameLine, GameSelection, MAX_DIFFICULTY, Puzzle, PuzzleEngine,
    PuzzleKind, ReadReport, ReviewSettings, Reviewer,
};
use tetrarch_core::{Error, GameRecord, Resources, Result, Seed};
use tetrarch_files as files;

use crate::console::{self, Console};
use crate::flags::filter::FilterFlags;
use crate::flags::{LimitFlags, ResourceFlags, RulesFlags, refuse_flags};

/// Of more games, only the latest are looked at.
const MAX_GAMES: usize = 2000;

#[derive(Debug, clap::Args)]
pub(crate) struct SourceFlags {
    /// Take the mistakes in these games, the latest first: files, databases or folders
    #[arg(long, visible_alias = "games", value_name = "FILE", num_args = 1.., group = "source")]
    mistakes: Vec<PathBuf>,

    /// Take the positions of a file of problems, as solve reads them
    #[arg(long, value_name = "FILE", group = "source")]
    problems: Option<PathBuf>,

    /// Drill the moves of --side in these games and their variations
    #[arg(long, value_name = "FILE", group = "source", requires = "side")]
    repertoire: Option<PathBuf>,

    /// Only puzzles of this grade, from 1 to 5
    #[arg(long, value_name = "N", conflicts_with = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DIFFICULTY)))]
    pub difficulty: Option<u8>,

    /// Decides the fresh puzzles [default: new ones each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    pub rules: RulesFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    #[command(flatten)]
    filter: FilterFlags,
}

fn from_clock() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

/// Puzzles from one source, each made when it is wanted.
pub(super) struct Supply<'a> {
    pub kind: PuzzleKind,
    pub engine: Box<dyn PuzzleEngine>,
    /// A repertoire's puzzles.
    pub drill: VecDeque<Puzzle>,
    game: &'a GameEntry,
    flags: &'a SourceFlags,
    console: &'a Console,
    seed: Seed,
    candidates: VecDeque<Candidate>,
    /// Those that are yet to be reviewed.
    games: VecDeque<GameRecord>,
    selection: GameSelection,
    report: Option<ReadReport<'static>>,
}

impl<'a> Supply<'a> {
    /// `game` has the flags' rules already.
    pub fn new(game: &'a GameEntry, flags: &'a SourceFlags, console: &'a Console) -> Result<Self> {
        let SourceFlags { mistakes, problems, repertoire, rules, filter, .. } = flags;
        if mistakes.is_empty() {
            let [side, event, year] = filter.given();
            let side = (side.0, side.1 && repertoire.is_none());
            let player = ("--player", filter.player.is_some());
            refuse_flags("puzzles that are not from --mistakes", &[player, side, event, year])?;
        }
        let resources = Resources { kernel: console.kernel, ..Resources::default() };
        let mut supply = Self {
            kind: PuzzleKind::Fresh,
            engine: game.puzzle_solver()?.puzzle_engine(&resources)?,
            drill: VecDeque::new(),
            game,
            flags,
            console,
            seed: Seed(flags.seed.unwrap_or_else(from_clock)),
            candidates: VecDeque::new(),
            games: VecDeque::new(),
            selection: GameSelection::default(),
            report: None,
        };
        if let Some(path) = problems {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            supply.kind = PuzzleKind::Problem;
            supply.candidates =
                files::parse_input(path, |it| game.problem_candidates(it, &name))?.into();
        } else if let (Some(path), Some(side), Some(analysis)) =
            (repertoire, filter.side(game)?, game.analysis())
        {
            let mut records = Vec::new();
            let report = rules.open(game, path)?.each(None, &mut |record| {
                records.push(record);
                Ok(ControlFlow::Continue(()))
            })?;
            report.conclude()?;
            supply.kind = PuzzleKind::Repertoire;
            supply.drill =
                analysis.drill(&records, side).map_err(|it| it.at(path.display()))?.into();
        } else if !mistakes.is_empty() {
            let mut file = rules.open_all(game, mistakes)?;
            file.select(&filter.filter_with_any_side(game)?)?;
            let (games, report) = file.latest(MAX_GAMES, console.stop())?;
            supply.kind = PuzzleKind::Mistake;
            supply.games = games.into();
            supply.selection = file.selection();
            supply.report = Some(report);
            if supply.games.is_empty() {
                supply.conclude()?;
            }
        }
        Ok(supply)
    }

    /// Fails if any of its games was damaged.
    pub fn conclude(&mut self) -> Result<()> {
        self.report.take().map_or(Ok(()), ReadReport::conclude)
    }

    fn mistakes_in(&self, record: &GameRecord) -> Result<Vec<Candidate>> {
        let settings = ReviewSettings {
            player: &"best".parse()?,
            resources: self.flags.machine.resources(self.console.kernel),
            limit: self.flags.limits.given(),
            stop: self.console.stop(),
            on_progress: &|_| {},
        };
        let sides = self.selection.sides(&record.details);
        let review = Reviewer::new(self.game, settings)?.review(record)?;
        Ok(review.map_or_else(Vec::new, |review| Candidate::of_review(record, &review, &sides)))
    }

    fn fresh(&mut self) -> Result<Option<Puzzle>> {
        let start = GameLine::start_of(self.game)?;
        self.seed = self.seed.child(0);
        let stop = self.console.stop();
        match self.engine.fresh(&start, self.flags.difficulty, self.seed, stop)? {
            None if !stop.is_raised() => Err(Error::Failure("no such puzzle was found".into())),
            puzzle => Ok(puzzle),
        }
    }

    /// The next one whose position is wanted. There is none at the end, or once it is stopped.
    pub fn next(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Result<Option<Puzzle>> {
        let stop = self.console.stop();
        let _spinner = console::progress(None).with_message("looking for a puzzle");
        while !stop.is_raised() {
            let puzzle = if self.kind == PuzzleKind::Fresh {
                self.fresh()?.filter(|puzzle| is_wanted(&puzzle.position))
            } else if let Some(candidate) = self.candidates.pop_front() {
                let is_new = is_wanted(&candidate.line.state(self.game)?.position());
                if is_new { self.engine.examine(candidate, stop)? } else { None }
            } else if let Some(record) = self.games.pop_front() {
                self.candidates = self.mistakes_in(&record)?.into();
                None
            } else {
                return Ok(self.drill.pop_front());
            };
            let is_graded =
                |it: &Puzzle| self.flags.difficulty.is_none_or(|n| it.difficulty == Some(n));
            if let Some(puzzle) = puzzle.filter(|it| is_graded(it) && !stop.is_raised()) {
                return Ok(Some(puzzle));
            }
        }
        Ok(None)
    }
}
