//! `practice`: puzzles to solve in the terminal.

pub(crate) mod listing;
mod supply;

use std::path::{Path, PathBuf};

use serde::Serialize;
use supply::{SourceFlags, Supply};
use tetrarch_app::{GameEntry, MAX_DIFFICULTY, ProgressCounts, ProgressFile, Puzzle, PuzzleKind};
use tetrarch_core::text::counted;
use tetrarch_core::{BySide, Result};
use tetrarch_report::sanitize;

use super::convert::claim;
use crate::board;
use crate::console::Console;
use crate::flags::{GameName, game_count};
use crate::input::Input;

const HELP: &str = "Type a move, or answer, skip or quit.";
/// A puzzle that was missed comes back after so many others.
const SPACING: usize = 3;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch practice othello --difficulty 2\n  \
    tetrarch practice othello --mistakes games.pgn --player NAME\n  \
    tetrarch practice othello --repertoire mine.pgn --side white\n\
    With no source, puzzles are fresh from the engine. What you miss comes back.")]
pub(crate) struct PracticeArguments {
    #[command(flatten)]
    game: GameName,

    /// The most puzzles [default: 10 fresh ones, or all of a file's]
    #[arg(long, value_name = "N", value_parser = game_count())]
    count: Option<u64>,

    /// Keep progress in this file [default: your own, which the page shares]
    #[arg(long, value_name = "FILE")]
    progress: Option<PathBuf>,

    /// Only write your progress: a .csv file for a spreadsheet, or else a file for --progress
    #[arg(long, value_name = "FILE", conflicts_with_all = ["source", "count"])]
    export: Option<PathBuf>,

    /// Replace that file if it exists
    #[arg(long, requires = "export")]
    force: bool,

    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Serialize)]
struct AttemptJson<'a> {
    position: &'a str,
    solved: bool,
}

#[derive(Serialize)]
struct PracticeJson {
    puzzles: usize,
    missed: usize,
    progress: ProgressCounts,
}

/// How far a person came with a puzzle.
#[derive(Default)]
struct Attempt {
    is_missed: bool,
    is_finished: bool,
    quits: bool,
}

fn usual_count(kind: PuzzleKind) -> u64 {
    if kind == PuzzleKind::Fresh { 10 } else { u64::MAX }
}

fn heading(number: u64, puzzle: &Puzzle) -> String {
    let grade = puzzle.difficulty.map(|it| format!(", difficulty {it} of {MAX_DIFFICULTY}"));
    format!("Puzzle {number}{}. {}.", grade.unwrap_or_default(), puzzle.source.origin)
}

fn attempt(
    game: &GameEntry,
    supply: &mut Supply,
    puzzle: &Puzzle,
    input: &Input,
    console: &Console,
) -> Result<Attempt> {
    let stop = console.stop();
    let mut moves = Vec::new();
    let mut attempt = Attempt::default();
    let show = |moves: &[String]| {
        let drawing = puzzle.source.line.extended(moves).state(game)?.drawing(None, None);
        console.tell(format_args!(
            "\n{}\n",
            board::draw(game.profile(), &drawing, BySide([""; 2]), console)
        ))
    };
    show(&moves)?;
    console.tell(sanitize(&puzzle.task))?;
    while !attempt.is_finished {
        let line = input.next_line(stop)?;
        let name = match line.map(|line| line.to_lowercase()).as_deref() {
            None | Some("quit" | "q" | "exit") => return Ok(Attempt { quits: true, ..attempt }),
            Some("skip") => return Ok(attempt),
            Some("") => continue,
            Some("help" | "?") => {
                console.tell(HELP)?;
                continue;
            }
            Some("answer" | "hint") => {
                attempt.is_missed = true;
                supply.engine.answer(puzzle, &moves, stop)?
            }
            Some(name) => name.to_owned(),
        };
        match supply.engine.judge(puzzle, &moves, &name, stop) {
            _ if stop.is_raised() => {}
            Err(error) => console.tell(sanitize(&format!("{error}. {HELP}")))?,
            Ok(verdict) if verdict.is_right => {
                console.tell(sanitize(&verdict.text))?;
                moves.extend(verdict.moves);
                attempt.is_finished = verdict.is_solved;
                if !verdict.is_solved {
                    show(&moves)?;
                }
            }
            Ok(verdict) => {
                attempt.is_missed = true;
                console.tell(format_args!("{} Try again, or type answer.", verdict.text))?;
            }
        }
    }
    Ok(attempt)
}

fn export(file: &ProgressFile, path: &Path, may_replace: bool, console: &Console) -> Result<()> {
    let progress = file.read()?;
    let is_table = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let text = if is_table { progress.to_csv() } else { progress.to_text() };
    if path == "-" {
        return console.print(text);
    }
    claim(path, &file.path, may_replace)?.write(text.as_bytes())?;
    let puzzles = counted(progress.cards.len() as u64, "puzzle");
    console.report(&progress.counts(), sanitize(&format!("Wrote {puzzles} to {}.", path.display())))
}

pub(crate) fn run(
    game: &GameEntry,
    arguments: &PracticeArguments,
    console: &Console,
) -> Result<()> {
    let file = ProgressFile::new(game.name(), arguments.progress.as_deref())?;
    if let Some(path) = &arguments.export {
        return export(&file, path, arguments.force, console);
    }
    let mut progress = file.read()?;
    file.check_is_writable()?;
    let game = &arguments.source.rules.apply(game)?;
    let mut supply = Supply::new(game, &arguments.source, console)?;
    let kind = supply.kind;
    supply.drill = progress.unsettled(std::mem::take(&mut supply.drill).into()).into();
    let input = Input::from_standard_input();
    let mut shown = Vec::new();
    let mut skipped = Vec::new();
    let mut missed = 0;
    for number in 1..=arguments.count.unwrap_or(usual_count(kind)) {
        let recent = [&shown[shown.len().saturating_sub(SPACING)..], &skipped].concat();
        let due = progress.next_due(kind, arguments.source.difficulty, &recent).cloned();
        let is_new = |position: &str| {
            !progress.is_settled(position, kind) && !shown.iter().any(|it| it == position)
        };
        let Some(puzzle) = due.map_or_else(|| supply.next(&is_new), |it| Ok(Some(it)))? else {
            console.tell("There are no more puzzles here for now.")?;
            break;
        };
        console.tell(if number == 1 { HELP } else { "" })?;
        console.tell(sanitize(&heading(number, &puzzle)))?;
        let Attempt { is_missed, is_finished, quits } =
            attempt(game, &mut supply, &puzzle, &input, console)?;
        if is_missed || is_finished {
            progress = file.record(&puzzle, !is_missed)?;
            missed += usize::from(is_missed);
            shown.push(puzzle.position.clone());
            let json = AttemptJson { position: &puzzle.position, solved: !is_missed };
            console
                .report(&json, if is_missed { "This one will come back." } else { "Solved." })?;
        }
        if quits {
            break;
        } else if !is_finished {
            skipped.push(puzzle.position);
        } else if is_missed && kind == PuzzleKind::Repertoire {
            supply.drill.push_back(puzzle);
        }
    }
    let json = PracticeJson { puzzles: shown.len(), missed, progress: progress.counts() };
    let ProgressCounts { tried, solved, due } = json.progress;
    let text = format!(
        "\nYou solved {} of {}. In all you have solved {solved} of {tried}, and have {due} to try again.",
        shown.len() - missed,
        shown.len()
    );
    console.report(&json, text)?;
    supply.conclude()
}
