//! `puzzles`: puzzles with their answers, as a file of problems.

use std::collections::HashSet;
use std::time::Instant;

use serde::Serialize;
use tetrarch_app::{GameEntry, Puzzle};
use tetrarch_core::{Result, Score};
use tetrarch_report::{CertaintyJson, sanitize};

use super::supply::{SourceFlags, Supply};
use super::{heading, usual_count};
use crate::console::{self, Console};
use crate::flags::{GameName, game_count};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "For example:\n  tetrarch puzzles othello --count 20 --difficulty 3 > set.obf\n  \
    tetrarch puzzles othello --mistakes games.pgn --player NAME\n\
    With no source, they are fresh from the engine. solve and practice read the output."
)]
pub(crate) struct PuzzlesArguments {
    #[command(flatten)]
    game: GameName,

    /// The most to print [default: 10 fresh ones, or all of a file's]
    #[arg(long, value_name = "N", value_parser = game_count())]
    count: Option<u64>,

    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Serialize)]
struct PuzzleJson<'a> {
    position: &'a str,
    task: &'a str,
    r#move: &'a str,
    solutions: &'a [String],
    pv: &'a [String],
    score: Option<Score>,
    second_score: Option<Score>,
    #[serde(flatten)]
    certainty: CertaintyJson,
    difficulty: Option<u8>,
    origin: &'a str,
    seconds: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &PuzzlesArguments, console: &Console) -> Result<()> {
    let game = &arguments.source.rules.apply(game)?;
    let mut supply = Supply::new(game, &arguments.source, console)?;
    let mut printed = HashSet::new();
    for number in 1..=arguments.count.unwrap_or(usual_count(supply.kind)) {
        let started = Instant::now();
        let Some(puzzle) = supply.next(&|position| !printed.contains(position))? else { break };
        let Puzzle { position, task, solutions, pv, .. } = &puzzle;
        let json = PuzzleJson {
            position,
            task,
            r#move: &solutions[0],
            solutions,
            pv,
            score: puzzle.score,
            second_score: puzzle.second_score,
            certainty: puzzle.certainty.into(),
            difficulty: puzzle.difficulty,
            origin: &puzzle.source.origin,
            seconds: started.elapsed().as_secs_f64(),
        };
        let heading = sanitize(&heading(number, &puzzle));
        let answer = solutions.join(" or ");
        console
            .report(&json, format_args!("# {heading}\n# {task} Answer: {answer}\n{position}"))?;
        printed.insert(puzzle.position);
    }
    if printed.is_empty() && !console.was_interrupted() {
        console::note("note: no position there has one clearly best move of that kind");
    }
    supply.conclude()
}
