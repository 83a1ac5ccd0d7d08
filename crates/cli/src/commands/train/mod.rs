//! `train` and `fit`: learn a network's weights, by self-play or from a data set.

mod flags;
pub(crate) mod selfplay;

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use flags::{FitFlags, PlayFlags, RecipeFlags};
use indicatif::HumanCount;
use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::Result;
use tetrarch_lab::{Recipe, RoundReport, Training, TrainingRun, TrainingSource};
use tetrarch_report::OrderedMap;

use crate::console::{self, Console};
use crate::flags::or_all_cores;
use crate::printing::timed;

const AFTER_HELP: &str = "After a kill, the same command resumes from FILE.checkpoint.\n\
    To play with the result: tetrarch play GAME --player best:weights=FILE";

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct TrainArguments {
    #[command(flatten)]
    recipe: RecipeFlags,

    /// Rounds of playing and fitting [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: Option<u32>,

    #[command(flatten)]
    play: PlayFlags,

    /// Keep the games in this folder, as a data set
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,

    #[command(flatten)]
    fit: FitFlags,
}

#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct FitArguments {
    #[command(flatten)]
    recipe: RecipeFlags,

    /// Folders of shards, or single shards
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    #[command(flatten)]
    fit: FitFlags,
}

#[derive(Serialize)]
struct RoundJson {
    round: u32,
    rounds: u32,
    positions: u64,
    held_out_error: OrderedMap<f64>,
    seconds: f64,
}

pub(crate) fn train(game: &GameEntry, arguments: &TrainArguments, console: &Console) -> Result<()> {
    let adjust = |recipe: &mut Recipe| {
        recipe.self_play.rounds = arguments.rounds.unwrap_or(recipe.self_play.rounds);
        arguments.play.apply(recipe);
        arguments.fit.apply(recipe);
    };
    let recipe = arguments.recipe.recipe(&game.trainer()?, adjust)?;
    let source = TrainingSource::SelfPlay(arguments.data.clone());
    run(game, (recipe, source), (&arguments.recipe, &arguments.fit), console)
}

pub(crate) fn fit(game: &GameEntry, arguments: &FitArguments, console: &Console) -> Result<()> {
    let recipe = arguments.recipe.recipe(&game.trainer()?, |recipe| arguments.fit.apply(recipe))?;
    let source = TrainingSource::DataSet(arguments.data.clone());
    run(game, (recipe, source), (&arguments.recipe, &arguments.fit), console)
}

fn show(run: &TrainingRun, report: &RoundReport, time: Duration, console: &Console) -> Result<()> {
    let (round, rounds, positions) = (run.rounds_done(), run.rounds(), report.positions);
    let (errors, seconds) = (report.held_out.by_part(), time.as_secs_f64());
    let listed: Vec<_> = errors.iter().map(|(part, error)| format!("{part} {error:.2}")).collect();
    let listed = if listed.is_empty() { "too few games to tell".into() } else { listed.join(", ") };
    let work = match round {
        0 => "at the start".to_owned(),
        _ => {
            format!("round {round}/{rounds}: {} positions in {seconds:.1} s", HumanCount(positions))
        }
    };
    let json = RoundJson {
        round,
        rounds,
        positions,
        held_out_error: errors.into_iter().collect(),
        seconds,
    };
    console.report(&json, format_args!("{work}; held-out error: {listed}"))
}

fn run(
    game: &GameEntry,
    (recipe, source): (Recipe, TrainingSource),
    (common, flags): (&RecipeFlags, &FitFlags),
    console: &Console,
) -> Result<()> {
    let games =
        matches!(source, TrainingSource::SelfPlay(_)).then_some(u64::from(recipe.self_play.games));
    let output = flags.output.clone().unwrap_or_else(|| format!("{}.weights", game.name()).into());
    let training = Training {
        recipe,
        source,
        output: output.clone(),
        overwrite: flags.force,
        threads: or_all_cores(common.threads),
        kernel: console.kernel,
    };
    let mut run = TrainingRun::open(game.trainer()?, training)?;
    let stop = console.stop();
    console.say(format_args!("Training: {}.", run.summary()))?;
    if run.rounds_done() > 0 {
        console.say(format_args!("Resuming after round {}.", run.rounds_done()))?;
    } else if games.is_none() {
        let (held_out, time) = timed(|| run.measure());
        show(&run, &RoundReport { positions: 0, held_out: held_out? }, time, console)?;
    }

    let (steps, unit) = games.map_or((1, "epochs"), |games| (games, "games"));
    let bar = console::progress(Some(u64::from(run.rounds()) * steps)).with_message(unit);
    loop {
        bar.set_position(u64::from(run.rounds_done()) * steps);
        let (report, time) = timed(|| run.next_round(stop, &|| bar.inc(1)));
        let Some(report) = report? else { break };
        bar.suspend(|| show(&run, &report, time, console))?;
    }
    drop(bar);
    if run.rounds_done() < run.rounds() {
        console.say("Stopped. The same command resumes.")
    } else {
        console.say(format_args!("Wrote {}.", output.display()))
    }
}
