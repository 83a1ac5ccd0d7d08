//! The calls by which a person practises. The page holds the puzzle, and sends it with each.

use serde::Deserialize;
use serde_json::Value;
use tetrarch_app::{Candidate, GameEntry, GameLine, ProgressFile, Puzzle, PuzzleKind};
use tetrarch_core::{Error, Resources, Result, Seed, Side, text, to_json};

use crate::app::AppState;
use crate::call::{Call, parse, unknown, upload};
use crate::study::{HASH_MEGABYTES, MAX_PLIES, StudyTree};

const MAX_PROBLEMS: usize = 5000;

#[derive(Deserialize)]
struct NextPuzzle {
    kind: PuzzleKind,
    difficulty: Option<u8>,
    /// The positions that are not to come back yet.
    recent: Vec<String>,
    seed: u64,
}

#[derive(Deserialize)]
struct Examination {
    candidate: Candidate,
}

#[derive(Deserialize)]
struct PuzzleMove {
    puzzle: Puzzle,
    /// Those of the earlier verdicts.
    moves: Vec<String>,
    /// With none, a right one is asked for.
    r#move: Option<String>,
}

#[derive(Deserialize)]
struct Attempt {
    puzzle: Puzzle,
    solved: bool,
}

#[derive(Deserialize)]
struct ProblemFile {
    name: String,
    bytes: String,
}

#[derive(Deserialize)]
struct Drill {
    record: StudyTree,
    is_second: bool,
}

fn check_length(line: &GameLine) -> Result<()> {
    let too_long = || Error::input(format!("a puzzle follows at most {MAX_PLIES} moves"));
    (line.moves.len() <= MAX_PLIES).then_some(()).ok_or_else(too_long)
}

/// The calls that need the engine.
fn search(
    app: &AppState,
    game: &GameEntry,
    file: &ProgressFile,
    verb: &str,
    arguments: Value,
    call: &Call,
) -> Result<Value> {
    let _place = app.searches.take()?;
    let resources = Resources { hash_megabytes: HASH_MEGABYTES, ..app.conditions.resources };
    let mut engine = game.puzzle_solver()?.puzzle_engine(&resources)?;
    let stop = &call.stop;
    Ok(match verb {
        "next" => {
            let NextPuzzle { kind, difficulty, recent, seed } = parse(arguments)?;
            match file.read()?.next_due(kind, difficulty, &recent) {
                None if kind == PuzzleKind::Fresh => to_json(&engine.fresh(
                    &GameLine::start_of(game)?,
                    difficulty,
                    Seed(seed),
                    stop,
                )?),
                due => to_json(&due),
            }
        }
        "examine" => {
            let Examination { candidate } = parse(arguments)?;
            check_length(&candidate.line)?;
            let position = candidate.line.state(game)?.position();
            let is_new = !file.read()?.is_settled(&position, candidate.kind);
            to_json(&if is_new { engine.examine(candidate, stop)? } else { None })
        }
        "judge" => {
            let PuzzleMove { puzzle, moves, r#move } = parse(arguments)?;
            check_length(&puzzle.source.line.extended(&moves))?;
            let name = r#move.map_or_else(|| engine.answer(&puzzle, &moves, stop), Ok)?;
            to_json(&engine.judge(&puzzle, &moves, &name, stop)?)
        }
        _ => return Err(unknown(verb)),
    })
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let game = app.game_in(&arguments)?;
    let analysis = game.analysis().ok_or_else(|| game.lacks("puzzles"))?;
    let file = ProgressFile::new(game.name(), None)?;
    Ok(match verb {
        "counts" => to_json(&file.read()?.counts()),
        "csv" => file.read()?.to_csv().into(),
        "json" => file.read()?.to_text().into(),
        "record" => {
            let Attempt { puzzle, solved } = parse(arguments)?;
            check_length(&puzzle.source.line)?;
            puzzle.source.line.state(game)?;
            to_json(&file.record(&puzzle, solved)?.counts())
        }
        "problems" => {
            let ProblemFile { name, bytes } = parse(arguments)?;
            let candidates = game.problem_candidates(&text::decode(&upload(&bytes)?), &name)?;
            if candidates.len() > MAX_PROBLEMS {
                return Err(Error::input(format!("the page takes up to {MAX_PROBLEMS} problems")));
            }
            to_json(&candidates)
        }
        "drill" => {
            let Drill { record, is_second } = parse(arguments)?;
            let side = if is_second { Side::Second } else { Side::First };
            let puzzles = analysis.drill(&[record.into_record(game)?.0], side)?;
            to_json(&file.read()?.unsettled(puzzles))
        }
        _ => search(app, game, &file, verb, arguments, call)?,
    })
}
