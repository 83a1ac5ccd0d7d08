//! `score`: how well any player answers a file of problems.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanCount;
use serde::Serialize;
use tetrarch_app::{GameEntry, ScoreSummary, ScoredAnswer, parse_scored_problems, players};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, Result, Score, Seat, Seed};
use tetrarch_files::parse_input;
use tetrarch_protocol::Entry;
use tetrarch_report::sanitize;

use super::best::DEFAULT_LIMIT;
use crate::console::{self, Console};
use crate::flags::{GameName, GuestFlags, LimitFlags, ResourceFlags};
use crate::printing::{announce, effort, last_lines, timed};

#[derive(Debug, clap::Args)]
#[command(after_help = "A limit applies to each position. With none, each takes one second.")]
pub(crate) struct ScoreArguments {
    #[command(flatten)]
    game: GameName,

    /// A file of problems with the scores of their moves (OBF), or - for standard input
    file: PathBuf,

    /// The player to score, such as greedy, best:level=3 or ugi:./engine
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: Entry,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    /// Decides the player's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    guests: GuestFlags,
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    problem: usize,
    r#move: &'a str,
    best: bool,
    loss: Option<Score>,
    score: Option<f64>,
    expected: Score,
    error: Option<f64>,
    nodes: Option<u64>,
    seconds: f64,
}

#[derive(Serialize)]
struct SummaryJson {
    problems: usize,
    best_moves: usize,
    unlisted: usize,
    mean_loss: Option<f64>,
    mean_error: Option<f64>,
    nodes: Option<u64>,
    seconds: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &ScoreArguments, console: &Console) -> Result<()> {
    let ScoreArguments { file, player: entry, .. } = arguments;
    let solver = game.margin_solver()?;
    let problems =
        parse_input(file, |text| parse_scored_problems(solver, text, game.rulebook().rules()))?;
    for problem in &problems {
        players::check_start(game, entry, &*problem.state)?;
    }
    let stop = console.stop();
    let mut conditions = arguments.guests.conditions(arguments.machine.resources(console.kernel));
    conditions.default_limit = DEFAULT_LIMIT;
    let mut player = entry.start(game.rulebook(), arguments.limits.given(), &conditions, stop)?;
    announce(&player.notices);

    console.say(columns(["#", "move", "loss", "score", "exact", "error", "nodes"]))?;
    let bar = console::progress(Some(problems.len() as u64));
    let mut answers = Vec::new();
    let mut total_time = Duration::ZERO;
    for (number, problem) in (1..).zip(&problems) {
        let mut state = problem.state.duplicate();
        let seat = Seat::of(state.mover());
        let agent = &mut *player.agent;
        let ready = players::new_game(agent, seat.side(), &*state, Seed(arguments.seed), stop);
        let (asked, time) = timed(|| {
            ready?;
            players::ask_unless_forced(agent, seat, state.observe(seat), player.limit, stop)
        });
        let log = agent.end_game(None).errors;
        let played = match asked {
            _ if console.was_interrupted() => break,
            Ok((_, played)) => played,
            Err(forfeit) => {
                bar.finish_and_clear();
                last_lines(&log).for_each(console::note);
                let cause = format!("problem {number}: {entry} {}", forfeit.detail);
                return Err(Error::Failure(sanitize(&cause)));
            }
        };
        let answer = ScoredAnswer::new(problem, &played);
        bar.suspend(|| print_answer(number, &played.name, &answer, time, console))?;
        bar.inc(1);
        answers.push(answer);
        total_time += time;
    }
    bar.finish_and_clear();
    print_summary(&ScoreSummary::new(&answers), total_time, console)
}

fn columns([number, step, loss, score, exact, error, nodes]: [&str; 7]) -> String {
    format!("{number:>4}  {step:<5}  {loss:>5}  {score:>7}  {exact:>5}  {error:>6}  {nodes:>14}")
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".to_owned())
}

fn print_answer(
    problem: usize,
    name: &str,
    answer: &ScoredAnswer,
    time: Duration,
    console: &Console,
) -> Result<()> {
    let &ScoredAnswer { expected, loss, estimate, nodes } = answer;
    let error = answer.error();
    let row = columns([
        &problem.to_string(),
        name,
        &or_dash(loss.map(|loss| loss.units().to_string())),
        &or_dash(estimate.map(|score| format!("{score:+.2}"))),
        &expected.to_string(),
        &or_dash(error.map(|error| format!("{error:.2}"))),
        &or_dash(nodes.map(|nodes| HumanCount(nodes).to_string())),
    ]);
    let json = AnswerJson {
        problem,
        r#move: name,
        best: answer.is_best(),
        loss,
        score: estimate,
        expected,
        error,
        nodes,
        seconds: time.as_secs_f64(),
    };
    console.report(&json, row)
}

fn print_summary(summary: &ScoreSummary, time: Duration, console: &Console) -> Result<()> {
    let &ScoreSummary { problems, best_moves, unlisted, mean_loss, mean_error, nodes } = summary;
    let mean = |mean: Option<f64>| or_dash(mean.map(|mean| format!("{mean:.2}")));
    let percent = 100.0 * best_moves as f64 / problems.max(1) as f64;
    let mut text = format!("\nbest move   {best_moves} of {problems} ({percent:.1}%)");
    text += &format!("\nmean loss   {}", mean(mean_loss));
    if unlisted > 0 {
        text += &format!(", without {} not in the file", counted(unlisted as u64, "move"));
    }
    text += &format!("\nmean error  {}", mean(mean_error));
    let seconds = time.as_secs_f64();
    let work = nodes.map_or_else(|| format!("{seconds:.3} s"), |nodes| effort(nodes, time));
    text += &format!("\nsearch      {work}");
    let json =
        SummaryJson { problems, best_moves, unlisted, mean_loss, mean_error, nodes, seconds };
    console.report(&json, text)
}
