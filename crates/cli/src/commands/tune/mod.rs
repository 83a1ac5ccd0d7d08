//! `tune`: improves a player's parameters, and checks the result on unseen openings or maps.

use tetrarch_report::TuningSummary;

use crate::flags::matches::MatchGame;
mod weights;

use std::path::PathBuf;

use indicatif::HumanCount;
use tetrarch_arena::Tally;
use tetrarch_core::{Error, Result};
use tetrarch_lab::{Method, TunedPlayer, Tuner, Tuning};
use tetrarch_report::Output;
use weights::WeightsOutput;

use super::lab::Experiment;
use super::matches::progress::Progress;
use crate::console::{self, Console};
use crate::flags::matches::MatchFlags;
use crate::flags::{GameName, game_count};
use crate::printing::announce;

const EXAMPLES: &str = "\
For example:
  tetrarch tune loa --player classic --budget 2m
  tetrarch tune capture --player myTeam.py --ranges ranges.toml --budget 1h
With no limit, built-in players search a few thousand nodes a move, or what suits the game.
After a kill, the same command resumes.";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// Fit a linear evaluation to the results of self-play games
    Fit,
    /// Move any parameters towards the winners of short matches
    Spsa,
}

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TuneArguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    experiment: Experiment,

    /// Games to tune with, in place of a time; the result is then repeatable
    #[arg(long, value_name = "N", value_parser = game_count())]
    games: Option<u64>,

    /// How to tune [default: fit if every parameter is a weight]
    #[arg(long, value_enum, ignore_case = true)]
    method: Option<MethodName>,

    /// Games of the result against the start [default: from the budget]
    #[arg(long, value_name = "N", value_parser = game_count())]
    check_games: Option<u64>,

    /// The weights file; the .csv, .html and .checkpoint go beside it [default: GAME-PLAYER-tuned.toml]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MatchFlags,
}

pub(crate) fn run(
    match_game: &MatchGame,
    arguments: &TuneArguments,
    console: &Console,
) -> Result<()> {
    let TuneArguments { experiment, .. } = arguments;
    let (subject, template) = experiment.prepare(match_game, &arguments.flags, None, console)?;
    let path = arguments
        .output
        .clone()
        .unwrap_or_else(|| (experiment.stem(match_game, "tuned") + ".toml").into());
    let [csv, html, checkpoint] =
        ["csv", "html", "checkpoint"].map(|kind| path.with_extension(kind));
    if [&csv, &html, &checkpoint].iter().any(|other| other.as_os_str().eq_ignore_ascii_case(&path))
    {
        return Err(
            Error::input("--output names the weights file, such as tuned.toml").at(path.display())
        );
    }
    // Not every name can stand in a player's spec.
    subject.player.loading(&path)?;

    let mut tuning = Tuning::new(subject.clone(), experiment.budget(arguments.games), checkpoint);
    tuning.parameters = experiment.parameters.clone();
    tuning.method = arguments.method.map(|name| match name {
        MethodName::Fit => Method::Fit,
        MethodName::Spsa => Method::Spsa,
    });
    tuning.check_games = arguments.check_games;
    tuning.overwrite = experiment.force;
    let mut tuner = Tuner::open(tuning, &template, console.stop())?;
    let text = weights_file(&subject, &tuner);
    let weights = WeightsOutput::claim(path, &subject.player, experiment.force, &text)?;
    let csv = Output::claim(csv, experiment.force)?;
    let html = Output::claim(html, experiment.force)?;
    let notices = announce(tuner.notices());

    tune(&mut tuner, console)?;
    if console.was_interrupted() {
        return console.tell("Stopped. The same command resumes.");
    }
    let text = weights_file(&subject, &tuner);
    let unchecked = weights.write_unchecked(&text)?;
    let tally = check(&tuner, console)?;
    if console.was_interrupted() {
        return console.tell(match unchecked {
            Some(file) => format!("Wrote {file}, unchecked. The same command checks it."),
            None => "Stopped. The same command resumes.".to_owned(),
        });
    }
    let mut summary = TuningSummary {
        subject: &subject,
        tuner: &tuner,
        tally: &tally,
        spec: "",
        notices: &notices,
    };
    let file = weights.destination(summary.has_gained());
    let spec = subject.player.loading(&file.path)?;
    summary.spec = &spec;
    csv.write(&summary.table().csv())?;
    html.write(&summary.page())?;
    // Last, because a run whose start has been replaced cannot resume.
    if unchecked.is_none() {
        file.write(&text)?;
    }
    tuner.forget();
    let text = format!("{}\nWrote {file}, {csv} and {html}.", summary.text());
    console.report(&summary.json([file, &csv, &html]), text)
}

fn weights_file(subject: &TunedPlayer, tuner: &Tuner) -> String {
    let method = tuner.method();
    let games = tuner.games().0;
    let limit = tuner.limit();
    let comment = format!("{}, tuned by {method} in {games} games ({limit}).", subject.player);
    subject.weights_file(&comment, &tuner.tuned())
}

fn tune(tuner: &mut Tuner, console: &Console) -> Result<()> {
    let count = tuner.start().len();
    let games = tuner.games().0;
    let plural = if count == 1 { "" } else { "s" };
    console.say(format_args!(
        "Tuning {count} parameter{plural} by {} ({}).",
        tuner.method(),
        tuner.limit()
    ))?;
    if games > 0 {
        console.say(format_args!("Resuming after {} games.", HumanCount(games)))?;
    }
    let bar = console::progress(Some(100));
    let show = |tuner: &Tuner| {
        let values = tuner
            .tuned()
            .into_iter()
            .take(12)
            .map(|it| format!("  {} {}", it.name, it.text(it.value)));
        bar.set_position((100.0 * tuner.progress().min(1.0)) as u64);
        bar.set_message(format!(
            "{} games{}",
            HumanCount(tuner.games().0),
            values.collect::<String>()
        ));
    };
    show(tuner);
    tuner.run(console.stop(), show)
}

fn check(tuner: &Tuner, console: &Console) -> Result<Tally> {
    console.say("Checking the result against the start.\n")?;
    let check = tuner.check();
    let seated = check.seat(console.stop())?;
    let mut progress = Progress::new(&check);
    let tally = seated.play(console.stop(), |tally| progress.show(tally))?;
    progress.finish(&tally);
    Ok(tally)
}
