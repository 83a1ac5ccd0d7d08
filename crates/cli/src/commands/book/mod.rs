//! `book`: an opening book, grown round by round and saved after each.

mod listing;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;
use tetrarch_app::{GameEntry, GameFile};
use tetrarch_core::text::counted;
use tetrarch_core::{BookMaker, Error, Limit, Resources, Result, Seat};
use tetrarch_files::{Checksum, Claim};
use tetrarch_report::sanitize;

use crate::console::{self, Console};
use crate::flags::{GameName, or_all_cores, thread_count};

const USUAL_BUDGET: Duration = Duration::from_secs(10 * 60);
const USUAL_PLIES: usize = 20;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch book othello --output mine.book --budget 1h\n  \
    tetrarch book othello --output mine.book --learn games.pgn\n  \
    tetrarch play othello --player best:book=mine.book\n  \
    tetrarch book othello --book mine.book --export mine.pgn\n\
    After a kill, the same command resumes.")]
pub(crate) struct BookArguments {
    #[command(flatten)]
    game: GameName,

    /// The book. One that exists is extended, and a new one starts as a copy of the built-in book
    #[arg(long, short, visible_alias = "book", value_name = "FILE")]
    #[arg(required_unless_present = "reading")]
    output: Option<PathBuf>,

    /// Grow it until it holds this many positions
    #[arg(long, value_name = "N")]
    positions: Option<usize>,

    /// Stop after about this long [default: 10m, unless --positions or --learn is given]
    #[arg(long, value_name = "TIME", value_parser = Limit::parse_positive_time)]
    budget: Option<Duration>,

    /// First add the openings of these games: a file in any format, or a match's database
    #[arg(long, value_name = "FILE")]
    learn: Vec<PathBuf>,

    /// The plies of each game to learn [default: 20], or the most to list or export
    #[arg(long, value_name = "N")]
    plies: Option<usize>,

    /// Start a new book from nothing, and search its positions to this depth
    #[arg(long, value_name = "N")]
    depth: Option<u8>,

    /// Positions to search at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,

    /// Only print the lines of that book, or of the built-in one
    #[arg(long, group = "reading", conflicts_with_all = ["positions", "budget", "learn", "depth"])]
    list: bool,

    /// Only write them to a record, as a tree of variations
    #[arg(long, value_name = "FILE", group = "reading")]
    #[arg(conflicts_with_all = ["positions", "budget", "learn", "depth"])]
    export: Option<PathBuf>,

    /// The moves after which those lines begin
    #[arg(long, value_name = "TEXT", requires = "reading")]
    moves: Option<String>,

    /// The record's format, if not that of its extension
    #[arg(long, value_name = "FORMAT", requires = "export")]
    to: Option<String>,

    /// Replace that record if it exists
    #[arg(long, requires = "export")]
    force: bool,
}

#[derive(Serialize)]
struct BookJson {
    positions: usize,
    added: usize,
    depth: u8,
    seconds: f64,
}

struct BookRun<'a> {
    game: &'a GameEntry,
    arguments: &'a BookArguments,
    console: &'a Console,
    output: Claim,
    maker: Box<dyn BookMaker>,
    /// The positions in the file.
    saved: usize,
    deadline: Option<Instant>,
    spinner: ProgressBar,
}

impl BookRun<'_> {
    /// Each round looks over the whole book, so a greater one takes more at a time.
    fn round_size(&self) -> usize {
        (self.saved / 256).max(16)
    }

    fn is_over(&self) -> bool {
        self.console.was_interrupted() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn end_round(&mut self) -> Result<()> {
        if let Some(file) = self.maker.settle(self.console.stop()) {
            self.output.update(&file)?;
            self.saved = self.maker.positions();
            self.spinner.set_message(counted(self.saved as u64, "position"));
        }
        Ok(())
    }

    /// Returns the verdict on the file, since bad games should not keep the book from growing.
    fn learn(&mut self, path: &Path) -> Result<Result<()>> {
        let game = self.game;
        let report =
            GameFile::new(game, path, &console::notify).each(None, &mut |mut record| {
                record.truncate(self.arguments.plies.unwrap_or(USUAL_PLIES));
                self.maker.add(game.start_of(&record)?.observe(Seat(0)));
                game.replay(&record, &mut |state, _| {
                    self.maker.add(state.observe(Seat(0)));
                    Ok(true)
                })?;
                if self.maker.positions() >= self.saved + self.round_size() {
                    self.end_round()?;
                }
                Ok(if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        if report.done > 0 {
            self.end_round()?;
        }
        Ok(report.conclude())
    }

    fn grow(&mut self, positions: usize) -> Result<()> {
        self.end_round()?;
        while !self.is_over()
            && self.maker.extend(self.round_size().min(positions.saturating_sub(self.saved))) > 0
        {
            self.end_round()?;
        }
        Ok(())
    }
}

pub(crate) fn run(game: &GameEntry, arguments: &BookArguments, console: &Console) -> Result<()> {
    let BookArguments { positions, depth, learn, .. } = arguments;
    let is_read = arguments.list || arguments.export.is_some();
    let Some(output) = arguments.output.as_ref().filter(|_| !is_read) else {
        return listing::run(game, arguments, console);
    };
    if arguments.plies.is_some() && learn.is_empty() {
        return Err(Error::input("--plies needs --learn, --list or --export"));
    }
    let capability = game.book()?;
    if positions.is_some_and(|count| count > capability.max_positions) {
        return Err(Error::input(format!(
            "--positions: the limit is {}",
            capability.max_positions
        )));
    }
    let mut claim = Claim::new(output)?;
    let existing = claim.read(capability.max_megabytes)?;
    if let Some(book) = &existing {
        claim.allow(Checksum::of(book));
    }
    let file = existing.as_deref().or(depth.is_none().then_some(capability.built_in));
    let resources = Resources {
        threads: or_all_cores(arguments.jobs),
        kernel: console.kernel,
        ..Resources::default()
    };
    let maker =
        (capability.open)(file, *depth, &resources).map_err(|error| error.at(output.display()))?;
    if claim.is_in_the_way() {
        return Err(Error::input("is read-only; extend a copy of it").at(output.display()));
    }

    let budget =
        arguments.budget.or((positions.is_none() && learn.is_empty()).then_some(USUAL_BUDGET));
    let started = Instant::now();
    let before = if file.is_some() { maker.positions() } else { 0 };
    let deadline = budget.map(|budget| started + budget);
    let mut run = BookRun {
        game,
        arguments,
        console,
        output: claim,
        maker,
        saved: before,
        deadline,
        spinner: console::progress(None),
    };

    let verdicts: Vec<_> = learn.iter().map(|path| run.learn(path)).collect::<Result<_>>()?;
    if positions.is_some() || budget.is_some() {
        run.grow(positions.unwrap_or(capability.max_positions))?;
    }
    run.spinner.finish_and_clear();

    let held = run.saved;
    let depth = run.maker.depth();
    let name = sanitize(&output.to_string_lossy());
    if output.exists() {
        let json = BookJson {
            positions: held,
            added: held - before,
            depth,
            seconds: started.elapsed().as_secs_f64(),
        };
        let text = format!(
            "{name} holds {} at depth {depth}, {} of them new. Play with it as best:book={name}",
            counted(held as u64, "position"),
            held - before
        );
        console.report(&json, text)?;
        if !learn.is_empty() {
            console.say("It plays what the engine finds best. To play your games' own moves, use best:repertoire=FILE")?;
        }
    }
    let mut errors = verdicts.into_iter().filter_map(Result::err).rev();
    let last = errors.next();
    errors.rev().for_each(|error| console::note(sanitize(&format!("error: {error}"))));
    last.map_or(Ok(()), Err)
}
