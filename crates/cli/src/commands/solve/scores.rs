//! Solving games with alternating turns, checked against any answers in the file.

use std::time::Duration;

use indicatif::HumanCount;
use serde::Serialize;
use tetrarch_app::{GameEntry, ScoreSolver, SolvedPosition, SolverProblem, SolverRequest};
use tetrarch_core::{Certainty, Choice, Error, Limit, ProofProgress, Result, Score};
use tetrarch_files::parse_input;

use super::arguments::SolveArguments;
use super::proof::{ProofFiles, progress_text};
use crate::console::{self, Console};
use crate::flags::refuse_flags;
use crate::printing::{ChoiceJson, effort, thinking, timed};

const SHOWN_PLIES: usize = 8;

#[derive(Serialize)]
struct SolvedMoveJson<'a> {
    #[serde(flatten)]
    choice: ChoiceJson<'a>,
    result: &'static str,
    /// Only in a game without margins.
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Score>,
}

#[derive(Serialize)]
struct SolvedJson<'a> {
    #[serde(flatten)]
    best: SolvedMoveJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<SolvedMoveJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    differs: Option<bool>,
}

/// What decides how an answer is shown.
#[derive(Clone, Copy)]
struct Question {
    /// Whether only the outcome is wanted, by `--wld` or `--any`.
    wld: bool,
    has_margins: bool,
}

impl Question {
    fn new(game: &GameEntry, solver: &dyn ScoreSolver, arguments: &SolveArguments) -> Result<Self> {
        let (has_margins, flags) = (solver.has_margins(), arguments.proof_flags());
        let wants_any = flags.iter().any(|&(_, is_given)| is_given);
        refuse_flags(game.name(), if has_margins { &flags } else { &[] })?;
        let lacks_certificates = arguments.proof.is_some() && solver.verifier().is_none();
        refuse_flags(
            game.name(),
            &[("--wld", arguments.wld && !has_margins), ("--proof", lacks_certificates)],
        )?;
        if wants_any && matches!(arguments.limit(), Limit::Depth(_)) {
            return Err(Error::input("--any takes a time or nodes, and no depth"));
        }
        Ok(Self { wld: arguments.wld || wants_any, has_margins })
    }
}

/// Whether the answer is all that was asked for.
fn is_solved(choice: &Choice<String>, wld: bool) -> bool {
    choice.certainty.is_exact() || wld && choice.certainty.settles_outcome()
}

/// The position's score by the file. If that leaves out a move that is found to be better, it
/// gives none.
fn expected(problem: &SolverProblem, choice: &Choice<String>) -> Option<Score> {
    let is_listed = |name: &String| problem.known_scores.iter().any(|(listed, _)| listed == name);
    let is_left_out =
        !problem.known_scores.is_empty() && !choice.line.first().is_none_or(is_listed);
    problem
        .known_score
        .filter(|&known| !(is_left_out && !known.is_decisive() && choice.score > known))
}

/// How an exact answer contradicts the file, if it does.
fn difference(problem: &SolverProblem, answer: &SolvedPosition, wld: bool) -> Option<String> {
    let differs = |given: Score, choice: &Choice<String>| {
        let is_same_outcome = given.cmp(&Score::ZERO) == choice.score.cmp(&Score::ZERO);
        is_solved(choice, wld) && given != choice.score && !(wld && is_same_outcome)
    };
    if let Some(expected) = expected(problem, &answer.choice)
        && differs(expected, &answer.choice)
    {
        return Some(format!("the file gives {expected}"));
    }
    let is_contradicted = |(step, given): &&(String, Score)| {
        let mut choices = answer.moves.iter().chain([&answer.choice]);
        choices.any(|choice| choice.line.first() == Some(step) && differs(*given, choice))
    };
    let (step, given) = problem.known_scores.iter().find(is_contradicted)?;
    Some(format!("the file gives {given} for {step}"))
}

/// The word for an answer, whatever its margin.
fn result(choice: &Choice<String>) -> &'static str {
    match choice.score {
        _ if !choice.certainty.settles_outcome() => "unknown",
        score if score > Score::ZERO => "win",
        score if score < Score::ZERO => "loss",
        _ => "draw",
    }
}

fn columns([number, step, score, nodes, seconds, remark]: [&str; 6]) -> String {
    format!("{number:>4}  {step:<5}  {score:>10}  {nodes:>14}  {seconds:>8}  {remark}")
}

fn move_json(
    choice: &Choice<String>,
    time: Option<Duration>,
    question: Question,
) -> SolvedMoveJson<'_> {
    let is_solved = is_solved(choice, question.wld);
    let mut json = ChoiceJson::new(choice, time);
    json.certainty.exact = is_solved;
    json.score = json.score.filter(|_| is_solved && !question.wld);
    let plies = choice.score.plies_to_end().filter(|_| choice.certainty.settles_outcome());
    SolvedMoveJson {
        choice: json,
        result: result(choice),
        plies: (!question.has_margins).then_some(plies),
        estimate: (!is_solved).then_some(choice.score),
    }
}

fn row(number: &str, choice: &Choice<String>, seconds: &str, question: Question) -> String {
    let Question { wld, has_margins } = question;
    let line = &choice.line;
    let score = match choice.score {
        _ if wld => result(choice).to_owned(),
        score if choice.certainty.is_exact() && (has_margins || score.is_decisive()) => {
            score.to_string()
        }
        _ if has_margins => "?".to_owned(),
        _ => result(choice).to_owned(),
    };
    let remark = match line.len() {
        0 => "the game is over".to_owned(),
        _ if !is_solved(choice, wld) => match choice.certainty {
            Certainty::Proved => format!("not solved; {} is proved, as a bound", choice.score),
            certainty => format!("not solved; about {}, {certainty}", choice.score),
        },
        plies => {
            let bound = choice.score.plies_to_end().filter(|_| wld);
            let bound = bound.map(|plies| format!("in at most {plies}: ")).unwrap_or_default();
            bound + &line[..plies.min(SHOWN_PLIES)].join(" ")
        }
    };
    let step = line.first().map_or("-", String::as_str);
    let nodes = HumanCount(choice.nodes).to_string();
    columns([number, step, &score, &nodes, seconds, &remark])
}

fn problems(
    game: &GameEntry,
    solver: &dyn ScoreSolver,
    arguments: &SolveArguments,
) -> Result<Vec<SolverProblem>> {
    let Some(path) = &arguments.file else {
        let state = arguments.place.state(game)?;
        return Ok(vec![SolverProblem { state, known_score: None, known_scores: Vec::new() }]);
    };
    parse_input(path, |text| {
        let problems = solver.parse_problems(text, game.rulebook().rules())?;
        if problems.is_empty() { Err(Error::input("holds no positions")) } else { Ok(problems) }
    })
}

pub(super) fn run(
    game: &GameEntry,
    solver: &dyn ScoreSolver,
    arguments: &SolveArguments,
    console: &Console,
) -> Result<()> {
    let question = Question::new(game, solver, arguments)?;
    let wld = question.wld;
    let problems = problems(game, solver, arguments)?;
    let is_one_proof =
        wld && !question.has_margins && arguments.file.is_none() && !arguments.all_moves;
    let claim = || ProofFiles::claim(game, solver, &*problems[0].state, arguments);
    let mut files = is_one_proof.then(claim).transpose()?;
    let mut solver =
        solver.start(&arguments.player, &arguments.machine.resources(console.kernel))?;
    let limit = arguments.limit();

    let bar = console::progress(Some(problems.len() as u64));
    let show = |choice: &Choice<String>| bar.set_message(thinking(choice));
    let request = SolverRequest {
        limit,
        stop: console.stop(),
        is_outcome_only: wld,
        solves_all_moves: arguments.all_moves,
        on_progress: &show,
        on_proof_progress: &|progress: &ProofProgress| bar.set_message(progress_text(progress)),
    };
    let mut solved = 0;
    let mut nodes = 0;
    let mut total_time = Duration::ZERO;
    let mut differing = Vec::new();
    for (number, problem) in (1..).zip(&problems) {
        let (answer, time) = timed(|| match files.take() {
            Some(files) => (files.prove(&mut *solver, &*problem.state, &request, &bar))
                .map(|choice| SolvedPosition { choice, moves: Vec::new() }),
            None => Ok(solver.solve(&*problem.state, &request)),
        });
        let answer = answer?;
        let choice = &answer.choice;
        let mut text =
            row(&number.to_string(), choice, &format!("{:.3}", time.as_secs_f64()), question);
        let difference = difference(problem, &answer, wld);
        let all_moves = || answer.moves.iter().map(|it| move_json(it, None, question)).collect();
        let json = SolvedJson {
            best: move_json(choice, Some(time), question),
            moves: arguments.all_moves.then(all_moves),
            expected: expected(problem, choice),
            differs: problem.known_score.map(|_| difference.is_some()),
        };
        if let Some(difference) = difference {
            text += &format!("  DIFFERS: {difference}");
            differing.push(number.to_string());
        }
        text.extend(
            answer.moves.iter().skip(1).map(|it| format!("\n{}", row("", it, "", question))),
        );
        // Not sooner, since the first problem's checkpoint may be refused.
        if number == 1 {
            bar.suspend(|| {
                console.say(columns(["#", "move", "score", "nodes", "seconds", "line"]))
            })?;
        }
        bar.suspend(|| console.report(&json, text))?;
        bar.inc(1);
        solved += usize::from(is_solved(choice, wld));
        nodes += choice.nodes;
        total_time += time;
        if console.was_interrupted() {
            break;
        }
    }
    bar.finish_and_clear();

    console.say(format_args!(
        "Solved {solved} of {}: {}.",
        problems.len(),
        effort(nodes, total_time)
    ))?;
    if !differing.is_empty() {
        let numbers = differing.join(", ");
        console::note(format!("note: the score differs from the file's in problem {numbers}"));
    }
    Ok(())
}
