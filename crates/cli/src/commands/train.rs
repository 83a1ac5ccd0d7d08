//! `train`: learns evaluation weights by self-play.

use std::path::{Path, PathBuf};

use clap::value_parser;
use indicatif::HumanCount;
use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{Error, Result, Seed};
use tetrarch_lab::{InitialWeights, Training};
use tetrarch_nn::TrainingPlan;
use tetrarch_report::OrderedMap;

use crate::console::{self, Console};
use crate::flags::{GameName, or_all_cores, thread_count};
use crate::printing::timed;

#[derive(Debug, clap::Args)]
#[command(after_help = "After a kill, the same command resumes from FILE.checkpoint.\n\
    To play with the result: tetrarch play GAME --player best:weights=FILE")]
pub(crate) struct TrainArguments {
    #[command(flatten)]
    game: GameName,

    /// The weights file to write [default: GAME.weights]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Continue from a weights file, or from built-in [default: start from nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Rounds of playing and fitting [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: Option<u32>,

    /// Games in each round [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=200_000))]
    games: Option<u32>,

    /// The depth of the searches in those games [default: the game's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=20))]
    depth: Option<u8>,

    /// The first round's learning rate, from 0 to 1 [default: 1, or 0.2 with --from]
    #[arg(long, value_parser = parse_rate)]
    rate: Option<f32>,

    /// Decides every random choice [default: the game's own]
    #[arg(long)]
    seed: Option<u64>,

    /// Threads for the games; the result does not depend on them [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,

    /// Replace the weights file, and another run's checkpoint; the same run still resumes
    #[arg(long)]
    force: bool,
}

/// Weights that are good already would be shaken loose by the full rate.
const CONTINUING_RATE: f32 = 0.2;

fn parse_rate(text: &str) -> Result<f32> {
    let rate = text.trim().parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or_else(|| Error::input("a rate is a number from 0 to 1"))
}

#[derive(Serialize)]
struct RoundJson {
    round: u32,
    rounds: u32,
    positions: u64,
    held_out_error: OrderedMap<f64>,
    seconds: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &TrainArguments, console: &Console) -> Result<()> {
    let trainer = game.trainer()?;
    let game = game.name();
    let plan = TrainingPlan {
        rounds: arguments.rounds.unwrap_or(trainer.default_plan.rounds),
        games: arguments.games.unwrap_or(trainer.default_plan.games),
        depth: arguments.depth.unwrap_or(trainer.default_plan.depth),
        rate: arguments
            .rate
            .or(arguments.from.as_ref().map(|_| CONTINUING_RATE))
            .unwrap_or(trainer.default_plan.rate),
        seed: arguments.seed.map_or(trainer.default_plan.seed, Seed),
    };
    let training = Training {
        plan,
        origin: match &arguments.from {
            None => InitialWeights::Nothing,
            Some(path) if path == Path::new("built-in") => InitialWeights::BuiltIn,
            Some(path) => InitialWeights::File(path.clone()),
        },
        output: arguments.output.clone().unwrap_or_else(|| format!("{game}.weights").into()),
        overwrite: arguments.force,
        threads: or_all_cores(arguments.threads),
        kernel: console.kernel,
    };
    let mut run = (trainer.open)(game, &training)?;
    let stop = console.stop();
    let TrainingPlan { rounds, games, .. } = plan;
    console.say(format_args!("Training: {plan}."))?;
    if run.rounds_done() > 0 {
        console.say(format_args!("Resuming after round {}.", run.rounds_done()))?;
    }

    let bar = console::progress(Some(u64::from(rounds) * u64::from(games))).with_message("games");
    bar.set_position(u64::from(run.rounds_done()) * u64::from(games));
    loop {
        let (report, time) = timed(|| run.next_round(stop, &|| bar.inc(1)));
        let Some(report) = report? else { break };
        let round = run.rounds_done();
        let seconds = time.as_secs_f64();
        let errors = report.held_out_errors.iter();
        let held_out_error = errors.clone().copied().collect();
        let listed: Vec<_> = errors.map(|(part, error)| format!("{part} {error:.2}")).collect();
        let json =
            RoundJson { round, rounds, positions: report.positions, held_out_error, seconds };
        let text = format!(
            "round {round}/{rounds}: {} positions in {seconds:.1} s; held-out error: {}",
            HumanCount(report.positions),
            listed.join(", "),
        );
        bar.suspend(|| console.report(&json, text))?;
    }
    drop(bar);
    if run.rounds_done() < rounds {
        console.say("Stopped. The same command resumes.")
    } else {
        console.say(format_args!("Wrote {}.", training.output.display()))
    }
}
